/* A character's weight on a dynamic support.
 *
 * A rider presses with its mass times what is left of gravity once the support's own fall is taken off: fully on a
 * crate that stands, and not at all on one that falls. The whole weight at once would fling a light plank away, so the
 * force is corrected after each step by as much as would have made the two fall together. On a support that is free
 * that is exact at once, and on one that is held it grows to the whole weight. */
#include "world/error.h"
#include "world/gather.h"
#include "world/inertia.h"
#include "world/push.h"
#include "world/store.h"

/* The most gravities that a weight may give the point under it, were the support free. Smaller: a rider on a light
 * seesaw cannot lift a crate that is lighter than itself. Larger: a light support shakes at 30 Hz. */
static const double MOST_GRAVITIES = 40;

/* A weight is left as it was unless it changes by this share, or moves by this many metres. Smaller: rounding keeps its
 * support awake. Larger: it stops short of the whole weight. */
static const double LEAST_CHANGE = 1e-3, LEAST_MOVE = 1e-3;

/* m. How far from a cylinder's end its side begins. */
static const double RIM = 1e-3;

/* A rider does not go round with a ball or a log that rolls under it, so its weight would drive that for ever. On
 * those it acts through the axis. */
static cc_vec3 point_of_action(const cc_body *body, cc_vec3 point) {
  const cc_shape *shape = &body->shape;
  double along = cc_dot(cc_sub(point, body->position), body->basis.y);
  bool rolls = shape->kind == CC_SHAPE_SPHERE || shape->kind == CC_SHAPE_CAPSULE ||
               (shape->kind == CC_SHAPE_CYLINDER && fabs(along) < shape->half_length - RIM);
  return rolls ? cc_add_scaled(body->position, body->basis.y, cc_clamp(along, -shape->half_length, shape->half_length))
               : point;
}

static double acceleration_along(const cc_body *body, cc_vec3 point, cc_vec3 direction, double dt) {
  const cc_body_state *start = &body->journey->start;
  cc_vec3 spin = cc_scale(cc_sub(body->angular, start->angular), CC_RADIANS_PER_DEGREE);
  cc_vec3 gain = cc_add(cc_sub(body->linear, start->linear), cc_cross(spin, cc_sub(point, cc_body_centre(body))));
  return cc_dot(gain, direction) / dt;
}

/* With those who stand on it. Whole grams add up the same in any order. */
static double grams_of_stack(const cc_world *world, const cc_body *character) {
  const cc_body_list *characters = &world->store.lists[CC_CHARACTERS];
  double grams = round(character->mass * 1000);
  for (size_t i = 0; i < characters->count; i++) {
    if (characters->items[i]->support_key == character->key) {
      grams += grams_of_stack(world, characters->items[i]);
    }
  }
  return grams;
}

static cc_vec3 next_weight(double mass, const cc_body *support, cc_vec3 last, const cc_stand *stand) {
  double gravity = cc_length(stand->gravity);
  cc_vec3 down = cc_scale(stand->gravity, 1 / gravity);
  cc_vec3 point = point_of_action(support, stand->point);
  double response = cc_body_response(support, point, down);
  double force = cc_max(cc_dot(last, down), 0);
  double unmatched = gravity - acceleration_along(support, point, down, stand->dt) - force / mass;
  force += unmatched / (response + 1 / mass);
  return cc_scale(down, cc_clamp(force, 0, gravity * cc_min(mass, MOST_GRAVITIES / response)));
}

bool cc_world_weigh_character(cc_world *world, cc_body *character, const cc_stand *stand, cc_error *error) {
  if (!cc_check_character(character, error) || !cc_check_vector("point", stand->point, CC_ANY_SIZE, error) ||
      !cc_check_vector("gravity", stand->gravity, CC_ANY_SIZE, error) ||
      !cc_check_range("dt", stand->dt, CC_SHORTEST_STEP, CC_MAX_STEP, error)) {
    return false;
  }
  if (character->pinned) {
    return true;
  }
  cc_burden *burden = cc_own_burden(character);
  cc_body *support = cc_world_find_key(world, character->support_key);
  bool bears = support && cc_is_simulated(support);
  double mass = bears ? grams_of_stack(world, character) / 1000 : 0;
  if (!bears || mass == 0 || cc_length(stand->gravity) < CC_NOISE) {
    burden->bearer_key = 0;
    return true;
  }
  cc_vec3 last = burden->bearer_key == support->key ? burden->weight : cc_vec(0, 0, 0);
  cc_vec3 weight = next_weight(mass, support, last, stand);
  cc_vec3 arm = cc_sub(point_of_action(support, stand->point), support->position);
  if (cc_length(cc_sub(weight, last)) >= LEAST_CHANGE * cc_length(last) ||
      cc_length(cc_sub(arm, burden->arm)) >= LEAST_MOVE) {
    burden->weight = weight;
    burden->arm = arm;
  }
  burden->bearer_key = support->key;
  return true;
}
