/* A spawned character and the dynamic bodies. These are private; each takes the world and an id first. */
#include "character_controller/pushing.h"

#include "geometry/vector.h"
#include "lua/api/world.h"
#include "lua/lists.h"

#include <string.h>

/* (world, id, normal, up, velocity, groundVelocity, mass, force, dt, pusherId): the push's direction and the body's
 * speed along it; nothing if there was no push. */
static int push_body(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_push push = {
      ccl_check_vec3(L, 3, "normal"),     lua_isnil(L, 4) ? cc_vec(0, 0, 0) : ccl_check_vec3(L, 4, "up"),
      ccl_check_vec3(L, 5, "velocity"),   lua_isnil(L, 6) ? cc_vec(0, 0, 0) : ccl_check_vec3(L, 6, "groundVelocity"),
      ccl_check_number(L, 7, "pushMass"), ccl_check_number(L, 8, "pushForce"),
      ccl_check_number(L, 9, "dt"),       NULL};
  const char *pusher = ccl_check_text(L, 10, "pusherId");
  cc_body *body = ccl_check_body(L, handle);
  push.pusher = cc_world_find(handle->world, pusher, strlen(pusher));
  cc_push_result result;
  cc_error error;
  ccl_check_call(L, cc_world_push(handle->world, body, &push, &result, &error), &error);
  if (cc_is_zero(result.direction)) {
    return 0;
  }
  ccl_push_components(L, result.direction);
  lua_pushnumber(L, result.speed);
  return 4;
}

/* (world, id, mass, ignoredIds) */
static int brace_character(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  double mass = ccl_check_number(L, 3, "pushMass");
  size_t count = ccl_check_length(L, 4, "ignore", 1, CC_MAX_BODIES);
  const char **ids = (const char **)lua_newuserdatauv(L, count * sizeof *ids, 0);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, 4, (int)i + 1);
    ids[i] = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "";
    lua_pop(L, 1);
  }
  cc_body *body = ccl_check_body(L, handle);
  cc_error error;
  ccl_check_call(L, cc_world_brace_character(handle->world, body, mass, ids, count, &error), &error);
  return 0;
}

/* (world, id, supportId) */
static int support_character(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  const char *support = lua_type(L, 3) == LUA_TSTRING ? lua_tostring(L, 3) : NULL;
  cc_body *body = ccl_find_body(L, handle);
  if (body) {
    cc_world_support_character(handle->world, body, support, NULL);
  }
  return 0;
}

const luaL_Reg ccl_pushing_functions[] = {
    {"pushBody", push_body},
    {"braceCharacter", brace_character},
    {"supportCharacter", support_character},
    {NULL, NULL},
};
