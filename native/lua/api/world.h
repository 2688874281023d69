/* A world as Lua holds it. */
#ifndef CCL_WORLD_H
#define CCL_WORLD_H

#include "lua/arguments.h"

/** A userdata. */
typedef struct ccl_world {
  cc_world *world; /* NULL once closed. */
} ccl_world;

/** The open world that a method was called on. */
ccl_world *ccl_check_self(lua_State *L);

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
