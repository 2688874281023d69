/* How far a body that closes on a capsule at a slant may squeeze it aside. A wedge multiplies the body's speed without
 * bound as it gets sharper, and beyond this limit it crushes instead. */
#ifndef CC_RESOLVER_WEDGE_H
#define CC_RESOLVER_WEDGE_H

#include "resolver/mover.h"

/** The furthest that the capsule may go for each metre that it gets out of `body`, which has come `depth` into it. */
double cc_wedge_leverage(const cc_mover *mover, const cc_body *body, double depth);

#endif
