#include "resolver/rest.h"

#include "world/kick.h"

typedef struct search {
  const cc_view *view;
  const cc_rest_query *query;
  cc_drop drop;
  float tip; /* Like the kernel's heights, multiplied by the drop's side. */
  cc_source source;
  float level;
  float runner_up; /* The next highest level, if that is within rounding of the highest. */
  vec3s point, surface;
} search;

/* The choice between the triangles of one body that tie for a rest. */
typedef struct tie {
  const search *search;
  uint32_t piece;
  bool on_face;
} tie;

/* Whether the query allows a rest, and it is about as high as the best so far, or higher. */
static inline bool contends(const search *s, const cc_body *body, float level, vec3s point, vec3s surface) {
  const cc_rest_query *query = s->query;
  float lift = level - s->drop.radius - s->tip;
  return !(level + CC_NOISE < s->level || lift < query->min_lift || lift > query->max_lift ||
           point.y - s->tip > query->max_reach || surface.y < query->min_flatness || surface.y >= query->max_flatness ||
           level - point.y < query->min_grip * s->drop.radius ||
           (query->end == CC_FOOT && cc_view_kicks(s->view, body)));
}

static inline void consider(search *s, cc_source source, float level, vec3s point, vec3s surface) {
  if (!contends(s, source.body, level, point, surface)) {
    return;
  }
  s->runner_up = glm_max(s->runner_up, glm_min(level, s->level));
  if (level > s->level || (level == s->level && cc_source_before(source, s->source))) {
    s->source = source;
    s->level = level;
    s->point = point;
    s->surface = surface;
  }
}

static vec3s mirrored(vec3s v, float side) {
  return cc_at_height(v, v.y * side);
}

static void consider_round(search *s, const cc_round *round, const cc_body *body) {
  const cc_vec3 back = {0, s->drop.side, 0};
  double clear = round->half_length + round->radius + round->rounding + 2 * s->drop.radius;
  cc_vec3 start = cc_vec(s->drop.x, round->centre.y + back.y * clear, s->drop.z);
  double distance = 2 * clear;
  cc_round_offset offset;
  if (!cc_round_cast(round, start, cc_scale(back, -1), s->drop.radius, &distance, &offset)) {
    return;
  }
  cc_vec3 centre = cc_add_scaled(start, back, -distance);
  vec3s point = cc_narrow(cc_add_scaled(centre, offset.normal, -offset.distance));
  vec3s surface = cc_narrow(offset.on_rim ? cc_round_rim_face(round, offset.normal, back) : offset.normal);
  consider(s, (cc_source){body, 0, true}, (float)(centre.y * back.y), mirrored(point, s->drop.side),
           mirrored(surface, s->drop.side));
}

static inline vec3s surface_of(const cc_pieces *pieces, int index, float side) {
  vec3s surface = mirrored(cc_batch_load(pieces->triangles.normal, index), side);
  return surface.y < 0 && !pieces->sources[index].one_sided ? glms_vec3_negate(surface) : surface;
}

static void consider_pieces(void *context, cc_pieces *pieces) {
  search *s = context;
  const cc_rests *rests = cc_pieces_drop(pieces, s->drop);
  const cc_batch *batch = &pieces->triangles;
  float lowest_level = s->tip + s->drop.radius + s->query->min_lift - CC_TOUCH;
  for (int i = 0; i < batch->count; i++) {
    if (rests->level[i] >= lowest_level) {
      consider(s, pieces->sources[i], rests->level[i], cc_batch_load(rests->point, i),
               surface_of(pieces, i, s->drop.side));
    }
  }
  for (int i = 0; i < pieces->round_count; i++) {
    consider_round(s, &pieces->rounds[i], pieces->round_bodies[i]);
  }
}

/* Near a seam, rounding decides which triangle is highest, and a walk along it would have each in turn. So the rest is
 * named after the one whose face the sphere is on, or else after the first. */
static void break_tie(void *context, cc_pieces *pieces) {
  tie *t = context;
  const search *s = t->search;
  const cc_rests *rests = cc_pieces_drop(pieces, s->drop);
  for (int i = 0; i < pieces->triangles.count; i++) {
    cc_source source = pieces->sources[i];
    vec3s point = cc_batch_load(rests->point, i);
    vec3s surface = surface_of(pieces, i, s->drop.side);
    if (source.body != s->source.body || !contends(s, source.body, rests->level[i], point, surface)) {
      continue;
    }
    vec3s centre = cc_local(s->drop.x, rests->level[i], s->drop.z);
    bool on_face = glms_vec3_distance(cc_along(point, surface, s->drop.radius), centre) < CC_NOISE;
    if (on_face != t->on_face ? on_face : source.number < t->piece) {
      *t = (tie){s, source.number, on_face};
    }
  }
}

static uint32_t piece_of(cc_scene *scene, cc_region column, const search *s) {
  tie t = {s, UINT32_MAX, false};
  cc_scene_visit(scene, column, break_tie, &t);
  CC_ASSERT(t.piece != UINT32_MAX);
  return t.piece;
}

bool cc_find_rest(cc_scene *scene, cc_size size, const cc_rest_query *query, cc_rest *rest) {
  CC_ASSERT(cc_is_finite(cc_widen(query->feet)));
  CC_ASSERT(query->end == CC_FOOT || query->end == CC_HEAD);
  float side = (float)query->end;
  vec3s tip = query->end == CC_FOOT ? query->feet : cc_raised(query->feet, size.height);
  search s = {.view = &scene->view,
              .query = query,
              .drop = {tip.x, tip.z, size.radius, side},
              .tip = tip.y * side,
              .level = CC_NO_LEVEL,
              .runner_up = CC_NO_LEVEL};
  cc_region column = cc_region_between(cc_raised(tip, side * query->min_lift), cc_raised(tip, side * query->max_reach));
  column = cc_region_widened(column, size.radius);
  cc_scene_visit(scene, column, consider_pieces, &s);
  if (!s.source.body) {
    return false;
  }
  vec3s normal = glms_vec3_scale(glms_vec3_sub(cc_at_height(tip, s.level), s.point), 1 / size.radius);
  bool on_face = cc_parallel(normal, s.surface);
  bool tied = s.runner_up + CC_NOISE >= s.level && !cc_is_convex(s.source.body);
  rest->body = s.source.body;
  rest->piece = tied ? piece_of(scene, column, &s) : s.source.number;
  rest->lift = s.level - size.radius - s.tip;
  rest->point = mirrored(s.point, side);
  rest->normal = mirrored(on_face ? s.surface : normal, side);
  rest->surface = mirrored(s.surface, side);
  rest->on_face = on_face;
  rest->steep = query->max_flatness < FLT_MAX;
  CC_ASSERT(rest->lift >= query->min_lift && rest->lift <= query->max_lift);
  return true;
}

float cc_rest_meeting_height(const cc_rest *steep, const cc_rest *firm) {
  vec3s way = glms_vec3_sub(steep->point, firm->point);
  float firm_rise = glms_vec3_dot(cc_gradient(firm->surface), way);
  float steep_rise = glms_vec3_dot(cc_gradient(steep->normal), way);
  float share = firm_rise != steep_rise ? glm_clamp((way.y - steep_rise) / (firm_rise - steep_rise), 0, 1) : 0;
  return firm->point.y + share * firm_rise;
}
