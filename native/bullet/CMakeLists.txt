target_link_libraries(character_controller PRIVATE cc::bullet)
target_sources(character_controller PRIVATE body_tree.cpp engine.cpp)
target_sources(character_controller PRIVATE clipping.cpp contacts.cpp convex.cpp memory.cpp rigid.cpp simulation.cpp solver.cpp
  watch_list.cpp)
