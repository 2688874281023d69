/* One number that stands for many values, so that a change in any of them shows with no copy kept. It depends on the
 * order of a table's keys, so it may differ for equal tables, and is never part of a result. */
#include "lua/api/world.h"
#include "world/error.h"
#include "world/store.h"

#include <string.h>

/* Data beyond these has no digest. They also end the walk of a table that holds itself. */
enum { DEEPEST = 8, MOST_FIELDS = 1000 };

/* What a value is, beside Lua's own types. */
enum { INTEGER = 16, END_OF_TABLE };

typedef struct digest {
  uint64_t sum;
  int fields_left;
} digest;

static inline void add_word(digest *d, int kind, uint64_t word) {
  uint64_t mixed = (d->sum ^ word) * UINT64_C(0x9E3779B97F4A7C15);
  d->sum = ((mixed ^ (mixed >> 32)) + (uint64_t)kind) * UINT64_C(0xD6E8FEB86659FD93);
}

/* A zero's sign counts, and so does whether Lua 5.4 has it as an integer. */
static inline void add_number(lua_State *L, int index, digest *d) {
#if LUA_VERSION_NUM > 501
  if (lua_isinteger(L, index)) {
    add_word(d, INTEGER, (uint64_t)lua_tointeger(L, index));
    return;
  }
#endif
  double number = lua_tonumber(L, index);
  uint64_t bits = 0;
  memcpy(&bits, &number, sizeof bits);
  add_word(d, LUA_TNUMBER, bits);
}

static void add_string(lua_State *L, int index, digest *d) {
  size_t length = 0;
  const char *text = lua_tolstring(L, index, &length);
  uint64_t word = length;
  for (; length >= sizeof word; length -= sizeof word, text += sizeof word) {
    add_word(d, LUA_TSTRING, word);
    memcpy(&word, text, sizeof word);
  }
  add_word(d, LUA_TSTRING, word);
  for (word = 0; length > 0; length--) {
    word = word << 8 | (unsigned char)text[length - 1];
  }
  add_word(d, LUA_TSTRING, word);
}

static bool add_table(lua_State *L, int table, int depth, digest *d);

static inline bool add_value(lua_State *L, int index, int depth, digest *d) { // NOLINT(misc-no-recursion)
  int type = lua_type(L, index);
  if (type == LUA_TNUMBER) {
    add_number(L, index, d);
  } else if (type == LUA_TNIL) {
    add_word(d, type, 0);
  } else if (type == LUA_TBOOLEAN) {
    add_word(d, type, (uint64_t)lua_toboolean(L, index));
  } else if (type == LUA_TSTRING) {
    add_string(L, index, d);
  } else {
    return type == LUA_TTABLE && add_table(L, index > 0 ? index : lua_gettop(L) + index + 1, depth + 1, d);
  }
  return true;
}

static bool add_table(lua_State *L, int table, int depth, digest *d) { // NOLINT(misc-no-recursion)
  if (depth > DEEPEST || lua_getmetatable(L, table)) {
    return false;
  }
  add_word(d, LUA_TTABLE, 0);
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
    if (--d->fields_left < 0 || !add_value(L, -2, depth, d) || !add_value(L, -1, depth, d)) {
      return false;
    }
  }
  add_word(d, END_OF_TABLE, 0);
  return true;
}

/* Of `seed` and the arguments from `first` on: a whole number of 53 bits, or false unless they are plain data. */
static int return_digest(lua_State *L, uint64_t seed, int first) {
  _Static_assert(2 * DEEPEST + 2 <= LUA_MINSTACK, "a key and a value for each table, a metatable and the result");
  digest d = {.sum = 1, .fields_left = MOST_FIELDS};
  add_word(&d, INTEGER, seed);
  for (int i = first, count = lua_gettop(L); i <= count; i++) {
    if (!add_value(L, i, 0, &d)) {
      lua_pushboolean(L, false);
      return 1;
    }
  }
  lua_pushnumber(L, (double)(int64_t)(d.sum >> 11));
  return 1;
}

/* (...) */
static int digest_values(lua_State *L) {
  return return_digest(L, 0, 1);
}

/* (world, id, reach, ...) */
static int digest_with_vicinity(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  double reach = ccl_check_number(L, 3, "reach");
  cc_error error;
  ccl_check_call(L, cc_check_range("reach", reach, 0, CC_MAX_COORDINATE, &error), &error);
  const cc_body *body = ccl_find_body(L, handle);
  return return_digest(L, cc_vicinity_stamp(handle->world, body && body->character ? body : NULL, reach), 4);
}

const luaL_Reg ccl_digest_functions[] = {
    {"digest", digest_values}, {"digestWithVicinity", digest_with_vicinity}, {NULL, NULL}};
