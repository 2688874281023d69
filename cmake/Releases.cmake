# The pinned releases of other projects: where each is, and which of its files we compile. Their own build scripts are
# not run, so they add no options, tests or installed files, and their code gets our floating-point flags.

# PACKAGE is Debian's, HEADER is in the release's folder INCLUDE, and a SHA256 is one that we computed from the archive.
function(_cc_pin name version)
  set_property(GLOBAL PROPERTY CC_RELEASE_${name} VERSION ${version} ${ARGN})
endfunction()

set(github https://github.com)
_cc_pin(bullet 3.24 URL ${github}/bulletphysics/bullet3/archive/refs/tags/3.24.tar.gz
  PACKAGE libbullet-dev INCLUDE src HEADER btBulletDynamicsCommon.h)
_cc_pin(cglm 0.8.8 URL ${github}/recp/cglm/archive/refs/tags/v0.8.8.tar.gz
  PACKAGE libcglm-dev INCLUDE include HEADER cglm/cglm.h)
_cc_pin(cmocka 1.1.5 URL https://cmocka.org/files/1.1/cmocka-1.1.5.tar.xz
  SHA256 f0ccd8242d55e2fd74b16ba518359151f6f8383ff8aef4976e48393f77bba8b6
  PACKAGE libcmocka-dev INCLUDE include HEADER cmocka.h)
_cc_pin(draco 1.5.5 URL ${github}/google/draco/archive/refs/tags/1.5.5.tar.gz
  PACKAGE libdraco-dev INCLUDE src HEADER draco/compression/decode.h)
_cc_pin(fast_float 3.9.0 URL ${github}/fastfloat/fast_float/archive/refs/tags/v3.9.0.tar.gz
  PACKAGE libfast-float-dev INCLUDE include HEADER fast_float/fast_float.h)
_cc_pin(libb64 1.2 URL https://downloads.sourceforge.net/project/libb64/libb64/libb64/libb64-1.2.src.zip
  PACKAGE libb64-dev INCLUDE include HEADER b64/cdecode.h)
_cc_pin(lua 5.4.4 URL https://www.lua.org/ftp/lua-5.4.4.tar.gz
  SHA256 164c7849653b80ae67bec4b7473b884bf5cc8d2dca05653475ec2ed27b9ebf61
  PACKAGE liblua5.4-dev INCLUDE src HEADER lua.h)
_cc_pin(luajit 2.1.0-beta3 URL ${github}/LuaJIT/LuaJIT/archive/refs/tags/v2.1.0-beta3.tar.gz
  PACKAGE libluajit-5.1-dev INCLUDE src HEADER lua.h)
_cc_pin(meshoptimizer 0.18 URL ${github}/zeux/meshoptimizer/archive/refs/tags/v0.18.tar.gz
  PACKAGE libmeshoptimizer-dev INCLUDE src HEADER meshoptimizer.h)
_cc_pin(rapidjson 1.1.0 URL ${github}/Tencent/rapidjson/archive/refs/tags/v1.1.0.tar.gz
  PACKAGE rapidjson-dev INCLUDE include HEADER rapidjson/reader.h)
_cc_pin(utfcpp 3.2.3 URL ${github}/nemtrif/utfcpp/archive/refs/tags/v3.2.3.tar.gz
  PACKAGE libutfcpp-dev INCLUDE source HEADER utf8.h)

# Adds other people's files to a target, without warnings, and so that a linker can drop what is unused.
function(_cc_compile target)
  target_sources(${target} PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} TARGET_DIRECTORY ${target} PROPERTIES
    COMPILE_OPTIONS "-w;$<$<C_COMPILER_ID:GNU>:-fno-lto>;$<$<PLATFORM_ID:Linux>:-ffunction-sections;-fdata-sections>")
endfunction()

# Adds C++ files to the core as one unit, which parses their headers once. The names are as an #include would give them.
function(_cc_compile_together unit)
  list(TRANSFORM ARGN REPLACE ".+" "#include <\\0>\n" OUTPUT_VARIABLE lines)
  string(JOIN "" lines ${lines})
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/releases/${unit}.cpp CONTENT "${lines}")
  _cc_compile(character_controller ${PROJECT_BINARY_DIR}/releases/${unit}.cpp)
endfunction()

# A library with more than headers has a function _cc_build_<name>. What the core uses is compiled into the core, so an
# installed one needs no other file.

