/* A spawned character's move: the resolve of `Velocity.resolve`, read from the character's state and written back to
 * it. internal/meta/native.lua describes the arguments. */
#include "lua/api/config.h"
#include "lua/api/filter.h"
#include "lua/api/hit.h"
#include "resolver/own_move.h"
#include "world/store.h"

#include <string.h>

#if LUA_VERSION_NUM == 501
#define lua_isinteger(L, index) false
#endif

/* The upvalues that a character's `resolve` has after those of every function. */
enum { OWN_WORLD = CCL_OWN_UPVALUE, OWN_ID, OWN_CONFIG, LAST_MOVE, LENT_HITS };

/* Its arguments, and then the two vectors of the state that are read and written, each with its components. */
enum { STATE = 1, DT, X, Z, GRAVITY_SCALE, AIR_CONTROL, OPTIONS, POSITION, MOTION = POSITION + 4 };

enum { GROUND, WALL, CEILING, HIT_COUNT };

/* What is read stays on the stack, as one reset costs less than a pop for each. */
enum { MOST_PUSHED = 30 };

/* What the last move in a Lua state met. It is a userdata, as is each of its `hits`: every move lends the same three.
 */
typedef struct last_move {
  const void *state; /* Of the character that made it. It is only compared. */
  ccl_hit *hits[HIT_COUNT];
  size_t brushed_count;
  ccl_hit brushed[CC_MOST_BRUSHED];
} last_move;

#define LAST_MOVE_KEY "characterController.lastMove"

/* Pushes the list that keeps the three hits alive, and then the record. They are made on first use. */
static const last_move *push_last_move(lua_State *L) {
  if (lua_getfield(L, LUA_REGISTRYINDEX, LAST_MOVE_KEY) == LUA_TNIL) {
    lua_pop(L, 1);
    lua_createtable(L, HIT_COUNT + 1, 0);
    last_move *made = lua_newuserdatauv(L, sizeof *made, 0);
    made->state = NULL;
    made->brushed_count = 0;
    lua_rawseti(L, -2, HIT_COUNT + 1);
    for (int i = 0; i < HIT_COUNT; i++) {
      made->hits[i] = memset(lua_newuserdatauv(L, sizeof(ccl_hit), 0), 0, sizeof(ccl_hit));
      lua_pushvalue(L, lua_upvalueindex(CCL_HIT_METATABLE));
      lua_setmetatable(L, -2);
      lua_rawseti(L, -2, i + 1);
    }
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, LAST_MOVE_KEY);
  }
  lua_rawgeti(L, -1, HIT_COUNT + 1);
  return lua_touserdata(L, -1);
}

static void keep_hits(last_move *last, const cc_result *result) {
  ccl_copy_hit(last->hits[GROUND], &result->ground, result->sliding, false);
  ccl_copy_hit(last->hits[WALL], &result->wall, false, result->blocked);
  ccl_copy_hit(last->hits[CEILING], &result->ceiling, false, false);
  last->brushed_count = result->brushed_count;
  ccl_copy_hits(last->brushed, result->brushed, result->brushed_count);
}

static void lend_hits(lua_State *L, const last_move *last) {
  for (int i = 0; i < HIT_COUNT; i++) {
    if (last->hits[i]->id_length > 0) {
      lua_pushvalue(L, lua_upvalueindex(LENT_HITS + i));
    } else {
      lua_pushnil(L);
    }
  }
}

/* (): new copies of the last move's three hits, and a list of any walls that it met before its last. */
static int last_hits(lua_State *L) {
  const last_move *last = push_last_move(L);
  /* First, as pushing may run a finalizer that makes another move. */
  ccl_hit copies[HIT_COUNT + CC_MOST_BRUSHED];
  size_t brushed = last->brushed_count;
  for (int i = 0; i < HIT_COUNT; i++) {
    const ccl_hit *hit = last->hits[i];
    memcpy(&copies[i], hit, offsetof(ccl_hit, names) + hit->id_length + hit->material_length);
  }
  memcpy(copies + HIT_COUNT, last->brushed, brushed * sizeof *copies);
  for (int i = 0; i < HIT_COUNT; i++) {
    ccl_push_hit(L, &copies[i]);
  }
  if (brushed == 0) {
    return HIT_COUNT;
  }
  ccl_push_hit_list(L, copies + HIT_COUNT, brushed);
  return HIT_COUNT + 1;
}

