find_package(Threads REQUIRED)
target_sources(character_controller PRIVATE blocking.c crowd.c grid.c pool.c riding.c saving.c showing.c)
target_link_libraries(character_controller PRIVATE ${CMAKE_THREAD_LIBS_INIT})
