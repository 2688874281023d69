/* The shapes of snapshot/shape.lua. */
#ifndef CCL_SHAPES_H
#define CCL_SHAPES_H

#include "lua/arguments.h"

/** Pushes the shape that the one at `shape` asks of the value under `key`, or else something false. Both are absolute
 * indices. */
void ccl_push_part_shape(lua_State *L, int shape, int key);

#endif
