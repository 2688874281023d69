/* Lua's headers, with the parts of the 5.4 API that the binding uses filled in for LuaJIT. */
#ifndef CCL_COMPAT_H
#define CCL_COMPAT_H

#include <lauxlib.h>
#include <lua.h>

#if LUA_VERSION_NUM == 501

#define lua_rawlen lua_objlen
#define lua_absindex(L, index) ((index) > 0 || (index) <= LUA_REGISTRYINDEX ? (index) : lua_gettop(L) + (index) + 1)
#define lua_newuserdatauv(L, size, values) lua_newuserdata(L, size)
#define lua_getiuservalue(L, index, n) lua_getfenv(L, index)
#define lua_setiuservalue(L, index, n) lua_setfenv(L, index)

/* Since 5.3 the getters return the type of what they push. */
#define lua_gettable(L, index) (lua_gettable(L, index), lua_type(L, -1))
#define lua_getfield(L, index, key) (lua_getfield(L, index, key), lua_type(L, -1))

static inline int lua_geti(lua_State *L, int index, lua_Integer n) {
  index = lua_absindex(L, index);
  lua_pushinteger(L, n);
  return lua_gettable(L, index);
}

/* LuaJIT has these two, but Lua 5.1 has not, and it must get far enough into the module to be told that it will not do.
 */
#define luaL_setmetatable(L, name) ((void)lua_getfield(L, LUA_REGISTRYINDEX, name), (void)lua_setmetatable(L, -2))
#define luaL_testudata ccl_test_userdata

static inline void *ccl_test_userdata(lua_State *L, int index, const char *name) {
  void *data = lua_touserdata(L, index);
  if (lua_type(L, index) != LUA_TUSERDATA || !lua_getmetatable(L, index)) {
    return NULL;
  }
  (void)lua_getfield(L, LUA_REGISTRYINDEX, name);
  int matches = lua_rawequal(L, -1, -2);
  lua_pop(L, 2);
  return matches ? data : NULL;
}

#elif LUA_VERSION_NUM < 504
#error "The binding needs Lua 5.4 or LuaJIT 2.1: set CC_LUA_INCLUDE_DIR."
#endif

#endif
