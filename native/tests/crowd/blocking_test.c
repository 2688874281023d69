/* Blocking, judged by comparing every pair after every step. */
#include "crowd/fixture.h"
#include "resolver/parting.h"

/* m. A tenth of the default skin. */
static const double ALLOWED = 1e-3;

static double deepest_pair(const people *p) {
  double deepest = 0;
  for (size_t i = 0; i < p->count; i++) {
    for (size_t j = 0; j < i; j++) {
      cc_vec3 apart = cc_sub(p->positions[i], p->positions[j]);
      apart.y = cc_max(fabs(apart.y) - 1.2, 0);
      deepest = cc_max(deepest, 0.6 - cc_length(apart));
    }
  }
  return deepest;
}

static void assert_clear_of_world(const cc_world *world, const people *p) {
  for (size_t i = 0; i < p->count; i++) {
    cc_capsule capsule = {p->positions[i], 0.3, 1.8, zero};
    cc_hit hit;
    assert_true(cc_world_overlap_capsule(world, &capsule, NULL, &hit, NULL));
    assert_within(hit.body ? hit.distance : 0, 0, ALLOWED);
  }
}

static void rush(const cc_world *world, people *p, cc_vec3 goal, double speed, double jump, size_t ticks) {
  cc_crowd *crowd = with_threads(2);
  for (size_t tick = 0; tick < ticks; tick++) {
    head_for(p, goal, speed);
    jump_in_turns(p, tick, jump);
    step(crowd, world, p, true);
    assert_within(deepest_pair(p), 0, ALLOWED);
    assert_clear_of_world(world, p);
  }
  cc_crowd_free(crowd);
}

static void a_crush_packs_tightly_and_comes_to_rest(void **state) {
  add_floor(*state);
  people p;
  line_up(&p, 100, zero);
  rush(*state, &p, cc_vec(0.1, 0, 0.2), 5, 0, 240);
  people before = p;
  rush(*state, &p, cc_vec(0.1, 0, 0.2), 5, 0, 1);
  double moved = 0;
  for (size_t i = 0; i < p.count; i++) {
    assert_at(p.positions[i], zero, 4.2);
    moved += cc_length(cc_sub(p.positions[i], before.positions[i]));
  }
  assert_within(moved / 100, 0, 0.005);
}

static void a_doorway_lets_them_through(void **state) {
  add_floor(*state);
  add(*state, box(cc_vec(-11.25, 2, 0), cc_vec(20, 4, 0.2), CC_MOTION_STATIC));
  add(*state, box(cc_vec(11.25, 2, 0), cc_vec(20, 4, 0.2), CC_MOTION_STATIC));
  people p;
  line_up(&p, 60, cc_vec(0, 0, 5));
  rush(*state, &p, cc_vec(0, 0, -3), 5, 0, 60); /* They press on the door, and then on the wall. */
  rush(*state, &p, cc_vec(0, 0, -12), 5, 0, 600);
  int through = 0;
  for (size_t i = 0; i < p.count; i++) {
    through += p.positions[i].z < 0;
  }
  assert_in_range(through, 40, 60);
}

static void slopes_jumps_and_speed_make_no_overlap(void **state) {
  add_rough_ground(*state);
  const double speeds[] = {5, 30, 200};
  for (size_t i = 0; i < COUNT(speeds); i++) {
    people p;
    line_up(&p, i == 2 ? 20 : 80, cc_vec(0, 3.2, 0));
    rush(*state, &p, cc_vec(-1, 0, -2), speeds[i], 10, 200);
  }
}

static void a_fast_one_stops_at_a_slow_one(void **state) {
  add_floor(*state);
  cc_crowd *crowd = with_threads(1);
  people p = {.count = 2, .positions = {{-20, 0, 0}}, .inputs = {{3000, 0, 0}}, .flags = {1, 1}};
  step(crowd, *state, &p, true);
  assert_at(p.positions[0], cc_vec(-0.6, 0, 0), ALLOWED);
  assert_at(p.positions[1], zero, ALLOWED);
  assert_int_equal(p.flags[0], CC_CROWD_GROUNDED | CC_CROWD_BLOCKED);
  cc_crowd_free(crowd);
}

static void a_head_is_footing(void **state) {
  add_floor(*state);
  people p = {.count = 2, .positions = {{0, 4, 0}}};
  rush(*state, &p, zero, 0, 0, 60);
  assert_at(p.positions[0], cc_vec(0, 1.8, 0), ALLOWED);
  assert_int_equal(p.flags[0], CC_CROWD_GROUNDED);
  p.velocities[1].y = 7;
  rush(*state, &p, zero, 0, 0, 1);
  assert_true(p.flags[1] & CC_CROWD_BONKED);
}

static void a_heap_parts_beside_a_wall(void **state) {
  add_floor(*state);
  add(*state, box(cc_vec(1, 2, 0), cc_vec(1, 4, 40), CC_MOTION_STATIC));
  cc_crowd *crowd = with_threads(2);
  people p = {.count = 40};
  for (int tick = 0; tick < 400; tick++) {
    people before = p;
    step(crowd, *state, &p, true);
    assert_clear_of_world(*state, &p);
    for (size_t i = 0; i < p.count; i++) {
      assert_at(p.positions[i], before.positions[i], cc_parting_reach(0.3, TICK));
      assert_at(p.velocities[i], zero, 0);
    }
  }
  assert_within(deepest_pair(&p), 0, ALLOWED);
  cc_crowd_free(crowd);
}

static void a_heap_parts_although_it_presses_together(void **state) {
  add_floor(*state);
  cc_crowd *crowd = with_threads(1);
  people p = {.count = 30};
  for (int tick = 0; tick < 600; tick++) {
    head_for(&p, zero, 5);
    step(crowd, *state, &p, true);
  }
  assert_within(deepest_pair(&p), 0, ALLOWED);
  cc_crowd_free(crowd);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WORLD_TEST(a_crush_packs_tightly_and_comes_to_rest),
      WORLD_TEST(a_doorway_lets_them_through),
      WORLD_TEST(slopes_jumps_and_speed_make_no_overlap),
      WORLD_TEST(a_fast_one_stops_at_a_slow_one),
      WORLD_TEST(a_head_is_footing),
      WORLD_TEST(a_heap_parts_beside_a_wall),
      WORLD_TEST(a_heap_parts_although_it_presses_together),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
