/* Step climb. A step is the height between two contacts that no walkable slope accounts for, so it is measured to the
 * step's top, on a ramp as on a floor, and the round base adds nothing to it. */
#include "resolver/passes.h"
#include "resolver/short_ray.h"

/* Rays for one profile. Rough ground that needs more counts as a step from there on. */
enum { PROFILE_RAYS = 48 };

/* Ground that falls away under the foot makes a step higher by at most this share of the limit. Smaller: a step well
 * over the limit is climbed from a ramp. Larger: on a steep slope, a stone barely above the foot stops it. */
static const float MOST_FALL = 0.2F;

/* The ground under a horizontal line from the contact left behind to the new one. */
typedef struct profile {
  cc_mover *mover;
  vec3s start, heading;
  float fall; /* The slope of the ground left behind, if it falls along the line. */
  float top;
  float step;
  float allowance; /* What is left of the step. */
  float tread;     /* The length of unbroken ground up to here. */
  int rays;
} profile;

typedef struct sample {
  float along, height;
  float slope; /* Along the line; 0 where the ground is not walkable. */
} sample;

static float slope_along(const profile *p, vec3s surface) {
  return cc_is_walkable(p->mover, surface) ? glms_vec3_dot(cc_gradient(surface), p->heading) : 0;
}

/* A hollow is stepped across, so it reads as more of the ground left behind. */
static sample sample_at(profile *p, float along) {
  vec3s above = cc_at_height(cc_along(p->start, p->heading, along), p->top);
  float bottom = p->start.y + p->fall * along;
  cc_short_ray_hit hit;
  p->rays++;
  if (p->top <= bottom || !cc_short_ray(&p->mover->scene, above, cc_local(0, -1, 0), p->top - bottom, &hit)) {
    return (sample){along, bottom, p->fall};
  }
  return (sample){along, hit.point.y, slope_along(p, hit.surface)};
}

/* How much lower the ground left behind would be at `point`, if it went on. */
static inline float fall_to(const cc_mover *mover, vec3s point) {
  const cc_rest *behind = &mover->ground;
  float rise = glms_vec3_dot(cc_gradient(behind->surface), glms_vec3_sub(point, behind->point));
  return behind->on_face && cc_is_walkable(mover, behind->surface) ? glm_min(rise, 0) : 0;
}

/* What the foot goes down before it touches the lip counts in full, so that the length of a stride does not. */
static float most_counted_fall(const cc_mover *mover, vec3s lip) {
  const cc_rest *behind = &mover->ground;
  float radius = mover->size.radius;
  vec3s offset = glms_vec3_sub(lip, behind->point);
  float height = glms_vec3_dot(offset, behind->surface);
  vec3s along = cc_along(offset, behind->surface, -height);
  float under_centre = radius - glm_clamp(height, 0, radius);
  float reach = sqrtf(radius * radius - under_centre * under_centre);
  float until_touch = along.y * glm_max(1 - reach / glm_max(glms_vec3_norm(along), CC_NOISE), 0);
  return glm_min(until_touch, 0) - MOST_FALL * mover->limits.step;
}

/* The part of the fall to `lip` which makes a step there higher. */
static inline float counted_fall(const cc_mover *mover, const vec3s *lip) {
  float fall = fall_to(mover, cc_by_parts(lip));
  return fall == 0 ? 0 : glm_max(fall, most_counted_fall(mover, *lip));
}

/* Whether `lip` is within `reach` of the feet once that fall is counted. Most are, even with all of the fall. */
static inline bool is_within_reach(const cc_mover *mover, vec3s feet, const vec3s *lip, float reach) {
  float height = lip->y - feet.y;
  return height <= reach + fall_to(mover, cc_by_parts(lip)) || height <= reach + counted_fall(mover, lip);
}

/* A wide foot can meet the second stair before the first, so each tread starts a new step. */
static void spend_allowance(profile *p, float run, float unexplained) {
  p->tread = fabsf(unexplained) > CC_TOUCH ? 0 : p->tread + run;
  p->allowance -= unexplained > CC_TOUCH ? unexplained : 0;
  p->allowance = p->tread >= p->mover->limits.tread ? p->step : p->allowance;
}

/* Any rise between two samples that their slopes do not explain is taken from the allowance. Where slopes and rise
 * disagree there is a riser somewhere between, so the gap is halved to find it. */
static bool climb(profile *p, sample from, sample to) {
  sample pending[PROFILE_RAYS + 1];
  int count = 0;
  pending[count++] = to;
  while (count > 0 && p->allowance >= 0) {
    to = pending[count - 1];
    float run = to.along - from.along;
    float rise = to.height - from.height;
    float disagreement = glm_max(fabsf(rise - from.slope * run), fabsf(rise - to.slope * run));
    if (disagreement > CC_HEIGHT_SLACK && run > 2 * CC_HEIGHT_SLACK && rise > 0 && p->rays < PROFILE_RAYS) {
      CC_ASSERT(count <= PROFILE_RAYS);
      pending[count++] = sample_at(p, from.along + run / 2);
      continue;
    }
    spend_allowance(p, run, rise - glm_max(glm_max(from.slope, to.slope), 0) * run);
    from = pending[--count];
  }
  return p->allowance >= 0;
}

