#include "crowd/pool.h"

#include "geometry/invariants.h"
#include "world/error.h"
#include "world/threads.h"

#include <stdlib.h>

/* Fewer items are done sooner than a thread wakes. */
enum { LEAST_RANGE = 16 };

/* A thread takes its share of what is left in this many ranges. Fewer: one slow range keeps the others waiting. More:
 * the threads queue for the lock. */
enum { RANGES_PER_SHARE = 4 };

struct cc_pool {
  cc_monitor monitor;
  cc_job *job;
  void *context;
  size_t count, taken, done;
  bool closing;
  size_t worker_count;
  cc_thread workers[CC_MAX_THREADS];
};

/* Ranges shrink as the work runs out, so that the threads end together. Call it inside the monitor. */
static void work(cc_pool *pool) {
  while (pool->taken < pool->count) {
    size_t begin = pool->taken;
    size_t left = pool->count - begin;
    size_t length = left / (RANGES_PER_SHARE * (pool->worker_count + 1)) + LEAST_RANGE;
    length = length < left ? length : left;
    pool->taken += length;
    cc_monitor_leave(&pool->monitor);
    pool->job(pool->context, begin, begin + length);
    cc_monitor_enter(&pool->monitor);
    pool->done += length;
    CC_ASSERT(pool->done <= pool->taken && pool->taken <= pool->count);
  }
}

static CC_THREAD_MAIN serve(void *argument) {
  cc_pool *pool = argument;
  cc_monitor_enter(&pool->monitor);
  while (!pool->closing) {
    work(pool);
    if (pool->done == pool->count) {
      cc_monitor_wake(&pool->monitor, CC_WORK_DONE);
    }
    cc_monitor_wait(&pool->monitor, CC_WORK_POSTED);
  }
  cc_monitor_leave(&pool->monitor);
  return 0;
}

void cc_pool_run(void *host, cc_job *job, void *context, size_t count) {
  cc_pool *pool = host;
  if (pool->worker_count == 0 || count <= LEAST_RANGE) {
    job(context, 0, count);
    return;
  }
  cc_monitor_enter(&pool->monitor);
  CC_ASSERT(pool->done == pool->count && !pool->closing);
  pool->job = job;
  pool->context = context;
  pool->count = count;
  pool->taken = pool->done = 0;
  cc_monitor_wake(&pool->monitor, CC_WORK_POSTED);
  work(pool);
  while (pool->done < count) {
    cc_monitor_wait(&pool->monitor, CC_WORK_DONE);
  }
  cc_monitor_leave(&pool->monitor);
}

cc_pool *cc_pool_new(unsigned threads, cc_error *error) {
  cc_pool *pool = calloc(1, sizeof *pool);
  if (!pool) {
    cc_fail(error, "out of memory");
    return NULL;
  }
  cc_monitor_init(&pool->monitor);
  long wanted = threads ? (long)threads : cc_processor_count();
  for (long running = 1; running < wanted && running < CC_MAX_THREADS; running++) {
    if (!cc_thread_start(&pool->workers[pool->worker_count], serve, pool)) {
      break; /* A web page may have none to give, and the results are the same. */
    }
    pool->worker_count++;
  }
  return pool;
}

void cc_pool_free(cc_pool *pool) {
  if (!pool) {
    return;
  }
  cc_monitor_enter(&pool->monitor);
  pool->closing = true;
  cc_monitor_wake(&pool->monitor, CC_WORK_POSTED);
  cc_monitor_leave(&pool->monitor);
  for (size_t i = 0; i < pool->worker_count; i++) {
    cc_thread_join(pool->workers[i]);
  }
  cc_monitor_destroy(&pool->monitor);
  free(pool);
}
