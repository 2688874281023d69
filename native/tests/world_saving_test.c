#include "character_controller/saving.h"

#include "world_fixture.h"

static void a_host_saves_the_moving_bodies_and_puts_them_back(void **state) {
  add(*state, cube(cc_vec(9, 0, 0), CC_MOTION_STATIC));
  cc_body *crate = add(*state, cube(zero, CC_MOTION_DYNAMIC));
  assert_ptr_equal(cc_world_moving_body_at(*state, 0), crate);
  assert_null(cc_world_moving_body_at(*state, 1));

  cc_saved_body saved = cc_body_save(crate);
  assert_true(cc_world_step(*state, 0.1, NULL));
  assert_true(cc_body_save(crate).now.position.y < 0);
  assert_true(cc_world_load_body(*state, crate, &saved, NULL));
  assert_true(cc_world_finish_load(*state, 0, NULL));
  assert_at(cc_body_save(crate).now.position, zero, 0);
}

static void checks_a_save_against_its_body(void **state) {
  cc_body *lift = add(*state, cube(zero, CC_MOTION_KINEMATIC));
  cc_saved_body saved = cc_body_save(lift);
  saved.drive = 1;
  assert_true(cc_body_check_saved(lift, &saved, NULL));

  cc_error error;
  assert_false(cc_body_check_saved(add(*state, cube(zero, CC_MOTION_DYNAMIC)), &saved, &error));
  assert_non_null(strstr(error.message, "drive"));
  assert_false(cc_body_check_saved(add(*state, cube(zero, CC_MOTION_STATIC)), &saved, &error));
  assert_non_null(strstr(error.message, "static"));
}

int main(void) {
  const struct CMUnitTest tests[] = {WORLD_TEST(a_host_saves_the_moving_bodies_and_puts_them_back),
                                     WORLD_TEST(checks_a_save_against_its_body)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
