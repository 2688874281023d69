#include "lua/api/body_def.h"

#include <string.h>

#include "lua/api/mesh.h"
#include "lua/api/shape.h"
#include "lua/api/traits.h"
#include "lua/api/user.h"
#include "lua/arguments.h"
#include "lua/keys.h"
#include "world/definition.h"

#define SHAPE_KEYS                                                                                                     \
  "size", "radius", "height", "vertices", "indices", "file", "data", "scale", "up", "materials", "surfaces",           \
      "heights", "columns", "cellSize"

/* Reading a body leaves its fields on the stack. */
enum { STACK_SLOTS = 64, MOST_SHAPE_KEYS = 9, MOST_BODY_KEYS = 48 };

static double check_number_field(lua_State *L, int body, const char *key) {
  return ccl_check_typed_number(L, -1, lua_getfield(L, body, key), key, "");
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
    [CC_SHAPE_BOX] = {check_box, {"size", "scale"}},
    [CC_SHAPE_SPHERE] = {check_radius, {"radius"}},
    [CC_SHAPE_CAPSULE] = {check_radius_and_height, {"radius", "height"}},
    [CC_SHAPE_CYLINDER] = {check_radius_and_height, {"radius", "height"}},
    [CC_SHAPE_HULL] = {ccl_check_hull, {"vertices", "scale", "up"}},
    [CC_SHAPE_MESH] = {ccl_check_mesh, {"vertices", "indices", "file", "data", "scale", "up", "materials", "surfaces"}},
    [CC_SHAPE_HEIGHTFIELD] = {ccl_check_heightfield, {"heights", "columns", "cellSize"}},
};

static bool is_among(const char *key, const char *const *keys) {
  while (*keys && strcmp(*keys, key) != 0) {
    keys++;
  }
  return *keys != NULL;
}

/* Another shape's key would be ignored in silence, and the body would not be what the script meant. */
static void refuse_foreign_keys(lua_State *L, int body, const char *name, const char *kind, const char *const *own) {
  static const char *const KEYS[] = {SHAPE_KEYS, NULL};
  for (const char *const *key = KEYS; *key; key++) {
    if (ccl_push_optional(L, body, *key)) {
      if (!is_among(*key, own)) {
        ccl_raise(L, "%s: unknown key \"%s\" for a %s%s", name, *key, kind, ccl_push_suggestion(L, *key, own));
      }
      lua_pop(L, 1);
    }
  }
}

/* Pushes the table's `shape`, checks the keys that go with it, and empties the geometry of `def`. */
static bool check_is_shared(lua_State *L, int body, const char *name, cc_body_def *def) {
  static const char *const INSTANCE_KEYS[] = {"scale", "surfaces", NULL};
  cc_body_def empty = {0};
  (void)lua_getfield(L, body, "shape");
  bool shared = ccl_to_shape(L, -1) != NULL;
  if (shared) {
    refuse_foreign_keys(L, body, name, "shared shape", INSTANCE_KEYS);
    empty.shared = ccl_to_shape(L, -1);
  } else {
    empty.shape = (cc_shape_kind)ccl_check_choice(L, -1, "shape", cc_shape_names);
    refuse_foreign_keys(L, body, name, cc_shape_names[empty.shape], SHAPES[empty.shape].keys);
  }
  cc_def_set_geometry(def, &empty);
  return shared;
}

void ccl_check_geometry(lua_State *L, int index, cc_body_def *def) {
  luaL_checkstack(L, STACK_SLOTS, NULL);
  if (!check_is_shared(L, index, "body", def)) {
    SHAPES[def->shape].check(L, index, def);
  }
}

void ccl_check_node_geometry(lua_State *L, int index, cc_body_def *def) {
  static const char *const KEYS[] = {"scale", "surfaces", "materials", NULL};
  luaL_checkstack(L, STACK_SLOTS, NULL);
  refuse_foreign_keys(L, index, "body", "node's own mesh", KEYS);
  ccl_check_materials(L, index, def);
}

static void check_scale_and_surfaces(lua_State *L, int body, cc_body_def *def) {
  if (ccl_push_optional(L, body, "scale")) {
    if (lua_istable(L, -1) || lua_isuserdata(L, -1)) {
      def->scale = ccl_check_vec3(L, -1, "scale");
    } else {
      double scale = ccl_to_number(L, -1, lua_type(L, -1));
      if (!isfinite(scale) || scale == 0) {
        ccl_refuse(L, -1, "scale", "", "a vector or a finite number other than 0");
      }
      def->scale = (cc_vec3){scale, scale, scale};
    }
  }
  if (ccl_push_optional(L, body, "surfaces")) {
    ccl_check_surfaces(L, -1, def);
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

static void check_traits(lua_State *L, int body, cc_body_def *def) {
  if (ccl_push_optional(L, body, "surface")) {
    cc_surface *surface = lua_newuserdatauv(L, sizeof *surface, 0);
    *surface = ccl_check_surface(L, -2, "surface");
    def->surface = surface;
  }
  if (ccl_push_optional(L, body, "volume")) {
    cc_volume *volume = lua_newuserdatauv(L, sizeof *volume, 0);
    *volume = ccl_check_volume(L, -2);
    def->volume = volume;
  }
  if (ccl_push_optional(L, body, "user")) {
    def->user = ccl_check_value(L, -1, "user");
  }
}

void ccl_check_body_keys(lua_State *L, int index, cc_body_def *def) {
  const char *known[MOST_BODY_KEYS] = {"id", "shape", "position", "rotation", "surface", "volume", "user", SHAPE_KEYS};
  const char **next = known;
  while (*next) {
    next++;
  }
  for (const cc_key *key = cc_behaviour_keys; key->name; key++) {
    *next++ = key->name;
  }
  luaL_checkstack(L, STACK_SLOTS, NULL);
  ccl_check_keys(L, index, "body", known);
  check_placement(L, index, def);
  ccl_check_fields(L, index, NULL, cc_behaviour_keys, def);
  check_scale_and_surfaces(L, index, def);
  check_traits(L, index, def);
}

cc_body_def ccl_check_body_def(lua_State *L, int index) {
  cc_body_def def = cc_body_defaults(CC_SHAPE_BOX);
  ccl_check_body_keys(L, index, &def);
  ccl_check_geometry(L, index, &def);
  return def;
}

cc_body_def ccl_check_shape_def(lua_State *L, int index, bool *has_file) {
  static const char *const KEYS[] = {"shape", SHAPE_KEYS, NULL};
  luaL_checkstack(L, STACK_SLOTS, NULL);
  ccl_check_keys(L, index, "definition", KEYS);
  cc_body_def def = cc_body_defaults(CC_SHAPE_BOX);
  check_scale_and_surfaces(L, index, &def);
  if (check_is_shared(L, index, "definition", &def)) {
    ccl_raise(L, "shape: expected the name of a kind of shape, got a Shape, which needs no making");
  }
  if (has_file && ccl_has_file(L, index)) {
    *has_file = true;
  } else {
    SHAPES[def.shape].check(L, index, &def);
  }
  return def;
}
