/* A cheap bound on when a moving capsule can first touch a triangle, which spares most triangles the exact test. */
#ifndef CC_GEOMETRY_APPROACH_H
#define CC_GEOMETRY_APPROACH_H

#include "geometry/reach.h"

/** All points within `radius` of the segment from `centre - axis` to `centre + axis`, as they move by `travel`. */
typedef struct cc_moving_capsule {
  cc_vec3 centre, axis, travel;
  double radius;
} cc_moving_capsule;

static inline cc_reach cc_reach_around(const cc_moving_capsule *capsule) {
  double radius = capsule->radius;
  return (cc_reach){capsule->centre, cc_add(cc_abs(capsule->axis), cc_vec(radius, radius, radius)), capsule->travel};
}

/** Such a capsule and the box around it, made ready for many triangles. */
typedef struct cc_approach {
  cc_moving_capsule capsule;
  cc_slabs box;
} cc_approach;

static inline cc_approach cc_approach_of(cc_moving_capsule capsule) {
  cc_reach reach = cc_reach_around(&capsule);
  return (cc_approach){capsule, cc_slabs_of(reach.centre, reach.half, reach.travel)};
}

/** The first fraction of the travel at which neither their boxes nor the triangle's plane part the two. It is
 * CC_SLABS_NEVER when there is none up to `limit`. */
static inline double cc_earliest_touch(const cc_approach *approach, cc_vec3 a, cc_vec3 b, cc_vec3 c, double limit) {
  cc_interval time = cc_slabs_time(&approach->box, cc_triangle_bounds(a, b, c));
  time.high = cc_min(time.high, limit);
  if (time.low > time.high) {
    return CC_SLABS_NEVER;
  }
  const cc_moving_capsule *capsule = &approach->capsule;
  cc_vec3 ab = cc_sub(b, a);
  cc_vec3 ac = cc_sub(c, a);
  cc_vec3 normal = cc_unit_or(cc_cross(ab, ac), cc_vec(0, 1, 0));
  /* A sliver's normal is mostly rounding, so its corners may lie well off the plane. */
  double thickness = cc_max(fabs(cc_dot(normal, ab)), fabs(cc_dot(normal, ac)));
  cc_course across =
      cc_course_of(cc_dot(normal, cc_sub(capsule->centre, a)), fabs(cc_dot(normal, capsule->axis)) + capsule->radius,
                   cc_dot(normal, capsule->travel));
  time = cc_time_within(&across, (cc_interval){-thickness, thickness}, time);
  return time.low <= time.high ? time.low : CC_SLABS_NEVER;
}

#endif
