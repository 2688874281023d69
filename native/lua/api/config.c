#include "lua/api/config.h"

#include <string.h>

#include "geometry/vector.h"
#include "lua/arguments.h"

typedef enum field_kind { NUMBER, BOOLEAN, UP, GRAVITY, SLOPE_SPEED, EDGE_GUARD, PLANE } field_kind;

typedef struct config_field {
  const char *name;
  size_t key_length;
  field_kind kind;
  size_t offset;
} config_field;

#define PREFIX "config."
#define FIELD(key, kind, member)                                                                                       \
  { PREFIX key, sizeof(key) - 1, kind, offsetof(cc_config, member) }

static const config_field FIELDS[] = {
    FIELD("height", NUMBER, height),
    FIELD("radius", NUMBER, radius),
    FIELD("skinWidth", NUMBER, skin_width),
    FIELD("maxSlopeAngle", NUMBER, max_slope_angle),
    FIELD("stepHeight", NUMBER, step_height),
    FIELD("groundSnapDistance", NUMBER, ground_snap_distance),
    FIELD("gravity", GRAVITY, gravity),
    FIELD("airControlFactor", NUMBER, air_control_factor),
    FIELD("up", UP, up),
    FIELD("flatBase", BOOLEAN, flat_base),
    FIELD("slopeSpeed", SLOPE_SPEED, surface_speed),
    FIELD("cornerCorrection", NUMBER, corner_correction),
    FIELD("edgeGuard", EDGE_GUARD, edge_guard),
    FIELD("plane", PLANE, plane),
};

/* Lua reads a field several times faster than its C API does. This gives the values of FIELDS and then whether there
 * is a filter, and stops short when the rest are all missing, as they mostly are. */
static const char READER[] =
    "return function(c)\n"
    "local up, flat, slope, corner = c.up, c.flatBase, c.slopeSpeed, c.cornerCorrection\n"
    "local guard, plane = c.edgeGuard, c.plane\n"
    "local filter = c.group ~= nil or c.mask ~= nil or c.ignore ~= nil\n"
    "if up == nil and flat == nil and slope == nil and corner == nil and guard == nil and plane == nil and not filter "
    "then\n"
    "  return c.height, c.radius, c.skinWidth, c.maxSlopeAngle, c.stepHeight, c.groundSnapDistance, c.gravity,\n"
    "    c.airControlFactor\n"
    "end\n"
    "return c.height, c.radius, c.skinWidth, c.maxSlopeAngle, c.stepHeight, c.groundSnapDistance, c.gravity,\n"
    "  c.airControlFactor, up, flat, slope, corner, guard, plane, filter\n"
    "end";

static const char *const SLOPE_SPEEDS[] = {"horizontal", "surface", NULL};

enum { FIELD_COUNT = CCL_COUNT(FIELDS) };

void ccl_push_config_reader(lua_State *L) {
  if (luaL_loadbuffer(L, READER, sizeof READER - 1, "=config") != 0) {
    lua_error(L);
  }
  lua_call(L, 0, 1);
}

/* `strength` is the pull along -up, or NaN once gravity has been given as a vector. */
static void store_gravity(lua_State *L, int index, int type, cc_config *config, double *strength) {
  if (type == LUA_TNUMBER) {
    *strength = fabs(ccl_check_typed_number(L, index, type, "config.gravity", ""));
    return;
  }
  if (type == LUA_TSTRING || type == LUA_TBOOLEAN) {
    ccl_refuse(L, index, "config.gravity", "", "a finite number or a vector");
  }
  config->gravity = ccl_check_vec3(L, index, "config.gravity");
  *strength = NAN;
}

ccl_edge_guard ccl_check_edge_guard(lua_State *L, int index) {
  static const char *const CHOICES[] = {"never", "crouching", "always", NULL};
  if (lua_isboolean(L, index)) {
    return lua_toboolean(L, index) ? CCL_GUARD_ALWAYS : CCL_GUARD_NEVER;
  }
  return (ccl_edge_guard)ccl_check_choice(L, index, "config.edgeGuard", CHOICES);
}

