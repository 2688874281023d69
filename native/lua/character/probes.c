/* The queries of a spawned character, asked with its config. They are private, and their vectors are in world space. */
#include "lua/character/probes.h"

#include "geometry/vector.h"
#include "lua/api/filter.h"
#include "lua/api/hit.h"
#include "lua/api/mover.h"

/* The arguments that they begin with. `IGNORE` is the set of ids that are passed through, and `UP` may be nil. */
enum { WORLD = 1, CONFIG, IGNORE, UP, FROM };

/* A ray's others. */
enum { RAY_X = FROM + 1, RAY_LENGTH = RAY_X + 3 };

/* A capsule's others. */
enum { RADIUS = FROM + 1, HEIGHT, SWEEP_X, SWEEP_LENGTH = SWEEP_X + 3 };

/* It sees what the character collides with, and of one-way bodies only the tops. */
static void check_filter(lua_State *L, ccl_filter *filter) {
  ccl_check_object_filter(L, CONFIG, ccl_check_config_object(L, CONFIG), 0, filter);
  ccl_check_table(L, IGNORE, "ignore");
  filter->bound.group = filter->has_group ? filter->bound.group : 1; /* A character's, as there is no body to ask. */
  filter->ignore_index = IGNORE;
  filter->bound.one_way = CC_ONE_WAY_TOP;
  if (lua_toboolean(L, UP)) {
    filter->bound.up = ccl_check_direction(L, UP, "up");
  }
}

static cc_capsule check_capsule(lua_State *L, ccl_filter *filter) {
  cc_capsule capsule = {.feet = ccl_check_vec3(L, FROM, "pos")};
  capsule.radius = ccl_check_number(L, RADIUS, "radius");
  capsule.height = ccl_check_number(L, HEIGHT, "height");
  check_filter(L, filter);
  capsule.up = filter->bound.up;
  return capsule;
}

/* Three numbers, from the argument `x` on. */
static cc_vec3 check_direction(lua_State *L, int x) {
  cc_vec3 direction;
  direction.x = ccl_check_number(L, x, "direction.x");
  direction.y = ccl_check_number(L, x + 1, "direction.y");
  direction.z = ccl_check_number(L, x + 2, "direction.z");
  return direction;
}

static int probe_ray(lua_State *L) {
  lua_settop(L, RAY_LENGTH);
  const ccl_world *handle = ccl_check_self(L);
  cc_vec3 from = ccl_check_vec3(L, FROM, "origin");
  cc_vec3 direction = check_direction(L, RAY_X);
  double distance = ccl_check_number(L, RAY_LENGTH, "distance");
  ccl_filter filter;
  check_filter(L, &filter);
  const cc_world *world = ccl_bind_filter(L, handle, &filter);
  cc_hit hit;
  cc_error error;
  ccl_check_call(L, cc_world_raycast(world, from, direction, distance, &filter.bound, &hit, &error), &error);
  return ccl_return_hit(L, &hit, false);
}

static int probe_overlap(lua_State *L) {
  lua_settop(L, HEIGHT);
  const ccl_world *handle = ccl_check_self(L);
  ccl_filter filter;
  cc_capsule capsule = check_capsule(L, &filter);
  const cc_world *world = ccl_bind_filter(L, handle, &filter);
  cc_hit hit;
  cc_error error;
  ccl_check_call(L, cc_world_overlap_capsule(world, &capsule, &filter.bound, &hit, &error), &error);
  return ccl_return_hit(L, &hit, false);
}

/* The hit is good until Lua next runs or allocates. */
static cc_hit sweep(lua_State *L) {
  lua_settop(L, SWEEP_LENGTH);
  const ccl_world *handle = ccl_check_self(L);
  ccl_filter filter;
  cc_capsule capsule = check_capsule(L, &filter);
  cc_vec3 direction = check_direction(L, SWEEP_X);
  double distance = ccl_check_number(L, SWEEP_LENGTH, "distance");
  const cc_world *world = ccl_bind_filter(L, handle, &filter);
  cc_hit hit;
  cc_error error;
  ccl_check_call(L, cc_world_sweep_capsule(world, &capsule, direction, distance, &filter.bound, &hit, &error), &error);
  return hit;
}

static int probe_sweep(lua_State *L) {
  cc_hit hit = sweep(L);
  return ccl_return_hit(L, &hit, false);
}

/* The same with no garbage: the id and the material of what is met, and whether that is a character. */
static int name_swept(lua_State *L) {
  cc_hit hit = sweep(L);
  if (!hit.body) {
    return 0;
  }
  bool is_character = cc_body_is_character(hit.body);
  ccl_hit copy;
  ccl_copy_hit(&copy, &hit, false, false);
  lua_pushlstring(L, copy.names, copy.id_length);
  if (copy.material_length > 0) {
    lua_pushlstring(L, copy.names + copy.id_length, copy.material_length);
  } else {
    lua_pushnil(L);
  }
  lua_pushboolean(L, is_character);
  return 3;
}

cc_vec3 ccl_check_own_capsule(lua_State *L, const ccl_config_object *object, int state, cc_config *config) {
  ccl_check_table(L, state, "state");
  double radius = ccl_check_typed_number(L, -1, ccl_get(L, state, CCL_KEY_RADIUS), "state.radius", "");
  double height = ccl_check_typed_number(L, -1, ccl_get(L, state, CCL_KEY_HEIGHT), "state.height", "");
  double limit = lua_toboolean(L, state + 1) ? ccl_check_number(L, state + 1, "slopeLimit") : object->max_slope_angle;
  *config = object->config;
  ccl_shape_config(config, object->skin_width, radius, height, limit);
  config->up = cc_vec(0, 0, 0);
  if (ccl_get(L, state, CCL_KEY_AXES) != LUA_TNIL) {
    ccl_check_table(L, -1, "state.axes");
    ccl_get(L, lua_gettop(L), CCL_KEY_Y);
    config->up = ccl_check_vec3(L, -1, "up");
  }
  int type = ccl_get(L, state, CCL_KEY_POSITION);
  return ccl_read_vec3(L, lua_gettop(L), type, "state.position");
}

/* `Walls.cast`. Its arguments after the config are its own. */
static int probe_wall(lua_State *L) {
  enum { ID = CONFIG + 1, STATE, SLOPE_LIMIT, X, DISTANCE = X + 3 };
  ccl_end_arguments(L, DISTANCE);
  const ccl_world *handle = ccl_check_self(L);
  const ccl_config_object *object = ccl_check_config_object(L, CONFIG);
  cc_config config;
  cc_vec3 feet = ccl_check_own_capsule(L, object, STATE, &config);
  ccl_get(L, STATE, CCL_KEY_GROUNDED);
  bool grounded = lua_toboolean(L, -1);
  cc_vec3 direction = check_direction(L, X);
  direction.y = cc_is_zero(config.up) ? 0 : direction.y;
  double distance = ccl_check_number(L, DISTANCE, "distance");
  ccl_filter filter;
  ccl_check_object_filter(L, CONFIG, object, ID, &filter);
  const cc_world *world = ccl_bind_filter(L, handle, &filter);
  cc_hit hit;
  cc_error error;
  bool done = cc_probe_walls(world, &config, &filter.bound, feet, direction, distance, grounded, &hit, &error);
  ccl_check_call(L, done, &error);
  return ccl_return_hit(L, &hit, false);
}

const luaL_Reg ccl_probe_functions[] = {{"probeRay", probe_ray},     {"probeOverlap", probe_overlap},
                                        {"probeSweep", probe_sweep}, {"nameSwept", name_swept},
                                        {"probeWall", probe_wall},   {NULL, NULL}};
