/* Testing data against a shape of snapshot/shape.lua. In Lua this took longer than the rest of a restore. */
#include "lua/data/shapes.h"

enum { DEEPEST = 16, SLOTS_A_LEVEL = 8 };

typedef struct walk {
  lua_State *L;
  int keys[DEEPEST]; /* The way to the value in hand, as places on the stack. */
  int depth;
  int value, shape; /* What did not fit. A failure leaves the stack as it is. */
} walk;

static bool fits(walk *w, int value, int shape);

static bool fits_at(walk *w, int key, int value, int shape) { // NOLINT(misc-no-recursion): the depth is bounded.
  if (w->depth == DEEPEST) {
    ccl_raise(w->L, "shape: nested more than %d deep", DEEPEST);
  }
  w->keys[w->depth++] = key;
  bool fitted = fits(w, value, shape);
  w->depth -= fitted;
  return fitted;
}

static bool fits_fields(walk *w, int table, int shape, int kind) { // NOLINT(misc-no-recursion)
  lua_State *L = w->L;
  int fields = lua_gettop(L) + 1;
  lua_rawgeti(L, shape, kind);
  if (lua_istable(L, fields)) {
    for (lua_pushnil(L); lua_next(L, fields); lua_settop(L, fields + 1)) {
      lua_pushvalue(L, fields + 1);
      lua_rawget(L, table);
      if (!(kind == CCL_OPTIONAL && lua_isnil(L, -1)) && !fits_at(w, fields + 1, fields + 3, fields + 2)) {
        return false;
      }
    }
  }
  lua_settop(L, fields - 1);
  return true;
}

static bool fits_map(walk *w, int table, int shape) { // NOLINT(misc-no-recursion)
  lua_State *L = w->L;
  int key_type = lua_gettop(L) + 1;
  int key = key_type + 2;
  lua_rawgeti(L, shape, CCL_KEY_TYPE);
  if (lua_toboolean(L, key_type)) {
    lua_rawgeti(L, shape, CCL_VALUES);
    for (lua_pushnil(L); lua_next(L, table); lua_settop(L, key)) {
      if (!fits_at(w, key, key, key_type) || !fits_at(w, key, key + 1, key_type + 1)) {
        return false;
      }
    }
  }
  lua_settop(L, key_type - 1);
  return true;
}

static bool fits(walk *w, int value, int shape) { // NOLINT(misc-no-recursion)
  lua_State *L = w->L;
  w->value = value;
  w->shape = shape;
  if (!lua_istable(L, shape)) {
    return ccl_fits_simple_shape(L, value, shape);
  }
  return lua_istable(L, value) && fits_fields(w, value, shape, CCL_REQUIRED) &&
         fits_fields(w, value, shape, CCL_OPTIONAL) && fits_map(w, value, shape);
}

/* (value, shape): nothing if it fits. Otherwise the keys that lead to a part, that part, and the shape it lacks. */
static int find_mismatch(lua_State *L) {
  lua_settop(L, 2);
  luaL_checkstack(L, DEEPEST * SLOTS_A_LEVEL + LUA_MINSTACK, NULL);
  walk w = {.L = L};
  if (fits(&w, 1, 2)) {
    return 0;
  }
  lua_createtable(L, w.depth, 0);
  for (int i = 0; i < w.depth; i++) {
    lua_pushvalue(L, w.keys[i]);
    lua_rawseti(L, -2, i + 1);
  }
  lua_pushvalue(L, w.value);
  lua_pushvalue(L, w.shape);
  return 3;
}

const luaL_Reg ccl_mismatch_functions[] = {{"findMismatch", find_mismatch}, {NULL, NULL}};
