/* Asserts on the core's own logic. They stand behind the argument checks: what a caller gets wrong is an error. */
#ifndef CC_GEOMETRY_INVARIANTS_H
#define CC_GEOMETRY_INVARIANTS_H

#include <assert.h>

/** `assert`, but with NDEBUG the condition is still compiled, and never run. So it cannot go stale, and what only it
 * uses is not reported as unused. */
#ifdef NDEBUG
#define CC_ASSERT(condition) ((void)(0 && (condition)))
#else
#define CC_ASSERT(condition) assert(condition)
#endif

#endif
