/* The edge guard keeps the capsule's axis over ground. A stride that would end over a drop is drawn back toward the
 * nearest ground, so it slides along an edge of any shape:
 *
 *     o
 *      \
 *     --\--o------  the edge, seen from above
 *        \ |
 *         x         the wanted end
 *
 * The ground is felt with a small ball and not with the foot, which would rest on the edge until it fell. */
#include "resolver/passes.h"

/* Radii: the ball's size, and so how far the axis gets past an edge. Smaller: a gap takes more looks. Larger: the round
 * foot sinks visibly. */
static const float FEELER = 1.0F / 16;

/* Radii. A gap or a steep face up to this wide is walked over. Smaller: a bevelled step is a drop. From 2 on, the
 * capsule falls through. */
static const float WIDEST_GAP = 1.5F;

/* Fewer narrowings: the way to an edge that slopes is found askew. Fewer halvings: a slide along a curve trembles. */
enum { NARROWINGS = 16, HALVINGS = 14 };

/* One stride under guard. */
typedef struct guard {
  cc_mover *mover;
  float feeler;
  float leeway; /* How far the axis may be from ground. One that has landed on an edge may stay, but go no further. */
} guard;

/* How a stance lies to the ground. */
typedef struct overhang {
  float distance; /* From the axis to the nearest ground; 0 where there is no drop. */
  vec3s inward;   /* The level way there. */
} overhang;

/* How much of the way down from one place on the ground to another their own slopes account for. Where the first slope
 * ends is not known, so it counts for no further than the next look. */
static float fall_of_slopes(const guard *g, const cc_rest *from, const cc_rest *to) {
  vec3s back = cc_flat(glms_vec3_sub(from->point, to->point));
  float next_look = 3 * g->feeler; /* A pace, and what a contact may lie to the side. */
  float share = next_look / glm_max(glms_vec3_norm(back), next_look);
  float first = cc_is_walkable(g->mover, from->surface) ? glms_vec3_dot(cc_gradient(from->surface), back) * share : 0;
  return glm_max(glm_max(first, glms_vec3_dot(cc_gradient(to->surface), back)), 0);
}

/* Walkable ground within `reach` of the upright line through `place`, and no more than a step under `from`. */
static bool find_ground(const guard *g, vec3s place, float reach, cc_rest from, cc_rest *ground) {
  cc_mover *mover = g->mover;
  float step = mover->limits.step + CC_HEIGHT_SLACK;
  float slope = glm_min(cc_slope_allowance(mover, cc_flat_distance(place, from.point) + reach), mover->size.height);
  cc_rest_query query;
  cc_firm_query(mover, cc_at_height(place, from.point.y), CC_FOOT, -step - slope - reach, &query);
  query.max_reach = step + slope;
  query.min_grip = 0;
  cc_rest found;
  if (!cc_find_rest(&mover->scene, (cc_size){reach, 2 * reach}, &query, &found) ||
      from.point.y - found.point.y - fall_of_slopes(g, &from, &found) > step) {
    return false;
  }
  *ground = found;
  return true;
}

/* Follows the ground from the foot's contact out to the axis, as a wide foot may span several stairs, and if asked on
 * over a gap that is not too wide. `last` is left at the end of that ground. */
static bool leads_to_axis(const guard *g, vec3s feet, bool looks_past, cc_rest *last) {
  vec3s outward = glms_vec3_normalize(cc_flat(glms_vec3_sub(feet, last->point)));
  float pace = 2 * g->feeler;
  float widest_gap = WIDEST_GAP * g->mover->size.radius;
  float gap = 0;
  for (int i = -(int)(cc_flat_distance(feet, last->point) / pace); gap <= widest_gap && (looks_past || i <= 0); i++) {
    bool found = find_ground(g, cc_along(feet, outward, (float)i * pace), g->feeler, *last, last);
    if (found && i >= 0) {
      return true;
    }
    gap = found ? 0 : gap + pace;
  }
  return false;
}

/* Each ball is narrower than the way to the ground that the last one found. A much narrower one is tried first, as a
 * high edge that slopes would be found again and again, and hide a lower one. */
static overhang find_nearest(const guard *g, vec3s feet, const cc_rest *from) {
  cc_rest nearest = *from;
  float distance = cc_flat_distance(feet, nearest.point);
  for (int i = 0; i < NARROWINGS && distance > g->feeler / 2; i++) {
    if (!find_ground(g, feet, distance / 2, *from, &nearest) &&
        !find_ground(g, feet, distance - g->mover->limits.noise, *from, &nearest)) {
      break;
    }
    distance = cc_flat_distance(feet, nearest.point);
  }
  return (overhang){distance, glms_vec3_normalize(cc_flat(glms_vec3_sub(nearest.point, feet)))};
}

