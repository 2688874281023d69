/* Rays against brute force, and at their edge cases. */
#include "world_fixture.h"

/* Negative inside a solid, and outside never more than the distance to it. */
static double clearance(const cc_body *body, cc_vec3 point) {
  const cc_shape *shape = &body->shape;
  cc_vec3 p = cc_unrotate(&body->basis, cc_sub(point, body->position));
  cc_vec3 beyond = cc_sub(cc_abs(p), shape->high);
  if (shape->kind == CC_SHAPE_CYLINDER) {
    return cc_max(hypot(p.x, p.z) - shape->radius, beyond.y);
  }
  if (shape->kind == CC_SHAPE_SPHERE || shape->kind == CC_SHAPE_CAPSULE) {
    return cc_length(cc_vec(p.x, cc_max(fabs(p.y) - shape->half_length, 0), p.z)) - shape->radius;
  }
  return cc_max(beyond.x, cc_max(beyond.y, beyond.z)); /* The hulls here are boxes too. */
}

static double least_clearance(const cc_world *world, cc_vec3 point) {
  double least = INFINITY;
  for (size_t i = 0; i < cc_world_body_count(world); i++) {
    least = cc_min(least, clearance(cc_world_body_at(world, i), point));
  }
  return least;
}

static void add_solids(cc_world *world, cc_vec3 around) {
  cc_vec3 corners[8];
  for (int i = 0; i < 8; i++) {
    corners[i] = cc_vec(i & 1 ? 1 : -1, i & 2 ? 0.5 : -0.5, i & 4 ? 2 : -2);
  }
  for (int i = 0; i < 30; i++) {
    cc_body_def def = hull(corners, 8);
    def.shape = (cc_shape_kind)(i % 5);
    def.size = any_vector(0.5, 3);
    def.radius = between(0.3, 1.5);
    def.height = between(3, 5);
    def.position = cc_add(around, any_vector(-6, 6));
    def.rotation = i % 3 ? any_rotation() : unturned;
    add(world, def);
  }
}

static void agrees_with_marching_through_solids(void **state) {
  const cc_vec3 around = {1e5, 0, -1e5};
  add_solids(*state, around);
  int hits = 0;
  for (int trial = 0; trial < 2000; trial++) {
    cc_vec3 origin = cc_add(around, any_vector(-7, 7));
    cc_vec3 direction = trial % 4 ? cc_unit_or(any_vector(-1, 1), down) : down;
    double marched = 0;
    for (double step = 1; marched < 10 && step > 1e-9;) {
      step = cc_max(least_clearance(*state, cc_add_scaled(origin, direction, marched)), 0);
      marched += step;
    }
    cc_hit hit = cast(*state, origin, cc_scale(direction, 3), 10);
    assert_int_equal(hit.body != NULL, marched < 10);
    if (hit.body && marched > 0) {
      hits++;
      assert_within(hit.distance, marched, 1e-6);
      assert_within(clearance(hit.body, cc_add_scaled(hit.point, hit.normal, 0.01)), 0.01, 1e-8);
    } else if (hit.body) {
      assert_within(hit.distance, 0, 0);
      assert_at(hit.normal, cc_scale(direction, -1), 1e-12);
    }
  }
  assert_true(hits > 400);
}

/* By Cramer's rule, on every triangle. */
static double nearest_crossing(const cc_shape *shape, cc_vec3 origin, cc_vec3 direction) {
  double nearest = INFINITY;
  for (size_t i = 0; i < shape->triangle_count; i++) {
    cc_vec3 a = cc_sub(corner_of(shape, i, 0), origin);
    cc_vec3 b = cc_sub(corner_of(shape, i, 1), origin);
    cc_vec3 c = cc_sub(corner_of(shape, i, 2), origin);
    cc_vec3 shares = {cc_dot(direction, cc_cross(b, c)), cc_dot(direction, cc_cross(c, a)),
                      cc_dot(direction, cc_cross(a, b))};
    shares = cc_scale(shares, 1 / cc_dot(a, cc_cross(b, c)));
    if (shares.x >= 0 && shares.y >= 0 && shares.z >= 0) {
      nearest = cc_min(nearest, 1 / (shares.x + shares.y + shares.z));
    }
  }
  return nearest;
}

static const cc_body *add_terrain(cc_world *world, double roughness) {
  double heights[400];
  for (size_t i = 0; i < COUNT(heights); i++) {
    heights[i] = between(-roughness, roughness);
  }
  cc_body_def def = heightfield(heights, COUNT(heights), 20, 0.7);
  def.rotation = any_rotation();
  return add(world, def);
}

