/* A capsule squeezed by a body that can move. It stays out of the static geometry and lets that body overlap it. */
#include "resolver/passes.h"

static bool is_no_crusher(const void *context, const cc_body *body) {
  const cc_crush *crush = context;
  for (int i = 0; i < crush->count; i++) {
    if (crush->bodies[i] == body) {
      return false;
    }
  }
  return true;
}

static bool may_crush(const void *context, const cc_body *body) {
  return body->motion != CC_MOTION_STATIC && is_no_crusher(context, body);
}

static bool is_no_character(const void *context, const cc_body *body) {
  (void)context;
  return !body->character;
}

static void see_only(cc_mover *mover, cc_body_test *sees) {
  mover->scene.view.sees = sees;
  mover->scene.view.sees_context = &mover->crush;
  mover->scene.whole = false;
}

static cc_hit deepest_movable(cc_mover *mover, const cc_body *enclosing) {
  vec3s middle = cc_raised(mover->feet, mover->size.height / 2);
  if (enclosing) {
    return cc_scene_hit(&mover->scene, enclosing, middle, cc_local(0, 1, 0), mover->size.height / 2);
  }
  cc_touch touch;
  see_only(mover, may_crush);
  if (!cc_scene_deepest(&mover->scene, mover->size, mover->feet, CC_TOUCH, &touch)) {
    return (cc_hit){0};
  }
  return cc_scene_hit(&mover->scene, touch.source.body, touch.contact.point, touch.contact.normal, -touch.contact.gap);
}

bool cc_crush_set_aside(cc_mover *mover, const cc_body *enclosing) {
  cc_crush *crush = &mover->crush;
  cc_hit hit = crush->count < CC_MOST_CRUSHERS ? deepest_movable(mover, enclosing) : (cc_hit){0};
  see_only(mover, is_no_crusher);
  if (!hit.body) {
    return false;
  }
  CC_ASSERT(crush->count < CC_MOST_CRUSHERS);
  CC_ASSERT(is_no_crusher(crush, hit.body));
  crush->bodies[crush->count++] = hit.body;
  /* Without the lift under it the character would fall, so it keeps its height until the squeeze is over. */
  if (mover->grounded && cc_is_walkable(mover, cc_narrow(cc_view_to_local(&mover->scene.view, hit.normal)))) {
    crush->floor = hit;
    mover->gravity = cc_vec(0, 0, 0);
    mover->velocity.y = 0;
    mover->grounded = mover->may_step = false;
  }
  return true;
}

static bool is_no_crusher_or_character(const void *context, const cc_body *body) {
  return !body->character && is_no_crusher(context, body);
}

bool cc_crush_push_into_characters(cc_mover *mover) {
  see_only(mover, is_no_crusher_or_character);
  bool freed = cc_push_out(mover, mover->size, &mover->feet);
  see_only(mover, is_no_crusher);
  if (freed) {
    cc_crush_set_aside(mover, NULL);
  }
  return freed;
}

void cc_crush_report(cc_mover *mover) {
  if (mover->crush.floor.body && !mover->grounded) {
    mover->result->ground = mover->crush.floor;
    mover->result->ground.distance = 0;
    mover->result->sliding = false;
  }
}

/* Other characters are left out: they have not all been carried yet, and they crush nobody. */
cc_hit cc_crush_find(cc_mover *mover) {
  see_only(mover, is_no_character);
  cc_mover_centre(mover);
  vec3s middle = cc_raised(mover->feet, mover->size.height / 2);
  const cc_body *enclosing = cc_scene_gather(&mover->scene, cc_capsule_region(mover->feet, mover->size), &middle);
  vec3s freed = mover->feet;
  cc_touch touch;
  if (!enclosing && (!cc_scene_deepest(&mover->scene, mover->size, mover->feet, mover->limits.skin, &touch) ||
                     cc_push_out(mover, mover->size, &freed))) {
    return (cc_hit){0};
  }
  cc_hit hit = deepest_movable(mover, enclosing);
  return hit.body && hit.body->motion != CC_MOTION_STATIC && !hit.body->character ? hit : (cc_hit){0};
}
