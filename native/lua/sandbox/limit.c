#include "lua/sandbox/limit.h"

#include "files/files.h"

#include <stdbool.h>
#include <time.h>

#if defined(__EMSCRIPTEN__)
#include <emscripten.h>
#endif

/* One instruction may copy megabytes, so the clock is read often. */
enum { INSTRUCTIONS_PER_CHECK = 128 };

/* A call inside another gets this share of its limits, so that it fails first and the outer one has room to go on. */
#define INNER_SHARE 0.8

/* Reading the processor's time takes a call into the system, which costs a tenth of a tick. So for this long, in which
 * nearly every call ends, only the steady clock is read. */
#define UNTIMED_SECONDS 0.001

typedef struct budget {
  double seconds, bytes, bytes_left;
  enum { UNCHECKED, UNTIMED, TIMED } phase;
  double start; /* Of the phase, by its clock. */
  bool expired;
  int depth;
  struct budget *outer; /* That of the limited call which this one is inside. */
} budget;

/* Stands in for the state's allocator during limited calls. It is a userdata that lasts as long as the state, because
 * Lua 5.5 frees a long string through the allocator that was in place when it was built. */
typedef struct meter {
  lua_Alloc allocate;
  void *allocator_data;
  budget *running; /* NULL between calls. */
} meter;

/* What a function of `newLimit` holds. */
typedef struct allowance {
  double seconds, bytes;
  meter *meter;
} allowance;

#define ALLOWANCE lua_upvalueindex(1)
#define THREADS lua_upvalueindex(2)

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

/* Its user value is the list of idle coroutines. */
static void push_meter(lua_State *L) {
  if (lua_getfield(L, LUA_REGISTRYINDEX, METER) == LUA_TNIL) {
    lua_pop(L, 1);
    *(meter *)lua_newuserdatauv(L, sizeof(meter), 1) = (meter){.running = NULL};
    lua_newtable(L);
    lua_setiuservalue(L, -2, 1);
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, METER);
  }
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
  if (limits->phase == UNCHECKED) {
    limits->phase = UNTIMED;
    limits->start = cc_steady_seconds();
  } else if (limits->phase == UNTIMED) {
    if (cc_steady_seconds() - limits->start > UNTIMED_SECONDS) {
      limits->phase = TIMED;
      limits->start = seconds_used();
    }
  } else if (limits->expired || seconds_used() - limits->start > limits->seconds) {
    limits->expired = true;
    /* Raise again at every instruction, so that a loop around pcall ends too. */
    lua_sethook(L, check_time, LUA_MASKCOUNT, 1);
    luaL_where(L, 0); /* LuaJIT forgets the innermost line as it unwinds. */
    lua_error(L);
  }
}

/* The coroutine for calls that are this deep inside others. They have hooks of their own, and keep their stack after an
 * error. */
static lua_State *thread_at(lua_State *L, int depth) {
  lua_rawgeti(L, THREADS, depth);
  lua_State *thread = lua_tothread(L, -1);
  lua_pop(L, 1);
  if (!thread) {
    thread = lua_newthread(L);
    lua_rawseti(L, THREADS, depth);
  }
  return thread;
}

static int resume_within(lua_State *L, lua_State *thread, int arguments, meter *self, budget *limits) {
  lua_Hook hook = lua_gethook(thread);
  int mask = lua_gethookmask(thread);
  int count = lua_gethookcount(thread);
  start_budget(L, self, limits);
  lua_sethook(thread, check_time, LUA_MASKCOUNT, INSTRUCTIONS_PER_CHECK);
#if LUA_VERSION_NUM > 501
  int results;
  int status = lua_resume(thread, L, arguments, &results);
#else
  int status = lua_resume(thread, arguments);
#endif
  lua_sethook(thread, hook, mask, count);
  end_budget(L, self);
  return status;
}

static int return_failure(lua_State *L, lua_State *thread, int status, const budget *limits) {
  lua_pushboolean(L, false);
  if (status == LUA_YIELD) {
    lua_pushliteral(L, "a mode cannot yield");
  } else {
    lua_xmove(thread, L, 1);
  }
  lua_rawgeti(L, THREADS, limits->depth);
  lua_pushboolean(L, false);
  lua_rawseti(L, THREADS, limits->depth);
  lua_pushboolean(L, limits->expired);
  return 4;
}

static int call_limited(lua_State *L) {
  const allowance *allowed = lua_touserdata(L, ALLOWANCE);
  const budget *outer = allowed->meter->running;
  budget limits = {.seconds = outer ? INNER_SHARE * outer->seconds : allowed->seconds,
                   .bytes = outer ? INNER_SHARE * outer->bytes : allowed->bytes,
                   .depth = outer ? outer->depth + 1 : 1};
  limits.bytes_left = limits.bytes;
  int count = lua_gettop(L);
  luaL_argcheck(L, count > 0, 1, "value expected");
  lua_State *thread = thread_at(L, limits.depth);
  if (!lua_checkstack(thread, count)) {
    return luaL_error(L, "not enough memory");
  }
  lua_xmove(L, thread, count);
  int status = resume_within(L, thread, count - 1, allowed->meter, &limits);
  if (status != 0) {
    return return_failure(L, thread, status, &limits);
  }
  lua_pushboolean(L, true);
  lua_settop(thread, 1);
  lua_xmove(thread, L, 1);
  return 2;
}

int ccl_new_limit(lua_State *L) {
  allowance allowed = {.seconds = luaL_checknumber(L, 1), .bytes = luaL_checknumber(L, 2)};
  push_meter(L);
  allowed.meter = lua_touserdata(L, -1);
  *(allowance *)lua_newuserdatauv(L, sizeof allowed, 0) = allowed;
  lua_getiuservalue(L, -2, 1);
  lua_pushcclosure(L, call_limited, 2);
  return 1;
}
