/* A body's traits: its `surface` and `volume`. Only scripts use them, so they stay in Lua. */
#ifndef CCL_TRAITS_H
#define CCL_TRAITS_H

#include "lua/binding.h"

/** Pushes a checked copy of the traits in the body table at `index`, or nil when it has none. */
void ccl_check_traits(lua_State *L, int index, bool sensor);

/** Pops traits, or nil, and keeps them for `body` in the world at `world`. Runs no finalizer. */
void ccl_set_traits(lua_State *L, int world, cc_body *body);

/** Pushes a copy of the body's surface or volume, or nil. */
void ccl_push_surface(lua_State *L, int world, cc_body *body);
void ccl_push_volume(lua_State *L, int world, cc_body *body);

/** Pushes a new table with copies of the body's `surface` and `volume`, where it has them. */
void ccl_push_traits(lua_State *L, int world, cc_body *body);

/** Pushes the body's volume itself, which must not be changed, or nil. It does not read the body. */
void ccl_push_stored_volume(lua_State *L, int world, const cc_body *body);

#endif
