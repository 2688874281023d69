# api/ is what scripts call. The rest serves the library's own Lua: character/ the tick, data/ snapshots and
# recordings, and sandbox/ reloading.
add_library(character_controller_lua MODULE
  arguments.c keys.c lists.c module.c
  api/bodies.c api/body_def.c api/changing.c api/config.c api/config_object.c api/crowd.c api/crowd_members.c
  api/definition.c api/factory.c api/filter.c api/hit.c api/level.c api/level_file.c api/level_read.c api/mesh.c
  api/models.c api/movement.c api/mover.c api/queries.c api/rescuer.c api/shape.c api/traits.c api/user.c api/world.c
  character/capsule.c character/contacts.c character/move.c character/past.c character/pushing.c character/riding.c
  character/sensors.c character/upturn.c character/winding.c
  data/decode.c data/encode.c data/files.c data/journal.c data/mismatch.c data/pack.c data/states.c data/unpack.c
  data/saving.c
  data/commands.c
  sandbox/isolate.c sandbox/limit.c)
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
