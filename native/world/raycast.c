/* The first surface along a ray: the engine finds candidates, nearest first, and the tests are exact. */
#include "geometry/ray.h"
#include "world/error.h"
#include "world/one_way.h"
#include "world/store.h"
#include "world/visit.h"

#include <float.h>

/* No point of any body is this far from any origin. */
#define LONGEST_RAY (10 * CC_MAX_COORDINATE)

typedef struct cast {
  const cc_world *world;
  cc_ray ray;
  double length;
  cc_vec3 up;          /* Zero unless one-way bodies are met only from above. */
  double limit;        /* The fraction of the length up to the best hit. */
  const cc_body *body; /* The one being tested, */
  cc_ray local;        /* and the ray in its frame. */
  cc_hit best;
  uint32_t best_triangle;
} cast;

static cc_reach reach_of(const cc_ray *ray, double length) {
  return (cc_reach){ray->origin, {0, 0, 0}, cc_scale(ray->direction, length)};
}

static bool is_better(const cast *self, double distance, uint32_t triangle) {
  if (distance != self->best.distance) {
    return distance < self->best.distance;
  }
  if (self->best.body == self->body) {
    return triangle < self->best_triangle;
  }
  return !self->best.body || self->body->key < self->best.body->key;
}

static bool passes_through(const cast *self, const cc_ray_hit *hit, uint32_t triangle) {
  const cc_body *body = self->body;
  return body->one_way && !cc_is_zero(self->up) &&
         !cc_ray_lands(body, triangle, &self->local, hit, cc_unrotate(&body->basis, self->up));
}

static void offer(cast *self, const cc_ray_hit *hit, uint32_t triangle) {
  if (is_better(self, hit->distance, triangle) && !passes_through(self, hit, triangle)) {
    self->best =
        (cc_hit){self->body, cc_add_scaled(self->ray.origin, self->ray.direction, hit->distance),
                 cc_rotate(&self->body->basis, hit->normal), hit->distance, cc_body_triangle(self->body, triangle)};
    self->best_triangle = triangle;
    self->limit = self->length > 0 ? hit->distance / self->length : 1;
  }
}

static void test_triangles(void *context, const uint32_t *triangles, size_t count) {
  cast *self = context;
  const cc_shape *shape = &self->body->shape;
  for (size_t i = 0; i < count; i++) {
    cc_ray_hit hit;
    if (cc_ray_meets_triangle(&self->local, cc_shape_corner(shape, triangles[i], 0),
                              cc_shape_corner(shape, triangles[i], 1), cc_shape_corner(shape, triangles[i], 2), &hit)) {
      offer(self, &hit, triangles[i]);
    }
  }
}

static void test_body(void *context, const cc_body *body) {
  cast *self = context;
  self->body = body;
  self->local = (cc_ray){cc_unrotate(&body->basis, cc_sub(self->ray.origin, body->position)),
                         cc_unrotate(&body->basis, self->ray.direction)};
  cc_ray_hit hit;
  if (body->shape.kind == CC_SHAPE_MESH || body->shape.kind == CC_SHAPE_HEIGHTFIELD) {
    cc_reach reach = reach_of(&self->local, self->length);
    cc_world_visit_triangles_within(self->world, body, &reach, &self->limit, test_triangles, self);
  } else if (cc_ray_meets_solid(&self->local, &body->shape, &hit)) {
    offer(self, &hit, 0);
  }
}

bool cc_world_raycast(const cc_world *world, cc_vec3 origin, cc_vec3 direction, double distance,
                      const cc_filter *filter, cc_hit *hit, cc_error *error) {
  if (!cc_check_vector("origin", origin, CC_MAX_COORDINATE, error) ||
      !cc_check_direction("direction", direction, &direction, error) ||
      !cc_check_range("distance", distance, 0, DBL_MAX, error)) {
    return false;
  }
  double length = cc_min(distance, LONGEST_RAY);
  cast self = {.world = world, .ray = {origin, direction}, .length = length, .limit = 1, .best = {.distance = length}};
  if (filter && filter->one_way == CC_ONE_WAY_TOP) {
    self.up = cc_vec(0, 1, 0);
    if (!cc_is_zero(filter->up) && !cc_check_direction("filter.up", filter->up, &self.up, error)) {
      return false;
    }
  }
  cc_reach reach = reach_of(&self.ray, length);
  cc_world_visit_bodies_within(world, &reach, &self.limit, filter, test_body, &self);
  CC_ASSERT(self.best.distance >= 0 && self.best.distance <= length);
  CC_ASSERT(!self.best.body || cc_is_unit(self.best.normal));
  *hit = self.best;
  return true;
}
