#include "world/inside.h"

#include "geometry/ray.h"

/* m. Crossings nearer together than this are one, on an edge that two triangles share. */
static const double SAME_CROSSING = 1e-7;

/* Along no axis or diagonal, so that a ray does not run in the faces of a modelled shape. */
static const cc_vec3 SKEW = {0.1873, 0.9541, 0.2337};

typedef struct crossing {
  const cc_shape *shape;
  cc_ray ray;
  double after, nearest;
} crossing;

/* Longer than any line within the shape. */
static double span(const cc_shape *shape) {
  return cc_length(cc_sub(shape->high, shape->low)) + 1;
}

static void try_triangles(void *context, const uint32_t *numbers, size_t count) {
  crossing *c = context;
  cc_ray_crossing found[CC_LOT];
  size_t crossed = cc_ray_cross_triangles(&c->ray, c->shape, numbers, count, found);
  for (size_t i = 0; i < crossed; i++) {
    if (found[i].hit.distance > c->after) {
      c->nearest = cc_min(c->nearest, found[i].hit.distance);
    }
  }
}

/* The distance to the first triangle beyond `after`; infinite when there is none. */
static double next_crossing(const cc_world *world, const cc_body *body, cc_ray ray, double after) {
  crossing c = {&body->shape, ray, after, INFINITY};
  cc_reach reach = {ray.origin, {0, 0, 0}, cc_scale(ray.direction, span(&body->shape))};
  cc_world_visit_triangles(world, body, &reach, try_triangles, &c);
  return c.nearest;
}

static bool crosses_oddly(const cc_world *world, const cc_body *body, cc_ray ray) {
  bool odd = false;
  double distance = next_crossing(world, body, ray, 0);
  while (isfinite(distance)) {
    odd = !odd;
    distance = next_crossing(world, body, ray, distance + SAME_CROSSING);
  }
  return odd;
}

static bool within_bounds(const cc_shape *shape, cc_vec3 point) {
  return point.x >= shape->low.x && point.y >= shape->low.y && point.z >= shape->low.z && point.x <= shape->high.x &&
         point.y <= shape->high.y && point.z <= shape->high.z;
}

bool cc_body_holds(const cc_world *world, const cc_body *body, cc_vec3 point) {
  cc_ray ray = {cc_point_in_body(body, point), cc_unit_or(SKEW, SKEW)};
  if (body->shape.kind == CC_SHAPE_HEIGHTFIELD || !within_bounds(&body->shape, ray.origin)) {
    return false;
  }
  if (body->shape.kind != CC_SHAPE_MESH) {
    cc_ray_hit hit;
    return cc_ray_meets_solid(&ray, &body->shape, &hit) && hit.distance == 0;
  }
  /* Both ways, as a sheet is crossed on one side only. */
  return crosses_oddly(world, body, ray) &&
         crosses_oddly(world, body, (cc_ray){ray.origin, cc_scale(ray.direction, -1)});
}

double cc_body_way_out(const cc_world *world, const cc_body *body, cc_vec3 point, cc_vec3 direction) {
  CC_ASSERT(cc_is_unit(direction));
  cc_ray ray = cc_ray_in_body(body, (cc_ray){point, direction});
  if (body->shape.kind == CC_SHAPE_MESH) {
    double distance = next_crossing(world, body, ray, -1);
    return isfinite(distance) ? distance : 0;
  }
  double far = span(&body->shape);
  cc_ray back = {cc_add_scaled(ray.origin, ray.direction, far), cc_scale(ray.direction, -1)};
  cc_ray_hit hit;
  return cc_ray_meets_solid(&back, &body->shape, &hit) ? far - hit.distance : 0;
}
