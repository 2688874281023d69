/* Low things with no top to stand on: a stud, a ridge, the toe of a rock. */
#ifndef CC_RESOLVER_BUMP_H
#define CC_RESOLVER_BUMP_H

#include "resolver/mover.h"

/** Whether a steep rest at `feet` is on a bump that the way there leads over. If so, its surface becomes that of the
 * ground beyond. */
bool cc_bump_is_passable(cc_mover *mover, vec3s feet, cc_rest *rest);

bool cc_bevel_has_way_down(cc_mover *mover, cc_rest *rest);
float cc_step_limit(const cc_mover *mover, const cc_rest *face);

#endif
