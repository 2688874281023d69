/* A steep contact is footing while the foot is rolling over it from one walkable ground to the next, and no contact on
 * the way is more than a step above the first:
 *
 *              .-o-.
 *     o - - - '  ^  ' - - - o
 *     __________/ \__________
 *
 * Both grounds are found from the contact and the direction alone, so the answer is the same all the way across,
 * however long the strides are. */
#include "resolver/bump.h"

#include "resolver/passes.h"
#include "resolver/short_ray.h"

/* A bump is at most three radii across, in strides of a third. Each halving takes a look too. */
enum { LOOKS = 13 };

/* A blocked look is tried again this many times nearer. Fewer: ground just before a wall is missed. */
enum { HALVINGS = 3 };

typedef struct line {
  cc_mover *mover;
  vec3s start, direction;
  float lowest, highest; /* What contacts must lie between. */
  bool is_base;
} line;

typedef enum look { LOOK_BLOCKED, LOOK_STEEP, LOOK_FIRM } look;

static look look_at(const line *l, float along, cc_rest *rest) {
  cc_mover *mover = l->mover;
  float slope = cc_slope_allowance(mover, mover->limits.stride);
  vec3s feet = cc_at_height(cc_along(l->start, l->direction, along), l->lowest - slope - mover->size.radius);
  cc_rest_query query;
  cc_firm_query(mover, feet, CC_FOOT, 0, &query);
  query.max_reach = l->highest + slope - feet.y;
  bool firm = cc_find_rest(&mover->scene, mover->size, &query, rest);
  cc_steep_query(mover, feet, CC_FOOT, firm ? rest->lift + CC_TOUCH / 2 : 0, &query);
  query.max_reach = l->highest - feet.y;
  query.min_grip = CC_RISER_COSINE;
  bool steep = cc_find_rest(&mover->scene, mover->size, &query, rest);
  cc_touch touch;
  if ((!firm && !steep) ||
      cc_scene_deepest(&mover->scene, mover->size, cc_raised(feet, rest->lift), CC_DEEPEST_TOUCH, &touch)) {
    return LOOK_BLOCKED;
  }
  return !steep && cc_is_exposed(mover, rest, CC_FOOT) ? LOOK_FIRM : LOOK_STEEP;
}

/* Where the planes of two contacts meet, which does not depend on where on them the looks happened to fall. */
static float meeting_height(const cc_rest *steep, const cc_rest *firm, bool is_base) {
  vec3s way = glms_vec3_sub(steep->point, firm->point);
  float firm_rise = glms_vec3_dot(cc_gradient(firm->surface), way);
  float steep_rise = glms_vec3_dot(cc_gradient(steep->normal), way);
  float share = firm_rise != steep_rise ? glm_clamp((way.y - steep_rise) / (firm_rise - steep_rise), 0, 1) : 0;
  return firm->point.y + (is_base && firm_rise < 0 ? 1 : share) * firm_rise;
}

/* Rolls the foot along the line to walkable ground. `height` is where that begins. */
static bool roll_to_ground(const line *l, cc_rest last, cc_rest *ground, float *height) {
  float along = 0;
  float pace = l->mover->limits.stride;
  for (int i = 0, halvings = 0; i < LOOKS && halvings <= HALVINGS; i++) {
    look seen = look_at(l, along + pace, ground);
    if (seen == LOOK_FIRM) {
      *height = meeting_height(&last, ground, l->is_base);
      return *height >= l->lowest && *height <= l->highest;
    }
    if (seen == LOOK_STEEP && ground->point.y >= l->lowest) {
      last = *ground;
      along += pace;
    } else {
      pace /= 2;
      halvings++;
    }
  }
  return false;
}

/* A foot that brushes a wall rests on the seams in it. */
static bool is_in_wall(cc_mover *mover, const cc_rest *rest) {
  float radius = mover->size.radius;
  vec3s outward = cc_flat(rest->normal);
  cc_short_ray_hit hit;
  return !rest->on_face && rest->normal.y < glms_vec3_norm(outward) &&
         cc_short_ray(&mover->scene, cc_along(rest->point, rest->normal, radius),
                      glms_vec3_normalize(glms_vec3_negate(outward)), radius, &hit);
}

bool cc_bump_is_passable(cc_mover *mover, vec3s feet, cc_rest *rest) {
  if (is_in_wall(mover, rest)) {
    return false;
  }
  float step = mover->limits.step + CC_HEIGHT_SLACK;
  float height = rest->point.y;
  vec3s way = cc_flat(glms_vec3_sub(feet, mover->feet));
  /* One who stops on a bump stays there, as long as there is a way down. */
  bool idle = way.x == 0 && way.z == 0;
  vec3s ahead = cc_narrow(cc_unit_or(cc_widen(idle ? cc_flat(rest->normal) : way), cc_vec(1, 0, 0)));
  line behind = {mover, feet, glms_vec3_negate(ahead), height - step, height + step, true};
  cc_rest ground;
  float base = 0;
  bool has_base = !idle && roll_to_ground(&behind, *rest, &ground, &base);
  /* With no ground behind to measure from, the way may only lead down. */
  float limit = has_base ? base + step : glm_min(height, mover->ground.point.y) + CC_HEIGHT_SLACK;
  line onward = {mover, feet, ahead, height - step, limit, false};
  if (height > limit || !roll_to_ground(&onward, *rest, &ground, &base)) {
    return false;
  }
  rest->surface = ground.surface;
  rest->on_face = false;
  return true;
}
