/* C memory that Lua frees, so that an error on the way leaks nothing. */
#ifndef CCL_HELD_H
#define CCL_HELD_H

#include "lua/binding.h"

typedef struct ccl_held {
  void *pointer;
  void (*release)(void *pointer);
} ccl_held;

static inline void ccl_let_go(ccl_held *held) {
  void *pointer = held->pointer;
  held->pointer = NULL;
  if (pointer) {
    held->release(pointer);
  }
}

static inline int ccl_collect_held(lua_State *L) {
  ccl_let_go(luaL_checkudata(L, 1, "characterController.Held"));
  return 0;
}

/** Pushes a holder with no pointer yet. Make it before what it is to hold, as this may run a finalizer. */
static inline ccl_held *ccl_new_held(lua_State *L, void (*release)(void *pointer)) {
  ccl_held *held = lua_newuserdatauv(L, sizeof *held, 0);
  *held = (ccl_held){NULL, release};
  luaL_newmetatable(L, "characterController.Held");
  lua_pushcfunction(L, ccl_collect_held);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  return held;
}

#endif
