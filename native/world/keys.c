#include "world/keys.h"

#include "geometry/hash.h"
#include "world/error.h"

#include <float.h>
#include <string.h>

_Static_assert(sizeof(cc_motion) == sizeof(int), "a choice is read as an int");

static const char *const INHERITED_VELOCITIES[] = {"horizontal", "full", "none", NULL};
static const char *const INHERITED_ROTATIONS[] = {"yaw", "none", NULL};
static const char *const MOTIONS[] = {"static", "kinematic", "dynamic", NULL};

const char *const cc_shape_names[] = {"box", "sphere", "capsule", "cylinder", "hull", "mesh", "heightfield", NULL};

#define OF_SURFACE(field) .offset = offsetof(cc_surface, field), .optional = true
#define OF_VOLUME(field) .offset = offsetof(cc_volume, field), .optional = true
#define OF_BODY(field) .offset = offsetof(cc_body_def, field)

const cc_key cc_surface_keys[] = {
    {"traction", CC_KEY_NUMBER, OF_SURFACE(traction), .most = DBL_MAX},
    {"speedMultiplier", CC_KEY_NUMBER, OF_SURFACE(speed_multiplier), .most = DBL_MAX},
    {"accelerationMultiplier", CC_KEY_NUMBER, OF_SURFACE(acceleration_multiplier), .most = DBL_MAX},
    {"jumpMultiplier", CC_KEY_NUMBER, OF_SURFACE(jump_multiplier), .most = DBL_MAX},
    {"bounce", CC_KEY_NUMBER, OF_SURFACE(bounce), .most = CC_MAX_BOUNCE},
    {"slideOnly", CC_KEY_FLAG, OF_SURFACE(slide_only)},
    {"conveyor", CC_KEY_VECTOR, OF_SURFACE(conveyor)},
    {"inheritVelocity", CC_KEY_CHOICE, OF_SURFACE(inherit_velocity), .choices = INHERITED_VELOCITIES},
    {"inheritRotation", CC_KEY_CHOICE, OF_SURFACE(inherit_rotation), .choices = INHERITED_ROTATIONS},
    {.name = NULL},
};

const cc_key cc_volume_keys[] = {
    {"speedMultiplier", CC_KEY_NUMBER, OF_VOLUME(speed_multiplier), .most = DBL_MAX},
    {"accelerationMultiplier", CC_KEY_NUMBER, OF_VOLUME(acceleration_multiplier), .most = DBL_MAX},
    {"gravityMultiplier", CC_KEY_NUMBER, OF_VOLUME(gravity_multiplier), .least = -DBL_MAX, .most = DBL_MAX},
    {"swim", CC_KEY_FLAG, OF_VOLUME(swim)},
    {"climb", CC_KEY_FLAG, OF_VOLUME(climb)},
    {.name = NULL},
};

const cc_key cc_behaviour_keys[] = {
    {"group", CC_KEY_BITS, OF_BODY(group)},
    {"mask", CC_KEY_BITS, OF_BODY(mask)},
    {"sensor", CC_KEY_BOOLEAN, OF_BODY(sensor)},
    {"oneWay", CC_KEY_BOOLEAN, OF_BODY(one_way)},
    {"enabled", CC_KEY_BOOLEAN, OF_BODY(enabled)},
    {"rollback", CC_KEY_FLAG, OF_BODY(rollback), .optional = true},
    {"motion", CC_KEY_CHOICE, OF_BODY(motion), .choices = MOTIONS},
    {"mass", CC_KEY_NUMBER, OF_BODY(mass), .most = CC_MAX_MASS},
    {"friction", CC_KEY_NUMBER, OF_BODY(friction), .most = CC_MAX_FRICTION},
    {"rollingFriction", CC_KEY_NUMBER, OF_BODY(rolling_friction), .most = CC_MAX_FRICTION},
    {"linearDamping", CC_KEY_NUMBER, OF_BODY(linear_damping), .most = CC_MAX_DAMPING},
    {"angularDamping", CC_KEY_NUMBER, OF_BODY(angular_damping), .most = CC_MAX_DAMPING},
    {.name = NULL},
};

