/* Tables whose keys world/keys.h lists: surfaces, volumes and a body's behaviour. */
#ifndef CCL_TRAITS_H
#define CCL_TRAITS_H

#include "lua/binding.h"
#include "world/keys.h"

/** Reads those of `keys` that the table at `index`, an absolute one, gives into `owner`. `name` may be NULL. */
void ccl_check_fields(lua_State *L, int index, const char *name, const cc_key *keys, void *owner);

/** Sets those that `owner` holds in the table on top of the stack. */
void ccl_set_fields(lua_State *L, const cc_key *keys, const void *owner);

cc_surface ccl_check_surface(lua_State *L, int index, const char *name);
cc_volume ccl_check_volume(lua_State *L, int index);

/** Reads a table of surfaces by material into `def`. Pushes a table that owns what `def` then points to. */
void ccl_check_surfaces(lua_State *L, int index, cc_body_def *def);

/** Push a new table, or nil for NULL. They read their argument before anything can run a finalizer. */
void ccl_push_surface(lua_State *L, const cc_surface *surface);
void ccl_push_volume(lua_State *L, const cc_volume *volume);

/** Pushes the table that all equal volumes share, which must not be changed. So a tick makes no garbage for it. */
void ccl_push_shared_volume(lua_State *L, const cc_volume *volume);

#endif
