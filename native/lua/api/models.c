/* The movement models, on plain numbers so that a tick makes no garbage. */
#include "character_controller/models.h"

#include "lua/arguments.h"
#include "resolver/own_move.h"

/* Far past any game, and far short of overflowing when squared. */
static const double MAX_ARGUMENT = 1e12;

static double check_within(lua_State *L, int index, const char *name, double low) {
  double value = ccl_check_number(L, index, name);
  if (value < low || value > MAX_ARGUMENT) {
    ccl_refuse(L, index, name, "", low < 0 ? "a number from -1e12 to 1e12" : "a number from 0 to 1e12");
  }
  return value;
}

static cc_vec3 check_pair(lua_State *L, int index, const char *x_name, const char *z_name) {
  double x = check_within(L, index, x_name, -MAX_ARGUMENT);
  return (cc_vec3){x, 0, check_within(L, index + 1, z_name, -MAX_ARGUMENT)};
}

static int push_pair(lua_State *L, cc_vec3 velocity) {
  lua_pushnumber(L, velocity.x);
  lua_pushnumber(L, velocity.z);
  return 2;
}

typedef cc_vec3 accelerating_model(cc_vec3 velocity, cc_vec3 wish, double acceleration, double other, double dt);

static int steer(lua_State *L, accelerating_model *model, const char *other_name) {
  cc_vec3 velocity = check_pair(L, 1, "vx", "vz");
  cc_vec3 wish = check_pair(L, 3, "wishX", "wishZ");
  double acceleration = check_within(L, 5, "acceleration", 0);
  double other = check_within(L, 6, other_name, 0);
  return push_pair(L, model(velocity, wish, acceleration, other, check_within(L, 7, "dt", 0)));
}

static int steer_friction(lua_State *L) {
  return steer(L, cc_steer_friction, "friction");
}

static int steer_strafe(lua_State *L) {
  return steer(L, cc_steer_strafe, "limit");
}

static int steer_momentum(lua_State *L) {
  cc_vec3 velocity = check_pair(L, 1, "vx", "vz");
  cc_vec3 wish = check_pair(L, 3, "wishX", "wishZ");
  double control = check_within(L, 5, "control", 0);
  return push_pair(L, cc_steer_momentum(velocity, wish, control, check_within(L, 6, "dt", 0)));
}

static int turn_by_yaw(lua_State *L) {
  double right = ccl_check_number(L, 1, "right");
  double forward = ccl_check_number(L, 2, "forward");
  return push_pair(L, cc_turn_by_yaw(right, forward, ccl_check_number(L, 3, "yaw")));
}

/* Gives nothing unless both are finite numbers, as only the caller knows whose line the error belongs to. */
static int limit_input(lua_State *L) {
  cc_vec3 input = {ccl_to_number(L, 1, lua_type(L, 1)), 0, ccl_to_number(L, 2, lua_type(L, 2))};
  return isfinite(input.x) && isfinite(input.z) ? push_pair(L, cc_limit_input(input)) : 0;
}

const luaL_Reg ccl_model_functions[] = {{"steerFriction", steer_friction}, {"steerMomentum", steer_momentum},
                                        {"steerStrafe", steer_strafe},     {"turnByYaw", turn_by_yaw},
                                        {"limitInput", limit_input},       {NULL, NULL}};
