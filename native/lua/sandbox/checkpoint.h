/* Keeps what tables hold, so that it can be put back. It makes no garbage, as it runs on every tick. */
#ifndef CCL_CHECKPOINT_H
#define CCL_CHECKPOINT_H

#include "lua/compat.h"

/** `keepTables(keeper, ...)`: has an idle coroutine hold the fields of these tables, and of every table in them that
 * has no metatable, in place of what it held. Returns false if they are too many, as they are with a cycle. */
int ccl_keep_tables(lua_State *L);

/** `copyKept(keeper)`: returns, by each of those tables, a copy of what it held. */
int ccl_copy_kept(lua_State *L);

#endif
