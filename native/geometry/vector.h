/* Double-precision vectors and rotations, for world space. cglm has floats only. */
#ifndef CC_GEOMETRY_VECTOR_H
#define CC_GEOMETRY_VECTOR_H

#include "character_controller/maths.h"
#include "character_controller/types.h"
#include "geometry/hints.h"
#include "geometry/invariants.h"

#include <float.h>
#include <math.h>

#define CC_RADIANS_PER_DEGREE (3.14159265358979323846 / 180)

/** A rotation, as the images of the three axes. */
typedef struct cc_basis {
  cc_vec3 x, y, z;
} cc_basis;

/* fmin and fmax are library calls unless NaNs are waived. */
static inline double cc_min(double a, double b) {
  return a < b ? a : b;
}

static inline double cc_max(double a, double b) {
  return a > b ? a : b;
}

static inline double cc_clamp(double value, double low, double high) {
  return cc_min(cc_max(value, low), high);
}

static inline cc_vec3 cc_vec(double x, double y, double z) {
  cc_vec3 v = {x, y, z};
  return v;
}

static inline cc_vec3 cc_vec_of_floats(const float parts[3]) {
  return cc_vec(parts[0], parts[1], parts[2]);
}

static inline cc_vec3 cc_add(cc_vec3 a, cc_vec3 b) {
  return cc_vec(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline cc_vec3 cc_sub(cc_vec3 a, cc_vec3 b) {
  return cc_vec(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline cc_vec3 cc_scale(cc_vec3 v, double factor) {
  return cc_vec(v.x * factor, v.y * factor, v.z * factor);
}

/** a + b * factor */
static inline cc_vec3 cc_add_scaled(cc_vec3 a, cc_vec3 b, double factor) {
  return cc_add(a, cc_scale(b, factor));
}

/** Each part times its like. */
static inline cc_vec3 cc_times(cc_vec3 a, cc_vec3 b) {
  return cc_vec(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline double cc_dot(cc_vec3 a, cc_vec3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline cc_vec3 cc_cross(cc_vec3 a, cc_vec3 b) {
  return cc_vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double cc_length(cc_vec3 v) {
  return sqrt(cc_dot(v, v));
}

/** A shorter vector has no direction, as its square is near the least double. */
#define CC_LEAST_LENGTH 1e-150

/** `v` at unit length, or `fallback` when it has none. */
static inline cc_vec3 cc_unit_or(cc_vec3 v, cc_vec3 fallback) {
  double length = cc_length(v);
  return length > CC_LEAST_LENGTH ? cc_scale(v, 1 / length) : fallback;
}

/** The point of an edge that is nearest to the origin. */
static inline cc_vec3 cc_nearest_on_edge(cc_vec3 from, cc_vec3 to) {
  cc_vec3 edge = cc_sub(to, from);
  return cc_add_scaled(from, edge, cc_clamp(-cc_dot(from, edge) / cc_max(cc_dot(edge, edge), DBL_MIN), 0, 1));
}

static inline cc_vec3 cc_abs(cc_vec3 v) {
  return cc_vec(fabs(v.x), fabs(v.y), fabs(v.z));
}

static inline cc_vec3 cc_lowest(cc_vec3 a, cc_vec3 b) {
  return cc_vec(cc_min(a.x, b.x), cc_min(a.y, b.y), cc_min(a.z, b.z));
}

static inline cc_vec3 cc_highest(cc_vec3 a, cc_vec3 b) {
  return cc_vec(cc_max(a.x, b.x), cc_max(a.y, b.y), cc_max(a.z, b.z));
}

static inline cc_vec3 cc_rotate(const cc_basis *basis, cc_vec3 v) {
  return cc_add_scaled(cc_add_scaled(cc_scale(basis->x, v.x), basis->y, v.y), basis->z, v.z);
}

static inline cc_vec3 cc_unrotate(const cc_basis *basis, cc_vec3 v) {
  return cc_vec(cc_dot(basis->x, v), cc_dot(basis->y, v), cc_dot(basis->z, v));
}

/** The half extents of the upright box around a rotated one. */
static inline cc_vec3 cc_rotate_extents(const cc_basis *basis, cc_vec3 half) {
  cc_basis spread = {cc_abs(basis->x), cc_abs(basis->y), cc_abs(basis->z)};
  return cc_rotate(&spread, half);
}

static inline cc_vec3 cc_unrotate_extents(const cc_basis *basis, cc_vec3 half) {
  cc_basis spread = {cc_abs(basis->x), cc_abs(basis->y), cc_abs(basis->z)};
  return cc_unrotate(&spread, half);
}

static inline bool cc_is_scaled(cc_vec3 scale) {
  return scale.x != 1 || scale.y != 1 || scale.z != 1;
}

static inline bool cc_is_zero(cc_vec3 v) {
  return v.x == 0 && v.y == 0 && v.z == 0;
}

static inline bool cc_is_finite(cc_vec3 v) {
  return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

/* For asserts, which look for a vector that was never normalised. It allows for floats, and for saved rotations. */
#define CC_UNIT_SLACK 1e-4

static inline bool cc_is_unit(cc_vec3 v) {
  return fabs(cc_dot(v, v) - 1) < CC_UNIT_SLACK;
}

static inline bool cc_quat_is_unit(cc_quat q) {
  return fabs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < CC_UNIT_SLACK;
}

/** Whether `low` and `high` are the corners of a box. */
static inline bool cc_is_ordered(cc_vec3 low, cc_vec3 high) {
  return low.x <= high.x && low.y <= high.y && low.z <= high.z;
}

/** The shortest rotation that takes +Y to the unit vector `up`; a half turn about X for straight down. */
static inline cc_quat cc_quat_from_up(cc_vec3 up) {
  /* 1 + y, in a form that keeps its precision near -1. */
  double w = up.y >= 0 ? 1 + up.y : (up.x * up.x + up.z * up.z) / (1 - up.y);
  double length = sqrt(up.x * up.x + up.z * up.z + w * w);
  cc_quat half_turn = {1, 0, 0, 0};
  cc_quat turn = {up.z / length, 0, -up.x / length, w / length};
  return length > CC_LEAST_LENGTH ? turn : half_turn;
}

/** The basis of a unit quaternion. */
static inline cc_basis cc_basis_of(cc_quat q) {
  cc_basis basis = {
      {1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.z * q.w), 2 * (q.x * q.z - q.y * q.w)},
      {2 * (q.x * q.y - q.z * q.w), 1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z + q.x * q.w)},
      {2 * (q.x * q.z + q.y * q.w), 2 * (q.y * q.z - q.x * q.w), 1 - 2 * (q.x * q.x + q.y * q.y)},
  };
  return basis;
}

/** The normal that the winding of a shape's triangle gives, twice as long as its area. */
static inline cc_vec3 cc_shape_normal(const cc_shape *shape, size_t triangle) {
  cc_vec3 first = cc_shape_corner(shape, triangle, 0);
  return cc_cross(cc_sub(cc_shape_corner(shape, triangle, 1), first),
                  cc_sub(cc_shape_corner(shape, triangle, 2), first));
}

#endif
