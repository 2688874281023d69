/* What a capsule overlaps, and where on its way it first touched. */
#include "geometry/approach.h"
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
  for (int i = pieces->first_triangle; pieces->rests.ranking.level > level && i < pieces->triangles.count; i++) {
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

/* The share of the way beyond which a first touch loses to the best so far. */
static float last_chance(const search *s) {
  return s->found ? glm_max(s->score, 0) : FLT_MAX;
}

/* For each triangle, a share of the way before which the capsule cannot touch it. */
static void bound_touches(const search *s, const cc_pieces *pieces, cc_column earliest) {
  const cc_batch *batch = &pieces->triangles;
  vec3s centre = cc_raised(s->from, s->size.height / 2);
  cc_approach approach;
  cc_approach_start(&approach, &(cc_moving_capsule){.axis = {0, s->size.height / 2 - s->size.radius, 0},
                                                    .travel = cc_widen(glms_vec3_sub(s->to, s->from)),
                                                    .radius = s->size.radius + CC_TOUCH});
  for (int first = pieces->first_triangle; first < batch->count; first += CC_LANE_WIDTH) {
    lanes offsets[3][3];
    for (int corner = 0; corner < 3; corner++) {
      for (int axis = 0; axis < 3; axis++) {
        offsets[corner][axis] = lanes_sub(lanes_load(&batch->corner[corner][axis][first]), lanes_of(centre.raw[axis]));
      }
    }
    lanes_store(&earliest[first], cc_earliest_touches(&approach, offsets));
  }
}

/* The triangles that one face was cut into. They keep their order, as the first of them wins a tie. */
typedef struct chance {
  float earliest;
  int first, end;
} chance;

static chance chance_from(const cc_pieces *pieces, const cc_column earliest, int first) {
  const cc_source *sources = pieces->sources;
  chance face = {earliest[first], first, first + 1};
  for (; face.end < pieces->triangles.count && sources[face.end].number == sources[first].number &&
         sources[face.end].body == sources[first].body;
       face.end++) {
    face.earliest = glm_min(face.earliest, earliest[face.end]);
  }
  return face;
}

/* Takes the faces in the order in which the capsule can first touch them, until the rest come too late. */
static void consider_on_the_way(void *context, cc_pieces *pieces) {
  search *s = context;
  cc_column earliest;
  cc_batch_seal(&pieces->triangles);
  bound_touches(s, pieces, earliest);
  chance chances[CC_BATCH_TRIANGLES];
  int count = 0;
  for (chance next = {.end = pieces->first_triangle}; next.end < pieces->triangles.count;) {
    next = chance_from(pieces, earliest, next.end);
    if (next.earliest <= 1) {
      int place = count++;
      for (; place > 0 && chances[place - 1].earliest > next.earliest; place--) {
        chances[place] = chances[place - 1];
      }
      chances[place] = next;
    }
  }
  for (const chance *at = chances; at < chances + count && at->earliest <= last_chance(s); at++) {
    for (int i = at->first; i < at->end; i++) {
      consider_triangle(s, pieces, i);
    }
  }
  consider_rounds(s, pieces);
}

/* An edge that ties with a face is that face's own edge, or a seam in it: the face must win. */
static bool rate_by_gap(const search *s, cc_touch *touch, float *score) {
  touch->contact = cc_touch_measure(touch, s->to, s->size);
  *score = touch->contact.gap - (touch->contact.on_face ? CC_NOISE : 0);
  return touch->contact.gap < -s->allowed;
}

static cc_contact measure_on_the_way(const search *s, const cc_touch *touch, float share) {
  return cc_touch_measure(touch, cc_along(s->from, glms_vec3_sub(s->to, s->from), share), s->size);
}

/* Newton's method, from `contact` at the start to where the gap is `wanted`. The piece lies behind every tangent plane,
 * so no step goes too far. It gives up once `share` is past `latest`. */
static bool advance(const search *s, const cc_touch *touch, float wanted, float latest, cc_contact *contact,
                    float *share) {
  vec3s way = glms_vec3_sub(s->to, s->from);
  *share = 0;
  for (int step = 1;; step++) {
    float gap = contact->gap - wanted;
    float approach = -glms_vec3_dot(contact->normal, way);
    if (gap < CC_NOISE) {
      return approach > 0 || contact->pierced;
    }
    if (approach * (1 - *share) < gap) {
      return false;
    }
    *share += gap / approach;
    if (*share > latest || step == SWEEP_STEPS) {
      return *share <= latest;
    }
    *contact = measure_on_the_way(s, touch, *share);
  }
}

/* The share of the way to the first touch. Of the pieces touched from the start, the nearest has the true normal. False
 * when there is none in time to win. */
static bool rate_by_first_touch(const search *s, cc_contact start, cc_touch *touch, float *score) {
  touch->contact = start;
  bool touches = advance(s, touch, 0, last_chance(s), &touch->contact, score);
  *score = *score > 0 ? *score : touch->contact.gap - CC_TOUCH;
  return touches;
}

static bool rate_by_entry(const search *s, cc_touch *touch, float *score) {
  if (!rate_by_gap(s, touch, score)) {
    return false;
  }
  rate_by_first_touch(s, measure_on_the_way(s, touch, 0), touch, score);
  return true;
}

static bool rate_by_sweep(const search *s, cc_touch *touch, float *score) {
  cc_contact contact = measure_on_the_way(s, touch, 0);
  float deep = 0;
  return rate_by_first_touch(s, contact, touch, score) && advance(s, touch, -s->allowed, FLT_MAX, &contact, &deep);
}

static CC_NEVER_INLINE bool find_deepest(cc_scene *scene, cc_size size, const vec3s *feet, float allowed,
                                         cc_touch *touch) {
  cc_sieve sieve = sieve_of_overlaps(size, cc_by_parts(feet), allowed);
  search s = {size, cc_by_parts(feet), cc_by_parts(feet), allowed, rate_by_gap, 0, touch, false, &sieve};
  cc_scene_ask(scene, &sieve, consider_overlapping, &s);
  return s.found;
}

CC_NEVER_INLINE bool cc_scene_deepest_at(cc_scene *scene, cc_size size, const vec3s *feet, float allowed,
                                         cc_touch *touch) {
  CC_ASSERT(cc_is_finite(cc_widen(*feet)));
  cc_sieve sieve = sieve_of_overlaps(size, cc_by_parts(feet), allowed);
  return !(cc_scene_is_in_pieces(scene, &sieve) && cc_pieces_lie_under(&scene->pieces, &sieve)) &&
         find_deepest(scene, size, feet, allowed, touch);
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
  cc_scene_visit(scene, way, consider_on_the_way, &s);
  *share = glm_max(s.score, 0);
  return s.found;
}
