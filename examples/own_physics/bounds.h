/* Boxes that lie along the axes. */
#ifndef OWN_BOUNDS_H
#define OWN_BOUNDS_H

#include <character_controller/engine.h>

enum { AXES = 3 };

static inline double along(cc_vec3 v, int axis) {
  return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static inline double *component(cc_vec3 *v, int axis) {
  return axis == 0 ? &v->x : axis == 1 ? &v->y : &v->z;
}

/** Whether the moving box touches `bounds` within `*limit` of its travel; within all of it, if `limit` is NULL. */
bool bounds_reached(const cc_bounds *bounds, const cc_reach *reach, const double *limit);

#endif
