/* The functions that give the same bits everywhere. They take their arguments as those of Lua's `math` do. */
#include "lua/api/maths.h"

#include "character_controller/maths.h"

static int give(lua_State *L, double result) {
  lua_pushnumber(L, result);
  return 1;
}

static int apply_to_two(lua_State *L, double (*function)(double, double)) {
  double first = luaL_checknumber(L, 1);
  return give(L, function(first, luaL_checknumber(L, 2)));
}

static int math_sin(lua_State *L) {
  return give(L, cc_sin(luaL_checknumber(L, 1)));
}

static int math_cos(lua_State *L) {
  return give(L, cc_cos(luaL_checknumber(L, 1)));
}

static int math_tan(lua_State *L) {
  return give(L, cc_tan(luaL_checknumber(L, 1)));
}

static int math_asin(lua_State *L) {
  return give(L, cc_asin(luaL_checknumber(L, 1)));
}

static int math_acos(lua_State *L) {
  return give(L, cc_acos(luaL_checknumber(L, 1)));
}

static int math_exp(lua_State *L) {
  return give(L, cc_exp(luaL_checknumber(L, 1)));
}

static int math_atan2(lua_State *L) {
  return apply_to_two(L, cc_atan2);
}

static int math_pow(lua_State *L) {
  return apply_to_two(L, cc_pow);
}

static int math_hypot(lua_State *L) {
  return apply_to_two(L, cc_hypot);
}

static int math_atan(lua_State *L) {
  return lua_isnoneornil(L, 2) ? give(L, cc_atan(luaL_checknumber(L, 1))) : apply_to_two(L, cc_atan2);
}

static int math_log(lua_State *L) {
  return lua_isnoneornil(L, 2) ? give(L, cc_log(luaL_checknumber(L, 1))) : apply_to_two(L, cc_log_base);
}

void ccl_set_maths(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"sin", math_sin},     {"cos", math_cos},     {"tan", math_tan},
                                       {"asin", math_asin},   {"acos", math_acos},   {"atan", math_atan},
                                       {"atan2", math_atan2}, {"exp", math_exp},     {"log", math_log},
                                       {"pow", math_pow},     {"hypot", math_hypot}, {NULL, NULL}};
  for (const luaL_Reg *function = FUNCTIONS; function->name; function++) {
    lua_pushcfunction(L, function->func);
    lua_setfield(L, -2, function->name);
  }
}
