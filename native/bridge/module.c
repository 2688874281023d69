/* characterController.bulletClient: the bridge for a world that Lua holds. */
#include "internal.h"
#include "lua/api/world.h"
#include "lua/keys.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BRIDGE "characterController.BulletClient"

#if defined(_WIN32)
__declspec(dllexport)
#else
CC_API
#endif
    int luaopen_characterController_bulletClient(lua_State *L);

typedef struct problem {
  cc_link link;
  char message[600];
} problem;

/* A userdata. Its user value holds the world and the listener. */
typedef struct handle {
  cc_bridge *bridge; /* NULL once closed. */
  const ccl_world *world;
  problem *problems; /* Lua is called only after the bridge has returned. */
  size_t problem_count;
} handle;

static void note_problem(void *context, cc_link link, const char *message) {
  handle *self = context;
  problem *problems = ccb_grow(self->problems, self->problem_count, sizeof *problems, NULL);
  if (!problems) {
    ccb_print_problem(NULL, link, message);
    return;
  }
  self->problems = problems;
  problem *noted = &problems[self->problem_count++];
  noted->link = link;
  (void)snprintf(noted->message, sizeof noted->message, "%s", message);
}

/* What an error in the listener leaves over is delivered by the next call. */
static void deliver_problems(lua_State *L, handle *self, int index) {
  while (self->problem_count > 0) {
    problem first = self->problems[0];
    memmove(self->problems, self->problems + 1, --self->problem_count * sizeof first);
    lua_getiuservalue(L, index, 1);
    lua_getfield(L, -1, "onProblem");
    lua_pushstring(L, first.message);
    lua_pushinteger(L, first.link.body);
    lua_pushinteger(L, first.link.link);
    lua_call(L, 3, 0);
    lua_pop(L, 1);
  }
}

static cc_bridge *open_bridge(lua_State *L, const handle *self) {
  if (!self->bridge) {
    ccl_raise(L, "bridge: expected an open bridge, got a closed one");
  }
  ccl_open_world(L, self->world);
  return self->bridge;
}

static handle *check_self(lua_State *L) {
  handle *self = luaL_testudata(L, 1, BRIDGE);
  if (!self) {
    ccl_refuse(L, 1, "self", "", "a bridge (call its methods with a colon)");
  }
  return self;
}

/* Also stores the listener in the table at `kept`. */
static cc_bridge_options check_options(lua_State *L, int index, int kept) {
  static const char *const KEYS[] = {"onProblem", "group", "mask", "teleportDistance", NULL};
  cc_bridge_options options = cc_bridge_defaults();
  if (lua_isnil(L, index)) {
    return options;
  }
  ccl_check_keys(L, index, "options", KEYS);
  options.group = ccl_push_optional(L, index, "group") ? ccl_check_bits(L, -1, "group", "") : options.group;
  options.mask = ccl_push_optional(L, index, "mask") ? ccl_check_bits(L, -1, "mask", "") : options.mask;
  if (ccl_push_optional(L, index, "teleportDistance")) {
    options.teleport_distance = ccl_check_number(L, -1, "teleportDistance");
  }
  if (ccl_push_optional(L, index, "onProblem")) {
    if (!lua_isfunction(L, -1)) {
      ccl_refuse(L, -1, "onProblem", "", "a function");
    }
    lua_setfield(L, kept, "onProblem");
    options.report = note_problem;
  }
  return options;
}

/* A world that outlives the script must not keep bodies that nothing moves any more. */
static void mark_mirrors(const cc_bridge *bridge) {
  for (size_t m = 0; m < bridge->mirror_count; m++) {
    for (size_t p = 0; p < bridge->mirrors[m].part_count; p++) {
      cc_body *body = ccb_part_body(bridge, &bridge->mirrors[m].parts[p]);
      if (body) {
        body->scripted = true;
      }
    }
  }
}

