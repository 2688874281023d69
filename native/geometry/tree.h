/* A tree of boxes over a shape's triangles, which `cc_shape_visit_triangles` walks, or over any other boxes. */
#ifndef CC_GEOMETRY_TREE_H
#define CC_GEOMETRY_TREE_H

#include "geometry/lot.h"
#include "geometry/reach.h"

/** Builds a tree over one or more triangles. It is one block, for `free`, and points to nothing. NULL when memory ran
 * out. */
struct cc_tree *cc_tree_of_triangles(const cc_vec3 *vertices, const uint32_t *indices, size_t count);

/** The same over one or more boxes. */
struct cc_tree *cc_tree_of_boxes(const cc_bounds *boxes, size_t count);

/** Adds to `found` at least the items that `reach` touches. With a limit, the nearest come first. */
typedef void cc_tree_kernel(const struct cc_tree *tree, const cc_reach *reach, cc_lot *found);

/** Visits at least the triangles or boxes that `reach` touches, by their numbers. `tree` may be NULL. */
void cc_tree_visit(const struct cc_tree *tree, const cc_reach *reach, const double *limit, cc_triangle_visitor *visit,
                   void *context);

/** Takes a reach from the body's frame to that of its unscaled vertices. Fractions of the travel are kept. */
static inline cc_reach cc_reach_unscaled(const cc_shape *shape, const cc_reach *reach) {
  cc_vec3 scale = shape->scale;
  if (!cc_is_scaled(scale)) {
    return cc_reach_by_parts(reach);
  }
  /* A small scale magnifies the rounding in the body's frame, so the padding is magnified with it. */
  cc_vec3 half = cc_reach_padded_half(reach);
  cc_reach unscaled = {{reach->centre.x / scale.x, reach->centre.y / scale.y, reach->centre.z / scale.z},
                       {half.x / fabs(scale.x), half.y / fabs(scale.y), half.z / fabs(scale.z)},
                       {reach->travel.x / scale.x, reach->travel.y / scale.y, reach->travel.z / scale.z}};
  return unscaled;
}

#endif
