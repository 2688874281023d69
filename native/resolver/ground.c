/* The ground and ceilings that the capsule touches, or comes to when it moves straight at them. */
#include "character_controller/shapes.h"
#include "resolver/passes.h"
#include "resolver/short_ray.h"

/* A kerb that was refused is touched too, and steps must still be measured from the ground before it. */
static void prefer_lower_contact(cc_mover *mover, cc_rest_query *query) {
  const cc_rest *higher = &mover->ground;
  query->min_lift = -CC_CONTACT_REACH;
  query->max_lift = FLT_MAX;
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
  /* The edge that holds a flat base need not be the first that a round one would come to. */
  for (int refusals = 0; cc_find_rest(&mover->scene, mover->size, &query, &mover->ground); refusals++) {
    const float round_lift = mover->ground.lift;
    float max_lift = round_lift >= -CC_CONTACT_REACH ? CC_CONTACT_REACH : FLT_MAX;
    if (cc_flat_base_rest(mover, mover->feet, -CC_CONTACT_REACH, max_lift, &mover->ground)) {
      if (mover->ground.point.y > mover->feet.y + CC_HEIGHT_SLACK) {
        prefer_lower_contact(mover, &query);
      }
      return true;
    }
    cc_look_below(round_lift, refusals, &query);
    cc_mover_touch_nothing(mover);
  }
  return false;
}

/* Walkable ground that is only near does not count while steep ground holds the foot above it. */
void cc_ground_find_contact(cc_mover *mover) {
  bool near = mover->grounded && find_walkable_contact(mover);
  if (near && mover->ground.lift >= -CC_TOUCH / 2) {
    return;
  }
  cc_rest_query query;
  cc_steep_query(mover, mover->feet, CC_FOOT, near ? mover->ground.lift + CC_TOUCH / 2 : -CC_CONTACT_REACH, &query);
  query.min_grip = mover->grounded && !near ? CC_RISER_COSINE : query.min_grip;
  cc_find_steep_rest(&mover->scene, mover->size, &query, &mover->ground);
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
    cc_look_below(rest->lift, refusals, &query);
  }
  return false;
}

void cc_look_below(float refused_lift, int refusals, cc_rest_query *query) {
  query->max_lift = refused_lift - ldexpf(CC_NOISE, refusals);
}

/* Only where triangles differ is it worth a second look to keep to one of them. */
inline cc_hit cc_ground_hit(cc_mover *mover, cc_rest *ground, double distance) {
  const cc_body *body = ground->body;
  if (body->shape.kind == CC_SHAPE_MESH && !ground->steep && cc_shape_definition(body->recipe.shape)->materials) {
    cc_rest_break_tie(&mover->scene, mover->size, mover->feet, mover->limits.walkable, ground);
  }
  return cc_rest_hit(&mover->scene, ground, distance);
}

void cc_ground_report(cc_mover *mover) {
  cc_result *result = mover->result;
  if (mover->grounded) {
    cc_hit hit = cc_ground_hit(mover, &mover->ground, 0);
    /* By its fields, for the reason of `cc_by_parts`. */
    result->ground.body = hit.body;
    result->ground.point = cc_vec(hit.point.x, hit.point.y, hit.point.z);
    result->ground.normal = cc_vec(hit.normal.x, hit.normal.y, hit.normal.z);
    result->ground.triangle = hit.triangle;
  }
  result->sliding = result->ground.body && !mover->grounded;
  result->ground.distance = result->ground.body ? cc_max(-cc_mover_delta(mover).y, 0) : 0;
}