/* As in a tuning, `false` is no plane. */
static cc_plane_lock check_plane(lua_State *L, int index) {
  cc_plane_lock plane = {{0, 0, 0}, {0, 0, 0}};
  if (!lua_toboolean(L, index)) {
    return plane;
  }
  ccl_check_table(L, index, "config.plane");
  int top = lua_gettop(L);
  lua_getfield(L, index, "normal");
  plane.normal = ccl_check_direction(L, top + 1, "config.plane.normal");
  if (ccl_push_optional(L, index, "point")) {
    plane.point = ccl_check_vec3(L, lua_gettop(L), "config.plane.point");
  }
  lua_settop(L, top);
  return plane;
}

static void store(lua_State *L, int index, int type, const config_field *field, cc_config *config, double *strength) {
  void *member = (char *)config + field->offset;
  switch (field->kind) {
  case NUMBER:
    *(double *)member = ccl_check_typed_number(L, index, type, field->name, "");
    break;
  case GRAVITY:
    store_gravity(L, index, type, config, strength);
    break;
  case BOOLEAN:
    *(bool *)member = ccl_check_boolean(L, index, field->name);
    break;
  case UP:
    config->up = ccl_check_direction(L, index, field->name);
    break;
  case SLOPE_SPEED:
    *(bool *)member = ccl_check_choice(L, index, field->name, SLOPE_SPEEDS) == 1;
    break;
  case EDGE_GUARD:
    config->edge_guard = ccl_check_edge_guard(L, index) == CCL_GUARD_ALWAYS;
    break;
  case PLANE:
    config->plane = check_plane(L, index);
    break;
  }
}

static const config_field *find_field(lua_State *L, int key) {
  if (lua_type(L, key) != LUA_TSTRING) {
    return NULL;
  }
  size_t length = 0;
  const char *text = lua_tolstring(L, key, &length);
  for (int i = 0; i < FIELD_COUNT; i++) {
    if (FIELDS[i].key_length == length && memcmp(FIELDS[i].name + sizeof PREFIX - 1, text, length) == 0) {
      return &FIELDS[i];
    }
  }
  return NULL;
}

/* Asking for a key that a table lacks costs as much as visiting one that it has, and most configs have few. This gives
 * up at the first entry that is not one of our numbers. */
static bool walk_numbers(lua_State *L, int index, cc_config *config, double *strength) {
  if (lua_getmetatable(L, index)) {
    lua_pop(L, 1);
    return false;
  }
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    const config_field *field = lua_type(L, -1) == LUA_TNUMBER ? find_field(L, -2) : NULL;
    if (!field) {
      lua_pop(L, 2);
      return false;
    }
    store(L, -1, LUA_TNUMBER, field, config, strength);
  }
  return true;
}

/* Returns whether there is a filter. */
static bool ask_for_fields(lua_State *L, int index, cc_config *config, double *strength) {
  int top = lua_gettop(L);
  lua_pushvalue(L, lua_upvalueindex(CCL_CONFIG_READER));
  lua_pushvalue(L, index);
  lua_call(L, 1, LUA_MULTRET);
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  int count = lua_gettop(L) - top;
  for (int i = 0; i < count && i < FIELD_COUNT; i++) {
    int type = lua_type(L, top + 1 + i);
    if (type != LUA_TNIL) {
      store(L, top + 1 + i, type, &FIELDS[i], config, strength);
    }
  }
  bool has_filter = count > FIELD_COUNT && lua_toboolean(L, -1);
  lua_settop(L, top);
  return has_filter;
}

bool ccl_check_config(lua_State *L, int index, cc_config *config) {
  ccl_check_table(L, index, "config");
  *config = cc_config_defaults();
  double strength = -config->gravity.y;
  bool has_filter = !walk_numbers(L, index, config, &strength) && ask_for_fields(L, index, config, &strength);
  if (!isnan(strength)) {
    config->gravity = cc_is_zero(config->up) ? cc_vec(0, -strength, 0) : cc_scale(config->up, -strength);
  }
  return has_filter;
}
