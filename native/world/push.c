/* Characters pushing dynamic bodies, and standing in their way. */
#include "world/push.h"

#include "world/error.h"
#include "world/likeness.h"
#include "world/past.h"
#include "world/store.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* A normal with less than this across `up` is a floor's or a ceiling's. */
static const double LEAST_ACROSS = 1e-3;

/* m/s. A body that comes at its pusher faster than this is still stopped by it. */
static const double ONCOMING_SPEED = 0.5;

static bool check_push(const cc_push *push, cc_vec3 *normal, cc_vec3 *up, cc_error *error) {
  return cc_check_direction("normal", push->normal, normal, error) &&
         (cc_is_zero(push->up) || cc_check_direction("up", push->up, up, error)) &&
         cc_check_vector("velocity", push->velocity, CC_MAX_SPEED, error) &&
         cc_check_vector("ground_velocity", push->ground_velocity, DBL_MAX, error) &&
         cc_check_range("mass", push->mass, 0, CC_MAX_MASS, error) &&
         cc_check_range("force", push->force, 0, DBL_MAX, error) &&
         cc_check_range("dt", push->dt, 0, CC_MAX_STEP, error);
}

bool cc_world_push(cc_world *world, cc_body *body, const cc_push *push, cc_push_result *result, cc_error *error) {
  cc_vec3 normal;
  cc_vec3 up = {0, 1, 0};
  if (!check_push(push, &normal, &up, error)) {
    return false;
  }
  *result = (cc_push_result){.speed = 0};
  cc_vec3 across = cc_sub(cc_scale(up, cc_dot(normal, up)), normal);
  if (body->motion != CC_MOTION_DYNAMIC || cc_length(across) < LEAST_ACROSS) {
    return true;
  }
  cc_vec3 direction = cc_unit_or(across, across);
  CC_ASSERT(cc_is_unit(direction));
  double goal = cc_dot(push->velocity, direction) * push->mass / (push->mass + body->mass);
  if (goal <= 0 || push->force == 0) {
    return true;
  }
  double speed = cc_dot(cc_sub(body->linear, push->ground_velocity), direction);
  double gain = cc_min(goal - speed, push->force * push->dt / body->mass);
  *result = (cc_push_result){direction, speed};
  /* The pusher would hold a crate in the wall that it has touched, and the solver would fight them both. */
  if (push->pusher && !cc_is_likeness(push->pusher) && speed > -ONCOMING_SPEED) {
    push->pusher->pushed_key = body->key;
  }
  return gain <= 0 || cc_add_speed(world, body, cc_scale(direction, gain), error);
}

static bool check_lift(const cc_lift *lift, cc_vec3 *up, cc_error *error) {
  return (cc_is_zero(lift->up) || cc_check_direction("up", lift->up, up, error)) &&
         cc_check_vector("ground_velocity", lift->ground_velocity, DBL_MAX, error) &&
         cc_check_range("speed", lift->speed, 0, DBL_MAX, error) &&
         cc_check_range("lifted", lift->lifted, 0, DBL_MAX, error) &&
         cc_check_range("mass", lift->mass, 0, CC_MAX_MASS, error) &&
         cc_check_range("force", lift->force, 0, DBL_MAX, error) &&
         cc_check_range("dt", lift->dt, 0, CC_MAX_STEP, error);
}

bool cc_world_lift(cc_world *world, cc_body *body, const cc_lift *lift, double *speed, cc_error *error) {
  cc_vec3 up = {0, 1, 0};
  if (!check_lift(lift, &up, error)) {
    return false;
  }
  *speed = 0;
  double fall = cc_max(-cc_dot(world->gravity, up), 0) * lift->dt;
  double own = cc_dot(cc_sub(body->linear, lift->ground_velocity), up);
  bool jammed = lift->lifted > 0 && own + fall < lift->lifted / 2;
  if (body->motion != CC_MOTION_DYNAMIC || lift->force == 0 || lift->mass == 0 || jammed) {
    return true;
  }
  double common = own + (lift->speed - own) * lift->mass / (lift->mass + body->mass);
  if (lift->lifted > 0) {
    common = cc_min(common, own + lift->force * lift->dt / body->mass);
  }
  *speed = cc_clamp(common, 0, lift->speed);
  /* A step takes its gravity off before it moves a body, which would then lag behind the head. */
  double gain = common + (lift->lifted > 0 ? 0 : fall / 2) - own;
  return gain <= 0 || cc_add_speed(world, body, cc_scale(up, gain), error);
}