/* A foot that has come down from an edge is measured from the ground that it has left. So is one with nothing to rest
 * on, which is never safe: at speed, even a short fall may clear the ground below. */
static overhang overhang_of(const guard *g, const cc_stance *stance) {
  const cc_rest *footing = &stance->follows;
  const cc_rest *behind = &g->mover->ground;
  if (!footing->body) {
    return (overhang){FLT_MAX, glms_vec3_normalize(cc_flat(glms_vec3_sub(behind->point, stance->feet)))};
  }
  cc_rest last = behind->point.y - footing->point.y > g->mover->limits.step ? *behind : *footing;
  if (find_ground(g, stance->feet, g->feeler, last, &last) || leads_to_axis(g, stance->feet, true, &last)) {
    return (overhang){0, glms_vec3_zero()};
  }
  return find_nearest(g, stance->feet, &last);
}

static float leeway_of(const guard *g) {
  cc_rest last = g->mover->ground;
  leads_to_axis(g, g->mover->feet, false, &last);
  return glm_max(find_nearest(g, g->mover->feet, &last).distance, g->feeler - CC_TOUCH);
}

static bool is_safe(const guard *g, overhang over) {
  return over.distance <= g->leeway + g->mover->limits.noise;
}

static bool try_move(const guard *g, vec3s move, cc_slide *slide) {
  cc_slide tried;
  cc_slide_from(g->mover, move, cc_ground_place, &tried);
  bool safe = is_safe(g, overhang_of(g, &tried.end));
  if (safe) {
    slide->end = tried.end;
  }
  return safe;
}

/* Draws the end of `way` back along `inward`, by the least that is safe. `guess` is exact for a straight edge. */
static bool draw_back(const guard *g, vec3s way, vec3s inward, float guess, cc_slide *slide) {
  float unsafe = 0;
  float safe = glm_min(glms_vec3_norm(way), -2 * glms_vec3_dot(way, inward)); /* More would lengthen it. */
  if (guess > 0 && guess < safe && try_move(g, cc_along(way, inward, guess), slide)) {
    return true;
  }
  if (safe <= 0 || !try_move(g, cc_along(way, inward, safe), slide)) {
    return false;
  }
  for (int i = 0; i < HALVINGS; i++) {
    float middle = (unsafe + safe) / 2;
    *(try_move(g, cc_along(way, inward, middle), slide) ? &safe : &unsafe) = middle;
  }
  return true;
}

/* Like a slide along walls, it only gains ground or rests, so it cannot jitter. */
static bool slide_along_edge(const guard *g, vec3s move, vec3s way, overhang over, cc_slide *slide) {
  cc_mover *mover = g->mover;
  if (mover->locked || !draw_back(g, way, over.inward, over.distance - g->leeway, slide)) {
    return false;
  }
  vec3s slid = cc_flat(glms_vec3_sub(slide->end.feet, mover->feet));
  if (glms_vec3_dot(slid, move) <= (float)CC_BLOCKED_SHARE * glms_vec3_norm2(move)) {
    return false;
  }
  cc_vec3 inward = cc_widen(over.inward);
  mover->velocity = cc_add_scaled(mover->velocity, inward, cc_max(-cc_dot(mover->velocity, inward), 0));
  return true;
}

static void stop_at_edge(const guard *g, vec3s way, cc_slide *slide) {
  cc_mover *mover = g->mover;
  if (!draw_back(g, way, glms_vec3_normalize(glms_vec3_negate(way)), 0, slide) ||
      cc_flat_distance(slide->end.feet, mover->feet) < CC_CONTACT_REACH) {
    cc_slide_from(mover, glms_vec3_zero(), cc_ground_place, slide);
  }
  mover->velocity = cc_vec(0, mover->velocity.y, 0);
  mover->time_left = 0;
}

void cc_start_guarding(cc_mover *mover) {
  cc_limits *limits = &mover->limits;
  mover->guarded = true;
  /* A step down that was not snapped to would be a fall, which nothing guards. */
  limits->snap = glm_max(limits->snap, glm_max(limits->step, limits->stride));
}

void cc_guard_edge(cc_mover *mover, vec3s move, cc_slide *slide) {
  vec3s way = cc_flat(glms_vec3_sub(slide->end.feet, mover->feet));
  if (glms_vec3_norm2(way) == 0 || !(mover->ground.body || slide->end.follows.body)) {
    return;
  }
  guard g = {mover, FEELER * mover->size.radius, 0};
  overhang over = overhang_of(&g, &slide->end);
  if (over.distance == 0) {
    return;
  }
  g.leeway = leeway_of(&g);
  if (!is_safe(&g, over) && !slide_along_edge(&g, move, way, over, slide)) {
    stop_at_edge(&g, way, slide);
  }
}
