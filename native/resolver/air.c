/* A stride in the air: a vertical move and a horizontal one, whichever order keeps the capsule higher. */
#include "resolver/passes.h"
#include "world/store.h"

/* The most that a ceiling comes down in a metre: the tangent for CC_CEILING_COSINE. */
static const float CEILING_FALL = 1.74F;

/* A gentle slope lifts the capsule and a gentle ceiling lowers it, so that neither takes its speed. */
static void place_in_air(cc_mover *mover, cc_stance *stance) {
  cc_touch touch;
  if (!cc_scene_deepest(&mover->scene, mover->size, stance->feet, CC_TOUCH - mover->limits.noise, &touch)) {
    stance->known_clear = true;
    return;
  }
  cc_end end = touch.contact.normal.y > 0 ? CC_FOOT : CC_HEAD;
  float travel = cc_flat_distance(stance->feet, mover->feet);
  cc_rest_query query;
  cc_firm_query(mover, stance->feet, end, 0, &query);
  query.min_grip = query.min_flatness;
  query.max_lift = end == CC_FOOT ? cc_slope_allowance(mover, travel) : travel * CEILING_FALL + CC_HEIGHT_SLACK;
  if (fabsf(touch.contact.normal.y) > CC_WALL_COSINE &&
      cc_find_rest(&mover->scene, mover->size, &query, &stance->follows)) {
    stance->feet.y += stance->follows.lift * (float)end;
  }
}

static void move_horizontally(cc_mover *mover, float x, float z) {
  if (x != 0 || z != 0) {
    vec3s move = cc_local(x, 0, z);
    cc_slide slide;
    cc_slide_from(mover, move, place_in_air, &slide);
    cc_wall_slide(mover, move, &slide);
  }
}

static void land(cc_mover *mover, const cc_rest *ground) {
  cc_mover_stand(mover, ground);
  mover->walk_velocity = mover->velocity;
}

/* Steep slide: what the horizontal velocity cannot give way to, the whole velocity slides along. */
static void deflect(cc_mover *mover, cc_slide *slide) {
  cc_slide_clip_horizontal(slide, &mover->velocity);
  for (int i = 0; i < slide->count; i++) {
    slide->planes[i].gap = 0;
  }
  if (slide->jammed || !cc_planes_solve(slide->planes, slide->count, &mover->velocity)) {
    mover->velocity = cc_vec(0, 0, 0);
  }
}

static bool find_stop(cc_mover *mover, cc_end end, float distance, cc_rest *stop) {
  bool found = cc_find_firm(mover, end, distance + CC_TOUCH, stop);
  if (found && end == CC_HEAD && cc_ceiling_slip_past(mover, stop)) {
    return cc_find_firm(mover, end, distance + CC_TOUCH, stop);
  }
  return found;
}

/* `rise` is 0 or less for a fall. */
static void move_vertically(cc_mover *mover, float rise, bool may_slide) {
  cc_end end = rise > 0 ? CC_HEAD : CC_FOOT;
  cc_rest stop;
  bool stops = find_stop(mover, end, fabsf(rise), &stop);
  cc_slide slide;
  cc_slide_from(mover, cc_local(0, stops ? glm_min(stop.lift, 0) * (float)end : rise, 0), NULL, &slide);
  bool slid = slide.count > 0;
  if (slid && !may_slide) {
    slide.end = (cc_stance){.feet = mover->feet, .depth = mover->depth};
  }
  cc_slide_apply(mover, &slide);
  stops = slid ? find_stop(mover, end, CC_TOUCH, &stop) : stops;
  if (stops && end == CC_FOOT) {
    land(mover, &stop);
  } else if (stops) {
    cc_ceiling_bonk(mover, &stop);
  } else if (slid) {
    deflect(mover, &slide);
    if (end == CC_FOOT) {
      cc_steep_settle(mover, &slide);
    }
  }
}

bool cc_land_if_overtaken(cc_mover *mover) {
  const cc_view *view = &mover->scene.view;
  cc_rest ground;
  if (mover->velocity.y > 0 && view->world->furthest_step > 0 && cc_find_firm(mover, CC_FOOT, CC_TOUCH, &ground) &&
      ground.body->motion == CC_MOTION_KINEMATIC) {
    cc_vec3 velocity = cc_support_velocity(ground.body, cc_scene_to_world(&mover->scene, ground.point));
    if (cc_view_to_local(view, cc_sub(velocity, mover->frame)).y > mover->velocity.y) {
      land(mover, &ground);
      return true;
    }
  }
  return false;
}

void cc_stride_in_air(cc_mover *mover, double time) {
  CC_ASSERT(!mover->grounded);
  cc_vec3 flight = cc_ballistic_move(mover, time);
  flight.y = cc_rises(flight) ? flight.y : cc_min(flight.y, 0); /* Or a level flight would never land. */
  vec3s move = cc_narrow(flight);
  cc_mover_leave_ground(mover);
  mover->result->ground.body = NULL;
  mover->velocity = cc_add_scaled(mover->velocity, mover->gravity, time);
  if (move.y > 0) {
    move_vertically(mover, move.y, true);
  }
  move_horizontally(mover, move.x, move.z);
  if (move.y <= 0) {
    move_vertically(mover, move.y, true);
  }
}

void cc_start_falling(cc_mover *mover, double time) {
  cc_mover_leave_ground(mover);
  mover->velocity = cc_add_scaled(mover->velocity, cc_horizontal(mover->gravity), time);
  /* The stride was timed for a walk, so a long one falls in pieces. The first does not slide: if it ends on the ground
   * again, the walk must not have gained speed. */
  for (bool first = true; time > 0 && !mover->grounded; first = false) {
    double speed = fabs(mover->velocity.y) + fabs(mover->gravity.y) * time;
    double piece = time / cc_max(ceil(speed * time / mover->limits.stride), 1);
    CC_ASSERT(piece > 0 && piece <= time);
    float rise = (float)cc_ballistic_move(mover, piece).y;
    mover->velocity.y += mover->gravity.y * piece;
    cc_mover_gather_if_needed(mover, piece);
    move_vertically(mover, rise, !first);
    time -= piece;
  }
}
