/* A crowd's step against cc_resolve, across job systems, and on bad input. */
#include "fixture.h"

static void assert_same(const people *a, const people *b) {
  assert_memory_equal(a->positions, b->positions, sizeof a->positions);
  assert_memory_equal(a->velocities, b->velocities, sizeof a->velocities);
  assert_memory_equal(a->flags, b->flags, sizeof a->flags);
}

static void resolve_each(const cc_world *world, people *p) {
  cc_config config = cc_config_defaults();
  for (size_t i = 0; i < p->count; i++) {
    cc_move move = {p->positions[i], p->velocities[i], p->inputs[i], p->flags[i] & CC_CROWD_GROUNDED, TICK, NULL};
    cc_result r;
    assert_true(cc_resolve(world, &config, NULL, &move, &r, NULL));
    p->positions[i] = cc_add(move.position, r.delta);
    p->velocities[i] = r.velocity;
    p->flags[i] = (uint8_t)((r.ground.body && !r.sliding) * CC_CROWD_GROUNDED + r.sliding * CC_CROWD_SLIDING +
                            r.blocked * CC_CROWD_BLOCKED + (r.ceiling.body != NULL) * CC_CROWD_BONKED);
  }
}

static void equals_resolve_without_blocking(void **state) {
  add_rough_ground(*state);
  cc_crowd *crowd = with_threads(3);
  people p;
  line_up(&p, 100, cc_vec(0, 0.1, 0));
  unsigned seen = 0;
  for (size_t tick = 0; tick < 120; tick++) {
    head_for(&p, cc_vec(0, 0, tick < 60 ? -9 : 9), 5);
    jump_in_turns(&p, tick, 7);
    people alone = p;
    resolve_each(*state, &alone);
    step(crowd, *state, &p, false);
    assert_same(&p, &alone);
    for (size_t i = 0; i < p.count; i++) {
      seen |= p.flags[i];
    }
  }
  assert_int_equal(seen, CC_CROWD_GROUNDED | CC_CROWD_SLIDING | CC_CROWD_BLOCKED | CC_CROWD_BONKED);
  cc_crowd_free(crowd);
}

static void run_backwards_in_scraps(void *host, cc_job *job, void *context, size_t count) {
  ++*(int *)host;
  while (count > 0) {
    size_t begin = count - (size_t)between(1, cc_min((double)count, 4));
    job(context, begin, count);
    count = begin;
  }
}

static void run_scene(cc_crowd *crowd, const cc_world *world, bool blocking, people *p) {
  line_up(p, ROOM, cc_vec(0, 0.1, 0));
  p->positions[1] = p->positions[2] = p->positions[0];
  for (size_t tick = 0; tick < 60; tick++) {
    head_for(p, zero, 5);
    p->inputs[tick] = cc_vec(90, 0, 0);
    jump_in_turns(p, tick, 9);
    step(crowd, world, p, blocking);
  }
  cc_crowd_free(crowd);
}

static void results_do_not_depend_on_the_jobs(void **state) {
  add_rough_ground(*state);
  for (int blocking = 0; blocking < 2; blocking++) {
    people wanted;
    people got;
    run_scene(with_threads(1), *state, blocking, &wanted);
    for (unsigned threads = 0; threads < 9; threads += 4) {
      run_scene(with_threads(threads), *state, blocking, &got);
      assert_same(&got, &wanted);
    }
    int calls = 0;
    cc_crowd_options hosted = {.parallel_for = run_backwards_in_scraps, .host = &calls};
    run_scene(cc_crowd_new(&hosted, NULL), *state, blocking, &got);
    assert_same(&got, &wanted);
    assert_in_range(calls, blocking ? 4 * 60 : 60, blocking ? 8 * 60 : 60);
  }
}

static void assert_refused(const cc_world *world, people *p, double dt, const char *message) {
  cc_crowd *crowd = with_threads(2);
  cc_config config = cc_config_defaults();
  cc_crowd_arrays arrays = arrays_of(p);
  people before = *p;
  cc_error error;
  assert_false(cc_crowd_step(crowd, world, &config, NULL, &arrays, true, dt, &error));
  error.message[strlen(message)] = 0;
  assert_string_equal(error.message, message);
  assert_same(p, &before);
  cc_crowd_free(crowd);
}

static void bad_input_changes_nothing(void **state) {
  people p;
  line_up(&p, 50, zero);
  assert_refused(*state, &p, -1, "dt: expected");
  p.velocities[49].x = 1e5;
  assert_refused(*state, &p, TICK, "character 49: vel, moveInput, dt: expected at most 1000 m");
  p.inputs[30].z = NAN;
  assert_refused(*state, &p, TICK, "character 30: moveInput.z: expected");
  p.positions[7].y = -2e6;
  assert_refused(*state, &p, TICK, "character 7: pos.y: expected");
  p.count = CC_MAX_CROWD + 1;
  assert_refused(*state, &p, TICK, "count: expected");
}

int main(void) {
  const struct CMUnitTest tests[] = {WORLD_TEST(equals_resolve_without_blocking),
                                     WORLD_TEST(results_do_not_depend_on_the_jobs),
                                     WORLD_TEST(bad_input_changes_nothing)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
