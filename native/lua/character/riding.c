/* Riding on bodies that move, and being pushed by them. */
#include "character_controller/riding.h"

#include "character_controller/saving.h"
#include "lua/api/config.h"
#include "lua/api/hit.h"
#include "lua/api/mover.h"
#include "lua/character/probes.h"
#include "lua/character/pushing.h"
#include "world/pose.h"

#include <string.h>

/* (world, id, point): a number that changes when the body is teleported, and unless it is static its pose and its
 * velocity at the point. Nothing for one that is gone or disabled. */
static int read_support(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_vec3 point = ccl_check_vec3(L, 3, "point");
  const cc_body *body = ccl_find_body(L, handle);
  if (!body || !cc_body_is_enabled(body)) {
    return 0;
  }
  lua_pushinteger(L, (lua_Integer)cc_body_stamp(body));
  if (cc_body_motion(body) == CC_MOTION_STATIC || cc_body_is_character(body)) {
    return 1;
  }
  cc_quat rotation = cc_body_rotation(body);
  ccl_push_components(L, cc_body_position(body));
  ccl_push_components(L, (cc_vec3){rotation.x, rotation.y, rotation.z});
  lua_pushnumber(L, rotation.w);
  ccl_push_components(L, cc_support_velocity(body, point));
  lua_pushboolean(L, cc_body_motion(body) == CC_MOTION_DYNAMIC);
  return 12;
}

/* (world, id, point, material): its velocity at the point and whether it is dynamic, or four nils for one that does not
 * move, and then the velocity of its belt if it has one there. */
static int read_motion(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_vec3 point = ccl_check_vec3(L, 3, "point");
  const char *material = lua_type(L, 4) == LUA_TSTRING ? lua_tostring(L, 4) : NULL;
  const cc_body *body = ccl_find_body(L, handle);
  if (!body || !cc_body_is_enabled(body)) {
    return 0;
  }
  if (cc_is_stepped(body->motion, body->character)) {
    ccl_push_components(L, cc_support_velocity(body, point));
    lua_pushboolean(L, cc_body_motion(body) == CC_MOTION_DYNAMIC);
  } else {
    lua_settop(L, lua_gettop(L) + 4);
  }
  const cc_surface *surface = cc_body_surface(body, material);
  if (!surface || surface->conveyor.x == CC_NO_NUMBER) {
    return 4;
  }
  ccl_push_components(L, surface->conveyor);
  return 7;
}

static void push_unless_zero(lua_State *L, cc_vec3 v) {
  if (cc_is_zero(v)) {
    lua_pushnil(L);
  } else {
    ccl_push_vec3(L, v);
  }
}

/* The arguments of `ride`. */
enum { WORLD = 1, ID, CONFIG, STATE, SLOPE_LIMIT, RIDE, HOLDS, DRIFT, PAUSED, LAST_PUSH };

/* Reads the pose at which the ride was last seen, and gives its id, which stays on the stack. */
static const char *check_ride(lua_State *L, cc_rider *rider) {
  ccl_check_table(L, RIDE, "ride");
  ccl_get(L, RIDE, CCL_KEY_POSITION);
  rider->support_position = ccl_check_vec3(L, lua_gettop(L), "ride.position");
  lua_getfield(L, RIDE, "rotation");
  rider->support_rotation = ccl_check_quat(L, lua_gettop(L), "ride.rotation");
  lua_getfield(L, RIDE, "id");
  return ccl_check_text(L, lua_gettop(L), "ride.id");
}

static int ride(lua_State *L) {
  ccl_end_arguments(L, LAST_PUSH);
  const ccl_world *handle = ccl_check_self(L);
  const ccl_config_object *object = ccl_check_config_object(L, CONFIG);
  cc_config config;
  cc_rider rider = {.position = ccl_check_own_capsule(L, object, STATE, &config),
                    .paused = lua_toboolean(L, PAUSED),
                    .holds = lua_toboolean(L, HOLDS)};
  cc_vec3 drift;
  if (lua_toboolean(L, DRIFT)) {
    drift = ccl_check_vec3(L, DRIFT, "drift");
    rider.drift = &drift;
  }
  const char *support = lua_toboolean(L, RIDE) ? check_ride(L, &rider) : NULL;
  ccl_filter filter;
  ccl_check_object_filter(L, CONFIG, object, ID, &filter);
  const cc_world *world = ccl_bind_filter(L, handle, &filter);
  rider.support = support ? cc_world_find(world, support, strlen(support)) : NULL;
  cc_ride_result result;
  cc_error error;
  ccl_check_call(L, cc_ride(world, &config, &filter.bound, &rider, &result, &error), &error);
  ccl_push_components(L, result.delta);
  lua_pushnumber(L, result.turn);
  int count = 4 + ccl_return_pushes(L, &result, LAST_PUSH);
  push_unless_zero(L, rider.drift ? cc_add(result.held_back, result.struck) : cc_vec(0, 0, 0));
  push_unless_zero(L, result.held_back);
  return count + 2;
}

/* (world, id, share): the body's position and rotation that far through the world's last step. */
static int pose_in_step(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  double back = 1 - ccl_check_number(L, 3, "share");
  cc_saved_body body = cc_body_save(ccl_check_body(L, handle));
  cc_body_state pose = cc_state_between(body.now, body.start, back);
  ccl_push_vec3(L, pose.position);
  ccl_push_quat(L, pose.rotation);
  return 2;
}

/* By a rotation whose `w` has this sign: -1 turns the vector back. */
static cc_vec3 turned_by(cc_quat q, double sign, cc_vec3 v) {
  cc_vec3 t = cc_scale(cc_cross(cc_vec(q.x, q.y, q.z), v), 2);
  double w = q.w * sign;
  return cc_vec(v.x + w * t.x + q.y * t.z - q.z * t.y, v.y + w * t.y + q.z * t.x - q.x * t.z,
                v.z + w * t.z + q.x * t.y - q.y * t.x);
}

/* (world, id, point): a world point in the body's own frame. */
static int pin_point(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_vec3 point = ccl_check_vec3(L, 3, "point");
  const cc_body *body = ccl_check_body(L, handle);
  ccl_push_vec3(L, turned_by(cc_body_rotation(body), -1, cc_sub(point, cc_body_position(body))));
  return 1;
}

/* (world, id, x, y, z): where such a pin is in the world now. */
static int locate_pin(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_vec3 pin;
  pin.x = ccl_check_number(L, 3, "pin.x");
  pin.y = ccl_check_number(L, 4, "pin.y");
  pin.z = ccl_check_number(L, 5, "pin.z");
  const cc_body *body = ccl_check_body(L, handle);
  ccl_push_components(L, cc_add(cc_body_position(body), turned_by(cc_body_rotation(body), 1, pin)));
  return 3;
}

const luaL_Reg ccl_riding_functions[] = {
    {"readSupport", read_support}, {"readMotion", read_motion}, {"ride", ride}, {"poseInStep", pose_in_step},
    {"pinPoint", pin_point},       {"locatePin", locate_pin},   {NULL, NULL}};
