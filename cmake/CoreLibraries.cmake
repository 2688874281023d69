# cc::cglm, of which only the inline functions are used, and cc::bullet.

function(_cc_choose_cglm game headers)
  if(game)
    cc_use_game_headers(cc::cglm ${game} ${headers})
  else()
    cc_require_library(cglm "")
  endif()
endfunction()

add_library(cc::cglm INTERFACE IMPORTED GLOBAL)
cc_find_system_library(cglm cglm HEADER cglm/cglm.h)
cc_choose_library(_cc_choose_cglm HEADER cglm/cglm.h NAME cglm)

if(NOT CC_BUILD_BULLET)
  return()
endif()

function(_cc_find_system_bullet)
  # The bridge shares a process with libBulletRobotics, and so must use the Bullet that it does.
  set(packages bullet-float64 bullet)
  if(TARGET PkgConfig::CC_ROBOTICS)
    set(packages bullet)
  endif()
  set(CC_BULLET_PACKAGES "${packages}" CACHE STRING "The pkg-config names of Bullet to try, in order")
  cc_find_with_pkg_config(CC_BULLET ${CC_BULLET_PACKAGES})
  if(TARGET PkgConfig::CC_BULLET)
    cc_set_system_library(bullet "" PkgConfig::CC_BULLET)
  elseif(CC_SYSTEM_LIBRARIES)
    # Without pkg-config the precision cannot be asked for: define BT_USE_DOUBLE_PRECISION if Bullet was built with it.
    cc_search_the_target_system()
    find_package(Bullet QUIET)
    if(Bullet_FOUND)
      cc_set_system_library(bullet "${BULLET_INCLUDE_DIRS}" "${BULLET_LIBRARIES}")
    endif()
  endif()
endfunction()

function(_cc_choose_bullet dynamics headers)
  if(NOT dynamics)
    cc_require_library(bullet "A game that brings its own physics engine can set CC_BUILD_BULLET=OFF.")
    return()
  endif()
  cc_use_game_headers(cc::bullet ${dynamics} ${headers} BT_)
  cc_link_game_target(cc::bullet ${dynamics})
  # Bullet's own build has two more libraries, which a static one does not link.
  cc_find_game_target(collision headers HEADER btBulletDynamicsCommon.h
    SOURCE "(btBulletCollisionAll|btCollisionWorld)[.]cpp" NAME bulletcollision$)
  cc_find_game_target(maths headers HEADER btBulletDynamicsCommon.h
    SOURCE "(btLinearMathAll|btAlignedAllocator)[.]cpp" NAME linearmath$)
  foreach(part ${collision} ${maths})
    cc_link_game_target(cc::bullet ${part})
  endforeach()
endfunction()

add_library(cc::bullet INTERFACE IMPORTED GLOBAL)
_cc_find_system_bullet()
cc_choose_library(_cc_choose_bullet HEADER btBulletDynamicsCommon.h
  SOURCE "(btBulletDynamicsAll|btRigidBody)[.]cpp" NAME "bulletdynamics$|^bullet(::bullet)?$")