function(_cc_build_bullet folder)
  set_property(TARGET cc::bullet PROPERTY INTERFACE_COMPILE_DEFINITIONS BT_USE_DOUBLE_PRECISION)
  _cc_compile(character_controller ${folder}/src/btLinearMathAll.cpp ${folder}/src/btBulletCollisionAll.cpp)
  # Rigid bodies and what they refer to, and the benchmark's baseline. The rest of the dynamics is most of it.
  set(dynamics Dynamics/btDiscreteDynamicsWorld Dynamics/btRigidBody Character/btKinematicCharacterController
    ConstraintSolver/btSequentialImpulseConstraintSolver)
  foreach(kind ConeTwist Generic6Dof Generic6DofSpring2 Hinge Typed)
    list(APPEND dynamics ConstraintSolver/bt${kind}Constraint)
  endforeach()
  list(TRANSFORM dynamics REPLACE ".+" "BulletDynamics/\\0.cpp")
  _cc_compile_together(bullet_dynamics ${dynamics})
endfunction()

function(_cc_build_draco folder)
  set(features MESH_COMPRESSION NORMAL_ENCODING STANDARD_EDGEBREAKER PREDICTIVE_EDGEBREAKER BACKWARDS_COMPATIBILITY)
  list(TRANSFORM features REPLACE ".+" "#define DRACO_\\0_SUPPORTED\n")
  string(JOIN "" features ${features})
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/releases/draco/draco_features.h CONTENT "${features}")
  set_property(TARGET cc::draco APPEND PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/releases)
  # The decoder of meshes alone.
  set(files
    attributes/attribute_octahedron_transform attributes/attribute_quantization_transform attributes/attribute_transform
    attributes/geometry_attribute attributes/point_attribute
    compression/attributes/attributes_decoder compression/attributes/sequential_attribute_decoder
    compression/attributes/sequential_attribute_decoders_controller
    compression/attributes/sequential_integer_attribute_decoder
    compression/attributes/sequential_normal_attribute_decoder
    compression/attributes/sequential_quantization_attribute_decoder
    compression/bit_coders/rans_bit_decoder compression/entropy/symbol_decoding
    compression/mesh/mesh_decoder compression/mesh/mesh_edgebreaker_decoder
    compression/mesh/mesh_edgebreaker_decoder_impl compression/mesh/mesh_sequential_decoder
    compression/point_cloud/point_cloud_decoder
    core/bit_utils core/bounding_box core/data_buffer core/decoder_buffer core/divide core/draco_types core/hash_utils
    core/options core/quantization_utils
    mesh/corner_table mesh/mesh mesh/mesh_attribute_corner_table
    metadata/geometry_metadata metadata/metadata metadata/metadata_decoder point_cloud/point_cloud)
  list(TRANSFORM files REPLACE ".+" "draco/\\0.cc")
  _cc_compile_together(draco_decoder cstdint ${files}) # It counts on <cstdint>, which GCC 13's headers no longer bring.
endfunction()

function(_cc_build_libb64 folder)
  _cc_compile(character_controller ${folder}/src/cdecode.c)
endfunction()

function(_cc_build_meshoptimizer folder)
  _cc_compile(character_controller
    ${folder}/src/indexcodec.cpp ${folder}/src/vertexcodec.cpp ${folder}/src/vertexfilter.cpp)
endfunction()

function(_cc_build_cmocka folder)
  add_library(cc_cmocka STATIC)
  _cc_compile(cc_cmocka ${folder}/src/cmocka.c)
  target_include_directories(cc_cmocka PRIVATE ${folder}/include)
  target_compile_definitions(cc_cmocka PRIVATE HAVE_INTTYPES_H HAVE_SIGNAL_H HAVE_SNPRINTF HAVE_VSNPRINTF
    $<$<BOOL:${WIN32}>:HAVE_MALLOC_H> "$<$<BOOL:${UNIX}>:HAVE_STRINGS_H;HAVE_STRSIGNAL>"
    $<$<PLATFORM_ID:Linux,Darwin>:HAVE_SIGLONGJMP>
    $<$<BOOL:${MSVC}>:HAVE_MSVC_THREAD_LOCAL_STORAGE>)
  if(EMSCRIPTEN)
    target_compile_definitions(cc_cmocka PUBLIC _UINTPTR_T_DEFINED) # Its header would define it as another type.
  elseif(NOT MSVC)
    target_compile_definitions(cc_cmocka PRIVATE HAVE_GCC_THREAD_LOCAL_STORAGE) # See toolchains/wasm.cmake.
  endif()
  set_target_properties(cc_cmocka PROPERTIES C_EXTENSIONS ON)
  set_property(TARGET cc::cmocka PROPERTY INTERFACE_LINK_LIBRARIES cc_cmocka)
endfunction()

