#include "resolver/one_way.h"

#include "resolver/passes.h"

/* Radii over its ground up to which a walker gets onto an edge. Under 1/18, a stride can take it past the edge of a
 * face that it has not seen. Larger: it climbs what it should walk through. */
static const double SEAM = 1.0 / 16;

/* Returns the body of the lid. The scene must be gathered again. */
static const cc_body *place_foot(cc_mover *mover, vec3s feet, bool before_step) {
  cc_view *view = &mover->scene.view;
  view->foot = cc_foot_at(cc_scene_to_world(&mover->scene, feet), cc_view_to_world(view, cc_vec(0, 1, 0)),
                          mover->size.radius, mover->limits.walkable);
  view->foot.before_step = before_step;
  view->foot.stood = mover->grounded;
  mover->scene.gathered = false;
  return cc_foot_survey(&view->foot, view->world, view->filter);
}

static void set_sole(cc_mover *mover, vec3s point, vec3s normal) {
  cc_foot *foot = &mover->scene.view.foot;
  foot->sole.normal = cc_view_to_world(&mover->scene.view, cc_widen(normal));
  foot->sole.height =
      cc_dot(foot->sole.normal, cc_sub(cc_scene_to_world(&mover->scene, point), foot->centre)) + SEAM * foot->radius;
}

/* The lid's plane goes on past its edges, so the top itself is asked. */
static bool has_tip_on(const cc_view *view, const cc_body *body) {
  const cc_foot *foot = &view->foot;
  cc_filter filter = view->filter ? *view->filter : cc_filter_defaults();
  filter.one_way = CC_ONE_WAY_TOP;
  filter.up = foot->up;
  cc_hit hit;
  return cc_world_raycast(view->world, foot->centre, cc_scale(foot->up, -1), 2 * foot->radius, &filter, &hit, NULL) &&
         hit.body == body && hit.distance >= foot->radius - CC_DEEPEST_TOUCH;
}

/* Feet that were put on a slope have their ball in it, and so have those whose support was teleported up a little. This
 * is how far they belong higher; 0 for feet that are passing through. */
static float sunk_depth(cc_mover *mover, const cc_body *lid_body) {
  const cc_view *view = &mover->scene.view;
  const cc_foot *foot = &view->foot;
  const cc_body *self = view->filter ? view->filter->self : NULL;
  bool is_support = mover->grounded && self && self->support_key == lid_body->key;
  bool is_in_flight = !mover->grounded && fabs(mover->velocity.y) > CC_LEVEL_SPEED;
  float depth = (float)((foot->lid.height + foot->radius) / cc_dot(foot->lid.normal, foot->up));
  if (is_in_flight || !cc_is_zero(foot->opening.normal) ||
      !((is_support && depth <= foot->radius / 2) || has_tip_on(view, lid_body)) || cc_has_footing(mover)) {
    return 0;
  }
  cc_touch touch;
  bool has_room = !cc_scene_deepest(&mover->scene, mover->size, cc_raised(mover->feet, depth), CC_OVERLAP, &touch);
  return has_room ? depth : 0;
}

/* A walker that is about to pass through a steep top or a high edge may touch that just as a tick ends. It must not be
 * taken for its ground, unless it has no other. */
static void prefer_other_ground(cc_mover *mover) {
  cc_foot *foot = &mover->scene.view.foot;
  const cc_foot before = *foot;
  foot->walks = true;
  foot->slides = false;
  mover->scene.gathered = false;
  if (!cc_has_footing(mover)) {
    *foot = before;
    mover->scene.gathered = false;
  }
}

void cc_meet_one_ways(cc_mover *mover) {
  const cc_body *lid_body = place_foot(mover, mover->feet, false);
  float depth = lid_body ? sunk_depth(mover, lid_body) : 0;
  if (depth > 0) {
    place_foot(mover, cc_raised(mover->feet, depth), false);
  } else if (mover->grounded && mover->scene.view.foot.brushes) {
    prefer_other_ground(mover);
  }
}

