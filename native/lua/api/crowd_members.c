/* A crowd's characters. Lists are read and written raw, so no script can run and resize the arrays meanwhile. */
#include "lua/api/crowd.h"

#include "geometry/vector.h"
#include "lua/lists.h"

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
  return check_whole(L, "index", 1, (int)self->count) - 1;
}

static void *grown(lua_State *L, void *array, size_t bytes) {
  void *larger = realloc(array, bytes);
  if (!larger) {
    ccl_raise(L, "out of memory");
  }
  return larger;
}

static void resize(lua_State *L, ccl_crowd *self, size_t count) {
  if (count > self->capacity) {
    size_t capacity = count > 2 * self->capacity ? count : 2 * self->capacity;
    for (int column = 0; column < CCL_COLUMNS; column++) {
      self->columns[column] = grown(L, self->columns[column], capacity * sizeof(cc_vec3));
    }
    self->flags = grown(L, self->flags, capacity);
    self->capacity = capacity;
  }
  for (size_t i = self->count; i < count; i++) {
    for (int column = 0; column < CCL_COLUMNS; column++) {
      self->columns[column][i] = cc_vec(0, 0, 0);
    }
    self->flags[i] = 0;
  }
  self->count = count;
}

static int crowd_resize(lua_State *L) {
  ccl_crowd *self = ccl_check_crowd(L);
  resize(L, self, check_whole(L, "count", 0, CC_MAX_CROWD));
  return 0;
}

static int crowd_add(lua_State *L) {
  ccl_crowd *self = ccl_check_crowd(L);
  cc_vec3 position = check_components(L, 2);
  if (self->count == CC_MAX_CROWD) {
    ccl_raise(L, "crowd: it is full, at %d characters", CC_MAX_CROWD);
  }
  resize(L, self, self->count + 1);
  self->columns[CCL_POSITIONS][self->count - 1] = position;
  lua_pushinteger(L, (lua_Integer)self->count);
  return 1;
}

static int crowd_remove(lua_State *L) {
  ccl_crowd *self = ccl_check_crowd(L);
  size_t index = check_index(L, self);
  size_t last = --self->count;
  for (int column = 0; column < CCL_COLUMNS; column++) {
    self->columns[column][index] = self->columns[column][last];
  }
  self->flags[index] = self->flags[last];
  if (index == last) {
    lua_pushnil(L);
  } else {
    lua_pushinteger(L, (lua_Integer)last + 1);
  }
  return 1;
}

/* Whoever is put somewhere else no longer stands on anything. */
static void store(ccl_crowd *self, ccl_column column, size_t index, cc_vec3 value) {
  if (column == CCL_POSITIONS && !cc_is_zero(cc_sub(value, self->columns[column][index]))) {
    self->flags[index] = 0;
  }
  self->columns[column][index] = value;
}

static int get_one(lua_State *L, ccl_column column) {
  const ccl_crowd *self = ccl_check_crowd(L);
  size_t index = check_index(L, self);
  ccl_push_components(L, self->columns[column][index]);
  return 3;
}

static int set_one(lua_State *L, ccl_column column) {
  ccl_crowd *self = ccl_check_crowd(L);
  size_t index = check_index(L, self);
  store(self, column, index, check_components(L, 3));
  return 0;
}

/* Leaves the list to fill at index 2, cut to `width` elements for each character. */
static const ccl_crowd *prepare_list(lua_State *L, int width) {
  int length = width * (int)ccl_check_crowd(L)->count;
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
  for (int i = 0; i < (int)self->count; i++) {
    const cc_vec3 v = self->columns[column][i];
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
  int count = (int)self->count;
  ccl_check_table(L, 2, name);
  if (lua_rawlen(L, 2) != 3 * self->count) {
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
  return 0;
}

static int crowd_get_flags(lua_State *L) {
  static const int FLAGS[] = {CC_CROWD_GROUNDED, CC_CROWD_SLIDING, CC_CROWD_BLOCKED, CC_CROWD_BONKED};
  const ccl_crowd *self = ccl_check_crowd(L);
  size_t index = check_index(L, self);
  for (size_t i = 0; i < CCL_COUNT(FLAGS); i++) {
    lua_pushboolean(L, self->flags[index] & FLAGS[i]);
  }
  return CCL_COUNT(FLAGS);
}

static int crowd_get_grounded(lua_State *L) {
  const ccl_crowd *self = prepare_list(L, 1);
  for (int i = 0; i < (int)self->count; i++) {
    lua_pushboolean(L, self->flags[i] & CC_CROWD_GROUNDED);
    lua_rawseti(L, 2, i + 1);
  }
  return 1;
}

static int crowd_jump(lua_State *L) {
  const ccl_crowd *self = ccl_check_crowd(L);
  size_t index = check_index(L, self);
  double speed = ccl_check_number(L, 3, "speed");
  if (speed < 0 || speed > CC_MAX_SPEED) {
    ccl_refuse(L, 3, "speed", "", "a number from 0 to 1000000");
  }
  bool grounded = self->flags[index] & CC_CROWD_GROUNDED;
  if (grounded) {
    cc_vec3 *velocity = &self->columns[CCL_VELOCITIES][index];
    *velocity = cc_add_scaled(cc_add_scaled(*velocity, self->up, -cc_dot(*velocity, self->up)), self->up, speed);
  }
  lua_pushboolean(L, grounded);
  return 1;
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