static void agrees_with_testing_every_triangle(void **state) {
  const cc_body *body = add_terrain(*state, 2);
  int hits = 0;
  for (int trial = 0; trial < 2000; trial++) {
    cc_vec3 origin = any_vector(-6, 6);
    cc_vec3 direction = cc_unit_or(any_vector(-1, 1), down);
    double wanted =
        nearest_crossing(&body->shape, cc_unrotate(&body->basis, origin), cc_unrotate(&body->basis, direction));
    cc_hit hit = cast(*state, origin, direction, 1e300);
    assert_int_equal(hit.body != NULL, wanted < INFINITY);
    if (hit.body) {
      hits++;
      assert_within(hit.distance, wanted, 1e-8);
      assert_true(cc_dot(hit.normal, direction) < 0);
    }
  }
  assert_true(hits > 400);
}

static void never_slips_through_an_edge_or_corner(void **state) {
  const cc_body *body = add_terrain(*state, 0.05);
  for (int trial = 0; trial < 20000; trial++) {
    const uint32_t number = (uint32_t)(20 * (1 + trial % 17) + 1 + trial % 13), neighbours[] = {0, 1, 19, 20};
    cc_vec3 corner = cc_shape_vertex(&body->shape, number);
    cc_vec3 edge = cc_sub(cc_shape_vertex(&body->shape, number + neighbours[trial % 4]), corner);
    cc_vec3 target = cc_add_scaled(corner, edge, between(0, 1));
    cc_vec3 offset = any_vector(-1, 1);
    offset.y = trial % 3 ? 2 : -2;
    cc_vec3 origin = cc_rotate(&body->basis, cc_add(target, offset));
    cc_hit hit = cast(*state, origin, cc_rotate(&body->basis, cc_scale(offset, -1)), 9);
    assert_within(hit.distance, cc_length(offset), 1e-12);
  }
}

static void hits_from_the_surface_only_when_heading_in(void **state) {
  for (cc_shape_kind kind = CC_SHAPE_BOX; kind <= CC_SHAPE_CYLINDER; kind++) {
    cc_body_def def = round_shape(kind, 1, 2);
    def.size = cc_vec(2, 2, 2);
    cc_body *body = add(*state, def);
    const cc_vec3 top = {0, 1, 0};
    assert_ptr_equal(cast(*state, top, down, 0).body, body);
    assert_at(cast(*state, top, cc_vec(1, -1, 0), 1).normal, top, 1e-12);
    assert_null(cast(*state, top, top, 1).body);
    assert_null(cast(*state, top, cc_vec(1, 0, 0), 1).body);
    assert_ptr_equal(cast(*state, cc_vec(0, 3, 0), down, 2).body, body);
    assert_null(cast(*state, cc_vec(0, 3, 0), down, 1.999999).body);
    cc_world_remove(*state, body);
  }
}

static void breaks_ties_by_id(void **state) {
  char winners[2];
  for (int order = 0; order < 2; order++) {
    cc_body *bodies[2];
    for (int i = 0; i < 2; i++) {
      cc_body_def def = cube(zero, CC_MOTION_STATIC);
      def.id = i == order ? "a" : "b";
      bodies[i] = add(*state, def);
    }
    winners[order] = cc_body_id(cast(*state, cc_vec(0.5, 2, 0.5), down, 9).body)[0];
    cc_world_remove(*state, bodies[0]);
    cc_world_remove(*state, bodies[1]);
  }
  assert_int_equal(winners[0], winners[1]);
}

static void refuses_a_bad_ray(void **state) {
  cc_hit hit;
  cc_error error;
  assert_false(cc_world_raycast(*state, zero, zero, 1, NULL, &hit, &error));
  assert_string_equal(error.message, "direction: expected a vector with a length, got all zeros");
  assert_false(cc_world_raycast(*state, zero, down, -1, NULL, &hit, &error));
  assert_string_equal(error.message, "distance: expected 0 or more, got -1");
}

int main(void) {
  const struct CMUnitTest tests[] = {WORLD_TEST(agrees_with_marching_through_solids),
                                     WORLD_TEST(agrees_with_testing_every_triangle),
                                     WORLD_TEST(never_slips_through_an_edge_or_corner),
                                     WORLD_TEST(hits_from_the_surface_only_when_heading_in),
                                     WORLD_TEST(breaks_ties_by_id),
                                     WORLD_TEST(refuses_a_bad_ray)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
