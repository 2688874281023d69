/* The movement models: how the input changes the horizontal velocity. */
#include "character_controller/models.h"

#include "resolver/mover.h"

/* m/s. Under this, friction takes a fixed amount instead of a share, so that the character comes to a stop. */
static const double STOP_SPEED = 1;

static double after_friction(double speed, double friction, double dt) {
  double fade = friction * dt;
  double fade_to_stop_speed = speed > STOP_SPEED ? cc_log(speed / STOP_SPEED) : 0;
  if (fade <= fade_to_stop_speed) {
    return speed * cc_exp(-fade);
  }
  return cc_max(cc_min(speed, STOP_SPEED) - STOP_SPEED * (fade - fade_to_stop_speed), 0);
}

static cc_vec3 direction_of(cc_vec3 wish) {
  return cc_unit_or(cc_horizontal(wish), cc_vec(0, 0, 0));
}

/* Friction only takes what the input does not want, so the wished speed is really reached. */
cc_vec3 cc_steer_friction(cc_vec3 velocity, cc_vec3 wish, double acceleration, double friction, double dt) {
  cc_vec3 direction = direction_of(wish);
  double wished = cc_dot(wish, direction);
  double wanted = cc_clamp(cc_dot(velocity, direction), 0, wished);
  cc_vec3 unwanted = cc_add_scaled(cc_horizontal(velocity), direction, -wanted);
  double speed = cc_length(unwanted);
  unwanted = cc_scale(unwanted, speed > 0 ? after_friction(speed, friction, dt) / speed : 0);
  cc_vec3 steered = cc_add_scaled(unwanted, direction, cc_min(wanted + acceleration * dt, wished));
  /* A turn must not be faster than going straight. */
  double most = cc_max(cc_length(cc_horizontal(velocity)), wished);
  speed = cc_length(steered);
  steered = speed > most ? cc_scale(steered, most / speed) : steered;
  return cc_vec(steered.x, velocity.y, steered.z);
}

cc_vec3 cc_steer_momentum(cc_vec3 velocity, cc_vec3 wish, double control, double dt) {
  cc_vec3 change = cc_horizontal(cc_sub(wish, velocity));
  double most = control * cc_length(cc_horizontal(wish)) * dt;
  double size = cc_length(change);
  return cc_add_scaled(velocity, change, size > most ? most / size : 1);
}

cc_vec3 cc_steer_strafe(cc_vec3 velocity, cc_vec3 wish, double acceleration, double limit, double dt) {
  cc_vec3 direction = direction_of(wish);
  double room = cc_min(limit, cc_dot(wish, direction)) - cc_dot(velocity, direction);
  return cc_add_scaled(velocity, direction, cc_clamp(room, 0, acceleration * dt));
}
