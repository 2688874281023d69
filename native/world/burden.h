/* What a character's body keeps of its contact with other bodies, from one tick to the next. Bodies are named by key,
 * as they may be removed meanwhile. */
#ifndef CC_WORLD_BURDEN_H
#define CC_WORLD_BURDEN_H

#include "character_controller/pushing.h"

typedef struct cc_burden {
  uint64_t bearer_key; /* The body that `weight` was worked out for. It acts only while that is the support. */
  cc_vec3 weight;      /* Newtons. */
  cc_vec3 arm;         /* From the bearer's position to where the weight acts. */
  bool kicks;          /* Whether light bodies are in the way of its feet, and no steps. */
  int squeeze_count;
  uint64_t squeezer_keys[CC_MOST_SQUEEZES];
  cc_squeeze squeezes[CC_MOST_SQUEEZES]; /* Their `body` is not kept. */
} cc_burden;

#endif
