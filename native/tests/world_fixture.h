/* What the tests of the world share. */
#ifndef CC_TESTS_WORLD_FIXTURE_H
#define CC_TESTS_WORLD_FIXTURE_H

#include "character_controller/bullet.h"
#include "world/body.h"
#include "world/store.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof(array)[0])
#define WORLD_TEST(test) cmocka_unit_test_setup_teardown(test, open_world, close_world)

static inline bool is_within(double got, double wanted, double tolerance) {
  bool within = fabs(got - wanted) <= tolerance;
  if (!within) {
    print_error("expected %.17g, got %.17g\n", wanted, got);
  }
  return within;
}

#define assert_within(got, wanted, tolerance) assert_true(is_within(got, wanted, tolerance))
#define assert_at(got, wanted, tolerance) assert_within(cc_length(cc_sub(got, wanted)), 0, tolerance)

static const cc_quat unturned = {0, 0, 0, 1};
static const cc_vec3 zero = {0, 0, 0};
static const cc_vec3 down = {0, -1, 0};

static uint64_t seed;

static inline int open_world(void **state) {
  seed = 1;
  *state = cc_bullet_world_new(NULL);
  return *state == NULL;
}

static inline int close_world(void **state) {
  cc_world_free(*state);
  return 0;
}

static inline double between(double low, double high) {
  seed = seed * 6364136223846793005U + 1442695040888963407U;
  return low + (high - low) * ldexp((double)(seed >> 11), -53);
}

static inline cc_vec3 any_vector(double low, double high) {
  cc_vec3 v;
  v.x = between(low, high);
  v.y = between(low, high);
  v.z = between(low, high);
  return v;
}

static inline cc_quat any_rotation(void) {
  cc_vec3 axis = any_vector(-1, 1);
  double w = between(-1, 1);
  double length = sqrt(cc_dot(axis, axis) + w * w);
  return (cc_quat){axis.x / length, axis.y / length, axis.z / length, w / length};
}

static inline cc_body *add(cc_world *world, cc_body_def def) {
  cc_error error;
  cc_body *body = cc_world_add(world, &def, &error);
  if (!body) {
    fail_msg("%s", error.message);
    abort();
  }
  return body;
}

static inline cc_body_def box(cc_vec3 position, cc_vec3 size, cc_motion motion) {
  cc_body_def def = cc_body_defaults(CC_SHAPE_BOX);
  def.position = position;
  def.size = size;
  def.motion = motion;
  return def;
}

static inline cc_body_def cube(cc_vec3 position, cc_motion motion) {
  return box(position, cc_vec(1, 1, 1), motion);
}

static inline cc_body_def round_shape(cc_shape_kind kind, double radius, double height) {
  cc_body_def def = cc_body_defaults(kind);
  def.radius = radius;
  def.height = height;
  return def;
}

static inline cc_body_def hull(const cc_vec3 *points, size_t count) {
  cc_body_def def = cc_body_defaults(CC_SHAPE_HULL);
  def.vertices = (const double *)points;
  def.vertex_count = count;
  return def;
}

static inline cc_body_def mesh(const cc_vec3 *points, size_t count, const uint32_t *indices, size_t triangle_count) {
  cc_body_def def = hull(points, count);
  def.shape = CC_SHAPE_MESH;
  def.indices = indices;
  def.triangle_count = triangle_count;
  return def;
}

static inline cc_body_def heightfield(const double *heights, size_t count, size_t columns, double cell_size) {
  cc_body_def def = cc_body_defaults(CC_SHAPE_HEIGHTFIELD);
  def.heights = heights;
  def.height_count = count;
  def.columns = columns;
  def.cell_size = cell_size;
  return def;
}

static inline cc_hit cast(const cc_world *world, cc_vec3 origin, cc_vec3 direction, double distance) {
  cc_hit hit;
  assert_true(cc_world_raycast(world, origin, direction, distance, NULL, &hit, NULL));
  return hit;
}

static cc_engine uncounted_engine;
static int triangle_visits;

static inline void count_triangle_visit(const void *handle, const cc_reach *reach, const double *limit,
                                        cc_triangle_visitor *visit, void *context) {
  triangle_visits++;
  uncounted_engine.visit_triangles(handle, reach, limit, visit, context);
}

/** From now on, `triangle_visits` counts how often the world asks its engine for triangles. */
static inline void count_triangle_visits(cc_world *world) {
  uncounted_engine = world->engine;
  world->engine.visit_triangles = count_triangle_visit;
  triangle_visits = 0;
}

static inline cc_vec3 corner_of(const cc_shape *shape, size_t triangle, size_t corner) {
  return cc_shape_unscaled_vertex(shape, cc_shape_index(shape, 3 * triangle + corner));
}

#endif
