/* Testing data against a shape of snapshot/shape.lua. A watched mode pays for this on every tick, so a shape is first
 * compiled, and the walk then reads only what the data holds. */
#include "lua/data/shapes.h"

enum { DEEPEST = 16, SLOTS_A_LEVEL = 4, MOST_PARTS = 65536 };

/* Past these, data that no shape describes is not vouched for. It may contain itself. */
enum { DEEPEST_FREE = 32, MOST_FREE_VALUES = 1 << 20 };

static const char SHAPE_TYPE[] = "characterController.CompiledShape";

typedef struct field {
  const void *identity; /* That of its name's string. NULL in a slot that is free. */
  const char *name;
  size_t length;
  bool required;
  const struct shape *shape;
  const struct field *next; /* The record's fields are a list as well. */
} field;

typedef struct shape {
  int type;
  double limit;                      /* Of a number. */
  const struct shape *keys, *values; /* Of a map. */
  const field *first;                /* Of a record, */
  int required;                      /* which must have this many of them. */
  size_t mask;
  field slots[]; /* `mask + 1` of them, by identity. */
} shape;

/* Compiling. Each part is a userdata, which the list at `OWNED` keeps alive along with the names. */

enum { OWNED = 2 };

static size_t slot_of(const shape *record, const void *identity) {
  return (size_t)(((uint64_t)(uintptr_t)identity * 0x9E3779B97F4A7C15U) >> 40) & record->mask;
}

/* Pops a value into the list. */
static void own(lua_State *L) {
  int count = (int)lua_rawlen(L, OWNED);
  if (count == MOST_PARTS) {
    ccl_raise(L, "shape: it has more than %d parts", MOST_PARTS);
  }
  lua_rawseti(L, OWNED, count + 1);
}

static shape *new_shape(lua_State *L, int type, size_t fields) {
  size_t slots = 1;
  while (slots < 3 * fields) {
    slots *= 2;
  }
  size_t size = sizeof(shape) + slots * sizeof(field);
  shape *made = memset(lua_newuserdatauv(L, size, 0), 0, size);
  made->type = type;
  made->mask = slots - 1;
  own(L);
  return made;
}

static size_t count_fields(lua_State *L, int source, int kind) {
  size_t count = 0;
  lua_rawgeti(L, source, kind);
  if (lua_istable(L, -1)) {
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
      count++;
    }
  }
  lua_pop(L, 1);
  return count;
}

static const shape *compile(lua_State *L, int depth);

/* NOLINTNEXTLINE(misc-no-recursion): the depth is bounded. */
static void compile_fields(lua_State *L, shape *record, int kind, size_t count, int depth) {
  int source = lua_gettop(L);
  lua_rawgeti(L, source, kind);
  /* A finalizer may edit the source meanwhile, and must not overfill the slots. */
  for (lua_pushnil(L); count > 0 && lua_istable(L, -2) && lua_next(L, -2); count--) {
    field made = {.required = kind == CCL_REQUIRED, .shape = compile(L, depth + 1), .next = record->first};
    made.name = ccl_check_text(L, -1, "shape: a field's name");
    made.length = strlen(made.name);
    made.identity = lua_topointer(L, -1);
    lua_pushvalue(L, -1);
    own(L);
    size_t slot = slot_of(record, made.identity);
    while (record->slots[slot].identity) {
      slot = (slot + 1) & record->mask;
    }
    record->slots[slot] = made;
    record->first = &record->slots[slot];
    record->required += made.required;
  }
  lua_settop(L, source);
}

static shape *compile_table(lua_State *L, int depth) { // NOLINT(misc-no-recursion)
  int source = lua_gettop(L);
  size_t required = count_fields(L, source, CCL_REQUIRED);
  size_t optional = count_fields(L, source, CCL_OPTIONAL);
  shape *made = new_shape(L, LUA_TTABLE, required + optional);
  compile_fields(L, made, CCL_REQUIRED, required, depth);
  compile_fields(L, made, CCL_OPTIONAL, optional, depth);
  lua_rawgeti(L, source, CCL_KEY_TYPE);
  if (lua_toboolean(L, -1)) {
    made->keys = compile(L, depth + 1);
    lua_rawgeti(L, source, CCL_VALUES);
    made->values = compile(L, depth + 1);
  }
  lua_settop(L, source);
  return made;
}

