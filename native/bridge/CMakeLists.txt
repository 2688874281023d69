# Two Bullets in one process have the same symbols and different layouts.
if(CC_BUILD_BULLET AND (FETCHCONTENT_SOURCE_DIR_BULLET OR NOT CC_BULLET_MODULE_NAME STREQUAL "bullet"
    OR NOT CC_BULLET_VERSION STREQUAL CC_ROBOTICS_VERSION))
  message(WARNING "Building without the bridge: libBulletRobotics uses another Bullet than the library does. "
    "Configure a new build folder with -DCC_BULLET_PACKAGES=bullet.")
  return()
endif()

# Its pkg-config file names a folder of headers that need not exist.
set(includes "")
foreach(folder IN LISTS CC_ROBOTICS_INCLUDE_DIRS)
  if(EXISTS ${folder})
    list(APPEND includes ${folder})
  endif()
endforeach()
set_property(TARGET PkgConfig::CC_ROBOTICS PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${includes})

add_library(character_controller_bridge STATIC bridge.c capsules.c client.c mirrors.c shapes.c)
target_include_directories(character_controller_bridge PRIVATE ..)
target_link_libraries(character_controller_bridge PUBLIC character_controller PkgConfig::CC_ROBOTICS)
if(CC_SHARED)
  cc_add_shared_library(character_controller_bridge_shared bridge)
  target_sources(character_controller_bridge_shared PRIVATE $<TARGET_OBJECTS:character_controller_bridge>)
  target_link_libraries(character_controller_bridge_shared PRIVATE PkgConfig::CC_ROBOTICS)
  set_target_properties(character_controller_bridge PROPERTIES OUTPUT_NAME character_controller_bridge_internal)
  set_target_properties(character_controller_bridge_shared PROPERTIES OUTPUT_NAME character_controller_bridge)
else()
  cc_offer_library(character_controller_bridge bridge)
endif()

if(CC_BUILD_LUA)
  add_library(bullet_client MODULE module.c ../lua/arguments.c ../lua/keys.c ../lua/lists.c)
  target_include_directories(bullet_client PRIVATE ..)
  cc_make_lua_module(bullet_client characterController bulletClient)
  target_link_libraries(bullet_client PRIVATE character_controller_bridge)
endif()
