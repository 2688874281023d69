#include "world/pose.h"

#include "world/error.h"

#include <float.h>
#include <string.h>

static double largest_component(cc_quat q) {
  return cc_max(cc_max(fabs(q.x), fabs(q.y)), cc_max(fabs(q.z), fabs(q.w)));
}

static double length_squared(cc_quat q) {
  return q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
}

static cc_quat divided(cc_quat q, double divisor) {
  return (cc_quat){q.x / divisor, q.y / divisor, q.z / divisor, q.w / divisor};
}

cc_quat cc_quat_product(cc_quat a, cc_quat b) {
  cc_vec3 u = {a.x, a.y, a.z};
  cc_vec3 v = {b.x, b.y, b.z};
  cc_vec3 axis = cc_add_scaled(cc_add_scaled(cc_cross(u, v), v, a.w), u, b.w);
  return (cc_quat){axis.x, axis.y, axis.z, a.w * b.w - cc_dot(u, v)};
}

cc_quat cc_quat_unit(cc_quat q) {
  CC_ASSERT(largest_component(q) > 0);
  /* A rotation that was read from a body goes back in bit for bit. */
  if (fabs(length_squared(q) - 1) <= 8 * DBL_EPSILON) {
    return q;
  }
  q = divided(q, largest_component(q));
  return divided(q, sqrt(length_squared(q)));
}

cc_quat cc_quat_turned(cc_quat q, cc_vec3 turn) {
  double degrees = cc_length(turn);
  if (degrees == 0) {
    return q;
  }
  cc_sine_cosine half = cc_sin_cos(degrees * CC_RADIANS_PER_DEGREE / 2);
  cc_vec3 axis = cc_scale(turn, half.sine / degrees);
  return cc_quat_unit(cc_quat_product((cc_quat){axis.x, axis.y, axis.z, half.cosine}, q));
}

cc_vec3 cc_quat_turn_between(cc_quat from, cc_quat to) {
  cc_quat turn = cc_quat_product(to, (cc_quat){-from.x, -from.y, -from.z, from.w});
  cc_vec3 axis = {turn.x, turn.y, turn.z};
  double degrees = 2 * cc_atan2(cc_length(axis), fabs(turn.w)) / CC_RADIANS_PER_DEGREE;
  return cc_scale(cc_unit_or(axis, cc_vec(0, 0, 0)), turn.w < 0 ? -degrees : degrees);
}

bool cc_check_pose(cc_vec3 position, cc_quat rotation, cc_body_state *state, cc_error *error) {
  if (!cc_check_vector("position", position, CC_MAX_COORDINATE, error) ||
      !cc_check_vector("rotation", cc_vec(rotation.x, rotation.y, rotation.z), DBL_MAX, error) ||
      !cc_check_range("rotation.w", rotation.w, -DBL_MAX, DBL_MAX, error)) {
    return false;
  }
  if (largest_component(rotation) == 0) {
    return cc_fail(error, "rotation: expected a quaternion with a length, got all zeros");
  }
  state->position = position;
  state->rotation = cc_quat_unit(rotation);
  return true;
}

cc_body_state cc_body_get_state(const cc_body *body) {
  return (cc_body_state){body->position, body->rotation, body->linear, body->angular};
}

bool cc_states_differ(const cc_body_state *a, const cc_body_state *b) {
  return memcmp((const void *)a, (const void *)b, sizeof *a) != 0;
}

void cc_body_set_state(cc_body *body, const cc_body_state *state) {
  CC_ASSERT(cc_is_finite(state->position));
  CC_ASSERT(cc_quat_is_unit(state->rotation));
  CC_ASSERT(cc_is_finite(state->linear) && cc_is_finite(state->angular));
  body->position = state->position;
  body->rotation = state->rotation;
  body->linear = state->linear;
  body->angular = state->angular;
  body->basis = cc_basis_of(state->rotation);
  body->rotated = state->rotation.x != 0 || state->rotation.y != 0 || state->rotation.z != 0;
}

cc_body_state cc_state_between(cc_body_state from, cc_body_state to, double share) {
  cc_vec3 turn = cc_scale(cc_quat_turn_between(from.rotation, to.rotation), share);
  from.position = share == 1 ? to.position : cc_add_scaled(from.position, cc_sub(to.position, from.position), share);
  from.rotation = share == 1 ? to.rotation : cc_quat_turned(from.rotation, turn);
  return from;
}

void cc_size_capsule(cc_shape *shape, double radius, double height) {
  shape->radius = radius;
  shape->half_length = height / 2 - radius;
  shape->high = cc_vec(radius, height / 2, radius);
  shape->low = cc_scale(shape->high, -1);
}

static inline cc_bounds bounds_about(cc_vec3 centre, cc_vec3 half) {
  return (cc_bounds){cc_sub(centre, half), cc_add(centre, half)};
}

cc_bounds cc_body_bounds(const cc_body *body) {
  CC_ASSERT(cc_is_ordered(body->shape.low, body->shape.high));
  const cc_shape *shape = &body->shape;
  if (shape->kind == CC_SHAPE_SPHERE || shape->kind == CC_SHAPE_CAPSULE) {
    cc_vec3 girth = {shape->radius, shape->radius, shape->radius};
    return bounds_about(body->position, cc_add_scaled(girth, cc_abs(body->basis.y), shape->half_length));
  }
  cc_vec3 centre = cc_add(body->position, cc_rotate(&body->basis, cc_scale(cc_add(shape->low, shape->high), 0.5)));
  return bounds_about(centre, cc_rotate_extents(&body->basis, cc_scale(cc_sub(shape->high, shape->low), 0.5)));
}

bool cc_body_is_near(const cc_body *body, cc_vec3 centre, cc_vec3 half) {
  cc_bounds bounds = cc_body_bounds(body);
  cc_vec3 gap = cc_highest(cc_sub(bounds.low, centre), cc_sub(centre, bounds.high));
  return gap.x <= half.x && gap.y <= half.y && gap.z <= half.z;
}
