/* A spawned character's move: the resolve of `Velocity.resolve`, read from the character's state and written back to
 * it. internal/meta/native.lua describes the arguments. */
#include "lua/api/config.h"
#include "lua/api/filter.h"
#include "lua/api/hit.h"
#include "resolver/own_move.h"

/* The arguments, and then the two vectors of the state that are read and written. */
enum { WORLD = 1, ID, CONFIG, STATE, DT, X, Z, OPTIONS, CARRIER, DEFLECTION, EXTRA, POSITION, MOTION };

/* What is read stays on the stack, as one reset costs less than a pop for each. */
enum { MOST_PUSHED = 40 };

typedef struct move_options {
  double gravity_scale, air_control, slope_limit;
  bool flat_base;
} move_options;

static double check_option(lua_State *L, const char *key) {
  return ccl_check_typed_number(L, -1, lua_getfield(L, OPTIONS, key), key, "");
}

static bool has_option(lua_State *L, const char *key) {
  lua_getfield(L, OPTIONS, key);
  return lua_toboolean(L, -1);
}

/* NULL while the character's axes are the world's. */
static const cc_basis *check_axes(lua_State *L, int state, cc_basis *into) {
  if (ccl_get(L, state, CCL_KEY_AXES) == LUA_TNIL) {
    return NULL;
  }
  int table = lua_gettop(L);
  ccl_check_table(L, table, "state.axes");
  cc_vec3 axes[3];
  for (int i = 0; i < 3; i++) {
    ccl_get(L, table, CCL_KEY_X + i);
    axes[i] = ccl_check_vec3(L, -1, "state.axes");
  }
  *into = (cc_basis){axes[0], axes[1], axes[2]};
  return into;
}

static move_options check_options(lua_State *L, const ccl_config_object *object) {
  move_options options = {.gravity_scale = 1, .air_control = CC_FULL_CONTROL, .slope_limit = object->max_slope_angle};
  if (lua_toboolean(L, OPTIONS)) {
    ccl_check_table(L, OPTIONS, "options");
    options.gravity_scale = check_option(L, "gravityScale");
    options.air_control = has_option(L, "airControl") ? ccl_check_number(L, -1, "airControl") : CC_FULL_CONTROL;
    options.slope_limit = check_option(L, "slopeLimit");
    options.flat_base = has_option(L, "flatBase");
  }
  return options;
}

static cc_config check_config(lua_State *L, const ccl_config_object *object, const move_options *options) {
  cc_config config = object->config;
  double radius = ccl_check_typed_number(L, -1, ccl_get(L, STATE, CCL_KEY_RADIUS), "state.radius", "");
  double height = ccl_check_typed_number(L, -1, ccl_get(L, STATE, CCL_KEY_HEIGHT), "state.height", "");
  ccl_shape_config(&config, object->skin_width, radius, height, options->slope_limit);
  config.air_control_factor = options->air_control;
  config.flat_base |= options->flat_base;
  if (object->guards_a_crouch) {
    lua_getfield(L, STATE, "crouching");
    config.edge_guard = lua_toboolean(L, -1);
  }
  if (config.edge_guard && lua_toboolean(L, OPTIONS)) {
    config.edge_guard = !has_option(L, "unguarded");
  }
  return config;
}

static cc_move check_move(lua_State *L) {
  cc_move move = {.position = ccl_check_vec3(L, POSITION, "state.position")};
  move.velocity = ccl_check_vec3(L, MOTION, "state.motion");
  move.move_input.x = ccl_check_number(L, X, "x");
  move.move_input.z = ccl_check_number(L, Z, "z");
  ccl_get(L, STATE, CCL_KEY_GROUNDED);
  move.grounded = lua_toboolean(L, -1);
  move.dt = ccl_check_number(L, DT, "dt");
  return move;
}

