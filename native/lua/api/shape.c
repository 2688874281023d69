#include "lua/api/shape.h"

#include "lua/api/body_def.h"
#include "lua/api/definition.h"
#include "lua/api/held.h"
#include "lua/api/level_file.h"
#include "lua/arguments.h"
#include "world/disposer.h"
#include "world/keys.h"
#include "world/shared_shape.h"

/* The collector cannot see a shape's C memory, so dropped shapes would pile up. When those that Lua holds have this
 * many triangles, about 256 MB, and twice as many as after the last time, the next new shape collects first. */
enum { UNCOLLECTED_TRIANGLES = 4000000 };

typedef struct handle {
  cc_shared_shape *shape; /* NULL once released. */
  size_t triangles;       /* As counted in the ledger: 0 until it is seen to be ready. */
} handle;

/* One for a Lua state. It is older than every handle, so a state that closes collects it last. */
typedef struct ledger {
  size_t triangles, limit;
  cc_disposer disposer;
} ledger;

static const char LEDGER[] = "characterController.shapeLedger";
static const char HANDLES[] = "characterController.shapes";            /* By the address of their shape. */
static const char UNCOUNTED[] = "characterController.uncountedShapes"; /* A set of handles. */
static const char KEPT[] = "characterController.keptShapes"; /* The same for the handles that no script gets. */

static int close_ledger(lua_State *L) {
  ledger *book = lua_touserdata(L, 1);
  cc_disposer_close(&book->disposer);
  return 0;
}

static ledger *ledger_of(lua_State *L) {
  if (lua_getfield(L, LUA_REGISTRYINDEX, LEDGER) == LUA_TNIL) {
    ledger *made = lua_newuserdatauv(L, sizeof *made, 0);
    *made = (ledger){.limit = UNCOLLECTED_TRIANGLES};
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, close_ledger);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    cc_disposer_open(&made->disposer);
    lua_replace(L, -2);
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, LEDGER);
  }
  ledger *book = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return book;
}

/* False while it is too early to. */
static bool count_in(ledger *book, handle *self) {
  if (self->shape && !cc_shape_is_ready(self->shape)) {
    return false;
  }
  if (self->shape && cc_shape_definition(self->shape)) {
    self->triangles = cc_shape_geometry(self->shape)->shape.triangle_count;
    book->triangles += self->triangles;
  }
  return true;
}

/* Takes in the shapes that have finished, and runs the collector if too many may be waiting for it. */
static void tidy(lua_State *L) {
  ledger *book = ledger_of(L);
  ccl_push_registered(L, UNCOUNTED, "k");
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    if (count_in(book, lua_touserdata(L, -2))) {
      lua_pushvalue(L, -2);
      lua_pushnil(L);
      lua_rawset(L, -5);
    }
  }
  lua_pop(L, 1);
  if (book->triangles > book->limit && lua_gc(L, LUA_GCISRUNNING, 0) > 0) {
    lua_gc(L, LUA_GCCOLLECT, 0);
    book->limit = book->triangles > UNCOLLECTED_TRIANGLES / 2 ? 2 * book->triangles : UNCOLLECTED_TRIANGLES;
  }
}

static handle *push_empty(lua_State *L) {
  ledger_of(L);
  handle *self = lua_newuserdatauv(L, sizeof *self, 0);
  *self = (handle){NULL, 0};
  luaL_setmetatable(L, CCL_SHAPE_TYPE);
  return self;
}

/* Enters the handle on top of the stack, which has just got its shape, in the tables above. */
static void enrol(lua_State *L, handle *self, const char *handles) {
  void *address = self->shape;
  ccl_push_registered(L, handles, "v");
  lua_pushlightuserdata(L, address);
  lua_pushvalue(L, -3);
  lua_rawset(L, -3);
  ccl_push_registered(L, UNCOUNTED, "k");
  if (!count_in(ledger_of(L), self)) {
    lua_pushvalue(L, -3);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
  }
  lua_pop(L, 2);
}

