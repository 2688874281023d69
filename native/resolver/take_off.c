/* As `up` turns on a planet, the last tick's velocity leans away from the ground, just as a low jump does. The lean
 * tells the radius that such a planet would have, so the world is asked whether it is there:
 *
 *        \    o-->  /
 *         \.--"--../
 *         /\      /\       a ray behind and a ray ahead, both aimed at its centre
 *        |     +    |
 */
#include "resolver/passes.h"

/* m. The tightest curve that a character with its own `up` walks round. */
static const double SMALLEST_PLANET = 1.5;

/* How far a planet's surface may lie from the radius, as a share of it. Smaller: hills hide the planet. From 0.41 the
 * rays meet a level floor. */
static const double RELIEF = 0.3;

/* The surface faces the ray within 37 degrees. Smaller: the side of a box passes for a planet. Larger: a planet of few
 * faces does not. */
static const double FACING_COSINE = 0.8;

static bool meets_planet(const cc_view *view, cc_vec3 along, double radius) {
  cc_vec3 up = view->axes.y;
  cc_vec3 outward = cc_unit_or(cc_add(up, along), up);
  cc_vec3 from = cc_add_scaled(cc_add_scaled(view->origin, up, -radius), outward, radius * (1 + RELIEF));
  cc_hit hit;
  return cc_world_raycast(view->world, from, cc_scale(outward, -1), 2 * RELIEF * radius, view->filter, &hit, NULL) &&
         hit.body && hit.distance > 0 && cc_dot(hit.normal, outward) > FACING_COSINE;
}

bool cc_is_take_off(const cc_mover *mover, const cc_config *config, double dt) {
  CC_ASSERT(mover->velocity.y > 0);
  if (config->any_rise_jumps) {
    return true;
  }
  cc_vec3 level = cc_horizontal(mover->velocity);
  double speed = cc_length(level);
  /* An `up` that lies exactly along an axis is a host's convention, and does not turn. Only rounding is no rise then.
   */
  if ((config->up.x != 0) + (config->up.y != 0) + (config->up.z != 0) < 2) {
    return cc_rises(mover->velocity);
  }
  double rise = mover->velocity.y - speed * CC_PLANE_SLACK;
  if (rise > speed * cc_min(speed * dt / SMALLEST_PLANET, CC_HOLD_SINE)) {
    return true;
  }
  /* Gravity undoes so slow a rise within the tick. */
  if (rise <= cc_max(-mover->gravity.y * dt / 2, 0)) {
    return false;
  }
  const cc_view *view = &mover->scene.view;
  cc_vec3 ahead = cc_view_to_world(view, cc_scale(level, 1 / speed));
  double radius = speed * speed * dt / rise;
  return !meets_planet(view, ahead, radius) || !meets_planet(view, cc_scale(ahead, -1), radius);
}
