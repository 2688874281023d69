/* One tick of a crowd: the arguments of `cc_crowd_step`, once they have been checked. */
#ifndef CC_CROWD_TICK_H
#define CC_CROWD_TICK_H

#include "character_controller/crowd.h"
#include "crowd/grid.h"
#include "resolver/mover.h"

typedef struct cc_crowd_tick {
  const cc_world *world;
  const cc_config *config;
  const cc_filter *filter;
  cc_crowd_arrays arrays;
  double dt;
  cc_limits limits; /* Those of the config, worked out once for all. */
  bool riding;      /* Whether anything may carry or push a character. If not, the rides are left alone. */
} cc_crowd_tick;

/** Whether the count is within its limit, and every array but the rides is there. */
bool cc_check_crowd_arrays(const cc_crowd_arrays *arrays, cc_error *error);

cc_move cc_crowd_move_of(const cc_crowd_tick *tick, size_t index);

/** Resolves one character and stores the result. `extras` may be NULL. */
void cc_crowd_move_one(const cc_crowd_tick *tick, size_t index, const cc_extra_solids *extras);

/** The body that a character moves along with; 0 for none. */
static inline uint64_t cc_crowd_support_key(const cc_crowd_arrays *arrays, size_t index) {
  return arrays->rides && (arrays->flags[index] & CC_CROWD_CARRIED) ? arrays->rides[index].support : 0;
}

/** Moves the characters as solids. `grid` has been resized for them. */
void cc_crowd_move_blocking(const cc_crowd_tick *tick, cc_grid *grid, cc_parallel_for *parallel_for, void *host);

#endif
