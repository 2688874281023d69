/* A crowd's characters. Lists are read and written raw, so no script can run and resize the arrays meanwhile. */
#include "lua/api/crowd.h"

#include "geometry/vector.h"
#include "lua/api/held.h"
#include "lua/lists.h"
#include "world/members.h"

#include <stdlib.h>

static const char WITHIN_LIMIT[] = "a number from -1000000 to 1000000";
static const char *const LIST_NAMES[CCL_COLUMNS] = {"positions", "velocities", "moveInputs"};

/* Speeds share the limit of the coordinates. */
static bool is_component(lua_State *L, int index) {
  return lua_type(L, index) == LUA_TNUMBER && fabs(lua_tonumber(L, index)) <= CC_MAX_COORDINATE;
}

static double check_component(lua_State *L, int index, const char *name) {
  if (!is_component(L, index)) {
    ccl_refuse(L, index, name, "", WITHIN_LIMIT);
  }
  return lua_tonumber(L, index);
}

static cc_vec3 check_components(lua_State *L, int first) {
  double x = check_component(L, first, "x");
  double y = check_component(L, first + 1, "y");
  return cc_vec(x, y, check_component(L, first + 2, "z"));
}

static size_t check_whole(lua_State *L, const char *name, int low, int high) {
  if (!ccl_is_integer(L, 2, low, high)) {
    lua_settop(L, 2);
    ccl_refuse(L, 2, name, "",
               high < low ? "a character's, but the crowd is empty"
                          : lua_pushfstring(L, "an integer from %d to %d", low, high));
  }
  return (size_t)lua_tonumber(L, 2);
}

static size_t check_index(lua_State *L, const ccl_crowd *self) {
  return check_whole(L, "index", 1, (int)self->all.count) - 1;
}

void ccl_free_characters(ccl_characters *all) {
  for (int column = 0; column < CCL_COLUMNS; column++) {
    free(all->columns[column]);
  }
  free(all->flags);
  free(all->rides);
}

static void *grown(lua_State *L, void *array, size_t bytes) {
  void *larger = realloc(array, bytes);
  if (!larger) {
    ccl_raise(L, "out of memory");
  }
  return larger;
}

static void reserve(lua_State *L, ccl_characters *all, size_t count) {
  if (count > all->capacity) {
    size_t capacity = count > 2 * all->capacity ? count : 2 * all->capacity;
    for (int column = 0; column < CCL_COLUMNS; column++) {
      all->columns[column] = grown(L, all->columns[column], capacity * sizeof(cc_vec3));
    }
    all->flags = grown(L, all->flags, capacity);
    all->rides = grown(L, all->rides, capacity * sizeof *all->rides);
    all->capacity = capacity;
  }
}

/* Gives the crowd this count, and shows the world any new characters and the one at `index`. Only more can fail. */
static void show(lua_State *L, ccl_crowd *self, size_t count, size_t index) {
  cc_crowd_arrays arrays = ccl_arrays_of(&self->all);
  arrays.count = count;
  if (self->body && self->handle->world) {
    cc_error error;
    ccl_check_call(L, cc_world_show_member(self->handle->world, self->body, &arrays, index, &error), &error);
  }
  self->all.count = count;
}

/* The filter leaves out the config's `ignore`, which only a step reads. That drops a support which it names. */
static void put(ccl_crowd *self, size_t index, cc_vec3 position) {
  const cc_world *world = self->handle->world;
  cc_crowd_arrays arrays = ccl_arrays_of(&self->all);
  arrays.count = index + 1;
  arrays.positions[index] = position;
  cc_filter filter = self->filter;
  filter.self = self->body;
  if (!world || !cc_crowd_put(world, &self->config, &filter, &arrays, index, NULL)) {
    arrays.flags[index] = 0;
  }
}

static void resize(lua_State *L, ccl_crowd *self, size_t count, cc_vec3 position) {
  reserve(L, &self->all, count);
  for (size_t i = self->all.count; i < count; i++) {
    self->all.columns[CCL_VELOCITIES][i] = self->all.columns[CCL_MOVE_INPUTS][i] = cc_vec(0, 0, 0);
    put(self, i, position);
  }
  show(L, self, count, count);
}

static int crowd_resize(lua_State *L) {
  ccl_crowd *self = ccl_check_crowd(L);
  size_t count = check_whole(L, "count", 0, CC_MAX_CROWD);
  if (ccl_may_change_crowd(L, self)) {
    resize(L, self, count, cc_vec(0, 0, 0));
  }
  return 0;
}

static int crowd_add(lua_State *L) {
  ccl_crowd *self = ccl_check_crowd(L);
  cc_vec3 position = check_components(L, 2);
  if (ccl_may_change_crowd(L, self)) {
    if (self->all.count == CC_MAX_CROWD) {
      ccl_raise(L, "crowd: it is full, at %d characters", CC_MAX_CROWD);
    }
    resize(L, self, self->all.count + 1, position);
  }
  lua_pushinteger(L, (lua_Integer)self->all.count);
  return 1;
}

