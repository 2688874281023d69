# Other projects' libraries. Each is the target cc::<name>, and comes from the first of these that has it:
# the game's own build, a folder named in FETCHCONTENT_SOURCE_DIR_<NAME>, the system, and the pinned release.

option(CC_SYSTEM_LIBRARIES "Take the system's libraries where it has them, instead of the pinned releases" ON)
set(CC_DOWNLOAD_MIRROR "" CACHE STRING "The URL of a folder that has the pinned releases, to download them from")

include(GameTargets)
include(Releases)

# Keeps the caller's searches out of this machine's folders when the build is for another machine.
macro(cc_search_the_target_system)
  if(CMAKE_CROSSCOMPILING)
    set(CMAKE_SYSTEM_PREFIX_PATH "${CMAKE_STAGING_PREFIX}")
    foreach(root IN LISTS CMAKE_SYSROOT CMAKE_FIND_ROOT_PATH)
      list(APPEND CMAKE_SYSTEM_PREFIX_PATH ${root}/usr/local ${root}/usr ${root})
    endforeach()
    set(CMAKE_SYSTEM_INCLUDE_PATH "")
    set(CMAKE_SYSTEM_LIBRARY_PATH "")
    set(CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH OFF)
  endif()
endmacro()

# find_path or find_library, as `kind` says, on the system that the build is for. Sets the variable to the path or
# to nothing.
function(cc_find kind variable)
  set(found "")
  if(CC_SYSTEM_LIBRARIES)
    cc_search_the_target_system()
    cmake_language(CALL find_${kind} ${variable} ${ARGN})
    mark_as_advanced(${variable})
    if(${variable})
      set(found ${${variable}})
    endif()
  endif()
  set(${variable} "${found}" PARENT_SCOPE)
endfunction()

# Defines PkgConfig::<prefix> as the first of the packages that the system has.
function(cc_find_with_pkg_config prefix)
  find_package(PkgConfig QUIET)
  if(NOT CC_SYSTEM_LIBRARIES OR NOT PkgConfig_FOUND)
    return()
  endif()
  # Unless a toolchain has directed it, this machine's pkg-config would answer with this machine's libraries.
  if(CMAKE_CROSSCOMPILING AND NOT DEFINED ENV{PKG_CONFIG_LIBDIR} AND PKG_CONFIG_EXECUTABLE MATCHES "/pkg-?conf(ig)?$")
    return()
  endif()
  pkg_search_module(${prefix} QUIET IMPORTED_TARGET GLOBAL ${ARGN})
endfunction()

# Says what the system has of a library.
function(cc_set_system_library name includes links)
  add_library(cc_system::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(cc_system::${name} INTERFACE ${includes})
  target_link_libraries(cc_system::${name} INTERFACE ${links})
endfunction()

# Looks for a library by a header and a file, which <prefix>_INCLUDE_DIR and <prefix>_LIBRARY can also name.
function(cc_find_system_library name prefix)
  cmake_parse_arguments(arg "" "HEADER;FOLDER;LIBRARY" "" ${ARGN})
  cc_find(path ${prefix}_INCLUDE_DIR ${arg_HEADER} HINTS ${${name}_ROOT} PATH_SUFFIXES ${arg_FOLDER} include)
  if(arg_LIBRARY)
    cc_find(library ${prefix}_LIBRARY ${arg_LIBRARY})
  endif()
  if(${prefix}_INCLUDE_DIR AND (${prefix}_LIBRARY OR NOT arg_LIBRARY))
    cc_set_system_library(${name} "${${prefix}_INCLUDE_DIR}" "${${prefix}_LIBRARY}")
  endif()
endfunction()

# Makes cc::<name> the system's library or the release. Sets `problem` to why it can be neither, or to nothing.
function(cc_take_library name problem)
  if(NOT TARGET cc::${name})
    add_library(cc::${name} INTERFACE IMPORTED GLOBAL)
  endif()
  string(TOUPPER FETCHCONTENT_SOURCE_DIR_${name} folder_variable)
  set(why "")
  if(TARGET cc_system::${name} AND NOT ${folder_variable})
    set_property(TARGET cc::${name} APPEND PROPERTY INTERFACE_LINK_LIBRARIES cc_system::${name})
  else()
    cc_build_release(${name} why)
  endif()
  set(${problem} "${why}" PARENT_SCOPE)
endfunction()

# The same for a library that the build cannot do without. `advice` is a further way out.
function(cc_require_library name advice)
  cc_take_library(${name} problem)
  if(problem)
    message(FATAL_ERROR "${problem} ${advice}")
  endif()
endfunction()

# Calls `chooser` with the game's target that fits the clues (see cc_find_game_target) and its folder of headers, or with
# two empty strings. A game may define its targets after it adds this project, so where nothing of ours needs the answer
# sooner, the call waits for the end of the game's top folder. An imported target might not be visible from there.
function(cc_choose_library chooser)
  cc_find_game_target(game headers ${ARGN})
  set(is_imported OFF)
  if(game)
    get_property(is_imported TARGET ${game} PROPERTY IMPORTED)
  endif()
  if(CC_ON_DEMAND AND NOT is_imported)
    cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [=[${CMAKE_SOURCE_DIR}]=]
      CALL _cc_choose_library_at_last [=[${PROJECT_SOURCE_DIR}]=] ${chooser} [=[${ARGN}]=])")
  else()
    cmake_language(CALL ${chooser} "${game}" "${headers}")
  endif()
endfunction()

# This runs in the game's top folder, so it first brings our variables there.
function(_cc_choose_library_at_last our_folder chooser clues)
  get_directory_property(variables DIRECTORY ${our_folder} VARIABLES)
  list(FILTER variables INCLUDE REGEX "^(CC_|FETCHCONTENT_|PROJECT_)")
  foreach(variable IN LISTS variables)
    get_directory_property(${variable} DIRECTORY ${our_folder} DEFINITION ${variable})
  endforeach()
  cc_find_game_target(game headers ${clues})
  get_directory_property(imported IMPORTED_TARGETS)
  if(game IN_LIST imported)
    set_property(TARGET ${game} PROPERTY IMPORTED_GLOBAL ON) # Or our folder, which is older, could not see it.
  endif()
  cmake_language(CALL ${chooser} "${game}" "${headers}")
endfunction()
