#include "lua/api/mover.h"

#include "geometry/vector.h"
#include "lua/api/config.h"

void ccl_end_arguments(lua_State *L, int self_id) {
  enum { OTHERS = 16 }; /* The components of three vectors, and the fields of the state. */
  lua_settop(L, self_id);
  luaL_checkstack(L, CCL_CONFIG_STACK + OTHERS + LUA_MINSTACK, NULL);
}

void ccl_read_mover_config(lua_State *L, int config, int self_id, ccl_mover *mover) {
  if (lua_istable(L, config)) {
    ccl_record table = ccl_record_at(L, config);
    ccl_check_config(L, table, &mover->config);
    ccl_check_config_filter(L, &table, self_id, &mover->filter);
    return;
  }
  const ccl_config_object *object = ccl_to_object(L, config, CCL_CONFIG_METATABLE);
  if (!object) {
    ccl_refuse(L, config, "config", "", "a table");
  }
  mover->config = object->config;
  ccl_check_object_filter(L, config, object, self_id, &mover->filter);
}

cc_vec3 ccl_check_heading(lua_State *L, int index, const char *name, const ccl_mover *mover) {
  if (!lua_istable(L, index)) {
    ccl_check_indexable(L, index, name, "a vector with x and z");
  }
  cc_vec3 heading = {0, 0, 0};
  heading.x = ccl_read_component(L, index, CCL_KEY_X, name, ".x");
  heading.z = ccl_read_component(L, index, CCL_KEY_Z, name, ".z");
  if (!cc_is_zero(mover->config.up)) {
    int type = ccl_get(L, index, CCL_KEY_Y);
    heading.y = type == LUA_TNIL ? 0 : ccl_check_typed_number(L, -1, type, name, ".y");
  }
  return heading;
}

void ccl_bind_mover(lua_State *L, int config, ccl_mover *mover) {
  int state = config + 1;
  ccl_check_table(L, state, "state");
  int type = ccl_get(L, state, CCL_KEY_GROUNDED);
  mover->grounded = type != LUA_TNIL && ccl_check_typed_boolean(L, -1, type, "state.grounded");
  mover->world = ccl_bind_filter(L, ccl_check_state_world(L, state), &mover->filter);
}
