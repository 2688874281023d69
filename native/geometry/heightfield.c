#include "geometry/heightfield.h"

#include "geometry/reach.h"

#include <stdlib.h>

enum {
  SIDE_BITS = 2,  /* A square has 4 smaller ones along a side. */
  FEW_SQUARES = 6 /* A walk starts at the lowest level on which the reach spans no more than this many. */
};

_Static_assert(CC_MAX_TRIANGLES / 2 <= 1 << SIDE_BITS * (CC_HEIGHTFIELD_LEVELS - 1), "one square covers any field");

/* Along a side that has this many vertices. */
static uint32_t squares_along(uint32_t vertices, int level) {
  return ((vertices - 2) >> SIDE_BITS * level) + 1;
}

static size_t place_of(const cc_heightfield *field, int level, uint32_t column, uint32_t row) {
  return field->level_starts[level] + (size_t)row * squares_along(field->columns, level) + column;
}

/* Of heights, of cells along an axis, or of fractions of the travel. It is empty when `low` is above `high`. */
typedef struct interval {
  double low, high;
} interval;

static inline interval heights_in(const cc_heightfield *field, int level, uint32_t column, uint32_t row) {
  if (level > 0) {
    cc_height_range range = field->ranges[place_of(field, level, column, row)];
    return (interval){range.low, range.high};
  }
  const double *near = &field->heights[cc_heightfield_index(field, (cc_grid_point){column, row})];
  const double *far = near + field->columns;
  return (interval){cc_min(cc_min(near[0], near[1]), cc_min(far[0], far[1])),
                    cc_max(cc_max(near[0], near[1]), cc_max(far[0], far[1]))};
}

/* Building. */

/* More than a height changes by as it becomes a float. */
static double float_rounding(double height) {
  return fabs(height) * FLT_EPSILON + FLT_MIN;
}

static void fill_level_above(cc_heightfield *field, int level) {
  for (uint32_t row = 0; row < squares_along(field->rows, level); row++) {
    for (uint32_t column = 0; column < squares_along(field->columns, level); column++) {
      interval part = heights_in(field, level, column, row);
      cc_height_range *whole = &field->ranges[place_of(field, level + 1, column >> SIDE_BITS, row >> SIDE_BITS)];
      whole->low = (float)cc_min(whole->low, part.low - float_rounding(part.low));
      whole->high = (float)cc_max(whole->high, part.high + float_rounding(part.high));
    }
  }
}

cc_heightfield *cc_heightfield_new(const double *heights, uint32_t columns, uint32_t rows, double cell_size) {
  CC_ASSERT(columns >= 2 && rows >= 2);
  cc_heightfield head = {heights, columns, rows, cell_size, (columns - 1) / 2.0, (rows - 1) / 2.0, {0}};
  uint32_t count = 0;
  for (int level = 1; level < CC_HEIGHTFIELD_LEVELS; level++) {
    head.level_starts[level] = count;
    count += squares_along(columns, level) * squares_along(rows, level);
  }
  cc_heightfield *field = malloc(sizeof *field + count * sizeof *field->ranges);
  if (!field) {
    return NULL;
  }
  *field = head;
  for (uint32_t i = 0; i < count; i++) {
    field->ranges[i] = (cc_height_range){FLT_MAX, -FLT_MAX};
  }
  for (int level = 0; level + 1 < CC_HEIGHTFIELD_LEVELS; level++) {
    fill_level_above(field, level);
  }
  return field;
}

/* Walking. */

/* A reach along one axis. */
typedef struct course {
  double back, front, travel, pace;
} course;

static inline course course_of(double centre, double half, double travel) {
  return (course){centre - half, centre + half, travel, cc_slabs_pace(travel)};
}

/* The part of `during` in which it touches `place`. */
static inline interval time_within(const course *along, interval place, interval during) {
  double a = (place.low - along->front) * along->pace;
  double b = (place.high - along->back) * along->pace;
  return (interval){cc_max(cc_min(a, b), during.low), cc_min(cc_max(a, b), during.high)};
}

/* Some squares along one axis. There are none when `last` is before `first`. */
typedef struct squares {
  int32_t first, last;
} squares;

