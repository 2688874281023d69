/* A world as Lua holds it. */
#ifndef CCL_WORLD_H
#define CCL_WORLD_H

#include "lua/arguments.h"

/** A userdata. Its user value is the set of its crowds that have an id. */
typedef struct ccl_world {
  cc_world *world; /* NULL once closed. */
  bool lent;       /* The host owns the C world, so closing does not free it. */
  bool recalled;   /* It was the host that closed it. */
} ccl_world;

#define CCL_WORLD_TYPE "characterController.World"

/** Pushes a closed world, in a userdata of `size` bytes that starts with its `ccl_world`. */
ccl_world *ccl_push_handle(lua_State *L, size_t size);

/** Opens a new handle on a world that has no holder. */
void ccl_hold_world(ccl_world *handle, cc_world *world);

/** Closes the handle, unless it is closed, and frees the world unless that is lent. It does not call into Lua. */
void ccl_close_world(ccl_world *handle);

/** The error for using a closed world. */
static inline const char *ccl_closed_problem(const ccl_world *handle) {
  return handle->recalled ? "world: expected an open world, got one that its host has taken back"
                          : "world: expected an open world, got a closed one";
}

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
    ccl_raise(L, "%s", ccl_closed_problem(handle));
  }
  return handle->world;
}

#endif
