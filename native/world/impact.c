/* Dynamic bodies that run into a character. The engine has stopped a light one dead and let a heavy one go on. Here
 * both get the speed that their mass leaves them, so it does not show which of the two happened. */
#include "geometry/tolerances.h"
#include "world/error.h"
#include "world/push.h"
#include "world/store.h"

/* m. How near a body that the engine stopped may end. Smaller: its blow is missed. Larger: it strikes from afar. */
static const double REACH = 0.02;

/* m/s. A slower body gives no blow. Smaller: one that leans on a character never sleeps. */
static const double SLOWEST_BLOW = 0.05;

/* Downward part of the normal from which a blow on one who stands goes into the ground, 45 degrees. */
static const double OVERHEAD_COSINE = 0.707;

/* The share of an overlap that one step is to undo. */
static const double CLEARING_SHARE = 0.25;

/* How much of the speed at which they close is left to both. It grows smoothly from nothing toward that of two lumps of
 * clay. */
static double share_kept(const cc_body *character, const cc_body *body) {
  double unbraced = cc_max(body->mass - CC_LIGHT_SHARE * character->mass, 0);
  return unbraced > 0 ? unbraced / (unbraced + character->mass) : 0;
}

/* The way that a blow along this normal drives the two: along the ground for one who stands, unless from above. */
static cc_vec3 line_of(const cc_body *character, cc_vec3 normal, bool grounded) {
  double upward = cc_dot(normal, character->basis.y);
  cc_vec3 level = cc_add_scaled(normal, character->basis.y, -upward);
  return grounded && upward > -OVERHEAD_COSINE ? cc_unit_or(level, level) : normal;
}

/* What the character walks or jumps into is a push or a lift, and no blow. What it falls onto is one. */
static double own_speed_along(const cc_body *character, cc_vec3 line, const cc_struck *struck) {
  cc_vec3 up = character->basis.y;
  double falling = struck->grounded ? 0 : cc_min(cc_dot(struck->velocity, up), 0);
  double onto = falling * cc_max(cc_dot(line, up), 0);
  return cc_max(cc_dot(struck->velocity, line) - onto, 0) + onto;
}

/* Returns what the body gains. One that was squeezing the character has had its blow.
 *
 * While the character gives ground, its capsule lets the body go on: in the engine it stands still, and would stop that
 * again. */
static cc_vec3 take_blow(const cc_world *world, cc_body *character, const cc_hit *hit, const cc_struck *struck,
                         cc_vec3 *knock) {
  const cc_body *body = hit->body;
  cc_vec3 line = line_of(character, hit->normal, struck->grounded);
  double giving = cc_dot(struck->knockback, line);
  bool stopped = cc_character_can_stop(character, body) && giving < SLOWEST_BLOW;
  bool into_ground = struck->grounded && cc_dot(line, character->basis.y) <= -OVERHEAD_COSINE;
  double ground = cc_dot(struck->ground_velocity, line);
  double now = cc_dot(body->linear, line) - ground;
  double slowing = cc_min(cc_dot(world->gravity, line), 0) * struck->dt;
  double before = stopped ? cc_max(cc_dot(body->journey->start.linear, line) + slowing - ground, now) : now;
  double own = own_speed_along(character, line, struck) + cc_dot(*knock, line);
  double share = share_kept(character, body);
  bool is_settled = share == 0 ? own >= 0 : stopped && into_ground;
  if (before < SLOWEST_BLOW || is_settled || cc_was_squeezing(character, body)) {
    return cc_vec(0, 0, 0);
  }
  double gain = cc_max(before - own, 0) * share;
  *knock = cc_add_scaled(*knock, line, into_ground ? 0 : gain);
  if (!into_ground && giving + gain >= SLOWEST_BLOW && hit->distance > -CC_DEEPEST_TOUCH) {
    character->pushed_key = body->key;
  }
  return cc_scale(line, cc_min(own + gain, before) - now);
}

/* What pushes the character is not held up by a light body beyond it. Returns what that body gains. */
static cc_vec3 pass_push_on(const cc_body *character, const cc_hit *hit, const cc_struck *struck) {
  cc_vec3 line = cc_scale(line_of(character, hit->normal, struck->grounded), -1);
  double pushed = cc_dot(struck->push, line);
  if (pushed <= 0 || hit->distance >= 0 || !cc_character_can_stop(character, hit->body)) {
    return cc_vec(0, 0, 0);
  }
  double speed = (pushed + cc_min(-hit->distance, pushed) * CLEARING_SHARE) / struck->dt;
  return cc_scale(line, cc_max(speed - cc_dot(cc_sub(hit->body->linear, struck->ground_velocity), line), 0));
}

/* A character with no room still holds back as much of a body as it could stop. That much of the body's speed goes as
 * the squeeze begins, and then that much of what each step adds, so one that is barely too heavy barely sinks in. */
static cc_vec3 resist(const cc_body *character, const cc_squeeze *squeeze, const cc_struck *struck) {
  const cc_body *body = squeeze->body;
  cc_vec3 line = cc_rotate(&body->basis, squeeze->normal);
  double speed = cc_dot(cc_sub(body->linear, struck->ground_velocity), line);
  if (cc_was_squeezing(character, body)) {
    speed = cc_min(speed, cc_dot(cc_sub(body->linear, body->journey->start.linear), line));
  }
  return cc_scale(line, -cc_max(speed, 0) * CC_STRENGTH * character->mass / body->mass);
}

/* The squeeze by this body, if it is one that the character cannot stop. */
static const cc_squeeze *overwhelming(const cc_body *character, const cc_body *body, const cc_squeezes *squeezes) {
  for (int i = 0; squeezes && i < squeezes->count; i++) {
    if (squeezes->items[i].body == body && !cc_character_can_stop(character, body)) {
      return &squeezes->items[i];
    }
  }
  return NULL;
}

bool cc_world_take_blows(cc_world *world, cc_body *character, const cc_struck *struck, cc_vec3 *knock,
                         cc_error *error) {
  cc_hit hits[CC_MOST_TOUCHED];
  size_t count = 0;
  if (!cc_check_vector("velocity", struck->velocity, CC_ANY_SIZE, error) ||
      !cc_check_vector("ground_velocity", struck->ground_velocity, CC_ANY_SIZE, error) ||
      !cc_check_vector("knockback", struck->knockback, CC_ANY_SIZE, error) ||
      !cc_check_vector("push", struck->push, CC_ANY_SIZE, error) ||
      !cc_check_range("dt", struck->dt, CC_SHORTEST_STEP, CC_MAX_STEP, error) ||
      (struck->squeezes && !cc_check_range("squeezes.count", struck->squeezes->count, 0, CC_MOST_SQUEEZES, error)) ||
      !cc_world_find_touched(world, character, REACH, hits, &count, error)) {
    return false;
  }
  *knock = cc_vec(0, 0, 0);
  for (size_t i = 0; i < count; i++) {
    const cc_squeeze *squeeze = overwhelming(character, hits[i].body, struck->squeezes);
    cc_vec3 gain = squeeze ? resist(character, squeeze, struck) : pass_push_on(character, &hits[i], struck);
    gain = !squeeze && cc_is_zero(gain) ? take_blow(world, character, &hits[i], struck, knock) : gain;
    if (!cc_is_zero(gain) && !cc_add_speed(world, (cc_body *)hits[i].body, gain, error)) {
      return false;
    }
  }
  return true;
}