cc_surface cc_surface_defaults(void) {
  return (cc_surface){CC_NO_NUMBER,         CC_NO_NUMBER, CC_NO_NUMBER, CC_NO_NUMBER, CC_NO_NUMBER,
                      {CC_NO_NUMBER, 0, 0}, CC_NO_CHOICE, CC_NO_CHOICE, CC_NO_CHOICE};
}

cc_volume cc_volume_defaults(void) {
  return (cc_volume){CC_NO_NUMBER, CC_NO_NUMBER, CC_NO_NUMBER, CC_NO_CHOICE, CC_NO_CHOICE};
}

const char *cc_list_choices(const char *const *choices, char *text, size_t size) {
  text[0] = '\0';
  for (int i = 0; choices[i]; i++) {
    size_t used = strlen(text);
    const char *joint = choices[i + 1] ? ", " : " or ";
    (void)snprintf(text + used, size - used, "%s\"%s\"", i > 0 ? joint : "", choices[i]);
  }
  return text;
}

static const void *field_of(const cc_key *key, const void *owner) {
  return (const char *)owner + key->offset;
}

bool cc_key_is_given(const cc_key *key, const void *owner) {
  if (!key->optional) {
    return true;
  }
  bool holds_number = key->kind == CC_KEY_NUMBER || key->kind == CC_KEY_VECTOR;
  return holds_number ? *(const double *)field_of(key, owner) != CC_NO_NUMBER
                      : *(const int *)field_of(key, owner) != CC_NO_CHOICE;
}

static int count_choices(const cc_key *key) {
  int count = 0;
  while (key->choices[count]) {
    count++;
  }
  return count;
}

static bool check_key(const cc_key *key, const void *field, cc_error *error) {
  switch (key->kind) {
  case CC_KEY_NUMBER:
    return cc_check_range(key->name, *(const double *)field, key->least, key->most, error);
  case CC_KEY_VECTOR:
    return cc_check_vector(key->name, *(const cc_vec3 *)field, DBL_MAX, error);
  case CC_KEY_FLAG:
    return cc_check_range(key->name, *(const int *)field, 0, 1, error);
  case CC_KEY_CHOICE:
    return cc_check_range(key->name, *(const int *)field, 0, count_choices(key) - 1, error);
  default:
    return true;
  }
}

bool cc_check_keys(const cc_key *keys, const void *owner, const char *prefix, cc_error *error) {
  cc_error cause;
  for (const cc_key *key = keys; owner && key->name; key++) {
    if (cc_key_is_given(key, owner) && !check_key(key, field_of(key, owner), &cause)) {
      return cc_fail(error, "%s%s", prefix, cause.message);
    }
  }
  return true;
}

static const size_t FIELD_SIZES[] = {
    [CC_KEY_NUMBER] = sizeof(double), [CC_KEY_VECTOR] = sizeof(cc_vec3), [CC_KEY_BITS] = sizeof(uint32_t),
    [CC_KEY_BOOLEAN] = sizeof(bool),  [CC_KEY_FLAG] = sizeof(int),       [CC_KEY_CHOICE] = sizeof(int)};

bool cc_key_equal(const cc_key *key, const void *a, const void *b) {
  return memcmp(field_of(key, a), field_of(key, b), FIELD_SIZES[key->kind]) == 0;
}

bool cc_keys_equal(const cc_key *keys, const void *a, const void *b) {
  if (!a || !b) {
    return a == b;
  }
  while (keys->name && cc_key_equal(keys, a, b)) {
    keys++;
  }
  return !keys->name;
}

uint64_t cc_keys_hash(const cc_key *keys, const void *owner, uint64_t hash) {
  for (const cc_key *key = keys; key->name; key++) {
    const void *field = field_of(key, owner);
    switch (key->kind) {
    case CC_KEY_NUMBER:
      hash = cc_hash_mix(hash, *(const double *)field);
      break;
    case CC_KEY_VECTOR:
      hash = cc_hash_mix_vector(hash, *(const cc_vec3 *)field);
      break;
    case CC_KEY_BITS:
      hash = cc_hash_mix(hash, *(const uint32_t *)field);
      break;
    case CC_KEY_BOOLEAN:
      hash = cc_hash_mix(hash, *(const bool *)field);
      break;
    default:
      hash = cc_hash_mix(hash, *(const int *)field);
    }
  }
  return hash;
}
