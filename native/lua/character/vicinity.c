/* What is near a spawned character. These are private. */
#include "lua/api/world.h"
#include "world/error.h"
#include "world/store.h"

#include <string.h>

/* The character that the second argument names, or NULL. */
static const cc_body *find_character(lua_State *L, const ccl_world *handle) {
  const cc_body *body = ccl_find_body(L, handle);
  return body && body->character ? body : NULL;
}

static bool is_disturbed(cc_world *world, const cc_body *character, double revision) {
  bool has_alterations = revision != (double)world->counts.revision;
  return (has_alterations && (revision < 0 || cc_is_near_alteration(world, character, (uint64_t)revision))) ||
         (world->counts.moving > 0 && cc_is_near_moving_body(world, character));
}

/* (world, revision, steps, into): how many ids it wrote, and how many characters the world has lost so far. */
static int survey_vicinities(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  double revision = ccl_check_number(L, 2, "revision");
  double steps = ccl_check_number(L, 3, "steps");
  cc_error error;
  ccl_check_call(L,
                 cc_check_range("revision", revision, -1, (double)INT64_MAX, &error) &&
                     cc_check_range("steps", steps, 0, (double)UINT64_MAX, &error),
                 &error);
  ccl_check_table(L, 4, "into");
  int count = 0;
  /* The list is read anew each time, as storing an id may run a script. */
  for (size_t i = 0; i < ccl_open_world(L, handle)->store.lists[CC_CHARACTERS].count; i++) {
    const cc_body *character = handle->world->store.lists[CC_CHARACTERS].items[i];
    cc_begin_way(character, steps);
    if (!character->proxy && is_disturbed(handle->world, character, revision)) {
      char id[CC_MAX_ID_LENGTH];
      lua_pushlstring(L, memcpy(id, character->id, character->id_length), character->id_length);
      lua_rawseti(L, 4, ++count);
    }
  }
  lua_pushinteger(L, count);
  lua_pushinteger(L, (lua_Integer)handle->world->news.characters_removed);
  return 2;
}

/* (world, id) */
static int is_near_moving_body(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  const cc_body *body = ccl_check_body(L, handle);
  lua_pushboolean(L, !body->character || cc_is_near_moving_body(handle->world, body));
  return 1;
}

/* (world, id, metId) */
static int is_near_loose_body(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  size_t length = 0;
  const char *id = lua_type(L, 3) == LUA_TSTRING ? lua_tolstring(L, 3, &length) : NULL;
  const cc_body *met = id ? cc_world_find(handle->world, id, length) : NULL;
  const cc_body *character = find_character(L, handle);
  lua_pushboolean(L, !character || (met && met->motion == CC_MOTION_DYNAMIC) ||
                         cc_is_near_loose_body(handle->world, character));
  return 1;
}

/* (world, id, isCarried) */
static int is_near_sensor(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  const cc_body *character = find_character(L, handle);
  lua_pushboolean(L, !character || cc_is_near_sensor(handle->world, character, lua_toboolean(L, 3)));
  return 1;
}

const luaL_Reg ccl_vicinity_functions[] = {{"surveyVicinities", survey_vicinities},
                                           {"isNearMovingBody", is_near_moving_body},
                                           {"isNearLooseBody", is_near_loose_body},
                                           {"isNearSensor", is_near_sensor},
                                           {NULL, NULL}};
