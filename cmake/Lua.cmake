# The Lua that the library is built for.
#   cc::lua_headers            is all that the binding needs, as it takes Lua's functions from the process.
#   cc::lua_imports            lets a module or a shared library do that.
#   characterController::lua   is Lua itself, for a program.
# Unless the choice waits for a game's targets, this also sets CC_LUA_INCLUDE_DIR, CC_LUA_NAME (the interpreter's),
# CC_LUA_VERSION (the folder of its modules) and CC_CHOSEN_LUA_LIBRARY.

option(CC_LUAJIT "Build the Lua modules for LuaJIT, and so for LÖVE, although Lua 5.4 is installed too" OFF)
set(CC_LUA_INCLUDE_DIR "" CACHE PATH "The headers of the game's Lua, if not those that are found")
set(CC_LUA_LIBRARY "" CACHE STRING "The file or the target of the game's Lua, if not the one found")

foreach(target lua lua_headers lua_imports)
  add_library(cc::${target} INTERFACE IMPORTED GLOBAL)
endforeach()
add_library(characterController::lua ALIAS cc::lua)

# The pinned Lua. It is made here even if it goes unused, as a game's top folder has neither our flags nor, perhaps, C.
# On Windows a module can share only a DLL with its host.
if(WIN32)
  add_library(character_controller_host_lua SHARED EXCLUDE_FROM_ALL)
  target_compile_definitions(character_controller_host_lua PRIVATE LUA_BUILD_AS_DLL)
  set_target_properties(character_controller_host_lua PROPERTIES PREFIX "" OUTPUT_NAME lua54)
else()
  add_library(character_controller_host_lua STATIC EXCLUDE_FROM_ALL)
  target_compile_definitions(character_controller_host_lua PRIVATE
    $<$<BOOL:${UNIX}>:LUA_USE_POSIX> $<$<PLATFORM_ID:Linux,Darwin,FreeBSD>:LUA_USE_DLOPEN>)
  target_link_libraries(character_controller_host_lua PRIVATE m ${CMAKE_DL_LIBS})
  set_target_properties(character_controller_host_lua PROPERTIES C_VISIBILITY_PRESET default)
endif()
file(CONFIGURE OUTPUT releases/no_lua.c CONTENT "typedef int a_target_needs_a_source;\n")
target_sources(character_controller_host_lua PRIVATE ${PROJECT_BINARY_DIR}/releases/no_lua.c)

# Sets `result` to 5.1 (which LuaJIT also claims), 5.4 and so on, or to nothing for a folder without lua.h.
function(_cc_read_lua_version folder result)
  set(${result} "" PARENT_SCOPE)
  if(EXISTS "${folder}/lua.h")
    file(STRINGS ${folder}/lua.h lines REGEX "define[ \t]+LUA_VERSION_(NUM|MINOR_N)[ \t]+[0-9]")
    if(lines MATCHES "(NUM[ \t]+50|MINOR_N[ \t]+)([0-9])")
      set(${result} 5.${CMAKE_MATCH_2} PARENT_SCOPE)
    endif()
  endif()
endfunction()

# Sets CC_SYSTEM_LUAJIT to the headers of the system's LuaJIT, and CC_SYSTEM_LUA to those of its Lua 5.4, 5.5 or LuaJIT,
# in that order.
function(_cc_find_system_lua)
  cc_find(path CC_LUAJIT_INCLUDE_DIR luajit.h PATH_SUFFIXES luajit-2.1 luajit)
  cc_find(path CC_PLAIN_LUA_INCLUDE_DIR lua.h PATH_SUFFIXES lua5.4 lua-5.4 lua54 lua5.5 lua-5.5 lua55 lua)
  _cc_read_lua_version("${CC_PLAIN_LUA_INCLUDE_DIR}" version)
  set(CC_SYSTEM_LUAJIT "${CC_LUAJIT_INCLUDE_DIR}" PARENT_SCOPE)
  if(NOT CC_LUAJIT AND version VERSION_GREATER_EQUAL 5.4)
    set(CC_SYSTEM_LUA ${CC_PLAIN_LUA_INCLUDE_DIR} PARENT_SCOPE)
  else()
    set(CC_SYSTEM_LUA "${CC_LUAJIT_INCLUDE_DIR}" PARENT_SCOPE)
  endif()
