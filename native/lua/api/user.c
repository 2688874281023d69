#include "lua/api/user.h"

#include <stdio.h>
#include <string.h>

#include "lua/arguments.h"

enum { PATH_SIZE = 200, SLOTS_A_LEVEL = 6 };

typedef struct reader {
  lua_State *L;
  int owner, owned; /* The table that keeps the strings and the entries alive, and its length. */
  size_t entries;
  char path[PATH_SIZE];
} reader;

/* Pops a value into the owner. */
static void own(reader *self) {
  lua_rawseti(self->L, self->owner, ++self->owned);
}

static cc_value read_number(lua_State *L, int index) {
#if LUA_VERSION_NUM == 501
  const double most_exact = 9007199254740992.0;
  double number = lua_tonumber(L, index);
  if (ccl_is_integer(L, index, -most_exact, most_exact) && (number != 0 || !signbit(number))) {
    return (cc_value){.kind = CC_VALUE_INTEGER, .integer = (int64_t)number};
  }
#else
  if (lua_isinteger(L, index)) {
    return (cc_value){.kind = CC_VALUE_INTEGER, .integer = lua_tointeger(L, index)};
  }
#endif
  return (cc_value){.kind = CC_VALUE_NUMBER, .number = lua_tonumber(L, index)};
}

static cc_value read_plain(reader *self, int index, const char *wanted) {
  lua_State *L = self->L;
  cc_value value = {.kind = CC_VALUE_STRING};
  switch (lua_type(L, index)) {
  case LUA_TBOOLEAN:
    return (cc_value){.kind = CC_VALUE_BOOLEAN, .boolean = lua_toboolean(L, index)};
  case LUA_TNUMBER:
    return read_number(L, index);
  case LUA_TSTRING:
    value.text = lua_tolstring(L, index, &value.length);
    lua_pushvalue(L, index);
    own(self);
    return value;
  default:
    ccl_refuse(L, index, self->path, "", wanted);
  }
}

static void extend_path(reader *self, const cc_value *key) {
  size_t used = strlen(self->path);
  if (key->kind == CC_VALUE_STRING) {
    (void)snprintf(self->path + used, PATH_SIZE - used, ".%s", key->text);
  } else if (key->kind == CC_VALUE_BOOLEAN) {
    (void)snprintf(self->path + used, PATH_SIZE - used, "[%s]", key->boolean ? "true" : "false");
  } else {
    double number = key->kind == CC_VALUE_INTEGER ? (double)key->integer : key->number;
    (void)snprintf(self->path + used, PATH_SIZE - used, "[%.14g]", number);
  }
}

static size_t count_entries(reader *self, int table) {
  size_t count = 0;
  for (lua_pushnil(self->L); lua_next(self->L, table); lua_pop(self->L, 1)) {
    count++;
  }
  self->entries += count;
  if (self->entries > CC_MAX_USER_ENTRIES) {
    ccl_raise(self->L, "%s: expected at most %d entries in all", self->path, CC_MAX_USER_ENTRIES);
  }
  return count;
}

static cc_value read_value(reader *self, int index, int depth) {
  lua_State *L = self->L;
  if (!lua_istable(L, index)) {
    return read_plain(self, index, "plain data: a string, a number, a boolean or a table");
  }
  if (depth == CC_MAX_USER_DEPTH) {
    ccl_raise(L, "%s: expected at most %d tables inside one another, and none inside itself", self->path,
              CC_MAX_USER_DEPTH);
  }
  luaL_checkstack(L, SLOTS_A_LEVEL, NULL);
  size_t count = count_entries(self, index);
  cc_entry *entries = lua_newuserdatauv(L, count * sizeof *entries, 0);
  own(self);
  cc_value table = {.kind = CC_VALUE_TABLE, .entries = entries};
  size_t path_length = strlen(self->path);
  int top = lua_gettop(L);
  /* A finalizer may have added to the table since it was counted. */
  for (lua_pushnil(L); table.length < count && lua_next(L, index); lua_pop(L, 1)) {
    cc_entry *entry = &entries[table.length++];
    entry->key = read_plain(self, top + 1, "keys that are strings, numbers or booleans");
    extend_path(self, &entry->key);
    entry->value = read_value(self, top + 2, depth + 1);
    self->path[path_length] = '\0';
  }
  lua_settop(L, top);
  return table;
}

const cc_value *ccl_check_value(lua_State *L, int index, const char *name) {
  index = lua_absindex(L, index);
  lua_newtable(L);
  reader self = {.L = L, .owner = lua_gettop(L)};
  (void)snprintf(self.path, PATH_SIZE, "%s", name);
  cc_value *value = lua_newuserdatauv(L, sizeof *value, 0);
  own(&self);
  *value = read_value(&self, index, 0);
  return value;
}

void ccl_push_value(lua_State *L, const cc_value *value) {
  luaL_checkstack(L, SLOTS_A_LEVEL, NULL);
  if (!value) {
    lua_pushnil(L);
  } else if (value->kind == CC_VALUE_BOOLEAN) {
    lua_pushboolean(L, value->boolean);
  } else if (value->kind == CC_VALUE_INTEGER) {
#if LUA_VERSION_NUM == 501
    lua_pushnumber(L, (lua_Number)value->integer); /* Its lua_Integer may have only 32 bits. */
#else
    lua_pushinteger(L, value->integer);
#endif
  } else if (value->kind == CC_VALUE_NUMBER) {
    lua_pushnumber(L, value->number);
  } else if (value->kind == CC_VALUE_STRING) {
    lua_pushlstring(L, value->text, value->length);
  } else {
    lua_newtable(L);
    for (size_t i = 0; i < value->length; i++) {
      ccl_push_value(L, &value->entries[i].key);
      ccl_push_value(L, &value->entries[i].value);
      lua_rawset(L, -3);
    }
  }
}
