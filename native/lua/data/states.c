/* Between a state's tables and the nodes of packing.h. */
#include "lua/data/packing.h"
#include "lua/data/shapes.h"

enum { SUBJECT = 1, BASE, DT, WORDS, SHAPE, PRESENT, ROOM };
enum { USUAL_NODES = 256, USUAL_BYTES = 16384, GROWTH = 4, SLOTS_A_LEVEL = 6 };

#define MOST_EXACT ((uint64_t)1 << 53)

/* What a call reads from its arguments, and why it failed. */
typedef struct job {
  lua_State *L;
  ccl_room room;
  double dt;
  uint64_t words;
  ccl_base base;
  bool has_base;
  bool fits;     /* Whether what has been made so far has its shape. */
  ccl_base read; /* The result of unpacking, */
  size_t size;   /* and of packing. */
  const char *culprit, *problem;
} job;

static ccl_value read_string(const job *j, int index) {
  lua_State *L = j->L;
  lua_pushvalue(L, index);
  lua_rawget(L, WORDS);
  ccl_value value = {.kind = CCL_WORD, .bits = (uint64_t)lua_tointeger(L, -1)};
  lua_pop(L, 1);
  if (value.bits == 0 || value.bits > j->words) {
    size_t length;
    value.text = lua_tolstring(L, index, &length);
    value.kind = CCL_STRING;
    value.bits = length;
  }
  return value;
}

/* LuaJIT has no integers, so Lua 5.4's are written as doubles too where those can hold them. */
static ccl_value read_number(lua_State *L, int index) {
  double number = lua_tonumber(L, index);
#if LUA_VERSION_NUM > 501
  if (lua_isinteger(L, index) && (uint64_t)lua_tointeger(L, index) + MOST_EXACT > 2 * MOST_EXACT) {
    return (ccl_value){.kind = CCL_INTEGER, .bits = (uint64_t)lua_tointeger(L, index)};
  }
#endif
  return (ccl_value){.kind = CCL_DOUBLE, .bits = cc_bits_of(number)};
}

static ccl_node *merge(ccl_node *a, ccl_node *b) {
  ccl_node *first = NULL;
  ccl_node **link = &first;
  while (a && b) {
    ccl_node **lower = ccl_compare_scalars(&a->key, &b->key) < 0 ? &a : &b;
    *link = *lower;
    link = &(*lower)->next;
    *lower = *link;
  }
  *link = a ? a : b;
  return first;
}

/* Takes `count` nodes, at least one, off a list, and returns them in order. */
static ccl_node *take_sorted(ccl_node **list, size_t count) { // NOLINT(misc-no-recursion): it halves the count.
  if (count > 1) {
    ccl_node *half = take_sorted(list, count / 2);
    return merge(half, take_sorted(list, count - count / 2));
  }
  ccl_node *node = *list;
  *list = node->next;
  node->next = NULL;
  return node;
}

static bool read_value(job *j, int index, int depth, ccl_value *value);

/* Nothing here allocates, so no finalizer can change a table or free a string that a node points to. */
static bool read_table(job *j, int table, int depth, ccl_value *value) { // NOLINT(misc-no-recursion): it is bounded.
  lua_State *L = j->L;
  if (depth > CCL_STATE_DEPTH || lua_getmetatable(L, table)) {
    return false;
  }
  ccl_node *list = NULL;
  size_t count = 0;
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1), count++) {
    ccl_node *node = ccl_new_node(&j->room);
    /* At the greatest depth a table is refused, as it must be for a key. */
    if (!node || !read_value(j, table + 1, CCL_STATE_DEPTH, &node->key) ||
        !read_value(j, table + 2, depth, &node->value)) {
      return false;
    }
    node->next = list;
    list = node;
  }
  *value = (ccl_value){.kind = CCL_TABLE, .entries = count > 0 ? take_sorted(&list, count) : NULL};
  return true;
}

