/* Which sensors a capsule is in, and how deep, and which it has passed through. */
#ifndef CHARACTER_CONTROLLER_SENSORS_H
#define CHARACTER_CONTROLLER_SENSORS_H

#include "character_controller/world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum cc_depth {
  CC_DEPTH_NONE,
  CC_DEPTH_SHALLOW,  /**< Some of the capsule is inside. Touching is no overlap. */
  CC_DEPTH_MEDIUM,   /**< Its centre is. */
  CC_DEPTH_SUBMERGED /**< Its eyes are. */
} cc_depth;

typedef struct cc_immersion {
  const cc_body *sensor;
  cc_depth depth;
  /** Where the sensor ends, in metres over the feet along `up`. From medium depth on these lie on its surface, on the
   * capsule's axis; at shallow depth they are the ends of its bounds. */
  double top, bottom;
  /** The share of a `cc_way`, from 0 to 1, at which the capsule first touched the sensor. 0 without a way. */
  double met;
} cc_immersion;

/** How a capsule came to where it is. */
typedef struct cc_way {
  cc_vec3 from;           /**< Where its feet were. */
  const cc_body *carrier; /**< It went straight as seen from this body, or from the world if this is NULL. */
  double steps;           /**< How many steps the world took meanwhile. Each is taken to have been like the last. */
  bool only_passed;       /**< Leaves `met` at 0 for the sensors that the capsule is in, which costs less. */
} cc_way;

/** Finds the sensors that a capsule overlaps, of those that pass `filter`, whose `sensors` is not read. The eyes are on
 * the axis, `eye_height` over the feet: from 0 to the capsule's height.
 *
 * A closed mesh holds what it encloses, however it is wound. An open mesh or a heightfield is a sheet: a capsule that
 * crosses it is at shallow depth.
 *
 * `count` is how many there are. The first `capacity` of them go to `found`, in order of the volume of their bounds,
 * the smallest first, and then of id. Allocates nothing. */
CC_API bool cc_world_find_sensors(const cc_world *world, const cc_capsule *capsule, double eye_height,
                                  const cc_filter *filter, cc_immersion *found, size_t capacity, size_t *count,
                                  cc_error *error);

/** The same, and also the sensors that the capsule overlapped anywhere on `way`, which may be NULL. Those that it has
 * left again are at CC_DEPTH_NONE. A sensor that moved is met where it was at the time. */
CC_API bool cc_world_trace_sensors(const cc_world *world, const cc_capsule *capsule, double eye_height,
                                   const cc_way *way, const cc_filter *filter, cc_immersion *found, size_t capacity,
                                   size_t *count, cc_error *error);

#ifdef __cplusplus
}
#endif

#endif
