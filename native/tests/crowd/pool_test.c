/* The pool's threads really run, and at the same time. */
#include "world_fixture.h"

#include "crowd/pool.h"
#include "world/threads.h"

enum { THREADS = 4, ITEMS = 1000 };

typedef struct meeting {
  cc_monitor monitor;
  int arrived;
  int visits[ITEMS];
} meeting;

/* No range ends until every thread is in one, so with a thread too few the test runs into CTest's limit. */
static void meet(void *context, size_t begin, size_t end) {
  meeting *place = context;
  cc_monitor_enter(&place->monitor);
  place->arrived++;
  cc_monitor_wake(&place->monitor, CC_WORK_POSTED);
  while (place->arrived < THREADS) {
    cc_monitor_wait(&place->monitor, CC_WORK_POSTED);
  }
  cc_monitor_leave(&place->monitor);
  for (size_t i = begin; i < end; i++) {
    place->visits[i]++;
  }
}

static void all_threads_work_at_once_and_each_item_is_done_once(void **state) {
  (void)state;
  cc_pool *pool = cc_pool_new(THREADS, NULL);
  assert_non_null(pool);
  for (int round = 0; round < 10; round++) {
    meeting place = {0};
    cc_monitor_init(&place.monitor);
    cc_pool_run(pool, meet, &place, ITEMS);
    cc_monitor_destroy(&place.monitor);
    for (size_t i = 0; i < ITEMS; i++) {
      assert_int_equal(place.visits[i], 1);
    }
  }
  cc_pool_free(pool);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(all_threads_work_at_once_and_each_item_is_done_once)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
