/* The game's plain data, between Lua and C. */
#ifndef CCL_USER_H
#define CCL_USER_H

#include "lua/binding.h"

/** Reads the value at `index`, which is not nil. Pushes a table that owns all that the result points to. */
const cc_value *ccl_check_value(lua_State *L, int index, const char *name);

/** Pushes a new copy, or nil for NULL. No script may be able to free `value`, as pushing can run a finalizer. */
void ccl_push_value(lua_State *L, const cc_value *value);

#endif
