/* Ground snap and slope projection. The height of a walker is where its foot sphere, dropped straight down, rests on
 * walkable ground; so slopes, snapping and stairs are one mechanism, whatever the tick rate. */
#include "resolver/bump.h"
#include "resolver/passes.h"
#include "resolver/short_ray.h"

/* Steep faces to try as the face of a step: a bank beside it may come first. */
enum { BEVEL_TRIES = 3 };

/* A steep face is a bank if, on the slope of the footing, it still pushes within 60 degrees of straight out from
 * itself. Smaller: a walker snaps down past steep ground that it should slide on. Larger: one that brushes a bank on
 * the way downhill loses its ground. */
static const float BANK_COSINE = 0.5F;

/* A kerb that was refused is touched too, and steps must still be measured from the ground before it. */
static void prefer_lower_contact(cc_mover *mover, cc_rest_query *query) {
  const cc_rest *higher = &mover->ground;
  query->min_lift = -CC_CONTACT_REACH;
  query->max_reach = higher->point.y - mover->feet.y - CC_HEIGHT_SLACK;
  cc_rest lower;
  if (cc_find_rest(&mover->scene, mover->size, query, &lower) &&
      glms_vec3_dot(higher->normal, glms_vec3_sub(lower.point, higher->point)) > CC_TOUCH) {
    mover->ground = lower;
  }
}

static bool find_walkable_contact(cc_mover *mover) {
  cc_rest_query query;
  cc_firm_query(mover, mover->feet, CC_FOOT, -CC_CONTACT_REACH - cc_flat_base_reach(mover), &query);
  if (!cc_find_rest(&mover->scene, mover->size, &query, &mover->ground)) {
    return false;
  }
  if (!cc_flat_base_rest(mover, mover->feet, -CC_CONTACT_REACH, CC_CONTACT_REACH, &mover->ground)) {
    cc_mover_touch_nothing(mover);
    return false;
  }
  if (mover->ground.point.y > mover->feet.y + CC_HEIGHT_SLACK) {
    prefer_lower_contact(mover, &query);
  }
  return true;
}

void cc_ground_find_contact(cc_mover *mover) {
  if (!mover->grounded || !find_walkable_contact(mover)) {
    cc_rest_query query;
    cc_steep_query(mover, mover->feet, CC_FOOT, -CC_CONTACT_REACH, &query);
    cc_find_rest(&mover->scene, mover->size, &query, &mover->ground);
  }
}

/* The ledge is real if the sphere's centre can see a point just above it, a tread behind the edge. */
bool cc_is_exposed(cc_mover *mover, const cc_rest *rest, cc_end end) {
  float side = (float)end;
  float flatness = end == CC_FOOT ? mover->limits.walkable : CC_CEILING_COSINE;
  if (rest->on_face || rest->normal.y * side >= glm_max(flatness, 1 - CC_WALL_COSINE)) {
    return true;
  }
  vec3s inward = glms_vec3_scale(glms_vec3_normalize(cc_flat(rest->normal)), -mover->limits.tread);
  float rise = glm_max(glms_vec3_dot(cc_gradient(rest->surface), inward) * side, 0) + 2 * CC_HEIGHT_SLACK;
  vec3s ledge = cc_raised(glms_vec3_add(rest->point, inward), rise * side);
  vec3s eye = cc_along(rest->point, rest->normal, mover->size.radius);
  eye.y = side * glm_max(eye.y * side, ledge.y * side);
  vec3s sight = glms_vec3_sub(ledge, eye);
  float length = glms_vec3_norm(sight);
  cc_short_ray_hit hit;
  return !cc_short_ray(&mover->scene, eye, glms_vec3_scale(sight, 1 / length), length, &hit) ||
         hit.surface.y * side >= flatness;
}

bool cc_find_firm(cc_mover *mover, cc_end end, float distance, cc_rest *rest) {
  cc_rest_query query;
  cc_firm_query(mover, mover->feet, end, -distance - (end == CC_FOOT ? cc_flat_base_reach(mover) : 0), &query);
  for (int refusals = 0; cc_find_rest(&mover->scene, mover->size, &query, rest); refusals++) {
    if (cc_is_exposed(mover, rest, end)) {
      return end == CC_HEAD || cc_flat_base_rest(mover, mover->feet, -distance, CC_CONTACT_REACH, rest);
    }
    cc_look_below(rest, refusals, &query);
  }
  return false;
}

