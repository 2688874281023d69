/* Writing plain data in the format of codec.h. */
#include "lua/data/blob.h"
#include "lua/data/codec.h"

#include <stdio.h>
#include <stdlib.h>

enum { FEW_ENTRIES = 48 };

/* Memory that grows. Writing allocates nothing of Lua's, so no error and no finalizer comes while it is held. */
typedef struct block {
  unsigned char *data;
  size_t used, capacity;
} block;

/* A key and its value, as they were written. */
typedef struct entry {
  const unsigned char *bytes;
  size_t offset, key_size, size;
} entry;

typedef struct writer {
  lua_State *L;
  block bytes, entries;
  bool keep_floats, for_hash;
  int blob_metatable; /* Its place on the stack. */
  int depth;
  int keys[CCL_CODEC_DEPTH]; /* The way to the value in hand: a key's place on the stack, or minus an item's number. */
  char problem[96];
} writer;

static void grow(writer *w, block *b, size_t size) {
  b->capacity = 2 * (b->used + size) + 1024;
  unsigned char *grown = realloc(b->data, b->capacity);
  if (!grown) {
    free(w->bytes.data);
    free(w->entries.data);
    ccl_raise(w->L, "out of memory for encoding");
  }
  b->data = grown;
}

static inline unsigned char *reserve(writer *w, block *b, size_t size) {
  if (!b->data || b->capacity - b->used < size) {
    grow(w, b, size);
  }
  return b->data + b->used;
}

static void put_byte(writer *w, uint64_t byte) {
  *reserve(w, &w->bytes, 1) = (unsigned char)byte;
  w->bytes.used++;
}

static void put_varint(writer *w, uint64_t n) {
  unsigned char *to = reserve(w, &w->bytes, CC_LONGEST_VARINT);
  w->bytes.used += cc_write_varint(to, n);
}

static void put_integer(writer *w, int64_t n) {
  put_byte(w, CCL_TAG_INTEGER);
  put_varint(w, cc_zigzag(n));
}

static void put_number(writer *w, int index, bool keep_float) {
#if LUA_VERSION_NUM > 501
  if (lua_isinteger(w->L, index)) {
    put_integer(w, lua_tointeger(w->L, index));
    return;
  }
#endif
  double n = lua_tonumber(w->L, index);
  if (w->for_hash) { /* The sign of a zero depends on the Lua, and that of a NaN on the processor. */
    n = isnan(n) ? NAN : n + 0.0;
  }
  if (!keep_float && fabs(n) <= 0x1p53 && n == (double)(int64_t)n && !(n == 0 && signbit(n))) {
    put_integer(w, (int64_t)n);
    return;
  }
  unsigned char *to = reserve(w, &w->bytes, 1 + sizeof n);
  to[0] = CCL_TAG_DOUBLE;
  cc_write_fixed(to + 1, cc_bits_of(n), sizeof n);
  w->bytes.used += 1 + sizeof n;
}

static bool refuse(writer *w, const char *problem, const char *detail) {
  (void)snprintf(w->problem, sizeof w->problem, "%s%s", problem, detail);
  return false;
}

static bool has_room(writer *w, size_t size) {
  return w->bytes.used + size <= CCL_CODEC_BYTES || refuse(w, "too much data: the limit is 64 MiB", "");
}

static bool put_bytes(writer *w, const void *text, size_t length) {
  if (!has_room(w, length)) {
    return false;
  }
  put_byte(w, CCL_TAG_STRING);
  put_varint(w, length);
  memcpy(reserve(w, &w->bytes, length), length > 0 ? text : "", length);
  w->bytes.used += length;
  return true;
}

static bool put_string(writer *w, int index) {
  size_t length;
  const char *text = lua_tolstring(w->L, index, &length);
  return put_bytes(w, text, length);
}

/* It is written as the string that it holds. */
static const ccl_blob *to_blob(const writer *w, int index) {
  bool is_blob = lua_getmetatable(w->L, index);
  if (is_blob) {
    is_blob = lua_rawequal(w->L, -1, w->blob_metatable);
    lua_pop(w->L, 1);
  }
  return is_blob ? lua_touserdata(w->L, index) : NULL;
}

