#include "embed/scripts.h"
#include "lua/api/factory.h"
#include "lua/api/world.h"
#include "world/error.h"

int luaopen_characterController_native(lua_State *L);

static int load_script(lua_State *L) {
  const cc_script *script = &cc_scripts[lua_tointeger(L, lua_upvalueindex(1))];
  if (luaL_loadbuffer(L, (const char *)script->text, script->size, script->chunk_name)) {
    return lua_error(L);
  }
  lua_pushstring(L, script->module);
  lua_call(L, 1, 1);
  return 1;
}

static int register_modules(lua_State *L) {
  const cc_embed_options *options = lua_touserdata(L, 1);
  if (lua_getfield(L, LUA_REGISTRYINDEX, "_PRELOAD") != LUA_TTABLE) {
    return luaL_error(L, "L: expected a state with Lua's package library open, got one without");
  }
  ccl_set_factory(L, options);
  lua_pushcfunction(L, luaopen_characterController_native);
  lua_setfield(L, -2, "characterController.native");
  for (lua_Integer i = 0; cc_scripts[i].module; i++) {
    lua_pushinteger(L, i);
    lua_pushcclosure(L, load_script, 1);
    lua_setfield(L, -2, cc_scripts[i].module);
  }
  return 0;
}

/* Returns Lua's status. LuaJIT allocates to push a function, so there the push has to be protected too. */
static int call_protected(lua_State *L, lua_CFunction function, void *argument) {
#if LUA_VERSION_NUM == 501
  return lua_cpcall(L, function, argument);
#else
  lua_pushcfunction(L, function);
  lua_pushlightuserdata(L, argument);
  return lua_pcall(L, 1, 0, 0);
#endif
}

cc_embed_options cc_embed_defaults(void) {
  return (cc_embed_options){NULL, NULL};
}

bool cc_embed(lua_State *L, const cc_embed_options *options, cc_error *error) {
  if (!L) {
    return cc_fail(error, "L: expected a Lua state, got NULL");
  }
  if (!lua_checkstack(L, 2)) {
    return cc_fail(error, "not enough memory for Lua's stack");
  }
  cc_embed_options chosen = options ? *options : cc_embed_defaults();
  if (call_protected(L, register_modules, &chosen)) {
    cc_fail(error, "%s", lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "package.preload raised an error");
    lua_pop(L, 1);
    return false;
  }
  return true;
}

cc_world *cc_embed_to_world(lua_State *L, int index) {
  const ccl_world *handle = luaL_testudata(L, index, "characterController.World");
  return handle ? handle->world : NULL;
}