static int crowd_remove(lua_State *L) {
  ccl_crowd *self = ccl_check_crowd(L);
  if (!ccl_may_change_crowd(L, self)) {
    lua_pushnil(L);
    return 1;
  }
  ccl_characters *all = &self->all;
  size_t index = check_index(L, self);
  size_t last = all->count - 1;
  for (int column = 0; column < CCL_COLUMNS; column++) {
    all->columns[column][index] = all->columns[column][last];
  }
  all->flags[index] = all->flags[last];
  all->rides[index] = all->rides[last];
  show(L, self, last, index);
  if (index == last) {
    lua_pushnil(L);
  } else {
    lua_pushinteger(L, (lua_Integer)last + 1);
  }
  return 1;
}

/* Returns whether that puts the character somewhere else. */
static bool store(ccl_crowd *self, ccl_column column, size_t index, cc_vec3 value) {
  bool moves = column == CCL_POSITIONS && !cc_is_zero(cc_sub(value, self->all.columns[column][index]));
  if (moves) {
    put(self, index, value);
  }
  self->all.columns[column][index] = value;
  return moves;
}

static int get_one(lua_State *L, ccl_column column) {
  const ccl_crowd *self = ccl_check_crowd(L);
  size_t index = check_index(L, self);
  ccl_push_components(L, self->all.columns[column][index]);
  return 3;
}

static int set_one(lua_State *L, ccl_column column) {
  ccl_crowd *self = ccl_check_crowd(L);
  if (!ccl_may_change_crowd(L, self)) {
    return 0;
  }
  size_t index = check_index(L, self);
  if (store(self, column, index, check_components(L, 3))) {
    show(L, self, self->all.count, index);
  }
  return 0;
}

