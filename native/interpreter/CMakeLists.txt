# Lua's own interpreter for a cross target, with the native parts that busted needs. The target `interpreter` also builds
# the module, and bin/lua5.4 starts it from the build machine.

add_library(interpreter_libraries OBJECT EXCLUDE_FROM_ALL libraries.c) # In every build, for the lint.
target_link_libraries(interpreter_libraries PRIVATE cc::lua_headers)
target_compile_definitions(interpreter_libraries INTERFACE luaL_openlibs=cc_open_libraries)
if(NOT CC_LFS_SOURCE_DIR)
  return()
endif()

get_target_property(lua_folder cc::lua CC_SOURCE_DIR)
add_library(interpreter_main OBJECT ${lua_folder}/src/lua.c)
target_link_libraries(interpreter_main PRIVATE interpreter_libraries cc::lua_headers)
target_sources(interpreter_libraries PRIVATE ${CC_LFS_SOURCE_DIR}/src/lfs.c)
set_target_properties(interpreter_main interpreter_libraries PROPERTIES C_EXTENSIONS ON)
set_source_files_properties(${lua_folder}/src/lua.c ${CC_LFS_SOURCE_DIR}/src/lfs.c PROPERTIES COMPILE_OPTIONS -w)

# Further arguments are sources.
function(cc_add_interpreter target launcher)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE interpreter_main interpreter_libraries cc::lua)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/bin/${launcher}
    CONTENT "#!/bin/sh\nexec '${emulator}' '$<TARGET_FILE:${target}>' \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endfunction()

cc_add_interpreter(interpreter lua5.4)
if(NOT EMSCRIPTEN)
  set_target_properties(interpreter PROPERTIES ENABLE_EXPORTS ON) # The module takes Lua's functions from it.
  add_dependencies(interpreter character_controller_lua)
endif()

# The specs run in the system's code page, as most games do, where a path that is passed to `fopen` shows its fault.
# A script has an interpreter whose arguments and `io` are in UTF-8, so that it can be at any path.
if(WIN32)
  enable_language(RC)
  cc_add_interpreter(interpreter_utf8 lua5.4-utf8 utf8.rc)
  add_dependencies(interpreter interpreter_utf8)
endif()

include(${CMAKE_CURRENT_SOURCE_DIR}/${CMAKE_SYSTEM_NAME}.cmake OPTIONAL)
