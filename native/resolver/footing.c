/* Ground snap and slope projection. The height of a walker is where its foot sphere, dropped straight down, rests on
 * walkable ground; so slopes, snapping and stairs are one mechanism, whatever the tick rate.
 *
 * Steep ground may hold the foot higher than that. It is footing too where it is low: the foot may rise on it when that
 * leads to walkable ground within a step, and stay or sink on it when there is walkable ground within a step below. */
#include "resolver/passes.h"
#include "resolver/short_ray.h"

/* Steep faces to try as footing: a bank beside a step may come first. */
enum { STEEP_TRIES = 3 };

/* Two contacts within 18 degrees are on one obstacle, such as a face and its own edge. Larger: the foot stands on the
 * edge of a face that it was refused, and jams. Smaller: a step beside a bank is taken for the bank. */
static const float SAME_OBSTACLE_COSINE = 0.95F;

/* A steep face is a bank if, on the slope of the footing, it still pushes within 60 degrees of straight out from
 * itself. Smaller: a walker snaps down past steep ground that it should slide on. Larger: one that brushes a bank on
 * the way downhill loses its ground. */
static const float BANK_COSINE = 0.5F;

/* A foot that brushes a wall rests on the seams in it. */
static bool is_seam_in_wall(cc_mover *mover, const cc_rest *rest) {
  float radius = mover->size.radius;
  vec3s outward = cc_flat(rest->normal);
  cc_short_ray_hit hit;
  return !rest->on_face && rest->normal.y < glms_vec3_norm(outward) &&
         cc_short_ray(&mover->scene, cc_along(rest->point, rest->normal, radius),
                      glms_vec3_normalize(glms_vec3_negate(outward)), radius, &hit);
}

/* The lift that would keep the foot on the plane of its walkable ground, or level on steep ground. */
static float onward_lift(const cc_mover *mover, vec3s feet) {
  const cc_rest *ground = &mover->ground;
  return ground->steep ? 0 : glms_vec3_dot(cc_gradient(ground->normal), glms_vec3_sub(feet, mover->feet));
}

static bool is_passable(cc_mover *mover, vec3s feet, cc_rest *steep) {
  bool climbs = steep->lift > glm_min(onward_lift(mover, feet), 0) - CC_TOUCH;
  return cc_step_has_headroom(mover, feet, steep) &&
         ((climbs && cc_bevel_leads_to_step(mover, steep)) || cc_bump_is_passable(mover, feet, steep));
}

/* Raises the footing to a steep rest over it that leads to walkable ground. `barrier` is a higher one that does not. */
static void mount_steep(cc_mover *mover, vec3s feet, cc_rest *footing, cc_rest *barrier) {
  cc_rest_query query;
  cc_steep_query(mover, feet, CC_FOOT, footing->body ? footing->lift + CC_TOUCH / 2 : -mover->limits.snap, &query);
  query.max_reach = cc_step_reach(mover, feet);
  query.min_grip = CC_RISER_COSINE;
  barrier->body = NULL;
  cc_rest steep;
  for (int i = 0; i < STEEP_TRIES && cc_find_steep_rest(&mover->scene, mover->size, &query, &steep); i++) {
    query.max_lift = steep.lift - CC_TOUCH;
    bool only_touched = footing->body && (steep.lift - footing->lift) * steep.normal.y < CC_TOUCH - mover->limits.noise;
    if (only_touched || (barrier->body && glms_vec3_dot(steep.normal, barrier->normal) > SAME_OBSTACLE_COSINE) ||
        is_seam_in_wall(mover, &steep)) {
      continue;
    }
    if (is_passable(mover, feet, &steep)) {
      *footing = steep;
      return;
    }
    *barrier = barrier->body ? *barrier : steep;
    if (cc_rolls_off(mover, feet, barrier)) {
      return; /* It is not in the way, so no cut will clear it from what lies lower. */
    }
  }
}

