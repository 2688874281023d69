/* What a capsule overlaps, and where on its way it first touched. */
#include "world/scene.h"

enum { SWEEP_STEPS = 24 };

typedef struct search search;

/* Rates a piece; the lowest rating wins. False to pass it over. */
typedef bool rating(const search *s, cc_touch *touch, float *score);

struct search {
  cc_size size;
  vec3s from, to;
  float allowed;
  rating *rate;
  float score;
  cc_touch *best;
  bool found;
  const cc_sieve *sieve;
};

static void consider(search *s, cc_touch *touch) {
  float score = 0;
  if (!s->rate(s, touch, &score)) {
    return;
  }
  CC_ASSERT(!isnan(score));
  if (!s->found || score < s->score || (score == s->score && cc_source_before(touch->source, s->best->source))) {
    s->found = true;
    s->score = score;
    *s->best = *touch;
  }
}

static void consider_triangle(search *s, const cc_pieces *pieces, int index) {
  cc_touch touch;
  touch.source = pieces->sources[index];
  touch.is_round = false;
  touch.piece.triangle = cc_batch_triangle(&pieces->triangles, index);
  consider(s, &touch);
}

static void consider_rounds(search *s, const cc_pieces *pieces) {
  for (int i = pieces->first_round; i < pieces->round_count; i++) {
    cc_touch touch = {.source = {pieces->round_bodies[i], 0, true}, .is_round = true, .piece.round = pieces->rounds[i]};
    consider(s, &touch);
  }
}

/* Whether the capsule at `to` is clear of a triangle's plane, or below the whole triangle. */
static inline bool plainly_clear(const search *s, const cc_batch *batch, int i) {
  float radius = s->size.radius;
  vec3s normal = cc_batch_load(batch->normal, i);
  float middle = glms_vec3_dot(normal, cc_raised(s->to, s->size.height / 2)) - batch->offset[i];
  float lowest = glm_min(glm_min(batch->corner[0][1][i], batch->corner[1][1][i]), batch->corner[2][1][i]);
  return fabsf(middle) - fabsf(normal.y) * (s->size.height / 2 - radius) > radius - s->allowed ||
         lowest > s->to.y + s->size.height;
}

static void consider_overlapping(void *context, cc_pieces *pieces) {
  search *s = context;
  const cc_rests *rests = cc_pieces_drop(pieces, &s->sieve->drop);
  float level = s->sieve->level;
  for (int i = pieces->first_triangle; i < pieces->triangles.count; i++) {
    if (rests->level[i] > level && !plainly_clear(s, &pieces->triangles, i)) {
      consider_triangle(s, pieces, i);
    }
  }
  consider_rounds(s, pieces);
}

/* A capsule can only overlap what its foot would rest higher on. */
static inline cc_sieve sieve_of_overlaps(cc_size size, vec3s feet, float allowed) {
  return (cc_sieve){cc_capsule_region(feet, size), {feet.x, feet.z, size.radius, 1}, feet.y + size.radius + allowed};
}

static void consider_all(void *context, cc_pieces *pieces) {
  for (int i = pieces->first_triangle; i < pieces->triangles.count; i++) {
    consider_triangle(context, pieces, i);
  }
  consider_rounds(context, pieces);
}

/* An edge that ties with a face is that face's own edge, or a seam in it: the face must win. */
static bool rate_by_gap(const search *s, cc_touch *touch, float *score) {
  touch->contact = cc_touch_measure(touch, s->to, s->size);
  *score = touch->contact.gap - (touch->contact.on_face ? CC_NOISE : 0);
  return touch->contact.gap < -s->allowed;
}

/* Newton's method, to where the gap is `wanted`. The piece lies behind every tangent plane, so no step goes too far. */
static bool advance(const search *s, cc_touch *touch, float wanted, float *share) {
  vec3s way = glms_vec3_sub(s->to, s->from);
  *share = 0;
  for (int i = 0; i < SWEEP_STEPS; i++) {
    touch->contact = cc_touch_measure(touch, cc_along(s->from, way, *share), s->size);
    float gap = touch->contact.gap - wanted;
    float approach = -glms_vec3_dot(touch->contact.normal, way);
    if (gap < CC_NOISE) {
      return approach > 0 || touch->contact.pierced;
    }
    if (approach * (1 - *share) < gap) {
      return false;
    }
    *share += gap / approach;
  }
  return true;
}

/* The share of the way to the first touch. Of the pieces touched from the start, the nearest has the true normal. */
static bool rate_by_first_touch(const search *s, cc_touch *touch, float *score) {
  advance(s, touch, 0, score);
  *score = *score > 0 ? *score : touch->contact.gap - CC_TOUCH;
  return true;
}

static bool rate_by_entry(const search *s, cc_touch *touch, float *score) {
  return rate_by_gap(s, touch, score) && rate_by_first_touch(s, touch, score);
}

static bool rate_by_sweep(const search *s, cc_touch *touch, float *score) {
  return advance(s, touch, -s->allowed, score) && rate_by_first_touch(s, touch, score);
}

bool cc_scene_deepest(cc_scene *scene, cc_size size, vec3s feet, float allowed, cc_touch *touch) {
  CC_ASSERT(cc_is_finite(cc_widen(feet)));
  cc_sieve sieve = sieve_of_overlaps(size, feet, allowed);
  search s = {size, feet, feet, allowed, rate_by_gap, 0, touch, false, &sieve};
  cc_scene_ask(scene, &sieve, consider_overlapping, &s);
  return s.found;
}

bool cc_scene_entry(cc_scene *scene, cc_size size, vec3s from, vec3s to, float allowed, cc_touch *touch, float *share) {
  cc_sieve sieve = sieve_of_overlaps(size, to, allowed);
  search s = {size, from, to, allowed, rate_by_entry, 0, touch, false, &sieve};
  cc_scene_ask(scene, &sieve, consider_overlapping, &s);
  *share = glm_max(s.score, 0);
  return s.found;
}

bool cc_scene_sweep(cc_scene *scene, cc_size size, vec3s from, vec3s to, float allowed, cc_touch *touch, float *share) {
  search s = {size, from, to, allowed, rate_by_sweep, 0, touch, false, NULL};
  cc_region way = cc_region_widened(cc_region_between(from, to), size.radius);
  way.high.y += size.height;
  cc_scene_visit(scene, way, consider_all, &s);
  *share = glm_max(s.score, 0);
  return s.found;
}
