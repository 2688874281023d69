/* A game with a Lua state and a world of its own. One call brings in the whole library, and one lends it the world. */
#include <character_controller/bullet.h>
#include <character_controller/embed.h>

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>

static const char GAME[] =
    "local cc = require('characterController')\n"
    "local sim = cc.Simulation.new({ world = world })\n"
    "local tuning = assert(cc.Tuning.parse('return { preset = \"platformer\", walkSpeed = 5 }', 'feel.lua'))\n"
    "local hero = sim:spawn({ position = { x = 0, y = 0, z = 0 }, tuning = tuning })\n"
    "hero.input:setMove(0, 1)\n"
    "for _ = 1, 60 do sim:tick() end\n"
    "print(('%s at %.1f m/s'):format(hero.mode, -hero.velocity.z))\n";

/* Returns what went wrong, or NULL. */
static const char *play(lua_State *L, cc_world *world, cc_error *error) {
  cc_body_def ground = cc_body_defaults(CC_SHAPE_BOX);
  ground.size = (cc_vec3){40, 1, 40};
  ground.position.y = -0.5;
  if (!cc_world_add(world, &ground, error) || !cc_embed(L, NULL, error) || !cc_embed_lend_world(L, world, error)) {
    return error->message;
  }
  lua_setglobal(L, "world");
  return luaL_loadbuffer(L, GAME, sizeof GAME - 1, "@game.lua") || lua_pcall(L, 0, 0, 0) ? lua_tostring(L, -1) : NULL;
}

int main(void) {
  lua_State *L = luaL_newstate();
  if (!L) {
    return 1;
  }
  luaL_openlibs(L);

  cc_error error;
  cc_world *world = cc_bullet_world_new(&error);
  const char *problem = world ? play(L, world, &error) : error.message;
  if (problem) {
    (void)fprintf(stderr, "%s\n", problem);
  }
  lua_close(L);
  cc_world_free(world);
  return problem ? 1 : 0;
}
