#include "world/winding.h"

#include "world/query.h"
#include "world/shape.h"

typedef struct count {
  const cc_world *world;
  cc_ray ray;
  const cc_shape *shape; /* That of the body being crossed, */
  cc_ray local;          /* and the ray in its frame. */
  int winding;
} count;

static cc_reach reach_of(const cc_ray *ray) {
  return (cc_reach){ray->origin, {0, 0, 0}, cc_scale(ray->direction, CC_LONGEST_COURSE)};
}

static void cross_triangles(void *context, const uint32_t *triangles, size_t triangle_count) {
  count *self = context;
  const cc_shape *shape = self->shape;
  cc_ray_crossing found[CC_LOT];
  size_t crossed = cc_ray_cross_triangles(&self->local, shape, triangles, triangle_count, found);
  for (size_t i = 0; i < crossed; i++) {
    bool from_behind = cc_dot(cc_shape_normal(shape, found[i].triangle), self->local.direction) > 0;
    self->winding += from_behind != cc_mirrors(shape->scale) ? 1 : -1;
  }
}

static void cross_body(void *context, const cc_body *body) {
  count *self = context;
  if (body->shape.kind != CC_SHAPE_MESH || body->one_way) {
    return;
  }
  self->shape = &body->shape;
  self->local = cc_ray_in_body(body, self->ray);
  cc_reach reach = reach_of(&self->local);
  cc_world_visit_triangles(self->world, body, &reach, cross_triangles, self);
}

int cc_world_winding(const cc_world *world, cc_ray ray, const cc_filter *filter) {
  CC_ASSERT(cc_is_unit(ray.direction));
  count self = {.world = world, .ray = ray};
  cc_reach reach = reach_of(&ray);
  cc_world_visit_bodies(world, &reach, filter, cross_body, &self);
  return self.winding;
}
