# Levels as bodies and as shapes. Only the readers under them need libraries.
target_sources(character_controller PRIVATE
  contents.c extras.c file.c level.c level_read.c load.c mesh.c node_names.c node_pose.c node_shapes.c)

if(NOT CC_BUILD_LEVELS)
  target_sources(character_controller PRIVATE absent.c)
  return()
endif()

target_sources(character_controller PRIVATE formats.c number.cpp obj.c polygon.c text.cpp)
target_sources(character_controller PRIVATE
  draco.cpp gltf.c gltf_accessor.c gltf_buffer.c gltf_extras.c gltf_mesh.c gltf_path.c json.cpp meshopt.c)

target_link_libraries(character_controller PRIVATE ${CC_LEVEL_LIBRARIES})
target_compile_definitions(character_controller PRIVATE
  $<$<BOOL:${CC_HAS_DRACO}>:CC_HAS_DRACO> $<$<BOOL:${CC_HAS_MESHOPT}>:CC_HAS_MESHOPT>)
