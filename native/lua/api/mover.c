#include "lua/api/mover.h"

#include "geometry/vector.h"
#include "lua/api/config.h"

void ccl_check_mover_config(lua_State *L, int config, int self_id, ccl_mover *mover) {
  lua_settop(L, self_id);
  const ccl_config_object *object = ccl_to_object(L, config, CCL_CONFIG_METATABLE);
  if (object) {
    mover->config = object->config;
    ccl_check_object_filter(L, config, object, self_id, &mover->filter);
  } else {
    bool has_filter = ccl_check_config(L, config, &mover->config);
    ccl_check_config_filter(L, has_filter ? config : 0, self_id, &mover->filter);
  }
}

cc_vec3 ccl_check_heading(lua_State *L, int index, const char *name, const ccl_mover *mover) {
  cc_vec3 heading = ccl_check_horizontal(L, index, name);
  if (!cc_is_zero(mover->config.up)) {
    int type = ccl_get(L, index, CCL_KEY_Y);
    heading.y = type == LUA_TNIL ? 0 : ccl_check_typed_number(L, -1, type, name, ".y");
  }
  return heading;
}

void ccl_bind_mover(lua_State *L, int config, ccl_mover *mover) {
  int state = config + 1;
  ccl_check_table(L, state, "state");
  mover->grounded = ccl_get(L, state, CCL_KEY_GROUNDED) != LUA_TNIL && ccl_check_boolean(L, -1, "state.grounded");
  mover->world = ccl_bind_filter(L, ccl_check_state_world(L, state), &mover->filter);
}