void cc_look_below(const cc_rest *refused, int refusals, cc_rest_query *query) {
  query->max_lift = refused->lift - ldexpf(CC_NOISE, refusals);
}

static bool find_bevel(cc_mover *mover, vec3s feet, float min_lift, cc_rest *bevel) {
  cc_rest_query query;
  cc_steep_query(mover, feet, CC_FOOT, min_lift, &query);
  query.max_reach = cc_step_reach(mover, feet);
  query.min_grip = CC_RISER_COSINE;
  for (int i = 0; i < BEVEL_TRIES && cc_find_rest(&mover->scene, mover->size, &query, bevel); i++) {
    if (cc_step_has_headroom(mover, feet, bevel) &&
        (cc_bevel_leads_to_step(mover, bevel) || cc_bump_is_passable(mover, feet, bevel))) {
      return true;
    }
    query.max_lift = bevel->lift - CC_TOUCH;
  }
  return false;
}

/* A drop is measured between the two grounds: sinking round an edge adds nothing to the snap. */
static bool is_beyond_ledge(const cc_mover *mover, vec3s feet, const cc_rest *footing) {
  vec3s edge = mover->ground.point;
  float under_edge =
      footing->point.y + glms_vec3_dot(cc_gradient(footing->surface), glms_vec3_sub(edge, footing->point));
  return cc_flat_distance(edge, feet) > mover->size.radius &&
         edge.y - cc_max(under_edge, footing->point.y) >
             glm_max(mover->limits.snap, mover->limits.step) + 2 * CC_HEIGHT_SLACK;
}

/* Steep ground between the feet and their footing is slid down, not snapped through. It is a bank beside the way
 * instead if it leans in more than the footing falls away under it. */
static bool is_under_steep_ground(cc_mover *mover, vec3s feet, const cc_rest *footing, float slope) {
  cc_rest_query query;
  cc_steep_query(mover, feet, CC_FOOT, footing->lift + CC_TOUCH, &query);
  query.max_lift = CC_CONTACT_REACH;
  cc_rest steep;
  if (!cc_find_rest(&mover->scene, mover->size, &query, &steep)) {
    return false;
  }
  vec3s outward = cc_flat(steep.normal);
  vec3s push = cc_along(outward, cc_gradient(footing->normal), steep.normal.y);
  bool is_bank = glms_vec3_dot(push, outward) > BANK_COSINE * glms_vec3_norm(push) * glms_vec3_norm(outward);
  return !is_bank || (cc_is_walkable(mover, footing->normal) && steep.lift - footing->lift > slope);
}

static bool can_snap_down(cc_mover *mover, vec3s feet, const cc_rest *footing) {
  float slope = cc_slope_allowance(mover, cc_flat_distance(feet, mover->feet));
  bool unbroken = footing->lift >= -slope;
  if (footing->lift >= 0 || (unbroken && footing->on_face)) {
    return true;
  }
  return (unbroken || !is_beyond_ledge(mover, feet, footing)) && !is_under_steep_ground(mover, feet, footing, slope);
}

void cc_ground_place(cc_mover *mover, cc_stance *stance) {
  cc_rest *footing = &stance->follows;
  bool found = cc_step_find_footing(mover, stance->feet, footing);
  cc_rest bevel;
  if (find_bevel(mover, stance->feet, found ? footing->lift + CC_TOUCH / 2 : -mover->limits.snap, &bevel)) {
    *footing = bevel;
    found = true;
  }
  if (found && can_snap_down(mover, stance->feet, footing)) {
    stance->feet.y += footing->lift;
  } else {
    footing->body = NULL;
  }
}

void cc_ground_report(cc_mover *mover) {
  cc_result *result = mover->result;
  if (mover->grounded) {
    const cc_rest *ground = &mover->ground;
    result->ground = cc_scene_hit(&mover->scene, ground->body, ground->point, ground->surface, 0);
  }
  result->sliding = result->ground.body && !mover->grounded;
  result->ground.distance = result->ground.body ? cc_max(-cc_mover_delta(mover).y, 0) : 0;
}
