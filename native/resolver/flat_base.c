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

bool cc_flat_base_rest(cc_mover *mover, vec3s feet, float min_lift, float max_lift, cc_rest *rest) {
  if (!mover->limits.flat_base) {
    return true;
  }
  if (!rest->on_face && !is_crest(mover, rest)) {
    /* As on the surface's plane, but never higher than the edge itself. */
    float under_axis = glms_vec3_dot(cc_gradient(rest->surface), glms_vec3_sub(feet, rest->point));
    float on_plane = under_axis + mover->size.radius * (1 / rest->surface.y - 1);
    float lift = rest->point.y + glm_min(on_plane, 0) - feet.y;
    if (lift > rest->lift && lift <= max_lift) {
      rest->lift = lift;
      rest->normal = rest->surface;
    }
  }
  return rest->lift >= min_lift;
}
