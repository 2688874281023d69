/* A cheap bound on when a moving capsule can first touch each of several triangles, which spares most of them the exact
 * test. */
#ifndef CC_GEOMETRY_APPROACH_H
#define CC_GEOMETRY_APPROACH_H

#include "geometry/lanes.h"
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

/** Such a capsule, seen from its centre, in every lane. */
typedef struct cc_approach {
  lanes axis[3], travel[3], half[3], pace[3], radius, size;
} cc_approach;

void cc_approach_start(cc_approach *approach, const cc_moving_capsule *capsule);

/** For the triangle in each lane, the first fraction of the travel at which neither their boxes nor its plane part it
 * from the capsule, or else CC_SLABS_NEVER. `corners` go by corner and then axis, from the capsule's centre. */
lanes cc_earliest_touches(const cc_approach *approach, lanes corners[3][3]);

#endif
