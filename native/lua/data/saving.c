/* The world's part of a snapshot. A saved body is a list: the numbers of `list_numbers`, the drive, whether it is
 * dynamic, and then the engine's memory, which may be empty. */
#include "character_controller/saving.h"

#include "lua/api/world.h"
#include "world/store.h"

#include <string.h>

enum { STATE_NUMBERS = 13, NUMBERS = 3 * STATE_NUMBERS, DRIVE = NUMBERS + 1, DYNAMIC };

static void list_numbers(cc_saved_body *saved, double *numbers[NUMBERS]) {
  cc_body_state *states[] = {&saved->now, &saved->start, &saved->course};
  for (size_t i = 0; i < CCL_COUNT(states); i++) {
    cc_body_state *s = states[i];
    double *parts[STATE_NUMBERS] = {&s->position.x, &s->position.y, &s->position.z, &s->rotation.x, &s->rotation.y,
                                    &s->rotation.z, &s->rotation.w, &s->linear.x,   &s->linear.y,   &s->linear.z,
                                    &s->angular.x,  &s->angular.y,  &s->angular.z};
    memcpy((void *)&numbers[i * STATE_NUMBERS], (const void *)parts, sizeof parts);
  }
}

/* Pushing may run a finalizer that removes the body, so its id is copied first. */
static void push_id(lua_State *L, const cc_body *body) {
  char id[CC_MAX_ID_LENGTH + 1];
  memcpy(id, cc_body_id(body), strlen(cc_body_id(body)) + 1);
  lua_pushstring(L, id);
}

/* (world): the saved bodies by id, and the furthest step. */
static int save_bodies(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  lua_newtable(L);
  const cc_body *body;
  for (size_t index = 0; (body = cc_world_moving_body_at(ccl_open_world(L, handle), index)) != NULL; index++) {
    cc_saved_body saved = cc_body_save(body);
    cc_engine_memory memory;
    cc_world_save_memory(handle->world, body, &memory);
    bool dynamic = cc_body_motion(body) == CC_MOTION_DYNAMIC;
    double *numbers[NUMBERS];
    list_numbers(&saved, numbers);
    push_id(L, body);
    lua_createtable(L, DYNAMIC + (int)memory.count, 0);
    for (int i = 0; i < NUMBERS; i++) {
      lua_pushnumber(L, *numbers[i]);
      lua_rawseti(L, -2, i + 1);
    }
    lua_pushinteger(L, saved.drive);
    lua_rawseti(L, -2, DRIVE);
    lua_pushboolean(L, dynamic);
    lua_rawseti(L, -2, DYNAMIC);
    for (int i = 0; i < (int)memory.count; i++) {
      lua_pushnumber(L, memory.numbers[i]);
      lua_rawseti(L, -2, DYNAMIC + 1 + i);
    }
    lua_rawset(L, -3);
  }
  lua_pushnumber(L, cc_world_furthest_step(ccl_open_world(L, handle)));
  return 2;
}

/* In floats, so that the last bits of a size, which may differ between machines, mostly do not show. */
static uint32_t hash_outline(const cc_shape *shape) {
  const float outline[] = {(float)shape->kind, (float)(shape->high.x - shape->low.x),
                           (float)(shape->high.y - shape->low.y), (float)(shape->high.z - shape->low.z)};
  return (uint32_t)cc_hash_id((const char *)outline, sizeof outline);
}

/* (world): hashes of the shape and of the first place of each moving body whose id was made up, by id. */
static int list_origins(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  lua_newtable(L);
  cc_body *body;
  for (size_t index = 0; (body = cc_world_moving_body_at(ccl_open_world(L, handle), index)) != NULL; index++) {
    if (body->recipe.made_up_id) {
      uint32_t shape = hash_outline(&body->shape);
      uint32_t place = body->recipe.first_place;
      push_id(L, body);
      lua_createtable(L, 0, 2);
      lua_pushinteger(L, shape);
      lua_setfield(L, -2, "shape");
      lua_pushinteger(L, place);
      lua_setfield(L, -2, "place");
      lua_rawset(L, -3);
    }
  }
  return 1;
}

