/* The keeper's stack is the store, since `lua_next` puts each field there anyway. It has the roots, and then for each
 * table: the table, its keys and values in turn, and a nil. */
#include "lua/sandbox/checkpoint.h"

#include "lua/arguments.h"

/* LuaJIT gives C at most 8,000 slots. */
enum { ROOTS = 3, MOST_SLOTS = 7168, MOST_TABLES = 1024, SLOTS_AT_ONCE = 256, SLOTS_A_STEP = 8 };

/* Data that is nested deeper is not vouched for. */
enum { DEEPEST_PLAIN = 32 };

typedef struct store {
  lua_State *keeper;
  int top, room;
  bool plain; /* Whether all that has been met is surely plain data. */
  int count;  /* Of the tables that wait for their turn. */
  struct waiting {
    short place, depth;
  } tables[MOST_TABLES];
} store;

static lua_State *check_keeper(lua_State *L) {
  lua_State *keeper = lua_tothread(L, 1);
  lua_Debug frame;
  if (!keeper || lua_status(keeper) != 0 || lua_getstack(keeper, 0, &frame)) {
    ccl_refuse(L, 1, "keeper", "", "a coroutine that has not been started");
  }
  return keeper;
}

static bool has_room(store *s, int top) {
  if (top + SLOTS_A_STEP <= s->room) {
    return true;
  }
  s->room = top + SLOTS_AT_ONCE;
  return s->room <= MOST_SLOTS && lua_checkstack(s->keeper, SLOTS_AT_ONCE);
}

static bool is_scalar(int type) {
  return type == LUA_TNUMBER || type == LUA_TSTRING || type == LUA_TBOOLEAN;
}

/* Lines up the table at `place`. One with a metatable, such as another character, is not the state's own. */
static bool meet(store *s, int place, int depth) {
  if (lua_getmetatable(s->keeper, place)) {
    lua_pop(s->keeper, 1);
    s->plain = false;
    if (depth > 0) {
      return true;
    }
  }
  if (s->count == MOST_TABLES) {
    return false;
  }
  s->plain = s->plain && depth <= DEEPEST_PLAIN;
  s->tables[s->count++] = (struct waiting){(short)place, (short)depth};
  return true;
}

static bool keep_fields(store *s, struct waiting table) {
  lua_State *keeper = s->keeper;
  int top = s->top + 1;
  lua_pushvalue(keeper, table.place);
  for (lua_pushnil(keeper); lua_next(keeper, table.place); lua_pushvalue(keeper, top - 1)) {
    top += 2;
    int type = lua_type(keeper, top);
    if (!has_room(s, top) || (type == LUA_TTABLE && !meet(s, top, table.depth + 1))) {
      return false;
    }
    if (!is_scalar(lua_type(keeper, top - 1)) || !(is_scalar(type) || type == LUA_TTABLE)) {
      s->plain = false;
    }
  }
  lua_pushnil(keeper);
  s->top = top + 1;
  return has_room(s, s->top);
}

static bool keep_root(store *s, int place) {
  s->count = 0;
  bool kept = !lua_istable(s->keeper, place) || meet(s, place, 0);
  for (int i = 0; kept && i < s->count; i++) {
    kept = keep_fields(s, s->tables[i]);
  }
  return kept;
}

int ccl_keep_tables(lua_State *L) {
  store s; /* Its list is not cleared, as little of it is used. */
  s.keeper = check_keeper(L);
  s.top = ROOTS;
  s.room = 0;
  s.plain = true;
  lua_settop(s.keeper, 0);
  if (!has_room(&s, 0)) {
    return 0;
  }
  lua_settop(L, 1 + ROOTS);
  lua_xmove(L, s.keeper, ROOTS);
  bool kept = keep_root(&s, 1);
  bool plain = s.plain;
  for (int root = 2; kept && root <= ROOTS; root++) {
    kept = keep_root(&s, root);
  }
  if (!kept) {
    lua_settop(s.keeper, 0);
    return 0;
  }
  lua_pushboolean(L, true);
  lua_pushboolean(L, plain);
  return 2;
}

int ccl_drop_kept(lua_State *L) {
  lua_settop(check_keeper(L), 0);
  return 0;
}

/* Pushes what the keeper has at `place`, unless that is nil or past its top. */
static bool fetch(lua_State *L, lua_State *keeper, int place) {
  if (place > lua_gettop(keeper) || lua_isnil(keeper, place)) {
    return false;
  }
  if (!lua_checkstack(keeper, 1)) {
    ccl_raise(L, "not enough memory");
  }
  lua_pushvalue(keeper, place);
  lua_xmove(keeper, L, 1);
  return true;
}

int ccl_copy_kept(lua_State *L) {
  enum { COPIES = 2, TABLE, COPY };
  lua_State *keeper = check_keeper(L);
  lua_settop(L, 1);
  lua_newtable(L);
  int place = ROOTS + 1;
  while (fetch(L, keeper, place++)) {
    lua_newtable(L);
    while (fetch(L, keeper, place++) && fetch(L, keeper, place++)) {
      lua_rawset(L, COPY);
    }
    lua_settop(L, COPY);
    lua_rawset(L, COPIES);
  }
  return 1;
}