bool cc_add_speed(cc_world *world, cc_body *body, cc_vec3 gain, cc_error *error) {
  if (world->past) {
    return true; /* It had this push when the tick first ran. */
  }
  const cc_vec3 top = {CC_MAX_SPEED, CC_MAX_SPEED, CC_MAX_SPEED};
  cc_vec3 linear = cc_lowest(cc_highest(cc_add(body->linear, gain), cc_scale(top, -1)), top);
  return cc_world_set_velocity(world, body, linear, body->angular, error);
}

bool cc_check_character(const cc_body *body, cc_error *error) {
  return body->character || cc_fail(error, "id: expected a character, but \"%s\" is none", body->id);
}

static uint64_t key_of(const char *id) {
  return cc_hash_id(id, strlen(id));
}

bool cc_world_brace_character(cc_world *world, cc_body *character, double mass, const char *const *ignore,
                              size_t ignore_count, cc_error *error) {
  if (!cc_check_character(character, error) || !cc_check_range("mass", mass, 0, CC_MAX_MASS, error) ||
      (cc_is_likeness(character) && !cc_check_present(world, error))) {
    return false;
  }
  uint64_t *keys = ignore_count > 0 ? calloc(ignore_count, sizeof *keys) : NULL;
  if (ignore_count > 0 && !keys) {
    return cc_fail(error, "out of memory for an ignore set");
  }
  for (size_t i = 0; i < ignore_count; i++) {
    keys[i] = key_of(ignore[i]);
  }
  free(character->ignored_keys);
  character->ignored_keys = keys;
  character->ignored_count = ignore_count;
  character->mass = mass;
  cc_world_note_character(world, character);
  return true;
}

bool cc_world_support_character(cc_world *world, cc_body *character, const char *support, cc_error *error) {
  if (!cc_check_character(character, error)) {
    return false;
  }
  uint64_t key = support ? key_of(support) : 0;
  if (!character->pinned && key != character->support_key) {
    character->support_key = key;
    cc_world_note_character(world, character);
  }
  return true;
}

bool cc_character_set_burden(cc_body *character, const cc_burden *burden, cc_error *error) {
  if (!cc_check_character(character, error) || !cc_check_vector("weight", burden->weight, CC_ANY_SIZE, error) ||
      !cc_check_vector("arm", burden->arm, CC_ANY_SIZE, error)) {
    return false;
  }
  cc_burden checked = *burden;
  for (int i = 0; i < burden->squeeze_count; i++) {
    cc_squeeze *squeeze = &checked.squeezes[i];
    if (!cc_check_vector("squeezes.point", squeeze->point, CC_ANY_SIZE, error) ||
        !(cc_is_unit(squeeze->normal) ||
          cc_check_direction("squeezes.normal", squeeze->normal, &squeeze->normal, error))) {
      return false;
    }
    squeeze->body = NULL;
  }
  if (!character->pinned) {
    *cc_own_burden(character) = checked;
  }
  return true;
}

bool cc_world_squeeze_character(cc_world *world, cc_body *character, const cc_squeezes *squeezes, cc_error *error) {
  (void)world;
  cc_burden burden = *character->burden;
  burden.squeeze_count = squeezes ? squeezes->count : 0;
  if (!cc_check_range("squeezes.count", burden.squeeze_count, 0, CC_MOST_SQUEEZES, error)) {
    return false;
  }
  for (int i = 0; i < burden.squeeze_count; i++) {
    burden.squeezes[i] = squeezes->items[i];
    if (!burden.squeezes[i].body) {
      return cc_fail(error, "squeezes.body: expected a body, got NULL");
    }
    burden.squeezer_keys[i] = burden.squeezes[i].body->key;
  }
  return cc_character_set_burden(character, &burden, error);
}

bool cc_world_let_kick(cc_world *world, cc_body *character, bool kicks, cc_error *error) {
  (void)world;
  cc_burden burden = *character->burden;
  burden.kicks = kicks;
  return cc_character_set_burden(character, &burden, error);
}

bool cc_was_squeezing(const cc_body *character, const cc_body *body) {
  for (int i = 0; i < character->burden->squeeze_count; i++) {
    if (character->burden->squeezer_keys[i] == body->key) {
      return true;
    }
  }
  return false;
}

bool cc_character_ignores(const cc_body *character, const cc_body *body) {
  for (size_t i = 0; i < character->ignored_count; i++) {
    if (character->ignored_keys[i] == body->key) {
      return true;
    }
  }
  return body->one_way;
}

bool cc_character_can_stop(const cc_body *character, const cc_body *body) {
  return body->mass <= CC_STRENGTH * character->mass;
}

bool cc_character_stops(const cc_body *character, const cc_body *body) {
  return body->motion == CC_MOTION_DYNAMIC && !body->sensor && cc_character_can_stop(character, body) &&
         body->key != character->support_key && body->key != character->pushed_key &&
         !cc_character_ignores(character, body);
}
