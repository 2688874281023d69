/* What a ride found to push and squeeze a character, as Lua takes it. */
#ifndef CCL_PUSHING_H
#define CCL_PUSHING_H

#include "character_controller/riding.h"
#include "lua/binding.h"

/** Pushes the crusher, the list of squeezes and the push, each of which may be nil, and returns 3. A table at
 * `last_push` is used again. */
int ccl_return_pushes(lua_State *L, const cc_ride_result *result, int last_push);

#endif
