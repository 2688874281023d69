/* One move, as the list of its passes. */
#include "resolver/obstacles.h"
#include "resolver/one_way.h"
#include "resolver/passes.h"

/* `is_as_gathered` says that the mover has not changed since `cc_mover_gather`. */
static void take_stride(cc_mover *mover, bool is_as_gathered) {
  cc_mover_assert_sound(mover);
  double time = mover->time_left;
  if (CC_USUALLY(is_as_gathered && mover->was_one_stride)) {
    CC_ASSERT(time == cc_mover_stride_time(mover) && cc_mover_has_gathered(mover, time));
  } else {
    time = cc_mover_stride_time(mover);
    CC_ASSERT(time > 0 && time <= mover->time_left);
    cc_mover_gather_if_needed(mover, time);
  }
  time = cc_has_one_ways(mover) ? cc_judge_stride(mover, time) : time;
  mover->time_left -= time;
  if (mover->grounded) {
    cc_stride_on_ground(mover, time);
  } else {
    cc_stride_in_air(mover, time);
  }
  cc_mover_assert_sound(mover);
}

void cc_take_stride(cc_mover *mover) {
  take_stride(mover, false);
}

/* Nothing moves in no time, but a character that stood still stands. */
static bool resolve_instant(const cc_mover *mover, const cc_config *config, const cc_move *move, cc_error *error) {
  const cc_view *view = &mover->scene.view;
  cc_result *result = mover->result;
  double reach = move->grounded ? config->ground_snap_distance : 0;
  return (move->grounded ? !mover->grounded : mover->velocity.y > 0) ||
         cc_probe_ground(view->world, config, view->filter, move->position, reach, &result->ground, &result->sliding,
                         error);
}

bool cc_run_passes(cc_mover *mover, const cc_config *config, const cc_move *move, cc_error *error) {
  CC_ASSERT(cc_config_check(config, NULL) && cc_is_finite(move->position) && cc_is_finite(move->velocity));
  cc_result *result = mover->result;
  if (CC_RARELY(move->dt == 0)) {
    return resolve_instant(mover, config, move, error);
  }
  cc_vec3 control = cc_integrate_input(mover, config, move);
  if (!cc_check_travel(mover, error)) {
    return false;
  }
  /* A caller that names a frame has carried the character through the step already. */
  if (cc_has_one_ways(mover) && !move->frame && mover->scene.view.world->furthest_step > 0) {
    cc_be_picked_up(mover, true);
  }
  if (CC_RARELY(config->edge_guard)) {
    cc_start_guarding(mover);
  }
  if (!cc_recover(mover) || (CC_RARELY(mover->locked) && !cc_approach_plane(mover, &config->plane))) {
    result->velocity = cc_vec(0, 0, 0);
    return true;
  }
  bool has_changed = mover->locked; /* Since the recovery gathered. */
  has_changed |= !move->grounded && cc_land_if_overtaken(mover);
  cc_ground_find_contact(mover);
  has_changed |= cc_make_room(mover);
  has_changed |= cc_steep_cancel_control(mover, control);
  cc_vec3 asked = mover->velocity;
  for (; mover->time_left > 0; has_changed = true) {
    take_stride(mover, !has_changed);
  }
  cc_steep_report(mover);
  cc_ground_report(mover);
  cc_crush_report(mover);
  cc_allow_for_obstacle_speeds(mover, move, asked);
  result->delta = cc_view_to_world(&mover->scene.view, cc_mover_delta(mover));
  result->velocity = cc_view_to_world(&mover->scene.view, mover->velocity);
  CC_ASSERT(cc_is_finite(result->delta) && cc_is_finite(result->velocity));
  CC_ASSERT(!result->blocked || result->wall.body);
  return true;
}

bool cc_resolve(const cc_world *world, const cc_config *config, const cc_filter *filter, const cc_move *move,
                cc_result *result, cc_error *error) {
  if (CC_RARELY(!cc_check_move(config, move, error))) {
    return false;
  }
  cc_mover mover;
  cc_mover_init(&mover, world, config, filter, move, result);
  return cc_run_passes(&mover, config, move, error);
}
