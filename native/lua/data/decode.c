/* Reading the format of codec.h from any bytes, hashing them, and putting what was read in place. */
#include "lua/data/codec.h"
#include "world/store.h"

#include <stdio.h>

/* A count is believed only this far before the values have been seen. */
enum { MOST_PREALLOCATED = 256 };

typedef struct reader {
  lua_State *L;
  const unsigned char *at, *end;
  const char *problem;
} reader;

static bool refuse(reader *r, const char *problem) {
  r->problem = problem;
  return false;
}

static bool has(reader *r, uint64_t size) {
  return size <= (uint64_t)(r->end - r->at) || refuse(r, "the data is cut short");
}

static bool get_varint(reader *r, uint64_t *n) {
  size_t size = cc_read_varint(r->at, (size_t)(r->end - r->at), n);
  r->at += size;
  return size > 0 || (has(r, CC_LONGEST_VARINT) && refuse(r, "a number has more than 64 bits"));
}

static bool get_integer(reader *r) {
  uint64_t zigzag;
  if (!get_varint(r, &zigzag)) {
    return false;
  }
  lua_pushinteger(r->L, (lua_Integer)cc_unzigzag(zigzag));
  return true;
}

static bool get_double(reader *r, bool is_key) {
  if (!has(r, sizeof(double))) {
    return false;
  }
  double n = cc_double_of(cc_read_fixed(r->at, sizeof n));
  r->at += sizeof n;
  lua_pushnumber(r->L, isnan(n) ? NAN : n);
  return !(is_key && isnan(n)) || refuse(r, "a key is NaN");
}

static bool get_string(reader *r) {
  uint64_t length;
  if (!get_varint(r, &length) || !has(r, length)) {
    return false;
  }
  lua_pushlstring(r->L, (const char *)r->at, (size_t)length);
  r->at += length;
  return true;
}

static bool get_value(reader *r, int depth, bool is_key);

static int room_for(uint64_t count) {
  return count < MOST_PREALLOCATED ? (int)count : MOST_PREALLOCATED;
}

static bool get_entries(reader *r, int depth, uint64_t count) { // NOLINT(misc-no-recursion): the depth is bounded.
  const unsigned char *last = NULL;
  size_t last_size = 0;
  for (uint64_t i = 0; i < count; i++) {
    const unsigned char *key = r->at;
    if (!get_value(r, depth, true)) {
      return false;
    }
    size_t size = (size_t)(r->at - key);
    if (last && ccl_compare_keys(last, last_size, key, size) >= 0) {
      return refuse(r, "keys are repeated or out of order");
    }
    last = key;
    last_size = size;
    if (!get_value(r, depth, false)) {
      return false;
    }
    lua_rawset(r->L, -3);
  }
  return true;
}

static bool get_table(reader *r, int depth) { // NOLINT(misc-no-recursion)
  uint64_t items;
  uint64_t entries;
  if (depth > CCL_CODEC_DEPTH) {
    return refuse(r, "tables are nested more than 64 deep");
  }
  if (!get_varint(r, &items) || !get_varint(r, &entries) || !has(r, items) || !has(r, entries)) {
    return false;
  }
  lua_createtable(r->L, room_for(items), room_for(entries));
  for (int i = 1; i <= (int)items; i++) {
    if (!get_value(r, depth, false)) {
      return false;
    }
    lua_rawseti(r->L, -2, i);
  }
  return get_entries(r, depth, entries);
}

static bool get_value(reader *r, int depth, bool is_key) { // NOLINT(misc-no-recursion)
  if (!has(r, 1)) {
    return false;
  }
  int tag = *r->at++;
  switch (tag) {
  case CCL_TAG_NIL:
    lua_pushnil(r->L);
    return depth == 0 || refuse(r, "a table holds a nil");
  case CCL_TAG_FALSE:
  case CCL_TAG_TRUE:
    lua_pushboolean(r->L, tag == CCL_TAG_TRUE);
    return true;
  case CCL_TAG_INTEGER:
    return get_integer(r);
  case CCL_TAG_DOUBLE:
    return get_double(r, is_key);
  case CCL_TAG_STRING:
    return get_string(r);
  case CCL_TAG_TABLE:
    return is_key ? refuse(r, "a key is a table") : get_table(r, depth + 1);
  default:
    return refuse(r, "a value is of no known type");
  }
}

static const char *check_bytes(lua_State *L, size_t *size) {
  if (lua_type(L, 1) != LUA_TSTRING) {
    ccl_refuse(L, 1, "bytes", "", "a string");
  }
  return lua_tolstring(L, 1, size);
}

/* (bytes): the value, or nil and a message. */
static int decode(lua_State *L) {
  size_t size;
  const unsigned char *bytes = (const unsigned char *)check_bytes(L, &size);
  luaL_checkstack(L, 2 * CCL_CODEC_DEPTH + LUA_MINSTACK, NULL);
  reader r = {L, bytes, bytes + size, "too much data: the limit is 64 MiB"};
  if (size <= CCL_CODEC_BYTES && get_value(&r, 0, false) && (r.at == r.end || refuse(&r, "more follows the data"))) {
    return 1;
  }
  lua_pushnil(L);
  lua_pushfstring(L, "%s, at byte %d", r.problem, (int)(r.at - bytes));
  return 2;
}

/* (bytes): their 64-bit FNV-1a, as 16 hex digits. */
static int hash(lua_State *L) {
  size_t size;
  const char *bytes = check_bytes(L, &size);
  char digits[17];
  (void)snprintf(digits, sizeof digits, "%016llx", (unsigned long long)cc_hash_id(bytes, size));
  lua_pushstring(L, digits);
  return 1;
}

/* (target, source): the target, with the source's fields and no others. Every load of a state does this. */
static int overwrite(lua_State *L) {
  enum { TARGET = 1, SOURCE, KEY };
  ccl_check_table(L, TARGET, "target");
  ccl_check_table(L, SOURCE, "source");
  lua_settop(L, SOURCE);
  for (lua_pushnil(L); lua_next(L, TARGET); lua_settop(L, KEY)) {
    lua_pushvalue(L, KEY);
    lua_rawget(L, SOURCE);
    if (lua_isnil(L, -1)) {
      lua_pushvalue(L, KEY);
      lua_pushnil(L);
      lua_rawset(L, TARGET);
    }
  }
  for (lua_pushnil(L); lua_next(L, SOURCE); lua_settop(L, KEY)) {
    lua_pushvalue(L, KEY);
    lua_pushvalue(L, KEY + 1);
    lua_rawset(L, TARGET);
  }
  lua_settop(L, TARGET);
  return 1;
}

const luaL_Reg ccl_codec_functions[] = {
    {"overwrite", overwrite}, {"encode", ccl_encode}, {"encodeInto", ccl_encode_into},
    {"decode", decode},       {"hash", hash},         {NULL, NULL}};
