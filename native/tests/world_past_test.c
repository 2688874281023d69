/* What a host's own calls meet while a script has rewound the world. */
#include "world_fixture.h"

#include "world/past.h"

static cc_body *add_cart(cc_world *world) {
  cc_body_def def = cc_body_defaults(CC_SHAPE_SPHERE);
  def.id = "cart";
  def.radius = 0.25;
  def.motion = CC_MOTION_KINEMATIC;
  cc_body *cart = cc_world_add(world, &def, NULL);
  assert_true(cc_world_set_velocity(world, cart, cc_vec(1, 0, 0), zero, NULL));
  return cart;
}

/* After tick t the cart is at x = t. */
static cc_past *run(cc_world *world, size_t kept, int64_t ticks) {
  cc_past *past = cc_past_new(kept);
  for (int64_t tick = 1; tick <= ticks; tick++) {
    assert_true(cc_world_step(world, 1, NULL));
    for (int phase = 0; phase < CC_PHASES; phase++) {
      assert_true(cc_past_keep(past, world, tick, (cc_phase)phase));
    }
  }
  return past;
}

static cc_moment after(int64_t tick) {
  return (cc_moment){.tick = tick, .phase = CC_PHASE_DONE};
}

static void keeps_its_last_ticks(void **state) {
  add_cart(*state);
  cc_past *past = run(*state, 3, 10);
  assert_false(cc_world_show(*state, past, after(7), NULL));
  assert_false(cc_world_show(*state, past, after(11), NULL));
  for (int64_t tick = 8; tick <= 10; tick++) {
    assert_true(cc_world_show(*state, past, after(tick), NULL));
    assert_within(cc_body_position(cc_world_find(*state, "cart", 4)).x, (double)tick, 0);
  }
  cc_world_show_present(*state);
  cc_past_free(past);
}

static void is_not_changed_through_a_likeness(void **state) {
  const cc_body *cart = add_cart(*state);
  cc_past *past = run(*state, 3, 3);
  assert_true(cc_world_show(*state, past, after(2), NULL));
  cc_body *likeness = cc_world_find(*state, "cart", 4);
  assert_false(cc_world_set_transform(*state, likeness, zero, unturned, NULL));
  assert_false(cc_world_set_enabled(*state, likeness, false, NULL));
  assert_false(cc_world_step(*state, 1, NULL));
  cc_world_remove(*state, likeness);
  cc_world_show_present(*state);
  assert_ptr_equal(cc_world_find(*state, "cart", 4), cart);
  assert_within(cc_body_position(cart).x, 3, 0);
  cc_past_free(past);
}

static void shows_one_past_at_a_time(void **state) {
  cc_past *first = run(*state, 1, 1);
  cc_past *second = run(*state, 1, 1);
  assert_true(cc_world_show(*state, first, after(1), NULL));
  assert_false(cc_world_show(*state, second, after(1), NULL));
  cc_world_show_present(*state);
  cc_past_free(first);
  cc_past_free(second);
}

static void outlives_its_world(void **state) {
  add_cart(*state);
  cc_past *past = run(*state, 3, 3);
  assert_true(cc_world_show(*state, past, after(2), NULL));
  cc_world_free(*state);
  *state = NULL;
  assert_null(cc_past_moment(past));
  cc_past_free(past);
}

int main(void) {
  const struct CMUnitTest tests[] = {WORLD_TEST(keeps_its_last_ticks), WORLD_TEST(is_not_changed_through_a_likeness),
                                     WORLD_TEST(shows_one_past_at_a_time), WORLD_TEST(outlives_its_world)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
