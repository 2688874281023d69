/* The built-in job system: threads that sleep between steps. */
#ifndef CC_CROWD_POOL_H
#define CC_CROWD_POOL_H

#include "character_controller/crowd.h"

typedef struct cc_pool cc_pool;

/** `threads` counts the caller's, and 0 means one for each processor. It does with as many as the system gives. */
cc_pool *cc_pool_new(unsigned threads, cc_error *error);
void cc_pool_free(cc_pool *pool);

/** Its host is a pool. The calling thread works too. */
cc_parallel_for cc_pool_run;

#endif
