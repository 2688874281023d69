/* The methods of a world that cast rays and capsules. */
#include "lua/api/filter.h"
#include "lua/api/hit.h"

/* The first three arguments of both capsule queries. Its `up` is the filter's. */
static cc_capsule check_capsule(lua_State *L) {
  cc_capsule capsule = {.up = {0, 0, 0}};
  capsule.feet = ccl_check_vec3(L, 2, "pos");
  capsule.radius = ccl_check_number(L, 3, "radius");
  capsule.height = ccl_check_number(L, 4, "height");
  return capsule;
}

static int world_raycast(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_vec3 origin = ccl_check_vec3(L, 2, "origin");
  cc_vec3 direction = ccl_check_vec3(L, 3, "direction");
  double distance = ccl_check_number(L, 4, "distance");
  ccl_filter filter;
  ccl_check_query_filter(L, 5, &filter);
  const cc_world *world = ccl_bind_filter(L, handle, &filter);
  cc_hit hit;
  cc_error error;
  ccl_check_call(L, cc_world_raycast(world, origin, direction, distance, &filter.bound, &hit, &error), &error);
  return ccl_return_hit(L, &hit, false);
}

static int world_sweep_capsule(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_capsule capsule = check_capsule(L);
  cc_vec3 direction = ccl_check_vec3(L, 5, "direction");
  double distance = ccl_check_number(L, 6, "distance");
  ccl_filter filter;
  ccl_check_query_filter(L, 7, &filter);
  capsule.up = filter.bound.up;
  const cc_world *world = ccl_bind_filter(L, handle, &filter);
  cc_hit hit;
  cc_error error;
  ccl_check_call(L, cc_world_sweep_capsule(world, &capsule, direction, distance, &filter.bound, &hit, &error), &error);
  return ccl_return_hit(L, &hit, false);
}

static int world_overlap_capsule(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_capsule capsule = check_capsule(L);
  ccl_filter filter;
  ccl_check_query_filter(L, 5, &filter);
  capsule.up = filter.bound.up;
  const cc_world *world = ccl_bind_filter(L, handle, &filter);
  cc_hit hit;
  cc_error error;
  ccl_check_call(L, cc_world_overlap_capsule(world, &capsule, &filter.bound, &hit, &error), &error);
  return ccl_return_hit(L, &hit, false);
}

const luaL_Reg ccl_query_functions[] = {
    {"raycast", world_raycast},
    {"sweepCapsule", world_sweep_capsule},
    {"overlapCapsule", world_overlap_capsule},
    {NULL, NULL},
};
