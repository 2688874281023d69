/* Reading the triangles of a hull, mesh or heightfield a lot at a time, however the shape keeps them. */
#ifndef CC_GEOMETRY_MESH_H
#define CC_GEOMETRY_MESH_H

#include "geometry/lot.h"
#include "geometry/processor.h"
#include "geometry/vector.h"

/** The corners of a lot of triangles, scaled. They are left in the shape where it keeps them so, and only numbered
 * here. It may point into itself, and so is never copied. */
typedef struct cc_corners {
  const float *floats;                          /* The coordinates of the points are these, */
  const cc_vec3 *doubles;                       /* or else these. */
  uint32_t points[3][CC_LOT + CC_WIDEST_LANES]; /* By corner and triangle. The lanes past the last repeat it. */
  cc_vec3 worked_out[3 * CC_LOT];               /* The points of a heightfield, or of a scaled shape. */
} cc_corners;

/** Reads one or more triangles. */
void cc_shape_read_corners(const cc_shape *shape, const uint32_t *numbers, size_t count, cc_corners *corners);

static inline cc_vec3 cc_corner_of(const cc_corners *corners, size_t triangle, int corner) {
  size_t point = corners->points[corner][triangle];
  return corners->floats ? cc_vec_of_floats(&corners->floats[3 * point]) : corners->doubles[point];
}

#endif
