#include "lua/api/config.h"

#include "geometry/vector.h"
#include "lua/arguments.h"

static const char *const SLOPE_SPEEDS[] = {"horizontal", "surface", NULL};

static inline double read_number(lua_State *L, ccl_record table, int key, const char *name, double otherwise) {
  int type = ccl_get_field(L, table, key);
  return type == LUA_TNIL ? otherwise : ccl_check_typed_number(L, -1, type, name, "");
}

/* Returns the pull along -up, or NaN if gravity is given as a vector. */
static double read_gravity(lua_State *L, ccl_record table, double otherwise, cc_config *config) {
  int type = ccl_get_field(L, table, CCL_KEY_GRAVITY);
  if (type == LUA_TNIL) {
    return otherwise;
  }
  if (type == LUA_TNUMBER) {
    return fabs(ccl_check_typed_number(L, -1, type, "config.gravity", ""));
  }
  if (type == LUA_TSTRING || type == LUA_TBOOLEAN) {
    ccl_refuse(L, -1, "config.gravity", "", "a finite number or a vector");
  }
  config->gravity = ccl_read_vec3(L, lua_gettop(L), type, "config.gravity");
  return NAN;
}

ccl_edge_guard ccl_check_edge_guard(lua_State *L, int index, int type) {
  static const char *const CHOICES[] = {"never", "crouching", "always", NULL};
  if (type == LUA_TBOOLEAN) {
    return lua_toboolean(L, index) ? CCL_GUARD_ALWAYS : CCL_GUARD_NEVER;
  }
  return (ccl_edge_guard)ccl_check_choice(L, index, "config.edgeGuard", CHOICES);
}

/* As in a tuning, `false` is no plane. */
static void read_plane(lua_State *L, ccl_record table, cc_plane_lock *plane) {
  if (ccl_get_field(L, table, CCL_KEY_PLANE) == LUA_TNIL || !lua_toboolean(L, -1)) {
    return;
  }
  int index = lua_gettop(L);
  ccl_check_table(L, index, "config.plane");
  lua_getfield(L, index, "normal");
  plane->normal = ccl_check_direction(L, index + 1, "config.plane.normal");
  if (ccl_push_optional(L, index, "point")) {
    plane->point = ccl_check_vec3(L, index + 2, "config.plane.point");
  }
}

/* Each is off unless it is given. */
static void read_options(lua_State *L, ccl_record table, cc_config *config) {
  config->up = cc_vec(0, 0, 0);
  config->plane = (cc_plane_lock){{0, 0, 0}, {0, 0, 0}};
  config->any_rise_jumps = false;
  int type = ccl_get_field(L, table, CCL_KEY_UP);
  if (type != LUA_TNIL) {
    config->up = ccl_unit_of(L, ccl_read_vec3(L, lua_gettop(L), type, "config.up"), "config.up");
  }
  type = ccl_get_field(L, table, CCL_KEY_FLAT_BASE);
  config->flat_base = type != LUA_TNIL && ccl_check_typed_boolean(L, -1, type, "config.flatBase");
  type = ccl_get_field(L, table, CCL_KEY_SLOPE_SPEED);
  config->surface_speed = type != LUA_TNIL && ccl_check_choice(L, -1, "config.slopeSpeed", SLOPE_SPEEDS) == 1;
  config->corner_correction = read_number(L, table, CCL_KEY_CORNER_CORRECTION, "config.cornerCorrection", 0);
  type = ccl_get_field(L, table, CCL_KEY_EDGE_GUARD);
  config->edge_guard = type != LUA_TNIL && ccl_check_edge_guard(L, -1, type) == CCL_GUARD_ALWAYS;
  read_plane(L, table, &config->plane);
}

void ccl_check_config(lua_State *L, ccl_record table, cc_config *config) {
  const cc_config defaults = cc_config_defaults(); /* Copying it whole would take as long as reading three keys. */
  config->height = read_number(L, table, CCL_KEY_HEIGHT, "config.height", defaults.height);
  config->radius = read_number(L, table, CCL_KEY_RADIUS, "config.radius", defaults.radius);
  config->skin_width = read_number(L, table, CCL_KEY_SKIN_WIDTH, "config.skinWidth", defaults.skin_width);
  config->max_slope_angle =
      read_number(L, table, CCL_KEY_MAX_SLOPE_ANGLE, "config.maxSlopeAngle", defaults.max_slope_angle);
  config->step_height = read_number(L, table, CCL_KEY_STEP_HEIGHT, "config.stepHeight", defaults.step_height);
  config->ground_snap_distance =
      read_number(L, table, CCL_KEY_GROUND_SNAP_DISTANCE, "config.groundSnapDistance", defaults.ground_snap_distance);
  double strength = read_gravity(L, table, -defaults.gravity.y, config);
  config->air_control_factor =
      read_number(L, table, CCL_KEY_AIR_CONTROL_FACTOR, "config.airControlFactor", defaults.air_control_factor);
  read_options(L, table, config);
  if (!isnan(strength)) {
    config->gravity = cc_is_zero(config->up) ? cc_vec(0, -strength, 0) : cc_scale(config->up, -strength);
  }
}