endfunction()

# Sets `result` to the library that goes with installed headers, or to nothing.
function(_cc_find_lua_library headers result)
  _cc_read_lua_version(${headers} version)
  string(REPLACE "." "" digits "${version}")
  set(names lua${version} lua-${version} lua${digits} lua)
  if(version STREQUAL "5.1")
    set(names luajit-5.1 luajit lua51)
  endif()
  cc_find(library cc_lua_file NAMES ${names} NAMES_PER_DIR NO_CACHE
    HINTS ${headers} ${headers}/.. ${headers}/../lib ${headers}/../../lib)
  set(${result} "${cc_lua_file}" PARENT_SCOPE)
endfunction()

# Sets `result` to the headers that CC_LUA_INCLUDE_DIR stands for.
function(_cc_check_named_lua result)
  _cc_read_lua_version(${CC_LUA_INCLUDE_DIR} version)
  if(NOT version)
    message(FATAL_ERROR "CC_LUA_INCLUDE_DIR: expected the folder of lua.h, got '${CC_LUA_INCLUDE_DIR}'. "
      "For the C API alone, set CC_BUILD_LUA=OFF.")
  endif()
  set(headers ${CC_LUA_INCLUDE_DIR})
  # LuaRocks knows LuaJIT as Lua 5.1, and offers the headers of that where both are installed.
  file(GLOB luajit ${headers}/luajit*.h)
  if(version STREQUAL "5.1" AND NOT luajit)
    set(headers ${CC_SYSTEM_LUAJIT})
    if(NOT headers)
      message(FATAL_ERROR "${CC_LUA_INCLUDE_DIR} is Lua 5.1; the modules need the headers of Lua 5.4, 5.5 or LuaJIT 2.1")
    endif()
    message(NOTICE "${CC_LUA_INCLUDE_DIR} is Lua 5.1, which is not supported: building for LuaJIT")
  endif()
  set(${result} ${headers} PARENT_SCOPE)
endfunction()

# Makes whatever links the target fail to build, with a message. A game that links no such thing is not held up.
function(_cc_fail_if_linked target message)
  string(MAKE_C_IDENTIFIER missing_${target} missing)
  string(REPLACE "\n" " " message "${message}")
  add_custom_target(${missing} COMMAND ${CMAKE_COMMAND} -E echo "${message}" COMMAND ${CMAKE_COMMAND} -E false VERBATIM)
  add_dependencies(${target} ${missing})
endfunction()

# Windows binds each import to a file when it links: a DLL, or a program that exports Lua.
function(_cc_import_lua_from library)
  set(can_import ${library})
  if(TARGET "${library}")
    get_property(type TARGET ${library} PROPERTY TYPE)
    get_property(exports TARGET ${library} PROPERTY ENABLE_EXPORTS)
    if(type MATCHES "STATIC|OBJECT|EXECUTABLE" AND NOT exports)
      set(can_import "")
    endif()
  endif()
  if(can_import)
    set_property(TARGET cc::lua_imports PROPERTY INTERFACE_LINK_LIBRARIES ${library})
  else()
    set_property(TARGET cc::lua_imports PROPERTY CC_IS_MISSING ON)
    _cc_fail_if_linked(cc::lua_imports "On Windows the loadable module and a shared characterController::embed need Lua \
as a DLL. Set CC_LUA_LIBRARY to that DLL or its import library, or link characterController::embed with CC_SHARED=OFF.")
  endif()
endfunction()

