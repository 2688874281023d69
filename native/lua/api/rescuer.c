#include "lua/api/rescuer.h"

/* In the registry: the rescuers by their worlds, which it does not keep alive. */
static const char RESCUERS[] = "characterController.rescuers";

void ccl_prepare_rescue(lua_State *L, int world, const cc_bounds *appearing) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  if (lua_getfield(L, LUA_REGISTRYINDEX, RESCUERS) == LUA_TNIL) {
    return;
  }
  lua_pushvalue(L, world);
  lua_rawget(L, -2);
  lua_remove(L, -2);
  if (lua_isnil(L, -1)) {
    return;
  }
  lua_pushvalue(L, world);
  if (appearing) {
    ccl_push_vec3(L, appearing->low);
    ccl_push_vec3(L, appearing->high);
  }
  lua_call(L, appearing ? 3 : 1, 1);
}

void ccl_finish_rescue(lua_State *L, int prepared) {
  if (lua_isfunction(L, prepared)) {
    lua_pushvalue(L, prepared);
    lua_call(L, 0, 0);
  }
}

/* (world, rescuer) */
static int set_rescuer(lua_State *L) {
  ccl_check_self(L);
  if (!lua_isfunction(L, 2)) {
    ccl_refuse(L, 2, "rescuer", "", "a function");
  }
  ccl_push_registered(L, RESCUERS, "k");
  lua_pushvalue(L, 1);
  lua_pushvalue(L, 2);
  lua_rawset(L, -3);
  return 0;
}

const luaL_Reg ccl_rescuer_functions[] = {{"setRescuer", set_rescuer}, {NULL, NULL}};
