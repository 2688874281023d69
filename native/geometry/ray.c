#include "geometry/ray.h"

#include "geometry/vector.h"

/* The part of a ray's whole line that lies in a convex solid. */
typedef struct span {
  double enter, leave;
  cc_vec3 normal; /* Where it enters, of any length. */
  bool grazing;   /* It runs along the surface and never gets inside. */
} span;

static const span whole_line = {-INFINITY, INFINITY, {0, 0, 0}, false};
static const span no_span = {INFINITY, -INFINITY, {0, 0, 0}, true};

/* Keeps what lies behind a plane, which the origin is `height` above. */
static void clip(span *inside, const cc_ray *ray, cc_vec3 normal, double height) {
  double climb = cc_dot(normal, ray->direction);
  if (climb > 0) {
    inside->leave = cc_min(inside->leave, -height / climb);
  } else if (climb < 0) {
    if (-height / climb > inside->enter) {
      inside->enter = -height / climb;
      inside->normal = normal;
    }
  } else if (height > 0) {
    *inside = no_span;
  } else if (height == 0) {
    inside->grazing = true;
  }
}

static void clip_to_slab(span *inside, const cc_ray *ray, cc_vec3 axis, double half) {
  clip(inside, ray, axis, cc_dot(axis, ray->origin) - half);
  clip(inside, ray, cc_sub(cc_vec(0, 0, 0), axis), -cc_dot(axis, ray->origin) - half);
}

static span box_span(const cc_ray *ray, cc_vec3 half) {
  span inside = whole_line;
  clip_to_slab(&inside, ray, cc_vec(0, 1, 0), half.y);
  clip_to_slab(&inside, ray, cc_vec(1, 0, 0), half.x);
  clip_to_slab(&inside, ray, cc_vec(0, 0, 1), half.z);
  return inside;
}

/* Works from the line's nearest point, which stays accurate far away where the usual discriminant cancels. */
static span ball_span(cc_vec3 origin, cc_vec3 direction, double radius) {
  double speed_squared = cc_dot(direction, direction);
  bool moving = speed_squared > 1e-200;
  double middle = moving ? -cc_dot(origin, direction) / speed_squared : 0;
  cc_vec3 nearest = cc_add_scaled(origin, direction, middle);
  double depth = radius * radius - cc_dot(nearest, nearest);
  if (depth < 0) {
    return no_span;
  }
  span inside = whole_line;
  inside.grazing = depth == 0;
  if (moving) {
    double half = sqrt(depth / speed_squared);
    inside.enter = middle - half;
    inside.leave = middle + half;
    inside.normal = cc_add_scaled(nearest, direction, -half);
  }
  return inside;
}

static span cylinder_span(const cc_ray *ray, const cc_shape *shape) {
  span inside =
      ball_span(cc_vec(ray->origin.x, 0, ray->origin.z), cc_vec(ray->direction.x, 0, ray->direction.z), shape->radius);
  clip_to_slab(&inside, ray, cc_vec(0, 1, 0), shape->half_length);
  return inside.enter <= inside.leave ? inside : no_span;
}

static span joined(span a, span b) {
  span both = a.enter <= b.enter ? a : b;
  both.leave = cc_max(a.leave, b.leave);
  both.grazing = a.grazing && b.grazing;
  return both;
}

static span capsule_span(const cc_ray *ray, const cc_shape *shape) {
  cc_vec3 top = {0, shape->half_length, 0};
  span caps = joined(ball_span(cc_sub(ray->origin, top), ray->direction, shape->radius),
                     ball_span(cc_add(ray->origin, top), ray->direction, shape->radius));
  return joined(caps, cylinder_span(ray, shape));
}

static span hull_span(const cc_ray *ray, const cc_shape *shape) {
  span inside = whole_line;
  for (size_t i = 0; i < shape->triangle_count && inside.enter <= inside.leave; i++) {
    cc_vec3 normal = cc_shape_normal(shape, i);
    clip(&inside, ray, normal, cc_dot(normal, cc_sub(ray->origin, cc_shape_corner(shape, i, 0))));
  }
  return inside;
}