static int bridge_new(lua_State *L) {
  enum { CLIENT = 1, WORLD, OPTIONS, KEPT, SELF };
  lua_settop(L, OPTIONS);
  if (!lua_islightuserdata(L, CLIENT)) {
    ccl_refuse(L, CLIENT, "client", "", "a b3PhysicsClientHandle as light userdata");
  }
  const ccl_world *world = luaL_testudata(L, WORLD, CCL_WORLD_TYPE);
  if (!world) {
    ccl_refuse(L, WORLD, "world", "", "a world");
  }
  lua_newtable(L);
  lua_pushvalue(L, WORLD);
  lua_setfield(L, KEPT, "world");
  handle *self = lua_newuserdatauv(L, sizeof *self, 1);
  *self = (handle){.world = world};
  luaL_setmetatable(L, BRIDGE);
  lua_pushvalue(L, KEPT);
  lua_setiuservalue(L, SELF, 1);
  cc_bridge_options options = check_options(L, OPTIONS, KEPT);
  options.context = self;
  cc_error error;
  self->bridge = cc_bridge_new(lua_touserdata(L, CLIENT), ccl_open_world(L, world), &options, &error);
  ccl_check_call(L, self->bridge != NULL, &error);
  mark_mirrors(self->bridge);
  deliver_problems(L, self, SELF);
  lua_settop(L, SELF);
  return 1;
}

static int bridge_follow(lua_State *L) {
  handle *self = check_self(L);
  double dt = ccl_check_number(L, 2, "dt");
  cc_error error;
  bool followed = cc_bridge_follow(open_bridge(L, self), dt, &error);
  mark_mirrors(self->bridge);
  ccl_check_call(L, followed, &error);
  deliver_problems(L, self, 1);
  return 0;
}

static int bridge_send(lua_State *L) {
  cc_error error;
  ccl_check_call(L, cc_bridge_send(open_bridge(L, check_self(L)), &error), &error);
  return 0;
}

static int bridge_get_link(lua_State *L) {
  const handle *self = check_self(L);
  const char *id = ccl_check_text(L, 2, "id");
  const cc_bridge *bridge = open_bridge(L, self);
  cc_link link;
  if (!cc_bridge_link(bridge, cc_world_find(bridge->world, id, strlen(id)), &link)) {
    lua_pushnil(L);
    return 1;
  }
  lua_pushinteger(L, link.body);
  lua_pushinteger(L, link.link);
  return 2;
}

static int bridge_get_capsule(lua_State *L) {
  const handle *self = check_self(L);
  const char *id = ccl_check_text(L, 2, "id");
  int body = cc_bridge_capsule(open_bridge(L, self), id);
  if (body < 0) {
    lua_pushnil(L);
  } else {
    lua_pushinteger(L, body);
  }
  return 1;
}

static int bridge_close(lua_State *L) {
  handle *self = check_self(L);
  if (self->bridge) {
    self->bridge->world = self->world->world;
  }
  cc_bridge_free(self->bridge);
  free(self->problems);
  *self = (handle){0};
  return 0;
}

/* The host may have disconnected by now, so the simulation is left as it is. */
static int bridge_collect(lua_State *L) {
  const handle *self = check_self(L);
  if (self->bridge) {
    self->bridge->client = NULL;
  }
  return bridge_close(L);
}

int luaopen_characterController_bulletClient(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"new", bridge_new},
                                       {"follow", bridge_follow},
                                       {"send", bridge_send},
                                       {"getLink", bridge_get_link},
                                       {"getCapsule", bridge_get_capsule},
                                       {"close", bridge_close},
                                       {NULL, NULL}};
  static const luaL_Reg METAMETHODS[] = {{"__gc", bridge_collect}, {"__close", bridge_close}, {NULL, NULL}};
  ccl_check_interpreter(L);
  luaL_newmetatable(L, BRIDGE);
  luaL_setfuncs(L, METAMETHODS, 0);
  lua_newtable(L);
  luaL_setfuncs(L, FUNCTIONS, 0);
  lua_pushvalue(L, -1);
  lua_setfield(L, -3, "__index");
  return 1;
}
