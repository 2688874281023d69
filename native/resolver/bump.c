/* A steep contact is footing while the foot is rolling over it, if no contact on the way is more than a step up:
 *
 *              .-o-.
 *     o - - - '  ^  ' - - - o
 *     __________/ \__________
 *
 * The foot is set down ahead, a stride at a time, until it is on walkable ground or coming down to it. */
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

/* The foot, set down at one place on the line. */
typedef struct look {
  enum { BLOCKED, ON_STEEP, ON_GROUND } kind;
  cc_rest rest;
  cc_rest ground; /* Walkable, at or under the rest. It has no body if there is none within the line's heights. */
} look;

static void look_at(const line *l, float along, look *seen) {
  cc_mover *mover = l->mover;
  float slope = cc_slope_allowance(mover, mover->limits.stride);
  vec3s feet = cc_at_height(cc_along(l->start, l->direction, along), l->lowest - slope - mover->size.radius);
  cc_region column = cc_capsule_region(feet, mover->size);
  column.high.y = l->highest + slope + mover->size.height;
  cc_mover_gather_also(mover, column);
  *seen = (look){.kind = BLOCKED};
  cc_rest_query query;
  cc_firm_query(mover, feet, CC_FOOT, 0, &query);
  query.max_reach = l->highest + slope - feet.y;
  cc_find_rest(&mover->scene, mover->size, &query, &seen->ground);
  seen->rest = seen->ground;
  cc_steep_query(mover, feet, CC_FOOT, seen->ground.body ? seen->ground.lift + CC_TOUCH / 2 : 0, &query);
  query.max_reach = l->highest - feet.y;
  query.min_grip = CC_RISER_COSINE;
  cc_find_rest(&mover->scene, mover->size, &query, &seen->rest);
  cc_touch touch;
  if (seen->rest.body &&
      !cc_scene_deepest(&mover->scene, mover->size, cc_raised(feet, seen->rest.lift), CC_DEEPEST_TOUCH, &touch)) {
    seen->kind = !seen->rest.steep && cc_is_exposed(mover, &seen->rest, CC_FOOT) ? ON_GROUND : ON_STEEP;
  }
}

/* Among spikes the foot may never reach the floor, so it is enough that it is on its way down to it. */
static bool is_coming_down(const look *last, const look *seen) {
  return last->ground.body && seen->ground.body && seen->ground.point.y < seen->rest.point.y &&
         seen->rest.lift - seen->ground.lift < last->rest.lift - last->ground.lift - CC_HEIGHT_SLACK;
}

static bool roll_to_ground(const line *l, const cc_rest *from, vec3s *surface) {
  look last = {.kind = ON_STEEP, .rest = *from};
  float along = 0;
  float pace = l->mover->limits.stride;
  for (int i = 0, halvings = 0; i < LOOKS && halvings <= HALVINGS; i++) {
    look seen;
    look_at(l, along + pace, &seen);
    *surface = seen.ground.surface;
    if (seen.kind == ON_GROUND) {
      float height = cc_rest_meeting_height(&last.rest, &seen.ground);
      return height >= l->lowest && height <= l->highest;
    }
    if (seen.kind == BLOCKED || seen.rest.point.y < l->lowest) {
      pace /= 2;
      halvings++;
    } else if (is_coming_down(&last, &seen)) {
      return true;
    } else {
      last = seen;
      along += pace;
    }
  }
  return false;
}

bool cc_bump_is_passable(cc_mover *mover, vec3s feet, cc_rest *rest) {
  float step = mover->limits.step + CC_HEIGHT_SLACK;
  vec3s way = cc_flat(glms_vec3_sub(feet, mover->feet));
  line onward = {mover, feet, glms_vec3_normalize(way), rest->point.y - step, cc_step_limit(mover, rest)};
  vec3s surface;
  if (glms_vec3_norm2(onward.direction) == 0 || rest->point.y > onward.highest ||
      !roll_to_ground(&onward, rest, &surface)) {
    return false;
  }
  cc_rest_lead_to(rest, surface);
  return true;
}
