/* A config that is checked once, so that a resolve reads none of its keys. */
#include "lua/api/config.h"

#include "lua/arguments.h"

/* For the object on top of the stack. */
static void keep_filter(lua_State *L, ccl_record table, ccl_config_object *object) {
  int self = lua_gettop(L);
  ccl_filter filter;
  ccl_check_config_filter(L, &table, 0, &filter);
  object->group = filter.bound.group;
  object->mask = filter.bound.mask;
  object->has_group = filter.has_group;
  object->has_mask = filter.has_mask;
  if (filter.ignore_index) {
    lua_pushvalue(L, filter.ignore_index);
    lua_setiuservalue(L, self, 1);
    object->has_ignore = true;
  }
  lua_settop(L, self);
}

void ccl_check_object_filter(lua_State *L, int index, const ccl_config_object *object, int self_id,
                             ccl_filter *filter) {
  ccl_check_config_filter(L, NULL, self_id, filter);
  filter->bound.group = object->group;
  filter->bound.mask = object->mask;
  filter->has_group = object->has_group;
  filter->has_mask = object->has_mask;
  if (object->has_ignore) {
    lua_getiuservalue(L, index, 1);
    filter->ignore_index = lua_gettop(L);
  }
}

static int new_config(lua_State *L) {
  lua_settop(L, 1);
  luaL_checkstack(L, CCL_CONFIG_STACK + LUA_MINSTACK, NULL);
  ccl_check_table(L, 1, "config");
  ccl_record table = ccl_record_at(L, 1);
  cc_config config;
  ccl_check_config(L, table, &config);
  cc_error error;
  ccl_check_call(L, cc_config_check(&config, &error), &error);
  ccl_config_object *object = lua_newuserdatauv(L, sizeof *object, 1);
  *object =
      (ccl_config_object){.config = config, .skin_width = config.skin_width, .max_slope_angle = config.max_slope_angle};
  lua_pushvalue(L, lua_upvalueindex(CCL_CONFIG_METATABLE));
  lua_setmetatable(L, -2);
  keep_filter(L, table, object);
  return 1;
}

ccl_config_object *ccl_check_config_object(lua_State *L, int index) {
  ccl_config_object *object = ccl_to_object(L, index, CCL_CONFIG_METATABLE);
  if (!object) {
    ccl_refuse(L, index, "config", "", "a config object");
  }
  return object;
}

/* (settings): a config object that also has what a spawned character's move needs. The tuning has checked the values.
 */
static int new_character_config(lua_State *L) {
  new_config(L);
  ccl_config_object *object = lua_touserdata(L, -1);
  lua_getfield(L, 1, "maxFallSpeed");
  object->max_fall_speed = ccl_check_number(L, -1, "maxFallSpeed");
  int type = lua_getfield(L, 1, "gravity");
  if (type == LUA_TNUMBER) {
    object->gravity = (cc_own_gravity){CC_GRAVITY_DOWNWARD, {0, -fabs(lua_tonumber(L, -1)), 0}};
  } else if (type != LUA_TNIL) {
    object->gravity = (cc_own_gravity){CC_GRAVITY_IN_WORLD_SPACE, ccl_check_vec3(L, -1, "gravity")};
  }
  lua_pop(L, 2);
  if (ccl_push_optional(L, 1, "edgeGuard")) {
    object->guards_a_crouch = ccl_check_edge_guard(L, -1, lua_type(L, -1)) == CCL_GUARD_CROUCHING;
    lua_pop(L, 1);
  }
  return 1;
}

/* For a spawned character's probes. It is private, and the resolver checks the values. */
static int shape_config(lua_State *L) {
  cc_vec3 up = lua_isnoneornil(L, 5) ? (cc_vec3){0, 0, 0} : ccl_check_vec3(L, 5, "up");
  ccl_config_object *object = ccl_check_config_object(L, 1);
  ccl_shape_config(&object->config, object->skin_width, lua_tonumber(L, 2), lua_tonumber(L, 3), lua_tonumber(L, 4));
  object->config.up = up;
  return 0;
}

static int refuse_field(lua_State *L) {
  ccl_raise(L, "config: a config object has no fields; make another with Velocity.newConfig");
}

const luaL_Reg ccl_config_functions[] = {{"newConfig", new_config},
                                         {"newCharacterConfig", new_character_config},
                                         {"shapeConfig", shape_config},
                                         {NULL, NULL}};
const luaL_Reg ccl_config_metamethods[] = {{"__index", refuse_field}, {"__newindex", refuse_field}, {NULL, NULL}};
