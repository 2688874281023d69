/* The crowd's public functions, their checks, and the step without blocking. */
#include "crowd/pool.h"
#include "crowd/riding.h"
#include "resolver/passes.h"
#include "world/error.h"
#include "world/pose.h"

#include <stdlib.h>

/* m in one step. The rest of what a resolve may travel is left for gravity and the move input. */
static const double LONGEST_FALL = CC_MAX_TRAVEL / 2;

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

/* On its way to the edge of the world a character gains a speed that a long step could not take. */
static cc_vec3 with_fall_limited(const cc_crowd_tick *tick, cc_vec3 velocity) {
  cc_vec3 travel = cc_scale(velocity, tick->dt);
  if (CC_USUALLY(!(taxicab(travel) > LONGEST_FALL))) {
    return velocity;
  }
  cc_vec3 down = cc_unit_or(tick->config->gravity, cc_vec(0, 0, 0));
  double excess = cc_dot(travel, down) - LONGEST_FALL;
  return excess > 0 && isfinite(excess) ? cc_add_scaled(velocity, down, -excess / tick->dt) : velocity;
}

inline cc_move cc_crowd_move_of(const cc_crowd_tick *tick, size_t index) {
  CC_ASSERT(index < tick->arrays.count);
  const cc_crowd_arrays *arrays = &tick->arrays;
  return (cc_move){.position = arrays->positions[index],
                   .velocity = with_fall_limited(tick, arrays->velocities[index]),
                   .move_input = arrays->move_inputs[index],
                   .grounded = (arrays->flags[index] & CC_CROWD_GROUNDED) != 0,
                   .dt = tick->dt};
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

bool cc_check_crowd_arrays(const cc_crowd_arrays *arrays, cc_error *error) {
  return cc_check_range("count", (double)arrays->count, 0, CC_MAX_CROWD, error) &&
         (arrays->count == 0 || (arrays->positions && arrays->velocities && arrays->move_inputs && arrays->flags) ||
          cc_fail(error, "arrays: expected positions, velocities, move_inputs and flags, got NULL for one"));
}

/* A frame of its own, as the carry before it has a mover too, and the stack has room for one. */
static CC_NEVER_INLINE bool resolve_among(const cc_crowd_tick *tick, const cc_extra_solids *extras, const cc_move *move,
                                          cc_result *result) {
  cc_mover mover;
  mover.limits = tick->limits;
  cc_mover_start(&mover, tick->world, tick->config, tick->filter, move, result);
  mover.scene.view.extras = extras;
  return cc_run_passes(&mover, tick->config, move, NULL);
}

void cc_crowd_move_one(const cc_crowd_tick *tick, size_t index, const cc_extra_solids *extras) {
  cc_move move = cc_crowd_move_of(tick, index);
  cc_result result;
  cc_carry carry;
  if (tick->riding) {
    cc_crowd_begin_carried_move(tick, index, &move, &carry);
  }
  /* The move has been checked. Making room changes only its position, and a belt is held to a speed that fits. */
  if (!resolve_among(tick, extras, &move, &result)) {
    return;
  }
  int footing = result.sliding ? CC_CROWD_SLIDING : CC_CROWD_GROUNDED;
  cc_vec3 goal = cc_add(move.position, result.delta);
  cc_vec3 feet = tick->arrays.positions[index] = cc_within_world(goal);
  /* At the edge of the world it stops, or its speed would grow until no step could take it. */
  tick->arrays.velocities[index] =
      cc_vec(feet.x == goal.x ? result.velocity.x : 0, feet.y == goal.y ? result.velocity.y : 0,
             feet.z == goal.z ? result.velocity.z : 0);
  /* A step of no time leaves a ride as it is. */
  bool carried = tick->riding ? cc_crowd_end_carried_move(tick, index, &carry, &result)
                              : (tick->arrays.flags[index] & CC_CROWD_CARRIED) != 0;
  tick->arrays.flags[index] = (uint8_t)((result.ground.body ? footing : 0) + (result.blocked ? CC_CROWD_BLOCKED : 0) +
                                        (result.ceiling.body ? CC_CROWD_BONKED : 0) + (carried ? CC_CROWD_CARRIED : 0));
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
  cc_crowd_tick tick = {.world = world, .config = config, .filter = filter, .arrays = *arrays, .dt = dt};
  if (!cc_check_crowd_arrays(arrays, error) || !cc_config_check(config, error) ||
      !cc_check_range("dt", dt, 0, DBL_MAX, error) || !check_characters(&tick, options->first_index, error)) {
    return false;
  }
  if (arrays->count == 0 || (blocking && dt == 0)) {
    return true;
  }
  if (blocking && !cc_grid_resize(&crowd->grid, arrays->count)) {
    return cc_fail(error, "out of memory");
  }
  cc_limits_init(&tick.limits, config);
  tick.riding = cc_crowd_may_ride(&tick);
  if (tick.riding) {
    options->parallel_for(options->host, cc_crowd_carry, &tick, arrays->count);
  }
  if (blocking) {
    cc_crowd_move_blocking(&tick, &crowd->grid, options->parallel_for, options->host);
  } else {
    options->parallel_for(options->host, move_range, &tick, arrays->count);
  }
  return true;
}