void cc_judge_one_ways(cc_mover *mover, cc_vec3 move) {
  place_foot(mover, mover->feet, false);
  mover->scene.view.foot.heading = cc_view_to_world(&mover->scene.view, move);
  set_sole(mover, mover->feet, cc_local(0, 1, 0));
}

/* Whether the ground's slope tells how high the next ground may be. Past the low edge of a ramp it does not. */
static bool goes_on(const cc_mover *mover, const cc_rest *ground) {
  return cc_is_walkable(mover, ground->surface) &&
         (ground->on_face || glms_vec3_dot(cc_flat(ground->surface), ground->normal) <= 0);
}

static double until_peak(const cc_mover *mover, double time) {
  double rising = mover->velocity.y;
  double peak = rising > 0 && mover->gravity.y < 0 ? -rising / mover->gravity.y : time;
  return rising * peak / 2 > CC_NOISE ? cc_min(peak, time) : time;
}

double cc_judge_stride(cc_mover *mover, double time) {
  cc_scene *scene = &mover->scene;
  if (scene->gathered && !scene->near_one_way) {
    return time;
  }
  place_foot(mover, mover->feet, false);
  cc_foot *foot = &scene->view.foot;
  foot->heading = cc_view_to_world(&scene->view, mover->grounded ? mover->walk_velocity : mover->velocity);
  foot->walks = mover->grounded;
  /* A level probe has neither, and finds no wall in a steep top. */
  foot->slides = !mover->grounded && (mover->velocity.y < 0 || mover->gravity.y < 0);
  if (mover->grounded) {
    const cc_rest *ground = &mover->ground;
    foot->floor = ground->body;
    set_sole(mover, ground->point, goes_on(mover, ground) ? ground->surface : cc_local(0, 1, 0));
  }
  cc_scene_gather(scene, scene->region, NULL);
  cc_note_depth(mover);
  return mover->grounded ? time : until_peak(mover, time);
}

/* One that has moved as the foot was carried has not come up to it. `context` is the mover. */
static bool may_pick_up(const void *context, const cc_body *body) {
  const cc_mover *mover = context;
  const cc_view *view = &mover->scene.view;
  bool has_moved = view->foot.before_step && cc_is_stepped(body->motion, body->character);
  cc_vec3 step = has_moved ? cc_moved_in_step(body, view->foot.centre) : cc_vec(0, 0, 0);
  return body->one_way && cc_length(cc_sub(step, cc_view_to_world(view, mover->travelled))) > CC_NOISE;
}

static bool is_fixed_solid(const void *context, const cc_body *body) {
  (void)context;
  return !body->one_way && cc_stands_still(body);
}

void cc_be_picked_up(cc_mover *mover, bool stepped) {
  cc_view *view = &mover->scene.view;
  cc_mover_centre(mover);
  vec3s start = cc_narrow(cc_scale(mover->travelled, -1));
  place_foot(mover, start, stepped);
  set_sole(mover, start, cc_local(0, 1, 0));
  view->foot.heading = cc_view_to_world(view, mover->travelled);
  cc_rest_query query;
  cc_firm_query(mover, mover->feet, CC_FOOT, CC_TOUCH, &query);
  query.max_reach += (float)cc_min(view->world->furthest_step + cc_length(mover->travelled), CC_MAX_TRAVEL);
  query.min_flatness = -FLT_MAX;
  cc_rest top;
  cc_scene_see(&mover->scene, may_pick_up, mover);
  bool is_reached = cc_find_rest(&mover->scene, mover->size, &query, &top);
  cc_scene_see(&mover->scene, NULL, NULL);
  if (is_reached) {
    cc_slide_among(mover, is_fixed_solid, NULL, cc_vec(0, top.lift, 0));
  }
  cc_meet_one_ways(mover);
}