static void push_handle(lua_State *L, cc_shared_shape *shape, const char *handles) {
  ccl_push_registered(L, handles, "v");
  lua_pushlightuserdata(L, shape);
  lua_rawget(L, -2);
  lua_remove(L, -2);
  const handle *known = lua_touserdata(L, -1);
  if (!known || known->shape != shape) {
    lua_pop(L, 1);
    handle *self = push_empty(L);
    self->shape = cc_shape_retain(shape);
    enrol(L, self, handles);
  }
}

void ccl_push_shape(lua_State *L, cc_shared_shape *shape) {
  push_handle(L, shape, HANDLES);
}

void ccl_push_kept_shape(lua_State *L, cc_shared_shape *shape) {
  push_handle(L, shape, KEPT);
}

cc_shared_shape *ccl_to_shape(lua_State *L, int index) {
  const handle *self = luaL_testudata(L, index, CCL_SHAPE_TYPE);
  if (self && !self->shape) {
    ccl_raise(L, "shape: expected a shape, got one that was released");
  }
  return self ? self->shape : NULL;
}

static void release_held(void *shape) {
  cc_shape_release(shape);
}

cc_shared_shape *ccl_hold_shape(lua_State *L, int index) {
  index = lua_absindex(L, index);
  if (!ccl_to_shape(L, index)) {
    return NULL;
  }
  ccl_held *held = ccl_new_held(L, release_held);
  held->pointer = cc_shape_retain(ccl_to_shape(L, index));
  return held->pointer;
}

static int make_shape(lua_State *L, bool on_thread) {
  tidy(L);
  lua_settop(L, 1);
  handle *self = push_empty(L);
  bool reads_later = false;
  cc_body_def def = ccl_check_shape_def(L, 1, on_thread ? &reads_later : NULL);
  cc_error error;
  if (reads_later) {
    self->shape = ccl_start_file_shape(L, 1, &def);
  } else {
    self->shape = on_thread ? cc_shape_start(&def, &error) : cc_shape_new(&def, &error);
    ccl_check_call(L, self->shape != NULL, &error);
  }
  lua_settop(L, 2);
  enrol(L, self, HANDLES);
  return 1;
}

static int shape_new(lua_State *L) {
  return make_shape(L, false);
}

static int shape_start(lua_State *L) {
  return make_shape(L, true);
}

static handle *check_handle(lua_State *L) {
  handle *self = luaL_testudata(L, 1, CCL_SHAPE_TYPE);
  if (!self) {
    ccl_refuse(L, 1, "self", "", "a shape (call its methods with a colon)");
  }
  return self;
}

static int shape_is_ready(lua_State *L) {
  check_handle(L);
  cc_shared_shape *shape = ccl_to_shape(L, 1);
  bool ready = cc_shape_is_ready(shape);
  lua_pushboolean(L, ready);
  cc_error error;
  if (!ready || cc_shape_wait(shape, &error)) {
    return 1;
  }
  lua_pushstring(L, error.message);
  return 2;
}

static int shape_get_definition(lua_State *L) {
  check_handle(L);
  cc_shared_shape *shape = ccl_hold_shape(L, 1);
  ccl_held *held = lua_touserdata(L, -1);
  cc_error error;
  ccl_check_call(L, cc_shape_wait(shape, &error), &error);
  lua_newtable(L);
  ccl_set_geometry(L, cc_shape_definition(shape));
  ccl_let_go(held);
  return 1;
}

static int shape_release(lua_State *L) {
  handle *self = check_handle(L);
  ledger *book = ledger_of(L);
  book->triangles -= self->triangles;
  cc_disposer_release(&book->disposer, self->shape);
  *self = (handle){NULL, 0};
  return 0;
}

static int shape_tostring(lua_State *L) {
  const handle *self = check_handle(L);
  const char *kind = self->shape ? cc_shape_names[cc_shape_kind_of(self->shape)] : "released";
  lua_pushfstring(L, "shape (%s): %p", kind, (const void *)self);
  return 1;
}

const luaL_Reg ccl_shape_functions[] = {
    {"new", shape_new},          {"start", shape_start},
    {"isReady", shape_is_ready}, {"getDefinition", shape_get_definition},
    {"release", shape_release},  {NULL, NULL},
};

const luaL_Reg ccl_shape_metamethods[] = {
    {"__gc", shape_release}, {"__close", shape_release}, {"__tostring", shape_tostring}, {NULL, NULL}};
