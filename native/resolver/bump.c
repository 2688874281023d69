/* A steep contact is footing while the foot is rolling over it, if no contact on the way is more than a step up:
 *
 *              .-o-.
 *     o - - - '  ^  ' - - - o
 *     __________/ \__________
 *
 * The foot is set down ahead, a stride at a time, until it is on walkable ground or past a ridge. */
#include "resolver/passes.h"

/* A bump is at most three radii across, in strides of a third. Each halving takes a look too. */
enum { LOOKS = 13 };

/* A blocked look is tried again this many times nearer. Fewer: ground just before a wall is missed. */
enum { HALVINGS = 3 };

typedef struct line {
  cc_mover *mover;
  vec3s start, direction;
  float lowest, highest; /* What contacts must lie between. */
} line;

typedef enum look { LOOK_BLOCKED, LOOK_STEEP, LOOK_FIRM } look;

static look look_at(const line *l, float along, cc_rest *rest) {
  cc_mover *mover = l->mover;
  float slope = cc_slope_allowance(mover, mover->limits.stride);
  vec3s feet = cc_at_height(cc_along(l->start, l->direction, along), l->lowest - slope - mover->size.radius);
  cc_region column = cc_capsule_region(feet, mover->size);
  column.high.y = l->highest + slope + mover->size.height;
  cc_mover_gather_also(mover, column);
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

static float centre_of(const cc_mover *mover, const cc_rest *rest) {
  return rest->point.y + rest->normal.y * mover->size.radius;
}

/* On top of a ridge the foot stands as it would on a round one, however steep its sides are. */
static bool is_past_ridge(const cc_mover *mover, const cc_rest *last, const cc_rest *rest) {
  return cc_is_walkable(mover, rest->normal) && centre_of(mover, rest) <= centre_of(mover, last);
}

static bool roll_to_ground(const line *l, cc_rest last, cc_rest *ground) {
  float along = 0;
  float pace = l->mover->limits.stride;
  for (int i = 0, halvings = 0; i < LOOKS && halvings <= HALVINGS; i++) {
    look seen = look_at(l, along + pace, ground);
    if (seen == LOOK_STEEP && is_past_ridge(l->mover, &last, ground)) {
      ground->surface = ground->normal;
      seen = LOOK_FIRM;
    }
    if (seen == LOOK_FIRM) {
      float height = cc_rest_meeting_height(&last, ground);
      return height >= l->lowest && height <= l->highest;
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

bool cc_bump_is_passable(cc_mover *mover, vec3s feet, cc_rest *rest) {
  float step = mover->limits.step + CC_HEIGHT_SLACK;
  vec3s way = cc_flat(glms_vec3_sub(feet, mover->feet));
  line onward = {mover, feet, glms_vec3_normalize(way), rest->point.y - step, cc_step_limit(mover, rest)};
  cc_rest ground;
  if (glms_vec3_norm2(onward.direction) == 0 || rest->point.y > onward.highest ||
      !roll_to_ground(&onward, *rest, &ground)) {
    return false;
  }
  rest->surface = ground.surface;
  rest->on_face = false;
  return true;
}
