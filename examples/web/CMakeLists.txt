cmake_minimum_required(VERSION 3.21)
project(web LANGUAGES C CXX)

if(NOT TARGET characterController::embed)
  add_subdirectory(../.. character-controller)
endif()

add_executable(game main.c)
target_link_libraries(game PRIVATE characterController::embed characterController::lua)

# game.js defines createGame(), and the files of game/ are the program's own.
target_link_options(game PRIVATE --no-entry -sMODULARIZE -sEXPORT_NAME=createGame -sEXPORTED_RUNTIME_METHODS=cwrap
  -sEXPORTED_FUNCTIONS=_start_game,_play_frame --embed-file=${CMAKE_CURRENT_SOURCE_DIR}/game@/)
file(GLOB_RECURSE files CONFIGURE_DEPENDS game/*)
set_target_properties(game PROPERTIES LINK_DEPENDS "${files}")
configure_file(index.html index.html COPYONLY)
