#include "world/inertia.h"

/* The means of x x, x y and so on over a solid are its moments. These give the inertia tensor. */
static cc_inertia inertia_of(cc_vec3 centre, cc_basis moments) {
  const cc_basis *m = &moments;
  return (cc_inertia){
      centre,
      {{m->y.y + m->z.z, -m->x.y, -m->x.z}, {-m->y.x, m->x.x + m->z.z, -m->y.z}, {-m->z.x, -m->z.y, m->x.x + m->y.y}}};
}

static cc_inertia symmetric_inertia(double xx, double yy, double zz) {
  return inertia_of(cc_vec(0, 0, 0), (cc_basis){{xx, 0, 0}, {0, yy, 0}, {0, 0, zz}});
}

/* A sphere is a capsule that is all caps. */
static cc_inertia capsule_inertia(double radius, double half_length) {
  double caps = 2 * radius / (2 * radius + 3 * half_length); /* Their share of the volume. */
  double across = radius * radius * (caps / 5 + (1 - caps) / 4);
  double along_caps = radius * radius / 5 + half_length * (half_length + 3 * radius / 4);
  return symmetric_inertia(across, caps * along_caps + (1 - caps) * half_length * half_length / 3, across);
}

static void add_moments(cc_basis *moments, cc_vec3 point, double weight) {
  moments->x = cc_add_scaled(moments->x, point, point.x * weight);
  moments->y = cc_add_scaled(moments->y, point, point.y * weight);
  moments->z = cc_add_scaled(moments->z, point, point.z * weight);
}

/* Sums the tetrahedra from one corner to each triangle. A far origin would cost precision. */
static cc_inertia hull_inertia(const cc_shape *shape) {
  cc_vec3 apex = cc_shape_corner(shape, 0, 0);
  cc_vec3 centre = {0, 0, 0};
  cc_basis moments = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
  double total = 0;
  for (size_t i = 0; i < shape->triangle_count; i++) {
    cc_vec3 a = cc_sub(cc_shape_corner(shape, i, 0), apex);
    cc_vec3 b = cc_sub(cc_shape_corner(shape, i, 1), apex);
    cc_vec3 c = cc_sub(cc_shape_corner(shape, i, 2), apex);
    const cc_vec3 points[] = {a, b, c, cc_add(cc_add(a, b), c)};
    double volume = cc_max(cc_dot(a, cc_cross(b, c)), 0);
    for (size_t k = 0; k < 4; k++) {
      add_moments(&moments, points[k], volume / 20);
    }
    centre = cc_add_scaled(centre, points[3], volume / 4);
    total += volume;
  }
  double share = total > 0 ? 1 / total : 0;
  centre = cc_scale(centre, share);
  moments = (cc_basis){cc_scale(moments.x, share), cc_scale(moments.y, share), cc_scale(moments.z, share)};
  add_moments(&moments, centre, -1);
  return inertia_of(cc_add(apex, centre), moments);
}

cc_inertia cc_shape_inertia(const cc_shape *shape) {
  cc_vec3 half = cc_scale(cc_sub(shape->high, shape->low), 0.5);
  switch (shape->kind) {
  case CC_SHAPE_SPHERE:
  case CC_SHAPE_CAPSULE:
    return capsule_inertia(shape->radius, shape->half_length);
  case CC_SHAPE_CYLINDER:
    return symmetric_inertia(half.x * half.x / 4, half.y * half.y / 3, half.z * half.z / 4);
  case CC_SHAPE_HULL:
    return hull_inertia(shape);
  default:
    return symmetric_inertia(half.x * half.x / 3, half.y * half.y / 3, half.z * half.z / 3);
  }
}

cc_vec3 cc_body_centre(const cc_body *body) {
  if (!cc_is_simulated(body)) {
    return body->position;
  }
  return cc_add(body->position, cc_rotate(&body->basis, body->journey->inertia.centre));
}

/* The spin, in radians a second, that an impulse at `point` gives. It inverts the tensor by Cramer's rule. */
static cc_vec3 spin_from(const cc_body *body, cc_vec3 point, cc_vec3 impulse) {
  CC_ASSERT(body->motion == CC_MOTION_DYNAMIC);
  const cc_vec3 *rows = body->journey->inertia.tensor;
  cc_basis adjugate = {cc_cross(rows[1], rows[2]), cc_cross(rows[2], rows[0]), cc_cross(rows[0], rows[1])};
  double divisor = cc_dot(rows[0], adjugate.x) * body->mass;
  cc_vec3 torque = cc_unrotate(&body->basis, cc_cross(cc_sub(point, cc_body_centre(body)), impulse));
  return cc_rotate(&body->basis, cc_scale(cc_unrotate(&adjugate, torque), divisor > 0 ? 1 / divisor : 0));
}

double cc_body_response(const cc_body *body, cc_vec3 point, cc_vec3 direction) {
  cc_vec3 arm = cc_sub(point, cc_body_centre(body));
  return 1 / body->mass + cc_dot(direction, cc_cross(spin_from(body, point, direction), arm));
}

bool cc_world_apply_impulse(cc_world *world, cc_body *body, cc_vec3 point, cc_vec3 impulse, cc_error *error) {
  cc_vec3 angular = cc_add_scaled(body->angular, spin_from(body, point, impulse), 1 / CC_RADIANS_PER_DEGREE);
  return cc_world_set_velocity(world, body, cc_add_scaled(body->linear, impulse, 1 / body->mass), angular, error);
}
