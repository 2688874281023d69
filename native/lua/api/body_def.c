#include "lua/api/body_def.h"

#include <string.h>

#include "lua/api/mesh.h"
#include "lua/arguments.h"
#include "lua/keys.h"

#define COMMON_KEYS                                                                                                    \
  "id", "shape", "position", "rotation", "group", "mask", "sensor", "oneWay", "surface", "volume", "motion", "mass",   \
      "friction", "rollingFriction", "linearDamping", "angularDamping"
#define SHAPE_KEYS                                                                                                     \
  "size", "radius", "height", "vertices", "indices", "file", "scale", "up", "heights", "columns", "cellSize"

/* Reading a body leaves its fields on the stack. */
enum { STACK_SLOTS = 64, MOST_SHAPE_KEYS = 6 };

const char *const ccl_shape_names[] = {"box", "sphere", "capsule", "cylinder", "hull", "mesh", "heightfield", NULL};
const char *const ccl_motion_names[] = {"static", "kinematic", "dynamic", NULL};

static double check_number_field(lua_State *L, int body, const char *key) {
  return ccl_check_typed_number(L, -1, lua_getfield(L, body, key), key, "");
}

static void check_optional_number(lua_State *L, int body, const char *key, double *value) {
  if (ccl_push_optional(L, body, key)) {
    *value = ccl_check_number(L, -1, key);
  }
}

static void check_box(lua_State *L, int body, cc_body_def *def) {
  (void)lua_getfield(L, body, "size");
  def->size = ccl_check_vec3(L, -1, "size");
}

static void check_radius(lua_State *L, int body, cc_body_def *def) {
  def->radius = check_number_field(L, body, "radius");
}

static void check_radius_and_height(lua_State *L, int body, cc_body_def *def) {
  check_radius(L, body, def);
  def->height = check_number_field(L, body, "height");
}

static const struct {
  void (*check)(lua_State *L, int body, cc_body_def *def);
  const char *keys[MOST_SHAPE_KEYS];
} SHAPES[] = {
    [CC_SHAPE_BOX] = {check_box, {"size"}},
    [CC_SHAPE_SPHERE] = {check_radius, {"radius"}},
    [CC_SHAPE_CAPSULE] = {check_radius_and_height, {"radius", "height"}},
    [CC_SHAPE_CYLINDER] = {check_radius_and_height, {"radius", "height"}},
    [CC_SHAPE_HULL] = {ccl_check_hull, {"vertices", "scale", "up"}},
    [CC_SHAPE_MESH] = {ccl_check_mesh, {"vertices", "indices", "file", "scale", "up"}},
    [CC_SHAPE_HEIGHTFIELD] = {ccl_check_heightfield, {"heights", "columns", "cellSize"}},
};

static bool shape_takes(cc_shape_kind shape, const char *key) {
  for (const char *const *own = SHAPES[shape].keys; *own; own++) {
    if (strcmp(*own, key) == 0) {
      return true;
    }
  }
  return false;
}

/* Another shape's key would be ignored in silence, and the body would not be what the script meant. */
static void refuse_foreign_keys(lua_State *L, int body, cc_shape_kind shape) {
  static const char *const KEYS[] = {SHAPE_KEYS, NULL};
  for (const char *const *key = KEYS; *key; key++) {
    if (!shape_takes(shape, *key) && ccl_push_optional(L, body, *key)) {
      ccl_raise(L, "body: unknown key \"%s\" for a %s%s", *key, ccl_shape_names[shape],
                ccl_push_suggestion(L, *key, SHAPES[shape].keys));
    }
  }
}

static void check_placement(lua_State *L, int body, cc_body_def *def) {
  if (ccl_push_optional(L, body, "id")) {
    def->id = ccl_check_text(L, -1, "id");
  }
  if (ccl_push_optional(L, body, "position")) {
    def->position = ccl_check_vec3(L, -1, "position");
  }
  if (ccl_push_optional(L, body, "rotation")) {
    def->rotation = ccl_check_quat(L, -1, "rotation");
  }
}

static void check_behaviour(lua_State *L, int body, cc_body_def *def) {
  if (ccl_push_optional(L, body, "group")) {
    def->group = ccl_check_bits(L, -1, "group", "");
  }
  if (ccl_push_optional(L, body, "mask")) {
    def->mask = ccl_check_bits(L, -1, "mask", "");
  }
  if (ccl_push_optional(L, body, "sensor")) {
    def->sensor = ccl_check_boolean(L, -1, "sensor");
  }
  if (ccl_push_optional(L, body, "oneWay")) {
    def->one_way = ccl_check_boolean(L, -1, "oneWay");
  }
  if (ccl_push_optional(L, body, "motion")) {
    def->motion = (cc_motion)ccl_check_choice(L, -1, "motion", ccl_motion_names);
  }
  check_optional_number(L, body, "mass", &def->mass);
  check_optional_number(L, body, "friction", &def->friction);
  check_optional_number(L, body, "rollingFriction", &def->rolling_friction);
  check_optional_number(L, body, "linearDamping", &def->linear_damping);
  check_optional_number(L, body, "angularDamping", &def->angular_damping);
}

cc_body_def ccl_check_body_def(lua_State *L, int index) {
  static const char *const KEYS[] = {COMMON_KEYS, SHAPE_KEYS, NULL};
  luaL_checkstack(L, STACK_SLOTS, NULL);
  ccl_check_keys(L, index, "body", KEYS);
  (void)lua_getfield(L, index, "shape");
  cc_shape_kind shape = (cc_shape_kind)ccl_check_choice(L, -1, "shape", ccl_shape_names);
  refuse_foreign_keys(L, index, shape);

  cc_body_def def = cc_body_defaults(shape);
  check_placement(L, index, &def);
  check_behaviour(L, index, &def);
  SHAPES[shape].check(L, index, &def);
  return def;
}
