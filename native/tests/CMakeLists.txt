# Every *_test.c here is a cmocka program and a CTest test: a/b_test.c is named a_b_test.
# Any other C file is a helper that they all may use.

file(GLOB_RECURSE tests RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *_test.c)
file(GLOB_RECURSE helpers CONFIGURE_DEPENDS *.c)
list(FILTER helpers EXCLUDE REGEX "_test\\.c$")
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  list(REMOVE_ITEM tests asserts_test.c world_fork_test.c) # They need fork.
  if(NOT MINGW)
    # They need the GNU linker's --wrap, and a thread's stack that holds all of its frames.
    list(REMOVE_ITEM tests memory/allocation_test.c stack_test.c)
  endif()
endif()
if(NOT TARGET character_controller_lua)
  list(REMOVE_ITEM tests lua/states_test.c) # The web has no module to load.
endif()
if(NOT CC_BUILD_LEVELS)
  list(FILTER tests EXCLUDE REGEX "^levels/")
endif()

add_library(test_environment INTERFACE)
target_include_directories(test_environment INTERFACE ${PROJECT_SOURCE_DIR}/native ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_environment INTERFACE character_controller cc::cglm cc::cmocka)

if(helpers)
  add_library(test_helpers STATIC ${helpers})
  target_link_libraries(test_helpers PUBLIC test_environment)
endif()

set(seconds 300)
if(CMAKE_CROSSCOMPILING)
  set(seconds 1800) # QEMU is some twenty times slower.
endif()

foreach(source IN LISTS tests)
  string(REGEX REPLACE "\\.c$" "" name ${source})
  string(REPLACE "/" "_" name ${name})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE $<TARGET_NAME_IF_EXISTS:test_helpers> test_environment)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT ${seconds})
endforeach()

if(TARGET asserts_test)
  target_compile_definitions(asserts_test PRIVATE IS_RELEASE=$<CONFIG:Release,RelWithDebInfo,MinSizeRel>)
endif()

# This one is a host: it embeds the Lua that the module was compiled for, and loads the module.
if(TARGET lua_states_test)
  set_target_properties(lua_states_test PROPERTIES ENABLE_EXPORTS ON)
  target_link_libraries(lua_states_test PRIVATE cc::lua)
  target_compile_definitions(lua_states_test PRIVATE MODULE_PATH="lib/?${CMAKE_SHARED_MODULE_SUFFIX}")
  set_tests_properties(lua_states_test PROPERTIES WORKING_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(lua_states_test character_controller_lua)
endif()
target_link_libraries(lua_embed_test PRIVATE characterController::embed cc::lua)
target_link_libraries(lua_host_test PRIVATE characterController::embed cc::lua)

if(TARGET memory_allocation_test)
  target_sources(memory_allocation_test PRIVATE memory/failing.cpp)
  target_link_libraries(memory_allocation_test PRIVATE
    characterController::embed cc::lua cc::bullet)
  target_link_options(memory_allocation_test PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)
  if(CC_LFS_SOURCE_DIR) # Its cases use the specs' fixtures.
    target_link_libraries(memory_allocation_test PRIVATE interpreter_libraries)
  endif()
  set_tests_properties(memory_allocation_test PROPERTIES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()
