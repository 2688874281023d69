/* Moving platforms. */
#include "character_controller/riding.h"

#include "resolver/one_way.h"
#include "resolver/passes.h"
#include "world/company.h"
#include "world/error.h"
#include "world/pose.h"
#include "world/store.h"
#include "world/visit.h"

/* Characters on each other's heads. It is a bound, should two stand on each other. */
enum { TALLEST_STACK = 16 };

/* How far a point went if it moved with a body from this pose to its present one. */
static cc_vec3 carried(const cc_body *body, cc_vec3 position, cc_quat rotation, cc_vec3 point) {
  cc_vec3 arm = cc_sub(point, position);
  cc_quat now = body->rotation;
  if (body->motion != CC_MOTION_DYNAMIC &&
      (now.x != rotation.x || now.y != rotation.y || now.z != rotation.z || now.w != rotation.w)) {
    cc_basis before = cc_basis_of(rotation);
    arm = cc_sub(cc_rotate(&body->basis, cc_unrotate(&before, arm)), arm);
    return cc_add(cc_sub(body->position, position), arm);
  }
  return cc_sub(body->position, position);
}

cc_vec3 cc_moved_in_step(const cc_body *body, cc_vec3 point) {
  CC_ASSERT(cc_is_stepped(body->motion, body->character));
  return carried(body, body->journey->start.position, body->journey->start.rotation, point);
}

bool cc_stands_still(const cc_body *body) {
  return !body->character && body->motion != CC_MOTION_DYNAMIC && cc_is_zero(body->linear) && cc_is_zero(body->angular);
}

typedef struct carry_sweep {
  const cc_mover *mover;
  const cc_rider *rider;
} carry_sweep;

const cc_body *cc_carrier_of(const cc_world *world, const cc_body *body) {
  for (int i = 0; body && body->character && i < TALLEST_STACK; i++) {
    body = cc_world_find_key(world, body->support_key);
  }
  return body && cc_is_stepped(body->motion, body->character) ? body : NULL;
}

/* Another character may or may not have been carried yet, so one that moves along must not be in the way. Between two
 * that nearly do, recovery is enough. */
static bool is_bystander(const carry_sweep *sweep, const cc_body *other) {
  if (cc_is_in_proxy(&sweep->mover->scene.view, sweep->rider->position, sweep->mover->size, other)) {
    return false; /* Holding a rider back from inside would be a push. */
  }
  const cc_world *world = sweep->mover->scene.view.world;
  const cc_body *theirs = cc_carrier_of(world, other);
  const cc_body *ours = cc_carrier_of(world, sweep->rider->support);
  if (!theirs) {
    return true;
  }
  cc_vec3 their_step = cc_moved_in_step(theirs, other->position);
  cc_vec3 our_step = ours                  ? cc_moved_in_step(ours, other->position)
                     : sweep->rider->drift ? *sweep->rider->drift
                                           : their_step;
  return cc_is_zero(their_step) || cc_length(cc_sub(their_step, our_step)) >= sweep->mover->limits.stride;
}

static bool stops_carry(const void *context, const cc_body *body) {
  const carry_sweep *sweep = context;
  return body != sweep->rider->support && (body->character ? is_bystander(sweep, body) : cc_stands_still(body));
}

/* Returns how far something held the rider back. The support may then push it on, as any moving body does. */
static cc_vec3 be_carried(cc_mover *mover, const cc_rider *rider, cc_vec3 carry) {
  if (cc_has_one_ways(mover)) {
    cc_judge_one_ways(mover, carry);
  }
  cc_slide_among(mover, stops_carry, &(carry_sweep){mover, rider}, carry);
  /* Nearly every carry meets nothing, and then it is taken in doubles, so that a rider does not drift. */
  cc_vec3 missing = cc_sub(carry, cc_mover_delta(mover));
  if (cc_length(missing) < CC_NOISE) {
    cc_mover_shift(mover, missing);
    return cc_vec(0, 0, 0);
  }
  return cc_view_to_world(&mover->scene.view, cc_scale(missing, -1));
}

/* The twist of the support's turn about `up`. */
static double turn_about(const cc_rider *rider, cc_vec3 up) {
  if (rider->support->motion == CC_MOTION_DYNAMIC) {
    return 0;
  }
  cc_vec3 turn = cc_quat_turn_between(rider->support_rotation, rider->support->rotation);
  cc_sine_cosine half = cc_sin_cos(cc_length(turn) * CC_RADIANS_PER_DEGREE / 2);
  return 2 * cc_atan2(half.sine * cc_dot(cc_unit_or(turn, turn), up), half.cosine) / CC_RADIANS_PER_DEGREE;
}

bool cc_ride(const cc_world *world, const cc_config *config, const cc_filter *filter, const cc_rider *rider,
             cc_ride_result *result, cc_error *error) {
  cc_move move = {.position = rider->position};
  cc_body_state pose;
  if (!cc_check_move(config, &move, error) ||
      (rider->support && !cc_check_pose(rider->support_position, rider->support_rotation, &pose, error)) ||
      (rider->drift && !cc_check_vector("drift", *rider->drift, CC_MAX_COORDINATE, error))) {
    return false;
  }
  cc_mover mover;
  cc_result unused;
  cc_mover_init(&mover, world, config, filter, &move, &unused);
  const cc_view *view = &mover.scene.view;
  *result = (cc_ride_result){.turn = 0};
  cc_vec3 carry = {0, 0, 0};
  if (rider->support &&
      (!filter || rider->holds || rider->support->sensor || cc_filter_passes(filter, rider->support))) {
    carry = carried(rider->support, pose.position, pose.rotation, rider->position);
    carry = mover.locked ? cc_view_to_world(view, cc_confine(&mover, cc_view_to_local(view, carry))) : carry;
    result->held_back = be_carried(&mover, rider, cc_view_to_local(view, carry));
    result->turn = turn_about(rider, cc_view_to_world(view, cc_vec(0, 1, 0)));
  } else if (!rider->support && rider->drift) {
    result->held_back = be_carried(&mover, rider, cc_confine(&mover, cc_view_to_local(view, *rider->drift)));
  }
  if (cc_has_one_ways(&mover)) {
    cc_be_picked_up(&mover, !rider->paused);
  }
  cc_be_pushed(&mover, rider, carry, result);
  result->delta = cc_view_to_world(view, cc_mover_delta(&mover));
  CC_ASSERT(cc_is_finite(result->delta) && isfinite(result->turn));
  return true;
}
