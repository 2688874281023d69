# Every module but the command line and the declarations for editors.
set(root ${PROJECT_SOURCE_DIR}/lua)
file(GLOB_RECURSE scripts RELATIVE ${root} CONFIGURE_DEPENDS ${root}/*.lua)
list(FILTER scripts EXCLUDE REGEX "^characterController/internal/(cli|meta)/")
list(JOIN scripts "\n" listing)
file(CONFIGURE OUTPUT scripts.txt CONTENT "${listing}\n")
list(TRANSFORM scripts PREPEND ${root}/)
add_custom_command(OUTPUT scripts.c
  COMMAND ${CMAKE_COMMAND} -DROOT=${root} -DLIST=scripts.txt -DOUTPUT=scripts.c
    -P ${CMAKE_CURRENT_SOURCE_DIR}/write_scripts.cmake
  DEPENDS write_scripts.cmake ${CMAKE_CURRENT_BINARY_DIR}/scripts.txt ${scripts}
  COMMENT "Embedding the Lua modules"
  VERBATIM)

set(target character_controller_embed)
if(CC_SHARED)
  # The binding uses the core's internals, so this holds a core of its own.
  cc_add_shared_library(${target} embed)
  target_link_libraries(${target} PRIVATE cc::lua_imports)
else()
  add_library(${target} STATIC)
  target_link_libraries(${target} PUBLIC character_controller)
  cc_offer_library(${target} embed)
endif()
target_sources(${target} PRIVATE embed.c scripts.c $<TARGET_OBJECTS:character_controller_binding>)
target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/native)
target_link_libraries(${target} PRIVATE cc::lua_headers)
