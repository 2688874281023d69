/* Allocators that count their blocks and fail on request. Linking failing.cpp puts the whole program on them. */
#ifndef CC_TESTS_FAILING_H
#define CC_TESTS_FAILING_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum heap { OUR_HEAP, BULLET_HEAP, LUA_HEAP, HEAP_COUNT } heap;

/** Lets `allowed` more allocations from the heap succeed. Those after them fail, until `stop_failing`. */
void fail_after(heap which, long allowed);

/** Returns whether any allocation has failed. */
bool stop_failing(void);

/** Those of our own code and of Bullet. */
long live_blocks(void);

void *failing_lua_allocator(void *unused, void *block, size_t old_size, size_t new_size);

#ifdef __cplusplus
}
#endif

#endif
