/* Keeps what tables hold, so that it can be put back. It makes no garbage, as it runs on every tick. */
#ifndef CCL_CHECKPOINT_H
#define CCL_CHECKPOINT_H

#include "lua/compat.h"

/** `keepTables(keeper, a, b, c)`: has an idle coroutine hold the fields of those three that are tables, and of every
 * table in them that has no metatable, in place of what it held. Returns true and whether `a` is surely plain data, or
 * nothing if they are too many, as they are with a cycle. */
int ccl_keep_tables(lua_State *L);

/** `dropKept(keeper)`: has it hold nothing. */
int ccl_drop_kept(lua_State *L);

/** `copyKept(keeper)`: returns, by each of those tables, a copy of what it held. */
int ccl_copy_kept(lua_State *L);

#endif
