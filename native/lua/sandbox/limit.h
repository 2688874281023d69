/* Calls a function with a limit on its processor time and on the memory that it adds. */
#ifndef CCL_LIMIT_H
#define CCL_LIMIT_H

#include "lua/compat.h"

/** `newLimit(seconds, bytes)`: makes a `callLimited(function, ...)`, which returns true and the first result. Or false,
 * the error, the coroutine that it failed in, and whether time ran out. Inside another such call, the limits are a
 * share of that one's. */
int ccl_new_limit(lua_State *L);

#endif
