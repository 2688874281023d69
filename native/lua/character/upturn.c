/* Fitting a spawned character in when its `up` changes. */
#include "resolver/upturn.h"

#include "lua/api/mover.h"

/* (pos, oldUp, config, state, selfId): how far the feet move, and the height that fits. */
static int turn_up(lua_State *L) {
  cc_vec3 feet = ccl_check_vec3(L, 1, "pos");
  cc_vec3 old_up = ccl_check_vec3(L, 2, "oldUp");
  ccl_mover m;
  ccl_check_mover(L, 3, 5, &m);
  cc_upturn upturn;
  cc_error error;
  ccl_check_call(L, cc_turn_up(m.world, &m.config, &m.filter.bound, feet, old_up, &upturn, &error), &error);
  ccl_push_components(L, upturn.delta);
  lua_pushnumber(L, upturn.height);
  return 4;
}

const luaL_Reg ccl_upturn_functions[] = {{"turnUp", turn_up}, {NULL, NULL}};
