/* Dropping through one-way bodies. These are private; each takes the world and an id first. */
#include "lua/api/world.h"
#include "world/store.h"

#include <string.h>

/* (world, id): false too when there is no such body. */
static int is_one_way(lua_State *L) {
  const cc_body *body = ccl_find_body(L, ccl_check_self(L));
  lua_pushboolean(L, body && cc_body_is_one_way(body));
  return 1;
}

/* (world, id, throughId, point, normal): with no `throughId` the character drops through nothing. */
static int open_one_way(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_opening opening = {0};
  if (!lua_isnoneornil(L, 3)) {
    opening.point = ccl_check_vec3(L, 4, "point");
    opening.normal = cc_unit_or(ccl_check_vec3(L, 5, "normal"), cc_vec(0, 1, 0));
    const char *through = ccl_check_text(L, 3, "throughId");
    opening.key = cc_hash_id(through, strlen(through));
  }
  cc_body *body = ccl_find_body(L, handle);
  if (body && cc_body_is_character(body)) {
    body->opening = opening;
  }
  return 0;
}

const luaL_Reg ccl_one_way_functions[] = {{"isOneWay", is_one_way}, {"openOneWay", open_one_way}, {NULL, NULL}};
