#include "character_controller/sensors.h"

#include "world_fixture.h"

static const cc_capsule STANDING = {.feet = {0, 0, 0}, .radius = 0.3, .height = 1.8};

static const cc_body *add_cube(cc_world *world, double side) {
  cc_body_def def = box(cc_vec(0, 0, 0), cc_vec(side, side, side), CC_MOTION_STATIC);
  def.sensor = true;
  return cc_world_add(world, &def, NULL);
}

static void counts_all_and_keeps_the_smallest(void **state) {
  add_cube(*state, 9);
  const cc_body *small = add_cube(*state, 1);
  add_cube(*state, 7);
  const cc_body *middling = add_cube(*state, 2);
  cc_immersion found[2];
  size_t count = 0;
  assert_true(cc_world_find_sensors(*state, &STANDING, 1.65, NULL, found, 2, &count, NULL));
  assert_int_equal(count, 4);
  assert_ptr_equal(found[0].sensor, small);
  assert_int_equal(found[0].depth, CC_DEPTH_SHALLOW);
  assert_within(found[0].top, 0.5, 1e-12);
  assert_ptr_equal(found[1].sensor, middling);
  assert_int_equal(found[1].depth, CC_DEPTH_MEDIUM);
  assert_within(found[1].bottom, -1, 1e-12);
}

static void refuses_eyes_outside_the_capsule(void **state) {
  size_t count = 0;
  cc_error error;
  assert_false(cc_world_find_sensors(*state, &STANDING, 2, NULL, NULL, 0, &count, &error));
  assert_non_null(strstr(error.message, "eye_height"));
}

static void traces_a_way_through_one(void **state) {
  const cc_body *cube = add_cube(*state, 2);
  cc_capsule beyond = STANDING;
  beyond.feet.x = 50;
  cc_way way = {.from = {-50, 0, 0}};
  cc_immersion found;
  size_t count = 0;
  assert_true(cc_world_trace_sensors(*state, &beyond, 1.65, &way, NULL, &found, 1, &count, NULL));
  assert_int_equal(count, 1);
  assert_ptr_equal(found.sensor, cube);
  assert_int_equal(found.depth, CC_DEPTH_NONE);
  assert_within(found.met, 0.487, 1e-4);
  cc_error error;
  way.steps = -1;
  assert_false(cc_world_trace_sensors(*state, &beyond, 1.65, &way, NULL, &found, 1, &count, &error));
  assert_non_null(strstr(error.message, "way.steps"));
}

static void traces_only_the_passed_if_asked(void **state) {
  add_cube(*state, 2);
  cc_way way = {.from = {-50, 0, 0}};
  cc_immersion found;
  size_t count = 0;
  assert_true(cc_world_trace_sensors(*state, &STANDING, 1.65, &way, NULL, &found, 1, &count, NULL));
  assert_within(found.met, 0.974, 1e-4);
  way.only_passed = true;
  assert_true(cc_world_trace_sensors(*state, &STANDING, 1.65, &way, NULL, &found, 1, &count, NULL));
  assert_int_equal(found.depth, CC_DEPTH_MEDIUM);
  assert_true(found.met == 0);
  cc_capsule beyond = STANDING;
  beyond.feet.x = 50;
  assert_true(cc_world_trace_sensors(*state, &beyond, 1.65, &way, NULL, &found, 1, &count, NULL));
  assert_int_equal(count, 1);
  assert_within(found.met, 0.487, 1e-4);
}

int main(void) {
  const struct CMUnitTest tests[] = {WORLD_TEST(counts_all_and_keeps_the_smallest),
                                     WORLD_TEST(refuses_eyes_outside_the_capsule), WORLD_TEST(traces_a_way_through_one),
                                     WORLD_TEST(traces_only_the_passed_if_asked)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
