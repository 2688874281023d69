/* Characters and dynamic bodies. These calls change the world, so they are apart from the resolver. */
#ifndef CHARACTER_CONTROLLER_PUSHING_H
#define CHARACTER_CONTROLLER_PUSHING_H

#include "character_controller/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The most bodies that squeeze one character at a time. */
#define CC_MOST_SQUEEZES 4

/** A body that is in a character, who has no room to give way. */
typedef struct cc_squeeze {
  const cc_body *body;
  cc_vec3 point, normal; /**< The plane that it presses with, in its own frame. */
  double depth;          /**< How far the capsule reaches behind that plane. */
} cc_squeeze;

typedef struct cc_squeezes {
  int count;
  cc_squeeze items[CC_MOST_SQUEEZES];
} cc_squeezes;

typedef struct cc_push {
  cc_vec3 normal;          /**< The wall hit's, pointing at the character. */
  cc_vec3 up;              /**< Of any length. Zero means +Y. */
  cc_vec3 velocity;        /**< What the character wanted, relative to its ground. */
  cc_vec3 ground_velocity; /**< Speeds are measured against this. */
  double mass, force, dt;  /**< The character's kg, the most newtons, and the seconds that they act for. */
  cc_body *pusher; /**< The character's body, or NULL. In the next step it does not pin the body that it pushed. */
} cc_push;

typedef struct cc_push_result {
  cc_vec3 direction; /**< Of unit length, across `up`. Zero when there was nothing to push, or no way to. */
  double speed;      /**< The body's along `direction`, before the push. */
} cc_push_result;

/** Raises a dynamic body's speed along the push toward `speed * mass / (mass + its mass)`, where `speed` is the
 * character's along the push. It never lowers that speed and never turns the body. Other bodies are left alone. */
CC_API bool cc_world_push(cc_world *world, cc_body *body, const cc_push *push, cc_push_result *result, cc_error *error);

/** Makes a character's body stop the dynamic bodies of up to `mass` kg, except those with these ids, which need not
 * exist yet. Until this is called it stops none. Heavier bodies move on, and `cc_ride` and `cc_resolve` make way. */
CC_API bool cc_world_brace_character(cc_world *world, cc_body *character, double mass, const char *const *ignore,
                                     size_t ignore_count, cc_error *error);

/** Names what a character stands on; NULL for nothing. It does not stop that body, and meets others at its speed. */
CC_API bool cc_world_support_character(cc_world *world, cc_body *character, const char *support, cc_error *error);

/** For an engine: whether `body` collides with `character` in the next step, given that their groups and masks do. */
CC_API bool cc_character_stops(const cc_body *character, const cc_body *body);

#ifdef __cplusplus
}
#endif

#endif
