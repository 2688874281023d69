/* What Lua cannot measure by itself. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include "gauges.h"

#include <stdlib.h>
#include <time.h>

#if defined(__GLIBC__)
#include <malloc.h>
#if __GLIBC_PREREQ(2, 33)
#define HAS_MALLINFO2
#endif
#endif

int bench_wall_clock(lua_State *L) {
  struct timespec now;
  if (!timespec_get(&now, TIME_UTC))
    return luaL_error(L, "the system has no clock");
  lua_pushnumber(L, (double)now.tv_sec + (double)now.tv_nsec * 1e-9);
  return 1;
}

int bench_thread_clock(lua_State *L) {
#ifdef CLOCK_THREAD_CPUTIME_ID
  struct timespec now;
  if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) == 0) {
    lua_pushnumber(L, (double)now.tv_sec + (double)now.tv_nsec * 1e-9);
    return 1;
  }
#endif
  lua_pushnil(L);
  return 1;
}

int bench_heap_bytes(lua_State *L) {
#ifdef HAS_MALLINFO2
  const struct mallinfo2 heap = mallinfo2();
  lua_pushnumber(L, (double)(heap.uordblks + heap.hblkhd));
#else
  lua_pushnil(L);
#endif
  return 1;
}
