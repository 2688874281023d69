/* What a body was made from, kept so that a script can make it again bit for bit. */
#ifndef CCL_DEFINITION_H
#define CCL_DEFINITION_H

#include "lua/binding.h"

/** Pushes what `ccl_keep_definition` keeps of `def`. */
void ccl_push_definition(lua_State *L, const cc_body_def *def);

/** Pops a definition, or nil, and keeps it for `body` in the world at `world`. Runs no finalizer. */
void ccl_keep_definition(lua_State *L, int world, cc_body *body);

/** Notes the rotation that the body has just been given, as it was before it was normalised. */
void ccl_keep_rotation(lua_State *L, int world, cc_body *body, cc_quat given);

/** `World:getDefinition`. */
int ccl_get_definition(lua_State *L);

#endif
