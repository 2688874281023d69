#include "resolver/rest.h"

#include "world/kick.h"

typedef struct search {
  const cc_view *view;
  const cc_rest_query *query;
  cc_sieve sieve; /* Its level rises with the best rest. */
  float tip;      /* Like the kernel's heights, multiplied by the drop's side. */
  cc_source source;
  float level;
  vec3s point, surface;
} search;

static inline void consider(search *s, cc_source source, float level, vec3s point, vec3s surface) {
  const cc_rest_query *query = s->query;
  float lift = level - s->sieve.drop.radius - s->tip;
  if (CC_RARELY(level < s->level || lift < query->min_lift || lift > query->max_lift ||
                point.y - s->tip > query->max_reach || surface.y < query->min_flatness ||
                surface.y >= query->max_flatness || level - point.y < query->min_grip * s->sieve.drop.radius ||
                (query->end == CC_FOOT && cc_view_kicks(s->view, source.body)))) {
    return;
  }
  if (CC_USUALLY(level > s->level) || cc_source_before(source, s->source)) {
    s->source = source;
    s->sieve.level = s->level = level;
    s->point = point;
    s->surface = surface;
  }
}

static vec3s mirrored(vec3s v, float side) {
  return cc_at_height(v, v.y * side);
}

static void consider_round(search *s, const cc_round *round, const cc_body *body) {
  const cc_vec3 back = {0, s->sieve.drop.side, 0};
  double clear = round->half_length + round->radius + round->rounding + 2 * s->sieve.drop.radius;
  cc_vec3 start = cc_vec(s->sieve.drop.x, round->centre.y + back.y * clear, s->sieve.drop.z);
  double distance = 2 * clear;
  cc_round_offset offset;
  if (!cc_round_cast(round, start, cc_scale(back, -1), s->sieve.drop.radius, &distance, &offset)) {
    return;
  }
  cc_vec3 centre = cc_add_scaled(start, back, -distance);
  vec3s point = cc_narrow(cc_add_scaled(centre, offset.normal, -offset.distance));
  vec3s surface = cc_narrow(offset.on_rim ? cc_round_rim_face(round, offset.normal, back) : offset.normal);
  consider(s, (cc_source){body, 0, true}, (float)(centre.y * back.y), mirrored(point, s->sieve.drop.side),
           mirrored(surface, s->sieve.drop.side));
}

static inline vec3s surface_of(const cc_pieces *pieces, int index, float side) {
  vec3s surface = mirrored(cc_batch_load(pieces->triangles.normal, index), side);
  return CC_RARELY(surface.y < 0) && !pieces->sources[index].one_sided ? glms_vec3_negate(surface) : surface;
}

static inline void consider_triangle(search *s, const cc_pieces *pieces, int index) {
  consider(s, pieces->sources[index], pieces->rests.level[index], cc_batch_load(pieces->rests.point, index),
           surface_of(pieces, index, s->sieve.drop.side));
}

static CC_NEVER_INLINE void consider_others(search *s, const cc_pieces *pieces) {
  for (int i = pieces->first_triangle; i < pieces->triangles.count; i++) {
    if (pieces->rests.level[i] >= s->sieve.level) {
      consider_triangle(s, pieces, i);
    }
  }
  for (int i = pieces->first_round; i < pieces->round_count; i++) {
    consider_round(s, &pieces->rounds[i], pieces->round_bodies[i]);
  }
}

/* The highest comes first, as it mostly raises the sieve's level past all the others. */
static CC_ALWAYS_INLINE void consider_pieces(void *context, cc_pieces *pieces) {
  search *s = context;
  CC_ASSERT(s->sieve.level > CC_NO_LEVEL);
  cc_pieces_drop(pieces, &s->sieve.drop);
  if (CC_USUALLY(pieces->rests.ranking.level >= s->sieve.level)) {
    consider_triangle(s, pieces, pieces->rests.ranking.highest);
  }
  if (CC_RARELY(pieces->rests.ranking.next_level >= s->sieve.level) || CC_RARELY(pieces->round_count > 0)) {
    consider_others(s, pieces);
  }
}

