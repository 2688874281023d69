#include "lua/sandbox/limit.h"

#include <stdbool.h>
#include <time.h>

#if defined(__EMSCRIPTEN__)
#include <emscripten.h>
#endif

/* One instruction may copy megabytes, so the clock is read often. */
enum { INSTRUCTIONS_PER_CHECK = 128 };

typedef struct budget {
  double bytes_left, seconds, start;
  bool started, expired;
  struct budget *outer; /* That of the limited call which this one is inside. */
} budget;

/* Stands in for the state's allocator during limited calls. It is a userdata that lasts as long as the state, because
 * Lua 5.5 frees a long string through the allocator that was in place when it was built. */
typedef struct meter {
  lua_Alloc allocate;
  void *allocator_data;
  budget *running; /* NULL between calls. */
} meter;

static const char METER[] = "characterController.meter";

static double seconds_used(void) {
#if defined(__EMSCRIPTEN__)
  return emscripten_get_now() / 1e3; /* Its `clock` counts the same time, but overflows after 36 minutes. */
#else
  return (double)clock() / CLOCKS_PER_SEC;
#endif
}

static void *allocate_within_budget(void *data, void *block, size_t old_size, size_t new_size) {
  const meter *self = data;
  /* Without a block, old_size is a type tag. */
  double growth = (double)new_size - (block ? (double)old_size : 0);
  for (const budget *limits = self->running; limits; limits = limits->outer) {
    if (growth > 0 && growth > limits->bytes_left) { /* Lua takes a free for granted. */
      return NULL;
    }
  }
  void *result = self->allocate(self->allocator_data, block, old_size, new_size);
  for (budget *limits = self->running; limits && (result || new_size == 0); limits = limits->outer) {
    limits->bytes_left -= growth;
  }
  return result;
}

static meter *get_meter(lua_State *L) {
  if (lua_getfield(L, LUA_REGISTRYINDEX, METER) == LUA_TNIL) {
    lua_pop(L, 1);
    *(meter *)lua_newuserdatauv(L, sizeof(meter), 0) = (meter){.running = NULL};
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, METER);
  }
  meter *self = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return self;
}

static void start_budget(lua_State *L, meter *self, budget *limits) {
  if (!self->running) {
    self->allocate = lua_getallocf(L, &self->allocator_data);
    lua_setallocf(L, allocate_within_budget, self);
  }
  limits->outer = self->running;
  self->running = limits;
}

static void end_budget(lua_State *L, meter *self) {
  self->running = self->running->outer;
  if (!self->running) {
    lua_setallocf(L, self->allocate, self->allocator_data);
  }
}

/* The allocator's data leads to the running budget, so the hook needs no global. */
static void check_time(lua_State *L, lua_Debug *event) {
  (void)event;
  void *data = NULL;
  if (lua_getallocf(L, &data) != allocate_within_budget) {
    return; /* A coroutine inherited the hook and outlived the call. */
  }
  budget *limits = ((meter *)data)->running;
  if (!limits->started) { /* Most calls end before the first check, and never read the clock. */
    limits->started = true;
    limits->start = seconds_used();
  } else if (limits->expired || seconds_used() - limits->start > limits->seconds) {
    limits->expired = true;
    /* Raise again at every instruction, so that a loop around pcall ends too. */
    lua_sethook(L, check_time, LUA_MASKCOUNT, 1);
    luaL_where(L, 0); /* LuaJIT forgets the innermost line as it unwinds. */
    lua_error(L);
  }
}

int ccl_resume_limited(lua_State *L) {
  enum { SECONDS = 1, BYTES, RESUME, THREAD };
  budget limits = {.seconds = luaL_checknumber(L, SECONDS), .bytes_left = luaL_checknumber(L, BYTES)};
  luaL_checktype(L, THREAD, LUA_TTHREAD);
  lua_State *thread = lua_tothread(L, THREAD);
  lua_pushvalue(L, THREAD);
  lua_replace(L, SECONDS); /* Keeps the thread alive after the call. */

  lua_Hook hook = lua_gethook(thread);
  int mask = lua_gethookmask(thread);
  int count = lua_gethookcount(thread);
  meter *allocator = get_meter(L);
  start_budget(L, allocator, &limits);
  lua_sethook(thread, check_time, LUA_MASKCOUNT, INSTRUCTIONS_PER_CHECK);
  int status = lua_pcall(L, lua_gettop(L) - RESUME, LUA_MULTRET, 0);
  lua_sethook(thread, hook, mask, count);
  end_budget(L, allocator);

  luaL_checkstack(L, 1, NULL);
  if (status != 0) {
    lua_pushboolean(L, false);
    lua_insert(L, RESUME);
  }
  lua_pushboolean(L, limits.expired);
  lua_replace(L, BYTES);
  return lua_gettop(L) - 1;
}
