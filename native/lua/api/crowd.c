/* A crowd's life and its step. crowd_members.c has the characters. */
#include "lua/api/crowd.h"

#include "lua/api/mover.h"
#include "lua/keys.h"
#include "world/members.h"

#include <stdio.h>

enum { WORLD_SLOT = 1, CONFIG_SLOT };

/* The collector cannot see a crowd's threads and arrays. Without this debt, dropped crowds would pile up. */
enum { CROWD_KILOBYTES = 1024 };

static ccl_crowd *check_handle(lua_State *L) {
  ccl_crowd *self = ccl_to_object(L, 1, CCL_CROWD_METATABLE);
  if (!self) {
    ccl_refuse(L, 1, "self", "", "a crowd (call its methods with a colon)");
  }
  return self;
}

ccl_crowd *ccl_check_crowd(lua_State *L) {
  ccl_crowd *self = check_handle(L);
  if (!self->crowd) {
    ccl_raise(L, "crowd: expected an open crowd, got a closed one");
  }
  return self;
}

/* Reads the config at `index`, and drops what is above it. */
static void read_config(lua_State *L, int index, ccl_mover *mover) {
  lua_settop(L, index);
  ccl_check_mover_config(L, index, index + 1, mover);
  cc_error error;
  ccl_check_call(L, cc_config_check(&mover->config, &error), &error);
}

bool ccl_show_crowd(const ccl_crowd *self, cc_error *error) {
  cc_world *world = self->handle->world;
  const cc_crowd_arrays arrays = ccl_arrays_of(&self->all);
  return !self->body || !world ||
         cc_world_show_crowd(world, self->body, &self->config, self->group, self->filter.mask, &arrays, error);
}

/* With no group in its config, a member is in group 1, as a body and a spawned character are. */
static void take_config(lua_State *L, ccl_crowd *self, const ccl_mover *mover) {
  self->config = mover->config;
  self->group = mover->filter.has_group ? mover->filter.bound.group : 1;
  self->filter = (cc_filter){.group = mover->filter.bound.group, .mask = mover->filter.bound.mask};
  cc_error error;
  ccl_check_call(L, ccl_show_crowd(self, &error), &error);
}

/* Makes the second value on the stack the config of the crowd, which is the first. */
static void keep_config(lua_State *L, ccl_crowd *self, const ccl_mover *mover) {
  take_config(L, self, mover);
  lua_getiuservalue(L, 1, 1);
  lua_pushvalue(L, 2);
  lua_rawseti(L, -2, CONFIG_SLOT);
}

static unsigned read_threads(lua_State *L, int options) {
  if (!ccl_push_optional(L, options, "threads")) {
    return 0;
  }
  if (!ccl_is_integer(L, -1, 1, CC_MAX_THREADS)) {
    int given = lua_gettop(L);
    ccl_refuse(L, given, "options.threads", "", lua_pushfstring(L, "an integer from 1 to %d", CC_MAX_THREADS));
  }
  return (unsigned)lua_tonumber(L, -1);
}

static const ccl_world *push_world(lua_State *L, int options) {
  bool given = ccl_push_optional(L, options, "world");
  if (!given) {
    lua_rawgeti(L, lua_upvalueindex(CCL_ACTIVE), 1);
  }
  const ccl_world *handle = ccl_to_object(L, -1, CCL_WORLD_METATABLE);
  if (!handle) {
    ccl_refuse(L, -1, "options.world", "", given ? "a world" : "a world, as there is no active world (world:activate)");
  }
  ccl_open_world(L, handle);
  return handle;
}

/* A world holds on to the crowds that its queries meet, or the time of a collection would decide what they hit. */
static void set_held_by_world(lua_State *L, bool held) {
  lua_getiuservalue(L, 1, 1);
  lua_rawgeti(L, -1, WORLD_SLOT);
  lua_getiuservalue(L, -1, 1);
  lua_pushvalue(L, 1);
  if (held) {
    lua_pushboolean(L, true);
  } else {
    lua_pushnil(L);
  }
  lua_rawset(L, -3);
  lua_pop(L, 3);
}

static void release(ccl_crowd *self) {
  if (self->body && self->handle->world) {
    cc_members_free(self->handle->world, self->body);
  }
  cc_crowd_free(self->crowd);
  ccl_free_characters(&self->all);
  *self = (ccl_crowd){0};
}

/* Last, and with Lua's memory first, so that a crowd that is refused never has the id. */
static void join_world(lua_State *L, ccl_crowd *self, const char *id) {
  cc_world *world = ccl_open_world(L, self->handle);
  set_held_by_world(L, true);
  cc_error error;
  self->body = cc_world_add_crowd(world, id, &error);
  if (!self->body || !ccl_show_crowd(self, &error)) {
    set_held_by_world(L, false);
    release(self);
    ccl_raise(L, "%s", error.message);
  }
  self->body->scripted = true;
}

