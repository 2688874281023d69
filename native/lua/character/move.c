/* A spawned character's move, as one call on plain numbers. Reading tables and filling a config from Lua would cost
 * more than the resolve. It is private: movement/motion.lua is its only caller. */
#include <string.h>

#include "lua/api/config.h"
#include "lua/api/filter.h"
#include "lua/api/hit.h"
#include "resolver/own_move.h"

enum {
  WORLD = 1,
  ID,
  CONFIG,
  POSITION,
  VELOCITY = POSITION + 3,
  WANTED = VELOCITY + 3,
  GRAVITY = WANTED + 2,
  GRAVITY_SCALE,
  AIR_CONTROL,
  MAX_FALL_SPEED,
  RADIUS,
  HEIGHT,
  SLOPE_LIMIT,
  GROUNDED,
  SUPPORT,
  DT,
  AXES
};

static cc_basis check_axes(lua_State *L) {
  ccl_check_table(L, AXES, "state.axes");
  cc_vec3 axes[3];
  for (int i = 0; i < 3; i++) {
    ccl_get(L, AXES, CCL_KEY_X + i);
    axes[i] = ccl_check_vec3(L, -1, "state.axes");
    lua_pop(L, 1);
  }
  return (cc_basis){axes[0], axes[1], axes[2]};
}

static cc_vec3 check_components(lua_State *L, int index, const char *name) {
  double x = ccl_check_typed_number(L, index, lua_type(L, index), name, ".x");
  double y = ccl_check_typed_number(L, index + 1, lua_type(L, index + 1), name, ".y");
  return cc_vec(x, y, ccl_check_typed_number(L, index + 2, lua_type(L, index + 2), name, ".z"));
}

/* What Frame.gravity gives, times the scale. Keep the two alike: a jump's speed comes from that one. */
static cc_vec3 check_gravity(lua_State *L, const cc_basis *axes) {
  double scale = lua_toboolean(L, GRAVITY_SCALE) ? ccl_check_number(L, GRAVITY_SCALE, "gravityScale") : 1;
  if (lua_type(L, GRAVITY) == LUA_TNUMBER) {
    return cc_scale(cc_vec(0, -fabs(lua_tonumber(L, GRAVITY)), 0), scale);
  }
  cc_vec3 gravity = ccl_check_vec3(L, GRAVITY, "gravity");
  return cc_scale(axes ? cc_unrotate(axes, gravity) : gravity, scale);
}

static bool is_support(lua_State *L, const cc_body *body) {
  return lua_type(L, SUPPORT) == LUA_TSTRING && strcmp(lua_tostring(L, SUPPORT), cc_body_id(body)) == 0;
}

/* At the end of a move that rose by `rise`, had it not landed. It is negative on the way up. */
static double falling_speed(double rising, double pull, double rise) {
  return rising > 0 && rise >= 0 ? -rising : sqrt(cc_max(rising * rising + 2 * pull * cc_min(rise, 0), 0));
}

/* What most ticks need of the ground hit, which spares them unpacking it. */
static int push_contact(lua_State *L, const cc_hit *ground, const cc_basis *axes, cc_vec3 delta) {
  cc_vec3 normal = axes ? cc_unrotate(axes, ground->normal) : ground->normal;
  lua_pushnumber(L, (normal.x * delta.x + normal.z * delta.z) / normal.y);
  ccl_push_components(L, ground->point);
  ccl_push_components(L, normal);
  return 7;
}

static int stride(lua_State *L) {
  luaL_checkstack(L, AXES + 2 * LUA_MINSTACK, NULL);
  lua_settop(L, AXES);
  const ccl_world *handle = ccl_check_self(L);
  const ccl_config_object *object = ccl_check_config_object(L, CONFIG);
  cc_basis turned;
  const cc_basis *axes = lua_isnil(L, AXES) ? NULL : (turned = check_axes(L), &turned);
  cc_config config = object->config;
  config.up = cc_vec(0, 0, 0);
  ccl_shape_config(&config, object->skin_width, lua_tonumber(L, RADIUS), lua_tonumber(L, HEIGHT),
                   lua_tonumber(L, SLOPE_LIMIT));
  config.air_control_factor =
      lua_isnil(L, AIR_CONTROL) ? CC_FULL_CONTROL : ccl_check_number(L, AIR_CONTROL, "airControl");
  config.gravity = check_gravity(L, axes);
  cc_move move = {check_components(L, POSITION, "state.position"),
                  check_components(L, VELOCITY, "state.motion"),
                  {ccl_check_number(L, WANTED, "x"), 0, ccl_check_number(L, WANTED + 1, "z")},
                  lua_toboolean(L, GROUNDED),
                  ccl_check_number(L, DT, "dt")};
  cc_limit_move(&config, &move, lua_tonumber(L, MAX_FALL_SPEED));
  double rising = move.velocity.y;
  double pull = config.gravity.y;
  if (axes) {
    cc_turn_move(axes, &config, &move);
  }

  ccl_filter filter;
  ccl_check_object_filter(L, CONFIG, object, ID, &filter);
  const cc_world *world = ccl_bind_filter(L, handle, &filter);
  cc_result result;
  cc_error error;
  ccl_check_call(L, cc_resolve_own(world, &config, &filter.bound, &move, rising > 0, &result, &error), &error);
  cc_capsule capsule = {cc_within_world(cc_add(move.position, result.delta)), config.radius, config.height, config.up};
  if (filter.bound.self && cc_body_is_character(filter.bound.self)) {
    cc_world_place_character(handle->world, (cc_body *)filter.bound.self, &capsule, NULL);
  }

  ccl_push_components(L, capsule.feet);
  cc_vec3 delta = axes ? cc_unrotate(axes, result.delta) : result.delta;
  ccl_push_components(L, delta);
  cc_vec3 velocity = axes ? cc_unrotate(axes, result.velocity) : result.velocity;
  velocity.y = result.ground.body && !result.sliding ? 0 : velocity.y;
  ccl_push_components(L, velocity);
  lua_pushnumber(L, rising);
  lua_pushnumber(L, falling_speed(rising, pull, delta.y));
  bool walks_on = move.grounded && result.ground.body && !result.sliding && is_support(L, result.ground.body);
  int count = 11 + ccl_push_hits(L, &result);
  return walks_on ? count + push_contact(L, &result.ground, axes, delta) : count;
}

const luaL_Reg ccl_move_functions[] = {{"stride", stride}, {NULL, NULL}};
