#include "resolver/wedge.h"

#include "resolver/passes.h"

/* m/s up to which a wedge may drive a character. Smaller: one is crushed that a press only clips. Larger: it looks like
 * a jump from one place to another. */
static const double SLIP_SPEED = 5;

/* A wedge of 30 degrees drives a character out however fast it closes, and one of under 7 degrees never does. */
static const double LEAST_LEVERAGE = 2, MOST_LEVERAGE = 8;

double cc_wedge_leverage(const cc_mover *mover, const cc_body *body, double depth) {
  cc_vec3 point = cc_scene_to_world(&mover->scene, cc_mover_middle(mover));
  double speed = cc_length(cc_support_velocity(body, point));
  double step_time = cc_length(cc_moved_in_step(body, point)) / cc_max(speed, CC_NOISE);
  return cc_clamp(SLIP_SPEED * step_time / cc_max(depth, CC_NOISE), LEAST_LEVERAGE, MOST_LEVERAGE);
}