static int crowd_new(lua_State *L) {
  static const char *const KEYS[] = {"world", "config", "threads", "blocking", "id", NULL};
  if (lua_isnoneornil(L, 1)) {
    lua_settop(L, 0);
    lua_newtable(L);
  }
  ccl_check_keys(L, 1, "options", KEYS);
  cc_crowd_options options = cc_crowd_defaults();
  options.first_index = 1;
  options.threads = read_threads(L, 1);
  bool blocking = !ccl_push_optional(L, 1, "blocking") || ccl_check_boolean(L, -1, "options.blocking");
  char id[CC_MAX_ID_LENGTH + 1] = "";
  if (ccl_push_optional(L, 1, "id") &&
      snprintf(id, sizeof id, "%s", ccl_check_text(L, -1, "options.id")) > CC_MAX_ID_LENGTH) {
    ccl_raise(L, "options.id: expected from 1 to %d bytes, got %zu", CC_MAX_ID_LENGTH, (size_t)lua_rawlen(L, -1));
  }
  ccl_charge_collector(L, CROWD_KILOBYTES);
  lua_settop(L, 1);
  ccl_crowd *self = lua_newuserdatauv(L, sizeof *self, 1);
  *self = (ccl_crowd){.blocking = blocking};
  lua_pushvalue(L, lua_upvalueindex(CCL_CROWD_METATABLE));
  lua_setmetatable(L, 2);
  lua_createtable(L, CONFIG_SLOT, 0);
  self->handle = push_world(L, 1);
  lua_rawseti(L, 3, WORLD_SLOT);
  lua_setiuservalue(L, 2, 1);
  if (!ccl_push_optional(L, 1, "config")) {
    lua_newtable(L);
  }
  lua_remove(L, 1);
  ccl_mover mover;
  read_config(L, 2, &mover);
  keep_config(L, self, &mover);

  cc_error error;
  self->crowd = cc_crowd_new(&options, &error);
  ccl_check_call(L, self->crowd != NULL, &error);
  lua_settop(L, 1);
  if (*id) {
    join_world(L, self, id);
  }
  return 1;
}

static int crowd_step(lua_State *L) {
  ccl_crowd *self = ccl_check_crowd(L);
  double dt = ccl_check_number(L, 2, "dt");
  if (!ccl_may_change_crowd(L, self)) {
    return 0;
  }
  lua_settop(L, 1);
  lua_getiuservalue(L, 1, 1);
  lua_rawgeti(L, 2, WORLD_SLOT);
  lua_rawgeti(L, 2, CONFIG_SLOT);
  ccl_mover mover;
  read_config(L, 4, &mover);
  const cc_world *world = ccl_bind_filter(L, lua_touserdata(L, 3), &mover.filter);
  ccl_check_crowd(L); /* Reading the config may have run any code. */
  mover.filter.bound.self = self->body;
  const cc_crowd_arrays arrays = ccl_arrays_of(&self->all);
  cc_error error;
  bool stepped =
      cc_crowd_step(self->crowd, world, &mover.config, &mover.filter.bound, &arrays, self->blocking, dt, &error);
  ccl_check_call(L, stepped, &error);
  take_config(L, self, &mover);
  return 0;
}

static int crowd_set_config(lua_State *L) {
  if (ccl_may_change_crowd(L, ccl_check_crowd(L))) {
    ccl_mover mover;
    read_config(L, 2, &mover);
    keep_config(L, ccl_check_crowd(L), &mover); /* Reading the config may have run any code. */
  }
  return 0;
}

static int crowd_set_blocking(lua_State *L) {
  ccl_crowd *self = ccl_check_crowd(L);
  bool blocking = ccl_check_boolean(L, 2, "blocking");
  self->blocking = ccl_may_change_crowd(L, self) ? blocking : self->blocking;
  return 0;
}

static int crowd_close(lua_State *L) {
  ccl_crowd *self = check_handle(L);
  if (self->body) {
    set_held_by_world(L, false);
  }
  release(self);
  return 0;
}

static int crowd_count(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)ccl_check_crowd(L)->all.count);
  return 1;
}

const luaL_Reg ccl_crowd_functions[] = {
    {"new", crowd_new},
    {"step", crowd_step},
    {"setConfig", crowd_set_config},
    {"setBlocking", crowd_set_blocking},
    {"count", crowd_count},
    {"close", crowd_close},
    {NULL, NULL},
};

const luaL_Reg ccl_crowd_metamethods[] = {
    {"__gc", crowd_close}, {"__close", crowd_close}, {"__len", crowd_count}, {NULL, NULL}};
