/* Steps many characters in one call, on several threads.
 *
 * Results depend on the arguments alone: never on the number of threads, nor on how the work is cut up or ordered. */
#ifndef CHARACTER_CONTROLLER_CROWD_H
#define CHARACTER_CONTROLLER_CROWD_H

#include "character_controller/resolver.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CC_MAX_CROWD 1000000 /**< characters in one step */
#define CC_MAX_THREADS 256

/** The threads and the scratch memory of a step. It holds no characters, and runs one step at a time. */
typedef struct cc_crowd cc_crowd;

/** Does the items from `begin` up to, but without, `end`. It needs 256 KB of stack. */
typedef void cc_job(void *context, size_t begin, size_t end);

/** A host's job system. It cuts 0 to `count` into ranges as it likes, calls `job` once for each, on any threads and in
 * any order, and returns when all are done. A step calls it up to eight times. */
typedef void cc_parallel_for(void *host, cc_job *job, void *context, size_t count);

/** Start from `cc_crowd_defaults`. */
typedef struct cc_crowd_options {
  unsigned threads;              /**< Counting the caller's own. 0 means one for each processor. */
  cc_parallel_for *parallel_for; /**< If given, it runs the work and no thread is started. */
  void *host;                    /**< Passed to `parallel_for`. */
  size_t first_index;            /**< The number by which errors name the first character. */
} cc_crowd_options;

/** What a character's last step did. */
enum {
  CC_CROWD_GROUNDED = 1, /**< It stands on walkable ground. The next step reads this one. */
  CC_CROWD_SLIDING = 2,  /**< It is on ground too steep to stand on. */
  CC_CROWD_BLOCKED = 4,  /**< Walls or other characters cancelled its horizontal move. */
  CC_CROWD_BONKED = 8    /**< Its head hit something. */
};

/** The caller's arrays, of `count` elements each, which must not overlap. `cc_move` describes the vectors. */
typedef struct cc_crowd_arrays {
  size_t count;
  cc_vec3 *positions, *velocities;
  const cc_vec3 *move_inputs;
  uint8_t *flags;
} cc_crowd_arrays;

CC_API cc_crowd_options cc_crowd_defaults(void);

/** `options` may be NULL. */
CC_API cc_crowd *cc_crowd_new(const cc_crowd_options *options, cc_error *error);

/** Joins the threads. `crowd` may be NULL. */
CC_API void cc_crowd_free(cc_crowd *crowd);

/** Runs one tick for every character, and updates the positions, velocities and flags in place.
 *
 * Without `blocking` each gets the very result of `cc_resolve`, but stops at CC_MAX_COORDINATE. With it they are solid
 * to each other, and the step allocates when the count is higher than ever before. A step that returns false has
 * changed nothing, and `error` names the character. `filter` may be NULL. Nothing may change the world meanwhile. */
CC_API bool cc_crowd_step(cc_crowd *crowd, const cc_world *world, const cc_config *config, const cc_filter *filter,
                          const cc_crowd_arrays *arrays, bool blocking, double dt, cc_error *error);

#ifdef __cplusplus
}
#endif

#endif
