# These run on a direct connection, in the process. The example's walker and scene serve them too.
set(example ${PROJECT_SOURCE_DIR}/examples/bullet_client)

add_library(bridge_game STATIC ${example}/host.c ${example}/walker.c)
target_include_directories(bridge_game PUBLIC ${example})
target_link_libraries(bridge_game PUBLIC characterController::bridge PkgConfig::CC_ROBOTICS)

add_executable(bullet_client_example ${example}/main.c)
target_link_libraries(bullet_client_example PRIVATE bridge_game)
add_test(NAME bridge_example COMMAND bullet_client_example ${example})
set_tests_properties(bridge_example PROPERTIES PASS_REGULAR_EXPRESSION "stands on link 1 of body 0.*crate has moved [3-9]\\.")

add_custom_target(bridge_tests)
add_dependencies(bridge_tests bullet_client_example)
foreach(name shapes moving lua)
  add_executable(bridge_${name}_test ${name}_test.c)
  target_link_libraries(bridge_${name}_test PRIVATE bridge_game cc::cmocka m)
  target_compile_definitions(bridge_${name}_test PRIVATE ROOT="${PROJECT_SOURCE_DIR}" BUILD="${PROJECT_BINARY_DIR}")
  add_test(NAME bridge_${name}_test COMMAND bridge_${name}_test)
  add_dependencies(bridge_tests bridge_${name}_test)
endforeach()

target_link_libraries(bridge_lua_test PRIVATE characterController::embed cc::lua)
set_target_properties(bridge_lua_test PROPERTIES ENABLE_EXPORTS ON)
add_dependencies(bridge_lua_test bullet_client character_controller_lua)
