/* Moving platforms and moving walls. */
#include "character_controller/riding.h"

#include "character_controller/pushing.h"
#include "resolver/passes.h"
#include "world/error.h"
#include "world/pose.h"
#include "world/store.h"
#include "world/visit.h"

/* Fast bodies that may strike one character in one step. Any more are left to recovery. */
enum { MOST_PUSHERS = 8 };

/* Characters on each other's heads. It is a bound, should two stand on each other. */
enum { TALLEST_STACK = 16 };

typedef struct pushers {
  const cc_body *support, *self;
  cc_vec3 middle;
  cc_vec3 carry;
  double radius;
  bool in_air;
  int count;
  const cc_body *bodies[MOST_PUSHERS];
} pushers;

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

static bool stands_still(const void *context, const cc_body *body) {
  return body != context && !body->character && body->motion != CC_MOTION_DYNAMIC && cc_is_zero(body->linear) &&
         cc_is_zero(body->angular);
}

static bool is_this(const void *context, const cc_body *body) {
  return body == context;
}

/* Slides among the bodies that pass a test. */
static void slide_among(cc_mover *mover, cc_body_test *sees, const void *context, cc_vec3 move) {
  mover->scene.view.sees = sees;
  mover->scene.view.sees_context = context;
  double length = cc_length(move);
  int legs = length <= CC_MAX_TRAVEL ? (int)ceil(length / mover->size.radius) : 0;
  for (int i = 0; i < legs; i++) {
    vec3s leg = cc_narrow(cc_scale(move, 1.0 / legs));
    cc_mover_centre(mover);
    cc_region region = cc_region_widened(cc_region_between(mover->feet, leg), mover->size.radius + CC_TOUCH);
    region.high.y += mover->size.height;
    cc_scene_gather(&mover->scene, region, NULL);
    cc_touch touch;
    bool touches = cc_scene_deepest(&mover->scene, mover->size, mover->feet, CC_TOUCH - mover->limits.noise, &touch);
    mover->depth = touches ? -touch.contact.gap : 0;
    cc_slide_far(mover, leg);
  }
  mover->scene.view.sees = NULL;
}

static void move_by(cc_mover *mover, cc_vec3 move) {
  cc_mover_centre(mover);
  mover->travelled = cc_add(mover->travelled, move);
  mover->scene.view.origin = cc_add(mover->scene.view.origin, cc_view_to_world(&mover->scene.view, move));
}

/* Slides, and says whether it met nothing. Then the move is taken in doubles, so that a rider does not drift. */
static bool move_among(cc_mover *mover, cc_body_test *sees, const void *context, cc_vec3 move) {
  cc_vec3 goal = cc_add(cc_mover_delta(mover), move);
  slide_among(mover, sees, context, move);
  cc_vec3 missing = cc_sub(goal, cc_mover_delta(mover));
  bool arrived = cc_length(missing) < CC_NOISE;
  if (arrived) {
    move_by(mover, missing);
  }
  return arrived;
}

/* Moves the capsule for a body. If it is held back so far that the body has gone through its middle, no overlap may be
 * left to tell of the squeeze, so it is noted here. */
static void move_for(cc_mover *mover, const cc_body *body, cc_vec3 move, cc_hit *crusher) {
  cc_vec3 goal = cc_add(cc_mover_delta(mover), move);
  move_among(mover, stands_still, body, move);
  cc_mover_centre(mover);
  vec3s missing = cc_narrow(cc_sub(goal, cc_mover_delta(mover)));
  mover->scene.view.sees = is_this;
  mover->scene.view.sees_context = body;
  if (cc_crosses_surface(mover, mover->size, glms_vec3_add(mover->feet, missing), mover->feet)) {
    *crusher = cc_scene_hit(&mover->scene, body, cc_raised(mover->feet, mover->size.height / 2),
                            glms_vec3_normalize(missing), glms_vec3_norm(missing));
  }
  mover->scene.view.sees = NULL;
}

static cc_vec3 moved_in_step(const cc_body *body, cc_vec3 point) {
  CC_ASSERT(cc_is_stepped(body->motion, body->character));
  return carried(body, body->journey->start.position, body->journey->start.rotation, point);
}

/* Recovery is enough for a body that moves less than a stride as the character sees it. The list is kept in order of
 * key. */
static void note_if_fast(void *context, const cc_body *body) {
  pushers *p = context;
  if (body->character || body == p->support || stands_still(NULL, body)) {
    return;
  }
  cc_vec3 step = moved_in_step(body, p->middle);
  double least = p->in_air && body->motion == CC_MOTION_KINEMATIC ? CC_TOUCH : p->radius * CC_STRIDE;
  /* A light body cannot push the character, but the character can be carried into it. */
  if (cc_length(cc_sub(step, p->carry)) < least ||
      (p->self && cc_character_stops(p->self, body) && cc_length(step) >= cc_length(p->carry))) {
    return;
  }
  int place = p->count < MOST_PUSHERS ? p->count++ : MOST_PUSHERS;
  for (; place > 0 && p->bodies[place - 1]->key > body->key; place--) {
    if (place < MOST_PUSHERS) {
      p->bodies[place] = p->bodies[place - 1];
    }
  }
  if (place < MOST_PUSHERS) {
    p->bodies[place] = body;
  }
}

/* Seen from the body, the character came from where it would be had it moved along. It is pushed by as much as the
 * body stops it short on that way. */
