/* The bound on a first touch, against distances by brute force. */
#include "geometry/approach.h"
#include "geometry/brute.h"

static float earliest_touch(const cc_moving_capsule *capsule, const cc_vec3 triangle[3]) {
  const cc_corners corners = {.doubles = triangle, .points = {{0}, {1}, {2}}};
  cc_approach approach;
  float earliest[CC_LOT];
  cc_approach_start(&approach, capsule);
  cc_earliest_touches_of_lot(&approach, &corners, 1, earliest);
  return earliest[0];
}

static void no_touch_comes_before_the_bound(void **state) {
  (void)state;
  enum { STEPS = 6 };
  uint64_t seed = 5;
  int met_later = 0, passed = 0;
  for (int trial = 0; trial < 200; trial++) {
    cc_triangle triangle = brute_triangle(&seed);
    double half_length = trial % 3 * 0.4;
    cc_moving_capsule capsule = {brute_point(&seed, 3), {0, half_length, 0}, {0, 0, 0}, brute_uniform(&seed, 0.01, 1)};
    capsule.travel = cc_scale(cc_sub(brute_point(&seed, 1), capsule.centre), 1.5);
    capsule.travel.y = trial % 4 ? capsule.travel.y : 0;
    double earliest =
        earliest_touch(&capsule, (cc_vec3[]){cc_widen(triangle.a), cc_widen(triangle.b), cc_widen(triangle.c)});
    met_later += earliest > 0 && earliest <= 1;
    passed += earliest > 1;
    for (int step = 1; earliest > 0 && step <= STEPS; step++) {
      cc_vec3 centre = cc_add_scaled(capsule.centre, capsule.travel, cc_min(earliest, 1) * step / STEPS);
      assert_true(brute_triangle_distance(&triangle, cc_sub(centre, capsule.axis), centre.y + half_length) >
                  capsule.radius - 1e-6);
    }
  }
  assert_true(met_later > 30 && passed > 30);
}

static void the_plane_of_a_slope_counts_as_well_as_its_box(void **state) {
  (void)state;
  const cc_vec3 slope[] = {{0, 0, -9}, {0, 0, 9}, {9, 9, 0}};
  cc_moving_capsule ball = {{1, 5, 0}, {0, 0, 0}, {8, 0, 0}, sqrt(0.5)};
  assert_true(fabs(earliest_touch(&ball, slope) - 3.0 / 8) < 1e-4);
  ball.travel = cc_vec(3, 3, 0);
  assert_true(earliest_touch(&ball, slope) > 1);
}

static void a_triangle_too_small_or_thin_for_floats_is_still_met(void **state) {
  (void)state;
  const cc_vec3 speck[] = {{0, 0, 0}, {1e-14, 0, 0}, {0, 1e-14, 1e-14}};
  const cc_vec3 sliver[] = {{-1e5, -1e5, 0}, {1e5, 1e5, 0}, {3, 3, 1e-9}};
  const cc_moving_capsule ball = {{0, 0, -1000}, {0, 0, 0}, {0, 0, 1000}, 0.01};
  assert_true(earliest_touch(&ball, speck) < 1);
  assert_true(earliest_touch(&ball, sliver) < 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(no_touch_comes_before_the_bound),
      cmocka_unit_test(the_plane_of_a_slope_counts_as_well_as_its_box),
      cmocka_unit_test(a_triangle_too_small_or_thin_for_floats_is_still_met),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
