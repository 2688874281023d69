/* The keeper's stack is the store, since `lua_next` puts each field there anyway. It has the roots and a nil, and then
 * for each table: the table, its keys and values in turn, and a nil. */
#include "lua/sandbox/checkpoint.h"

#include "lua/arguments.h"

/* LuaJIT gives C at most 8,000 slots. */
enum { MOST_SLOTS = 7168, MOST_TABLES = 1024, SLOTS_AT_ONCE = 256, SLOTS_A_STEP = 8 };

typedef struct store {
  lua_State *keeper;
  int top, room;
  int count;
  short tables[MOST_TABLES]; /* Where on the stack each is that has been met. */
} store;

static lua_State *check_keeper(lua_State *L) {
  lua_State *keeper = lua_tothread(L, 1);
  lua_Debug frame;
  if (!keeper || lua_status(keeper) != 0 || lua_getstack(keeper, 0, &frame)) {
    ccl_refuse(L, 1, "keeper", "", "a coroutine that has not been started");
  }
  return keeper;
}

static bool has_room(store *s) {
  if (s->top + SLOTS_A_STEP <= s->room) {
    return true;
  }
  s->room = s->top + SLOTS_AT_ONCE;
  return s->room <= MOST_SLOTS && lua_checkstack(s->keeper, SLOTS_AT_ONCE);
}

/* Lines up the table at `place`. One with a metatable, such as another character, is not the state's own. */
static bool meet(store *s, int place, bool is_root) {
  if (!is_root && lua_getmetatable(s->keeper, place)) {
    lua_pop(s->keeper, 1);
    return true;
  }
  if (s->count == MOST_TABLES) {
    return false;
  }
  s->tables[s->count++] = (short)place;
  return true;
}

static bool keep_fields(store *s, int table) {
  lua_State *keeper = s->keeper;
  lua_pushvalue(keeper, table);
  s->top++;
  for (lua_pushnil(keeper); lua_next(keeper, table); lua_pushvalue(keeper, s->top - 1)) {
    s->top += 2;
    if (!has_room(s) || (lua_type(keeper, s->top) == LUA_TTABLE && !meet(s, s->top, false))) {
      return false;
    }
  }
  lua_pushnil(keeper);
  s->top++;
  return has_room(s);
}

int ccl_keep_tables(lua_State *L) {
  store s; /* Its list is not cleared, as little of it is used. */
  s.keeper = check_keeper(L);
  s.top = s.room = s.count = 0;
  lua_settop(s.keeper, 0);
  bool kept = has_room(&s);
  for (int root = lua_gettop(L); kept && root > 1; root--) {
    if (lua_istable(L, root)) {
      lua_settop(L, root);
      lua_xmove(L, s.keeper, 1);
      kept = meet(&s, ++s.top, true) && has_room(&s);
    }
  }
  lua_pushnil(s.keeper);
  s.top++;
  for (int i = 0; kept && i < s.count; i++) {
    kept = keep_fields(&s, s.tables[i]);
  }
  lua_settop(s.keeper, kept ? s.top : 0);
  lua_pushboolean(L, kept);
  return 1;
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
  int place = 1;
  while (fetch(L, keeper, place++)) {
    lua_settop(L, COPIES);
  }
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
