/* What platforms, belts and other moving bodies do to a crowd's characters. All are carried first, and then each makes
 * its own move relative to what carries it. */
#ifndef CC_CROWD_RIDING_H
#define CC_CROWD_RIDING_H

#include "crowd/tick.h"

/** What carries a character as its own move begins. */
typedef struct cc_carry {
  cc_vec3 frame; /* The velocity with which it has been carried already. */
  cc_vec3 belt;  /* That of the belt underfoot, which is part of the move. */
} cc_carry;

/** What `tick->riding` must be. */
bool cc_crowd_may_ride(const cc_crowd_tick *tick);

/** Carries and pushes characters by the world's steps since their last. Its context is the tick. */
cc_job cc_crowd_carry;

/** The velocity of the belt that a character stands on, once it has been carried. */
cc_vec3 cc_crowd_belt_of(const cc_crowd_tick *tick, size_t index);

/** Fills in `carry`, and adds it to `move`, which then points into it. */
void cc_crowd_begin_carried_move(const cc_crowd_tick *tick, size_t index, cc_move *move, cc_carry *carry);

/** Takes in the ground that the move found, and makes the stored velocity relative to that. Returns whether anything
 * carries the character now. Call it once the position and the velocity are stored, and before the flags are. */
bool cc_crowd_end_carried_move(const cc_crowd_tick *tick, size_t index, const cc_carry *carry, const cc_result *result);

/** Whether a body has been added, teleported, enabled or disabled since a ride noted it, other than by a restore. */
bool cc_ride_is_outdated(const cc_world *world, const cc_crowd_ride *ride, const cc_body *support);

#endif
