/* A heightfield's vertices and triangles, which are worked out from its heights whenever they are wanted.
 *
 * Vertices and cells are counted along X and then along Z. Cell n has the triangles 2n and 2n + 1:
 *
 *      +---+ -> X
 *      | 0/|
 *      | / |
 *      |/ 1|
 *      +---+
 *      Z
 */
#ifndef CC_GEOMETRY_HEIGHTFIELD_H
#define CC_GEOMETRY_HEIGHTFIELD_H

#include "geometry/lot.h"
#include "geometry/vector.h"

/** A square of one level has 4 by 4 of the level below, and those of level 0 are cells. This many cover any field. */
enum { CC_HEIGHTFIELD_LEVELS = 12 };

typedef struct cc_height_range {
  float low, high;
} cc_height_range;

typedef struct cc_heightfield {
  const double *heights;
  uint32_t columns, rows; /* Of vertices. */
  double cell_size;
  double middle_column, middle_row;
  uint32_t level_starts[CC_HEIGHTFIELD_LEVELS];
  cc_height_range ranges[]; /* Of the squares from level 1 up, by which a long ray passes over many cells at once. */
} cc_heightfield;

/** One block, for `free`, that points to `heights`. NULL when memory ran out. */
cc_heightfield *cc_heightfield_new(const double *heights, uint32_t columns, uint32_t rows, double cell_size);

/** Adds to `found` at least the triangles that `reach` touches, roughly the nearest first. */
void cc_heightfield_walk(const cc_heightfield *field, const cc_reach *reach, cc_lot *found);

typedef struct cc_grid_point {
  uint32_t column, row;
} cc_grid_point;

static inline cc_grid_point cc_heightfield_corner(const cc_heightfield *field, uint32_t triangle, int corner) {
  static const cc_grid_point CORNERS[2][3] = {{{0, 0}, {0, 1}, {1, 0}}, {{1, 0}, {0, 1}, {1, 1}}};
  uint32_t cell = triangle / 2;
  cc_grid_point offset = CORNERS[triangle % 2][corner];
  cc_grid_point point = {cell % (field->columns - 1) + offset.column, cell / (field->columns - 1) + offset.row};
  return point;
}

/** The number of the vertex there. */
static inline uint32_t cc_heightfield_index(const cc_heightfield *field, cc_grid_point point) {
  CC_ASSERT(point.column < field->columns && point.row < field->rows);
  return point.row * field->columns + point.column;
}

static inline cc_vec3 cc_heightfield_vertex(const cc_heightfield *field, cc_grid_point point) {
  return cc_vec((point.column - field->middle_column) * field->cell_size,
                field->heights[cc_heightfield_index(field, point)], (point.row - field->middle_row) * field->cell_size);
}

#endif
