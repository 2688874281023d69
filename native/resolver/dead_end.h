/* Strides that a walker would only take back. */
#ifndef CC_RESOLVER_DEAD_END_H
#define CC_RESOLVER_DEAD_END_H

#include "resolver/slide.h"

/** Stops the walker where it stands, as at a wall, if this slide of `move` leads nowhere. False, with nothing changed,
 * when the slide should be taken. */
bool cc_stop_at_dead_end(cc_mover *mover, vec3s move, const cc_slide *slide);

#endif
