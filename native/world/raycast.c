/* The surfaces along a ray: the engine finds candidates, nearest first, and the tests are exact. */
#include "character_controller/queries.h"
#include "geometry/ray.h"
#include "world/error.h"
#include "world/query.h"
#include "world/visit.h"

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
  cc_hit_list *all; /* When each body's hit is wanted. */
} cast;

static cc_reach reach_of(const cc_ray *ray, double length) {
  return (cc_reach){cc_vec(ray->origin.x, ray->origin.y, ray->origin.z), {0, 0, 0}, cc_scale(ray->direction, length)};
}

static bool is_nearer(const cc_hit *a, const cc_hit *b) {
  return a->distance != b->distance ? a->distance < b->distance : !b->body || a->body->key < b->body->key;
}

static bool is_better(const cast *self, double distance, uint32_t triangle) {
  if (self->best.body == self->body && distance == self->best.distance) {
    return triangle < self->best_triangle;
  }
  return is_nearer(&(cc_hit){.body = self->body, .distance = distance}, &self->best);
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
  cc_ray_crossing crossings[CC_LOT];
  size_t crossed = cc_ray_cross_triangles(&self->local, &self->body->shape, triangles, count, crossings);
  for (size_t i = 0; i < crossed; i++) {
    offer(self, &crossings[i].hit, crossings[i].triangle);
  }
}

static void test_body(void *context, const cc_body *body) {
  cast *self = context;
  self->body = body;
  self->local = cc_ray_in_body(body, self->ray);
  cc_ray_hit hit;
  if (!cc_is_convex(body)) {
    cc_reach reach = reach_of(&self->local, self->length);
    cc_world_visit_triangles_within(self->world, body, &reach, &self->limit, test_triangles, self);
  } else if (cc_ray_meets_solid(&self->local, &body->shape, &hit)) {
    offer(self, &hit, 0);
  }
}

/* It sets the fields one by one, as clearing them all would be a fair part of a ray's cost. */
static bool start_cast(cast *self, const cc_world *world, cc_ray ray, double length, const cc_filter *filter,
                       cc_error *error) {
  self->world = world;
  self->ray = ray;
  self->length = length;
  return cc_check_vector("origin", self->ray.origin, CC_MAX_COORDINATE, error) &&
         cc_check_course(&self->ray.direction, &self->length, error) && cc_check_one_way_up(filter, &self->up, error);
}

static void forget_best(cast *self) {
  self->best = (cc_hit){.distance = self->length};
  self->limit = 1;
}

bool cc_world_raycast(const cc_world *world, cc_vec3 origin, cc_vec3 direction, double distance,
                      const cc_filter *filter, cc_hit *hit, cc_error *error) {
  cast self;
  if (!start_cast(&self, world, (cc_ray){origin, direction}, distance, filter, error)) {
    return false;
  }
  forget_best(&self);
  cc_reach reach = reach_of(&self.ray, self.length);
  cc_world_visit_bodies_within(world, &reach, &self.limit, filter, test_body, &self);
  CC_ASSERT(self.best.distance >= 0 && self.best.distance <= self.length);
  CC_ASSERT(!self.best.body || cc_is_unit(self.best.normal));
  *hit = self.best;
  return true;
}

static void list_body(void *context, const cc_body *body) {
  cast *self = context;
  forget_best(self);
  test_body(self, body);
  if (self->best.body) {
    cc_hit_list_add(self->all, &self->best);
  }
}

bool cc_world_raycast_all(const cc_world *world, cc_vec3 origin, cc_vec3 direction, double distance,
                          const cc_filter *filter, cc_hit *hits, size_t capacity, size_t *count, cc_error *error) {
  cc_hit_list all = {hits, capacity, 0, is_nearer};
  cast self;
  self.all = &all;
  if (!start_cast(&self, world, (cc_ray){origin, direction}, distance, filter, error)) {
    return false;
  }
  cc_reach reach = reach_of(&self.ray, self.length);
  cc_world_visit_bodies(world, &reach, filter, list_body, &self);
  *count = cc_hit_list_finish(&all);
  return true;
}
