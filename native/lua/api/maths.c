/* The functions that give the same bits everywhere. They take their arguments as those of Lua's `math` do. */
#include "lua/api/maths.h"

#include "character_controller/maths.h"
#include "lua/arguments.h"

/* Unlike the rest of the API it takes infinities, NaNs and numeric strings. */
static double check_operand(lua_State *L, int index, const char *name) {
  if (!lua_isnumber(L, index)) {
    ccl_refuse(L, index, name, "", "a number");
  }
  return lua_tonumber(L, index);
}

static int give(lua_State *L, double result) {
  lua_pushnumber(L, result);
  return 1;
}

static int apply_to_two(lua_State *L, double (*function)(double, double), const char *first_name,
                        const char *second_name) {
  double first = check_operand(L, 1, first_name);
  return give(L, function(first, check_operand(L, 2, second_name)));
}

static int math_sin(lua_State *L) {
  return give(L, cc_sin(check_operand(L, 1, "x")));
}

static int math_cos(lua_State *L) {
  return give(L, cc_cos(check_operand(L, 1, "x")));
}

static int math_tan(lua_State *L) {
  return give(L, cc_tan(check_operand(L, 1, "x")));
}

static int math_asin(lua_State *L) {
  return give(L, cc_asin(check_operand(L, 1, "x")));
}

static int math_acos(lua_State *L) {
  return give(L, cc_acos(check_operand(L, 1, "x")));
}

static int math_exp(lua_State *L) {
  return give(L, cc_exp(check_operand(L, 1, "x")));
}

static int math_atan2(lua_State *L) {
  return apply_to_two(L, cc_atan2, "y", "x");
}

static int math_pow(lua_State *L) {
  return apply_to_two(L, cc_pow, "x", "y");
}

/* Other languages' takes any number of parts, so ignoring a third would give a wrong length. */
static int math_hypot(lua_State *L) {
  if (!lua_isnoneornil(L, 3)) {
    ccl_refuse(L, 3, "z", "", "no third part");
  }
  return apply_to_two(L, cc_hypot, "x", "y");
}

static int math_atan(lua_State *L) {
  return lua_isnoneornil(L, 2) ? give(L, cc_atan(check_operand(L, 1, "y"))) : apply_to_two(L, cc_atan2, "y", "x");
}

static int math_log(lua_State *L) {
  return lua_isnoneornil(L, 2) ? give(L, cc_log(check_operand(L, 1, "x"))) : apply_to_two(L, cc_log_base, "x", "base");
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