function(_cc_choose_lua game game_headers)
  set(release lua)
  if(CC_LUAJIT)
    set(release luajit)
  endif()
  string(TOUPPER FETCHCONTENT_SOURCE_DIR_${release} folder_variable)
  set(library "${CC_LUA_LIBRARY}")
  set(headers "")
  if(CC_LUA_INCLUDE_DIR)
    _cc_check_named_lua(headers)
    if(game)
      file(REAL_PATH ${headers} named)
      file(REAL_PATH ${game_headers} found)
      if(NOT named STREQUAL found)
        set(game "")
      endif()
    endif()
  elseif(NOT ${folder_variable})
    set(headers ${CC_SYSTEM_LUA})
  endif()

  if(game)
    set(headers ${game_headers})
    cc_use_game_headers(cc::lua_headers ${game} ${headers} LUA_32BITS LUA_BUILD_AS_DLL LUA_COMPAT_ LUA_USE_C89)
    if(NOT library)
      set(library ${game})
    endif()
  elseif(headers)
    if(NOT library)
      _cc_find_lua_library(${headers} library)
    endif()
  else()
    cc_take_library(${release} problem)
    if(problem)
      string(APPEND problem " Or set CC_LUA_INCLUDE_DIR to the folder of lua.h or, for the C API alone, CC_BUILD_LUA=OFF.")
      if(NOT CC_ON_DEMAND)
        message(FATAL_ERROR "${problem}")
      endif()
      _cc_fail_if_linked(cc::lua_headers "${problem}")
      return()
    endif()
    get_property(headers TARGET cc::${release} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
    if(NOT library)
      get_property(library TARGET cc::${release} PROPERTY INTERFACE_LINK_LIBRARIES) # LuaJIT gives only its headers.
    endif()
  endif()

  set_property(TARGET cc::lua_headers APPEND PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${headers})
  set_property(TARGET cc::lua PROPERTY INTERFACE_LINK_LIBRARIES cc::lua_headers)
  if(TARGET "${library}")
    cc_link_game_target(cc::lua ${library})
  elseif(library)
    set_property(TARGET cc::lua APPEND PROPERTY INTERFACE_LINK_LIBRARIES
      ${library} $<$<BOOL:${UNIX}>:m> ${CMAKE_DL_LIBS})
  endif()
  if(WIN32)
    _cc_import_lua_from("${library}")
  elseif(APPLE)
    set_property(TARGET cc::lua_imports PROPERTY INTERFACE_LINK_OPTIONS LINKER:-undefined,dynamic_lookup)
  endif()
  set_target_properties(cc::lua PROPERTIES CC_HEADERS ${headers} CC_LIBRARY "${library}")
endfunction()

# Makes a MODULE library the Lua module <package>.<name>, under lib/ in the build folder. Call it before linking
# anything else, whose include folders might hold another Lua.
function(cc_make_lua_module target package name)
  target_link_libraries(${target} PRIVATE cc::lua_headers cc::lua_imports)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name}
    PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib/${package}>)
  get_property(is_missing TARGET cc::lua_imports PROPERTY CC_IS_MISSING)
  if(is_missing AND NOT CC_ON_DEMAND AND NOT CC_ROCK)
    message(WARNING "Building without the module ${package}.${name}, which needs Lua as a DLL: set CC_LUA_LIBRARY.")
    set_property(TARGET ${target} PROPERTY EXCLUDE_FROM_ALL ON)
  endif()
  if(NOT WIN32 AND NOT APPLE)
    target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL) # Keeps the library's own symbols private.
  endif()
endfunction()

_cc_find_system_lua()
cc_choose_library(_cc_choose_lua HEADER lua.h SOURCE "(lapi|onelua|lj_api|ljamalg)[.]c" NAME lua)
if(CC_ON_DEMAND)
  return()
endif()

get_property(CC_LUA_INCLUDE_DIR TARGET cc::lua PROPERTY CC_HEADERS)
get_property(CC_CHOSEN_LUA_LIBRARY TARGET cc::lua PROPERTY CC_LIBRARY)
_cc_read_lua_version(${CC_LUA_INCLUDE_DIR} CC_LUA_VERSION)
set(CC_LUA_NAME lua${CC_LUA_VERSION})
if(CC_LUA_VERSION STREQUAL "5.1")
  set(CC_LUA_NAME luajit)
endif()
