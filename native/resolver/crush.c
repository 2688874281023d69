/* A capsule squeezed by a body that can move. It stays out of the static geometry and lets that body overlap it.
 *
 * Once the body is deep in, the geometry no longer tells which side it came from: the nearest way out of a press that
 * has come down to the ankles is up. So a character's body remembers the plane that each squeezer presses with, and the
 * squeeze lasts until that plane has drawn back or the capsule has left by the side. */
#include "resolver/passes.h"
#include "world/inside.h"
#include "world/store.h"
#include "world/visit.h"

bool cc_is_no_crusher(const void *context, const cc_body *body) {
  const cc_crush *crush = context;
  for (int i = 0; i < crush->count; i++) {
    if (crush->bodies[i] == body) {
      return false;
    }
  }
  return true;
}

void cc_crush_look_past(cc_mover *mover) {
  cc_scene_see(&mover->scene, mover->crush.count > 0 ? cc_is_no_crusher : NULL, &mover->crush);
}

static bool may_crush(const void *context, const cc_body *body) {
  return body->motion != CC_MOTION_STATIC && !body->one_way && cc_is_no_crusher(context, body);
}

/* Without the lift under it the character would fall, so it keeps its height until the squeeze is over. */
static void stand_in(cc_mover *mover, cc_hit crusher) {
  if (mover->grounded && cc_is_walkable(mover, cc_narrow(cc_view_to_local(&mover->scene.view, crusher.normal)))) {
    mover->crush.floor = crusher;
    mover->gravity = cc_vec(0, 0, 0);
    mover->velocity.y = 0;
    mover->grounded = mover->may_step = false;
  }
}

bool cc_crush_add(cc_mover *mover, const cc_body *body) {
  cc_crush *crush = &mover->crush;
  CC_ASSERT(cc_is_no_crusher(crush, body));
  bool fits = crush->count < CC_MOST_CRUSHERS;
  if (fits) {
    crush->bodies[crush->count++] = body;
  }
  cc_crush_look_past(mover);
  return fits;
}

bool cc_crush_holds_against(const cc_mover *mover, const cc_body *body) {
  for (int i = 0; i < mover->crush.count; i++) {
    if (mover->crush.bodies[i]->motion == CC_MOTION_KINEMATIC) {
      return body->motion == CC_MOTION_DYNAMIC;
    }
  }
  return false;
}

static cc_hit deepest_of(cc_mover *mover, cc_body_test *sees, const void *context) {
  cc_touch touch;
  cc_scene_see(&mover->scene, sees, context);
  bool touches = cc_scene_deepest(&mover->scene, mover->size, mover->feet, CC_TOUCH, &touch);
  cc_crush_look_past(mover);
  if (!touches) {
    return (cc_hit){0};
  }
  return cc_touch_hit(&mover->scene, &touch, -touch.contact.gap);
}

cc_hit cc_crush_overlap(cc_mover *mover, const cc_body *body) {
  cc_vec3 middle = cc_scene_to_world(&mover->scene, cc_mover_middle(mover));
  cc_hit hit = {.body = body};
  hit.distance = cc_is_convex(body) ? cc_solid_exit(body, middle, middle, &hit.normal) : 0;
  hit.point = cc_add_scaled(middle, hit.normal, hit.distance);
  return hit.distance > 0 ? hit : deepest_of(mover, cc_is_this_body, body);
}

bool cc_crush_set_aside(cc_mover *mover, const cc_body *enclosing) {
  cc_hit hit = enclosing ? cc_crush_overlap(mover, enclosing) : deepest_of(mover, may_crush, &mover->crush);
  if (!hit.body || !cc_crush_add(mover, hit.body)) {
    return false;
  }
  stand_in(mover, hit);
  return true;
}

static bool is_firm(const void *context, const cc_body *body) {
  const cc_mover *mover = context;
  return cc_is_no_crusher(&mover->crush, body) && !cc_character_stops(mover->scene.view.filter->self, body);
}

