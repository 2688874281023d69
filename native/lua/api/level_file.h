/* Level files as single meshes: a body's `file`, and `Levels.load`. */
#ifndef CCL_LEVEL_FILE_H
#define CCL_LEVEL_FILE_H

#include "character_controller/levels.h"
#include "lua/binding.h"

/** The bytes of a file at `index`, unless that is nil. */
void ccl_check_file_data(lua_State *L, int index, cc_level_file *file);

/** Reads the keys `data` and `up` of the table at `index`, and leaves the data on the stack. */
void ccl_check_file_keys(lua_State *L, int index, cc_level_file *file);

/** Fills in a mesh's vertices, indices and materials from the `file`, `data` and `up` of the body table at `index`.
 * `def->scale` must have been read: it goes into the vertices, as in `Levels.load`, and is left at 1. Pushes the owner
 * of what `def` then points to. */
void ccl_check_mesh_file(lua_State *L, int index, cc_body_def *def);

/** Starts a shape from those keys, with the `scale` and `surfaces` of `def`. The caller holds it. Nothing raises or
 * runs Lua once it has started, and the stack is left as it was. */
cc_shared_shape *ccl_start_file_shape(lua_State *L, int index, const cc_body_def *def);

#endif
