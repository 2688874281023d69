#include "lua/api/factory.h"

#include "character_controller/bullet.h"
#include "world/error.h"

static const char KEY[] = "characterController.factory";

void ccl_set_factory(lua_State *L, const cc_embed_options *options) {
  *(cc_embed_options *)lua_newuserdatauv(L, sizeof *options, 0) = *options;
  lua_setfield(L, LUA_REGISTRYINDEX, KEY);
}

cc_world *ccl_make_world(lua_State *L, cc_error *error) {
  (void)lua_getfield(L, LUA_REGISTRYINDEX, KEY);
  const cc_embed_options *options = lua_touserdata(L, -1);
  lua_pop(L, 1);
  if (options && options->new_world) {
    cc_fail(error, "the host made no world"); /* In case the factory fails without saying why. */
    return options->new_world(options->host, error);
  }
#ifdef CCL_HAS_BULLET
  return cc_bullet_world_new(error);
#else
  cc_fail(error, "no physics engine: this build has no Bullet, and the host gave cc_embed no new_world");
  return NULL;
#endif
}
