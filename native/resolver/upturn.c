/* Swinging the capsule round would need room for every angle on the way, and turning it about the feet at once could
 * land it beyond a thin floor. So it is drawn into the ball of its foot, which is free. That ball goes to where the new
 * foot belongs, and the capsule grows out of it, a little at a time and pushed clear each time. */
#include "resolver/upturn.h"

#include "resolver/passes.h"
#include "world/error.h"

/* In radii: how far the capsule moves or grows between two pushes, and so how far a ball may need pushing and still
 * count as free. From 1 on, its axis could get through a surface. */
static const float STEP = 0.5F;

static bool is_no_character(const void *context, const cc_body *body) {
  (void)context;
  return !body->character;
}

static bool is_enclosed(cc_mover *mover, cc_size size, vec3s feet) {
  vec3s middle = cc_raised(feet, size.height / 2);
  return cc_scene_gather(&mover->scene, cc_capsule_region(feet, size), &middle) != NULL;
}

static bool fits_at_feet(cc_mover *mover) {
  cc_touch touch;
  return !is_enclosed(mover, mover->size, mover->feet) &&
         !cc_scene_deepest(&mover->scene, mover->size, mover->feet, CC_OVERLAP, &touch);
}

/* The ball of the old foot, which is thinner than the capsule if that was squeezed. False if the feet are buried. */
static bool find_ball(cc_mover *mover, vec3s old_up, cc_size *ball, vec3s *feet) {
  float radius = mover->size.radius;
  while (radius >= (float)CC_MIN_CAPSULE_RADIUS / 2) {
    vec3s start = cc_raised(glms_vec3_scale(old_up, radius), -radius);
    *ball = (cc_size){radius, 2 * radius};
    *feet = start;
    if (!is_enclosed(mover, *ball, start) && cc_push_out(mover, *ball, feet) &&
        glms_vec3_distance(start, *feet) < radius * STEP) {
      return true;
    }
    radius /= 2;
  }
  return false;
}

static void move_to_feet(cc_mover *mover, cc_size ball, vec3s *feet) {
  vec3s way = glms_vec3_negate(*feet);
  int steps = (int)ceilf(glms_vec3_norm(way) / (ball.radius * STEP));
  for (int i = 0; i < steps; i++) {
    vec3s next = cc_along(*feet, way, 1.0F / (float)steps);
    if (!cc_push_out(mover, ball, &next)) {
      return;
    }
    *feet = next;
  }
}

/* Returns the height that it reaches. */
static float grow(cc_mover *mover, cc_size size, vec3s *feet) {
  while (size.height < mover->size.height) {
    cc_size taller = {size.radius, glm_min(size.height + size.radius * STEP, mover->size.height)};
    if (!cc_push_out(mover, taller, feet)) {
      break;
    }
    size = taller;
  }
  return size.height;
}

bool cc_turn_up(const cc_world *world, const cc_config *config, const cc_filter *filter, cc_vec3 feet, cc_vec3 old_up,
                cc_upturn *upturn, cc_error *error) {
  cc_move move = {.position = feet};
  if (!cc_check_move(config, &move, error) || !cc_check_direction("old_up", old_up, &old_up, error)) {
    return false;
  }
  cc_mover mover;
  cc_result unused;
  cc_mover_init(&mover, world, config, filter, &move, &unused);
  mover.scene.view.sees = is_no_character;
  *upturn = (cc_upturn){.height = config->height};
  vec3s from = cc_narrow(cc_view_to_local(&mover.scene.view, old_up));
  vec3s swing = cc_raised(from, -1);
  bool fits = fits_at_feet(&mover);
  if (fits && glms_vec3_norm(swing) * mover.size.height < mover.size.radius * STEP) {
    return true;
  }
  cc_size ball;
  vec3s place;
  if (find_ball(&mover, from, &ball, &place)) {
    move_to_feet(&mover, ball, &place);
    float height = grow(&mover, ball, &place);
    upturn->height = height < mover.size.height ? cc_max(height, 2 * config->radius) : config->height;
  } else {
    /* Feet that are buried along the old axis were placed for the new one. If not, recovery goes by the middle. */
    place = glms_vec3_scale(swing, fits ? 0 : mover.size.height / 2);
  }
  if (glms_vec3_norm(place) > mover.limits.noise) {
    upturn->delta = cc_view_to_world(&mover.scene.view, cc_widen(place));
  }
  return true;
}
