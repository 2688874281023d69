/* A cc_body_def as a body table. No script may be able to free the definition, as pushing can run a finalizer. */
#ifndef CCL_DEFINITION_H
#define CCL_DEFINITION_H

#include "lua/binding.h"

/** Pushes the table from which `World:add` reads this definition. */
void ccl_push_definition(lua_State *L, const cc_body_def *def);

/** Sets just `shape` and its keys, in the table on top of the stack. */
void ccl_set_geometry(lua_State *L, const cc_body_def *def);

#endif
