/* A web game's host: a Lua state with the library in it, which the page starts and then calls once a frame. */
#include <character_controller/embed.h>

#include <lauxlib.h>
#include <lualib.h>

/* Its stack holds the function that game.lua returns. */
static lua_State *game;

/* Returns what went wrong, or NULL. */
const char *start_game(void) {
  static cc_error error;
  game = luaL_newstate();
  if (!game) {
    return "out of memory";
  }
  luaL_openlibs(game);
  if (!cc_embed(game, NULL, &error)) {
    return error.message;
  }
  return luaL_dofile(game, "game.lua") ? lua_tostring(game, -1) : NULL;
}

/* Returns the script's text or its error, which lasts until the next call. */
const char *play_frame(double seconds, double right, double forward, bool jump) {
  lua_settop(game, 1);
  lua_pushvalue(game, 1);
  lua_pushnumber(game, seconds);
  lua_pushnumber(game, right);
  lua_pushnumber(game, forward);
  lua_pushboolean(game, jump);
  (void)lua_pcall(game, 4, 1, 0);
  return lua_tostring(game, -1);
}
