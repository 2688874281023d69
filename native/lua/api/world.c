#include "lua/api/world.h"

#include "lua/api/factory.h"
#include "lua/keys.h"
#include "world/past.h"
#include "world/store.h"

/* The collector cannot see a world's C memory. Without this debt, dropped worlds would pile up uncollected. */
enum { WORLD_KILOBYTES = 256 };

ccl_world *ccl_check_handle(lua_State *L) {
  ccl_world *handle = ccl_to_object(L, 1, CCL_WORLD_METATABLE);
  if (!handle) {
    ccl_refuse(L, 1, "self", "", "a world (call its methods with a colon)");
  }
  return handle;
}

ccl_world *ccl_check_self(lua_State *L) {
  ccl_world *handle = ccl_check_handle(L);
  ccl_open_world(L, handle);
  return handle;
}

bool ccl_may_change(lua_State *L, const ccl_world *handle) {
  const cc_world *world = ccl_open_world(L, handle);
  if (world->past && cc_past_moment(world->past)->replayer) {
    return false;
  }
  cc_error error;
  ccl_check_call(L, cc_check_present(world, &error), &error);
  return true;
}

cc_body *ccl_find_body(lua_State *L, const ccl_world *handle) {
  if (lua_type(L, 2) != LUA_TSTRING) {
    ccl_refuse(L, 2, "id", "", "a string");
  }
  size_t length = 0;
  const char *id = lua_tolstring(L, 2, &length);
  return cc_world_find(ccl_open_world(L, handle), id, length);
}

cc_body *ccl_check_body(lua_State *L, const ccl_world *handle) {
  cc_body *body = ccl_find_body(L, handle);
  if (!body) {
    ccl_refuse(L, 2, "id", "", "the id of a body in this world");
  }
  return body;
}

static ccl_world *push_active(lua_State *L) {
  lua_rawgeti(L, lua_upvalueindex(CCL_ACTIVE), 1);
  return lua_touserdata(L, -1);
}

ccl_world *ccl_check_state_world(lua_State *L, int state) {
  bool given = ccl_get(L, state, CCL_KEY_WORLD) != LUA_TNIL;
  ccl_world *handle = given ? ccl_to_object(L, -1, CCL_WORLD_METATABLE) : push_active(L);
  if (!handle) {
    ccl_refuse(L, -1, "state.world", "", given ? "a world" : "a world, as there is no active world (world:activate)");
  }
  return handle;
}

ccl_world *ccl_push_handle(lua_State *L, size_t size) {
  ccl_world *handle = lua_newuserdatauv(L, size, 1);
  *handle = (ccl_world){.world = NULL};
  lua_newtable(L);
  lua_setiuservalue(L, -2, 1);
  luaL_setmetatable(L, CCL_WORLD_TYPE);
  return handle;
}

static void let_go(ccl_world *handle) {
  cc_world_drop_holder(handle->world);
  handle->world = NULL;
}

static void give_back(cc_world *world) {
  ccl_world *handle = world->holder.self;
  handle->recalled = true;
  let_go(handle);
}

void ccl_hold_world(ccl_world *handle, cc_world *world) {
  CC_ASSERT(!handle->world && !world->holder.self);
  handle->world = world;
  world->holder = (cc_holder){handle, give_back};
}

void ccl_close_world(ccl_world *handle) {
  cc_world *world = handle->world;
  if (world) {
    let_go(handle);
    cc_world_free(handle->lent ? NULL : world);
  }
}

static int world_new(lua_State *L) {
  static const char *const KEYS[] = {"gravity", NULL};
  bool has_gravity = false;
  cc_vec3 gravity = {0, 0, 0};
  if (!lua_isnoneornil(L, 1)) {
    ccl_check_keys(L, 1, "options", KEYS);
    has_gravity = ccl_push_optional(L, 1, "gravity");
    gravity = has_gravity ? ccl_check_vec3(L, -1, "gravity") : gravity;
  }
  ccl_charge_collector(L, WORLD_KILOBYTES);
  ccl_world *handle = ccl_push_handle(L, sizeof *handle);
  cc_error error;
  cc_world *world = ccl_make_world(L, &error);
  ccl_check_call(L, world != NULL, &error);
  if (world->holder.self) {
    ccl_raise(L, "new_world: expected a new world from the host, got one that Lua already has");
  }
  ccl_hold_world(handle, world);
  ccl_check_call(L, !has_gravity || cc_world_set_gravity(world, gravity, &error), &error);
  return 1;
}

static int world_active(lua_State *L) {
  const ccl_world *handle = push_active(L);
  if (!handle || !handle->world) {
    lua_pushnil(L);
  }
  return 1;
}

static int world_activate(lua_State *L) {
  ccl_check_self(L);
  lua_pushvalue(L, 1);
  lua_rawseti(L, lua_upvalueindex(CCL_ACTIVE), 1);
  return 0;
}

static int world_close(lua_State *L) {
  ccl_close_world(ccl_check_handle(L));
  return 0;
}

static int world_is_closed(lua_State *L) {
  lua_pushboolean(L, !ccl_check_handle(L)->world);
  return 1;
}

static int world_get_gravity(lua_State *L) {
  return ccl_return_vec3(L, 2, cc_world_gravity(ccl_check_self(L)->world));
}

static int world_set_gravity(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  if (!ccl_may_change(L, handle)) {
    return 0;
  }
  cc_vec3 gravity = ccl_check_vec3(L, 2, "gravity");
  cc_error error;
  ccl_check_call(L, cc_world_set_gravity(ccl_open_world(L, handle), gravity, &error), &error);
  return 0;
}

static int world_step(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  if (!ccl_may_change(L, handle)) {
    return 0;
  }
  double dt = ccl_check_number(L, 2, "dt");
  cc_error error;
  ccl_check_call(L, cc_world_step(ccl_open_world(L, handle), dt, &error), &error);
  return 0;
}

static int world_tostring(lua_State *L) {
  const ccl_world *handle = ccl_check_handle(L);
  lua_pushfstring(L, handle->world ? "world: %p" : "world (closed): %p", (const void *)handle);
  return 1;
}

const luaL_Reg ccl_world_functions[] = {
    {"new", world_new},
    {"active", world_active},
    {"activate", world_activate},
    {"close", world_close},
    {"isClosed", world_is_closed},
    {"getGravity", world_get_gravity},
    {"setGravity", world_set_gravity},
    {"step", world_step},
    {NULL, NULL},
};

const luaL_Reg ccl_world_metamethods[] = {
    {"__gc", world_close}, {"__close", world_close}, {"__tostring", world_tostring}, {NULL, NULL}};
