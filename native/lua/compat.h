/* Lua's headers, which Luas will do, and how they differ. Every module includes this, and is written to the 5.4 API. */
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
#define lua_rawget(L, index) (lua_rawget(L, index), lua_type(L, -1))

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

/* Lua 5.1 loads a module that was built for LuaJIT, and would fail later. Only LuaJIT has labels. */
static inline void ccl_check_interpreter(lua_State *L) {
  if (luaL_loadstring(L, "::label::") == LUA_ERRSYNTAX) {
    luaL_error(L, "characterController needs Lua 5.4, Lua 5.5 or LuaJIT, and this is Lua 5.1");
  }
  lua_pop(L, 1);
}

#elif LUA_VERSION_NUM != 504 && LUA_VERSION_NUM != 505
#error "characterController needs Lua 5.4, Lua 5.5 or LuaJIT 2.1, and these are the headers of another version."

/* Positions, masks and hashes pass through Lua's numbers. Other types give other results, with no error. */
#elif LUA_FLOAT_TYPE != LUA_FLOAT_DOUBLE || LUA_MAXINTEGER != 0x7FFFFFFFFFFFFFFF
#error "characterController needs 64-bit Lua numbers: build Lua without LUA_32BITS, LUA_FLOAT_TYPE or LUA_INT_TYPE set."

#else

static inline int ccl_compare_with_headers(lua_State *L) {
  luaL_checkversion(L);
  return 0;
}

/* An entry point calls this first. Until it has passed, even the index of the registry may be wrong. */
static inline void ccl_check_interpreter(lua_State *L) {
  lua_pushcfunction(L, ccl_compare_with_headers);
  if (lua_pcall(L, 0, 0, 0) != LUA_OK) {
    luaL_error(L, "characterController was built for " LUA_VERSION " with 64-bit numbers, without LUA_32BITS: %s",
               lua_tostring(L, -1));
  }
}

#endif

/** Makes the collector work as if Lua had allocated this much, for C memory that it cannot see. */
static inline void ccl_charge_collector(lua_State *L, int kilobytes) {
  if (lua_gc(L, LUA_GCISRUNNING, 0) <= 0) {
    return;
  }
#if LUA_VERSION_NUM == 505
  /* It counts in bytes, and takes at most one step, of about 10 kB, however many it is given. */
  enum { KILOBYTES_A_STEP = 8 };
  for (; kilobytes > 0; kilobytes -= KILOBYTES_A_STEP) {
    if (lua_gc(L, LUA_GCSTEP, (size_t)KILOBYTES_A_STEP * 1024)) {
      return; /* A cycle has ended. */
    }
  }
#else
  lua_gc(L, LUA_GCSTEP, kilobytes);
#endif
}

#endif
