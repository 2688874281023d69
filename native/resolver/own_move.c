#include "resolver/own_move.h"

#include "resolver/integration.h"
#include "resolver/mover.h"
#include "world/pose.h"

cc_vec3 cc_own_gravity_along(const cc_own_gravity *gravity, const cc_world *world, const cc_basis *axes) {
  cc_vec3 pull = gravity->kind == CC_GRAVITY_OF_WORLD ? cc_world_gravity(world) : gravity->pull;
  return axes && gravity->kind != CC_GRAVITY_DOWNWARD ? cc_unrotate(axes, pull) : pull;
}

static cc_vec3 limited(cc_vec3 v, double top) {
  if (cc_dot(v, v) <= top * top) {
    return v;
  }
  /* Scaled first, so that a huge vector cannot overflow. */
  double largest = cc_max(fabs(v.x), cc_max(fabs(v.y), fabs(v.z)));
  return cc_scale(cc_unit_or(cc_scale(v, 1 / largest), v), top);
}

static double top_speed(const cc_move *move) {
  return move->dt > 0 ? CC_MAX_TRAVEL / 2 / move->dt : 0;
}

static void limit_move(cc_config *config, cc_move *move, double max_fall_speed) {
  if (!(move->dt > 0)) {
    return;
  }
  double top = top_speed(move);
  move->velocity = limited(move->velocity, top);
  move->move_input = limited(move->move_input, top);
  config->gravity = limited(config->gravity, top / move->dt);
  if (move->velocity.y + config->gravity.y * move->dt < -max_fall_speed) {
    move->velocity.y = cc_max(move->velocity.y, -max_fall_speed);
    config->gravity.y = cc_max((-max_fall_speed - move->velocity.y) / move->dt, config->gravity.y);
  }
}

/* To the input as well, so that air control steers the sum as it would have steered the character's own part. */
static void add_velocity(cc_move *move, cc_vec3 added) {
  move->velocity = limited(cc_add(move->velocity, added), top_speed(move));
  move->move_input = limited(cc_add(move->move_input, added), top_speed(move));
}

static void add_extra(cc_own_move *own) {
  cc_move *move = &own->move;
  cc_vec3 steered = cc_steered(&own->config, move, move->velocity, move->move_input);
  own->unhindered = cc_add_scaled(steered, own->config.gravity, move->dt);
  own->extra = limited(own->extra, top_speed(move));
  add_velocity(move, own->extra);
}

/* Turns `deflection` onto the axes, and moves it from the velocities to the frame. */
static void deflect(cc_own_move *own) {
  own->deflection = limited(own->deflection, top_speed(&own->move));
  own->frame = cc_add(own->frame, own->deflection);
  own->deflection = own->axes ? cc_unrotate(own->axes, own->deflection) : own->deflection;
  add_velocity(&own->move, cc_scale(own->deflection, -1));
}

void cc_own_move_prepare(cc_own_move *own) {
  cc_config *config = &own->config;
  cc_move *move = &own->move;
  limit_move(config, move, own->max_fall_speed);
  if (!cc_is_zero(own->extra)) {
    add_extra(own);
  }
  if (!cc_is_zero(own->deflection)) {
    deflect(own);
  }
  own->frame = limited(own->frame, CC_MAX_SPEED);
  move->frame = &own->frame;
  own->rising = move->velocity.y;
  own->pull = config->gravity.y;
  /* Whether it jumps is decided here, as rounding gives a level velocity a tiny upward part once it is turned. */
  config->any_rise_jumps = own->rising > 0;
  config->up = own->axes ? own->axes->y : cc_vec(0, 0, 0);
  if (own->axes) {
    config->gravity = cc_rotate(own->axes, config->gravity);
    move->velocity = cc_rotate(own->axes, move->velocity);
    move->move_input = cc_rotate(own->axes, move->move_input);
  }
}

/* At the end of a move that rose by `rise`. It is negative on the way up. */
static double falling_speed(double rising, double pull, double rise) {
  return rising > 0 && rise >= 0 ? -rising : sqrt(cc_max(rising * rising + 2 * pull * cc_min(rise, 0), 0));
}

/* Takes from `velocity` what it has against the direction `way`, and no more than `change` has along it. */
static cc_vec3 hindered(cc_vec3 velocity, cc_vec3 change, cc_vec3 way) {
  way = cc_unit_or(way, way);
  return cc_add_scaled(velocity, way, cc_max(cc_min(cc_dot(change, way), -cc_dot(velocity, way)), 0));
}

/* The character's part of the `whole` velocity that a move with an extra one ended with. It loses to obstacles only
 * what it has toward them, and gains nothing from what they do to the extra, which so leaves nothing behind. */
static cc_vec3 own_part(const cc_own_move *own, const cc_result *result, cc_vec3 whole) {
  cc_vec3 change = cc_sub(whole, cc_add(own->unhindered, own->extra));
  /* Steep ground also undoes the character's steering, so there it is the extra whose loss is known. */
  if (result->sliding) {
    return cc_sub(whole, hindered(own->extra, change, change));
  }
  /* A wall and a ceiling may both be met, so each acts alone. A corner has no one direction: it only slows. */
  cc_vec3 level = cc_horizontal(own->unhindered);
  level = hindered(level, change, result->blocked ? cc_scale(level, -1) : cc_horizontal(change));
  return cc_add(level, hindered(cc_vec(0, own->unhindered.y, 0), change, cc_vec(0, change.y, 0)));
}

cc_own_outcome cc_own_move_outcome(const cc_own_move *own, const cc_result *result) {
  cc_own_outcome outcome = {
      .feet = cc_within_world(cc_add(own->move.position, result->delta)),
      .delta = own->axes ? cc_unrotate(own->axes, result->delta) : result->delta,
      .velocity = own->axes ? cc_unrotate(own->axes, result->velocity) : result->velocity,
  };
  outcome.velocity = cc_add(outcome.velocity, own->deflection);
  cc_vec3 whole = outcome.velocity;
  if (!cc_is_zero(own->extra)) {
    outcome.velocity = own_part(own, result, whole);
  }
  if ((result->ground.body && !result->sliding) || fabs(outcome.velocity.y) < CC_LEVEL_SPEED) {
    outcome.velocity.y = 0;
  }
  outcome.extra = cc_sub(whole, outcome.velocity);
  outcome.falling = falling_speed(own->rising, own->pull, outcome.delta.y) - own->deflection.y;
  return outcome;
}
