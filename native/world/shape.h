/* Making a shape of the geometry of a body definition, and scaling it. */
#ifndef CC_WORLD_SHAPE_H
#define CC_WORLD_SHAPE_H

#include "character_controller/engine.h"
#include "geometry/vector.h"

/** A shape, and what it was made from. The two share their lists where those are alike. */
typedef struct cc_geometry {
  cc_body_def *given; /* From `cc_def_copy`, with its scale multiplied in. A mesh keeps the signs. */
  cc_shape shape;
  uint32_t *given_numbers;    /* Of each triangle of `shape` among those given. NULL when none was dropped. */
  uint32_t *mirrored_indices; /* Hull: its triangles, wound the other way. */
} cc_geometry;

/** On success `geometry` owns `given`. On failure there is nothing else to free. */
bool cc_geometry_build(cc_geometry *geometry, cc_body_def *given, cc_error *error);
void cc_geometry_free(cc_geometry *geometry);

/** The shape under a further scale. It points into `geometry`. */
bool cc_geometry_scaled(const cc_geometry *geometry, cc_vec3 scale, cc_shape *shape, cc_error *error);

/** Whether a triangle is wider than the rounding of its coordinates. */
bool cc_has_area(cc_vec3 a, cc_vec3 b, cc_vec3 c);

/** Whether a scale turns a surface inside out. */
static inline bool cc_mirrors(cc_vec3 scale) {
  return ((scale.x < 0) != (scale.y < 0)) != (scale.z < 0);
}

#endif
