cmake_minimum_required(VERSION 3.21)
project(embed LANGUAGES C)

if(NOT TARGET characterController::embed)
  find_package(characterController 0.1 REQUIRED COMPONENTS embed bullet)
endif()

add_executable(embed main.c)
target_link_libraries(embed PRIVATE characterController::embed characterController::lua)
