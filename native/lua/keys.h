/* Refusing unknown keys, with a suggestion. */
#ifndef CCL_KEYS_H
#define CCL_KEYS_H

#include "lua/binding.h"

/** Pushes and returns the end of a message that offers the one of `known`, which end with NULL, that `key` is a near
 * miss of. It is empty if there is none. */
const char *ccl_push_suggestion(lua_State *L, const char *key, const char *const *known);

/** Checks that the value at `index` is a table with no key but the `known` ones, which end with NULL. */
void ccl_check_keys(lua_State *L, int index, const char *name, const char *const *known);

#endif
