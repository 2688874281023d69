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

/** A rising head against a body. */
typedef struct cc_lift {
  cc_vec3 up;              /**< Of any length. Zero means +Y. */
  cc_vec3 ground_velocity; /**< Speeds are measured against this. */
  double speed;            /**< The character's along `up`, as it met the body. */
  double lifted;           /**< What the last tick's lift left of that speed; 0 if there was none. */
  double mass, force, dt;  /**< As for a push. The force limits only a lift that goes on from the last tick. */
} cc_lift;

/** Shares the character's upward momentum with a dynamic body. `speed` is what the character keeps: 0 when the body
 * cannot be lifted, or has not followed the last lift. */
CC_API bool cc_world_lift(cc_world *world, cc_body *body, const cc_lift *lift, double *speed, cc_error *error);

/** The most bodies that `cc_world_find_touched` gives. */
#define CC_MOST_TOUCHED 32

/** The dynamic bodies, but for its support, that are within `reach` of a character's body. Their order depends on their
 * ids alone, and each `distance` is the gap. */
CC_API bool cc_world_find_touched(const cc_world *world, const cc_body *character, double reach,
                                  cc_hit hits[CC_MOST_TOUCHED], size_t *count, cc_error *error);

/** A character as a step of the world has left it. */
typedef struct cc_struck {
  cc_vec3 ground_velocity; /**< That of what carries it. */
  cc_vec3 velocity;        /**< Its own, relative to that, with its knockback. */
  cc_vec3 knockback;       /**< What is left of the earlier knocks. */
  cc_vec3 push;            /**< That of its `cc_ride`. */
  bool grounded;
  double dt;                   /**< The step's. */
  const cc_squeezes *squeezes; /**< Those of its `cc_ride`, or NULL. */
} cc_struck;

/** Shares out the momentum of the dynamic bodies that ran into a character in the last step, drives on those that
 * it was pushed into, and brakes those that crush it. `knock` is the velocity that the character gains. Call it once,
 * after `cc_ride`. */
CC_API bool cc_world_take_blows(cc_world *world, cc_body *character, const cc_struck *struck, cc_vec3 *knock,
                                cc_error *error);

/** How a character rests on its support. */
typedef struct cc_stand {
  cc_vec3 point;
  cc_vec3 gravity; /**< The part of the character's that the support bears. Zero for none. */
  double dt;       /**< The last step's. */
} cc_stand;

/** Has a character's weight act on its support, if that is dynamic, in the steps to come. Call it once after each. */
CC_API bool cc_world_weigh_character(cc_world *world, cc_body *character, const cc_stand *stand, cc_error *error);

/** Tells a character's body what `cc_ride` found to squeeze it, so that it is not moved out by the wrong side later.
 * NULL is for nothing, as after a teleport. */
CC_API bool cc_world_squeeze_character(cc_world *world, cc_body *character, const cc_squeezes *squeezes,
                                       cc_error *error);

/** Whether light bodies are walls to a character's feet, for it to push, or steps. They are steps until this is
 * called, and should be again while it is blocked. */
CC_API bool cc_world_let_kick(cc_world *world, cc_body *character, bool kicks, cc_error *error);

/** Gives a character its `mass`. Its body then stops the dynamic bodies of up to twice that, except those with these
 * ids, which need not exist yet. Until this is called it stops none. Heavier bodies move on, and `cc_ride` and
 * `cc_resolve` make way. */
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
