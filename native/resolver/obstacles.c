/* The strides take the world as frozen, so they leave no velocity toward what they meet. But a ceiling that rises, or a
 * wall that comes on, leaves the character its own speed along its normal instead. */
#include "resolver/obstacles.h"

#include "character_controller/world.h"

/* m/s. A smaller difference is the rounding between two parts of one vehicle. */
static const double SAME_SPEED = 1e-6;

/* What to add along `normal` to a velocity that was clipped against a hit. An obstacle that draws away never adds more
 * than the clip took. Characters and loose bodies are pushed, and are left to those rules. */
static double speed_to_add(const cc_mover *mover, const cc_move *move, const cc_hit *hit, cc_vec3 normal,
                           cc_vec3 asked) {
  if (hit->body->character || hit->body->motion == CC_MOTION_DYNAMIC) {
    return 0;
  }
  /* At the feet, as the frame's is, so that the parts of a vehicle that turns do not differ from it. */
  cc_vec3 velocity = cc_sub(cc_support_velocity(hit->body, move->position), mover->frame);
  double speed = cc_dot(cc_view_to_local(&mover->scene.view, velocity), normal);
  return fabs(speed) < SAME_SPEED ? 0 : cc_max(speed, cc_min(cc_dot(asked, normal), 0));
}

static void allow_for(cc_mover *mover, const cc_move *move, const cc_hit *hit, cc_vec3 normal, cc_vec3 asked) {
  normal = cc_unit_or(cc_confine(mover, normal), cc_vec(0, 0, 0));
  double speed = speed_to_add(mover, move, hit, normal, asked);
  /* One who stands is shoved along by a wall, and gets no velocity from it. */
  if (speed < 0 || (speed > 0 && !mover->grounded)) {
    mover->velocity = cc_add_scaled(mover->velocity, normal, speed);
  }
}

void cc_allow_for_obstacle_speeds(cc_mover *mover, const cc_move *move, cc_vec3 asked) {
  const cc_result *result = mover->result;
  const cc_view *view = &mover->scene.view;
  bool has_hits = result->wall.body || result->ceiling.body || result->sliding;
  bool is_frame_known = move->frame || !(move->grounded || result->ground.body);
  if (CC_USUALLY(!has_hits) || !is_frame_known) {
    return;
  }
  if (result->wall.body && !(result->sliding && result->wall.body == result->ground.body)) {
    cc_vec3 across = cc_horizontal(cc_view_to_local(view, result->wall.normal));
    allow_for(mover, move, &result->wall, across, asked);
  }
  if (result->ceiling.body && !mover->grounded) {
    allow_for(mover, move, &result->ceiling, cc_vec(0, -1, 0), asked);
  }
  if (result->ground.body && result->sliding) {
    allow_for(mover, move, &result->ground, cc_view_to_local(view, result->ground.normal), asked);
  }
}
