/* Air control, for those who must know what it will do before a resolve. */
#ifndef CC_RESOLVER_INTEGRATION_H
#define CC_RESOLVER_INTEGRATION_H

#include "character_controller/resolver.h"
#include "geometry/vector.h"

/** The move's velocity once its input has steered it. Both vectors are along axes in which +Y is up. */
static inline cc_vec3 cc_steered(const cc_config *config, const cc_move *move, cc_vec3 velocity, cc_vec3 input) {
  const double rate = 10; /* Per second: how fast a control factor of 1 closes the gap to the input. */
  double blend = move->grounded ? 1 : config->air_control_factor * move->dt * rate;
  input.y = velocity.y;
  return blend >= 1 ? input : cc_add_scaled(velocity, cc_sub(input, velocity), blend);
}

#endif
