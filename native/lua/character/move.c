/* A spawned character's move: the resolve of `Velocity.resolve`, read from the character's state and written back to
 * it. internal/meta/native.lua describes the fields. */
#include "lua/api/config.h"
#include "lua/api/filter.h"
#include "lua/api/hit.h"
#include "resolver/own_move.h"

/* The arguments, and then the two vectors of the state that are read and written. */
enum { WORLD = 1, ID, CONFIG, STATE, MOVE, POSITION, MOTION };

/* What is read stays on the stack, as one reset costs less than a pop for each. */
enum { MOST_PUSHED = 32 };

/* The keys of the state and of the move. They follow the shared upvalues, for the same reason. */
typedef enum key {
  AXES,
  RADIUS,
  HEIGHT,
  POSITION_KEY,
  MOTION_KEY,
  GROUNDED,
  DT,
  X,
  Z,
  GRAVITY_SCALE,
  AIR_CONTROL,
  SLOPE_LIMIT,
  FLAT_BASE,
  DX,
  DY,
  DZ,
  RISING,
  FALLING,
  KEY_COUNT
} key;

const char *const ccl_move_keys[KEY_COUNT + 1] = {
    [AXES] = "axes",
    [RADIUS] = "radius",
    [HEIGHT] = "height",
    [POSITION_KEY] = "position",
    [MOTION_KEY] = "motion",
    [GROUNDED] = "grounded",
    [DT] = "dt",
    [X] = "x",
    [Z] = "z",

    [GRAVITY_SCALE] = "gravityScale",
    [AIR_CONTROL] = "airControl",
    [SLOPE_LIMIT] = "slopeLimit",
    [FLAT_BASE] = "flatBase",
    [DX] = "dx",
    [DY] = "dy",
    [DZ] = "dz",
    [RISING] = "rising",
    [FALLING] = "falling",
};

static int push_field(lua_State *L, int table, key name) {
  return ccl_get(L, table, CCL_FIRST_OWN_KEY + (int)name);
}

static double check_field(lua_State *L, int table, key name) {
  return ccl_check_typed_number(L, -1, push_field(L, table, name), ccl_move_keys[name], "");
}

static bool is_set(lua_State *L, int table, key name) {
  push_field(L, table, name);
  return lua_toboolean(L, -1);
}

/* NULL while the character's axes are the world's. */
static const cc_basis *check_axes(lua_State *L, int state, cc_basis *into) {
  if (!is_set(L, state, AXES)) {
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

static cc_config check_config(lua_State *L, const ccl_config_object *object) {
  cc_config config = object->config;
  double radius = check_field(L, STATE, RADIUS);
  double height = check_field(L, STATE, HEIGHT);
  ccl_shape_config(&config, object->skin_width, radius, height, check_field(L, MOVE, SLOPE_LIMIT));
  config.air_control_factor = is_set(L, MOVE, AIR_CONTROL) ? ccl_check_number(L, -1, "airControl") : CC_FULL_CONTROL;
  config.flat_base |= is_set(L, MOVE, FLAT_BASE);
  return config;
}

static cc_move check_move(lua_State *L) {
  cc_move move = {.position = ccl_check_vec3(L, POSITION, "state.position")};
  move.velocity = ccl_check_vec3(L, MOTION, "state.motion");
  move.move_input.x = check_field(L, MOVE, X);
  move.move_input.z = check_field(L, MOVE, Z);
  move.grounded = is_set(L, STATE, GROUNDED);
  move.dt = check_field(L, MOVE, DT);
  return move;
}

static void set_field(lua_State *L, key name, double value) {
  lua_pushvalue(L, lua_upvalueindex(CCL_FIRST_OWN_KEY + (int)name));
  lua_pushnumber(L, value);
  lua_rawset(L, MOVE);
}

static void store(lua_State *L, const cc_own_outcome *outcome) {
  ccl_set_vec3(L, POSITION, outcome->feet);
  ccl_set_vec3(L, MOTION, outcome->velocity);
  set_field(L, DX, outcome->delta.x);
  set_field(L, DY, outcome->delta.y);
  set_field(L, DZ, outcome->delta.z);
  set_field(L, RISING, outcome->rising);
  set_field(L, FALLING, outcome->falling);
}

/* (world, id, config, state, move): the three hits. */
static int move_character(lua_State *L) {
  lua_settop(L, MOVE);
  luaL_checkstack(L, MOST_PUSHED + LUA_MINSTACK, NULL);
  const ccl_world *handle = ccl_check_self(L);
  const ccl_config_object *object = ccl_check_config_object(L, CONFIG);
  ccl_check_table(L, STATE, "state");
  ccl_check_table(L, MOVE, "move");
  push_field(L, STATE, POSITION_KEY);
  push_field(L, STATE, MOTION_KEY);
  cc_basis turned;
  const cc_basis *axes = check_axes(L, STATE, &turned);
  cc_own_move own = {
      .config = check_config(L, object), .move = check_move(L), .axes = axes, .max_fall_speed = object->max_fall_speed};
  double gravity_scale = check_field(L, MOVE, GRAVITY_SCALE);
  ccl_filter filter;
  ccl_check_object_filter(L, CONFIG, object, ID, &filter);
  const cc_world *world = ccl_bind_filter(L, handle, &filter);

  own.config.gravity = cc_scale(cc_own_gravity_along(&object->gravity, world, axes), gravity_scale);
  cc_own_move_prepare(&own);
  cc_result result;
  cc_error error;
  ccl_check_call(L, cc_resolve(world, &own.config, &filter.bound, &own.move, &result, &error), &error);
  cc_own_outcome outcome = cc_own_move_outcome(&own, &result);
  if (filter.bound.self && cc_body_is_character(filter.bound.self)) {
    cc_capsule capsule = {outcome.feet, own.config.radius, own.config.height, own.config.up};
    cc_world_place_character(handle->world, (cc_body *)filter.bound.self, &capsule, NULL);
  }

  int hits = ccl_push_hits(L, &result); /* First, as storing may run a script that removes a body. */
  store(L, &outcome);
  return hits;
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
