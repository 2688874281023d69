cmake_minimum_required(VERSION 3.21)
project(own_physics LANGUAGES C)

if(NOT TARGET characterController::embed)
  find_package(characterController 0.1 REQUIRED COMPONENTS embed)
endif()

add_executable(own_physics bounds.c engine.c main.c)
target_link_libraries(own_physics PRIVATE characterController::embed characterController::lua)
