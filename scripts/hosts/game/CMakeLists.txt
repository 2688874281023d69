# A game in C alone, made of one example's files. It takes the library from the folder LIBRARY or from the git URL, and
# adds the folders BEFORE and AFTER on either side of it.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

macro(add_folders)
  foreach(folder ${ARGN})
    cmake_path(GET folder FILENAME name)
    add_subdirectory(${folder} ${name})
  endforeach()
endmacro()

add_folders(${BEFORE})
if(URL)
  include(FetchContent)
  FetchContent_Declare(characterController GIT_REPOSITORY ${URL} GIT_TAG HEAD)
  FetchContent_MakeAvailable(characterController)
else()
  add_subdirectory(${LIBRARY} library)
endif()
add_folders(${AFTER})

# A Lua that was built some other way.
if(IMPORTED_LUA)
  add_library(Game::Lua UNKNOWN IMPORTED)
  set_target_properties(Game::Lua PROPERTIES
    IMPORTED_LOCATION ${IMPORTED_LUA_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${IMPORTED_LUA})
endif()

file(GLOB sources ${EXAMPLES}/${EXAMPLE}/*.c)
add_executable(game ${sources})
if(EXAMPLE STREQUAL "c_only")
  target_link_libraries(game PRIVATE characterController::core)
elseif(LUA_SOURCES)
  file(GLOB sources ${LUA_SOURCES}/l*.c)
  list(FILTER sources EXCLUDE REGEX "/luac?\\.c$")
  target_sources(game PRIVATE ${sources})
  target_include_directories(game PRIVATE ${LUA_SOURCES})
  target_link_libraries(game PRIVATE characterController::embed m)
elseif(TARGET scripting)
  target_link_libraries(game PRIVATE characterController::embed scripting)
else()
  target_link_libraries(game PRIVATE characterController::embed characterController::lua)
endif()

if(MODULE)
  add_dependencies(game characterController::module)
endif()

if(LEVELS)
  add_executable(levels ${LEVELS}/main.c)
  target_link_libraries(levels PRIVATE characterController::core)
endif()
