cmake_minimum_required(VERSION 3.21)
project(own_physics LANGUAGES C)

if(NOT TARGET characterController::embed)
  find_package(characterController 0.1 REQUIRED COMPONENTS embed)
endif()

# The host brings the Lua that the library was built for.
find_package(PkgConfig REQUIRED)
if(characterController_LUA_VERSION STREQUAL "5.1" OR CC_LUA_VERSION STREQUAL "5.1")
  pkg_search_module(lua REQUIRED IMPORTED_TARGET luajit)
else()
  pkg_search_module(lua REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua)
endif()

add_executable(own_physics bounds.c engine.c main.c)
target_link_libraries(own_physics PRIVATE characterController::embed PkgConfig::lua)
