/* Velocity.resolve and the three probes. */
#include "lua/api/hit.h"
#include "lua/api/mover.h"

/* How far Ground.cast looks down for a character in the air, in metres. */
#define AIRBORNE_GROUND_REACH 100.0

static int resolve(lua_State *L) {
  enum { POS = 1, VEL, MOVE_INPUT, CONFIG, STATE, DT, SELF_ID };
  ccl_end_arguments(L, SELF_ID);
  cc_move move; /* Field by field, as an initialiser would clear all of it first. */
  move.position = ccl_read_vec3(L, POS, lua_type(L, POS), "pos");
  move.velocity = ccl_read_vec3(L, VEL, lua_type(L, VEL), "vel");
  move.dt = ccl_check_number(L, DT, "dt");
  move.frame = NULL;
  ccl_mover m;
  ccl_read_mover_config(L, CONFIG, SELF_ID, &m);
  move.move_input = ccl_check_heading(L, MOVE_INPUT, "moveInput", &m);
  ccl_bind_mover(L, CONFIG, &m);
  move.grounded = m.grounded;
  cc_result result;
  cc_error error;
  ccl_check_call(L, cc_resolve(m.world, &m.config, &m.filter.bound, &move, &result, &error), &error);
  ccl_push_components(L, result.delta);
  ccl_push_components(L, result.velocity);
  return 6 + ccl_push_hits(L, &result);
}

static int cast_ground(lua_State *L) {
  cc_vec3 pos = ccl_check_vec3(L, 1, "pos");
  ccl_mover m;
  ccl_check_mover(L, 2, 4, &m);
  double reach = m.grounded ? m.config.ground_snap_distance : AIRBORNE_GROUND_REACH;
  cc_hit hit;
  bool sliding = false;
  cc_error error;
  ccl_check_call(L, cc_probe_ground(m.world, &m.config, &m.filter.bound, pos, reach, &hit, &sliding, &error), &error);
  return ccl_return_hit(L, &hit, sliding);
}

static int cast_walls(lua_State *L) {
  cc_vec3 pos = ccl_check_vec3(L, 1, "pos");
  double distance = ccl_check_number(L, 3, "distance");
  ccl_mover m;
  ccl_check_mover_config(L, 4, 6, &m);
  cc_vec3 direction = ccl_check_heading(L, 2, "direction", &m);
  ccl_bind_mover(L, 4, &m);
  cc_hit hit;
  cc_error error;
  bool done = cc_probe_walls(m.world, &m.config, &m.filter.bound, pos, direction, distance, m.grounded, &hit, &error);
  ccl_check_call(L, done, &error);
  return ccl_return_hit(L, &hit, false);
}

static int cast_ceiling(lua_State *L) {
  cc_vec3 pos = ccl_check_vec3(L, 1, "pos");
  double distance = ccl_check_number(L, 2, "distance");
  ccl_mover m;
  ccl_check_mover(L, 3, 5, &m);
  cc_hit hit;
  cc_error error;
  ccl_check_call(L, cc_probe_ceiling(m.world, &m.config, &m.filter.bound, pos, distance, &hit, &error), &error);
  return ccl_return_hit(L, &hit, false);
}

const luaL_Reg ccl_movement_functions[] = {
    {"resolve", resolve}, {"castGround", cast_ground}, {"castWalls", cast_walls}, {"castCeiling", cast_ceiling},
    {NULL, NULL},
};
