/* Short rays through a scene, with which the resolver feels the shape of a step. */
#ifndef CC_RESOLVER_SHORT_RAY_H
#define CC_RESOLVER_SHORT_RAY_H

#include "world/scene.h"

typedef struct cc_short_ray_hit {
  const cc_body *body;
  float distance;
  vec3s point;
  vec3s surface; /* The face's normal, turned toward the ray. */
} cc_short_ray_hit;

/** The first surface along a unit direction. A ray leaves a solid unhindered. */
bool cc_short_ray(cc_scene *scene, vec3s origin, vec3s direction, float length, cc_short_ray_hit *hit);

#endif