static bool read_value(job *j, int index, int depth, ccl_value *value) { // NOLINT(misc-no-recursion)
  switch (lua_type(j->L, index)) {
  case LUA_TBOOLEAN:
    *value = (ccl_value){.kind = CCL_BOOLEAN, .bits = (uint64_t)lua_toboolean(j->L, index)};
    return true;
  case LUA_TNUMBER:
    *value = read_number(j->L, index);
    return true;
  case LUA_TSTRING:
    *value = read_string(j, index);
    return true;
  case LUA_TTABLE:
    return read_table(j, index, depth + 1, value);
  default:
    return false;
  }
}

static const unsigned char *bytes_at(lua_State *L, int index, size_t *size) {
  return (const unsigned char *)lua_tolstring(L, index, size);
}

static bool is_difference(lua_State *L, int index) {
  size_t size;
  return *bytes_at(L, index, &size) == CCL_STATE_DIFFERENCE; /* Even an empty string has its closing zero. */
}

static bool unpack_argument(job *j, int index, ccl_base *read) {
  size_t size;
  const unsigned char *bytes = bytes_at(j->L, index, &size);
  j->culprit = index == BASE ? "base" : "bytes";
  j->problem = ccl_unpack(&j->room, bytes, size, j->has_base ? &j->base : NULL, j->dt, j->words, read);
  return !j->problem;
}

/* The base has as many nodes to itself as the state, so that whatever can be saved can be a base. */
static bool read_base(job *j) {
  if (is_difference(j->L, BASE)) {
    j->culprit = "base";
    j->problem = "expected a whole state, got a difference";
    return false;
  }
  j->has_base = unpack_argument(j, BASE, &j->base);
  j->room.node_capacity += j->room.node_count;
  return j->has_base;
}

static bool try_packing(job *j) {
  if (!lua_isnil(j->L, BASE) && !read_base(j)) {
    return false;
  }
  ccl_value root;
  lua_pushvalue(j->L, SUBJECT);
  bool is_plain = read_table(j, ROOM + 1, 1, &root);
  j->size = is_plain ? ccl_pack(&j->room, root.entries, j->has_base ? &j->base : NULL, j->dt) : 0;
  j->culprit = "state";
  j->problem = j->room.exhausted ? "too much data: the limits are 16,384 values and 1 MiB" : NULL;
  return j->size > 0;
}

static bool try_unpacking(job *j) {
  bool needs_base = is_difference(j->L, SUBJECT) && !lua_isnil(j->L, BASE);
  return (!needs_base || read_base(j)) && unpack_argument(j, SUBJECT, &j->read);
}

/* The room of nearly every state, which makes no garbage. */
typedef struct usual_room {
  ccl_node nodes[2 * USUAL_NODES];
  unsigned char bytes[USUAL_BYTES];
} usual_room;

_Static_assert(CCL_STATE_VALUES / USUAL_NODES == CCL_STATE_BYTES / USUAL_BYTES, "both reach their limits together");

/* Runs `attempt` with more room until that is enough. After a failure the call's three results are on the stack. */
static bool run(job *j, usual_room *usual, bool attempt(job *)) {
  lua_State *L = j->L;
  j->dt = ccl_check_number(L, DT, "dt");
  ccl_check_table(L, WORDS, "words");
  j->words = lua_rawlen(L, WORDS);
  if (!lua_isnoneornil(L, BASE) && lua_type(L, BASE) != LUA_TSTRING) {
    ccl_refuse(L, BASE, "base", "", "a string");
  }
  luaL_checkstack(L, ROOM + SLOTS_A_LEVEL * CCL_STATE_DEPTH + LUA_MINSTACK, NULL);
  lua_settop(L, ROOM);
  j->room = (ccl_room){usual->nodes, usual->bytes, .node_capacity = USUAL_NODES, .byte_capacity = USUAL_BYTES};
  for (size_t scale = GROWTH; !attempt(j); scale *= GROWTH) {
    lua_settop(L, ROOM);
    if (!j->room.exhausted || scale * USUAL_NODES > CCL_STATE_VALUES) {
      lua_pushnil(L);
      lua_pushstring(L, j->problem);
      lua_pushstring(L, j->culprit);
      return false;
    }
    ccl_node *nodes = lua_newuserdatauv(L, scale * sizeof *usual, 0);
    lua_replace(L, ROOM);
    j->has_base = false;
    j->room = (ccl_room){nodes, (unsigned char *)(nodes + 2 * scale * USUAL_NODES),
                         .node_capacity = scale * USUAL_NODES, .byte_capacity = scale * USUAL_BYTES};
  }
  return true;
}

