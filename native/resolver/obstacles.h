/* What a move's obstacles do to its velocity by moving themselves. */
#ifndef CC_RESOLVER_OBSTACLES_H
#define CC_RESOLVER_OBSTACLES_H

#include "resolver/mover.h"

/** The last pass of a move. `asked` is the mover's velocity before its first stride. */
void cc_allow_for_obstacle_speeds(cc_mover *mover, const cc_move *move, cc_vec3 asked);

#endif
