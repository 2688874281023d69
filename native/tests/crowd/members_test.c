/* Crowds in a world: the queries that meet them, and the platforms that carry them. */
#include "character_controller/queries.h"
#include "fixture.h"

static const cc_vec3 EAST = {1, 0, 0};

static cc_body *shown(cc_world *world, people *p) {
  cc_config config = cc_config_defaults();
  cc_crowd_arrays arrays = arrays_of(p);
  cc_body *horde = cc_world_add_crowd(world, "horde", NULL);
  assert_non_null(horde);
  assert_true(cc_world_show_crowd(world, horde, &config, 1, UINT32_MAX, &arrays, NULL));
  return horde;
}

static uint32_t first_along(const cc_world *world, double z) {
  cc_hit hit = cast(world, cc_vec(-50, 1, z), EAST, 100);
  return hit.body ? cc_body_member_index(hit.body) : 0;
}

static void queries_meet_the_members_that_are_shown(void **state) {
  people p;
  line_up(&p, 200, zero);
  cc_body *horde = shown(*state, &p);
  assert_ptr_equal(cc_world_find(*state, "horde", 5), horde);
  assert_int_equal(cc_world_body_count(*state), 0);
  cc_hit hits[16];
  size_t count = 0;
  assert_true(cc_world_raycast_all(*state, cc_vec(-50, 1, 0), EAST, 100, NULL, hits, COUNT(hits), &count, NULL));
  assert_int_equal(count, 10);
  for (size_t i = 0; i < count; i++) {
    assert_string_equal(cc_body_id(hits[i].body), "horde");
    assert_int_equal(cc_body_member_index(hits[i].body), 101 + i);
  }
  cc_filter filter = cc_filter_defaults();
  filter.self = horde;
  assert_true(cc_world_raycast_all(*state, cc_vec(-50, 1, 0), EAST, 100, &filter, hits, COUNT(hits), &count, NULL));
  assert_int_equal(count, 0);
  cc_world_remove(*state, horde);
  assert_int_equal(first_along(*state, 0), 101);
  cc_world_remove_crowd(*state, horde);
  assert_int_equal(first_along(*state, 0), 0);
  assert_null(cc_world_find(*state, "horde", 5));
}

static void one_member_is_shown_alone(void **state) {
  people p;
  line_up(&p, 20, zero);
  cc_body *horde = shown(*state, &p);
  p.positions[4] = cc_vec(0, 0, 30);
  p.positions[20] = cc_vec(0, 0, 40);
  p.count = 21;
  cc_crowd_arrays arrays = arrays_of(&p);
  assert_true(cc_world_show_member(*state, horde, &arrays, 4, NULL));
  assert_int_equal(first_along(*state, 30), 5);
  assert_int_equal(first_along(*state, 40), 21);
  arrays.count = 10;
  assert_true(cc_world_show_member(*state, horde, &arrays, 10, NULL));
  assert_int_equal(first_along(*state, 40), 0);
}

static void bad_input_changes_nothing(void **state) {
  people p;
  line_up(&p, 20, zero);
  cc_body *horde = shown(*state, &p);
  cc_config config = cc_config_defaults();
  cc_crowd_arrays arrays = arrays_of(&p);
  cc_error error;
  assert_null(cc_world_add_crowd(*state, "horde", &error));
  assert_non_null(strstr(error.message, "duplicate id"));
  assert_null(cc_world_add_crowd(*state, NULL, NULL));
  cc_body *crate = add(*state, cube(cc_vec(0, 9, 0), CC_MOTION_STATIC));
  assert_false(cc_world_show_crowd(*state, crate, &config, 1, 1, &arrays, NULL));
  p.positions[10].z = NAN;
  assert_false(cc_world_show_crowd(*state, horde, &config, 1, 1, &arrays, &error));
  assert_non_null(strstr(error.message, "positions[10]"));
  assert_false(cc_world_show_member(*state, horde, &arrays, 10, NULL));
  assert_false(cc_crowd_put(*state, &config, NULL, &arrays, 10, NULL));
  assert_false(cc_crowd_put(*state, &config, NULL, &arrays, 20, NULL));
  assert_int_equal(first_along(*state, 0), 11);
}

/* Returns where the first ends up. */
static cc_vec3 ride(cc_world *world, people *p, unsigned threads, bool with_rides) {
  cc_body *deck = add(world, box(cc_vec(0, -0.5, 0), cc_vec(40, 1, 40), CC_MOTION_KINEMATIC));
  assert_true(cc_world_set_velocity(world, deck, cc_vec(3, 0, 0), zero, NULL));
  line_up(p, 100, zero);
  cc_crowd *crowd = with_threads(threads);
  cc_config config = cc_config_defaults();
  cc_crowd_arrays arrays = arrays_of(p);
  arrays.rides = with_rides ? arrays.rides : NULL;
  for (size_t i = 0; i < p->count; i++) {
    assert_true(cc_crowd_put(world, &config, NULL, &arrays, i, NULL));
    p->inputs[i].x = (double)(i % 10 % 4);
  }
  for (size_t tick = 0; tick < 60; tick++) {
    jump_in_turns(p, tick + 1, 8);
    assert_true(cc_world_step(world, TICK, NULL));
    assert_true(cc_crowd_step(crowd, world, &config, NULL, &arrays, true, TICK, NULL));
  }
  cc_crowd_free(crowd);
  cc_world_remove(world, deck);
  return p->positions[0];
}

static void a_deck_carries_those_with_rides_on_any_threads(void **state) {
  people alone;
  people shared;
  assert_at(ride(*state, &alone, 1, false), cc_vec(-4.5, 0, -5), 1e-6);
  assert_at(ride(*state, &alone, 1, true), cc_vec(-1.5, 0, -5), 1e-6);
  ride(*state, &shared, 4, true);
  assert_memory_equal(alone.positions, shared.positions, sizeof alone.positions);
}

int main(void) {
  const struct CMUnitTest tests[] = {WORLD_TEST(queries_meet_the_members_that_are_shown),
                                     WORLD_TEST(one_member_is_shown_alone), WORLD_TEST(bad_input_changes_nothing),
                                     WORLD_TEST(a_deck_carries_those_with_rides_on_any_threads)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
