#include "resolver/short_ray.h"

typedef struct search {
  vec3s origin, direction;
  cc_source source;
  cc_short_ray_hit *best;
} search;

static void consider(search *s, cc_source source, float distance, vec3s surface) {
  if (distance < s->best->distance || !s->best->body || cc_source_before(source, s->source)) {
    s->source = source;
    *s->best = (cc_short_ray_hit){source.body, distance, cc_along(s->origin, s->direction, distance), surface};
  }
}

static inline void consider_triangle(search *s, const cc_pieces *pieces, int index) {
  const cc_batch *batch = &pieces->triangles;
  vec3s normal = cc_batch_load(batch->normal, index);
  float before = glms_vec3_dot(normal, s->origin) - batch->offset[index];
  float approach = -glms_vec3_dot(normal, s->direction);
  if (before * approach < 0 || fabsf(approach) < CC_UPRIGHT_COSINE ||
      fabsf(before) > fabsf(approach) * s->best->distance + CC_NOISE ||
      (approach < 0 && pieces->sources[index].one_sided)) {
    return;
  }
  float distance = before / approach;
  cc_triangle triangle = cc_batch_triangle(batch, index);
  if (distance <= s->best->distance && cc_triangle_covers(&triangle, cc_along(s->origin, s->direction, distance))) {
    consider(s, pieces->sources[index], distance, approach < 0 ? glms_vec3_negate(normal) : normal);
  }
}

static void consider_pieces(void *context, cc_pieces *pieces) {
  search *s = context;
  for (int i = 0; i < pieces->triangles.count; i++) {
    consider_triangle(s, pieces, i);
  }
  for (int i = 0; i < pieces->round_count; i++) {
    double distance = s->best->distance;
    cc_round_offset offset;
    if (cc_round_cast(&pieces->rounds[i], cc_widen(s->origin), cc_widen(s->direction), 0, &distance, &offset)) {
      consider(s, (cc_source){pieces->round_bodies[i], 0, true}, (float)distance, cc_narrow(offset.normal));
    }
  }
}

bool cc_short_ray(cc_scene *scene, vec3s origin, vec3s direction, float length, cc_short_ray_hit *hit) {
  CC_ASSERT(cc_is_finite(cc_widen(origin)) && cc_is_finite(cc_widen(direction)));
  CC_ASSERT(length >= 0);
  search s = {.origin = origin, .direction = direction, .best = hit};
  *hit = (cc_short_ray_hit){.distance = length};
  cc_scene_visit(scene, cc_region_between(origin, cc_along(origin, direction, length)), consider_pieces, &s);
  CC_ASSERT(hit->distance > -CC_NOISE && hit->distance <= length);
  return hit->body != NULL;
}
