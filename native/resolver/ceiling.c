/* Ceiling bonk. A ceiling met on the ground is a wall, so it never presses the feet down. */
#include "resolver/passes.h"

void cc_ceiling_bonk(cc_mover *mover, const cc_rest *ceiling) {
  mover->velocity.y = cc_min(mover->velocity.y, 0);
  mover->result->ceiling = cc_rest_hit(&mover->scene, ceiling, cc_max(cc_mover_delta(mover).y, 0));
}

bool cc_ceiling_slip_past(cc_mover *mover, const cc_rest *ceiling) {
  vec3s away = cc_flat(ceiling->normal);
  float clipped = mover->size.radius * (1 - glms_vec3_norm(away));
  cc_plane edge = {glms_vec3_normalize(away), -clipped};
  if (ceiling->on_face || glms_vec3_norm2(away) < CC_PARALLEL || !cc_confine_cut(mover, &edge) ||
      -edge.gap >= mover->limits.corner) {
    return false;
  }
  cc_stance start = {.feet = mover->feet, .depth = mover->depth};
  vec3s shift = glms_vec3_scale(edge.normal, CC_TOUCH - edge.gap);
  cc_slide_far(mover, shift);
  if (glms_vec3_distance(mover->feet, glms_vec3_add(start.feet, shift)) < CC_TOUCH) {
    return true;
  }
  mover->feet = start.feet;
  mover->depth = start.depth;
  return false;
}