bool cc_crush_push_into_loose(cc_mover *mover, const cc_body *pusher, float limit) {
  const cc_filter *filter = mover->scene.view.filter;
  if (!filter || !filter->self || !is_firm(mover, pusher)) {
    return false;
  }
  cc_scene_see(&mover->scene, is_firm, mover);
  bool freed = cc_push_out_within(mover, limit);
  cc_crush_look_past(mover);
  for (bool more = freed; more;) {
    more = cc_crush_set_aside(mover, NULL);
  }
  return freed;
}

cc_hit cc_squeeze_measure(const cc_mover *mover, const cc_squeeze *squeeze) {
  const cc_body *body = squeeze->body;
  const cc_view *view = &mover->scene.view;
  cc_hit hit = {body, cc_add(body->position, cc_rotate(&body->basis, squeeze->point)),
                cc_rotate(&body->basis, squeeze->normal), 0, 0};
  double lean = fabs(cc_view_to_local(view, hit.normal).y);
  double extent = mover->size.radius + lean * (mover->size.height / 2 - mover->size.radius);
  hit.distance =
      extent - cc_dot(cc_sub(cc_scene_to_world(&mover->scene, cc_mover_middle(mover)), hit.point), hit.normal);
  return hit;
}

bool cc_crush_is_in(cc_mover *mover, const cc_body *body) {
  return cc_crush_overlap(mover, body).body ||
         cc_body_holds(mover->scene.view.world, body, cc_scene_to_world(&mover->scene, cc_mover_middle(mover)));
}

/* A thin press that has gone right through must not scoop the character up on its way back. A loose body that
 * has been driven through stays where it ends, and squeezes no more. */
static bool has_just_passed(cc_mover *mover, const cc_hit *plane) {
  if (plane->body->motion != CC_MOTION_KINEMATIC) {
    return false;
  }
  cc_touch touch;
  float share = 0;
  vec3s way = cc_narrow(cc_view_to_local(&mover->scene.view, plane->normal));
  cc_scene_see(&mover->scene, cc_is_this_body, plane->body);
  bool passed = cc_scene_sweep(&mover->scene, mover->size, mover->feet, cc_along(mover->feet, way, mover->size.height),
                               CC_DEEPEST_TOUCH, &touch, &share);
  cc_crush_look_past(mover);
  return passed;
}

void cc_crush_recall(cc_mover *mover, cc_squeezes *lasting) {
  const cc_view *view = &mover->scene.view;
  const cc_burden *burden = view->filter->self->burden;
  for (int i = 0; i < burden->squeeze_count; i++) {
    cc_squeeze squeeze = burden->squeezes[i];
    squeeze.body = cc_world_find_key(view->world, burden->squeezer_keys[i]);
    if (!squeeze.body || !cc_filter_passes(view->filter, squeeze.body) ||
        !cc_is_no_crusher(&mover->crush, squeeze.body)) {
      continue;
    }
    cc_hit plane = cc_squeeze_measure(mover, &squeeze);
    bool is_in = plane.distance > CC_OVERLAP && cc_crush_is_in(mover, squeeze.body);
    if ((is_in || (plane.distance > CC_OVERLAP && has_just_passed(mover, &plane))) && cc_crush_add(mover, plane.body)) {
      lasting->items[lasting->count++] = squeeze;
    }
    if (is_in) {
      plane.point = cc_scene_to_world(&mover->scene, mover->feet);
      plane.triangle = cc_crush_overlap(mover, plane.body).triangle;
      stand_in(mover, plane);
    }
  }
}

void cc_crush_report(cc_mover *mover) {
  if (CC_RARELY(mover->crush.floor.body) && !mover->grounded) {
    mover->result->ground = mover->crush.floor;
    mover->result->ground.distance = 0;
    mover->result->sliding = false;
  }
}
