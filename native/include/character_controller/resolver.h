/* Moves an upright capsule through a world.
 *
 * Every function here is pure: it changes no argument, allocates nothing, and gives bit-equal results for equal
 * arguments in an equal world. A call that returns false has filled `error`, which names the argument as Lua does. */
#ifndef CHARACTER_CONTROLLER_RESOLVER_H
#define CHARACTER_CONTROLLER_RESOLVER_H

#include "character_controller/types.h"

#ifdef __cplusplus
extern "C" {
#endif

/** An upright plane that the feet stay in. */
typedef struct cc_plane_lock {
  cc_vec3 normal; /**< At right angles to `up`, and of any length. Zero means no plane. */
  cc_vec3 point;
} cc_plane_lock;

/** A character's shape and limits. Start from `cc_config_defaults`. */
typedef struct cc_config {
  double height, radius;       /**< The outer size. */
  double skin_width;           /**< The most that the capsule overlaps a solid. */
  double max_slope_angle;      /**< The steepest walkable ground. */
  double step_height;          /**< The highest step, measured to its top. */
  double ground_snap_distance; /**< How far down a grounded character follows the ground. */
  cc_vec3 gravity;
  double air_control_factor;
  cc_vec3 up;               /**< The capsule's axis, of any length. Zero means +Y. Gravity does not turn with it. */
  bool flat_base;           /**< Stand level with a ledge's top instead of sinking round its edge. */
  bool surface_speed;       /**< Keep the speed along a slope instead of the horizontal speed. */
  double corner_correction; /**< A rise that clips a ceiling's edge by less than this slips past. */
  bool any_rise_jumps;      /**< With a slanted `up`, even a slight upward velocity is a jump, not a planet's curve. */
  bool edge_guard;          /**< Do not walk off a drop that is deeper than a step. */
  cc_plane_lock plane;
} cc_config;

/** One character at the start of a tick. */
typedef struct cc_move {
  cc_vec3 position;   /**< The feet. */
  cc_vec3 velocity;   /**< Last tick's. An upward one is a jump. */
  cc_vec3 move_input; /**< The wanted velocity; its vertical part is ignored. */
  bool grounded;      /**< Last tick's. */
  double dt;
  /** The velocity of what carries the character, to which the two above are relative. NULL leaves that open: in the
   * air it is then the world, and on the ground every wall is taken to move along. */
  const cc_vec3 *frame;
} cc_move;

enum { CC_MOST_BRUSHED = 16 };

/** What a tick did. */
typedef struct cc_result {
  cc_vec3 delta, velocity;
  cc_hit ground, wall, ceiling;
  bool sliding; /**< `ground` is too steep to stand on. */
  bool blocked; /**< Walls cancelled the horizontal move. */
  size_t brushed_count;
  cc_hit brushed[CC_MOST_BRUSHED]; /**< The walls that it met before `wall`, in order. */
} cc_result;

CC_API cc_config cc_config_defaults(void);
CC_API bool cc_config_check(const cc_config *config, cc_error *error);

/** Runs one tick. `filter` may be NULL, here and below. */
CC_API bool cc_resolve(const cc_world *world, const cc_config *config, const cc_filter *filter, const cc_move *move,
                       cc_result *result, cc_error *error);

/** Lowers the capsule by up to `distance` and gives what it comes to rest on; `sliding` says if that is too steep. */
CC_API bool cc_probe_ground(const cc_world *world, const cc_config *config, const cc_filter *filter, cc_vec3 position,
                            double distance, cc_hit *hit, bool *sliding, cc_error *error);

/** Walks the capsule by up to `distance` along the horizontal part of `direction` and gives the first wall. When
 * `grounded` it follows the ground, so slopes and steps are no walls. */
CC_API bool cc_probe_walls(const cc_world *world, const cc_config *config, const cc_filter *filter, cc_vec3 position,
                           cc_vec3 direction, double distance, bool grounded, cc_hit *hit, cc_error *error);

/** Raises the capsule by up to `distance` and gives what its head meets. */
CC_API bool cc_probe_ceiling(const cc_world *world, const cc_config *config, const cc_filter *filter, cc_vec3 position,
                             double distance, cc_hit *hit, cc_error *error);

#ifdef __cplusplus
}
#endif

#endif
