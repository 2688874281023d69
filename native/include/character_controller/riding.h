/* What moving bodies do to a character. Call `cc_ride` after the world's step and before `cc_resolve`. It is pure. */
#ifndef CHARACTER_CONTROLLER_RIDING_H
#define CHARACTER_CONTROLLER_RIDING_H

#include "character_controller/pushing.h"
#include "character_controller/resolver.h"
#include "character_controller/world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cc_rider {
  cc_vec3 position;         /**< The feet, before the step. */
  const cc_body *support;   /**< What they stood on or held. NULL in the air, and if its stamp has changed since. */
  cc_vec3 support_position; /**< The support's pose before the step. */
  cc_quat support_rotation;
  bool paused; /**< The world has not stepped since the last call, so its last step pushes nobody again. */
  /** For one in the air: how far the velocity that it left its support with takes it, which may be zero. Then even
   * the slowest kinematic body pushes it here, which `struck` then reports. May be NULL. */
  const cc_vec3 *drift;
  bool holds; /**< It holds the support, which so carries it even if its filter passes through that body. */
} cc_rider;

typedef struct cc_ride_result {
  cc_vec3 delta;
  double turn;          /**< Degrees that the support turned about the character's up. */
  cc_hit crusher;       /**< What squeezes it by more than its skin; `distance` is the depth. */
  cc_vec3 held_back;    /**< What obstacles added to the carry by holding it back. */
  cc_vec3 push;         /**< The part of `delta` that was no carry. */
  cc_vec3 struck;       /**< The part of `push` that kinematic bodies swept it along. The rest only made room. */
  cc_squeezes squeezes; /**< For `cc_world_squeeze_character`. */
} cc_ride_result;

/** Carries a character with its support, and pushes it ahead of moving bodies however fast they are. Bodies that
 * stand still stop both, and characters stop a carry unless `cc_world_support_character` has them move along. A dynamic
 * support carries without turning, so that a ball does not throw its rider. */
CC_API bool cc_ride(const cc_world *world, const cc_config *config, const cc_filter *filter, const cc_rider *rider,
                    cc_ride_result *result, cc_error *error);

#ifdef __cplusplus
}
#endif

#endif
