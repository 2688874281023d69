/* Testing data against a shape of snapshot/shape.lua. A watched mode pays for this on every tick, so a shape is first
 * compiled. Its fields' names then wait on the stack of a coroutine that never runs, which is the quickest place to
 * push a key from, and the test takes place there. */
#include "lua/data/shapes.h"

enum { DEEPEST = 16, SLOTS_A_LEVEL = 4, MOST_PARTS = 65536, MOST_NAMES = 2048 };

typedef struct field {
  int name; /* Its place on the coroutine's stack. */
  bool required;
  const struct shape *shape;
} field;

/* A table may be both a record and a map, and must then fit both. */
typedef struct shape {
  int type;
  double limit;                      /* Of a number. */
  const struct shape *keys, *values; /* Of a map. */
  size_t count;                      /* Of a record's fields. */
  field fields[];
} shape;

typedef struct compiled {
  const shape *root;
  lua_State *names;
  int name_count;
} compiled;

/* Compiling. Each part is a userdata, which the list at `OWNED` keeps alive along with the coroutine. */

enum { OWNED = 2, NAMES };

/* Pops a value into the list. */
static void own(lua_State *L) {
  int count = (int)lua_rawlen(L, OWNED);
  if (count == MOST_PARTS) {
    ccl_raise(L, "shape: it has more than %d parts", MOST_PARTS);
  }
  lua_rawseti(L, OWNED, count + 1);
}

static shape *new_shape(lua_State *L, int type, size_t fields) {
  size_t size = sizeof(shape) + fields * sizeof(field);
  shape *made = memset(lua_newuserdatauv(L, size, 0), 0, size);
  made->type = type;
  own(L);
  return made;
}

/* Returns the place that it gives to the name at the top of the stack. */
static int add_name(lua_State *L) {
  lua_State *names = lua_tothread(L, NAMES);
  ccl_check_text(L, -1, "shape: a field's name");
  if (lua_gettop(names) == MOST_NAMES || !lua_checkstack(names, 1)) {
    ccl_raise(L, "shape: it has too many fields");
  }
  lua_pushvalue(L, -1);
  lua_xmove(L, names, 1);
  return lua_gettop(names);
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
  /* A finalizer may edit the source meanwhile, and must not overfill the record. */
  for (lua_pushnil(L); count > 0 && lua_istable(L, -2) && lua_next(L, -2); count--) {
    field *made = &record->fields[record->count++];
    made->required = kind == CCL_REQUIRED;
    made->shape = compile(L, depth + 1);
    made->name = add_name(L);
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
  static const char *const TYPE_NAMES[] = {"boolean", "number", "string", "table", NULL};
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
    made = new_shape(L, TYPES[ccl_check_choice(L, lua_gettop(L), "shape", TYPE_NAMES)], 0);
    made->limit = INFINITY;
  }
  lua_pop(L, 1);
  return made;
}

/* Testing. The value in hand is at the top of the coroutine's stack, and a mismatch leaves it there. */

typedef struct walk {
  lua_State *L;
  const shape *lacked;
  int keys[DEEPEST]; /* The places of those that lead to a mismatch, from the last to the first. */
  int key_count;
} walk;

_Static_assert(DEEPEST + 4 <= LUA_MINSTACK, "a mismatch and its keys must fit the stack that C is given");

static bool mismatch_under(walk *w, int key) {
  w->keys[w->key_count++] = key;
  return false;
}

static bool fits_table(walk *w, int table, const shape *wanted);

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the shape. */
static inline bool fits(walk *w, int value, int type, const shape *wanted) {
  if (type != wanted->type || (type == LUA_TNUMBER && !ccl_is_within(lua_tonumber(w->L, value), wanted->limit))) {
    w->lacked = wanted;
    return false;
  }
  return type != LUA_TTABLE || fits_table(w, value, wanted);
}

