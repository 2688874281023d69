/* The queries of a spawned character, asked with its config. They are private, and their vectors are in world space. */
#include "lua/character/probes.h"

#include "geometry/vector.h"
#include "lua/api/filter.h"
#include "lua/api/hit.h"
#include "lua/api/mover.h"

/* (world, config, feet, radius, height, up, distance, ignore): the id and the material of what a capsule would come
 * down on, and whether that is a character. */
static int sweep_down(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_capsule capsule = {.feet = ccl_check_vec3(L, 3, "feet")};
  capsule.radius = ccl_check_number(L, 4, "radius");
  capsule.height = ccl_check_number(L, 5, "height");
  double distance = ccl_check_number(L, 7, "distance");
  ccl_check_table(L, 8, "ignore");
  ccl_filter filter;
  ccl_check_object_filter(L, 2, ccl_check_config_object(L, 2), 0, &filter);
  filter.bound.group = filter.has_group ? filter.bound.group : 1; /* A character's, as there is no body to ask. */
  filter.ignore_index = 8;
  filter.bound.one_way = CC_ONE_WAY_TOP;
  cc_vec3 down = {0, -1, 0};
  if (lua_toboolean(L, 6)) {
    capsule.up = filter.bound.up = ccl_check_direction(L, 6, "up");
    down = cc_scale(ccl_check_vec3(L, 6, "up"), -1);
  }
  const cc_world *world = ccl_bind_filter(L, handle, &filter);
  cc_hit hit;
  cc_error error;
  ccl_check_call(L, cc_world_sweep_capsule(world, &capsule, down, distance, &filter.bound, &hit, &error), &error);
  if (!hit.body) {
    return 0;
  }
  bool is_character = cc_body_is_character(hit.body);
  ccl_hit copy;
  ccl_copy_hit(&copy, &hit, false, false);
  lua_pushlstring(L, copy.names, copy.id_length);
  if (copy.material_length > 0) {
    lua_pushlstring(L, copy.names + copy.id_length, copy.material_length);
  } else {
    lua_pushnil(L);
  }
  lua_pushboolean(L, is_character);
  return 3;
}

cc_vec3 ccl_check_own_capsule(lua_State *L, const ccl_config_object *object, int state, cc_config *config) {
  ccl_check_table(L, state, "state");
  double radius = ccl_check_typed_number(L, -1, ccl_get(L, state, CCL_KEY_RADIUS), "state.radius", "");
  double height = ccl_check_typed_number(L, -1, ccl_get(L, state, CCL_KEY_HEIGHT), "state.height", "");
  double limit = lua_toboolean(L, state + 1) ? ccl_check_number(L, state + 1, "slopeLimit") : object->max_slope_angle;
  *config = object->config;
  ccl_shape_config(config, object->skin_width, radius, height, limit);
  config->up = cc_vec(0, 0, 0);
  if (ccl_get(L, state, CCL_KEY_AXES) != LUA_TNIL) {
    ccl_check_table(L, -1, "state.axes");
    ccl_get(L, lua_gettop(L), CCL_KEY_Y);
    config->up = ccl_check_vec3(L, -1, "up");
  }
  int type = ccl_get(L, state, CCL_KEY_POSITION);
  return ccl_read_vec3(L, lua_gettop(L), type, "state.position");
}

/* `Walls.cast` for a character. */
static int probe_wall(lua_State *L) {
  enum { CONFIG = 2, ID, STATE, SLOPE_LIMIT, X, Y, Z, DISTANCE };
  ccl_end_arguments(L, DISTANCE);
  const ccl_world *handle = ccl_check_self(L);
  const ccl_config_object *object = ccl_check_config_object(L, CONFIG);
  cc_config config;
  cc_vec3 feet = ccl_check_own_capsule(L, object, STATE, &config);
  ccl_get(L, STATE, CCL_KEY_GROUNDED);
  bool grounded = lua_toboolean(L, -1);
  cc_vec3 direction;
  direction.x = ccl_check_number(L, X, "direction.x");
  direction.y = cc_is_zero(config.up) ? 0 : ccl_check_number(L, Y, "direction.y");
  direction.z = ccl_check_number(L, Z, "direction.z");
  double distance = ccl_check_number(L, DISTANCE, "distance");
  ccl_filter filter;
  ccl_check_object_filter(L, CONFIG, object, ID, &filter);
  const cc_world *world = ccl_bind_filter(L, handle, &filter);
  cc_hit hit;
  cc_error error;
  bool done = cc_probe_walls(world, &config, &filter.bound, feet, direction, distance, grounded, &hit, &error);
  ccl_check_call(L, done, &error);
  return ccl_return_hit(L, &hit, false);
}

const luaL_Reg ccl_probe_functions[] = {{"sweepDown", sweep_down}, {"probeWall", probe_wall}, {NULL, NULL}};
