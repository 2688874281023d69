/* Hulls against their definition. */
#include "world_fixture.h"

#include "geometry/orientation.h"

static int count_edges(const cc_shape *shape, uint32_t from, uint32_t to) {
  int count = 0;
  for (size_t i = 0; i < 3 * (size_t)shape->triangle_count; i++) {
    count += shape->hull_indices[i] == from && shape->hull_indices[i - i % 3 + (i + 1) % 3] == to;
  }
  return count;
}

/* Closed, made of the given points, and with none of them outside. Returns the number of corners. */
static uint32_t check_hull(cc_world *world, const cc_vec3 *points, size_t count, double tolerance) {
  const cc_shape *shape = &add(world, hull(points, count))->shape;
  assert_int_equal(shape->triangle_count, 2 * shape->vertex_count - 4);
  for (size_t i = 0; i < shape->triangle_count; i++) {
    cc_vec3 a = corner_of(shape, i, 0);
    cc_vec3 normal = cc_cross(cc_sub(corner_of(shape, i, 1), a), cc_sub(corner_of(shape, i, 2), a));
    double nearest = INFINITY;
    double highest = 0;
    for (size_t j = 0; j < count; j++) {
      highest = cc_max(highest, cc_dot(normal, cc_sub(points[j], a)) / cc_length(normal));
      nearest = cc_min(nearest, cc_length(cc_sub(points[j], a)));
    }
    assert_within(highest, 0, tolerance);
    assert_within(nearest, 0, 0);
    for (size_t j = 0; j < 3; j++) {
      assert_int_equal(count_edges(shape, shape->hull_indices[3 * i + (j + 1) % 3], shape->hull_indices[3 * i + j]), 1);
    }
  }
  return shape->vertex_count;
}

static void wraps_clouds_and_spheres(void **state) {
  cc_vec3 points[200];
  for (int trial = 0; trial < 100; trial++) {
    size_t count = (size_t)between(4, 200);
    for (size_t i = 0; i < count; i++) {
      points[i] = trial % 2 ? cc_unit_or(any_vector(-1, 1), down) : any_vector(-1, 1);
    }
    uint32_t corners = check_hull(*state, points, count, 1e-12);
    assert_true(trial % 2 == 0 || corners == count);
  }
}

static void keeps_only_the_corners_of_a_lattice(void **state) {
  cc_vec3 points[250];
  for (int trial = 0; trial < 200; trial++) {
    cc_basis basis = cc_basis_of(trial % 4 ? any_rotation() : unturned);
    cc_vec3 offset = trial % 3 ? zero : any_vector(-1e5, 1e5);
    int first = (int)between(0, 125);
    for (int i = 0; i < 250; i++) {
      div_t row = div((first + i) % 125, 5);
      div_t layer = div(row.quot, 5);
      points[i] = cc_add(offset, cc_rotate(&basis, cc_vec(row.rem, layer.rem, layer.quot)));
    }
    assert_int_equal(check_hull(*state, points, COUNT(points), 1e-9), 8);
  }
}

static void wraps_prisms_whose_caps_are_flat_but_for_rounding(void **state) {
  cc_vec3 points[120];
  for (int trial = 0; trial < 60; trial++) {
    cc_basis basis = cc_basis_of(any_rotation());
    double height = pow(10, between(-3, 2));
    for (int i = 0; i < 120; i++) {
      double angle = 6 * (i % 60) * CC_RADIANS_PER_DEGREE;
      cc_vec3 p = cc_rotate(&basis, cc_vec(cos(angle), i < 60 ? 0 : height, sin(angle)));
      points[i] = trial % 2 ? p : cc_vec((float)p.x, (float)p.y, (float)p.z);
    }
    assert_int_equal(check_hull(*state, points, COUNT(points), 1e-9), 120);
  }
}

static void tells_sides_one_bit_apart(void **state) {
  (void)state;
  for (int trial = 0; trial < 1000; trial++) {
    cc_vec3 p[4]; /* All on the plane y = x. */
    for (int i = 0; i < 4; i++) {
      p[i] = any_vector(-1e3, 1e3);
      p[i].y = p[i].x;
    }
    bool faces_up = cc_cross(cc_sub(p[1], p[0]), cc_sub(p[2], p[0])).y > 0;
    assert_false(cc_is_above_plane(p[0], p[1], p[2], p[3]));
    p[3].y = nextafter(p[3].x, INFINITY);
    assert_int_equal(cc_is_above_plane(p[0], p[1], p[2], p[3]), faces_up);
    p[3].y = nextafter(p[3].x, -INFINITY);
    assert_int_equal(cc_is_above_plane(p[0], p[1], p[2], p[3]), !faces_up);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WORLD_TEST(wraps_clouds_and_spheres), WORLD_TEST(keeps_only_the_corners_of_a_lattice),
      WORLD_TEST(wraps_prisms_whose_caps_are_flat_but_for_rounding), WORLD_TEST(tells_sides_one_bit_apart)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