static bool put_scalar(writer *w, int index, int type, bool is_key) {
  switch (type) {
  case LUA_TNIL:
    put_byte(w, CCL_TAG_NIL);
    return true;
  case LUA_TBOOLEAN:
    put_byte(w, lua_toboolean(w->L, index) ? CCL_TAG_TRUE : CCL_TAG_FALSE);
    return true;
  case LUA_TNUMBER:
    put_number(w, index, w->keep_floats && !is_key);
    return true;
  case LUA_TSTRING:
    return put_string(w, index);
  default:
    return refuse(w, is_key ? "expected keys that are strings, numbers or booleans, got " : "expected plain data, got ",
                  lua_typename(w->L, type));
  }
}

static int compare_entries(const void *first, const void *second) {
  const entry *a = first;
  const entry *b = second;
  return ccl_compare_keys(a->bytes, a->key_size, b->bytes, b->key_size);
}

/* Most tables are vectors and small records, for which qsort's setup costs more than the sorting. */
static void sort_entries(entry *entries, size_t count) {
  if (count > FEW_ENTRIES) {
    qsort(entries, count, sizeof *entries, compare_entries);
    return;
  }
  for (size_t i = 1; i < count; i++) {
    entry moved = entries[i];
    size_t place = i;
    for (; place > 0 && compare_entries(&entries[place - 1], &moved) > 0; place--) {
      entries[place] = entries[place - 1];
    }
    entries[place] = moved;
  }
}

/* Rewrites what follows `start`, the items and then the entries noted since `first`, as a table. */
static void finish_table(writer *w, size_t start, int items, size_t first) {
  size_t count = (w->entries.used - first) / sizeof(entry);
  size_t size = w->bytes.used - start;
  size_t header = 1 + 2 * CC_LONGEST_VARINT;
  unsigned char *copy = reserve(w, &w->bytes, header + size) + header;
  memcpy(copy, w->bytes.data + start, size);
  entry *entries = (entry *)(w->entries.data + first);
  size_t items_size = count > 0 ? entries[0].offset - start : size;
  for (size_t i = 0; i < count; i++) {
    entries[i].bytes = copy + (entries[i].offset - start);
  }
  sort_entries(entries, count);
  w->bytes.used = start;
  put_byte(w, CCL_TAG_TABLE);
  put_varint(w, (uint64_t)items);
  put_varint(w, count);
  memcpy(w->bytes.data + w->bytes.used, copy, items_size);
  w->bytes.used += items_size;
  for (size_t i = 0; i < count; i++) {
    memcpy(w->bytes.data + w->bytes.used, entries[i].bytes, entries[i].size);
    w->bytes.used += entries[i].size;
  }
  w->entries.used = first;
}

static bool put_value(writer *w, int index);

/* Writes the value at `index`, the top of the stack, and pops it. A failure leaves the way to it in place. */
static bool put_child(writer *w, int index, int key) { // NOLINT(misc-no-recursion): the depth is bounded.
  w->keys[w->depth++] = key;
  if (!put_value(w, index)) {
    return false;
  }
  w->depth--;
  lua_pop(w->L, 1);
  return true;
}

static bool put_entries(writer *w, int table, int items) { // NOLINT(misc-no-recursion)
  int key = table + 1;
  while (lua_next(w->L, table)) {
    int type = lua_type(w->L, key);
    if (type == LUA_TNUMBER && ccl_is_integer(w->L, key, 1, items)) {
      lua_pop(w->L, 1);
      continue;
    }
    entry written = {.offset = w->bytes.used};
    if (!put_scalar(w, key, type, true)) {
      return false;
    }
    written.key_size = w->bytes.used - written.offset;
    if (!put_child(w, key + 1, key)) {
      return false;
    }
    written.size = w->bytes.used - written.offset;
    memcpy(reserve(w, &w->entries, sizeof written), &written, sizeof written);
    w->entries.used += sizeof written;
  }
  return true;
}

