/* The defaults, and the checks on what callers pass. */
#include "resolver/passes.h"
#include "world/error.h"

/* m/s and m/s2. Far past any game, and far short of overflowing a float when squared. */
static const double MAX_RATE = 1e12;

/* The most that a plane's unit normal may lie along `up`. It allows for vectors that were typed to three places. */
static const double MOST_LEAN = 2e-3;

cc_config cc_config_defaults(void) {
  return (cc_config){
      .height = 1.8,
      .radius = 0.3,
      .skin_width = 0.01,
      .max_slope_angle = 45,
      .step_height = 0.3,
      .ground_snap_distance = 0.3,
      .gravity = {0, -20, 0},
      .air_control_factor = 0.3,
  };
}

static bool check_plane(const cc_config *config, cc_error *error) {
  cc_vec3 normal;
  cc_vec3 up = {0, 1, 0};
  if (!cc_check_direction("config.plane.normal", config->plane.normal, &normal, error) ||
      !cc_check_vector("config.plane.point", config->plane.point, CC_MAX_COORDINATE, error) ||
      !(cc_is_zero(config->up) || cc_check_direction("config.up", config->up, &up, error))) {
    return false;
  }
  double lean = cc_min(fabs(cc_dot(normal, up)), 1);
  return lean <= MOST_LEAN ||
         cc_fail(error,
                 "config.plane.normal: expected an upright plane, whose normal is at right angles to up, got one that "
                 "leans by %.3g degrees",
                 cc_asin(lean) / CC_RADIANS_PER_DEGREE);
}

bool cc_config_check(const cc_config *config, cc_error *error) {
  return cc_check_capsule("config.radius", config->radius, "config.height", config->height, error) &&
         cc_check_range("config.skinWidth", config->skin_width, 0, DBL_MAX, error) &&
         (config->skin_width < config->radius ||
          cc_fail(error, "config.skinWidth: expected less than the radius, %.10g, got %.10g", config->radius,
                  config->skin_width)) &&
         cc_check_range("config.maxSlopeAngle", config->max_slope_angle, 0, 90, error) &&
         cc_check_range("config.stepHeight", config->step_height, 0, CC_MAX_TRAVEL, error) &&
         cc_check_range("config.groundSnapDistance", config->ground_snap_distance, 0, CC_MAX_TRAVEL, error) &&
         cc_check_vector("config.gravity", config->gravity, MAX_RATE, error) &&
         cc_check_vector("config.up", config->up, DBL_MAX, error) &&
         cc_check_range("config.cornerCorrection", config->corner_correction, 0, CC_MAX_CAPSULE_HEIGHT, error) &&
         cc_check_range("config.airControlFactor", config->air_control_factor, 0, DBL_MAX, error) &&
         (cc_is_zero(config->plane.normal) || check_plane(config, error));
}

/* Gravity counts even on the ground, which the character may walk off. */
inline bool cc_check_travel(const cc_mover *mover, cc_error *error) {
  double dt = mover->time_left;
  cc_vec3 straight = cc_scale(mover->velocity, dt);
  cc_vec3 curved = cc_ballistic_move(mover, dt);
  double travel2 = cc_max(cc_dot(straight, straight), cc_dot(curved, curved));
  return travel2 <= CC_MAX_TRAVEL * CC_MAX_TRAVEL * (1 + CC_PLANE_SLACK) ||
         cc_fail(error, "vel, moveInput, dt: expected at most %g m of travel in one call, got %.10g m", CC_MAX_TRAVEL,
                 sqrt(travel2));
}

bool cc_check_move(const cc_config *config, const cc_move *move, cc_error *error) {
  return cc_check_vector("pos", move->position, CC_MAX_COORDINATE, error) &&
         cc_check_vector("vel", move->velocity, MAX_RATE, error) &&
         cc_check_vector("moveInput", move->move_input, MAX_RATE, error) && cc_config_check(config, error) &&
         cc_check_range("dt", move->dt, 0, DBL_MAX, error);
}
