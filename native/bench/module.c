/* The Lua module bench.native: the native controllers as stages (see bench/measure.lua). */
#include "driver.h"
#include "gauges.h"
#include "read.h"

#include "../lua/compat.h"

#define STAGE "bench.Stage"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT CC_API
#endif

typedef struct stage {
  const bench_driver *driver;
  void *game;
  bench_workload workload; /* Its memory is kept by the stage's user value. No walkers before a spawn. */
} stage;

static int raise_error(lua_State *L, const cc_error *error) {
  return luaL_error(L, "%s", error->message);
}

static stage *check_stage(lua_State *L) {
  stage *self = luaL_checkudata(L, 1, STAGE);
  luaL_argcheck(L, self->game, 1, "the stage is closed");
  return self;
}

static int stage_spawn(lua_State *L) {
  stage *self = check_stage(L);
  luaL_checktype(L, 2, LUA_TTABLE);
  const bench_workload workload = bench_read_workload(L, 2);
  self->workload.walkers = NULL;
  lua_setuservalue(L, 1);
  cc_error error;
  if (!self->driver->spawn(self->game, &workload, &error))
    return raise_error(L, &error);
  self->workload = workload;
  return 0;
}

static int stage_walk(lua_State *L) {
  const stage *self = check_stage(L);
  luaL_argcheck(L, self->workload.walkers, 1, "nobody has been spawned");
  double distance;
  cc_error error;
  if (!self->driver->walk(self->game, &self->workload, &distance, &error))
    return raise_error(L, &error);
  lua_pushnumber(L, distance);
  return 1;
}

static int stage_close(lua_State *L) {
  stage *self = luaL_checkudata(L, 1, STAGE);
  if (self->game)
    self->driver->close(self->game);
  self->game = NULL;
  return 0;
}

static int open_stage(lua_State *L, const bench_driver *driver) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_settop(L, 1);
  stage *self = lua_newuserdata(L, sizeof *self);
  *self = (stage){.driver = driver};
  luaL_setmetatable(L, STAGE);
  cc_error error;
  self->game = driver->open(&error);
  if (!self->game)
    return raise_error(L, &error);
  for (int i = 1; lua_rawgeti(L, 1, i) != LUA_TNIL; i++) {
    const cc_body_def body = bench_read_body(L, 3);
    if (!driver->add(self->game, &body, &error))
      return raise_error(L, &error);
    lua_settop(L, 2);
  }
  lua_settop(L, 2);
  return 1;
}

static int open_bullet(lua_State *L) {
  return open_stage(L, &bench_bullet_driver);
}

static int open_resolver(lua_State *L) {
  return open_stage(L, &bench_resolver_driver);
}

EXPORT int luaopen_bench_native(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"spawn", stage_spawn}, {"walk", stage_walk}, {"close", stage_close}, {"__gc", stage_close}, {NULL, NULL}};
  static const luaL_Reg functions[] = {{"openBullet", open_bullet},     {"openResolver", open_resolver},
                                       {"wallClock", bench_wall_clock}, {"threadClock", bench_thread_clock},
                                       {"heapBytes", bench_heap_bytes}, {NULL, NULL}};
  ccl_check_interpreter(L);
  luaL_newmetatable(L, STAGE);
  luaL_setfuncs(L, methods, 0);
  lua_pushvalue(L, -1);
  lua_setfield(L, -2, "__index");
  luaL_newlib(L, functions);
  lua_pushstring(L, bench_bullet_precision());
  lua_setfield(L, -2, "bulletPrecision");
  return 1;
}