/* The lip is looked at first: nearly every refusal is decided there, by one ray. */
static bool is_within_step(cc_mover *mover, const cc_rest *rest, float step) {
  const cc_rest *behind = &mover->ground;
  float length = cc_flat_distance(rest->point, behind->point);
  float highest = glm_max(step + cc_slope_allowance(mover, length), mover->size.radius);
  if (length < 2 * CC_HEIGHT_SLACK || rest->point.y - behind->point.y > highest) {
    return false;
  }
  vec3s heading = glms_vec3_scale(cc_flat(glms_vec3_sub(rest->point, behind->point)), 1 / length);
  CC_ASSERT(cc_is_unit(cc_widen(heading)));
  profile p = {.mover = mover,
               .start = behind->point,
               .heading = heading,
               .fall = fall_to(mover, rest->point) / length,
               .top = rest->point.y + 2 * CC_HEIGHT_SLACK,
               .step = step + CC_HEIGHT_SLACK,
               .allowance = step + CC_HEIGHT_SLACK};
  sample first = {0, behind->point.y, slope_along(&p, behind->surface)};
  sample last = {length, rest->point.y, slope_along(&p, rest->surface)};
  sample before_lip = sample_at(&p, length - CC_HEIGHT_SLACK);
  profile lip = p;
  return climb(&lip, before_lip, last) && climb(&p, first, before_lip) && climb(&p, before_lip, last);
}

static bool can_rise(cc_mover *mover, vec3s feet, float steep_part) {
  cc_rest_query query;
  cc_firm_query(mover, feet, CC_HEAD, CC_TOUCH - steep_part, &query);
  cc_rest ceiling;
  if (!cc_find_rest(&mover->scene, mover->size, &query, &ceiling)) {
    return true;
  }
  /* The head may pass a ceiling's edge on the way up, but not if the first lift is too much. */
  return !ceiling.on_face && -ceiling.lift >= steep_part - mover->size.radius / 2;
}

/* Until the foot is half a radius under an edge it rises almost straight up, which no cut can follow. */
inline bool cc_step_has_headroom(cc_mover *mover, vec3s feet, const cc_rest *edge) {
  float steep_part = edge->point.y - glm_max(feet.y, mover->ground.point.y) - mover->size.radius / 2;
  return steep_part <= 0 || edge->on_face || can_rise(mover, feet, steep_part);
}

static float step_at(const cc_mover *mover, vec3s feet) {
  bool moving = CC_USUALLY(feet.x != mover->feet.x || feet.z != mover->feet.z);
  return CC_USUALLY(mover->may_step && moving) ? mover->limits.step : 0;
}

float cc_step_reach(const cc_mover *mover, vec3s feet) {
  return mover->ground.point.y - feet.y + step_at(mover, feet) + CC_HEIGHT_SLACK;
}

float cc_step_limit(const cc_mover *mover, const cc_rest *face) {
  const cc_rest *behind = &mover->ground;
  float base = behind->point.y + counted_fall(mover, &face->point);
  if (behind->on_face && !behind->steep) {
    base += glm_max(cc_rest_meeting_height(face, behind) - behind->point.y, 0);
  }
  return base + mover->limits.step + CC_HEIGHT_SLACK;
}

static bool continues_ground(const cc_rest *behind, const cc_rest *rest) {
  return cc_parallel(behind->surface, rest->surface) &&
         fabsf(glms_vec3_dot(rest->surface, glms_vec3_sub(rest->point, behind->point))) < CC_TOUCH;
}

/* A foot that stands against a refused edge rests as high on its floor as on the edge, so looking below would miss it.
 */
static bool find_floor_beside(cc_mover *mover, cc_rest_query query, cc_rest *edge) {
  query.min_lift = glm_max(query.min_lift, edge->lift - CC_TOUCH);
  query.max_reach = edge->point.y - query.feet.y - CC_HEIGHT_SLACK;
  cc_rest floor;
  bool found = cc_find_rest(&mover->scene, mover->size, &query, &floor) && floor.on_face;
  *edge = found ? floor : *edge;
  return found;
}

bool cc_step_find_footing(cc_mover *mover, vec3s feet, cc_rest *footing) {
  float plain_reach = cc_step_reach(mover, feet);
  float furthest = 2 * mover->size.radius + cc_flat_distance(feet, mover->feet);
  float min_lift = -mover->limits.snap - CC_HEIGHT_SLACK;
  cc_rest_query query;
  cc_firm_query(mover, feet, CC_FOOT, min_lift - cc_flat_base_reach(mover), &query);
  /* What is as high as the head is a ceiling: a step onto it would take the whole capsule through. */
  query.max_reach = glm_min(plain_reach + cc_slope_allowance(mover, furthest), mover->size.height - CC_CONTACT_REACH);
  for (int refusals = 0; cc_find_rest(&mover->scene, mover->size, &query, footing); refusals++) {
    bool low = is_within_reach(mover, feet, &footing->point, plain_reach) ||
               continues_ground(&mover->ground, footing) || is_within_step(mover, footing, step_at(mover, feet));
    if (!low || !cc_step_has_headroom(mover, feet, footing)) {
      /* Whatever else is about as high will not do either. */
      float reach = footing->point.y - feet.y;
      query.max_reach =
          glm_max(reach - ldexpf(CC_HEIGHT_SLACK, refusals), reach > plain_reach + CC_NOISE ? plain_reach : -FLT_MAX);
    } else if (cc_is_exposed(mover, footing, CC_FOOT) || cc_rolls_off(mover, feet, footing) ||
               find_floor_beside(mover, query, footing)) {
      return cc_flat_base_rest(mover, feet, min_lift, FLT_MAX, footing);
    } else {
      cc_look_below(footing->lift, refusals, &query);
    }
  }
  return false;
}
