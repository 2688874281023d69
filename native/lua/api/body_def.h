/* A body table as a cc_body_def. Each call reads the table at `index`, an absolute one, and leaves what the definition
 * points to on the stack. */
#ifndef CCL_BODY_DEF_H
#define CCL_BODY_DEF_H

#include "lua/binding.h"

/** Reads a whole body. If its `shape` is a Shape, no script may run between this and the use of the result. */
cc_body_def ccl_check_body_def(lua_State *L, int index);

/** The two halves of that, onto a definition that has its values already. The first refuses unknown keys, and reads
 * those that are given, but for `shape` and its geometry. The second reads those, and needs the first's `scale`. */
void ccl_check_body_keys(lua_State *L, int index, cc_body_def *def);
void ccl_check_geometry(lua_State *L, int index, cc_body_def *def);

/** The second half for a mesh or a hull of a level's node, whose `def->triangle_count` triangles the level has. */
void ccl_check_node_geometry(lua_State *L, int index, cc_body_def *def);

/** Reads a table that has only `shape` and its keys. Given `has_file`, it sets that and leaves a `file` unread. */
cc_body_def ccl_check_shape_def(lua_State *L, int index, bool *has_file);

#endif