static void check_carry(lua_State *L, cc_own_move *own) {
  own->frame = own->deflection = own->extra = cc_vec(0, 0, 0);
  if (lua_toboolean(L, CARRIER)) {
    ccl_check_table(L, CARRIER, "carrier");
    lua_getfield(L, CARRIER, "velocity");
    own->frame = ccl_check_vec3(L, -1, "carrier.velocity");
  }
  if (lua_toboolean(L, DEFLECTION)) {
    own->deflection = ccl_check_vec3(L, DEFLECTION, "deflection");
  }
}

/* (world, id, config, state, dt, x, z, options, carrier, deflection, extra): the three hits, the displacement, its
 * level length, the falling speed, and a list of any walls that it met before the last. */
static int move_character(lua_State *L) {
  lua_settop(L, EXTRA);
  luaL_checkstack(L, MOST_PUSHED + LUA_MINSTACK, NULL);
  const ccl_world *handle = ccl_check_self(L);
  const ccl_config_object *object = ccl_check_config_object(L, CONFIG);
  ccl_check_table(L, STATE, "state");
  ccl_get(L, STATE, CCL_KEY_POSITION);
  ccl_get(L, STATE, CCL_KEY_MOTION);
  move_options options = check_options(L, object);
  cc_basis turned;
  cc_own_move own; /* Field by field, as an initialiser would clear all of it first. */
  own.config = check_config(L, object, &options);
  own.move = check_move(L);
  own.axes = check_axes(L, STATE, &turned);
  own.max_fall_speed = object->max_fall_speed;
  check_carry(L, &own);
  bool has_extra = lua_toboolean(L, EXTRA);
  if (has_extra) {
    ccl_check_table(L, EXTRA, "extra");
    own.extra = ccl_check_vec3(L, EXTRA, "extra");
  }
  ccl_filter filter;
  ccl_check_object_filter(L, CONFIG, object, ID, &filter);
  const cc_world *world = ccl_bind_filter(L, handle, &filter);

  own.config.gravity = cc_scale(cc_own_gravity_along(&object->gravity, world, own.axes), options.gravity_scale);
  cc_own_move_prepare(&own);
  cc_result result;
  cc_error error;
  ccl_check_call(L, cc_resolve(world, &own.config, &filter.bound, &own.move, &result, &error), &error);
  cc_own_outcome outcome = cc_own_move_outcome(&own, &result);
  if (filter.bound.self && cc_body_is_character(filter.bound.self)) {
    cc_capsule capsule = {outcome.feet, own.config.radius, own.config.height, own.config.up};
    cc_world_place_character(handle->world, (cc_body *)filter.bound.self, &capsule, NULL);
  }

  ccl_hit brushed[CC_MOST_BRUSHED];
  if (result.brushed_count > 0) {
    ccl_copy_hits(brushed, result.brushed, result.brushed_count);
  }
  int hits = ccl_push_hits(L, &result); /* First, as storing may run a script that removes a body. */
  ccl_set_vec3(L, POSITION, outcome.feet);
  ccl_set_vec3(L, MOTION, outcome.velocity);
  if (has_extra) {
    ccl_set_vec3(L, EXTRA, outcome.extra);
  }
  ccl_push_components(L, outcome.delta);
  lua_pushnumber(L, sqrt(outcome.delta.x * outcome.delta.x + outcome.delta.z * outcome.delta.z));
  lua_pushnumber(L, outcome.falling);
  if (result.brushed_count == 0) {
    return hits + 5;
  }
  ccl_push_hit_list(L, brushed, result.brushed_count);
  return hits + 6;
}

/* (world, config, state): the three components. */
static int gravity_of(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  const ccl_config_object *object = ccl_check_config_object(L, 2);
  ccl_check_table(L, 3, "state");
  cc_basis turned;
  const cc_basis *axes = check_axes(L, 3, &turned);
  ccl_push_components(L, cc_own_gravity_along(&object->gravity, ccl_open_world(L, handle), axes));
  return 3;
}

const luaL_Reg ccl_move_functions[] = {{"moveCharacter", move_character}, {"gravityOf", gravity_of}, {NULL, NULL}};
