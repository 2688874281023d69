#include "lua/arguments.h"

#include "world/error.h"
#include "world/keys.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_SIZE = 2048, PHRASE_SIZE = 160 };

void ccl_raise(lua_State *L, const char *format, ...) {
  char message[MESSAGE_SIZE];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  luaL_error(L, "%s", message);
  abort(); /* Never reached, but luaL_error is not declared so. */
}

/* Runs no metamethod: a value's own __tostring could raise another error in place of ours. */
static const char *describe(lua_State *L, int index, char text[PHRASE_SIZE]) {
  switch (lua_type(L, index)) {
  case LUA_TNONE:
    return "nil";
  case LUA_TBOOLEAN:
    return lua_toboolean(L, index) ? "true" : "false";
  case LUA_TNUMBER:
    (void)snprintf(text, PHRASE_SIZE, "%.14g", lua_tonumber(L, index));
    return isnan(lua_tonumber(L, index)) ? "nan" : text;
  case LUA_TSTRING: {
    size_t length = 0;
    const char *string = lua_tolstring(L, index, &length);
    (void)snprintf(text, PHRASE_SIZE, "\"%.60s%s\"", string, length > 60 || length > strlen(string) ? "..." : "");
    return text;
  }
  default:
    return luaL_typename(L, index);
  }
}

void ccl_refuse(lua_State *L, int index, const char *name, const char *suffix, const char *wanted) {
  char text[PHRASE_SIZE];
  ccl_raise(L, "%s%s: expected %s, got %s", name, suffix, wanted, describe(L, index, text));
}

static bool is_whole_within(double value, double low, double high) {
  return value >= low && value <= high && value == (double)(int64_t)value;
}

bool ccl_is_integer(lua_State *L, int index, double low, double high) {
  return is_whole_within(ccl_to_number(L, index, lua_type(L, index)), low, high);
}

uint32_t ccl_check_typed_bits(lua_State *L, int index, int type, const char *name, const char *suffix) {
  double value = ccl_to_number(L, index, type);
  if (!is_whole_within(value, -(double)UINT32_MAX - 1, UINT32_MAX)) {
    ccl_refuse(L, index, name, suffix, "an integer of 32 bits");
  }
  return (uint32_t)(int64_t)value;
}

/* The string at `index`, or NULL if C would not see all of it. */
static const char *to_text(lua_State *L, int index) {
  size_t length = 0;
  const char *text = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &length) : NULL;
  return text && length > 0 && strlen(text) == length ? text : NULL;
}

const char *ccl_check_text(lua_State *L, int index, const char *name) {
  const char *text = to_text(L, index);
  if (!text) {
    bool has_zero = lua_type(L, index) == LUA_TSTRING && lua_rawlen(L, index) > 0;
    ccl_refuse(L, index, name, "", has_zero ? "a string without zero bytes" : "a non-empty string");
  }
  return text;
}

int ccl_check_choice(lua_State *L, int index, const char *name, const char *const *choices) {
  const char *text = to_text(L, index);
  for (int i = 0; text && choices[i]; i++) {
    if (strcmp(text, choices[i]) == 0) {
      return i;
    }
  }
  char wanted[PHRASE_SIZE];
  ccl_refuse(L, index, name, "", cc_list_choices(choices, wanted, sizeof wanted));
}

void ccl_check_indexable(lua_State *L, int index, const char *name, const char *wanted) {
  int type = lua_type(L, index);
  if (type == LUA_TNONE || type == LUA_TSTRING || !luaL_getmetafield(L, index, "__index")) {
    ccl_refuse(L, index, name, "", wanted);
  }
  lua_pop(L, 1);
}

cc_vec3 ccl_check_vec3(lua_State *L, int index, const char *name) {
  cc_vec3 v = ccl_read_vec3(L, index > 0 ? index : lua_absindex(L, index), lua_type(L, index), name);
  lua_pop(L, 3);
  return v;
}

cc_quat ccl_check_quat(lua_State *L, int index, const char *name) {
  index = lua_absindex(L, index);
  if (!lua_istable(L, index)) {
    ccl_check_indexable(L, index, name, "a quaternion with x, y, z and w");
  }
  cc_vec3 v = ccl_check_vec3(L, index, name);
  cc_quat q = {v.x, v.y, v.z, ccl_read_component(L, index, CCL_KEY_W, name, ".w")};
  lua_pop(L, 1);
  return q;
}

bool ccl_gives(lua_State *L, int table, const char *key) {
  bool given = lua_getfield(L, table, key) != LUA_TNIL;
  lua_pop(L, 1);
  return given;
}

bool ccl_push_optional(lua_State *L, int table, const char *key) {
  if (lua_getfield(L, table, key) == LUA_TNIL) {
    lua_pop(L, 1);
    return false;
  }
  return true;
}

static void set_component(lua_State *L, int key, double value) {
  lua_pushvalue(L, lua_upvalueindex(key));
  lua_pushnumber(L, value);
  lua_rawset(L, -3);
}

void ccl_push_vec3(lua_State *L, cc_vec3 v) {
  lua_createtable(L, 0, 3);
  set_component(L, CCL_KEY_X, v.x);
  set_component(L, CCL_KEY_Y, v.y);
  set_component(L, CCL_KEY_Z, v.z);
}

void ccl_push_quat(lua_State *L, cc_quat q) {
  ccl_push_vec3(L, (cc_vec3){q.x, q.y, q.z});
  set_component(L, CCL_KEY_W, q.w);
}

void ccl_set_vec3(lua_State *L, int table, cc_vec3 v) {
  const double components[] = {v.x, v.y, v.z};
  for (int i = 0; i < 3; i++) {
    lua_pushvalue(L, lua_upvalueindex(CCL_KEY_X + i));
    lua_pushnumber(L, components[i]);
    lua_settable(L, table);
  }
}

int ccl_return_vec3(lua_State *L, int into, cc_vec3 v) {
  if (lua_isnoneornil(L, into)) {
    ccl_push_vec3(L, v);
    return 1;
  }
  ccl_check_table(L, into, "into");
  ccl_set_vec3(L, into, v);
  lua_pushvalue(L, into);
  return 1;
}

cc_vec3 ccl_check_direction(lua_State *L, int index, const char *name) {
  return ccl_unit_of(L, ccl_check_vec3(L, index, name), name);
}

void ccl_push_registered(lua_State *L, const char *name, const char *mode) {
  if (lua_getfield(L, LUA_REGISTRYINDEX, name) != LUA_TNIL) {
    return;
  }
  lua_pop(L, 1);
  lua_newtable(L);
  lua_createtable(L, 0, 1);
  lua_pushstring(L, mode);
  lua_setfield(L, -2, "__mode");
  lua_setmetatable(L, -2);
  lua_pushvalue(L, -1);
  lua_setfield(L, LUA_REGISTRYINDEX, name);
}
