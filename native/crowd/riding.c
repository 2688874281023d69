#include "crowd/riding.h"

#include "character_controller/riding.h"
#include "resolver/passes.h"
#include "world/error.h"
#include "world/pose.h"
#include "world/store.h"
#include "world/visit.h"

/* m in one step. A belt, or the velocity that was taken from a body, goes no further, so that a move still fits. */
static const double LONGEST_CARRY = CC_MAX_TRAVEL / 8;

/* m. Feet that are put this near to the top of a body stand on it. */
static const double FOOTHOLD = 0.02;

static const cc_vec3 ZERO = {0, 0, 0};

bool cc_crowd_may_ride(const cc_crowd_tick *tick) {
  if (!tick->arrays.rides || tick->dt == 0) {
    return false;
  }
  /* One may still be in the air after the last platform has gone. */
  unsigned flags = 0;
  for (size_t i = 0; i < tick->arrays.count; i++) {
    flags |= tick->arrays.flags[i];
  }
  return tick->world->counts.moving > 0 || tick->world->may_have_belts || (flags & CC_CROWD_CARRIED);
}

bool cc_ride_is_outdated(const cc_world *world, const cc_crowd_ride *ride, const cc_body *support) {
  return support->placement > ride->placement && support->placement > world->loaded_placement;
}

static bool can_move(const cc_body *body) {
  return cc_is_stepped(body->motion, body->character);
}

static bool is_on_ground(uint8_t flags) {
  return (flags & (CC_CROWD_GROUNDED | CC_CROWD_SLIDING)) != 0;
}

static cc_vec3 up_of(const cc_crowd_tick *tick) {
  return cc_unit_or(tick->config->up, cc_vec(0, 1, 0));
}

static cc_vec3 level_part(const cc_crowd_tick *tick, cc_vec3 v) {
  cc_vec3 up = up_of(tick);
  return cc_add_scaled(v, up, -cc_dot(v, up));
}

static cc_vec3 limited(const cc_crowd_tick *tick, cc_vec3 velocity) {
  double top = cc_min(LONGEST_CARRY / tick->dt, CC_MAX_SPEED);
  double speed = cc_length(velocity);
  return speed > top ? cc_scale(velocity, top / speed) : velocity;
}

static const cc_surface *surface_of(const cc_body *body, uint32_t triangle) {
  return cc_body_surface(body, cc_hit_material(&(cc_hit){.body = body, .triangle = triangle}));
}

static cc_vec3 belt_of(const cc_crowd_tick *tick, const cc_body *body, uint32_t triangle) {
  const cc_surface *surface = surface_of(body, triangle);
  return surface && surface->conveyor.x != CC_NO_NUMBER ? limited(tick, level_part(tick, surface->conveyor)) : ZERO;
}

static cc_vec3 velocity_at(const cc_crowd_tick *tick, const cc_body *body, cc_vec3 feet) {
  return body && can_move(body) ? limited(tick, cc_support_velocity(body, feet)) : ZERO;
}

/* NULL once it has been teleported, disabled, removed or replaced. */
static const cc_body *support_of(const cc_crowd_tick *tick, size_t index) {
  const cc_body *body = cc_world_find_key(tick->world, cc_crowd_support_key(&tick->arrays, index));
  return body && body->enabled && !cc_ride_is_outdated(tick->world, &tick->arrays.rides[index], body) ? body : NULL;
}

static void note_support(const cc_crowd_tick *tick, cc_crowd_ride *ride, const cc_body *support) {
  ride->support = support ? support->key : 0;
  ride->placement = tick->world->last_placement;
  ride->position = support ? support->position : ZERO;
  ride->rotation = support ? support->rotation : (cc_quat){0, 0, 0, 1};
}

/* Finding a support outside a move. */

/* What one character has near it. */
typedef struct survey {
  bool has_movers, has_belts;
} survey;

static void survey_body(void *context, const cc_body *body) {
  survey *near = context;
  near->has_movers |= can_move(body);
  near->has_belts |= cc_body_has_belt(body);
}

static survey survey_around(const cc_crowd_tick *tick, size_t index, double distance) {
  const cc_config *config = tick->config;
  double girth = config->radius + FOOTHOLD + distance;
  cc_vec3 up = up_of(tick);
  cc_reach reach = {cc_add_scaled(tick->arrays.positions[index], up, config->height / 2),
                    cc_add_scaled(cc_vec(girth, girth, girth), cc_abs(up), config->height / 2 - config->radius), ZERO};
  survey near = {false, false};
  cc_world_visit_bodies(tick->world, &reach, tick->filter, survey_body, &near);
  return near;
}

