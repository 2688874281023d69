/* Tells a Lua function of each change that a script makes to a world. Recordings are made from this. */
#ifndef CCL_OBSERVER_H
#define CCL_OBSERVER_H

#include "lua/api/world.h"

/** Calls the observer of the world in argument 1, if it has one, with `call`, the id at the absolute index `id` (0
 * for none) and the numbers. It runs Lua, so it comes last in a function. */
void ccl_tell(lua_State *L, const ccl_world *handle, const char *call, int id, const double *numbers, size_t count);

#endif
