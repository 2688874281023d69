/* Where a capsule goes when its `up` changes. */
#ifndef CC_RESOLVER_UPTURN_H
#define CC_RESOLVER_UPTURN_H

#include "character_controller/resolver.h"

typedef struct cc_upturn {
  cc_vec3 delta; /* Of the feet. */
  double height; /* The config's, or less where that has no room. */
} cc_upturn;

/** Fits the config's capsule in where one stood at `feet` along `old_up`, on the same side of every surface. The feet
 * stay unless something is in the way. Other characters are left to the next move. */
bool cc_turn_up(const cc_world *world, const cc_config *config, const cc_filter *filter, cc_vec3 feet, cc_vec3 old_up,
                cc_upturn *upturn, cc_error *error);

#endif