/* (saved, base, dt, words): the bytes. Or nil, a message and what it is about; the message is nil if the data is not
 * plain. */
static int pack_state(lua_State *L) {
  ccl_check_table(L, SUBJECT, "saved");
  usual_room usual;
  job j = {.L = L};
  if (!run(&j, &usual, try_packing)) {
    return 3;
  }
  lua_pushlstring(L, (const char *)j.room.bytes, j.size);
  return 1;
}

static bool is_whole(const ccl_value *value) {
  double number = cc_double_of(value->bits);
  return LUA_VERSION_NUM > 501 && value->kind == CCL_DOUBLE && fabs(number) <= MOST_EXACT &&
         number == (double)(int64_t)number && value->bits != cc_bits_of(-0.0);
}

static void push_scalar(lua_State *L, const ccl_value *value) {
  if (value->kind == CCL_WORD) {
    lua_rawgeti(L, WORDS, (int)value->bits);
  } else if (value->kind == CCL_STRING) {
    lua_pushlstring(L, value->text, (size_t)value->bits);
  } else if (value->kind == CCL_BOOLEAN) {
    lua_pushboolean(L, value->bits != 0);
  } else if (value->kind == CCL_DOUBLE) {
    lua_pushnumber(L, cc_double_of(value->bits));
  } else {
    int64_t integer;
    memcpy(&integer, &value->bits, sizeof integer);
#if LUA_VERSION_NUM > 501
    lua_pushinteger(L, integer);
#else
    lua_pushnumber(L, (double)integer);
#endif
  }
}

/* Pushes `table[key]`, or nil if that is no table, and returns its type. */
static int push_field(lua_State *L, int table, int key) {
  if (!lua_istable(L, table)) {
    lua_pushnil(L);
    return LUA_TNIL;
  }
  lua_pushvalue(L, key);
  return lua_rawget(L, table);
}

/* The bytes cannot tell 1 from 1.0, or LuaJIT's would differ from Lua 5.4's. So a whole number that no shape knows is
 * of the type of the one that it replaces, or else an integer unless it is part of a vector. */
static bool seems_integer(lua_State *L, int key, int present) {
#if LUA_VERSION_NUM > 501
  bool is_known = push_field(L, present, key) == LUA_TNUMBER;
  bool is_integer = lua_isinteger(L, -1);
  lua_pop(L, 1);
  if (is_known) {
    return is_integer;
  }
#else
  (void)present;
#endif
  return !lua_rawequal(L, key, lua_upvalueindex(CCL_KEY_X)) && !lua_rawequal(L, key, lua_upvalueindex(CCL_KEY_Y)) &&
         !lua_rawequal(L, key, lua_upvalueindex(CCL_KEY_Z));
}

/* The places on the stack, after a table's shape, while it is made. */
enum { REPLACED = 1, REQUIRED, MADE, KEY, PART };

/* Pushes the shape of the entry in hand, or something false, and returns its type. */
static int push_part(job *j, int shape, int *required) {
  lua_State *L = j->L;
  int type = push_field(L, shape + REQUIRED, shape + KEY);
  if (type != LUA_TNIL || !lua_istable(L, shape)) {
    *required += type != LUA_TNIL;
    return type;
  }
  lua_rawgeti(L, shape, CCL_KEY_TYPE);
  j->fits = j->fits && (!lua_toboolean(L, -1) || ccl_fits_simple_shape(L, shape + KEY, -1));
  lua_rawgeti(L, shape, CCL_OPTIONAL);
  if (push_field(L, shape + PART + 2, shape + KEY) == LUA_TNIL) {
    lua_rawgeti(L, shape, CCL_VALUES);
  }
  lua_replace(L, shape + PART);
  lua_settop(L, shape + PART);
  return lua_type(L, -1);
}