static cc_hit footing_of(const cc_crowd_tick *tick, size_t index) {
  cc_vec3 above = cc_add_scaled(tick->arrays.positions[index], up_of(tick), FOOTHOLD);
  cc_hit hit;
  bool sliding = false;
  bool probed = cc_probe_ground(tick->world, tick->config, tick->filter, above, 2 * FOOTHOLD, &hit, &sliding, NULL);
  return probed && !sliding ? hit : (cc_hit){0};
}

static void board(const cc_crowd_tick *tick, size_t index, const cc_body *support, uint32_t triangle) {
  cc_crowd_ride *ride = &tick->arrays.rides[index];
  *ride = (cc_crowd_ride){.steps = ride->steps, .triangle = triangle};
  note_support(tick, ride, support);
}

bool cc_crowd_put(const cc_world *world, const cc_config *config, const cc_filter *filter,
                  const cc_crowd_arrays *arrays, size_t index, cc_error *error) {
  if (!cc_check_crowd_arrays(arrays, error) ||
      !cc_check_range("index", (double)index, 0, (double)arrays->count - 1, error) ||
      !cc_check_move(config, &(cc_move){.position = arrays->positions[index]}, error)) {
    return false;
  }
  arrays->flags[index] = 0;
  if (arrays->rides) {
    const cc_crowd_tick tick = {.world = world, .config = config, .filter = filter, .arrays = *arrays};
    arrays->rides[index] = (cc_crowd_ride){.steps = world->counts.steps};
    bool may_ride = world->counts.moving > 0 && survey_around(&tick, index, 0).has_movers;
    cc_hit ground = may_ride ? footing_of(&tick, index) : (cc_hit){0};
    if (ground.body && can_move(ground.body)) {
      board(&tick, index, ground.body, ground.triangle);
      arrays->flags[index] = CC_CROWD_CARRIED | CC_CROWD_PUT;
    }
  }
  return true;
}

/* For one that has just been put on a belt, or whose ground has become one. */
static void look_for_belt(const cc_crowd_tick *tick, size_t index) {
  uint8_t *flags = &tick->arrays.flags[index];
  bool may_stand = (*flags & CC_CROWD_GROUNDED) || (*flags == 0 && cc_is_zero(tick->arrays.velocities[index]));
  cc_hit ground = may_stand ? footing_of(tick, index) : (cc_hit){0};
  if (ground.body && !cc_is_zero(belt_of(tick, ground.body, ground.triangle))) {
    board(tick, index, ground.body, ground.triangle);
    *flags |= CC_CROWD_GROUNDED | CC_CROWD_CARRIED;
  }
}

/* The carry. */

/* One in the air goes by the time of the deck that it left, which the game may have stepped for more or less than the
 * crowd's step, or not at all. */
static double seconds_of(const cc_crowd_tick *tick, const cc_crowd_ride *ride, const cc_body *deck, bool paused) {
  if (!deck || deck->motion != CC_MOTION_KINEMATIC || cc_is_zero(deck->linear)) {
    return tick->dt;
  }
  double along = cc_dot(cc_sub(deck->position, ride->position), deck->linear);
  return paused ? 0 : along > 0 ? along / cc_dot(deck->linear, deck->linear) : tick->dt;
}

static cc_vec3 drift_of(const cc_crowd_tick *tick, const cc_crowd_ride *ride, const cc_body *deck, bool paused) {
  double share = seconds_of(tick, ride, deck, paused) / tick->dt;
  return cc_scale(limited(tick, cc_add_scaled(ride->belt, ride->velocity, share)), tick->dt);
}

/* What an obstacle leaves of a velocity that took a character into it. `back` is the way in which it held that. */
static cc_vec3 clipped(cc_vec3 velocity, cc_vec3 back) {
  back = cc_unit_or(back, back);
  return cc_add_scaled(velocity, back, cc_max(-cc_dot(velocity, back), 0));
}

static void carry_one(const cc_crowd_tick *tick, size_t index) {
  const cc_crowd_arrays *arrays = &tick->arrays;
  cc_crowd_ride *ride = &arrays->rides[index];
  bool paused = ride->steps == tick->world->counts.steps;
  ride->steps = tick->world->counts.steps;
  if (arrays->flags[index] & CC_CROWD_PUT) {
    const cc_body *below = support_of(tick, index);
    arrays->flags[index] =
        below && (!tick->filter || cc_filter_passes(tick->filter, below)) ? CC_CROWD_CARRIED | CC_CROWD_GROUNDED : 0;
  }
  if (!(arrays->flags[index] & CC_CROWD_CARRIED)) {
    survey near = survey_around(tick, index, paused ? 0 : tick->world->furthest_step);
    if (near.has_belts) {
      look_for_belt(tick, index);
    }
    if (!near.has_movers) {
      return;
    }
  }
  const cc_body *support = support_of(tick, index);
  bool carried = arrays->flags[index] & CC_CROWD_CARRIED;
  bool stands = is_on_ground(arrays->flags[index]);
  cc_vec3 drift = carried && !stands ? drift_of(tick, ride, support, paused) : ZERO;
  cc_rider rider = {.position = arrays->positions[index], .paused = paused, .drift = stands ? NULL : &drift};
  if (stands && support && can_move(support)) {
    rider.support = support;
    rider.support_position = ride->position;
    rider.support_rotation = ride->rotation;
  }
  cc_ride_result result;
  bool is_moved = tick->world->counts.moving > 0 || !cc_is_zero(drift);
  if (is_moved && cc_ride(tick->world, tick->config, tick->filter, &rider, &result, NULL)) {
    arrays->positions[index] = cc_within_world(cc_add(rider.position, result.delta));
    if (carried && !stands) {
      ride->velocity = clipped(ride->velocity, result.held_back);
      ride->belt = clipped(ride->belt, result.held_back);
    }
  }
  if (carried) {
    note_support(tick, ride, support);
  }
}

