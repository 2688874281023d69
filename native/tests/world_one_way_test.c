#include "character_controller/resolver.h"

#include "world_fixture.h"

static const cc_body *add_shelf(cc_world *world) {
  cc_body_def def = box(cc_vec(0, 0.9, 0), cc_vec(4, 0.2, 4), CC_MOTION_STATIC);
  def.one_way = true;
  return cc_world_add(world, &def, NULL);
}

static void lands_a_move_that_rises_through_it_and_falls(void **state) {
  const cc_body *shelf = add_shelf(*state);
  assert_true(cc_body_is_one_way(shelf));
  cc_config config = cc_config_defaults();
  cc_move move = {.velocity = {0, 7, 0}, .dt = 1};
  cc_result result;
  assert_true(cc_resolve(*state, &config, NULL, &move, &result, NULL));
  assert_ptr_equal(result.ground.body, shelf);
  assert_null(result.ceiling.body);
  assert_within(result.delta.y, 1, 1e-4);
}

static void is_to_a_ray_what_the_filter_says(void **state) {
  const cc_body *shelf = add_shelf(*state);
  cc_filter filter = cc_filter_defaults();
  cc_hit hit;
  assert_true(cc_world_raycast(*state, cc_vec(0, 0, 0), cc_vec(0, 1, 0), 9, &filter, &hit, NULL));
  assert_ptr_equal(hit.body, shelf);
  filter.one_way = CC_ONE_WAY_TOP;
  assert_true(cc_world_raycast(*state, cc_vec(0, 0, 0), cc_vec(0, 1, 0), 9, &filter, &hit, NULL));
  assert_null(hit.body);
}

int main(void) {
  const struct CMUnitTest tests[] = {WORLD_TEST(lands_a_move_that_rises_through_it_and_falls),
                                     WORLD_TEST(is_to_a_ray_what_the_filter_says)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
