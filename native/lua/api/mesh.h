/* The vertices and triangles of a body, from Lua and to it. */
#ifndef CCL_MESH_H
#define CCL_MESH_H

#include "lua/binding.h"

/** These read the geometry in the body table at `index`. What `def` then points to is left on the stack. */
void ccl_check_hull(lua_State *L, int index, cc_body_def *def);
void ccl_check_mesh(lua_State *L, int index, cc_body_def *def);
void ccl_check_heightfield(lua_State *L, int index, cc_body_def *def);

/** Pushes empty triangles that the collector frees, should an error come before the caller does. */
cc_triangles *ccl_new_triangles(lua_State *L);

/** Pushes the vertices and the indices as `World:add` takes them, and frees the triangles. */
void ccl_push_triangles(lua_State *L, cc_triangles *triangles);

#endif
