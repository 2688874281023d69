/* A cheap bound on when a moving capsule or block can first touch each of several triangles, which spares most of them
 * the exact test. */
#ifndef CC_GEOMETRY_APPROACH_H
#define CC_GEOMETRY_APPROACH_H

#include "geometry/lanes.h"
#include "geometry/mesh.h"
#include "geometry/reach.h"
#include "geometry/separation.h"

/** All points within `radius` of the segment from `centre - axis` to `centre + axis`, as they move by `travel`. */
typedef struct cc_moving_capsule {
  cc_vec3 centre, axis, travel;
  double radius;
} cc_moving_capsule;

static inline cc_reach cc_reach_around(const cc_moving_capsule *capsule) {
  double radius = capsule->radius;
  return (cc_reach){capsule->centre, cc_add(cc_abs(capsule->axis), cc_vec(radius, radius, radius)), capsule->travel};
}

/** What moves, in every lane. */
typedef struct cc_approach {
  cc_vec3 centre;
  int axis_count;
  lanes axes[3][3]; /* Half of each edge of its core. */
  lanes travel[3], half[3], pace[3], radius, size;
} cc_approach;

void cc_approach_start(cc_approach *approach, const cc_moving_capsule *capsule);
void cc_approach_start_block(cc_approach *approach, const cc_block *block, cc_vec3 travel);

/** For the triangle in each lane, the first fraction of the travel at which neither their boxes nor its plane part the
 * two, or else CC_SLABS_NEVER. `corners` go by corner and then axis, and are measured from the centre. */
lanes cc_earliest_touches(const cc_approach *approach, lanes corners[3][3]);

/** The same for each triangle of a lot. */
void cc_earliest_touches_of_lot(const cc_approach *approach, const cc_corners *corners, size_t count,
                                float earliest[CC_LOT]);

#endif
