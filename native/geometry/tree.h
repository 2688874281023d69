/* A tree of boxes over a shape's triangles, which `cc_shape_visit_triangles` walks, or over any other boxes. */
#ifndef CC_GEOMETRY_TREE_H
#define CC_GEOMETRY_TREE_H

#include "geometry/reach.h"

/** Builds the tree over the unscaled `vertices` of a shape that has triangles. It is one block, for `free`, and points
 * to nothing. NULL when memory ran out. */
struct cc_tree *cc_tree_build(const cc_shape *shape);

/** The same over one or more boxes. */
struct cc_tree *cc_tree_of_boxes(const cc_bounds *boxes, size_t count);

/** Visits at least the leaves that `reach` touches, by their numbers. `tree` may be NULL. */
void cc_tree_visit(const struct cc_tree *tree, const cc_reach *reach, const double *limit, cc_triangle_visitor *visit,
                   void *context);

/** Takes a reach from the body's frame to that of the shape's `vertices`. Fractions of the travel stay what they were.
 */
static inline cc_reach cc_reach_unscaled(const cc_shape *shape, const cc_reach *reach) {
  cc_vec3 scale = shape->scale;
  if (!cc_is_scaled(scale)) {
    return *reach;
  }
  /* A small scale magnifies the rounding in the body's frame, so the padding is magnified with it. */
  cc_vec3 half = cc_reach_padded_half(reach);
  cc_reach unscaled = {{reach->centre.x / scale.x, reach->centre.y / scale.y, reach->centre.z / scale.z},
                       {half.x / fabs(scale.x), half.y / fabs(scale.y), half.z / fabs(scale.z)},
                       {reach->travel.x / scale.x, reach->travel.y / scale.y, reach->travel.z / scale.z}};
  return unscaled;
}

#endif
