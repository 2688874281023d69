/* The plane lock. Velocities and moves lose their part across the plane, and every obstacle is met where it cuts the
 * plane. So the other passes work in two dimensions without knowing it, and nothing can turn the capsule aside:
 *
 *                 #/
 *     - - o - - - |/ - - -    seen from above: a slanted wall, and the cut that stands for it
 *                 /#
 */
#include "resolver/passes.h"
#include "world/error.h"

/* m. A gap to the plane under this is rounding, and is closed with no test for collision. Smaller: every tick pays for
 * a walk to the plane. Near CC_TOUCH, a capsule is pressed into a wall that keeps it off the plane. */
static const double ROUNDING = 1e-5;

/* m in one tick. It bounds the time that a plane far away can take. */
static const double LONGEST_APPROACH = 100;

void cc_lock_to_plane(cc_mover *mover, const cc_plane_lock *plane) {
  cc_vec3 normal = plane->normal;
  cc_check_direction("normal", normal, &normal, NULL);
  mover->locked = true;
  mover->across = cc_unit_or(cc_horizontal(cc_view_to_local(&mover->scene.view, normal)), cc_vec(0, 0, 1));
  mover->gravity = cc_confine(mover, mover->gravity);
  mover->velocity = mover->walk_velocity = cc_confine(mover, mover->velocity);
}

float cc_share_in_plane(const cc_mover *mover, vec3s direction) {
  return mover->locked ? (float)cc_length(cc_confine(mover, cc_widen(direction))) : 1;
}

bool cc_confine_cut(const cc_mover *mover, cc_plane *cut) {
  if (!mover->locked) {
    return true;
  }
  cc_vec3 normal = cc_confine(mover, cc_widen(cut->normal));
  double share = cc_length(normal);
  if (share < CC_UPRIGHT_COSINE) {
    return false;
  }
  *cut = (cc_plane){cc_narrow(cc_scale(normal, 1 / share)), (float)(cut->gap / share)};
  return true;
}

static double gap_to(const cc_mover *mover, const cc_plane_lock *plane) {
  cc_vec3 way = cc_sub(plane->point, cc_scene_to_world(&mover->scene, mover->feet));
  return cc_dot(cc_view_to_local(&mover->scene.view, way), mover->across);
}

/* The walk is locked too, at right angles, or a slanted wall in its way would drive it along the plane. It passes
 * through other characters, who part afterwards: two that start side by side would never both get there. */
static void walk_across(cc_mover *mover, double gap) {
  const cc_vec3 across = mover->across;
  const cc_extra_solids *extras = mover->scene.view.extras;
  mover->across = cc_vec(across.z, 0, -across.x);
  mover->scene.view.extras = NULL;
  cc_meet_characters(mover, CC_CHARACTERS_PASSED);
  cc_shove(mover, cc_scale(across, cc_clamp(gap, -LONGEST_APPROACH, LONGEST_APPROACH)));
  mover->scene.view.extras = extras;
  mover->across = across;
}

bool cc_approach_plane(cc_mover *mover, const cc_plane_lock *plane) {
  double gap = gap_to(mover, plane);
  if (gap == 0) {
    return true;
  }
  if (fabs(gap) > ROUNDING) {
    walk_across(mover, gap);
    gap = gap_to(mover, plane);
  }
  if (fabs(gap) <= ROUNDING) {
    cc_mover_shift(mover, cc_scale(mover->across, gap));
  }
  return cc_free_capsule(mover);
}
