# Installs the Lua modules, the native ones and the command. Nothing here lists modules, so a new one is never missed.

if(NOT CC_INSTALL_LUADIR)
  set(CC_INSTALL_LUADIR ${CMAKE_INSTALL_DATADIR}/lua/${CC_LUA_VERSION})
endif()
if(NOT CC_INSTALL_CMODDIR)
  set(CC_INSTALL_CMODDIR lib/lua/${CC_LUA_VERSION})
endif()

install(DIRECTORY lua/ DESTINATION ${CC_INSTALL_LUADIR} FILES_MATCHING PATTERN *.lua)

# Every loadable module under native/ is one of ours.
get_directory_property(parts SUBDIRECTORIES)
foreach(part IN LISTS parts)
  get_directory_property(targets DIRECTORY ${part} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(is_left_out ${target} EXCLUDE_FROM_ALL)
    if(type STREQUAL "MODULE_LIBRARY" AND NOT is_left_out)
      install(TARGETS ${target} DESTINATION ${CC_INSTALL_CMODDIR}/characterController)
    endif()
  endforeach()
endforeach()

# The command parses its arguments with argparse. A private copy of the machine's, which LuaRocks itself always has,
# spares the user a second package.
get_filename_component(lua_prefix ${CC_LUA_INCLUDE_DIR} DIRECTORY)
set(lua_folders ${lua_prefix} ${CMAKE_SYSTEM_PREFIX_PATH})
list(TRANSFORM lua_folders APPEND /share/lua)
set(suffixes "")
foreach(version ${CC_LUA_VERSION} 5.4 5.3 5.2 5.1)
  list(APPEND suffixes ${version} ${version}/luarocks ${version}/luarocks/vendor)
endforeach()
find_file(CC_ARGPARSE argparse.lua PATHS ${lua_folders} PATH_SUFFIXES ${suffixes} NO_DEFAULT_PATH)
if(CC_ARGPARSE)
  file(REAL_PATH ${CC_ARGPARSE} argparse)
  install(FILES ${argparse} DESTINATION ${CC_INSTALL_LUADIR}/characterController/internal/cli RENAME argparse.lua)
endif()

# LuaRocks installs the command itself, with a launcher that sets Lua's paths.
if(NOT CC_ROCK)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS bin/character-controller)
  file(READ bin/character-controller command)
  # Lua's own makefile, and so conda-forge, installs the interpreter with no version in its name.
  set(interpreter ${CC_LUA_NAME})
  if(EXISTS ${lua_prefix}/bin/lua AND NOT EXISTS ${lua_prefix}/bin/${CC_LUA_NAME})
    set(interpreter lua)
  endif()
  string(REPLACE "env lua5.4" "env ${interpreter}" command "${command}")
  file(WRITE ${PROJECT_BINARY_DIR}/package/character-controller "${command}")
  install(PROGRAMS ${PROJECT_BINARY_DIR}/package/character-controller TYPE BIN)
endif()
