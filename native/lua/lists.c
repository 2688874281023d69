#include "lua/lists.h"

#include <stdio.h>

enum { PHRASE_SIZE = 80 };

size_t ccl_check_length(lua_State *L, int index, const char *name, size_t width, size_t limit) {
  if (lua_type(L, index) != LUA_TTABLE) {
    ccl_refuse(L, index, name, "", "a list");
  }
  if (!luaL_callmeta(L, index, "__len")) {
    lua_pushnumber(L, (lua_Number)lua_rawlen(L, index));
  }
  char wanted[PHRASE_SIZE];
  if (!ccl_is_integer(L, -1, 0, (double)limit)) {
    (void)snprintf(wanted, sizeof wanted, "a length of at most %zu", limit);
    ccl_refuse(L, -1, name, "", wanted);
  }
  size_t length = (size_t)lua_tonumber(L, -1);
  if (length % width != 0) {
    (void)snprintf(wanted, sizeof wanted, "a length that is a multiple of %zu", width);
    ccl_refuse(L, -1, name, "", wanted);
  }
  lua_pop(L, 1);
  return length;
}

void ccl_refuse_element(lua_State *L, const char *name, size_t number, const char *wanted) {
  char subscript[PHRASE_SIZE];
  (void)snprintf(subscript, sizeof subscript, "[%zu]", number);
  ccl_refuse(L, -1, name, subscript, wanted);
}

double *ccl_check_numbers(lua_State *L, int index, const char *name, size_t length) {
  index = lua_absindex(L, index);
  double *numbers = lua_newuserdatauv(L, length * sizeof *numbers, 0);
  for (size_t i = 0; i < length; i++) {
    numbers[i] = lua_geti(L, index, (lua_Integer)i + 1) == LUA_TNUMBER ? lua_tonumber(L, -1) : NAN;
    if (!isfinite(numbers[i])) {
      ccl_refuse_element(L, name, i + 1, "a finite number");
    }
    lua_pop(L, 1);
  }
  return numbers;
}

uint32_t *ccl_check_indices(lua_State *L, int index, const char *name, size_t length, size_t vertex_count) {
  index = lua_absindex(L, index);
  uint32_t *indices = lua_newuserdatauv(L, length * sizeof *indices, 0);
  for (size_t i = 0; i < length; i++) {
    double number = ccl_to_number(L, -1, lua_geti(L, index, (lua_Integer)i + 1));
    if (!(number >= 1 && number <= (double)vertex_count && number == (uint32_t)number)) {
      char wanted[PHRASE_SIZE];
      (void)snprintf(wanted, sizeof wanted, "an integer from 1 to %zu", vertex_count);
      ccl_refuse_element(L, name, i + 1, wanted);
    }
    indices[i] = (uint32_t)number - 1;
    lua_pop(L, 1);
  }
  return indices;
}

void ccl_push_numbers(lua_State *L, const double *numbers, size_t length) {
  lua_createtable(L, (int)length, 0);
  for (size_t i = 0; i < length; i++) {
    lua_pushnumber(L, numbers[i]);
    lua_rawseti(L, -2, (int)i + 1);
  }
}

void ccl_push_indices(lua_State *L, const uint32_t *indices, size_t length) {
  lua_createtable(L, (int)length, 0);
  for (size_t i = 0; i < length; i++) {
    lua_pushinteger(L, (lua_Integer)indices[i] + 1);
    lua_rawseti(L, -2, (int)i + 1);
  }
}