/* Puts a value in the place of its shape, which is of this `type`. */
static void replace_part(job *j, int shape, int type, const ccl_value *value) {
  lua_State *L = j->L;
  double number = cc_double_of(value->bits);
  bool is_limited = type == LUA_TNUMBER && value->kind == CCL_DOUBLE;
  double limit = is_limited ? lua_tonumber(L, -1) : 0;
  if (is_whole(value) && (is_limited ? limit < 0 : seems_integer(L, shape + KEY, shape + REPLACED))) {
    lua_pushinteger(L, (lua_Integer)number);
  } else {
    push_scalar(L, value);
  }
  if (is_limited ? !ccl_is_within(number, limit) : lua_toboolean(L, -2) && !ccl_fits_simple_shape(L, -1, -2)) {
    j->fits = false;
  }
  lua_replace(L, shape + PART);
}

static void push_room_for(lua_State *L, const ccl_node *entries) {
  int count = 0;
  int items = 0;
  for (; entries; entries = entries->next) {
    count++;
    items += entries->key.kind == CCL_DOUBLE && cc_double_of(entries->key.bits) == items + 1;
  }
  lua_createtable(L, items, count - items);
}

/* A shape and the table that is replaced, either of which may be nil, are at the top of the stack. The new table takes
 * their place. It is held against the shape as it is made, since `findMismatch` would take as long again. */
static void make_table(job *j, const ccl_node *entries) { // NOLINT(misc-no-recursion)
  lua_State *L = j->L;
  int shape = lua_gettop(L) - REPLACED;
  bool has_shape = lua_istable(L, shape);
  if (has_shape) {
    lua_rawgeti(L, shape, CCL_REQUIRED);
  } else {
    lua_pushnil(L);
  }
  push_room_for(L, entries);
  int required = 0;
  for (; entries; entries = entries->next) {
    push_scalar(L, &entries->key);
    int type = push_part(j, shape, &required);
    if (entries->value.kind == CCL_TABLE) {
      push_field(L, shape + REPLACED, shape + KEY);
      make_table(j, entries->value.entries);
    } else {
      replace_part(j, shape, type, &entries->value);
    }
    lua_rawset(L, shape + MADE);
  }
  if (has_shape) {
    lua_rawgeti(L, shape, CCL_REQUIRED_COUNT);
    j->fits = j->fits && lua_tonumber(L, -1) == required;
  } else if (lua_toboolean(L, shape)) {
    j->fits = j->fits && ccl_fits_simple_shape(L, shape + MADE, shape);
  }
  lua_settop(L, shape + MADE);
  lua_replace(L, shape);
  lua_settop(L, shape);
}

/* (bytes, base, dt, words, shape, present): the table, and whether it has the shape. Or two nils, a message and what
 * it is about. `present` only tells integers from floats. */
static int unpack_state(lua_State *L) {
  if (lua_type(L, SUBJECT) != LUA_TSTRING) {
    ccl_refuse(L, SUBJECT, "bytes", "", "a string");
  }
  usual_room usual;
  job j = {.L = L, .fits = true};
  if (!run(&j, &usual, try_unpacking)) {
    lua_pushnil(L);
    lua_insert(L, -3);
    return 4;
  }
  lua_pushvalue(L, SHAPE);
  lua_pushvalue(L, PRESENT);
  make_table(&j, j.read.entries);
  lua_pushboolean(L, j.fits);
  return 2;
}

const luaL_Reg ccl_state_functions[] = {{"packState", pack_state}, {"unpackState", unpack_state}, {NULL, NULL}};