static bool put_table(writer *w, int table) { // NOLINT(misc-no-recursion)
  if (w->depth == CCL_CODEC_DEPTH) {
    return refuse(w, "tables are nested more than 64 deep, or one contains itself", "");
  }
  if (lua_getmetatable(w->L, table)) {
    return refuse(w, "expected plain data, got a table with a metatable", "");
  }
  size_t start = w->bytes.used;
  size_t first = w->entries.used;
  int items = 0;
  for (lua_rawgeti(w->L, table, 1); !lua_isnil(w->L, -1); lua_rawgeti(w->L, table, items + 1)) {
    if (!put_child(w, table + 1, -++items)) {
      return false;
    }
  }
  /* The nil that ended the items starts the traversal. */
  if (!put_entries(w, table, items)) {
    return false;
  }
  finish_table(w, start, items, first);
  return true;
}

static bool put_value(writer *w, int index) { // NOLINT(misc-no-recursion)
  int type = lua_type(w->L, index);
  const ccl_blob *blob = type == LUA_TUSERDATA ? to_blob(w, index) : NULL;
  if (blob) {
    return put_bytes(w, blob->bytes, blob->size);
  }
  return (type == LUA_TTABLE ? put_table(w, index) : put_scalar(w, index, type, false)) && has_room(w, 0);
}

static void push_step(lua_State *L, int key) {
  if (key < 0) {
    lua_pushfstring(L, "[%d]", -key);
  } else if (lua_type(L, key) == LUA_TSTRING) {
    lua_pushfstring(L, ".%s", lua_tostring(L, key));
  } else if (lua_type(L, key) == LUA_TNUMBER) {
    lua_pushfstring(L, "[%s]", lua_tostring(L, key));
  } else {
    lua_pushstring(L, lua_toboolean(L, key) ? "[true]" : "[false]");
  }
}

static int return_problem(const writer *w, int name) {
  enum { LONGEST_PATH = 12 };
  lua_pushnil(w->L);
  lua_pushvalue(w->L, name);
  for (int i = 0; i < w->depth && i < LONGEST_PATH; i++) {
    push_step(w->L, w->keys[i]);
    lua_concat(w->L, 2);
  }
  lua_pushfstring(w->L, "%s: %s", w->depth > LONGEST_PATH ? "..." : "", w->problem);
  lua_concat(w->L, 2);
  return 2;
}

/* Writes a value into the blob at `into`, which a failure leaves as it was. */
static bool write_into(writer *w, int value, int into) {
  lua_State *L = w->L;
  luaL_checkstack(L, 2 * CCL_CODEC_DEPTH + LUA_MINSTACK, NULL);
  lua_getmetatable(L, into);
  w->blob_metatable = lua_gettop(L);
  lua_pushvalue(L, value);
  reserve(w, &w->entries, 0);
  bool written = put_value(w, w->blob_metatable + 1);
  free(w->entries.data);
  if (written) {
    ccl_fill_blob(lua_touserdata(L, into), w->bytes.data, w->bytes.used);
  } else {
    free(w->bytes.data);
  }
  return written;
}

int ccl_encode(lua_State *L) {
  enum { VALUE = 1, NAME, KEEP_FLOATS, FOR_HASH, BLOB };
  ccl_check_text(L, NAME, "name");
  lua_settop(L, FOR_HASH);
  ccl_blob *blob = ccl_new_blob(L);
  writer w = {.L = L, .keep_floats = lua_toboolean(L, KEEP_FLOATS), .for_hash = lua_toboolean(L, FOR_HASH)};
  if (!write_into(&w, VALUE, BLOB)) {
    return return_problem(&w, NAME);
  }
  lua_pushlstring(L, (const char *)blob->bytes, blob->size);
  ccl_fill_blob(blob, NULL, 0);
  return 1;
}

int ccl_encode_into(lua_State *L) {
  enum { BLOB = 1, VALUE, NAME };
  const ccl_blob *blob = ccl_check_blob(L, BLOB);
  ccl_check_text(L, NAME, "name");
  size_t before = blob->size;
  writer w = {.L = L, .keep_floats = true};
  if (!write_into(&w, VALUE, BLOB)) {
    return return_problem(&w, NAME);
  }
  lua_pushnumber(L, (lua_Number)blob->size);
  if (blob->size > before + 1024) {
    ccl_charge_collector(L, (int)((blob->size - before) / 1024));
  }
  return 1;
}