/* Leaves the list to fill at index 2, cut to `width` elements for each character. */
static const ccl_crowd *prepare_list(lua_State *L, int width) {
  int length = width * (int)ccl_check_crowd(L)->all.count;
  if (lua_isnoneornil(L, 2)) {
    lua_settop(L, 1);
    lua_createtable(L, length, 0);
  }
  ccl_check_table(L, 2, "into");
  lua_settop(L, 2);
  /* Not from its length down: a few sparse keys can make that billions. */
  for (int i = length + 1; lua_rawgeti(L, 2, i), !lua_isnil(L, -1); i++) {
    lua_pushnil(L);
    lua_rawseti(L, 2, i);
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
  return ccl_check_crowd(L);
}

static int get_all(lua_State *L, ccl_column column) {
  const ccl_crowd *self = prepare_list(L, 3);
  for (int i = 0; i < (int)self->all.count; i++) {
    const cc_vec3 v = self->all.columns[column][i];
    const double components[3] = {v.x, v.y, v.z};
    for (int axis = 0; axis < 3; axis++) {
      lua_pushnumber(L, components[axis]);
      lua_rawseti(L, 2, 3 * i + axis + 1);
    }
  }
  return 1;
}

static int set_all(lua_State *L, ccl_column column) {
  ccl_crowd *self = ccl_check_crowd(L);
  const char *name = LIST_NAMES[column];
  int count = (int)self->all.count;
  ccl_check_table(L, 2, name);
  if (!ccl_may_change_crowd(L, self)) {
    return 0;
  }
  if (lua_rawlen(L, 2) != 3 * self->all.count) {
    ccl_raise(L, "%s: expected %d numbers, three for each character, got %zu", name, 3 * count,
              (size_t)lua_rawlen(L, 2));
  }
  for (int i = 1; i <= 3 * count; i++) {
    lua_rawgeti(L, 2, i);
    if (!is_component(L, -1)) {
      ccl_refuse_element(L, name, (size_t)i, WITHIN_LIMIT);
    }
    lua_pop(L, 1);
  }
  for (int i = 0; i < count; i++) {
    for (int axis = 1; axis <= 3; axis++) {
      lua_rawgeti(L, 2, 3 * i + axis);
    }
    store(self, column, (size_t)i, cc_vec(lua_tonumber(L, -3), lua_tonumber(L, -2), lua_tonumber(L, -1)));
    lua_pop(L, 3);
  }
  cc_error error;
  ccl_check_call(L, column != CCL_POSITIONS || ccl_show_crowd(self, &error), &error);
  return 0;
}

static int crowd_get_flags(lua_State *L) {
  static const int FLAGS[] = {CC_CROWD_GROUNDED, CC_CROWD_SLIDING, CC_CROWD_BLOCKED, CC_CROWD_BONKED};
  const ccl_crowd *self = ccl_check_crowd(L);
  size_t index = check_index(L, self);
  for (size_t i = 0; i < CCL_COUNT(FLAGS); i++) {
    lua_pushboolean(L, self->all.flags[index] & FLAGS[i]);
  }
  return CCL_COUNT(FLAGS);
}

static int crowd_get_grounded(lua_State *L) {
  const ccl_crowd *self = prepare_list(L, 1);
  for (int i = 0; i < (int)self->all.count; i++) {
    lua_pushboolean(L, self->all.flags[i] & CC_CROWD_GROUNDED);
    lua_rawseti(L, 2, i + 1);
  }
  return 1;
}

static int crowd_jump(lua_State *L) {
  const ccl_crowd *self = ccl_check_crowd(L);
  if (!ccl_may_change_crowd(L, self)) {
    lua_pushboolean(L, false);
    return 1;
  }
  size_t index = check_index(L, self);
  double speed = ccl_check_number(L, 3, "speed");
  if (speed < 0 || speed > CC_MAX_SPEED) {
    ccl_refuse(L, 3, "speed", "", "a number from 0 to 1000000");
  }
  bool grounded = self->all.flags[index] & CC_CROWD_GROUNDED;
  if (grounded) {
    cc_vec3 *velocity = &self->all.columns[CCL_VELOCITIES][index];
    cc_vec3 up = cc_unit_or(self->config.up, cc_vec(0, 1, 0));
    *velocity = cc_add_scaled(cc_add_scaled(*velocity, up, -cc_dot(*velocity, up)), up, speed);
  }
  lua_pushboolean(L, grounded);
  return 1;
}

static int crowd_save(lua_State *L) {
  ccl_check_crowd(L);
  ccl_held *held = ccl_new_held(L, free);
  const ccl_crowd *self = ccl_check_crowd(L);
  const cc_world *world = ccl_open_world(L, self->handle);
  const cc_crowd_arrays arrays = ccl_arrays_of(&self->all);
  size_t size = cc_crowd_save(world, &arrays, NULL, 0);
  held->pointer = grown(L, NULL, size);
  lua_pushlstring(L, held->pointer, cc_crowd_save(world, &arrays, held->pointer, size));
  ccl_let_go(held);
  return 1;
}

/* The world is given room first, so that nothing can fail once the characters have been overwritten. */
static int crowd_load(lua_State *L) {
  ccl_crowd *self = ccl_check_crowd(L);
  if (lua_type(L, 2) != LUA_TSTRING) {
    ccl_refuse(L, 2, "bytes", "", "a string from crowd:save");
  }
  size_t size = 0;
  size_t count = 0;
  const char *bytes = lua_tolstring(L, 2, &size);
  cc_error error;
  ccl_check_call(L, cc_crowd_check_save(bytes, size, &count, &error), &error);
  if (ccl_may_change(L, self->handle)) {
    reserve(L, &self->all, count);
    ccl_check_call(L, !self->body || cc_members_reserve(self->body, count, &error), &error);
    self->all.count = count;
    const cc_crowd_arrays arrays = ccl_arrays_of(&self->all);
    bool loaded = cc_crowd_load(self->handle->world, &arrays, self->all.columns[CCL_MOVE_INPUTS], bytes, size, &error);
    ccl_check_call(L, loaded && ccl_show_crowd(self, &error), &error);
  }
  return 0;
}

#define ACCESSOR(verb, name, column)                                                                                   \
  static int verb##_##name(lua_State *L) {                                                                             \
    return verb(L, column);                                                                                            \
  }
#define ACCESSORS(name, column)                                                                                        \
  ACCESSOR(get_one, name, column)                                                                                      \
  ACCESSOR(set_one, name, column) ACCESSOR(get_all, name, column) ACCESSOR(set_all, name, column)

ACCESSORS(position, CCL_POSITIONS)
ACCESSORS(velocity, CCL_VELOCITIES)
ACCESSORS(input, CCL_MOVE_INPUTS)

const luaL_Reg ccl_crowd_member_functions[] = {
    {"add", crowd_add},
    {"remove", crowd_remove},
    {"resize", crowd_resize},
    {"jump", crowd_jump},
    {"save", crowd_save},
    {"load", crowd_load},
    {"getFlags", crowd_get_flags},
    {"getGrounded", crowd_get_grounded},
    {"getPosition", get_one_position},
    {"setPosition", set_one_position},
    {"getPositions", get_all_position},
    {"setPositions", set_all_position},
    {"getVelocity", get_one_velocity},
    {"setVelocity", set_one_velocity},
    {"getVelocities", get_all_velocity},
    {"setVelocities", set_all_velocity},
    {"getMoveInput", get_one_input},
    {"setMoveInput", set_one_input},
    {"getMoveInputs", get_all_input},
    {"setMoveInputs", set_all_input},
    {NULL, NULL},
};
