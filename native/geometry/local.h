/* The local frame: floats on cglm, +Y up, with the origin at or near a character's feet. */
#ifndef CC_GEOMETRY_LOCAL_H
#define CC_GEOMETRY_LOCAL_H

#include "geometry/tolerances.h"
#include "geometry/vector.h"

#define CGLM_USE_ANONYMOUS_STRUCT 1
#include <cglm/struct/vec3.h>

typedef struct cc_region {
  vec3s low, high;
} cc_region;

/** An upright capsule's outer size. */
typedef struct cc_size {
  float radius, height;
} cc_size;

/** The nearest point of a surface to a capsule. */
typedef struct cc_contact {
  vec3s point;
  vec3s normal; /* From the point to the capsule's axis. */
  float gap;    /* Negative when they overlap. */
  bool on_face; /* Not on an edge or a corner, so `normal` is the surface's. */
  bool pierced; /* The axis is inside or through it, so `normal` and `gap` are only a guess. */
} cc_contact;

static inline vec3s cc_local(float x, float y, float z) {
  vec3s v = {{x, y, z}};
  return v;
}

/** A vector that was just computed, for copying. Read whole, it would stall the processor until its parts had been
 * written. Passing one to a function that is not inlined does the same. */
static inline vec3s cc_by_parts(const vec3s *v) {
  return cc_local(v->x, v->y, v->z);
}

static inline cc_region cc_region_by_parts(const cc_region *region) {
  cc_region copy = {cc_by_parts(&region->low), cc_by_parts(&region->high)};
  return copy;
}

static inline vec3s cc_narrow(cc_vec3 v) {
  return cc_local((float)v.x, (float)v.y, (float)v.z);
}

static inline cc_vec3 cc_widen(vec3s v) {
  return cc_vec(v.x, v.y, v.z);
}

static inline vec3s cc_flat(vec3s v) {
  return cc_local(v.x, 0, v.z);
}

static inline vec3s cc_raised(vec3s v, float rise) {
  return cc_local(v.x, v.y + rise, v.z);
}

static inline vec3s cc_at_height(vec3s v, float y) {
  return cc_local(v.x, y, v.z);
}

/** from + direction * distance */
static inline vec3s cc_along(vec3s from, vec3s direction, float distance) {
  return glms_vec3_add(from, glms_vec3_scale(direction, distance));
}

static inline float cc_flat_distance(vec3s a, vec3s b) {
  return sqrtf((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

static inline bool cc_parallel(vec3s a, vec3s b) {
  return glms_vec3_norm2(glms_vec3_cross(a, b)) < CC_PARALLEL;
}

/** The rise per metre along X and Z of a plane with this normal, which must not be horizontal. */
static inline vec3s cc_gradient(vec3s normal) {
  return glms_vec3_scale(cc_flat(normal), -1 / normal.y);
}

static inline cc_region cc_region_between(vec3s a, vec3s b) {
  cc_region bounds = {glms_vec3_minv(a, b), glms_vec3_maxv(a, b)};
  return bounds;
}

static inline cc_region cc_region_widened(cc_region bounds, float margin) {
  cc_region wide = {cc_local(bounds.low.x - margin, bounds.low.y, bounds.low.z - margin),
                    cc_local(bounds.high.x + margin, bounds.high.y, bounds.high.z + margin)};
  return wide;
}

/** Larger on all six sides. */
static inline cc_region cc_region_padded(cc_region bounds, float margin) {
  cc_region padded = {glms_vec3_subs(bounds.low, margin), glms_vec3_adds(bounds.high, margin)};
  return padded;
}

static inline cc_region cc_capsule_region(vec3s feet, cc_size size) {
  CC_ASSERT(size.radius > 0 && size.height > 0);
  cc_region axis = {feet, cc_raised(feet, size.height)};
  return cc_region_widened(axis, size.radius);
}

static inline bool cc_region_contains(const cc_region *outer, const cc_region *inner) {
  return CC_USUALLY(outer->low.x <= inner->low.x && outer->low.y <= inner->low.y && outer->low.z <= inner->low.z &&
                    outer->high.x >= inner->high.x && outer->high.y >= inner->high.y && outer->high.z >= inner->high.z);
}

static inline bool cc_regions_meet(const cc_region *a, const cc_region *b) {
  return a->low.x <= b->high.x && a->low.y <= b->high.y && a->low.z <= b->high.z && b->low.x <= a->high.x &&
         b->low.y <= a->high.y && b->low.z <= a->high.z;
}

static inline bool cc_any_above(cc_vec3 a, cc_vec3 b) {
  return cc_max(cc_max(a.x - b.x, a.y - b.y), a.z - b.z) > 0;
}

#endif
