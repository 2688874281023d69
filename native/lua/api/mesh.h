/* The lists of a hull, a mesh or a heightfield, from Lua. */
#ifndef CCL_MESH_H
#define CCL_MESH_H

#include "lua/binding.h"

/** These read the geometry in the body table at `index`. What `def` then points to is left on the stack. */
void ccl_check_hull(lua_State *L, int index, cc_body_def *def);
void ccl_check_mesh(lua_State *L, int index, cc_body_def *def);
void ccl_check_heightfield(lua_State *L, int index, cc_body_def *def);

/** The same for just the `materials`, if any, of `def->triangle_count` triangles. */
void ccl_check_materials(lua_State *L, int index, cc_body_def *def);

/** Whether that table's `up` is "z". It may leave a value on the stack. */
bool ccl_check_z_up(lua_State *L, int index);

/** Whether that table names a `file`. It is an error to give lists beside one, or `data` without one. */
bool ccl_has_file(lua_State *L, int index);

#endif
