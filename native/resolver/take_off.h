/* Whether a grounded character's upward velocity is a jump. */
#ifndef CC_RESOLVER_TAKE_OFF_H
#define CC_RESOLVER_TAKE_OFF_H

#include "resolver/mover.h"

/** For a mover whose velocity has an upward part as the tick begins. False if that only comes of `up` turning. */
bool cc_is_take_off(const cc_mover *mover, const cc_config *config, double dt);

#endif
