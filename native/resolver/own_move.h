/* A spawned character's own move: what goes before and after its `cc_resolve`, to keep it within the resolver's limits
 * and along the character's axes. */
#ifndef CC_RESOLVER_OWN_MOVE_H
#define CC_RESOLVER_OWN_MOVE_H

#include "character_controller/resolver.h"
#include "character_controller/world.h"
#include "geometry/vector.h"

/** An air control factor that reaches the wanted velocity in any tick. */
#define CC_FULL_CONTROL 1e9

/** What pulls a character: the world's gravity, unless its tuning has a strength or a vector. */
typedef struct cc_own_gravity {
  enum { CC_GRAVITY_OF_WORLD, CC_GRAVITY_DOWNWARD, CC_GRAVITY_IN_WORLD_SPACE } kind;
  cc_vec3 pull; /**< For the last two. A downward one turns with the character. */
} cc_own_gravity;

/** The one rule by which gravity is chosen. It is along the character's `axes`, which are NULL for the world's. */
cc_vec3 cc_own_gravity_along(const cc_own_gravity *gravity, const cc_world *world, const cc_basis *axes);

typedef struct cc_own_move {
  cc_config config;     /**< Its gravity is along the axes until the move is prepared, */
  cc_move move;         /**< as are these velocities. */
  const cc_basis *axes; /**< NULL for the world's. */
  double max_fall_speed;
  cc_vec3 frame; /**< The velocity of what carries the character, in world space, */
  /** and what obstacles added to that in this tick's carry through the air. The move is made relative to the carry as
   * it turned out, so the character meets those obstacles itself, and lands, bonks or slides as ever. */
  cc_vec3 deflection;
  /** A velocity along the axes that goes on top of the character's own for this move alone: that of a belt, of
   * knockback and of layered moves. */
  cc_vec3 extra;
  double rising, pull; /**< Set by preparing: the upward speed and gravity that the move starts with, */
  cc_vec3 unhindered;  /**< and, if there is an extra, the own velocity that it would end with in the open. */
} cc_own_move;

typedef struct cc_own_outcome {
  cc_vec3 feet;            /**< In world space. */
  cc_vec3 delta, velocity; /**< Along the axes. The velocity is the character's own, */
  cc_vec3 extra;           /**< and this is what obstacles left of the extra one. */
  double falling;          /**< The downward speed at its end, had it not landed. */
} cc_own_outcome;

/** Makes `config` and `move` ready for `cc_resolve`. It holds every velocity to half of CC_MAX_TRAVEL a tick, whatever
 * multiplied it, eases gravity off so that the tick ends no faster than `max_fall_speed`, and turns all to world space.
 */
void cc_own_move_prepare(cc_own_move *own);

/** A character stops at the edge of the world, so that a long fall cannot break a tick. */
cc_own_outcome cc_own_move_outcome(const cc_own_move *own, const cc_result *result);

/** A finite move input, cut to a length of 1. It has no negative zero, which would show in a hash. */
static inline cc_vec3 cc_limit_input(cc_vec3 input) {
  if (input.x * input.x + input.z * input.z > 1) {
    double largest = cc_max(fabs(input.x), fabs(input.z)); /* Scaled first, so that a huge one cannot overflow. */
    double x = input.x / largest;
    double z = input.z / largest;
    input = cc_vec(x / sqrt(x * x + z * z), 0, z / sqrt(x * x + z * z));
  }
  return cc_vec(input.x + 0.0, 0, input.z + 0.0);
}

/** A level vector, given as right and forward, along the character's axes. At a yaw of 0 degrees, forward is -Z. */
static inline cc_vec3 cc_turn_by_yaw(double right, double forward, double yaw) {
  if (right == 0 && forward == 0) {
    return cc_vec(0, 0, 0);
  }
  cc_sine_cosine turn = cc_sin_cos(yaw * CC_RADIANS_PER_DEGREE);
  return cc_vec(right * turn.cosine - forward * turn.sine, 0, -right * turn.sine - forward * turn.cosine);
}

#endif
