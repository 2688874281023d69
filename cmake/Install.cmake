# What `cmake --install` installs. A rock (CC_ROCK) takes the Lua modules alone.

include(GNUInstallDirs)
if(CC_BUILD_LUA)
  include(InstallLua)
endif()

# The licences of the releases that are built in. Lua's is in its readme.
set(licence_dir ${CMAKE_INSTALL_DOCDIR}/licenses)
if(CC_ROCK)
  set(licence_dir ${CC_INSTALL_CMODDIR}/characterController/licenses)
endif()
get_property(releases GLOBAL PROPERTY CC_BUILT_RELEASES)
foreach(release IN LISTS releases)
  get_property(folder TARGET cc::${release} PROPERTY CC_SOURCE_DIR)
  file(GLOB licences LIST_DIRECTORIES OFF
    ${folder}/LICENSE* ${folder}/license.txt ${folder}/COPYRIGHT ${folder}/doc/readme.html)
  if(NOT licences)
    message(WARNING "${folder} has no licence file, so none is installed for ${release}.")
  endif()
  install(FILES ${licences} DESTINATION ${licence_dir}/${release})
endforeach()

if(CC_ROCK)
  return()
endif()

# A game has no other way to the pinned Lua, so that is installed too. Its headers stay out of other programs' way.
set(lua_includes "")
set(lua_links "")
if(lua IN_LIST releases)
  set(lua_dir ${CMAKE_INSTALL_INCLUDEDIR}/character_controller_lua)
  foreach(header lua.h lua.hpp luaconf.h lualib.h lauxlib.h)
    install(FILES ${CC_LUA_INCLUDE_DIR}/${header} DESTINATION ${lua_dir})
  endforeach()
  target_include_directories(character_controller_host_lua INTERFACE $<INSTALL_INTERFACE:${lua_dir}>)
  set_target_properties(character_controller_host_lua PROPERTIES EXCLUDE_FROM_ALL OFF EXPORT_NAME lua)
  set_property(GLOBAL APPEND PROPERTY CC_HOST_LIBRARIES character_controller_host_lua)
elseif(CC_CHOSEN_LUA_LIBRARY AND NOT TARGET "${CC_CHOSEN_LUA_LIBRARY}")
  set(lua_includes ${CC_LUA_INCLUDE_DIR})
  set(lua_links ${CC_CHOSEN_LUA_LIBRARY} $<$<BOOL:${UNIX}>:m> ${CMAKE_DL_LIBS})
endif()

# The files and flags behind a list of link items. An installed static library names the very Bullet that it was
# compiled against, because a search in the host could find one of the other precision.
function(cc_flatten_links result)
  set(flat "")
  foreach(item IN LISTS ARGN)
    string(REGEX REPLACE "^\\$<\\$<LINK_LANGUAGE:C>:(.*)>$" "\\1" item "${item}") # pkg-config cannot ask for the language.
    if(TARGET ${item})
      get_target_property(imported ${item} IMPORTED)
      get_target_property(type ${item} TYPE)
      get_target_property(links ${item} INTERFACE_LINK_LIBRARIES)
      if(imported AND NOT type STREQUAL "INTERFACE_LIBRARY")
        list(APPEND flat $<TARGET_LINKER_FILE:${item}>)
      endif()
      if(imported AND links)
        cc_flatten_links(links ${links})
        list(APPEND flat ${links})
      endif()
    elseif(NOT item MATCHES "^::@") # CMake's marks for links made from another folder.
      list(APPEND flat ${item})
    endif()
  endforeach()
  set(${result} ${flat} PARENT_SCOPE)
endfunction()

# Sets what the installed target links, and returns the same as linker flags.
function(cc_export_links target result)
  set(flat "")
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "STATIC_LIBRARY")
    get_target_property(links ${target} LINK_LIBRARIES)
    cc_flatten_links(flat ${links})
  endif()
  get_property(built TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
  set(installed ${flat})
  if(character_controller IN_LIST built)
    list(PREPEND installed characterController::core)
  endif()
  list(FILTER built EXCLUDE REGEX "^::@")
  list(TRANSFORM built REPLACE ".+" "$<BUILD_INTERFACE:\\0>")
  list(TRANSFORM installed REPLACE ".+" "$<INSTALL_INTERFACE:\\0>")
  set_property(TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES ${built} ${installed})
  list(TRANSFORM flat PREPEND -l REGEX "^[^-/$][^/]*$")
  list(JOIN flat " " flags)
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# The file finds its prefix from its own place, so `cmake --install --prefix` and moving the tree both work.
function(cc_install_pkg_config target links)
  set(name character-controller)
  set(requires "")
  set(flags "$<$<BOOL:${CC_SHARED}>: -DCC_DLL>")
  if(target STREQUAL "character_controller_host_lua")
    set(name character-controller-lua)
    set(flags /character_controller_lua)
  elseif(target MATCHES "^character_controller_(embed|bridge)")
    set(name character-controller-${CMAKE_MATCH_1})
    if(NOT CC_SHARED)
      set(requires "character-controller = ${PROJECT_VERSION}")
    endif()
  endif()
  file(RELATIVE_PATH includes ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  file(GENERATE OUTPUT pkgconfig/$<CONFIG>/${name}.pc CONTENT "libdir=\${pcfiledir}/..
includedir=\${libdir}/${includes}

Name: ${name}
Description: A 3D character controller
Version: ${PROJECT_VERSION}
Requires: ${requires}
Cflags: -I\${includedir}${flags}
Libs: -L\${libdir} -l$<TARGET_LINKER_FILE_BASE_NAME:${target}> ${links}
")
  install(FILES ${PROJECT_BINARY_DIR}/pkgconfig/$<CONFIG>/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

get_property(libraries GLOBAL PROPERTY CC_HOST_LIBRARIES)
foreach(library IN LISTS libraries)
  cc_export_links(${library} links)
  cc_install_pkg_config(${library} "${links}")
endforeach()
install(TARGETS ${libraries} EXPORT characterController INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

set(left_out "")
if(NOT CC_BUILD_BULLET)
  list(APPEND left_out REGEX "/bullet[^/]*\\.h$" EXCLUDE)
endif()
if(NOT CC_BUILD_LUA)
  list(APPEND left_out PATTERN embed.h EXCLUDE)
endif()
if(NOT TARGET character_controller_bridge)
  list(APPEND left_out PATTERN bridge.h EXCLUDE)
endif()
install(DIRECTORY native/include/ TYPE INCLUDE ${left_out})
install(FILES LICENSE TYPE DOC)

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/characterController)
set(package ${PROJECT_BINARY_DIR}/package/characterControllerConfig)
if(NOT CC_BUILD_LUA)
  set(CC_INSTALL_LUADIR "")
  set(CC_INSTALL_CMODDIR "")
endif()
configure_package_config_file(cmake/Config.cmake.in ${package}.cmake
  INSTALL_DESTINATION ${package_dir}
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO
  PATH_VARS CC_INSTALL_LUADIR CC_INSTALL_CMODDIR)
# Games ask for the release that they were written for, and must go on finding later ones.
write_basic_package_version_file(${package}Version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${package}.cmake ${package}Version.cmake DESTINATION ${package_dir})
install(EXPORT characterController NAMESPACE characterController:: FILE targets.cmake DESTINATION ${package_dir})