void cc_crowd_carry(void *context, size_t begin, size_t end) {
  for (size_t i = begin; i < end; i++) {
    carry_one(context, i);
  }
}

/* The character's own move. */

cc_vec3 cc_crowd_belt_of(const cc_crowd_tick *tick, size_t index) {
  bool may_have = tick->world->may_have_belts && (tick->arrays.flags[index] & CC_CROWD_GROUNDED);
  const cc_body *support = may_have ? support_of(tick, index) : NULL;
  uint32_t triangle = tick->arrays.rides[index].triangle;
  return support ? belt_of(tick, support, triangle) : ZERO;
}

/* The belt goes on the input too, as that is the velocity of one who stands. */
void cc_crowd_begin_carried_move(const cc_crowd_tick *tick, size_t index, cc_move *move, cc_carry *carry) {
  const cc_crowd_ride *ride = &tick->arrays.rides[index];
  uint8_t flags = tick->arrays.flags[index];
  *carry = (cc_carry){ZERO, ZERO};
  if (flags & CC_CROWD_CARRIED) {
    carry->frame = is_on_ground(flags) ? velocity_at(tick, support_of(tick, index), move->position)
                                       : cc_add(ride->velocity, ride->belt);
    carry->belt = cc_crowd_belt_of(tick, index);
  }
  if (!cc_is_zero(carry->belt)) {
    move->velocity = cc_add(move->velocity, carry->belt);
    move->move_input = cc_add(move->move_input, carry->belt);
  }
  move->frame = tick->world->counts.moving > 0 ? &carry->frame : NULL;
}

/* Takes what the surface hands on of the support's velocity. A loose body's bounces are never taken. */
static bool depart(const cc_crowd_tick *tick, size_t index, const cc_carry *carry) {
  cc_crowd_ride *ride = &tick->arrays.rides[index];
  const cc_body *support = support_of(tick, index);
  const cc_surface *surface = support ? surface_of(support, ride->triangle) : NULL;
  int rule = surface ? surface->inherit_velocity : CC_NO_CHOICE;
  if (!support || rule == CC_INHERIT_NO_VELOCITY) {
    return false;
  }
  bool level = rule == CC_INHERIT_HORIZONTAL_VELOCITY || support->motion == CC_MOTION_DYNAMIC;
  ride->velocity = level ? level_part(tick, carry->frame) : carry->frame;
  ride->belt = carry->belt;
  return !cc_is_zero(ride->velocity) || !cc_is_zero(ride->belt);
}

bool cc_crowd_end_carried_move(const cc_crowd_tick *tick, size_t index, const cc_carry *carry,
                               const cc_result *result) {
  const cc_crowd_arrays *arrays = &tick->arrays;
  cc_vec3 *velocity = &arrays->velocities[index];
  const cc_hit *ground = &result->ground;
  bool was_carried = arrays->flags[index] & CC_CROWD_CARRIED;
  bool stood = is_on_ground(arrays->flags[index]);
  *velocity = cc_is_zero(carry->belt) ? *velocity : cc_sub(*velocity, carry->belt);
  if (!ground->body) {
    return was_carried && (!stood || depart(tick, index, carry));
  }
  const cc_body *support = cc_carrier_of(tick->world, ground->body);
  bool has_belts = tick->world->may_have_belts && !ground->body->character && !result->sliding;
  cc_vec3 belt = has_belts ? belt_of(tick, ground->body, ground->triangle) : ZERO;
  support = support || cc_is_zero(belt) ? support : ground->body;
  /* The whole velocity of one who lands stays as it is, but the ground decides the rise of one who stands. */
  if (!stood && (was_carried || support)) {
    cc_vec3 change = cc_sub(carry->frame, cc_add(velocity_at(tick, support, arrays->positions[index]), belt));
    *velocity = cc_add(*velocity, result->sliding ? change : level_part(tick, change));
  }
  if (support) {
    board(tick, index, support, ground->body == support ? ground->triangle : 0);
  }
  return support != NULL;
}
