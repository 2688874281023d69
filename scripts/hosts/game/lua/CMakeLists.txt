# The game's own Lua, from the sources in the folder LUA. Its name gives nothing away.
file(GLOB sources ${LUA}/l*.c)
list(FILTER sources EXCLUDE REGEX "/luac?\\.c$")
add_library(scripting ${LUA_KIND} ${sources})
target_include_directories(scripting PUBLIC $<BUILD_INTERFACE:${LUA}>)
target_compile_definitions(scripting PRIVATE LUA_COMPAT_5_3)
target_link_libraries(scripting PRIVATE m)
