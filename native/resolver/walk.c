/* A stride on the ground: footing sets the height, and everything else pushes horizontally. */
#include "resolver/passes.h"

/* With `surface_speed`, the horizontal part of a velocity that runs along the ground. */
static cc_vec3 velocity_on_ground(const cc_mover *mover) {
  cc_vec3 velocity = mover->walk_velocity;
  if (!mover->limits.surface_speed || !cc_is_walkable(mover, mover->ground.surface)) {
    return velocity;
  }
  double slope = cc_dot(cc_widen(cc_gradient(mover->ground.surface)), cc_unit_or(velocity, velocity));
  return cc_scale(velocity, 1 / sqrt(1 + slope * slope));
}

void cc_stride_on_ground(cc_mover *mover, double time) {
  CC_ASSERT(mover->grounded);
  cc_vec3 velocity = velocity_on_ground(mover);
  vec3s move = cc_narrow(cc_scale(velocity, time));
  vec3s start = mover->feet;
  mover->velocity = cc_vec(velocity.x, mover->velocity.y, velocity.z);
  cc_slide slide;
  cc_slide_from(mover, move, cc_ground_place, &slide);
  bool pinned = slide.count > 0 && cc_flat_distance(slide.end.feet, start) <= CC_HOLD_GAP;
  if ((!slide.end.follows.body || (pinned && mover->ground.steep)) && cc_steep_walk(mover, move, &slide)) {
    return;
  }
  if (mover->guarded) {
    cc_guard_edge(mover, move, &slide);
  }
  if (cc_stop_at_dead_end(mover, move, &slide)) {
    return;
  }
  cc_wall_slide(mover, move, &slide);
  if (!slide.end.follows.body) {
    cc_start_falling(mover, time);
    return;
  }
  cc_mover_stand(mover, &slide.end.follows);
  if (start.x == mover->feet.x && start.z == mover->feet.z) {
    mover->time_left = 0; /* Pinned: every further stride would end the same. */
  }
}
