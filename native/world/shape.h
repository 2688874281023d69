/* Making a shape of the geometry of a body definition, and scaling it. */
#ifndef CC_WORLD_SHAPE_H
#define CC_WORLD_SHAPE_H

#include "character_controller/engine.h"
#include "geometry/vector.h"

/** A shape, and what it was made from. Neither keeps a list that the other has. */
typedef struct cc_geometry {
  cc_body_def *given; /* From `cc_def_copy`, with its scale multiplied in. A mesh keeps the signs. */
  cc_shape shape;
  uint32_t *mirrored_indices; /* Hull: its triangles, wound the other way. */
  uint64_t digest;            /* Equal for shapes that are alike in all that was given, in every process. */
} cc_geometry;

/** On success `geometry` takes `given` over, and may have replaced it. On failure there is nothing else to free. */
bool cc_geometry_build(cc_geometry *geometry, cc_body_def *given, cc_error *error);
void cc_geometry_free(cc_geometry *geometry);

/** The shape under a further scale. It points into `geometry`. */
bool cc_geometry_scaled(const cc_geometry *geometry, cc_vec3 scale, cc_shape *shape, cc_error *error);

/** Whether a shape of this kind is made of lists of numbers. The others are primitives. */
static inline bool cc_has_lists(cc_shape_kind kind) {
  return kind == CC_SHAPE_HULL || kind == CC_SHAPE_MESH || kind == CC_SHAPE_HEIGHTFIELD;
}

/** A box's size; or a radius, a height unless that is a sphere's, and 0. */
cc_vec3 cc_primitive_sizes(const cc_body_def *def);

/** The `cc_geometry.digest` of a primitive without a scale, which need not have been built. */
uint64_t cc_primitive_digest(const cc_body_def *def);

/** The number, from 0, that a triangle of a mesh or a heightfield was given under. */
uint32_t cc_geometry_given_number(const cc_geometry *geometry, uint32_t triangle);

/** Whether a triangle is wider than the rounding of its coordinates. */
bool cc_has_area(cc_vec3 a, cc_vec3 b, cc_vec3 c);

/** Whether a scale turns a surface inside out. */
static inline bool cc_mirrors(cc_vec3 scale) {
  return ((scale.x < 0) != (scale.y < 0)) != (scale.z < 0);
}

#endif
