/* The corners of a lot's triangles in lanes of doubles, with a triangle to each lane. */
#ifndef CC_GEOMETRY_LANE_CORNERS_H
#define CC_GEOMETRY_LANE_CORNERS_H

#include "geometry/lane_points.h"
#include "geometry/mesh.h"

typedef struct double_points {
  doubles x, y, z;
} double_points;

static inline double_points double_points_of(cc_vec3 v) {
  return (double_points){doubles_of(v.x), doubles_of(v.y), doubles_of(v.z)};
}

static inline double_points double_difference(double_points a, double_points b) {
  return (double_points){doubles_sub(a.x, b.x), doubles_sub(a.y, b.y), doubles_sub(a.z, b.z)};
}

static inline points narrowed(double_points first, double_points second) {
  return (points){lanes_of_doubles(first.x, second.x), lanes_of_doubles(first.y, second.y),
                  lanes_of_doubles(first.z, second.z)};
}

static CC_ALWAYS_INLINE double_points double_points_of_each(const cc_vec3 each[CC_DOUBLES]) {
  double parts[3][CC_DOUBLES];
  CC_UNROLLED
  for (int i = 0; i < CC_DOUBLES; i++) {
    parts[0][i] = each[i].x;
    parts[1][i] = each[i].y;
    parts[2][i] = each[i].z;
  }
  return (double_points){doubles_of_each(parts[0]), doubles_of_each(parts[1]), doubles_of_each(parts[2])};
}

/** The points with these numbers. How they are kept is asked once for them all. */
static CC_ALWAYS_INLINE double_points load_corners(const cc_corners *corners, const uint32_t numbers[CC_DOUBLES]) {
  cc_vec3 each[CC_DOUBLES];
  if (corners->floats) {
    CC_UNROLLED
    for (int i = 0; i < CC_DOUBLES; i++) {
      each[i] = cc_vec_of_floats(&corners->floats[3 * (size_t)numbers[i]]);
    }
    return double_points_of_each(each);
  }
  CC_UNROLLED
  for (int i = 0; i < CC_DOUBLES; i++) {
    const cc_vec3 *point = &corners->doubles[numbers[i]];
    each[i] = cc_vec(point->x, point->y, point->z);
  }
  return double_points_of_each(each);
}

/** One corner of the triangles from `first` on, measured from `origin`. */
static CC_ALWAYS_INLINE points corner_offsets(const cc_corners *corners, size_t first, int corner, cc_vec3 origin) {
  const uint32_t *at = &corners->points[corner][first];
  return narrowed(double_difference(load_corners(corners, at), double_points_of(origin)),
                  double_difference(load_corners(corners, at + CC_LANE_WIDTH / 2), double_points_of(origin)));
}

/** A bit for each box that may reach past CC_FLOAT_RANGE. */
static inline unsigned distant_lanes(points low, points high) {
  lanes furthest = largest_part(highest(high, difference(points_of(glms_vec3_zero()), low)));
  return lanes_bits(lanes_less(lanes_of((float)CC_FLOAT_RANGE - CC_TOUCH), furthest));
}

#endif
