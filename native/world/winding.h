/* How many layers of mesh lie round a point. A mesh has no inside to the resolver, so this is how a reload finds that
 * one has closed over a character. */
#ifndef CC_WORLD_WINDING_H
#define CC_WORLD_WINDING_H

#include "geometry/ray.h"
#include "world/body.h"

/** How many triangles of meshes an endless ray crosses from behind, less those that it crosses from the front. A closed
 * mesh adds 1 from within, or -1 if it faces inward, and 0 from outside. One-way bodies do not count. */
int cc_world_winding(const cc_world *world, cc_ray ray, const cc_filter *filter);

#endif
