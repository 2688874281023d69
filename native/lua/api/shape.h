/* A shared shape as Lua holds it: `cc.Shape`. */
#ifndef CCL_SHAPE_H
#define CCL_SHAPE_H

#include "character_controller/shapes.h"
#include "lua/binding.h"

#define CCL_SHAPE_TYPE "characterController.Shape"

/** Pushes the one userdata of this shape, which holds it. The caller must hold it too, as this may run a finalizer. */
void ccl_push_shape(lua_State *L, cc_shared_shape *shape);

/** The same, but a second userdata, for a recording: a script that releases the first takes nothing from it. */
void ccl_push_kept_shape(lua_State *L, cc_shared_shape *shape);

/** The shape at `index`, or NULL for any other value. One that was released is an error. A script may release it, so
 * it is good until Lua next runs or allocates. */
cc_shared_shape *ccl_to_shape(lua_State *L, int index);

/** The same, but it pushes a holder of the shape, and so is good for as long as that is on the stack. */
cc_shared_shape *ccl_hold_shape(lua_State *L, int index);

#endif
