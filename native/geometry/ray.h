/* Exact rays against solids and triangles, in the shape's own frame. */
#ifndef CC_GEOMETRY_RAY_H
#define CC_GEOMETRY_RAY_H

#include "character_controller/types.h"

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

/** Where a ray crosses a triangle, from either side. No ray passes between two that share an edge. */
bool cc_ray_meets_triangle(const cc_ray *ray, cc_vec3 a, cc_vec3 b, cc_vec3 c, cc_ray_hit *hit);

/** The same for one of a shape's triangles. */
static inline bool cc_ray_meets_face(const cc_ray *ray, const cc_shape *shape, size_t triangle, cc_ray_hit *hit) {
  return cc_ray_meets_triangle(ray, cc_shape_corner(shape, triangle, 0), cc_shape_corner(shape, triangle, 1),
                               cc_shape_corner(shape, triangle, 2), hit);
}

#endif
