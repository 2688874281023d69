/* Gravity and air control. */
#include "resolver/integration.h"

#include "resolver/passes.h"

inline cc_vec3 cc_integrate_input(cc_mover *mover, const cc_config *config, const cc_move *move) {
  cc_vec3 before = mover->velocity;
  cc_vec3 input = cc_confine(mover, cc_view_to_local(&mover->scene.view, move->move_input));
  mover->velocity = cc_steered(config, move, before, input);
  mover->walk_velocity = cc_horizontal(mover->velocity);
  return move->grounded ? cc_vec(0, 0, 0) : cc_sub(mover->velocity, before);
}

cc_vec3 cc_ballistic_move(const cc_mover *mover, double time) {
  return cc_scale(cc_add_scaled(mover->velocity, mover->gravity, time / 2), time);
}
