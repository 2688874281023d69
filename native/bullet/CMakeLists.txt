find_package(PkgConfig QUIET)

# The bridge shares a process with libBulletRobotics, and so must use the Bullet that it does.
set(packages bullet-float64 bullet)
if(PkgConfig_FOUND AND NOT CC_ROCK AND (CC_BUILD_BRIDGE OR NOT DEFINED CC_BUILD_BRIDGE))
  pkg_check_modules(CC_ROBOTICS QUIET bullet_robotics)
  if(CC_ROBOTICS_FOUND)
    set(packages bullet)
  endif()
endif()
set(CC_BULLET_PACKAGES "${packages}" CACHE STRING "The pkg-config names of Bullet to try, in order")

if(PkgConfig_FOUND)
  pkg_search_module(CC_BULLET QUIET IMPORTED_TARGET GLOBAL ${CC_BULLET_PACKAGES})
endif()
if(CC_BULLET_FOUND)
  target_link_libraries(character_controller PRIVATE PkgConfig::CC_BULLET)
else()
  # Without pkg-config the precision cannot be asked for: define BT_USE_DOUBLE_PRECISION if Bullet was built with it.
  find_package(Bullet REQUIRED)
  target_include_directories(character_controller SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
  target_link_libraries(character_controller PRIVATE ${BULLET_LIBRARIES})
endif()

target_sources(character_controller PRIVATE body_tree.cpp engine.cpp)
target_sources(character_controller PRIVATE clipping.cpp contacts.cpp convex.cpp memory.cpp rigid.cpp simulation.cpp solver.cpp)