# Fills the target that Lua.cmake made.
function(_cc_build_lua folder)
  file(GLOB sources RELATIVE ${folder}/src ${folder}/src/l*.c)
  list(REMOVE_ITEM sources lua.c luac.c)
  list(TRANSFORM sources PREPEND ${folder}/src/)
  _cc_compile(character_controller_host_lua ${sources})
  set_property(TARGET cc::lua PROPERTY INTERFACE_LINK_LIBRARIES character_controller_host_lua)
endfunction()

# Unpacks an archive into `folder`, or sets `problem`. FetchContent would end the run when a download fails, although
# most libraries are optional, and it would take the place of a game's own content of the same name.
function(_cc_download url sha256 folder problem)
  # A server that never answers would hold a download for minutes, so ask it once for something small.
  string(REGEX MATCH "^https?://[^/]+/" server ${url})
  get_property(status GLOBAL PROPERTY CC_STATUS_OF_${server})
  if(server AND NOT status)
    file(DOWNLOAD ${server} TIMEOUT 10 TLS_VERIFY ON STATUS status)
    set_property(GLOBAL PROPERTY CC_STATUS_OF_${server} "${status}")
  endif()
  set(scratch ${folder}.partial)
  file(REMOVE_RECURSE ${scratch})
  if(NOT server OR status MATCHES "^(0|22);") # 22 is an answer, such as "not found".
    message(STATUS "Downloading ${url}")
    file(DOWNLOAD ${url} ${scratch}/archive INACTIVITY_TIMEOUT 30 TLS_VERIFY ON STATUS status)
  endif()
  list(POP_FRONT status code why)
  if(code EQUAL 0)
    file(SHA256 ${scratch}/archive found)
    if(sha256 AND NOT found STREQUAL sha256)
      set(why "its SHA-256 is ${found}, not ${sha256}")
    else()
      file(MAKE_DIRECTORY ${scratch}/files)
      execute_process(COMMAND ${CMAKE_COMMAND} -E tar xf ../archive WORKING_DIRECTORY ${scratch}/files
        RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
      file(GLOB top ${scratch}/files/*)
      set(why "it is not an archive of one folder")
      if(NOT failed AND IS_DIRECTORY "${top}")
        file(RENAME ${top} ${folder}) # So the folder appears whole or not at all.
        set(why "")
      endif()
    endif()
  endif()
  file(REMOVE_RECURSE ${scratch})
  set(${problem} "${why}" PARENT_SCOPE)
endfunction()

# Builds cc::<name> from source, and gives it the property CC_SOURCE_DIR. Sets `problem` to why it cannot, or to nothing.
function(cc_build_release name problem)
  get_property(pin GLOBAL PROPERTY CC_RELEASE_${name})
  cmake_parse_arguments(pin "" "VERSION;URL;SHA256;PACKAGE;INCLUDE;HEADER" "" ${pin})
  string(TOUPPER FETCHCONTENT_SOURCE_DIR_${name} folder_variable)
  set(folder ${PROJECT_BINARY_DIR}/releases/${name}-${pin_VERSION})
  set(why "")
  if(${folder_variable})
    get_filename_component(folder "${${folder_variable}}" ABSOLUTE BASE_DIR ${CMAKE_SOURCE_DIR})
  elseif(NOT EXISTS ${folder})
    if(CC_DOWNLOAD_MIRROR)
      string(REGEX MATCH "\\.(tar\\..z|zip)$" extension ${pin_URL})
      set(pin_URL ${CC_DOWNLOAD_MIRROR}/${name}-${pin_VERSION}${extension})
    endif()
    set(why "FETCHCONTENT_FULLY_DISCONNECTED is on")
    if(NOT FETCHCONTENT_FULLY_DISCONNECTED)
      _cc_download(${pin_URL} "${pin_SHA256}" ${folder} why)
    endif()
  endif()
  if(why)
    set(${problem} "${name} was not found, and ${pin_URL} could not be downloaded: ${why}. Install it \
(${pin_PACKAGE} on Debian), or unpack that archive and set ${folder_variable} to its folder." PARENT_SCOPE)
    return()
  endif()
  if(NOT EXISTS ${folder}/${pin_INCLUDE}/${pin_HEADER})
    message(FATAL_ERROR "${folder_variable}: expected the source of ${name} ${pin_VERSION}, but ${folder} has no "
      "${pin_INCLUDE}/${pin_HEADER}")
  endif()
  message(STATUS "Taking ${name} from ${folder}")
  set_target_properties(cc::${name} PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES ${folder}/${pin_INCLUDE} CC_SOURCE_DIR ${folder})
  set_property(GLOBAL APPEND PROPERTY CC_BUILT_RELEASES ${name})
  if(COMMAND _cc_build_${name})
    cmake_language(CALL _cc_build_${name} ${folder})
  endif()
  set(${problem} "" PARENT_SCOPE)
endfunction()
