rockspec_format = "3.0"
package = "character-controller"
version = "0.2.0-1"

-- `luarocks make` builds the folder that it runs in. This is the archive inside a source rock: see docs/installing.md.
source = { url = "file://character-controller-0.2.0.tar.gz", dir = "character-controller-0.2.0" }

description = {
  summary = "A 3D character controller for Lua games",
  detailed = [[
    A capsule that walks slopes, stairs, seams and corners, with collision in C and its feel in Lua.
    It runs in Lua 5.4, Lua 5.5 and LuaJIT 2.1. Building it takes CMake, a C++ compiler, Bullet and cglm.
    Level files take RapidJSON, libb64, fast_float and UTF8-CPP, and compressed ones libdraco or meshoptimizer.
  ]],
  license = "MIT",
  labels = { "game", "physics", "3d" },
}

-- LuaRocks counts LuaJIT as Lua 5.1.
dependencies = { "lua >= 5.1, ~= 5.2, ~= 5.3, < 5.6" }

build = {
  type = "cmake",
  variables = {
    CMAKE_BUILD_TYPE = "Release",
    CC_ROCK = "ON",
    CC_BUILD_TESTS = "OFF",
    CC_BUILD_BENCHMARK = "OFF",
    CC_BUILD_PLAYGROUND = "OFF",
    CC_LUA_INCLUDE_DIR = "$(LUA_INCDIR)",
    CC_INSTALL_LUADIR = "$(LUADIR)",
    CC_INSTALL_CMODDIR = "$(LIBDIR)",
  },
  platforms = { windows = { variables = { CC_LUA_LIBRARY = "$(LUA_LIBDIR)/$(LUALIB)" } } },
  install = { bin = { ["character-controller"] = "bin/character-controller" } },
  copy_directories = { "docs" },
}