/* (state) */
static int has_moved_last(lua_State *L) {
  ccl_check_table(L, 1, "state");
  lua_pushboolean(L, push_last_move(L)->state == lua_topointer(L, 1));
  return 1;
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

static bool has_option(lua_State *L, const char *key) {
  lua_getfield(L, OPTIONS, key);
  return lua_toboolean(L, -1);
}

static double optional_number(lua_State *L, int index, const char *name, double otherwise) {
  int type = lua_type(L, index);
  bool is_given = type == LUA_TNUMBER || (type != LUA_TNIL && lua_toboolean(L, index));
  return is_given ? ccl_check_typed_number(L, index, type, name, "") : otherwise;
}

static void check_config(lua_State *L, const ccl_config_object *object, cc_config *config) {
  *config = object->config;
  double radius = ccl_check_typed_number(L, -1, ccl_get(L, STATE, CCL_KEY_RADIUS), "state.radius", "");
  double height = ccl_check_typed_number(L, -1, ccl_get(L, STATE, CCL_KEY_HEIGHT), "state.height", "");
  ccl_shape_config(config, object->skin_width, radius, height, object->max_slope_angle);
  config->air_control_factor = optional_number(L, AIR_CONTROL, "airControl", CC_FULL_CONTROL);
  if (object->guards_a_crouch) {
    lua_getfield(L, STATE, "crouching");
    config->edge_guard = lua_toboolean(L, -1);
  }
}

static cc_move check_move(lua_State *L) {
  cc_move move = {.position = ccl_read_vec3(L, POSITION, ccl_get(L, STATE, CCL_KEY_POSITION), "state.position")};
  move.velocity = ccl_read_vec3(L, MOTION, ccl_get(L, STATE, CCL_KEY_MOTION), "state.motion");
  move.move_input.x = ccl_check_number(L, X, "x");
  move.move_input.z = ccl_check_number(L, Z, "z");
  ccl_get(L, STATE, CCL_KEY_GROUNDED);
  move.grounded = lua_toboolean(L, -1);
  move.dt = ccl_check_number(L, DT, "dt");
  return move;
}

/* Returns where the extra velocity is on the stack, or 0 if there is none. */
static int check_options(lua_State *L, cc_own_move *own, cc_basis *turned) {
  ccl_check_table(L, OPTIONS, "options");
  own->config.max_slope_angle = ccl_check_typed_number(L, -1, lua_getfield(L, OPTIONS, "slopeLimit"), "slopeLimit", "");
  own->config.flat_base |= has_option(L, "flatBase");
  own->config.edge_guard = own->config.edge_guard && !has_option(L, "unguarded");
  own->axes = check_axes(L, STATE, turned);
  if (has_option(L, "frame")) {
    own->frame = ccl_check_vec3(L, -1, "frame");
  }
  if (has_option(L, "deflection")) {
    own->deflection = ccl_check_vec3(L, -1, "deflection");
  }
  if (!has_option(L, "extra")) {
    return 0;
  }
  ccl_check_table(L, -1, "extra");
  own->extra = ccl_check_vec3(L, -1, "extra");
  return lua_gettop(L);
}

/* Writes one component of what `check_move` has read, unless it holds that very float already. */
static inline void update_component(lua_State *L, int table, int i, double old, double now) {
  if (now != old || signbit(now) != signbit(old) || lua_isinteger(L, table + 1 + i)) {
    lua_pushvalue(L, lua_upvalueindex(CCL_KEY_X + i));
    lua_pushnumber(L, now);
    lua_settable(L, table);
  }
}

static inline void update_state_vec3(lua_State *L, int table, cc_vec3 old, cc_vec3 now) {
  update_component(L, table, 0, old.x, now.x);
  update_component(L, table, 1, old.y, now.y);
  update_component(L, table, 2, old.z, now.z);
}

static int resolve_character(lua_State *L) {
  lua_settop(L, OPTIONS);
  luaL_checkstack(L, MOST_PUSHED + LUA_MINSTACK, NULL);
  const ccl_world *handle = lua_touserdata(L, lua_upvalueindex(OWN_WORLD));
  const ccl_config_object *object = lua_touserdata(L, lua_upvalueindex(OWN_CONFIG));
  last_move *last = lua_touserdata(L, lua_upvalueindex(LAST_MOVE));
  ccl_check_table(L, STATE, "state");
  double gravity_scale = optional_number(L, GRAVITY_SCALE, "gravityScale", 1);
  cc_own_move own; /* Field by field, as an initialiser would clear all of it first. */
  own.move = check_move(L);
  check_config(L, object, &own.config);
  own.max_fall_speed = object->max_fall_speed;
  own.axes = NULL;
  own.frame = own.deflection = own.extra = cc_vec(0, 0, 0);
  cc_basis turned;
  bool has_options = lua_toboolean(L, OPTIONS); /* One who is carried has. */
  int extra = has_options ? check_options(L, &own, &turned) : 0;
  ccl_filter filter;
  ccl_check_object_filter(L, lua_upvalueindex(OWN_CONFIG), object, lua_upvalueindex(OWN_ID), &filter);
  const cc_world *world = ccl_bind_filter(L, handle, &filter);

  cc_vec3 motion = own.move.velocity;
  own.config.gravity = cc_scale(cc_own_gravity_along(&object->gravity, world, own.axes), gravity_scale);
  cc_own_move_prepare(&own);
  cc_result result;
  cc_error error;
  ccl_check_call(L, cc_resolve(world, &own.config, &filter.bound, &own.move, &result, &error), &error);
  cc_own_outcome outcome = cc_own_move_outcome(&own, &result);
  bool nears_sensor = true;
  if (filter.bound.self && cc_body_is_character(filter.bound.self)) {
    cc_capsule capsule = {outcome.feet, own.config.radius, own.config.height, own.config.up};
    cc_world_place_character(handle->world, (cc_body *)filter.bound.self, &capsule, NULL);
    nears_sensor = world->counts.sensors > 0 && cc_may_be_near_sensor(handle->world, filter.bound.self, has_options);
  }

  last->state = lua_topointer(L, STATE);
  keep_hits(last, &result); /* First, as storing may run a script that removes a body. */
  update_state_vec3(L, POSITION, own.move.position, outcome.feet);
  update_state_vec3(L, MOTION, motion, outcome.velocity);
  if (extra) {
    ccl_set_vec3(L, extra, outcome.extra);
  }
  lend_hits(L, last);
  ccl_push_components(L, outcome.delta);
  lua_pushnumber(L, sqrt(outcome.delta.x * outcome.delta.x + outcome.delta.z * outcome.delta.z));
  lua_pushnumber(L, outcome.falling);
  lua_pushboolean(L, nears_sensor);
  return HIT_COUNT + 6;
}

/* (world, id, config): the function that moves that character. The three are checked here, and not in every move. */
static int bind_resolve(lua_State *L) {
  ccl_check_handle(L);
  ccl_check_text(L, 2, "id");
  ccl_check_config_object(L, 3);
  luaL_checkstack(L, LENT_HITS + HIT_COUNT + LUA_MINSTACK, NULL);
  for (int i = 1; i < OWN_WORLD; i++) {
    lua_pushvalue(L, lua_upvalueindex(i));
  }
  for (int i = OWN_WORLD; i < LAST_MOVE; i++) {
    lua_pushvalue(L, i - OWN_WORLD + 1);
  }
  push_last_move(L);
  int hits = lua_gettop(L) - 1;
  for (int i = 1; i <= HIT_COUNT; i++) {
    lua_rawgeti(L, hits, i);
  }
  lua_remove(L, hits);
  lua_pushcclosure(L, resolve_character, LAST_MOVE + HIT_COUNT);
  return 1;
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

const luaL_Reg ccl_move_functions[] = {{"bindResolve", bind_resolve},
                                       {"lastHits", last_hits},
                                       {"hasMovedLast", has_moved_last},
                                       {"gravityOf", gravity_of},
                                       {NULL, NULL}};
