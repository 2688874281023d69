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

/** Hashes of a body's shape and of the place where it was added. */
typedef struct ccl_origin {
  uint32_t shape, place;
} ccl_origin;

/** Fills `origin` if the world made up the body's id. Runs no finalizer. */
bool ccl_find_origin(lua_State *L, int world, cc_body *body, ccl_origin *origin);

/** `World:getDefinition`. */
int ccl_get_definition(lua_State *L);

#endif
