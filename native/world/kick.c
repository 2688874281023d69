#include "world/kick.h"

#include "world/inertia.h"
#include "world/push.h"

/* A body this many times as long as it is thick is a slab. Smaller: a flat carton is stepped on. Larger: a pallet is
 * pushed along. */
static const double SLAB_RATIO = 5;

/* A small ball is no step, and gives way even when it is heavy. A plank or a pallet is always a step. */
static bool is_for_kicking(const cc_body *kicker, const cc_body *body) {
  cc_vec3 size = cc_sub(body->shape.high, body->shape.low);
  double longest = cc_max(size.x, cc_max(size.y, size.z));
  double thinnest = cc_min(size.x, cc_min(size.y, size.z));
  bool is_small = longest <= 2 * kicker->shape.radius;
  if (is_small && body->shape.kind == CC_SHAPE_SPHERE) {
    return cc_character_can_stop(kicker, body);
  }
  return body->mass <= CC_LIGHT_SHARE * kicker->mass && (is_small || longest < SLAB_RATIO * thinnest);
}

/* What lies under the ground's plane is more ground, as the next crate in a row is to one who walks on them. */
bool cc_kick_reaches(const cc_kick *kick, const cc_body *body) {
  return body->motion == CC_MOTION_DYNAMIC && body->key != kick->kicker->support_key &&
         is_for_kicking(kick->kicker, body) && cc_dot(cc_sub(cc_body_centre(body), kick->point), kick->normal) > 0;
}
