/* What keeps a character's own move within the resolver's limits, and along its own axes. */
#ifndef CC_RESOLVER_OWN_MOVE_H
#define CC_RESOLVER_OWN_MOVE_H

#include "character_controller/resolver.h"
#include "geometry/vector.h"

/** An air control factor that reaches the wanted velocity in any tick. */
#define CC_FULL_CONTROL 1e9

/** Holds every velocity to half of CC_MAX_TRAVEL a tick, whatever multiplied it, and eases gravity off so that the tick
 * ends falling no faster than `max_fall_speed`. Up is +Y. */
void cc_limit_move(cc_config *config, cc_move *move, double max_fall_speed);

/** Turns a move whose vectors are along `axes` into world space. */
void cc_turn_move(const cc_basis *axes, cc_config *config, cc_move *move);

/** A move input along the character's axes. At a yaw of 0 degrees, forward is -Z. */
static inline cc_vec3 cc_turn_input(double right, double forward, double yaw) {
  if (right == 0 && forward == 0) {
    return cc_vec(0, 0, 0);
  }
  double cosine = cos(yaw * CC_RADIANS_PER_DEGREE);
  double sine = sin(yaw * CC_RADIANS_PER_DEGREE);
  return cc_vec(right * cosine - forward * sine, 0, -right * sine - forward * cosine);
}

/** A character stops at the edge of the world, so that a long fall cannot break a tick. */
static inline cc_vec3 cc_within_world(cc_vec3 position) {
  const cc_vec3 edge = {CC_MAX_COORDINATE, CC_MAX_COORDINATE, CC_MAX_COORDINATE};
  return cc_lowest(cc_highest(position, cc_scale(edge, -1)), edge);
}

/** `cc_resolve` for a caller that knows whether it `jumps`. With an `up`, a slight rise could pass for a planet's
 * curve. */
bool cc_resolve_own(const cc_world *world, const cc_config *config, const cc_filter *filter, const cc_move *move,
                    bool jumps, cc_result *result, cc_error *error);

#endif