static span solid_span(const cc_ray *ray, const cc_shape *shape) {
  switch (shape->kind) {
  case CC_SHAPE_BOX:
    return box_span(ray, shape->high);
  case CC_SHAPE_SPHERE:
    return ball_span(ray->origin, ray->direction, shape->radius);
  case CC_SHAPE_CAPSULE:
    return capsule_span(ray, shape);
  case CC_SHAPE_CYLINDER:
    return cylinder_span(ray, shape);
  default:
    return hull_span(ray, shape);
  }
}

bool cc_ray_meets_solid(const cc_ray *ray, const cc_shape *shape, cc_ray_hit *hit) {
  CC_ASSERT(cc_is_unit(ray->direction));
  CC_ASSERT(shape->kind != CC_SHAPE_MESH && shape->kind != CC_SHAPE_HEIGHTFIELD);
  span inside = solid_span(ray, shape);
  if (inside.enter > inside.leave || inside.leave <= 0 || (inside.grazing && inside.enter <= 0)) {
    return false;
  }
  cc_vec3 back = cc_sub(cc_vec(0, 0, 0), ray->direction);
  hit->distance = cc_max(inside.enter, 0);
  hit->normal = inside.enter < 0 ? back : cc_unit_or(inside.normal, back);
  CC_ASSERT(cc_is_unit(hit->normal));
  return true;
}

/* Renames the axes so that the largest component of `lead` is z. */
static cc_vec3 with_z_along(cc_vec3 lead, cc_vec3 v) {
  if (fabs(lead.x) > cc_max(fabs(lead.y), fabs(lead.z))) {
    return cc_vec(v.y, v.z, v.x);
  }
  return fabs(lead.y) > fabs(lead.z) ? cc_vec(v.z, v.x, v.y) : v;
}

/* A point as seen along the ray, which is at x = y = 0; z is the distance. */
static cc_vec3 seen_along(const cc_ray *ray, cc_vec3 point) {
  cc_vec3 direction = with_z_along(ray->direction, ray->direction);
  cc_vec3 offset = with_z_along(ray->direction, cc_sub(point, ray->origin));
  double distance = offset.z / direction.z;
  return cc_vec(offset.x - distance * direction.x, offset.y - distance * direction.y, distance);
}

/* A corner is projected to the same place in every triangle that has it, and an edge's side test only changes sign
 * when its ends swap. So rounding cannot open a crack (Woop, Benthin and Wald's method). */
bool cc_ray_meets_triangle(const cc_ray *ray, cc_vec3 a, cc_vec3 b, cc_vec3 c, cc_ray_hit *hit) {
  CC_ASSERT(cc_is_unit(ray->direction));
  cc_vec3 p = seen_along(ray, a);
  cc_vec3 q = seen_along(ray, b);
  cc_vec3 r = seen_along(ray, c);
  cc_vec3 weights = cc_cross(cc_vec(p.x, q.x, r.x), cc_vec(p.y, q.y, r.y));
  double total = weights.x + weights.y + weights.z;
  bool outside =
      cc_min(weights.x, cc_min(weights.y, weights.z)) < 0 && cc_max(weights.x, cc_max(weights.y, weights.z)) > 0;
  /* Seen edge-on the weights are mere rounding, and only the bounds tell a miss. */
  cc_vec3 low = cc_lowest(p, cc_lowest(q, r));
  cc_vec3 high = cc_highest(p, cc_highest(q, r));
  if (outside || total == 0 || low.x > 0 || low.y > 0 || high.x < 0 || high.y < 0) {
    return false;
  }
  double distance = cc_clamp(cc_dot(weights, cc_vec(p.z, q.z, r.z)) / total, low.z, high.z);
  if (distance < 0) {
    return false;
  }
  cc_vec3 normal = cc_unit_or(cc_cross(cc_sub(b, a), cc_sub(c, a)), ray->direction);
  hit->distance = fabs(distance);
  hit->normal = cc_dot(normal, ray->direction) > 0 ? cc_sub(cc_vec(0, 0, 0), normal) : normal;
  return true;
}
