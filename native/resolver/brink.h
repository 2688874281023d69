/* The brink: where a walker's footing ends. */
#ifndef CC_RESOLVER_BRINK_H
#define CC_RESOLVER_BRINK_H

#include "resolver/slide.h"

/** Whether a walker that made this slide, and fell from its end, would be no further on for it. The mover is left as it
 * was. */
bool cc_brink_leads_back(cc_mover *mover, const cc_slide *slide);

/** Keeps the walker where it stands, and reports a wall across `move`. */
void cc_brink_hold(cc_mover *mover, vec3s move);

#endif
