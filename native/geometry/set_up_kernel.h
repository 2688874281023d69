/* Makes many of a lot's triangles ready for the exact tests at once. Each kernels_*.c includes this at its own lane
 * width. */
#ifndef CC_GEOMETRY_SET_UP_KERNEL_H
#define CC_GEOMETRY_SET_UP_KERNEL_H

#include "geometry/lane_corners.h"
#include "geometry/sieve.h"

/* These round as their likes in vector.h do. */

static inline double_points double_sum(double_points a, double_points b) {
  return (double_points){doubles_add(a.x, b.x), doubles_add(a.y, b.y), doubles_add(a.z, b.z)};
}

static inline double_points double_scaled(double_points a, doubles factor) {
  return (double_points){doubles_mul(a.x, factor), doubles_mul(a.y, factor), doubles_mul(a.z, factor)};
}

static inline doubles double_dot(double_points a, double_points b) {
  return doubles_add(doubles_add(doubles_mul(a.x, b.x), doubles_mul(a.y, b.y)), doubles_mul(a.z, b.z));
}

static inline double_points double_cross(double_points a, double_points b) {
  return (double_points){doubles_sub(doubles_mul(a.y, b.z), doubles_mul(a.z, b.y)),
                         doubles_sub(doubles_mul(a.z, b.x), doubles_mul(a.x, b.z)),
                         doubles_sub(doubles_mul(a.x, b.y), doubles_mul(a.y, b.x))};
}

static CC_ALWAYS_INLINE double_points double_rotated(const cc_basis *basis, double_points p) {
  double_points along_x = double_scaled(double_points_of(basis->x), p.x);
  double_points along_y = double_scaled(double_points_of(basis->y), p.y);
  return double_sum(double_sum(along_x, along_y), double_scaled(double_points_of(basis->z), p.z));
}

static CC_ALWAYS_INLINE double_points double_unit_or_x(double_points p) {
  const doubles least = doubles_of(CC_LEAST_LENGTH);
  doubles length = doubles_sqrt(double_dot(p, p));
  p = double_scaled(p, doubles_div(doubles_of(1), doubles_if_less(least, length, length, least)));
  return (double_points){doubles_if_less(least, length, p.x, doubles_of(1)),
                         doubles_if_less(least, length, p.y, doubles_of(0)),
                         doubles_if_less(least, length, p.z, doubles_of(0))};
}

typedef struct double_triangles {
  double_points a, b, c, normal;
  doubles offset;
} double_triangles;

static CC_ALWAYS_INLINE double_points place_corner(const cc_corners *corners, const uint8_t picks[CC_DOUBLES],
                                                   int corner, const cc_placement *placement) {
  uint32_t at[CC_DOUBLES];
  CC_UNROLLED
  for (int i = 0; i < CC_DOUBLES; i++) {
    at[i] = corners->points[corner][picks[i]];
  }
  double_points p = load_corners(corners, at);
  return double_sum(double_points_of(placement->position),
                    placement->rotated ? double_rotated(&placement->basis, p) : p);
}

static CC_ALWAYS_INLINE double_triangles place_triangles(const cc_corners *corners, const uint8_t picks[CC_DOUBLES],
                                                         const cc_placement *placement) {
  double_points a = place_corner(corners, picks, 0, placement);
  double_points b = place_corner(corners, picks, 1, placement);
  double_points c = place_corner(corners, picks, 2, placement);
  double_points normal = double_unit_or_x(double_cross(double_difference(b, a), double_difference(c, a)));
  return (double_triangles){a, b, c, normal, double_dot(normal, a)};
}

static inline void store_points(cc_column columns[3], int index, points p) {
  lanes_store(&columns[0][index], p.x);
  lanes_store(&columns[1][index], p.y);
  lanes_store(&columns[2][index], p.z);
}

/* It stores whole lanes, as the drop that follows would stall on loading what was stored in parts. */
static bool set_up_batch(const cc_corners *corners, const cc_picks *picks, const cc_placement *placement,
                         cc_batch *restrict batch) {
  CC_ASSERT(batch->count + picks->count <= CC_BATCH_TRIANGLES);
  unsigned distant = 0;
  for (int i = 0; i < picks->count; i += CC_LANE_WIDTH) {
    const int middle = i + CC_LANE_WIDTH / 2;
    double_triangles first = place_triangles(corners, &picks->places[i], placement);
    double_triangles second =
        middle < picks->count ? place_triangles(corners, &picks->places[middle], placement) : first;
    const int index = batch->count + i;
    const points a = narrowed(first.a, second.a);
    const points b = narrowed(first.b, second.b);
    const points c = narrowed(first.c, second.c);
    distant |= distant_lanes(lowest(lowest(a, b), c), highest(highest(a, b), c));
    store_points(batch->corner[0], index, a);
    store_points(batch->corner[1], index, b);
    store_points(batch->corner[2], index, c);
    store_points(batch->normal, index, narrowed(first.normal, second.normal));
    lanes_store(&batch->offset[index], lanes_of_doubles(first.offset, second.offset));
  }
  batch->count += picks->count;
  return distant == 0;
}

#endif
