/* Freeing shapes on another thread. The sanitizers see to leaks and races. */
#include "world_fixture.h"

#include "world/disposer.h"
#include "world/shared_shape.h"

#include <stdatomic.h>

enum { SIDE = 100 };

static cc_shared_shape *large_shape(void) {
  static const double heights[SIDE * SIDE];
  cc_body_def def = heightfield(heights, COUNT(heights), SIDE, 1);
  cc_shared_shape *shape = cc_shape_new(&def, NULL);
  assert_non_null(shape);
  return shape;
}

typedef struct gate {
  atomic_bool open, passed;
} gate;

static cc_shared_shape *fail_after_gate(void *context, cc_error *error) {
  (void)error;
  gate *at = context;
  while (!atomic_load(&at->open)) {
  }
  atomic_store(&at->passed, true);
  return NULL;
}

static void only_closing_waits_for_an_unfinished_shape(void **state) {
  (void)state;
  gate at = {false, false};
  cc_disposer disposer;
  cc_disposer_open(&disposer);
  cc_disposer_release(&disposer, cc_shape_start_making(CC_SHAPE_MESH, fail_after_gate, &at, NULL));
  cc_disposer_release(&disposer, large_shape());
  cc_disposer_release(&disposer, NULL);
  assert_false(atomic_load(&at.passed));
  atomic_store(&at.open, true);
  cc_disposer_close(&disposer);
  assert_true(atomic_load(&at.passed));
  assert_int_equal(disposer.count, 0);
}

static void a_closed_disposer_starts_no_thread(void **state) {
  (void)state;
  cc_disposer disposer;
  cc_disposer_open(&disposer);
  cc_disposer_close(&disposer);
  cc_disposer_release(&disposer, large_shape());
  assert_false(disposer.started);
}

static void a_large_shape_lasts_until_its_last_body_is_removed(void **state) {
  for (int round = 0; round < 5; round++) {
    cc_body_def def = cc_body_defaults(CC_SHAPE_HEIGHTFIELD);
    def.shared = large_shape();
    cc_body *first = add(*state, def), *second = add(*state, def);
    cc_shape_release(def.shared);
    cc_world_remove(*state, first);
    assert_within(cast(*state, cc_vec(0, 3, 0), down, 9).distance, 3, 0);
    cc_world_remove(*state, second);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(only_closing_waits_for_an_unfinished_shape),
      cmocka_unit_test(a_closed_disposer_starts_no_thread),
      WORLD_TEST(a_large_shape_lasts_until_its_last_body_is_removed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
