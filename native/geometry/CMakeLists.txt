target_sources(character_controller PRIVATE batch.c clip.c planes.c round.c triangle.c)
target_sources(character_controller PRIVATE contact_point.c hull.c orientation.c ray.c separation.c tree.c)
target_sources(character_controller PRIVATE approach.c heightfield.c mesh.c packed_list.c packed_mesh.c)
target_sources(character_controller PRIVATE powers.c trigonometry.c)
target_sources(character_controller PRIVATE kernels.c kernels_four.c kernels_portable.c sieve.c)

# Only the AVX2 kernels are compiled for AVX2, and they are called only where the processor has it.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND NOT CMAKE_OSX_ARCHITECTURES MATCHES "arm64" AND NOT MSVC)
  target_sources(character_controller PRIVATE kernels_avx2.c)
  set_source_files_properties(kernels_avx2.c TARGET_DIRECTORY character_controller PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(kernels.c TARGET_DIRECTORY character_controller PROPERTIES COMPILE_DEFINITIONS CC_HAS_AVX2)
endif()