/* A drop is measured between the two grounds: sinking round an edge adds nothing to the snap. */
static bool is_beyond_ledge(const cc_mover *mover, vec3s feet, const cc_rest *footing) {
  vec3s edge = mover->ground.point;
  float under_edge =
      footing->point.y + glms_vec3_dot(cc_gradient(footing->surface), glms_vec3_sub(edge, footing->point));
  return cc_flat_distance(edge, feet) > mover->size.radius &&
         edge.y - cc_max(under_edge, footing->point.y) >
             glm_max(mover->limits.snap, mover->limits.step) + 2 * CC_HEIGHT_SLACK;
}

/* Steep ground between the feet and their footing is slid down, not snapped through. It is a bank beside the way
 * instead if it leans in more than the footing falls away under it. */
static bool is_under_steep_ground(cc_mover *mover, vec3s feet, const cc_rest *footing, float slope) {
  cc_rest_query query;
  cc_steep_query(mover, feet, CC_FOOT, footing->lift + CC_TOUCH, &query);
  query.max_lift = CC_CONTACT_REACH;
  cc_rest steep;
  if (!cc_find_rest(&mover->scene, mover->size, &query, &steep)) {
    return false;
  }
  vec3s outward = cc_flat(steep.normal);
  vec3s push = cc_along(outward, cc_gradient(footing->normal), steep.normal.y);
  bool is_bank = glms_vec3_dot(push, outward) > BANK_COSINE * glms_vec3_norm(push) * glms_vec3_norm(outward);
  return !is_bank || (cc_is_walkable(mover, footing->normal) && steep.lift - footing->lift > slope);
}

static bool can_snap_down(cc_mover *mover, vec3s feet, const cc_rest *footing) {
  float slope = cc_slope_allowance(mover, cc_flat_distance(feet, mover->feet));
  bool unbroken = footing->lift >= -slope;
  if (CC_USUALLY(unbroken && footing->on_face) || footing->lift >= 0) {
    return true;
  }
  return (unbroken || !is_beyond_ledge(mover, feet, footing)) && !is_under_steep_ground(mover, feet, footing, slope);
}

/* The footing behind a barrier may be far below, where the capsule is in the very ground that it stands on. The cut is
 * true if it meets the barrier on the plane of that ground instead. */
static void meet_on_plane(cc_mover *mover, vec3s feet, float lift, cc_rest *footing) {
  cc_touch touch;
  if ((!footing->body || footing->lift < lift - CC_TOUCH) &&
      cc_scene_deepest(&mover->scene, mover->size, cc_raised(feet, lift), CC_CONTACT_REACH, &touch)) {
    *footing = mover->ground;
    footing->lift = lift;
  }
}

/* The foot does not rise on a barrier. It keeps its height, and so slides along it. */
static void keep_off(cc_mover *mover, vec3s feet, cc_rest *barrier, cc_rest *footing) {
  float onward = onward_lift(mover, feet);
  if (!mover->ground.steep && barrier->lift > onward - CC_TOUCH) {
    meet_on_plane(mover, feet, onward, footing);
  } else if (footing->body && footing->lift > 0) {
    return;
  } else if (cc_bevel_has_way_down(mover, barrier)) {
    *footing = *barrier;
    footing->normal = barrier->lift > 0 ? cc_local(0, 1, 0) : barrier->normal;
    footing->lift = glm_min(barrier->lift, 0);
  } else if (barrier->lift > 0 || cc_rolls_off(mover, feet, barrier)) {
    footing->body = NULL;
  }
}

void cc_ground_place(cc_mover *mover, cc_stance *stance) {
  cc_rest *footing = &stance->follows;
  if (!cc_step_find_footing(mover, stance->feet, footing)) {
    footing->body = NULL;
  }
  cc_rest barrier;
  mount_steep(mover, stance->feet, footing, &barrier);
  if (barrier.body) {
    keep_off(mover, stance->feet, &barrier, footing);
  }
  if (footing->body && can_snap_down(mover, stance->feet, footing)) {
    stance->feet.y += footing->lift;
  } else {
    footing->body = NULL;
  }
}
