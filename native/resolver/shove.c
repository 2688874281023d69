/* Moving a capsule that something else pushes. It goes as a walk would, so it takes the steps that it could climb and
 * keeps to its ground, but none of it becomes velocity or a hit. */
#include "resolver/passes.h"

void cc_note_depth(cc_mover *mover) {
  cc_touch touch;
  bool touches = cc_scene_deepest(&mover->scene, mover->size, mover->feet, CC_TOUCH - mover->limits.noise, &touch);
  mover->depth = touches ? -touch.contact.gap : 0;
}

static void walk_by(cc_mover *mover, cc_vec3 move) {
  const cc_vec3 velocity = mover->velocity, walk_velocity = mover->walk_velocity, gravity = mover->gravity;
  const double time_left = mover->time_left, walked = mover->walked;
  const bool grounded = mover->grounded, may_step = mover->may_step;
  cc_result *result = mover->result;
  cc_result unused = {0};
  mover->result = &unused;
  mover->velocity = mover->walk_velocity = move;
  mover->gravity = cc_vec(0, 0, 0);
  mover->time_left = 1;
  mover->may_step = grounded;
  cc_mover_gather(mover);
  cc_note_depth(mover);
  cc_mover_touch_nothing(mover);
  cc_ground_find_contact(mover);
  while (mover->time_left > 0) {
    cc_take_stride(mover);
  }
  cc_mover_touch_nothing(mover);
  mover->result = result;
  mover->velocity = velocity;
  mover->walk_velocity = walk_velocity;
  mover->gravity = gravity;
  mover->time_left = time_left;
  mover->walked = walked;
  mover->grounded = grounded;
  mover->may_step = may_step;
}

void cc_shove(cc_mover *mover, cc_vec3 move) {
  move = cc_confine(mover, move);
  if (!(cc_length(move) <= CC_MAX_TRAVEL)) {
    return;
  }
  if (move.y > CC_NOISE || (move.y < -CC_NOISE && !mover->grounded)) {
    cc_slide_among(mover, mover->scene.view.sees, mover->scene.view.sees_context, cc_vec(0, move.y, 0));
  }
  if (cc_length(cc_horizontal(move)) > CC_NOISE) {
    walk_by(mover, cc_horizontal(move));
  }
}

bool cc_has_footing(cc_mover *mover) {
  cc_rest ground;
  return cc_find_firm(mover, CC_FOOT, CC_CONTACT_REACH, &ground);
}

bool cc_resolve_shove(const cc_world *world, const cc_config *config, const cc_filter *filter, cc_vec3 position,
                      cc_vec3 move, cc_vec3 *delta, cc_error *error) {
  cc_move start = {.position = position};
  if (!cc_check_move(config, &start, error)) {
    return false;
  }
  cc_mover mover;
  cc_result unused;
  cc_mover_init(&mover, world, config, filter, &start, &unused);
  const cc_view *view = &mover.scene.view;
  if (cc_recover(&mover)) {
    cc_meet_characters(&mover, CC_CHARACTERS_PASSED);
    mover.grounded = cc_has_footing(&mover);
    cc_shove(&mover, cc_horizontal(cc_view_to_local(view, move)));
  }
  *delta = cc_view_to_world(view, cc_mover_delta(&mover));
  return true;
}

void cc_mover_shift(cc_mover *mover, cc_vec3 move) {
  cc_mover_centre(mover);
  mover->travelled = cc_add(mover->travelled, move);
  mover->scene.view.origin = cc_add(mover->scene.view.origin, cc_view_to_world(&mover->scene.view, move));
}

void cc_slide_among(cc_mover *mover, cc_body_test *sees, const void *context, cc_vec3 move) {
  cc_view *view = &mover->scene.view;
  cc_body_test *saw = view->sees;
  const void *saw_context = view->sees_context;
  cc_scene_see(&mover->scene, sees, context);
  double length = cc_length(move);
  int legs = length <= CC_MAX_TRAVEL ? (int)ceil(length / mover->size.radius) : 0;
  for (int i = 0; i < legs; i++) {
    vec3s leg = cc_narrow(cc_scale(move, 1.0 / legs));
    cc_mover_centre(mover);
    cc_region region = cc_region_widened(cc_region_between(mover->feet, leg), mover->size.radius + CC_TOUCH);
    region.high.y += mover->size.height;
    cc_scene_gather(&mover->scene, region, NULL);
    cc_note_depth(mover);
    cc_slide_far(mover, leg);
  }
  cc_scene_see(&mover->scene, saw, saw_context);
}
