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

enum { BOXES = 24, KEPT_TICKS = 5 };

/* Each box has a lane of its own, and a height that is ABSENT while it is out of the world. */
static const double ABSENT = -1;

static cc_body *find_box(cc_world *world, int number, char id[2]) {
  id[0] = (char)('a' + number);
  id[1] = '\0';
  return cc_world_find(world, id, 1);
}

static void put_box(cc_world *world, int number, double height) {
  char id[2];
  cc_body *body = find_box(world, number, id);
  cc_body_def def = cube(cc_vec(2 * number, height, 0), number % 2 ? CC_MOTION_KINEMATIC : CC_MOTION_STATIC);
  def.id = id;
  def.rollback = true;
  if (height == ABSENT) {
    cc_world_remove(world, body);
  } else if (body) {
    assert_true(cc_world_set_transform(world, body, def.position, unturned, NULL));
  } else {
    add(world, def);
  }
}

static void count_visit(void *count, const cc_body *body) {
  (void)body;
  ++*(int *)count;
}

static void assert_shows(cc_world *world, const double heights[BOXES]) {
  int present = 0, visited = 0;
  for (int number = 0; number < BOXES; number++) {
    char id[2];
    const cc_body *body = find_box(world, number, id);
    assert_within(body ? cc_body_position(body).y : ABSENT, heights[number], 0);
    assert_ptr_equal(cast(world, cc_vec(2 * number, 20, 0), down, 30).body, body);
    present += body != NULL;
  }
  cc_world_visit_bodies(world, &(cc_reach){.half = {99, 99, 99}}, NULL, count_visit, &visited);
  assert_int_equal(visited, present);
}

static void shows_bodies_that_seldom_change_as_they_were(void **state) {
  enum { TICKS = 400 };
  static double heights[TICKS + 1][CC_PHASES][BOXES];
  double now[BOXES] = {0};
  for (int number = 0; number < BOXES; number++) {
    put_box(*state, number, 0);
  }
  cc_past *past = cc_past_new(KEPT_TICKS);
  for (int64_t tick = 1; tick <= TICKS; tick++) {
    for (int phase = 0; phase < CC_PHASES; phase++) {
      if (between(0, 1) < 0.2) {
        int number = (int)between(0, BOXES);
        now[number] = between(0, 1) < 0.2 ? ABSENT : between(0, 9);
        put_box(*state, number, now[number]);
      }
      memcpy(heights[tick][phase], now, sizeof now);
      assert_true(cc_past_keep(past, *state, tick, (cc_phase)phase));
    }
    int64_t first, last;
    cc_past_span(past, &first, &last);
    for (int64_t shown = first; shown <= last; shown++) {
      for (int phase = 0; phase < CC_PHASES; phase++) {
        assert_true(cc_world_show(*state, past, (cc_moment){.tick = shown, .phase = (cc_phase)phase}, NULL));
        assert_shows(*state, heights[shown][phase]);
      }
    }
    cc_world_show_present(*state);
    tick -= last > first + 2 && between(0, 1) < 0.1 ? 2 : 0; /* As after a restore. */
  }
  cc_past_free(past);
}

/* The box is moved behind the world's back, which only a past that read it again would notice. */
static void does_not_read_a_still_body_again(void **state) {
  add_cart(*state);
  cc_body *still = add(*state, cube(cc_vec(0, 5, 0), CC_MOTION_KINEMATIC));
  cc_past *past = run(*state, 3, 3);
  still->position.y = 6;
  for (int phase = 0; phase < CC_PHASES; phase++) {
    assert_true(cc_past_keep(past, *state, 4, (cc_phase)phase));
  }
  assert_true(cc_world_show(*state, past, after(4), NULL));
  assert_within(cc_body_position(cc_world_find(*state, still->id, still->id_length)).y, 5, 0);
  cc_world_show_present(*state);
  cc_past_free(past);
}

static void hands_a_visitor_only_what_is_in_reach(void **state) {
  for (int number = 0; number < BOXES; number++) {
    put_box(*state, number, 0);
  }
  cc_past *past = run(*state, 3, 3);
  for (int64_t tick = 1; tick <= 3; tick++) { /* The first is a full frame, and the others inherit from it. */
    assert_true(cc_world_show(*state, past, after(tick), NULL));
    int count = 0;
    cc_past_visit(past, &(cc_reach){{10, 5, 0}, {0, 0, 0}, {0, -9, 0}}, NULL, count_visit, &count);
    assert_int_equal(count, 1);
  }
  cc_world_show_present(*state);
  cc_past_free(past);
}

int main(void) {
  const struct CMUnitTest tests[] = {WORLD_TEST(keeps_its_last_ticks),
                                     WORLD_TEST(is_not_changed_through_a_likeness),
                                     WORLD_TEST(shows_one_past_at_a_time),
                                     WORLD_TEST(outlives_its_world),
                                     WORLD_TEST(shows_bodies_that_seldom_change_as_they_were),
                                     WORLD_TEST(does_not_read_a_still_body_again),
                                     WORLD_TEST(hands_a_visitor_only_what_is_in_reach)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
