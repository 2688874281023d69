/* The Lua API inside a host's own Lua state, with no files on disk. Link characterController::embed and the Lua whose
 * headers the library was built with. */
#ifndef CHARACTER_CONTROLLER_EMBED_H
#define CHARACTER_CONTROLLER_EMBED_H

#include "character_controller/types.h"

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

/** Makes the world behind a script's `World.new`, which then owns it; or fills `error` and returns NULL. It must not
 * call into Lua. */
typedef cc_world *cc_world_factory(void *host, cc_error *error);

/** Start from `cc_embed_defaults`. */
typedef struct cc_embed_options {
  cc_world_factory *new_world; /**< NULL means Bullet. */
  void *host;                  /**< Passed to `new_world`. */
} cc_embed_options;

CC_API cc_embed_options cc_embed_defaults(void);

/** Puts the native module and the Lua modules in `package.preload`; each is compiled when it is first required.
 *
 * The state needs Lua's package library. `options` may be NULL, and is copied. The call raises no Lua error and leaves
 * the stack as it was. It may be repeated, to change the options or after memory ran out part of the way through. */
CC_API bool cc_embed(struct lua_State *L, const cc_embed_options *options, cc_error *error);

/** The C world behind the World at `index`; NULL for a closed one and for any other value. One that a script made still
 * belongs to Lua, and is good until the script closes it or it is collected. Like Lua's own `luaL_testudata`, it needs
 * two stack slots. */
CC_API cc_world *cc_embed_to_world(struct lua_State *L, int index);

/** Pushes a World for a world that the host owns, and goes on owning: Lua never frees it. Call `cc_embed` first.
 *
 * The loan lasts until `cc_embed_reclaim_world`, `cc_world_free`, `lua_close` or a script's `world:close()`, which may
 * come in any order. The World is then closed, and the scripts' characters and crowds leave the world; other bodies
 * stay. While it lasts, lending the world to the same state pushes the same World, and another state is refused.
 *
 * The call raises no Lua error. When it fails it pushes nothing and lends nothing. */
CC_API bool cc_embed_lend_world(struct lua_State *L, cc_world *world, cc_error *error);

/** Ends the loan of a world. It does nothing for NULL or a world that is not lent, and it cannot fail. It runs no Lua,
 * so a function that a script has called may use it, but no other thread may be running that state. */
CC_API void cc_embed_reclaim_world(cc_world *world);

#ifdef __cplusplus
}
#endif

#endif
