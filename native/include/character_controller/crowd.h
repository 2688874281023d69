/* Steps many characters in one call, on several threads, shows them to a world's queries, and saves them.
 *
 * Results depend on the arguments alone: never on the number of threads, nor on how the work is cut up or ordered. */
#ifndef CHARACTER_CONTROLLER_CROWD_H
#define CHARACTER_CONTROLLER_CROWD_H

#include "character_controller/resolver.h"
#include "character_controller/world.h"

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
 * any order, and returns when all are done. A step calls it up to nine times. */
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
  CC_CROWD_BONKED = 8,   /**< Its head hit something. */
  CC_CROWD_CARRIED = 16, /**< Its ride holds what carries it. The next step reads this one too, */
  CC_CROWD_PUT = 32      /**< and this: it has been put on that body, and has not moved yet. */
};

/** What steps keep of the platform or the belt that carries a character. It starts as zero, and goes with its character
 * and its flags to another index. */
typedef struct cc_crowd_ride {
  uint64_t support;   /**< A hash of the id of the body that it stands on, or has left. 0 for none. */
  uint64_t placement; /**< How many bodies the world had placed then. One that it has placed since carries nobody. */
  uint64_t steps;     /**< How many steps the world had taken. */
  cc_vec3 position;   /**< The support's pose then. */
  cc_quat rotation;
  cc_vec3 velocity;  /**< In the air: that which it left the support with. Its own velocity is relative to this, */
  cc_vec3 belt;      /**< and to this, which is the part that a belt gave. */
  uint32_t triangle; /**< Under its feet. */
} cc_crowd_ride;

/** The caller's arrays, of `count` elements each, which must not overlap. `cc_move` describes the vectors. */
typedef struct cc_crowd_arrays {
  size_t count;
  cc_vec3 *positions, *velocities;
  const cc_vec3 *move_inputs;
  uint8_t *flags;
  cc_crowd_ride *rides; /**< If it is NULL, nothing carries the characters, and fast bodies do not push them. */
} cc_crowd_arrays;

/** Resets the flags and the ride of a character that is new, or has been given another position. Any platform under its
 * feet carries it from now on. With flags of zero instead, that begins once a step has found the ground. */
CC_API bool cc_crowd_put(const cc_world *world, const cc_config *config, const cc_filter *filter,
                         const cc_crowd_arrays *arrays, size_t index, cc_error *error);

CC_API cc_crowd_options cc_crowd_defaults(void);

/** `options` may be NULL. */
CC_API cc_crowd *cc_crowd_new(const cc_crowd_options *options, cc_error *error);

/** Joins the threads. `crowd` may be NULL. */
CC_API void cc_crowd_free(cc_crowd *crowd);

/** Runs one tick for every character, and updates the positions, velocities, flags and rides in place.
 *
 * Each is first carried and pushed, as by `cc_ride`, and its velocity is relative to what carries it. Without
 * `blocking` it then gets the very result of `cc_resolve`, but stops at CC_MAX_COORDINATE. With it they are solid
 * to each other, and the step allocates when the count is higher than ever before. A step that returns false has
 * changed nothing, and `error` names the character. `filter` may be NULL. Nothing may change the world meanwhile. */
CC_API bool cc_crowd_step(cc_crowd *crowd, const cc_world *world, const cc_config *config, const cc_filter *filter,
                          const cc_crowd_arrays *arrays, bool blocking, double dt, cc_error *error);

/** Gives a crowd an id in a world, and returns the body that stands for it. Queries meet the members that it is shown,
 * as characters. `cc_world_find` gives this body, though it is not among the world's numbered ones, and a filter that
 * has it as `self` or in `ignore` sees none of the members: make it the `self` of the crowd's own steps. */
CC_API cc_body *cc_world_add_crowd(cc_world *world, const char *id, cc_error *error);

/** Freeing the world does this too. It does nothing for NULL, or for a script's crowd, which the script closes. */
CC_API void cc_world_remove_crowd(cc_world *world, cc_body *crowd);

/** Shows the world all the members, with the size and the `up` of `config` and with this group and mask. Call it after
 * each step. It allocates when the count is higher than ever before, and the bodies of earlier hits are then gone. */
CC_API bool cc_world_show_crowd(cc_world *world, cc_body *crowd, const cc_config *config, uint32_t group, uint32_t mask,
                                const cc_crowd_arrays *arrays, cc_error *error);

/** The same in a time that does not grow with the crowd, when the count has changed, or one character has been put
 * somewhere else. It shows the new ones, and the one at `index` unless that is past the last. */
CC_API bool cc_world_show_member(cc_world *world, cc_body *crowd, const cc_crowd_arrays *arrays, size_t index,
                                 cc_error *error);

/** For the body of a hit: which member of its crowd it is, from 1. 0 for any other body. */
CC_API uint32_t cc_body_member_index(const cc_body *body);

/** Writes the characters as bytes that are the same on every machine, and returns how many that takes. It writes
 * nothing unless `capacity` is enough, so call it with 0 first. */
CC_API size_t cc_crowd_save(const cc_world *world, const cc_crowd_arrays *arrays, void *bytes, size_t capacity);

/** Checks all of a save, and gives the number of its characters. */
CC_API bool cc_crowd_check_save(const void *bytes, size_t size, size_t *count, cc_error *error);

/** Reads a save into arrays that have its count and have rides. `move_inputs` is the arrays' own, to be written. */
CC_API bool cc_crowd_load(const cc_world *world, const cc_crowd_arrays *arrays, cc_vec3 *move_inputs, const void *bytes,
                          size_t size, cc_error *error);

#ifdef __cplusplus
}
#endif

#endif
