/* Finding and visiting the bodies that the world shows, and their triangles. */
#ifndef CC_WORLD_VISIT_H
#define CC_WORLD_VISIT_H

#include "world/body.h"

/** `cc_world_visit_bodies`, with the `limit` of `cc_engine.visit_bodies`. */
void cc_world_visit_bodies_within(const cc_world *world, const cc_reach *reach, const double *limit,
                                  const cc_filter *filter, cc_body_visitor *visit, void *context);

/** `cc_world_visit_triangles`, with that `limit`. `reach` is in the body's frame. */
void cc_world_visit_triangles_within(const cc_world *world, const cc_body *body, const cc_reach *reach,
                                     const double *limit, cc_triangle_visitor *visit, void *context);

bool cc_filter_passes(const cc_filter *filter, const cc_body *body);

#endif