/* Whatever is no number becomes one that the world refuses. */
static double read_number(lua_State *L, int index) {
  lua_rawgeti(L, 3, index);
  double number = lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) : NAN;
  lua_pop(L, 1);
  return number;
}

/* Reads the third argument, and returns whether the body was dynamic. */
static bool read_saved(lua_State *L, cc_saved_body *saved, cc_engine_memory *memory) {
  double *numbers[NUMBERS];
  list_numbers(saved, numbers);
  ccl_check_table(L, 3, "saved");
  for (int i = 0; i < NUMBERS; i++) {
    *numbers[i] = read_number(L, i + 1);
  }
  size_t length = lua_rawlen(L, 3);
  memory->count = length > DYNAMIC ? length - DYNAMIC : 0;
  for (size_t i = 0; i < memory->count && i < CC_MAX_ENGINE_MEMORY; i++) {
    memory->numbers[i] = read_number(L, DYNAMIC + 1 + (int)i);
  }
  lua_rawgeti(L, 3, DRIVE);
  saved->drive = ccl_is_integer(L, -1, 0, INT16_MAX) ? (int)lua_tonumber(L, -1) : -1;
  lua_rawgeti(L, 3, DYNAMIC);
  return lua_toboolean(L, -1);
}

/* (world, id, saved): why it cannot be loaded, or nothing. */
static int check_saved_body(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_saved_body saved;
  cc_engine_memory memory;
  bool dynamic = read_saved(L, &saved, &memory);
  const cc_body *body = ccl_find_body(L, handle);
  cc_error error;
  if (!body) {
    lua_pushliteral(L, "the world has no such body");
  } else if (dynamic != (cc_body_motion(body) == CC_MOTION_DYNAMIC)) {
    lua_pushstring(L, dynamic ? "it was dynamic, and is not in this world" : "it was kinematic, and is dynamic now");
  } else if (!cc_body_check_saved(body, &saved, &error) || !cc_check_memory(&memory, &error)) {
    lua_pushstring(L, error.message);
  } else {
    return 0;
  }
  return 1;
}

/* (world, id, saved) */
static int load_body(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_saved_body saved;
  cc_engine_memory memory;
  (void)read_saved(L, &saved, &memory);
  cc_body *body = ccl_check_body(L, handle);
  cc_error error;
  ccl_check_call(L, cc_world_load_body(handle->world, body, &saved, &error), &error);
  ccl_check_call(L, cc_world_load_memory(handle->world, body, &memory, &error), &error);
  return 0;
}

/* (world, furthestStep) */
static int finish_load(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  double furthest_step = ccl_check_number(L, 2, "furthestStep");
  cc_error error;
  ccl_check_call(L, cc_world_finish_load(ccl_open_world(L, handle), furthest_step, &error), &error);
  return 0;
}

/* (world, id): the id of what the character has pushed since the last step. */
static int get_pushed(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  const cc_body *character = ccl_check_body(L, handle);
  const cc_body *pushed = cc_world_pushed_by(handle->world, character);
  if (pushed) {
    push_id(L, pushed);
  }
  return pushed != NULL;
}

/* (world, id, pushedId) */
static int set_pushed(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  size_t length = 0;
  const char *id = lua_type(L, 3) == LUA_TSTRING ? lua_tolstring(L, 3, &length) : NULL;
  cc_body *character = ccl_check_body(L, handle);
  cc_character_set_pushed(character, id ? cc_world_find(handle->world, id, length) : NULL);
  return 0;
}

/* (world, id, pinned): whether it was. */
static int pin_character(lua_State *L) {
  lua_pushboolean(L, cc_character_pin(ccl_check_body(L, ccl_check_self(L)), lua_toboolean(L, 3)));
  return 1;
}

const luaL_Reg ccl_saving_functions[] = {
    {"pinCharacter", pin_character},
    {"saveBodies", save_bodies},
    {"listOrigins", list_origins},
    {"checkSavedBody", check_saved_body},
    {"loadBody", load_body},
    {"finishLoad", finish_load},
    {"getPushed", get_pushed},
    {"setPushed", set_pushed},
    {NULL, NULL},
};
