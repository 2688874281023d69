/* The library inside a host's Lua state: its modules, and the worlds that the host lends it. */
#include "embed/scripts.h"
#include "lua/api/factory.h"
#include "lua/api/world.h"
#include "world/error.h"
#include "world/store.h"

int luaopen_characterController_native(lua_State *L);

/* The userdata of a lent world. The registry keeps it, or the time of a collection would decide when the loan ends. */
typedef struct loan {
  ccl_world handle;
  int reference;
  struct loan *next;
} loan;

/* A userdata in the registry. Its finalizer ends every loan, also one that missed its own: Lua finalizes nothing that
 * is made while it closes, and a script can change the metatable of worlds. */
typedef struct loan_book {
  loan *first;
  bool closed;
} loan_book;

static const char LOAN_BOOK[] = "characterController.loans";

static int close_loan_book(lua_State *L) {
  loan_book *book = lua_touserdata(L, 1);
  book->closed = true;
  for (loan *each = book->first; each; each = each->next) {
    ccl_close_world(&each->handle);
  }
  return 0;
}

/* NULL before `cc_embed`. */
static loan_book *find_loan_book(lua_State *L) {
  (void)lua_getfield(L, LUA_REGISTRYINDEX, LOAN_BOOK);
  loan_book *book = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return book;
}

static void add_loan_book(lua_State *L) {
  *(loan_book *)lua_newuserdatauv(L, sizeof(loan_book), 0) = (loan_book){NULL, false};
  lua_newtable(L);
  lua_pushcfunction(L, close_loan_book);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  lua_setfield(L, LUA_REGISTRYINDEX, LOAN_BOOK);
}

static int load_script(lua_State *L) {
  const cc_script *script = &cc_scripts[lua_tointeger(L, lua_upvalueindex(1))];
  if (luaL_loadbuffer(L, (const char *)script->text, script->size, script->chunk_name)) {
    return lua_error(L);
  }
  lua_pushstring(L, script->module);
  lua_call(L, 1, 1);
  return 1;
}

static int register_modules(lua_State *L) {
  const cc_embed_options *options = lua_touserdata(L, 1);
  ccl_check_interpreter(L);
  if (lua_getfield(L, LUA_REGISTRYINDEX, "_PRELOAD") != LUA_TTABLE) {
    return luaL_error(L, "L: expected a state with Lua's package library open, got one without");
  }
  ccl_set_factory(L, options);
  if (!find_loan_book(L)) {
    add_loan_book(L);
  }
  lua_pushcfunction(L, luaopen_characterController_native);
  lua_setfield(L, -2, "characterController.native");
  for (lua_Integer i = 0; cc_scripts[i].module; i++) {
    lua_pushinteger(L, i);
    lua_pushcclosure(L, load_script, 1);
    lua_setfield(L, -2, cc_scripts[i].module);
  }
  return 0;
}

/* Ending a loan may not call into Lua, so the next one clears up after it. */
static void forget_ended_loans(lua_State *L, loan_book *book) {
  for (loan **link = &book->first; *link;) {
    loan *each = *link;
    if (each->handle.world) {
      link = &each->next;
    } else {
      *link = each->next;
      luaL_unref(L, LUA_REGISTRYINDEX, each->reference);
    }
  }
}

/* A world gets its methods from the native module, which no script may have required yet. */
static void load_world_methods(lua_State *L) {
  if (lua_getfield(L, LUA_REGISTRYINDEX, CCL_WORLD_TYPE) != LUA_TTABLE || lua_getfield(L, -1, "__index") == LUA_TNIL) {
    lua_pushcfunction(L, luaopen_characterController_native);
    lua_call(L, 0, 0);
  }
}

/* All that can fail comes before the world is touched. */
static int start_loan(lua_State *L) {
  cc_world *world = lua_touserdata(L, 1);
  loan_book *book = find_loan_book(L);
  if (!book || book->closed) {
    return luaL_error(L, "L: expected an open state that cc_embed has prepared, got %s",
                      book ? "one that is closing" : "one without the library");
  }
  forget_ended_loans(L, book);
  load_world_methods(L);
  loan *made = (loan *)ccl_push_handle(L, sizeof *made);
  made->handle.lent = true;
  made->reference = luaL_ref(L, LUA_REGISTRYINDEX);
  made->next = book->first;
  book->first = made;
  if (!world->holder.self) { /* A finalizer may have had it lent meanwhile. */
    ccl_hold_world(&made->handle, world);
  }
  return 0;
}

/* Leaves room for one value on the stack. */
static bool check_state(lua_State *L, cc_error *error) {
  return (L || cc_fail(error, "L: expected a Lua state, got NULL")) &&
         (lua_checkstack(L, 2) || cc_fail(error, "not enough memory for Lua's stack"));
}

/* LuaJIT allocates to push a function, so there the push has to be protected too. */
static bool call_protected(lua_State *L, lua_CFunction function, void *argument, cc_error *error) {
#if LUA_VERSION_NUM == 501
  int status = lua_cpcall(L, function, argument);
#else
  lua_pushcfunction(L, function);
  lua_pushlightuserdata(L, argument);
  int status = lua_pcall(L, 1, 0, 0);
#endif
  if (status != 0) {
    cc_fail(error, "%s", lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "a script raised an error");
    lua_pop(L, 1);
  }
  return status == 0;
}

cc_embed_options cc_embed_defaults(void) {
  return (cc_embed_options){NULL, NULL};
}

bool cc_embed(lua_State *L, const cc_embed_options *options, cc_error *error) {
  cc_embed_options chosen = options ? *options : cc_embed_defaults();
  return check_state(L, error) && call_protected(L, register_modules, &chosen, error);
}

cc_world *cc_embed_to_world(lua_State *L, int index) {
  const ccl_world *handle = luaL_testudata(L, index, CCL_WORLD_TYPE);
  return handle ? handle->world : NULL;
}

/* NULL for a world that is not lent. */
static const loan *loan_of(const cc_world *world) {
  const ccl_world *handle = world->holder.self;
  return handle && handle->lent ? (const loan *)handle : NULL;
}

bool cc_embed_lend_world(lua_State *L, cc_world *world, cc_error *error) {
  if (!world) {
    return cc_fail(error, "world: expected a world, got NULL");
  }
  if (!check_state(L, error) || !(world->holder.self || call_protected(L, start_loan, world, error))) {
    return false;
  }
  const loan *current = loan_of(world);
  if (!current) {
    return cc_fail(error, "world: expected one that the host owns, got one that a script made");
  }
  lua_rawgeti(L, LUA_REGISTRYINDEX, current->reference);
  if (lua_touserdata(L, -1) != current) {
    lua_pop(L, 1);
    return cc_fail(error, "world: it is lent to another Lua state: call cc_embed_reclaim_world first");
  }
  return true;
}

void cc_embed_reclaim_world(cc_world *world) {
  if (world && loan_of(world)) {
    world->holder.let_go(world);
  }
}