/* Those of `among` that the reach passes over. */
static inline squares squares_passed(const course *along, interval during, int level, squares among) {
  double a = along->travel * during.low;
  double b = along->travel * during.high;
  const double beyond = CC_MAX_TRIANGLES;
  int32_t first = (int32_t)cc_clamp(along->back + cc_min(a, b), 0, beyond) >> SIDE_BITS * level;
  int32_t last = (int32_t)cc_clamp(along->front + cc_max(a, b), 0, beyond) >> SIDE_BITS * level;
  return (squares){first > among.first ? first : among.first, last < among.last ? last : among.last};
}

static inline int32_t in_order_of_travel(const course *along, squares passed, int32_t turn) {
  return along->travel < 0 ? passed.last - turn : passed.first + turn;
}

static inline interval cells_of(int32_t square, int level) {
  return (interval){square << SIDE_BITS * level, (square + 1) << SIDE_BITS * level};
}

/* The squares that make up one of the level above `level`. */
static squares parts_of(int32_t square, uint32_t vertices, int level) {
  int32_t end = (square + 1) << SIDE_BITS;
  int32_t count = (int32_t)squares_along(vertices, level);
  return (squares){square << SIDE_BITS, (end < count ? end : count) - 1};
}

typedef struct walk {
  const cc_heightfield *field;
  course x, y, z; /* In cells along X and Z, and in metres along Y. */
  cc_lot *found;
} walk;

static void add_cell(const walk *w, int32_t column, int32_t row) {
  cc_lot *found = w->found;
  uint32_t first = 2 * ((uint32_t)row * (w->field->columns - 1) + (uint32_t)column);
  found->numbers[found->count++] = first;
  found->numbers[found->count++] = first + 1;
  cc_lot_end_group(found, 2);
}

/* Goes row by row over the squares that the reach passes, and into those whose heights it meets on its way. */
static void walk_squares(const walk *w, int level, squares columns, squares rows, interval during) {
  const cc_heightfield *field = w->field;
  rows = squares_passed(&w->z, during, level, rows);
  for (int32_t i = 0; i <= rows.last - rows.first; i++) {
    int32_t row = in_order_of_travel(&w->z, rows, i);
    interval in_row = time_within(&w->z, cells_of(row, level), during);
    if (in_row.low > cc_lot_limit(w->found)) {
      return;
    }
    if (in_row.low > in_row.high) {
      continue;
    }
    squares passed = squares_passed(&w->x, in_row, level, columns);
    for (int32_t j = 0; j <= passed.last - passed.first; j++) {
      int32_t column = in_order_of_travel(&w->x, passed, j);
      interval met = time_within(&w->y, heights_in(field, level, (uint32_t)column, (uint32_t)row),
                                 time_within(&w->x, cells_of(column, level), in_row));
      if (met.low > cc_min(met.high, cc_lot_limit(w->found))) {
        continue;
      }
      if (level == 0) {
        add_cell(w, column, row);
      } else {
        walk_squares(w, level - 1, parts_of(column, field->columns, level - 1), parts_of(row, field->rows, level - 1),
                     met);
      }
    }
  }
}

void cc_heightfield_walk(const cc_heightfield *field, const cc_reach *reach, cc_lot *found) {
  cc_vec3 half = cc_reach_padded_half(reach);
  double cells = 1 / field->cell_size;
  walk w = {field, course_of(reach->centre.x * cells + field->middle_column, half.x * cells, reach->travel.x * cells),
            course_of(reach->centre.y, half.y, reach->travel.y),
            course_of(reach->centre.z * cells + field->middle_row, half.z * cells, reach->travel.z * cells), found};
  double span = cc_max(w.x.front - w.x.back + fabs(w.x.travel), w.z.front - w.z.back + fabs(w.z.travel));
  int level = 0;
  while (level + 1 < CC_HEIGHTFIELD_LEVELS && span > FEW_SQUARES << SIDE_BITS * level) {
    level++;
  }
  squares columns = {0, (int32_t)squares_along(field->columns, level) - 1};
  squares rows = {0, (int32_t)squares_along(field->rows, level) - 1};
  walk_squares(&w, level, columns, rows, (interval){0, 1});
}
