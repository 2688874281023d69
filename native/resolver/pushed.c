/* What the bodies that moved in a step do to a character: they push it ahead of them, or squeeze it. */
#include "character_controller/riding.h"
#include "resolver/passes.h"
#include "resolver/wedge.h"
#include "world/pose.h"
#include "world/push.h"
#include "world/store.h"

/* Fast bodies that may strike one character in one step. Any more are left to recovery. */
enum { MOST_PUSHERS = 8 };

/* A push along a slanted wall falls short, and is tried again from where it ended. Fewer: a fast body crushes one that
 * could have slid clear. More cost time in a real squeeze. */
enum { PUSH_TRIES = 8 };

typedef struct pushers {
  const cc_body *support, *self;
  cc_vec3 middle;
  cc_vec3 carry;
  double half_height;
  double stride; /* Recovery is enough for a body that moves less than this as the character sees it, */
  double least;  /* or than this if it is kinematic. */
  size_t count;
  cc_hit hits[MOST_PUSHERS];
} pushers;

typedef struct sweep {
  const cc_body *pusher, *support;
} sweep;

/* Other moving bodies push in their turn. */
static bool stops_push(const void *context, const cc_body *body) {
  const sweep *s = context;
  return body != s->pusher && (body == s->support || cc_stands_still(body));
}

static void add_squeeze(cc_squeezes *squeezes, const cc_hit *plane) {
  const cc_body *body = plane->body;
  CC_ASSERT(squeezes->count < CC_MOST_SQUEEZES);
  squeezes->items[squeezes->count++] =
      (cc_squeeze){body, cc_unrotate(&body->basis, cc_sub(plane->point, body->position)),
                   cc_unrotate(&body->basis, plane->normal), 0};
}

static cc_vec3 shove(cc_mover *mover, cc_vec3 push) {
  cc_vec3 before = cc_mover_delta(mover);
  cc_shove(mover, push);
  return cc_sub(cc_mover_delta(mover), before);
}

/* Takes back a move that went far aside for the `relief` that it brought. */
static bool undo_if_wedged(cc_mover *mover, cc_vec3 gone, double relief, double leverage) {
  bool wedged = cc_length(cc_horizontal(gone)) > leverage * cc_max(relief, 0);
  if (wedged) {
    cc_mover_shift(mover, cc_scale(gone, -1));
  }
  return wedged;
}

/* A body that is set aside still presses the capsule on wherever room opens, though never by a leap. What presses
 * down does not make it creep along its floor, and a loose body that is thrown about in it does not take it along. */
static void be_pressed(cc_mover *mover, const cc_squeeze *squeeze) {
  const cc_view *view = &mover->scene.view;
  cc_hit plane = cc_squeeze_measure(mover, squeeze);
  bool is_driven = plane.body->motion == CC_MOTION_KINEMATIC;
  double reach = mover->limits.stride + (is_driven ? cc_length(cc_moved_in_step(plane.body, plane.point)) : 0);
  cc_vec3 way = cc_view_to_local(view, plane.normal);
  if ((mover->grounded && way.y < -CC_CEILING_COSINE) || !cc_crush_is_in(mover, plane.body)) {
    return;
  }
  cc_vec3 gone = shove(mover, cc_scale(way, cc_min(plane.distance, reach)));
  undo_if_wedged(mover, gone, cc_dot(gone, way), cc_wedge_leverage(mover, plane.body, plane.distance));
}

static void note_if_fast(void *context, const cc_body *body) {
  pushers *p = context;
  if (!cc_is_stepped(body->motion, body->character) || body == p->support || body->one_way || cc_stands_still(body)) {
    return;
  }
  cc_vec3 step = cc_moved_in_step(body, p->middle);
  /* A light body cannot push the character, but the character can be carried into it. */
  if (cc_length(cc_sub(step, p->carry)) < (body->motion == CC_MOTION_KINEMATIC ? p->least : p->stride) ||
      (p->self && cc_character_stops(p->self, body) && cc_length(step) >= cc_length(p->carry))) {
    return;
  }
  /* The search was as wide as the world's fastest body needs, and a needless sweep would still leave its rounding. */
  cc_vec3 own = body->motion == CC_MOTION_KINEMATIC ? step : cc_moved_in_step(body, body->position);
  double half = p->half_height + cc_length(own) + cc_length(p->carry);
  if (!cc_body_is_near(body, p->middle, cc_vec(half, half, half))) {
    return;
  }
  cc_insert_by_key(p->hits, &p->count, MOST_PUSHERS, (cc_hit){.body = body});
}

/* Seen from the body, the character came from `along`, where it would be had it moved with it. This is by how much the
 * body stops it short on that way. */
