#include "resolver/own_move.h"

#include "world/pose.h"

/* m/s. Turned axes leave this much of a level velocity in Y, which must count neither as a rise nor as a fall. */
static const double LEVEL_SPEED = 1e-9;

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

static void limit_move(cc_config *config, cc_move *move, double max_fall_speed) {
  if (!(move->dt > 0)) {
    return;
  }
  double top = CC_MAX_TRAVEL / 2 / move->dt;
  move->velocity = limited(move->velocity, top);
  move->move_input = limited(move->move_input, top);
  config->gravity = limited(config->gravity, top / move->dt);
  if (move->velocity.y + config->gravity.y * move->dt < -max_fall_speed) {
    move->velocity.y = cc_max(move->velocity.y, -max_fall_speed);
    config->gravity.y = cc_max((-max_fall_speed - move->velocity.y) / move->dt, config->gravity.y);
  }
}

/* Turns `deflection` onto the axes, and moves it from the velocities to the frame. */
static void deflect(cc_own_move *own) {
  cc_move *move = &own->move;
  double top = move->dt > 0 ? CC_MAX_TRAVEL / 2 / move->dt : 0;
  own->deflection = limited(own->deflection, top);
  own->frame = cc_add(own->frame, own->deflection);
  own->deflection = own->axes ? cc_unrotate(own->axes, own->deflection) : own->deflection;
  move->velocity = limited(cc_sub(move->velocity, own->deflection), top);
  move->move_input = limited(cc_sub(move->move_input, own->deflection), top);
}

void cc_own_move_prepare(cc_own_move *own) {
  cc_config *config = &own->config;
  cc_move *move = &own->move;
  limit_move(config, move, own->max_fall_speed);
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

cc_own_outcome cc_own_move_outcome(const cc_own_move *own, const cc_result *result) {
  cc_own_outcome outcome = {
      .feet = cc_within_world(cc_add(own->move.position, result->delta)),
      .delta = own->axes ? cc_unrotate(own->axes, result->delta) : result->delta,
      .velocity = own->axes ? cc_unrotate(own->axes, result->velocity) : result->velocity,
  };
  outcome.velocity = cc_add(outcome.velocity, own->deflection);
  if ((result->ground.body && !result->sliding) || fabs(outcome.velocity.y) < LEVEL_SPEED) {
    outcome.velocity.y = 0;
  }
  outcome.falling = falling_speed(own->rising, own->pull, outcome.delta.y) - own->deflection.y;
  return outcome;
}
