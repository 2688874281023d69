/* The inside of a shape that bodies share. */
#ifndef CC_WORLD_SHARED_SHAPE_H
#define CC_WORLD_SHARED_SHAPE_H

#include "character_controller/shapes.h"
#include "world/shape.h"

/** Makes a shape from `context`, which it then frees, whether it succeeds or not. */
typedef cc_shared_shape *cc_shape_maker(void *context, cc_error *error);

/** `cc_shape_start` for a shape of this kind whose definition takes time to come by, such as a file's. `make` runs
 * once, on the other thread. If this call fails it has not run, and `context` is still the caller's. */
cc_shared_shape *cc_shape_start_making(cc_shape_kind kind, cc_shape_maker *make, void *context, cc_error *error);

/** It is known before the shape is ready. */
cc_shape_kind cc_shape_kind_of(const cc_shared_shape *shape);

/** Of a shape that was built. */
const cc_geometry *cc_shape_geometry(const cc_shared_shape *shape);

#endif
