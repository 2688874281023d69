/* The Ground, Walls and Ceiling probes: the resolver's own questions, asked without moving anyone. */
#include "resolver/passes.h"
#include "world/error.h"

static bool start_probe(cc_mover *mover, const cc_world *world, const cc_config *config, const cc_filter *filter,
                        cc_move move, double distance, cc_result *result, cc_error *error) {
  if (!cc_check_move(config, &move, error) || !cc_check_range("distance", distance, 0, CC_MAX_TRAVEL, error)) {
    return false;
  }
  cc_mover_init(mover, world, config, filter, &move, result);
  mover->gravity = cc_vec(0, 0, 0);
  return true;
}

/* The first surface that one end of the capsule meets, firm or steep. The mover is left resting on it. */
static bool move_to_rest(cc_mover *mover, cc_end end, double distance, cc_rest *rest) {
  float reach = (float)distance + CC_HOLD_GAP;
  bool found = cc_find_firm(mover, end, reach, rest);
  cc_rest_query query;
  cc_steep_query(mover, mover->feet, end, found ? rest->lift + CC_CONTACT_REACH : -reach, &query);
  found = cc_find_rest(&mover->scene, mover->size, &query, rest) || found;
  mover->feet.y += found ? rest->lift * (float)end : 0;
  return found;
}

static double gap_to(const cc_rest *rest, double distance) {
  return cc_clamp(-rest->lift, 0, distance);
}

bool cc_probe_ground(const cc_world *world, const cc_config *config, const cc_filter *filter, cc_vec3 position,
                     double distance, cc_hit *hit, bool *sliding, cc_error *error) {
  cc_mover mover;
  cc_result result;
  if (!start_probe(&mover, world, config, filter, (cc_move){.position = position}, distance, &result, error)) {
    return false;
  }
  *hit = result.ground;
  *sliding = false;
  if (!move_to_rest(&mover, CC_FOOT, distance, &mover.ground)) {
    return true;
  }
  cc_rest ground = mover.ground;
  double gap = gap_to(&ground, distance);
  if (!cc_is_walkable(&mover, ground.surface)) {
    cc_mover_gather(&mover);
    ground = mover.ground;
    cc_rest faces;
    cc_vec3 downhill;
    bool held = cc_steep_test_hold(&mover, &faces, &downhill) == CC_STEEP_HELD;
    ground = held ? faces : ground;
    *sliding = !held && !(cc_bevel_has_way_down(&mover, &ground) && cc_bevel_leads_to_step(&mover, &ground));
  }
  *hit = cc_ground_hit(&mover, &ground, gap);
  return true;
}

bool cc_probe_ceiling(const cc_world *world, const cc_config *config, const cc_filter *filter, cc_vec3 position,
                      double distance, cc_hit *hit, cc_error *error) {
  cc_mover mover;
  cc_result result;
  if (!start_probe(&mover, world, config, filter, (cc_move){.position = position}, distance, &result, error)) {
    return false;
  }
  cc_rest rest;
  *hit = move_to_rest(&mover, CC_HEAD, distance, &rest) ? cc_rest_hit(&mover.scene, &rest, gap_to(&rest, distance))
                                                        : result.ceiling;
  return true;
}

bool cc_probe_walls(const cc_world *world, const cc_config *config, const cc_filter *filter, cc_vec3 position,
                    cc_vec3 direction, double distance, bool grounded, cc_hit *hit, cc_error *error) {
  cc_mover mover;
  cc_result result;
  cc_move move = {.position = position, .grounded = grounded};
  if (!cc_check_direction("direction", direction, &direction, error) ||
      !start_probe(&mover, world, config, filter, move, distance, &result, error) ||
      !cc_check_direction("direction", cc_horizontal(cc_view_to_local(&mover.scene.view, direction)), &direction,
                          error)) {
    return false;
  }
  mover.locked = false; /* It ends at the first wall, so nothing turns it, and it may look across a plane. */
  /* A wall is only felt once the capsule would be in it, so the walk goes a little further than asked. */
  mover.velocity = mover.walk_velocity = cc_scale(direction, distance + 2 * CC_TOUCH);
  mover.time_left = 1;
  if (cc_recover(&mover)) {
    cc_ground_find_contact(&mover);
    while (mover.time_left > 0 && !result.wall.body) {
      cc_take_stride(&mover);
    }
  }
  *hit = result.wall;
  hit->distance = cc_min(hit->distance, distance);
  return true;
}