static cc_vec3 push_of(cc_mover *mover, const cc_body *body, cc_vec3 along) {
  cc_vec3 here = cc_mover_delta(mover);
  cc_mover_shift(mover, cc_sub(along, here));
  if (cc_crush_overlap(mover, body).distance > mover->limits.skin) {
    cc_mover_shift(mover, cc_sub(here, along));
    return cc_vec(0, 0, 0);
  }
  /* The way from a body that crosses the character's plane does not lie in that plane. */
  const bool locked = mover->locked;
  cc_vec3 way = cc_sub(here, along);
  mover->locked = locked && fabs(cc_dot(way, mover->across)) < CC_TOUCH;
  cc_slide_among(mover, cc_is_this_body, body, way);
  mover->locked = locked;
  cc_vec3 push = cc_sub(cc_mover_delta(mover), here);
  cc_mover_shift(mover, cc_scale(push, -1));
  return push;
}

/* The plane across `push` that the capsule would touch at its end. */
static cc_hit plane_ahead(const cc_mover *mover, const cc_body *body, cc_vec3 push) {
  vec3s normal = cc_narrow(cc_unit_or(push, push));
  float height = normal.y > 0 ? mover->size.radius : mover->size.height - mover->size.radius;
  vec3s point = cc_along(cc_raised(mover->feet, height), normal, (float)cc_length(push) - mover->size.radius);
  return (cc_hit){.body = body,
                  .point = cc_scene_to_world(&mover->scene, point),
                  .normal = cc_view_to_world(&mover->scene.view, cc_widen(normal))};
}

/* What is left of the push is for recovery, unless the body has gone so far that an overlap would not tell of it. */
static void be_swept(cc_mover *mover, const cc_rider *rider, const cc_body *body, cc_vec3 moved,
                     cc_squeezes *squeezes) {
  /* One that has just drawn back out of the capsule came from behind it, and must not take it along. */
  if (!cc_is_no_crusher(&mover->crush, body) || cc_crush_holds_against(mover, body) ||
      (cc_was_squeezed(mover) && cc_was_squeezing(mover->scene.view.filter->self, body))) {
    return;
  }
  const sweep blockers = {body, rider->support};
  cc_vec3 along = cc_view_to_local(&mover->scene.view, moved);
  cc_vec3 push = push_of(mover, body, along);
  double leverage = cc_wedge_leverage(mover, body, cc_length(push));
  for (int i = 0; i < PUSH_TRIES && cc_length(push) > CC_TOUCH; i++) {
    cc_scene_see(&mover->scene, stops_push, &blockers);
    cc_vec3 gone = shove(mover, push);
    if (cc_length(gone) < CC_TOUCH) {
      break;
    }
    cc_vec3 left = cc_length(cc_sub(gone, push)) < CC_TOUCH ? cc_vec(0, 0, 0) : push_of(mover, body, along);
    if (undo_if_wedged(mover, gone, cc_length(push) - cc_length(left), leverage)) {
      break;
    }
    push = left;
  }
  cc_crush_look_past(mover);
  if (cc_length(push) > mover->size.radius / 2 && cc_crush_add(mover, body)) {
    cc_hit plane = plane_ahead(mover, body, push);
    add_squeeze(squeezes, &plane);
  }
}

static pushers find_pushers(const cc_mover *mover, const cc_rider *rider) {
  const cc_view *view = &mover->scene.view;
  pushers p = {.support = rider->support,
               .self = view->filter ? view->filter->self : NULL,
               .middle = cc_scene_to_world(&mover->scene, cc_mover_middle(mover)),
               .carry = cc_view_to_world(view, cc_mover_delta(mover)),
               .half_height = mover->size.height / 2,
               .stride = mover->limits.stride,
               .least = rider->drift ? CC_TOUCH : mover->limits.stride};
  double closing = view->world->furthest_step + cc_length(p.carry);
  double half = p.half_height + closing;
  if (!rider->paused && closing >= p.least) {
    cc_reach reach = {p.middle, {half, half, half}, {0, 0, 0}};
    cc_world_visit_bodies(view->world, &reach, view->filter, note_if_fast, &p);
  }
  return p;
}

static bool can_move(const void *context, const cc_body *body) {
  return cc_is_stepped(body->motion, body->character) && !body->one_way && cc_is_no_crusher(context, body);
}

static bool is_in_a_movable_body(cc_mover *mover) {
  vec3s middle = cc_mover_middle(mover);
  cc_touch touch;
  cc_scene_see(&mover->scene, can_move, &mover->crush);
  bool is_in = cc_scene_gather(&mover->scene, cc_capsule_region(mover->feet, mover->size), &middle) ||
               cc_scene_deepest(&mover->scene, mover->size, mover->feet, CC_OVERLAP, &touch);
  cc_crush_look_past(mover);
  return is_in;
}

