#include "geometry/ray.h"

#include "geometry/lane_corners.h"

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

/* A ray with its axes renamed, so that it runs mostly along z. */
typedef struct sight {
  int x, y, z;
  cc_vec3 origin, direction;
} sight;

static inline sight sight_of(const cc_ray *ray) {
  CC_ASSERT(cc_is_unit(ray->direction));
  cc_vec3 from = ray->origin;
  cc_vec3 to = ray->direction;
  if (fabs(to.x) > cc_max(fabs(to.y), fabs(to.z))) {
    return (sight){1, 2, 0, {from.y, from.z, from.x}, {to.y, to.z, to.x}};
  }
  return fabs(to.y) > fabs(to.z) ? (sight){2, 0, 1, {from.z, from.x, from.y}, {to.z, to.x, to.y}}
                                 : (sight){0, 1, 2, from, to};
}

/* The corners of a lot as seen along the ray, which is at x = y = 0; z is the distance. */
typedef struct seen {
  double at[3][3][CC_LOT]; /* By corner, axis and triangle. */
} seen;

static inline void see_along(const sight *ray, const cc_corners *corners, size_t first, int corner, seen *lot) {
  const double_points point = load_corners(corners, &corners->points[corner][first]);
  const doubles parts[3] = {point.x, point.y, point.z};
  const double_points offset =
      double_difference((double_points){parts[ray->x], parts[ray->y], parts[ray->z]}, double_points_of(ray->origin));
  const double_points direction = double_points_of(ray->direction);
  const doubles distance = doubles_div(offset.z, direction.z);
  doubles_store(&lot->at[corner][0][first], doubles_sub(offset.x, doubles_mul(distance, direction.x)));
  doubles_store(&lot->at[corner][1][first], doubles_sub(offset.y, doubles_mul(distance, direction.y)));
  doubles_store(&lot->at[corner][2][first], distance);
}

static inline cc_vec3 seen_corner(const seen *lot, size_t triangle, int corner) {
  return cc_vec(lot->at[corner][0][triangle], lot->at[corner][1][triangle], lot->at[corner][2][triangle]);
}

/* How far along the ray crosses a triangle with these corners as seen from it. Negative when it does not.
 *
 * A corner is projected to the same place in every triangle that has it, and an edge's side test only changes sign
 * when its ends swap. So rounding cannot open a crack (Woop, Benthin and Wald's method). */
static inline double distance_to(cc_vec3 p, cc_vec3 q, cc_vec3 r) {
  cc_vec3 weights = cc_cross(cc_vec(p.x, q.x, r.x), cc_vec(p.y, q.y, r.y));
  double least = cc_min(weights.x, cc_min(weights.y, weights.z));
  double greatest = cc_max(weights.x, cc_max(weights.y, weights.z));
  if (cc_min(-least, greatest) > 0) { /* Their signs differ, in one branch that is mostly taken. */
    return -1;
  }
  /* Seen edge-on the weights are mere rounding, and only the bounds tell a miss. */
  double total = weights.x + weights.y + weights.z;
  cc_vec3 low = cc_lowest(p, cc_lowest(q, r));
  cc_vec3 high = cc_highest(p, cc_highest(q, r));
  if (total == 0 || low.x > 0 || low.y > 0 || high.x < 0 || high.y < 0) {
    return -1;
  }
  return cc_clamp(cc_dot(weights, cc_vec(p.z, q.z, r.z)) / total, low.z, high.z);
}

static cc_vec3 normal_facing(const cc_ray *ray, const cc_corners *corners, size_t triangle) {
  cc_vec3 first = cc_corner_of(corners, triangle, 0);
  cc_vec3 wound =
      cc_cross(cc_sub(cc_corner_of(corners, triangle, 1), first), cc_sub(cc_corner_of(corners, triangle, 2), first));
  cc_vec3 normal = cc_unit_or(wound, ray->direction);
  return cc_dot(normal, ray->direction) > 0 ? cc_sub(cc_vec(0, 0, 0), normal) : normal;
}

size_t cc_ray_cross_triangles(const cc_ray *ray, const cc_shape *shape, const uint32_t *numbers, size_t count,
                              cc_ray_crossing crossings[CC_LOT]) {
  cc_corners corners;
  cc_shape_read_corners(shape, numbers, count, &corners);
  const sight along = sight_of(ray);
  seen lot;
  for (size_t first = 0; first < count; first += CC_DOUBLES) {
    for (int corner = 0; corner < 3; corner++) {
      see_along(&along, &corners, first, corner, &lot);
    }
  }
  size_t crossed = 0;
  for (size_t i = 0; i < count; i++) {
    double distance = distance_to(seen_corner(&lot, i, 0), seen_corner(&lot, i, 1), seen_corner(&lot, i, 2));
    if (distance >= 0) {
      crossings[crossed++] = (cc_ray_crossing){numbers[i], {fabs(distance), normal_facing(ray, &corners, i)}};
    }
  }
  return crossed;
}
