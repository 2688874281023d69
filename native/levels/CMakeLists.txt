target_sources(character_controller PRIVATE contents.c mesh.c)

if(NOT CC_BUILD_LEVELS)
  target_sources(character_controller PRIVATE absent.c)
  return()
endif()

target_sources(character_controller PRIVATE file.c formats.c number.cpp obj.c polygon.c text.cpp)

target_sources(character_controller PRIVATE draco.cpp gltf.c gltf_accessor.c gltf_buffer.c gltf_mesh.c json.c meshopt.c)

set_source_files_properties(file.c TARGET_DIRECTORY character_controller PROPERTIES
  COMPILE_DEFINITIONS "_XOPEN_SOURCE=700;_FILE_OFFSET_BITS=64")
target_link_libraries(character_controller PRIVATE ${CC_LEVEL_LIBRARIES})
target_compile_definitions(character_controller PRIVATE
  $<$<BOOL:${CC_HAS_DRACO}>:CC_HAS_DRACO> $<$<BOOL:${CC_HAS_MESHOPT}>:CC_HAS_MESHOPT>)

if(CC_BUILD_LUA AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/module.c)
  add_library(level_reader MODULE module.c)
  target_include_directories(level_reader PRIVATE ..)
  target_include_directories(level_reader SYSTEM PRIVATE ${CC_LUA_INCLUDE_DIR})
  target_link_libraries(level_reader PRIVATE character_controller)
  set_target_properties(level_reader PROPERTIES
    PREFIX ""
    OUTPUT_NAME levelReader
    LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib/characterController>)
endif()
