/* The crowd's public functions, their checks, and the step without blocking. */
#include "crowd/pool.h"
#include "crowd/tick.h"
#include "resolver/passes.h"
#include "world/error.h"

#include <stdlib.h>

struct cc_crowd {
  cc_crowd_options options;
  cc_pool *pool; /* NULL with a host's job system. */
  cc_grid grid;
};

cc_crowd_options cc_crowd_defaults(void) {
  return (cc_crowd_options){0};
}

cc_crowd *cc_crowd_new(const cc_crowd_options *options, cc_error *error) {
  cc_crowd made = {.options = options ? *options : cc_crowd_defaults()};
  if (!cc_check_range("threads", made.options.threads, 0, CC_MAX_THREADS, error)) {
    return NULL;
  }
  if (!made.options.parallel_for) {
    made.options.parallel_for = cc_pool_run;
    made.options.host = made.pool = cc_pool_new(made.options.threads, error);
    if (!made.pool) {
      return NULL;
    }
  }
  cc_crowd *crowd = malloc(sizeof *crowd);
  if (!crowd) {
    cc_pool_free(made.pool);
    cc_fail(error, "out of memory");
    return NULL;
  }
  *crowd = made;
  return crowd;
}

void cc_crowd_free(cc_crowd *crowd) {
  if (crowd) {
    cc_pool_free(crowd->pool);
    cc_grid_free(&crowd->grid);
    free(crowd);
  }
}

/* At least the length, and NaN if a component is. */
static double taxicab(cc_vec3 v) {
  return fabs(v.x) + fabs(v.y) + fabs(v.z);
}

/* The checks of cc_resolve. */
static bool check_exactly(const cc_crowd_tick *tick, size_t index, cc_error *error) {
  cc_move move = cc_crowd_move_of(tick, index);
  if (!cc_check_move(tick->config, &move, error)) {
    return false;
  }
  cc_mover mover;
  cc_result unused;
  cc_mover_init(&mover, tick->world, tick->config, tick->filter, &move, &unused);
  cc_integrate_input(&mover, tick->config, &move);
  return cc_check_travel(&mover, error);
}

/* One thread does this, so whoever is far from every limit passes at a glance. */
static bool check_characters(const cc_crowd_tick *tick, size_t first_index, cc_error *error) {
  const cc_crowd_arrays *arrays = &tick->arrays;
  double safe_speed = CC_MAX_TRAVEL / cc_max(tick->dt, 1e-3) - taxicab(tick->config->gravity) * tick->dt;
  for (size_t i = 0; i < arrays->count; i++) {
    bool safe = taxicab(arrays->positions[i]) <= CC_MAX_COORDINATE &&
                taxicab(arrays->velocities[i]) + taxicab(arrays->move_inputs[i]) < safe_speed;
    cc_error cause;
    if (!safe && !check_exactly(tick, i, &cause)) {
      return cc_fail(error, "character %zu: %s", first_index + i, cause.message);
    }
  }
  return true;
}

static bool check_arrays(const cc_crowd_arrays *arrays, cc_error *error) {
  return cc_check_range("count", (double)arrays->count, 0, CC_MAX_CROWD, error) &&
         (arrays->count == 0 || (arrays->positions && arrays->velocities && arrays->move_inputs && arrays->flags) ||
          cc_fail(error, "arrays: expected positions, velocities, move_inputs and flags, got NULL for one"));
}

void cc_crowd_move_one(const cc_crowd_tick *tick, size_t index, const cc_extra_solids *extras) {
  cc_move move = cc_crowd_move_of(tick, index);
  cc_result result;
  /* Only one that has just been nudged over the limit of the coordinates can fail. The next step names it. */
  if (!cc_resolve_among(tick->world, extras, tick->config, tick->filter, &move, &result, NULL)) {
    return;
  }
  int footing = result.sliding ? CC_CROWD_SLIDING : CC_CROWD_GROUNDED;
  tick->arrays.positions[index] = cc_add(move.position, result.delta);
  tick->arrays.velocities[index] = result.velocity;
  tick->arrays.flags[index] = (uint8_t)((result.ground.body ? footing : 0) + (result.blocked ? CC_CROWD_BLOCKED : 0) +
                                        (result.ceiling.body ? CC_CROWD_BONKED : 0));
}

static void move_range(void *context, size_t begin, size_t end) {
  CC_ASSERT(begin <= end);
  for (size_t i = begin; i < end; i++) {
    cc_crowd_move_one(context, i, NULL);
  }
}

bool cc_crowd_step(cc_crowd *crowd, const cc_world *world, const cc_config *config, const cc_filter *filter,
                   const cc_crowd_arrays *arrays, bool blocking, double dt, cc_error *error) {
  const cc_crowd_options *options = &crowd->options;
  cc_crowd_tick tick = {world, config, filter, *arrays, dt};
  if (!check_arrays(arrays, error) || !cc_config_check(config, error) || !cc_check_range("dt", dt, 0, DBL_MAX, error) ||
      !check_characters(&tick, options->first_index, error)) {
    return false;
  }
  if (arrays->count == 0 || (blocking && dt == 0)) {
    return true;
  }
  if (!blocking) {
    options->parallel_for(options->host, move_range, &tick, arrays->count);
    return true;
  }
  if (!cc_grid_resize(&crowd->grid, arrays->count)) {
    return cc_fail(error, "out of memory");
  }
  cc_crowd_move_blocking(&tick, &crowd->grid, options->parallel_for, options->host);
  return true;
}
