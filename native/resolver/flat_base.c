/* The flat base option: on the edge of a ledge the character stands as it would on the ledge's top. */
#include "resolver/passes.h"
#include "resolver/short_ray.h"

/* m. How far past an edge to look for more ground. Smaller: the ray meets the ledge itself. Larger: a narrow gap
 * between two ledges is taken for a crest. */
static const float PAST_EDGE = 4 * CC_HEIGHT_SLACK;

/* At a crest the ground goes on, and the round foot rolls over it without a bump. */
static bool is_crest(cc_mover *mover, const cc_rest *rest) {
  float slope = cc_slope_allowance(mover, PAST_EDGE);
  vec3s outside = cc_along(rest->point, glms_vec3_normalize(cc_flat(rest->normal)), PAST_EDGE);
  cc_short_ray_hit hit;
  return cc_short_ray(&mover->scene, cc_raised(outside, slope), cc_local(0, -1, 0), 2 * slope, &hit) &&
         cc_is_walkable(mover, hit.surface);
}

/* Faces that share an edge tie for it, and rounding would pick a different one, and so another height, on each tick. */
static vec3s flattest_surface(cc_mover *mover, vec3s feet, const cc_rest *edge) {
  cc_rest_query query;
  cc_firm_query(mover, feet, CC_FOOT, edge->lift - CC_TOUCH, &query);
  query.max_lift = edge->lift + CC_TOUCH;
  query.max_reach = edge->point.y - feet.y + CC_HEIGHT_SLACK;
  cc_rest flattest = *edge;
  do {
    query.min_flatness = flattest.surface.y + CC_NOISE;
  } while (query.min_flatness <= 1 && cc_find_rest(&mover->scene, mover->size, &query, &flattest));
  return flattest.surface;
}

/* Under a low ceiling the base stays round, and so goes wherever a round one would. */
static bool has_headroom(cc_mover *mover, vec3s feet) {
  cc_touch touch;
  return !cc_scene_deepest(&mover->scene, mover->size, feet, CC_TOUCH, &touch) ||
         touch.contact.normal.y > -CC_WALL_COSINE;
}

static bool level_with_edge(cc_mover *mover, vec3s feet, float min_lift, float max_lift, cc_rest *rest) {
  if (!rest->on_face && !is_crest(mover, rest)) {
    rest->surface = flattest_surface(mover, feet, rest);
    /* As on the surface's plane, but never higher than the edge itself. */
    float under_axis = glms_vec3_dot(cc_gradient(rest->surface), glms_vec3_sub(feet, rest->point));
    float on_plane = under_axis + mover->size.radius * (1 / rest->surface.y - 1);
    float lift = rest->point.y + glm_min(on_plane, 0) - feet.y;
    if (lift > rest->lift && lift <= max_lift && has_headroom(mover, cc_raised(feet, lift))) {
      rest->lift = lift;
      rest->normal = rest->surface;
    }
  }
  return rest->lift >= min_lift;
}

inline bool cc_flat_base_rest(cc_mover *mover, vec3s feet, float min_lift, float max_lift, cc_rest *rest) {
  return CC_USUALLY(!mover->limits.flat_base) || level_with_edge(mover, feet, min_lift, max_lift, rest);
}