/* Pops a shape. */
static const shape *compile(lua_State *L, int depth) { // NOLINT(misc-no-recursion)
  static const char *const NAMES[] = {"boolean", "number", "string", "table", NULL};
  static const int TYPES[] = {LUA_TBOOLEAN, LUA_TNUMBER, LUA_TSTRING, LUA_TTABLE};
  if (depth > DEEPEST) {
    ccl_raise(L, "shape: nested more than %d deep", DEEPEST);
  }
  shape *made;
  if (lua_istable(L, -1)) {
    made = compile_table(L, depth);
  } else if (lua_type(L, -1) == LUA_TNUMBER) {
    made = new_shape(L, LUA_TNUMBER, 0);
    made->limit = lua_tonumber(L, -1);
  } else {
    made = new_shape(L, TYPES[ccl_check_choice(L, lua_gettop(L), "shape", NAMES)], 0);
    made->limit = INFINITY;
  }
  lua_pop(L, 1);
  return made;
}

/* (shape): what `findMismatch` takes. */
static int compile_shape(lua_State *L) {
  lua_settop(L, 1);
  luaL_checkstack(L, DEEPEST * SLOTS_A_LEVEL + LUA_MINSTACK, NULL);
  lua_newtable(L);
  lua_pushvalue(L, 1);
  const shape *root = compile(L, 0);
  *(const shape **)lua_newuserdatauv(L, sizeof(const shape *), 1) = root;
  luaL_newmetatable(L, SHAPE_TYPE);
  lua_setmetatable(L, -2);
  lua_pushvalue(L, OWNED);
  lua_setiuservalue(L, -2, 1);
  return 1;
}

/* Testing. The value in hand is at the top of the stack, over its key and its table. A mismatch leaves them there. */

typedef struct walk {
  lua_State *L;
  const shape *lacked;
  bool plain; /* Whether all so far is surely plain data. Once it is false, nothing more is spent on that. */
  int free_values;
} walk;

static bool is_scalar(int type) {
  return type == LUA_TNUMBER || type == LUA_TSTRING || type == LUA_TBOOLEAN;
}

static bool has_metatable(lua_State *L, int table) {
  bool has = lua_getmetatable(L, table);
  if (has) {
    lua_pop(L, 1);
  }
  return has;
}

/* For the entry in hand, which has no shape. It may leave more on the stack. */
static bool is_plain_entry(walk *w, int key, int depth) { // NOLINT(misc-no-recursion): the depth is bounded.
  lua_State *L = w->L;
  int value = key + 1;
  int type = lua_type(L, value);
  if (!is_scalar(lua_type(L, key)) || ++w->free_values > MOST_FREE_VALUES) {
    return false;
  }
  if (type != LUA_TTABLE || depth == DEEPEST_FREE || has_metatable(L, value)) {
    return is_scalar(type);
  }
  for (lua_pushnil(L); lua_next(L, value); lua_settop(L, value + 1)) {
    if (!is_plain_entry(w, value + 1, depth + 1)) {
      return false;
    }
  }
  return true;
}

/* Equal strings are nearly always one object, but Lua does not promise it. */
static const field *find_field(lua_State *L, const shape *record, int key) {
  const void *identity = lua_topointer(L, key);
  for (size_t slot = slot_of(record, identity); record->slots[slot].identity; slot = (slot + 1) & record->mask) {
    if (record->slots[slot].identity == identity) {
      return &record->slots[slot];
    }
  }
  size_t length;
  const char *name = record->first && lua_type(L, key) == LUA_TSTRING ? lua_tolstring(L, key, &length) : NULL;
  for (const field *known = name ? record->first : NULL; known; known = known->next) {
    if (known->length == length && known->name[0] == name[0] && memcmp(known->name, name, length) == 0) {
      return known;
    }
  }
  return NULL;
}