/* A foot that only grazes the edge of a step has no rest to find, but its body knows that it has a support. */
static bool stands(cc_mover *mover, const cc_rider *rider) {
  const cc_filter *filter = mover->scene.view.filter;
  return !rider->drift && ((filter && filter->self && filter->self->support_key) || cc_has_footing(mover));
}

static void recover(cc_mover *mover, const cc_rider *rider, cc_squeezes *squeezes) {
  mover->grounded = stands(mover, rider);
  cc_free_capsule(mover);
  for (int i = squeezes->count; i < mover->crush.count; i++) {
    const cc_body *body = mover->crush.bodies[i];
    cc_hit plane = body->character ? (cc_hit){0} : cc_crush_overlap(mover, body);
    if (plane.body) {
      add_squeeze(squeezes, &plane);
    }
  }
}

/* A light body crushes only if something drives it, or the character, further in from one tick to the next. */
static bool is_giving_way(const cc_mover *mover, const cc_squeeze *squeeze, double depth) {
  const cc_filter *filter = mover->scene.view.filter;
  bool is_light = filter && filter->self && cc_character_stops(filter->self, squeeze->body);
  return is_light && (squeeze->depth == 0 || depth < squeeze->depth + CC_OVERLAP);
}

static void report(const cc_mover *mover, cc_ride_result *result) {
  cc_squeezes *squeezes = &result->squeezes;
  int kept = 0;
  for (int i = 0; i < squeezes->count; i++) {
    cc_squeeze squeeze = squeezes->items[i];
    cc_hit plane = cc_squeeze_measure(mover, &squeeze);
    if (plane.distance > cc_max(mover->limits.skin, result->crusher.distance) &&
        !is_giving_way(mover, &squeeze, plane.distance)) {
      result->crusher = plane;
    }
    squeeze.depth = plane.distance;
    if (squeeze.depth > CC_OVERLAP) {
      squeezes->items[kept++] = squeeze;
    }
  }
  squeezes->count = kept;
}

/* A lift that has crushed its rider goes on rising, and that must not slide the rider along a slanted ceiling. */
static void undo_deflection(cc_mover *mover, cc_vec3 wanted_carry) {
  cc_vec3 wanted = cc_view_to_local(&mover->scene.view, wanted_carry);
  cc_vec3 carry = cc_mover_delta(mover);
  if (wanted.y > carry.y + CC_TOUCH && cc_length(cc_horizontal(cc_sub(wanted, carry))) > CC_NOISE) {
    cc_mover_shift(mover, cc_scale(carry, -1));
    cc_shove(mover, cc_horizontal(wanted));
  }
}

void cc_be_pushed(cc_mover *mover, const cc_rider *rider, cc_vec3 wanted_carry, cc_ride_result *result) {
  cc_squeezes *squeezes = &result->squeezes;
  cc_vec3 carry = cc_mover_delta(mover);
  pushers fast = find_pushers(mover, rider);
  bool held_back =
      rider->support && !rider->support->one_way && cc_length(cc_sub(wanted_carry, fast.carry)) >= fast.stride;
  cc_meet_characters(mover, CC_CHARACTERS_PASSED);
  cc_crush_look_past(mover);
  if (cc_was_squeezed(mover)) {
    cc_crush_recall(mover, squeezes);
  }
  if (squeezes->count > 0 || fast.count > 0 || held_back) {
    mover->grounded = stands(mover, rider);
  }
  for (int i = 0; i < squeezes->count; i++) {
    if (squeezes->items[i].body == rider->support) {
      undo_deflection(mover, wanted_carry);
    }
  }
  for (int i = 0; i < squeezes->count; i++) {
    be_pressed(mover, &squeezes->items[i]);
  }
  if (held_back) {
    be_swept(mover, rider, rider->support, wanted_carry, squeezes);
  }
  for (size_t i = 0; i < fast.count; i++) {
    const cc_body *body = fast.hits[i].body;
    cc_vec3 before = cc_mover_delta(mover);
    be_swept(mover, rider, body, cc_moved_in_step(body, rider->position), squeezes);
    if (body->motion == CC_MOTION_KINEMATIC) {
      cc_vec3 gone = cc_sub(cc_mover_delta(mover), before);
      result->struck = cc_add(result->struck, cc_view_to_world(&mover->scene.view, gone));
    }
  }
  cc_mover_centre(mover);
  if (cc_shown_counts(mover->scene.view.world).moving > 0 && is_in_a_movable_body(mover)) {
    recover(mover, rider, squeezes);
  }
  report(mover, result);
  result->push = cc_view_to_world(&mover->scene.view, cc_sub(cc_mover_delta(mover), carry));
}
