#ifndef BENCH_GAUGES_H
#define BENCH_GAUGES_H

#include <lauxlib.h>

/** Returns the wall-clock time in seconds. */
int bench_wall_clock(lua_State *L);

/** Returns the CPU time of the calling thread in seconds; or nil where the system does not tell. */
int bench_thread_clock(lua_State *L);

/** Returns the bytes that malloc has handed out, Lua's included; or nil where the C library does not tell. */
int bench_heap_bytes(lua_State *L);

#endif