CC_NEVER_INLINE bool cc_find_rest(cc_scene *scene, cc_size size, const cc_rest_query *query, cc_rest *rest) {
  CC_ASSERT(cc_is_finite(cc_widen(query->feet)));
  CC_ASSERT(query->end == CC_FOOT || query->end == CC_HEAD);
  float side = (float)query->end;
  vec3s tip = cc_rest_tip(size, query);
  search s; /* An initialiser would clear what a rest sets. */
  s.view = &scene->view;
  s.query = query;
  s.tip = tip.y * side;
  s.sieve = cc_rest_sieve(size, query);
  s.source.body = NULL;
  s.level = CC_NO_LEVEL;
  cc_scene_ask(scene, &s.sieve, consider_pieces, &s);
  if (!s.source.body) {
    return false;
  }
  vec3s normal = glms_vec3_scale(glms_vec3_sub(cc_at_height(tip, s.level), s.point), 1 / size.radius);
  bool on_face = cc_parallel(normal, s.surface);
  rest->body = s.source.body;
  rest->piece = s.source.number;
  rest->lift = s.level - size.radius - s.tip;
  rest->point = mirrored(s.point, side);
  rest->normal = mirrored(on_face ? s.surface : normal, side);
  rest->surface = mirrored(s.surface, side);
  rest->on_face = on_face;
  rest->steep = query->max_flatness < FLT_MAX;
  CC_ASSERT(rest->lift >= query->min_lift && rest->lift <= query->max_lift);
  return true;
}

/* The choice between the triangles that tie for a rest of the foot. */
typedef struct tie {
  const cc_rest *rest;
  cc_drop drop;
  float min_flatness;
  float reach; /* How far from the rest's point the sphere rises by no more than rounding. */
  uint32_t piece;
  bool on_face;
} tie;

static void consider_tied(void *context, cc_pieces *pieces) {
  tie *t = context;
  const cc_rests *rests = cc_pieces_drop(pieces, &t->drop);
  for (int i = pieces->first_triangle; i < pieces->triangles.count; i++) {
    cc_source source = pieces->sources[i];
    vec3s centre = cc_local(t->drop.x, rests->level[i], t->drop.z);
    vec3s point = cc_batch_load(rests->point, i);
    if (centre.y < t->rest->point.y || source.body != t->rest->body ||
        glms_vec3_distance(point, t->rest->point) > t->reach ||
        fabsf(glms_vec3_distance(centre, t->rest->point) - t->drop.radius) > CC_NOISE) {
      continue;
    }
    vec3s surface = surface_of(pieces, i, t->drop.side);
    bool on_face = glms_vec3_distance(cc_along(point, surface, t->drop.radius), centre) < CC_NOISE;
    if (surface.y >= t->min_flatness && (on_face != t->on_face ? on_face : source.number < t->piece)) {
      t->piece = source.number;
      t->on_face = on_face;
    }
  }
}

void cc_rest_break_tie(cc_scene *scene, cc_size size, vec3s feet, float min_flatness, cc_rest *rest) {
  float reach = sqrtf(2 * size.radius * CC_NOISE);
  tie t = {rest, {feet.x, feet.z, size.radius, CC_FOOT}, min_flatness, reach, UINT32_MAX, false};
  cc_region near =
      cc_region_widened(cc_region_between(cc_raised(rest->point, -reach), cc_raised(rest->point, reach)), reach);
  cc_scene_visit(scene, near, consider_tied, &t);
  rest->piece = t.piece == UINT32_MAX ? rest->piece : t.piece;
}

float cc_rest_meeting_height(const cc_rest *steep, const cc_rest *firm) {
  vec3s way = glms_vec3_sub(steep->point, firm->point);
  float firm_rise = glms_vec3_dot(cc_gradient(firm->surface), way);
  float steep_rise = glms_vec3_dot(cc_gradient(steep->normal), way);
  float share = firm_rise != steep_rise ? glm_clamp((way.y - steep_rise) / (firm_rise - steep_rise), 0, 1) : 0;
  return firm->point.y + share * firm_rise;
}