static bool fits_map(walk *w, int table, const shape *map) { // NOLINT(misc-no-recursion)
  lua_State *L = w->L;
  int key = table + 1;
  for (lua_pushnil(L); lua_next(L, table); lua_settop(L, key)) {
    if (lua_type(L, key) != map->keys->type) {
      lua_settop(L, key);
      w->lacked = map->keys;
      return mismatch_under(w, key);
    }
    if (!fits(w, key + 1, lua_type(L, key + 1), map->values)) {
      return mismatch_under(w, key);
    }
  }
  return true;
}

/* To look a field up costs half as much as to meet it in `lua_next`. The values are popped all at once. */
static bool fits_record(walk *w, int table, const shape *record) { // NOLINT(misc-no-recursion)
  lua_State *L = w->L;
  int value = table;
  for (const field *part = record->fields, *end = part + record->count; part < end; part++) {
    lua_pushvalue(L, part->name);
    int type = lua_rawget(L, table);
    value++;
    if ((type != LUA_TNIL || part->required) && !fits(w, value, type, part->shape)) {
      return mismatch_under(w, part->name);
    }
  }
  lua_settop(L, table);
  return true;
}

static bool fits_table(walk *w, int table, const shape *wanted) { // NOLINT(misc-no-recursion)
  return (wanted->count == 0 || fits_record(w, table, wanted)) && (!wanted->keys || fits_map(w, table, wanted));
}

/* Moves what the walk has found to `L` before anything is allocated, as a finalizer may test the same shape. */
static int return_mismatch(lua_State *L, const walk *w, int name_count) {
  int part = lua_gettop(L) + 1;
  for (int i = 0; i < w->key_count; i++) {
    lua_pushvalue(w->L, w->keys[i]);
  }
  lua_xmove(w->L, L, 1 + w->key_count);
  lua_settop(w->L, name_count);
  lua_newtable(L);
  for (int i = 1; i <= w->key_count; i++) {
    lua_pushvalue(L, part + 1 + w->key_count - i);
    lua_rawseti(L, -2, i);
  }
  lua_pushvalue(L, part);
  if (w->lacked->type == LUA_TNUMBER && isfinite(w->lacked->limit)) {
    lua_pushnumber(L, w->lacked->limit);
  } else {
    lua_pushstring(L, lua_typename(L, w->lacked->type));
  }
  return 3;
}

/* (value): nothing if it fits. Otherwise the keys that lead to a part, that part, and the limit or the type that it
 * lacks. */
static int find_mismatch(lua_State *L) {
  const compiled *self = lua_touserdata(L, lua_upvalueindex(1));
  if (!lua_checkstack(self->names, self->name_count + DEEPEST * SLOTS_A_LEVEL)) {
    ccl_raise(L, "not enough memory");
  }
  lua_settop(L, 1);
  int type = lua_type(L, 1);
  lua_xmove(L, self->names, 1);
  walk w = {.L = self->names};
  if (!fits(&w, self->name_count + 1, type, self->root)) {
    return return_mismatch(L, &w, self->name_count);
  }
  lua_settop(self->names, self->name_count);
  return 0;
}

/* (shape): its `findMismatch`. */
static int compile_shape(lua_State *L) {
  lua_settop(L, 1);
  luaL_checkstack(L, DEEPEST * SLOTS_A_LEVEL + LUA_MINSTACK, NULL);
  lua_newtable(L);
  lua_State *names = lua_newthread(L);
  lua_pushvalue(L, NAMES);
  own(L);
  lua_pushvalue(L, 1);
  const shape *root = compile(L, 0);
  *(compiled *)lua_newuserdatauv(L, sizeof(compiled), 0) = (compiled){root, names, lua_gettop(names)};
  lua_pushvalue(L, OWNED);
  lua_pushcclosure(L, find_mismatch, 2);
  return 1;
}

const luaL_Reg ccl_mismatch_functions[] = {{"compileShape", compile_shape}, {NULL, NULL}};
