/* A world as Lua holds it. */
#ifndef CCL_WORLD_H
#define CCL_WORLD_H

#include "lua/arguments.h"

/** A userdata. Its user value is the set of its crowds that have an id. */
typedef struct ccl_world {
  cc_world *world; /* NULL once closed. */
} ccl_world;

/** The world that a method was called on, which may be closed. */
ccl_world *ccl_check_handle(lua_State *L);

/** The same if it is open. */
ccl_world *ccl_check_self(lua_State *L);

/** Whatever changes a world asks this first. It raises an error inside `sim:rewind`. While a character is replayed it
 * is false, as the world had that change when the tick first ran: the call then does nothing. */
bool ccl_may_change(lua_State *L, const ccl_world *handle);

/** `state.world`, or else the active world. It is left on the stack, which keeps it alive. */
ccl_world *ccl_check_state_world(lua_State *L, int state);

/** The body that the second argument names, or NULL. It is good until Lua next runs or allocates. */
cc_body *ccl_find_body(lua_State *L, const ccl_world *handle);

/** The same, but an unknown id is an error. */
cc_body *ccl_check_body(lua_State *L, const ccl_world *handle);

/** The C world, good until Lua next runs or allocates. */
static inline cc_world *ccl_open_world(lua_State *L, const ccl_world *handle) {
  if (!handle->world) {
    ccl_raise(L, "world: expected an open world, got a closed one");
  }
  return handle->world;
}

#endif