static bool mismatch(walk *w, const shape *lacked) {
  w->lacked = lacked;
  return false;
}

static bool has_required_fields(walk *w, int table, const shape *record) {
  for (const field *known = record->first; known; known = known->next) {
    lua_pushlstring(w->L, known->name, known->length);
    lua_pushvalue(w->L, -1);
    lua_rawget(w->L, table);
    if (known->required && lua_isnil(w->L, -1)) {
      return mismatch(w, known->shape);
    }
    lua_settop(w->L, table);
  }
  return true;
}

static bool fits_table(walk *w, int table, const shape *wanted);

static inline bool fits(walk *w, int value, const shape *wanted) { // NOLINT(misc-no-recursion): as deep as the shape.
  int type = lua_type(w->L, value);
  if (type != wanted->type || (type == LUA_TNUMBER && !ccl_is_within(lua_tonumber(w->L, value), wanted->limit))) {
    return mismatch(w, wanted);
  }
  return type != LUA_TTABLE || fits_table(w, value, wanted);
}

static bool fits_table(walk *w, int table, const shape *wanted) { // NOLINT(misc-no-recursion)
  lua_State *L = w->L;
  w->plain = w->plain && !has_metatable(L, table);
  if (!wanted->first && !wanted->keys && !w->plain) {
    return true;
  }
  int key = table + 1;
  int required = 0;
  for (lua_pushnil(L); lua_next(L, table); lua_settop(L, key)) {
    const field *known = find_field(L, wanted, key);
    const shape *part = known ? known->shape : wanted->values;
    required += known && known->required;
    if (!part) {
      w->plain = w->plain && is_plain_entry(w, key, 0);
    } else if (!known && wanted->keys && lua_type(L, key) != wanted->keys->type) {
      lua_settop(L, key);
      lua_pushvalue(L, key);
      return mismatch(w, wanted->keys);
    } else if (!fits(w, key + 1, part)) {
      return false;
    }
  }
  return required == wanted->required || has_required_fields(w, table, wanted);
}

/* (compiled shape, value, asksIfPlain): if it fits, nil and whether it is surely plain data. Otherwise the keys that
 * lead to a part, that part, and the limit or the type that it lacks. */
static int find_mismatch(lua_State *L) {
  enum { SHAPE = 1, VALUE, ASKS_IF_PLAIN };
  const shape *const *root = luaL_testudata(L, SHAPE, SHAPE_TYPE);
  if (!root) {
    ccl_refuse(L, SHAPE, "shape", "", "a compiled shape");
  }
  walk w = {.L = L, .plain = lua_toboolean(L, ASKS_IF_PLAIN)};
  lua_settop(L, VALUE);
  luaL_checkstack(L, 2 * (DEEPEST + DEEPEST_FREE) + LUA_MINSTACK, NULL);
  if (fits(&w, VALUE, *root)) {
    lua_pushnil(L);
    lua_pushboolean(L, w.plain);
    return 2;
  }
  int part = lua_gettop(L);
  lua_newtable(L);
  for (int key = VALUE + 1, count = 1; key < part; key += 2, count++) {
    lua_pushvalue(L, key);
    lua_rawseti(L, -2, count);
  }
  lua_pushvalue(L, part);
  if (w.lacked->type == LUA_TNUMBER && isfinite(w.lacked->limit)) {
    lua_pushnumber(L, w.lacked->limit);
  } else {
    lua_pushstring(L, lua_typename(L, w.lacked->type));
  }
  return 3;
}

const luaL_Reg ccl_mismatch_functions[] = {
    {"compileShape", compile_shape}, {"findMismatch", find_mismatch}, {NULL, NULL}};
