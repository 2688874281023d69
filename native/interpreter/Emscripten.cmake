# In Node, Lua has the build machine's files and environment. It has no threads; bin/lua5.4-threads starts one that has.

target_compile_definitions(interpreter_libraries PRIVATE CC_LINKED_MODULE)
cc_add_interpreter(interpreter_threads lua5.4-threads)
cc_link_workers(interpreter_threads process.env.CC_WASM_THREADS||4)
add_dependencies(interpreter interpreter_threads)

set(runtime ${CMAKE_CURRENT_LIST_DIR}/node.js)
foreach(target interpreter interpreter_threads)
  target_link_libraries(${target} PRIVATE character_controller_binding character_controller)
  target_link_options(${target} PRIVATE -sNODERAWFS --pre-js=${runtime})
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${runtime})
endforeach()

add_subdirectory(${PROJECT_SOURCE_DIR}/examples/web ${PROJECT_BINARY_DIR}/examples/web)

# The other C tests have no threads.
foreach(test crowd_pool_test levels_level_test world_disposer_test world_shapes_test)
  cc_link_workers(${test} 4)
endforeach()
target_link_options(world_shapes_test PRIVATE -sPROXY_TO_PTHREAD) # As a game whose loop is on a worker.
