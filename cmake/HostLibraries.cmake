# The libraries that hosts link, as characterController::<name>.

if(CC_SHARED AND WIN32)
  add_compile_definitions(CC_BUILDING_DLL)
endif()

# Gives a library its public name, and adds it to those that are installed.
function(cc_offer_library target name)
  add_library(characterController::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY CC_HOST_LIBRARIES ${target})
endfunction()

# A shared library with all of the core in it, which exports only the API.
function(cc_add_shared_library target name)
  add_library(${target} SHARED $<TARGET_OBJECTS:character_controller>)
  target_link_libraries(${target} PRIVATE character_controller)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/native/include>)
  target_compile_definitions(${target} INTERFACE CC_DLL)
  set_target_properties(${target} PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}) # Hosts allocate structs, which a release may lengthen.
  # Hidden visibility leaves out the C++ library's templates, and a static Bullet.
  if(APPLE)
    target_link_options(${target} PRIVATE LINKER:-exported_symbol,_cc_* LINKER:-exported_symbol,_luaopen_*)
  elseif(NOT WIN32)
    target_link_options(${target} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  endif()
  cc_offer_library(${target} ${name})
endfunction()

# The libraries that a C++ compiler adds to a link, and a C compiler does not.
function(cc_get_cxx_runtime result)
  set(libraries "")
  if(CC_BUILD_BULLET OR CC_BUILD_LEVELS)
    set(libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
    list(REMOVE_ITEM libraries "" ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
  endif()
  set(${result} ${libraries} PARENT_SCOPE)
endfunction()

function(cc_add_core_library)
  cc_get_cxx_runtime(runtime)
  # For hosts written in C alone. Named in a C++ link, it would undo -static-libstdc++.
  list(TRANSFORM runtime REPLACE ".+" "$<$<LINK_LANGUAGE:C>:\\0>")
  target_link_libraries(character_controller PRIVATE ${runtime})
  if(CC_SHARED)
    cc_add_shared_library(character_controller_shared core)
    set_target_properties(character_controller PROPERTIES OUTPUT_NAME character_controller_internal)
    set_target_properties(character_controller_shared PROPERTIES OUTPUT_NAME character_controller)
  else()
    cc_offer_library(character_controller core)
  endif()
endfunction()
