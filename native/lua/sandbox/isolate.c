/* Runs a function in a Lua state of its own, which shares nothing with the host's, and copies its result out. */
#include <lualib.h>

#include "lua/api/maths.h"
#include "lua/binding.h"
#include "lua/sandbox/checkpoint.h"
#include "lua/sandbox/limit.h"

/* Deeper tables come out empty. It is above the depth that plain data may have, so they are refused. */
enum { DEEPEST_COPY = 40 };

typedef struct guest_call {
  const char *strings[8];
  size_t lengths[8];
  int count;
} guest_call;

static int close_guest(lua_State *L) {
  lua_State **guest = lua_touserdata(L, 1);
  if (*guest) {
    lua_close(*guest);
    *guest = NULL;
  }
  return 0;
}

/* Pushes the owner of a new state, which closes it should the host run out of memory. */
static lua_State **push_guest(lua_State *L) {
  lua_State **guest = lua_newuserdatauv(L, sizeof(lua_State *), 0);
  *guest = NULL;
  lua_newtable(L);
  lua_pushcfunction(L, close_guest);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  *guest = luaL_newstate();
  if (!*guest) {
    luaL_error(L, "not enough memory");
  }
  return guest;
}

/* Any script can start a guest, so it must not be a way to the io and os that a host has withheld. */
static void open_libraries(lua_State *guest) {
  static const luaL_Reg LIBRARIES[] = {
    {"_G", luaopen_base},
    {LUA_TABLIBNAME, luaopen_table},
    {LUA_STRLIBNAME, luaopen_string},
    {LUA_MATHLIBNAME, luaopen_math},
    {LUA_DBLIBNAME, luaopen_debug},
#if LUA_VERSION_NUM > 501 /* LuaJIT's comes with the base library. Its compiler stays off without `jit`. */
    {LUA_COLIBNAME, luaopen_coroutine},
#endif
  };
  for (size_t i = 0; i < CCL_COUNT(LIBRARIES); i++) {
#if LUA_VERSION_NUM > 501
    luaL_requiref(guest, LIBRARIES[i].name, LIBRARIES[i].func, true);
    lua_pop(guest, 1);
#else
    lua_pushcfunction(guest, LIBRARIES[i].func);
    lua_call(guest, 0, 0);
#endif
  }
  lua_getglobal(guest, LUA_MATHLIBNAME);
  ccl_set_maths(guest);
  lua_pop(guest, 1);
  static const char TRIM[] = "debug, dofile, loadfile = { getinfo = debug.getinfo }, nil, nil";
  if (luaL_loadstring(guest, TRIM) != 0) {
    lua_error(guest);
  }
  lua_call(guest, 0, 0);
}

static int run_in_guest(lua_State *guest) {
  const guest_call *call = lua_touserdata(guest, 1);
  open_libraries(guest);
  if (luaL_loadbuffer(guest, call->strings[0], call->lengths[0], "=guest") != 0) {
    return lua_error(guest);
  }
  lua_pushcfunction(guest, ccl_new_limit);
  for (int i = 1; i < call->count; i++) {
    lua_pushlstring(guest, call->strings[i], call->lengths[i]);
  }
  lua_call(guest, call->count, 1);
  return 1;
}

static void copy_value(lua_State *L, int copies, lua_State *guest, int depth);

/* NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_COPY. */
static void copy_fields(lua_State *L, int copies, lua_State *guest, int depth) {
  if (!lua_checkstack(guest, 3)) {
    luaL_error(L, "not enough memory");
  }
  for (lua_pushnil(guest); lua_next(guest, -2);) {
    lua_pushvalue(guest, -2);
    copy_value(L, copies, guest, depth);
    copy_value(L, copies, guest, depth);
    lua_rawset(L, -3);
  }
}

/* Each string and table is copied once, however often it is used: the copy is no larger than the original. */
/* NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_COPY. */
static void copy_object(lua_State *L, int copies, lua_State *guest, int depth) {
  size_t length = 0;
  const char *text = lua_istable(guest, -1) ? NULL : lua_tolstring(guest, -1, &length);
  void *identity = (void *)(text ? text : lua_topointer(guest, -1));
  lua_pushlightuserdata(L, identity);
  lua_rawget(L, copies);
  if (!lua_isnil(L, -1)) {
    return;
  }
  lua_pop(L, 1);
  if (text) {
    lua_pushlstring(L, text, length);
  } else {
    lua_newtable(L);
  }
  lua_pushlightuserdata(L, identity);
  lua_pushvalue(L, -2);
  lua_rawset(L, copies);
  if (!text && depth < DEEPEST_COPY) {
    copy_fields(L, copies, guest, depth + 1);
  }
}

static int foreign_function(lua_State *L) {
  return luaL_error(L, "this function stayed in its own Lua state");
}

/* Pops a value from the guest and pushes its copy. */
/* NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_COPY. */
static void copy_value(lua_State *L, int copies, lua_State *guest, int depth) {
  luaL_checkstack(L, 4, NULL);
  switch (lua_type(guest, -1)) {
  case LUA_TNIL:
    lua_pushnil(L);
    break;
  case LUA_TBOOLEAN:
    lua_pushboolean(L, lua_toboolean(guest, -1));
    break;
  case LUA_TNUMBER:
#if LUA_VERSION_NUM > 501
    if (lua_isinteger(guest, -1)) {
      lua_pushinteger(L, lua_tointeger(guest, -1));
      break;
    }
#endif
    lua_pushnumber(L, lua_tonumber(guest, -1));
    break;
  case LUA_TSTRING:
  case LUA_TTABLE:
    copy_object(L, copies, guest, depth);
    break;
  default:
    lua_pushcfunction(L, foreign_function);
  }
  lua_pop(guest, 1);
}

static int isolate(lua_State *L) {
  guest_call call = {.count = lua_gettop(L)};
  luaL_argcheck(L, call.count >= 1 && call.count <= (int)CCL_COUNT(call.strings), 1, "expected 1 to 8 strings");
  for (int i = 0; i < call.count; i++) {
    call.strings[i] = luaL_checklstring(L, i + 1, &call.lengths[i]);
  }
  lua_newtable(L);
  int copies = lua_gettop(L);
  lua_State **guest = push_guest(L);
  lua_pushcfunction(*guest, run_in_guest);
  lua_pushlightuserdata(*guest, &call);
  lua_pushboolean(L, lua_pcall(*guest, 1, 1, 0) == 0);
  copy_value(L, copies, *guest, 0);
  lua_close(*guest);
  *guest = NULL;
  return 2;
}

const luaL_Reg ccl_reload_functions[] = {
    {"isolate", isolate},        {"newLimit", ccl_new_limit}, {"keepTables", ccl_keep_tables},
    {"dropKept", ccl_drop_kept}, {"copyKept", ccl_copy_kept}, {NULL, NULL}};
