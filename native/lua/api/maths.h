#ifndef CCL_API_MATHS_H
#define CCL_API_MATHS_H

#include "lua/compat.h"

/** Puts the functions of character_controller/maths.h into the table on top of the stack, under Lua's names. */
void ccl_set_maths(lua_State *L);

#endif
