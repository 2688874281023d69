/* Which engine `World.new` builds on. */
#ifndef CCL_FACTORY_H
#define CCL_FACTORY_H

#include "character_controller/embed.h"
#include "lua/compat.h"

/** Makes this Lua state use the host's factory; or Bullet, when `options` has none. It may raise a memory error. */
void ccl_set_factory(lua_State *L, const cc_embed_options *options);

/** A new world, or NULL with `error` filled. */
cc_world *ccl_make_world(lua_State *L, cc_error *error);

#endif
