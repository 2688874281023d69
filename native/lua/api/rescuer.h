/* A world's rescuer is a Lua function, which frees the characters that a call closes a mesh round. It is called before
 * the change, and returns nil or a function to call after it. See internal/reload/rescue.lua. */
#ifndef CCL_RESCUER_H
#define CCL_RESCUER_H

#include "lua/api/world.h"

/** Pushes what `ccl_finish_rescue` takes, for the world at `world`. `appearing` bounds a mesh that is about to appear,
 * and is NULL if any body may change. It runs Lua. */
void ccl_prepare_rescue(lua_State *L, int world, const cc_bounds *appearing);

void ccl_finish_rescue(lua_State *L, int prepared);

#endif
