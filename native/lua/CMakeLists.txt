# api/ is what scripts call. The rest serves the library's own Lua: character/ the tick, data/ snapshots and
# recordings, and sandbox/ reloading.
add_library(character_controller_binding OBJECT
  arguments.c keys.c lists.c module.c
  api/bodies.c api/body_def.c api/changing.c api/config.c api/config_object.c api/crowd.c api/crowd_members.c
  api/definition.c api/factory.c api/filter.c api/hit.c api/level.c api/level_file.c api/level_read.c api/mesh.c
  api/models.c api/movement.c api/mover.c api/queries.c api/rescuer.c api/shape.c api/traits.c api/user.c api/world.c
  character/capsule.c character/contacts.c character/move.c character/past.c character/pushing.c character/riding.c
  character/digest.c character/probes.c character/sensors.c character/upturn.c character/vicinity.c character/winding.c
  data/decode.c data/encode.c data/files.c data/journal.c data/mismatch.c data/pack.c data/states.c data/unpack.c
  data/saving.c
  data/blob.c data/commands.c
  api/maths.c
  sandbox/checkpoint.c sandbox/isolate.c sandbox/limit.c)
target_include_directories(character_controller_binding PRIVATE ${PROJECT_SOURCE_DIR}/native ${PROJECT_SOURCE_DIR}/native/include)
target_link_libraries(character_controller_binding PRIVATE cc::lua_headers cc::cglm)
target_compile_definitions(character_controller_binding PRIVATE $<$<BOOL:${CC_BUILD_BULLET}>:CCL_HAS_BULLET>)
if(EMSCRIPTEN)
  return() # It has no loadable modules.
endif()
if(NOT WIN32 AND NOT APPLE)
  # A resolve makes some eighty calls into Lua: keep them direct.
  target_compile_options(character_controller_binding PRIVATE -fno-plt)
endif()

add_library(character_controller_lua MODULE $<TARGET_OBJECTS:character_controller_binding>)
add_library(characterController::module ALIAS character_controller_lua)
target_link_libraries(character_controller_lua PRIVATE character_controller)
cc_make_lua_module(character_controller_lua characterController native)
