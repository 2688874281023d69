/* Memory runs out at each allocation in turn. That must give a Lua error, leave the scene usable and leak nothing. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "character_controller/embed.h"
#include "memory/failing.h"

#include <cmocka.h>
#include <lauxlib.h>
#include <lualib.h>
#include <string.h>

enum { CASES = 1, CASE, NAME, ATTEMPT, CHECK };

static void call(lua_State *L, int results) {
  if (lua_pcall(L, 0, results, 0) != 0) {
    fail_msg("%s: %s", lua_tostring(L, NAME), lua_tostring(L, -1));
  }
}

static int open_state(void **state) {
#if LUA_VERSION_NUM == 505
  lua_State *L = *state = lua_newstate(failing_lua_allocator, NULL, 0);
#else
  lua_State *L = *state = lua_newstate(failing_lua_allocator, NULL);
#endif
  luaL_openlibs(L);
  assert_true(cc_embed(L, NULL, NULL));
  if (luaL_dostring(L, "package.path = './?.lua;' .. package.path return dofile('native/tests/memory/cases.lua')")) {
    fail_msg("%s", lua_tostring(L, -1));
  }
  return 0;
}

static int close_state(void **state) {
  lua_getfield(*state, CASES, "cleanUp");
  call(*state, 0);
  lua_close(*state);
  return 0;
}

static long blocks_after_collecting(lua_State *L) {
  lua_settop(L, NAME);
  lua_gc(L, LUA_GCCOLLECT, 0);
  lua_gc(L, LUA_GCCOLLECT, 0);
  return live_blocks();
}

static void check_failure(lua_State *L, long turn) {
  if (!lua_isstring(L, -1) || !strstr(lua_tostring(L, -1), "memory")) {
    fail_msg("%s, turn %ld: %s", lua_tostring(L, NAME), turn, lua_tostring(L, -1));
  }
  if (!lua_isnil(L, CHECK)) {
    lua_pushvalue(L, CHECK);
    call(L, 0);
  }
  lua_pushvalue(L, ATTEMPT);
  call(L, 0);
}

/* Returns whether memory ran out. */
static bool run_short(lua_State *L, heap which, long turn) {
  lua_settop(L, NAME);
  lua_getfield(L, CASE, "build");
  call(L, 2);
  lua_pushvalue(L, ATTEMPT);
  fail_after(which, turn);
  int status = lua_pcall(L, 0, 0, 0);
  bool ran_out = stop_failing();
  if (status != 0) {
    check_failure(L, turn);
  }
  return ran_out;
}

/* Returns how many runs were short of memory. */
static long run_cases(lua_State *L, heap which) {
  long failures = 0;
  for (int i = 1; lua_settop(L, CASES), lua_rawgeti(L, CASES, i), !lua_isnil(L, CASE); i++) {
    lua_getfield(L, CASE, "name");
    run_short(L, HEAP_COUNT, 0); /* Loads the modules that it needs. */
    long blocks = blocks_after_collecting(L);
    for (long turn = 0; run_short(L, which, turn); turn++) {
      failures++;
    }
    if (blocks_after_collecting(L) != blocks) {
      fail_msg("%s leaked %ld blocks", lua_tostring(L, NAME), live_blocks() - blocks);
    }
  }
  print_message("%ld runs were short of memory\n", failures);
  return failures;
}

static void our_allocations_fail(void **state) {
  assert_true(run_cases(*state, OUR_HEAP) > 0);
}

/* It would crash on a failure. */
static void bullet_never_allocates(void **state) {
  assert_int_equal(run_cases(*state, BULLET_HEAP), 0);
}

static void luas_allocations_fail(void **state) {
  assert_true(run_cases(*state, LUA_HEAP) > 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(our_allocations_fail),
      cmocka_unit_test(bullet_never_allocates),
      cmocka_unit_test(luas_allocations_fail),
  };
  return cmocka_run_group_tests(tests, open_state, close_state);
}
