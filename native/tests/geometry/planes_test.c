/* The plane solver against a slow iterative projection, and the clipper against its own definition. */
#include "geometry/brute.h"
#include "geometry/clip.h"
#include "geometry/planes.h"

enum { MOST_PLANES = 6 };

/* Hildreth's method: each plane in turn pushes as much as it must, and takes back what it no longer needs. */
static cc_vec3 project_slowly(const cc_plane *planes, int count, cc_vec3 move) {
  double pushes[MOST_PLANES] = {0};
  for (double change = 1; change > 1e-12;) {
    change = 0;
    for (int i = 0; i < count; i++) {
      cc_vec3 normal = cc_widen(planes[i].normal);
      double push = cc_max(-planes[i].gap - cc_dot(normal, move), -pushes[i]);
      pushes[i] += push;
      change += fabs(push);
      move = cc_add_scaled(move, normal, push);
    }
  }
  return move;
}

static void the_solution_is_the_nearest_allowed_move(void **state) {
  (void)state;
  uint64_t seed = 6;
  for (int i = 0; i < 600; i++) {
    cc_plane planes[MOST_PLANES];
    int count = 1 + i % MOST_PLANES;
    for (int j = 0; j < count; j++) {
      planes[j].normal = cc_narrow(brute_direction(&seed));
      planes[j].gap = (float)cc_max(brute_uniform(&seed, -0.1, 0.3), 0);
    }
    cc_vec3 move = brute_point(&seed, 1);
    cc_vec3 expected = project_slowly(planes, count, move);
    assert_true(cc_planes_solve(planes, count, &move));
    assert_float_equal(cc_length(cc_sub(move, expected)), 0, 1e-4);
  }
}

static void a_corridor_that_fits_exactly_is_free_along_its_length(void **state) {
  (void)state;
  const cc_plane walls[] = {{{{0.6F, 0, 0.8F}}, 0}, {{{-0.6000001F, 0, -0.7999999F}}, 0}};
  cc_vec3 move = {1.4, 0, 0.2};
  assert_true(cc_planes_solve(walls, 2, &move));
  assert_float_equal(cc_length(cc_sub(move, cc_vec(0.8, 0, -0.6))), 0, 1e-6);
}

static void planes_that_leave_no_room_are_reported(void **state) {
  (void)state;
  const cc_plane walls[] = {{{{1, 0, 0}}, -0.1F}, {{{-1, 0, 0}}, 0.05F}};
  cc_vec3 move = {0, 0, 0};
  assert_false(cc_planes_solve(walls, 2, &move));
}

static bool polygon_holds(const cc_convex_polygon *polygon, cc_vec3 normal, cc_vec3 point) {
  for (int i = 0; i < polygon->count; i++) {
    cc_vec3 from = polygon->corners[i];
    cc_vec3 edge = cc_sub(polygon->corners[(i + 1) % polygon->count], from);
    if (cc_dot(cc_cross(edge, cc_sub(point, from)), normal) < -1e-12) {
      return false;
    }
  }
  return polygon->count > 0;
}

static void clipping_keeps_exactly_what_is_in_the_box(void **state) {
  (void)state;
  uint64_t seed = 7;
  for (int i = 0; i < 20000; i++) {
    cc_convex_polygon polygon = {.count = 3};
    for (int corner = 0; corner < 3; corner++) {
      polygon.corners[corner] = brute_point(&seed, 3);
    }
    cc_vec3 ab = cc_sub(polygon.corners[1], polygon.corners[0]);
    cc_vec3 bc = cc_sub(polygon.corners[2], polygon.corners[1]);
    double across = brute_uniform(&seed, 0, 1);
    cc_vec3 point = cc_add_scaled(cc_add_scaled(polygon.corners[0], ab, across), bc, brute_uniform(&seed, 0, across));
    cc_clip_polygon(&polygon, cc_vec(-1, -1, -1), cc_vec(1, 1, 1));
    bool in_box = fabs(point.x) < 1 && fabs(point.y) < 1 && fabs(point.z) < 1;
    assert_int_equal(polygon_holds(&polygon, cc_cross(ab, bc), point), in_box);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_solution_is_the_nearest_allowed_move),
      cmocka_unit_test(a_corridor_that_fits_exactly_is_free_along_its_length),
      cmocka_unit_test(planes_that_leave_no_room_are_reported),
      cmocka_unit_test(clipping_keeps_exactly_what_is_in_the_box),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
