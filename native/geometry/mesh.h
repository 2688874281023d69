/* Reading the triangles of a hull, mesh or heightfield a lot at a time, however the shape keeps them. */
#ifndef CC_GEOMETRY_MESH_H
#define CC_GEOMETRY_MESH_H

#include "geometry/lot.h"
#include "geometry/vector.h"

/** The corners of a lot of triangles, scaled, with a column to each coordinate. */
typedef struct cc_corners {
  double at[3][3][CC_LOT]; /* By corner, axis and triangle. */
} cc_corners;

void cc_shape_read_corners(const cc_shape *shape, const uint32_t *numbers, size_t count, cc_corners *corners);

static inline cc_vec3 cc_corner_of(const cc_corners *corners, size_t triangle, int corner) {
  return cc_vec(corners->at[corner][0][triangle], corners->at[corner][1][triangle], corners->at[corner][2][triangle]);
}

static inline double cc_corner_coordinate(const cc_corners *corners, size_t triangle, int corner, int axis) {
  return corners->at[corner][axis][triangle];
}

#endif