static void be_pushed(cc_mover *mover, const cc_body *body, cc_vec3 start, cc_hit *crusher) {
  cc_vec3 here = cc_mover_delta(mover);
  cc_vec3 along = cc_view_to_local(&mover->scene.view, moved_in_step(body, start));
  move_by(mover, cc_sub(along, here));
  cc_touch touch;
  mover->scene.view.sees = is_this;
  mover->scene.view.sees_context = body;
  bool was_clear = !cc_scene_deepest(&mover->scene, mover->size, mover->feet, CC_DEEPEST_TOUCH, &touch);
  slide_among(mover, is_this, body, cc_sub(here, along));
  cc_vec3 push = cc_sub(cc_mover_delta(mover), here);
  move_by(mover, cc_scale(push, -1));
  if (was_clear && cc_length(push) > CC_TOUCH) {
    move_for(mover, body, push, crusher);
  }
}

static void be_pushed_by_all(cc_mover *mover, const cc_rider *rider, cc_hit *crusher) {
  const cc_view *view = &mover->scene.view;
  cc_vec3 carry = cc_view_to_world(view, cc_mover_delta(mover));
  double closing = view->world->furthest_step + cc_length(carry);
  double half = mover->size.height / 2 + closing;
  if (rider->paused || closing < (rider->drift ? CC_TOUCH : mover->limits.stride)) {
    return;
  }
  pushers p = {.support = rider->support,
               .self = view->filter ? view->filter->self : NULL,
               .middle = cc_scene_to_world(&mover->scene, cc_raised(mover->feet, mover->size.height / 2)),
               .carry = carry,
               .radius = mover->size.radius,
               .in_air = rider->drift != NULL};
  cc_reach reach = {p.middle, {half, half, half}, {0, 0, 0}};
  cc_world_visit_bodies(view->world, &reach, view->filter, note_if_fast, &p);
  for (int i = 0; i < p.count; i++) {
    CC_ASSERT(i == 0 || p.bodies[i - 1]->key <= p.bodies[i]->key);
    be_pushed(mover, p.bodies[i], rider->position, crusher);
  }
}

typedef struct carry_sweep {
  const cc_mover *mover;
  const cc_rider *rider;
} carry_sweep;

/* The body under a stack of characters, if it is one that can move. */
static const cc_body *carrier_of(const cc_world *world, const cc_body *body) {
  for (int i = 0; body && body->character && i < TALLEST_STACK; i++) {
    body = body->support_key ? cc_store_find_key(&world->store, body->support_key) : NULL;
  }
  return body && cc_is_stepped(body->motion, body->character) ? body : NULL;
}

/* Another character may or may not have been carried yet, so one that moves along must not be in the way. Between two
 * that nearly do, recovery is enough. */
static bool is_bystander(const carry_sweep *sweep, const cc_body *other) {
  const cc_world *world = sweep->mover->scene.view.world;
  const cc_body *theirs = carrier_of(world, other);
  const cc_body *ours = carrier_of(world, sweep->rider->support);
  if (!theirs) {
    return true;
  }
  cc_vec3 their_step = moved_in_step(theirs, other->position);
  cc_vec3 our_step = ours                  ? moved_in_step(ours, other->position)
                     : sweep->rider->drift ? *sweep->rider->drift
                                           : their_step;
  return cc_is_zero(their_step) || cc_length(cc_sub(their_step, our_step)) >= sweep->mover->limits.stride;
}

static bool stops_carry(const void *context, const cc_body *body) {
  const carry_sweep *sweep = context;
  return body->character ? body != sweep->rider->support && is_bystander(sweep, body)
                         : stands_still(sweep->rider->support, body);
}

static bool is_this_or_still(const void *context, const cc_body *body) {
  return body == context || stands_still(NULL, body);
}

/* A bystander holds the rider back only as far as the support has room: it never presses it into a floor or a wall. */
static void be_carried(cc_mover *mover, const cc_rider *rider, cc_vec3 carry, cc_hit *crusher) {
  if (move_among(mover, stops_carry, &(carry_sweep){mover, rider}, carry) || !rider->support) {
    return;
  }
  cc_vec3 held_at = cc_mover_delta(mover);
  move_by(mover, cc_scale(held_at, -1));
  move_for(mover, rider->support, carry, crusher);
  cc_vec3 back = cc_sub(held_at, cc_mover_delta(mover));
  if (cc_length(back) > CC_TOUCH) {
    move_among(mover, is_this_or_still, rider->support, back);
  }
}

/* The twist of the support's turn about `up`. */
static double turn_about(const cc_rider *rider, cc_vec3 up) {
  if (rider->support->motion == CC_MOTION_DYNAMIC) {
    return 0;
  }
  cc_vec3 turn = cc_quat_turn_between(rider->support_rotation, rider->support->rotation);
  double half = cc_length(turn) * CC_RADIANS_PER_DEGREE / 2;
  return 2 * atan2(sin(half) * cc_dot(cc_unit_or(turn, turn), up), cos(half)) / CC_RADIANS_PER_DEGREE;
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
  if (rider->support && (!filter || rider->support->sensor || cc_filter_passes(filter, rider->support))) {
    cc_vec3 carry = carried(rider->support, pose.position, pose.rotation, rider->position);
    be_carried(&mover, rider, cc_view_to_local(view, carry), &result->crusher);
    result->turn = turn_about(rider, cc_view_to_world(view, cc_vec(0, 1, 0)));
  } else if (!rider->support && rider->drift) {
    be_carried(&mover, rider, cc_view_to_local(view, *rider->drift), &result->crusher);
  }
  be_pushed_by_all(&mover, rider, &result->crusher);
  result->delta = cc_view_to_world(view, cc_mover_delta(&mover));
  CC_ASSERT(cc_is_finite(result->delta) && isfinite(result->turn));
  cc_hit overlap = cc_crush_find(&mover);
  result->crusher = overlap.body ? overlap : result->crusher;
  return true;
}
