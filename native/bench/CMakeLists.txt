# The Lua module bench.native. The baseline uses the library's Bullet: one process cannot hold both precisions.
add_library(bench_native MODULE bullet_driver.cpp gauges.c module.c read.c resolver_driver.c)
cc_make_lua_module(bench_native bench native)
target_link_libraries(bench_native PRIVATE character_controller cc::bullet)
