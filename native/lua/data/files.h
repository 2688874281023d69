/* The host's file reader of a Lua state, for the level calls. */
#ifndef CCL_FILES_H
#define CCL_FILES_H

#include "character_controller/levels.h"
#include "lua/binding.h"

/** Gives `file` the state's reader, if it has one. Pushes one value, which must stay in its place while `file` is read.
 * The reader runs Lua, but raises nothing. */
void ccl_push_file_reader(lua_State *L, cc_level_file *file);

#endif
