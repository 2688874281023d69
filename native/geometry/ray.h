/* Exact rays against solids and triangles, in the shape's own frame. */
#ifndef CC_GEOMETRY_RAY_H
#define CC_GEOMETRY_RAY_H

#include "geometry/lot.h"

typedef struct cc_ray {
  cc_vec3 origin, direction; /* The direction is of unit length. */
} cc_ray;

typedef struct cc_ray_hit {
  double distance;
  cc_vec3 normal; /* Of unit length, and facing the ray. */
} cc_ray_hit;

/** Where a ray enters a box, sphere, capsule, cylinder or hull. From inside, that is at once and against its own
 * direction; from the surface, only when it heads in. */
bool cc_ray_meets_solid(const cc_ray *ray, const cc_shape *shape, cc_ray_hit *hit);

typedef struct cc_ray_crossing {
  uint32_t triangle;
  cc_ray_hit hit;
} cc_ray_crossing;

/** Lists and counts those of a lot of a shape's triangles that a ray crosses, from either side. No ray passes between
 * two that share an edge. */
size_t cc_ray_cross_triangles(const cc_ray *ray, const cc_shape *shape, const uint32_t *numbers, size_t count,
                              cc_ray_crossing crossings[CC_LOT]);

#endif
