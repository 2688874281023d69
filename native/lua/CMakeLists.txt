add_library(character_controller_lua MODULE
  arguments.c bodies.c body_def.c characters.c config.c config_object.c crowd.c crowd_members.c
  factory.c filter.c footprints.c hit.c isolate.c keys.c limit.c
  lists.c mesh.c models.c module.c movement.c mover.c pushing.c queries.c riding.c sensors.c stride.c traits.c world.c)
target_sources(character_controller_lua PRIVATE decode.c encode.c misfit.c saving.c)
target_sources(character_controller_lua PRIVATE definition.c observer.c)
target_include_directories(character_controller_lua PRIVATE ${PROJECT_SOURCE_DIR}/native)
target_include_directories(character_controller_lua SYSTEM PRIVATE ${CC_LUA_INCLUDE_DIR})
target_link_libraries(character_controller_lua PRIVATE character_controller)
target_compile_definitions(character_controller_lua PRIVATE $<$<BOOL:${CC_BUILD_BULLET}>:CCL_HAS_BULLET>)
set_target_properties(character_controller_lua PROPERTIES
  OUTPUT_NAME native
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib/characterController>)

if(WIN32)
  find_library(CC_LUA_LIBRARY NAMES lua54 lua5.4 lua51 lua DOC "The import library of the host's Lua DLL" REQUIRED)
  target_link_libraries(character_controller_lua PRIVATE ${CC_LUA_LIBRARY})
elseif(APPLE)
  target_link_options(character_controller_lua PRIVATE LINKER:-undefined,dynamic_lookup)
else()
  # A resolve makes some eighty calls into Lua: keep them direct, and the library's own symbols private.
  target_compile_options(character_controller_lua PRIVATE -fno-plt)
  target_link_options(character_controller_lua PRIVATE LINKER:--exclude-libs,ALL)
endif()
