/* The bodies of spawned characters. The simulation calls these; each takes the world and the id first. */
#include "lua/api/world.h"
#include "world/body.h"

static int add_character(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_body_def def = cc_body_defaults(CC_SHAPE_CAPSULE);
  def.id = ccl_check_text(L, 2, "id");
  def.group = lua_isnoneornil(L, 3) ? def.group : ccl_check_bits(L, 3, "group", "");
  def.mask = lua_isnoneornil(L, 4) ? def.mask : ccl_check_bits(L, 4, "mask", "");
  def.motion = CC_MOTION_KINEMATIC;
  def.character = true;
  def.radius = CC_MIN_CAPSULE_RADIUS;
  def.height = 2 * def.radius;
  cc_error error;
  cc_body *body = cc_world_add(ccl_open_world(L, handle), &def, &error);
  if (body) {
    body->scripted = true;
    body->proxy = lua_toboolean(L, 5);
  }
  ccl_check_call(L, body != NULL, &error);
  return 0;
}

static int remove_character(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_body *body = ccl_find_body(L, handle);
  if (body && cc_body_is_character(body) && body->scripted) {
    cc_world_remove(handle->world, body);
  }
  return 0;
}

static int place_character(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_capsule capsule = {.feet = ccl_check_vec3(L, 3, "position")};
  capsule.radius = ccl_check_number(L, 4, "radius");
  capsule.height = ccl_check_number(L, 5, "height");
  capsule.up = lua_isnoneornil(L, 6) ? capsule.up : ccl_check_vec3(L, 6, "up");
  cc_body *body = ccl_check_body(L, handle);
  cc_error error;
  ccl_check_call(L, cc_world_place_character(handle->world, body, &capsule, &error), &error);
  return 0;
}

static int survey_world(lua_State *L) {
  cc_census counts = cc_world_census(ccl_check_self(L)->world);
  lua_pushinteger(L, (lua_Integer)counts.moving);
  lua_pushinteger(L, (lua_Integer)counts.dynamic);
  lua_pushinteger(L, (lua_Integer)counts.sensors);
  lua_pushinteger(L, (lua_Integer)counts.revision);
  lua_pushinteger(L, (lua_Integer)counts.steps);
  return 5;
}

const luaL_Reg ccl_character_functions[] = {
    {"addCharacter", add_character},
    {"removeCharacter", remove_character},
    {"placeCharacter", place_character},
    {"surveyWorld", survey_world},
    {NULL, NULL},
};
