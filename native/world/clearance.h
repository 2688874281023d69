/* A quick look ahead of a capsule, which spares a long sweep the exact tests along most of its way. */
#ifndef CC_WORLD_CLEARANCE_H
#define CC_WORLD_CLEARANCE_H

#include "geometry/approach.h"

/** A fraction of the travel before which the capsule touches no body that passes the filter, and is in no solid. It is
 * over 1 when that holds all the way. */
double cc_world_clearance(const cc_world *world, const cc_moving_capsule *capsule, const cc_filter *filter);

#endif
