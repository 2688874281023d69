/* The shapes of snapshot/shape.lua. */
#ifndef CCL_SHAPES_H
#define CCL_SHAPES_H

#include <string.h>

#include "lua/arguments.h"

/** A table that is a shape has these items, each false where it does not apply. Only a saved state's has the last. */
enum { CCL_REQUIRED = 1, CCL_OPTIONAL, CCL_KEY_TYPE, CCL_VALUES, CCL_REQUIRED_COUNT };

/** A limit is negative for an integer. */
static inline bool ccl_is_within(double number, double limit) {
  return fabs(number) <= fabs(limit);
}

/** For a shape that is a limit or a type's name. */
static inline bool ccl_fits_simple_shape(lua_State *L, int value, int shape) {
  int type = lua_type(L, value);
  switch (lua_type(L, shape)) {
  case LUA_TNUMBER:
    return type == LUA_TNUMBER && ccl_is_within(lua_tonumber(L, value), lua_tonumber(L, shape));
  case LUA_TSTRING:
    return strcmp(lua_typename(L, type), lua_tostring(L, shape)) == 0;
  default:
    return false;
  }
}

#endif
