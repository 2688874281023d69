#include "lua/api/observer.h"

/* The observer's key in the world's table. */
enum { OBSERVER = 1 };

void ccl_tell(lua_State *L, const ccl_world *handle, const char *call, int id, const double *numbers, size_t count) {
  if (!handle->observed) {
    return;
  }
  luaL_checkstack(L, (int)count + LUA_MINSTACK, NULL);
  lua_getiuservalue(L, 1, 1);
  lua_rawgeti(L, -1, OBSERVER);
  lua_remove(L, -2);
  int observer = lua_gettop(L);
  lua_pushstring(L, call);
  if (id) {
    lua_pushvalue(L, id);
  }
  for (size_t i = 0; i < count; i++) {
    lua_pushnumber(L, numbers[i]);
  }
  lua_call(L, lua_gettop(L) - observer, 0);
}

static int observe_world(lua_State *L) {
  ccl_world *handle = ccl_to_object(L, 1, CCL_WORLD_METATABLE);
  if (!handle) {
    ccl_refuse(L, 1, "world", "", "a world");
  }
  lua_settop(L, 2);
  lua_getiuservalue(L, 1, 1);
  lua_pushvalue(L, 2);
  lua_rawseti(L, -2, OBSERVER);
  handle->observed = lua_isfunction(L, 2);
  return 0;
}

const luaL_Reg ccl_observer_functions[] = {{"observeWorld", observe_world}, {NULL, NULL}};
