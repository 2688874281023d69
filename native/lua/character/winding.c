/* Finding that a mesh has closed round a character. */
#include "world/winding.h"

#include "lua/api/filter.h"
#include "world/error.h"

/* (world, origin, direction, filter): see `cc_world_winding`. */
static int count_winding(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_ray ray;
  ray.origin = ccl_check_vec3(L, 2, "origin");
  cc_vec3 direction = ccl_check_vec3(L, 3, "direction");
  cc_error error;
  ccl_check_call(L, cc_check_vector("origin", ray.origin, CC_MAX_COORDINATE, &error), &error);
  ccl_check_call(L, cc_check_direction("direction", direction, &ray.direction, &error), &error);
  ccl_filter filter;
  ccl_check_query_filter(L, 4, &filter);
  const cc_world *world = ccl_bind_filter(L, handle, &filter);
  lua_pushinteger(L, cc_world_winding(world, ray, &filter.bound));
  return 1;
}

const luaL_Reg ccl_winding_functions[] = {{"countWinding", count_winding}, {NULL, NULL}};
