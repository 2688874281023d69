/* Shapes that any number of bodies share, in any worlds: put one in `cc_body_def.shared`.
 *
 * A shape never changes once it is built, and every call here may run on any thread. In the child of a `fork`, a shape
 * that was not ready has failed. */
#ifndef CHARACTER_CONTROLLER_SHAPES_H
#define CHARACTER_CONTROLLER_SHAPES_H

#include "character_controller/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Builds a shape from the geometry, `scale`, materials and `surfaces` of `def`, which it copies. The caller holds it
 * until `cc_shape_release`. */
CC_API cc_shared_shape *cc_shape_new(const cc_body_def *def, cc_error *error);

/** The same, but it only copies `def` and checks its counts, and builds on another thread. */
CC_API cc_shared_shape *cc_shape_start(const cc_body_def *def, cc_error *error);

/** Whether the building has ended, well or badly, so that nothing would wait for it. */
CC_API bool cc_shape_is_ready(const cc_shared_shape *shape);

/** Waits until it is ready, as adding a body of it does. False when it could not be built. */
CC_API bool cc_shape_wait(cc_shared_shape *shape, cc_error *error);

/** What `cc_shape_new` would make the same shape from. The shape owns it. NULL unless it is ready and was built. */
CC_API const cc_body_def *cc_shape_definition(const cc_shared_shape *shape);

/** Holds the shape once more, and returns it. Each body holds its own. */
CC_API cc_shared_shape *cc_shape_retain(cc_shared_shape *shape);

/** The last holder frees the shape, and waits if it is not ready. It may be NULL. */
CC_API void cc_shape_release(cc_shared_shape *shape);

#ifdef __cplusplus
}
#endif

#endif
