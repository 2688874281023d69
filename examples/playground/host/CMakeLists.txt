# The target `playground` always exists, and is empty when the host cannot be built.
add_custom_target(playground)
add_dependencies(playground lua_modules)
if(NOT CC_BUILD_PLAYGROUND)
  return()
endif()

if(CC_SYSTEM_LIBRARIES)
  cc_search_the_target_system()
  find_package(SDL2 2.0.22 CONFIG QUIET)
  find_package(OpenGL QUIET)
  find_path(CC_STB_INCLUDE_DIR stb_truetype.h PATH_SUFFIXES stb)
endif()
if(NOT TARGET SDL2::SDL2 OR NOT TARGET OpenGL::GL OR NOT CC_STB_INCLUDE_DIR OR NOT CC_CHOSEN_LUA_LIBRARY
   OR CC_LUA_NAME STREQUAL "luajit")
  message(STATUS "SDL2, OpenGL, stb or Lua 5.4 not found: building without the playground")
  return()
endif()

# Other people's code, so without this project's warnings.
file(CONFIGURE OUTPUT stb.c CONTENT [[
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_image_write.h>
#include <stb_truetype.h>
]])
add_library(playground_stb OBJECT ${CMAKE_CURRENT_BINARY_DIR}/stb.c)
target_include_directories(playground_stb SYSTEM PUBLIC ${CC_STB_INCLUDE_DIR})
target_compile_options(playground_stb PRIVATE -w $<$<BOOL:${CC_SANITIZE}>:-fno-sanitize=undefined>)

add_executable(playground-host canvas.c events.c font.c gl.c main.c mesh.c overlay.c shader.c window.c)
target_compile_definitions(playground-host PRIVATE SDL_MAIN_HANDLED GL_SILENCE_DEPRECATION)
target_link_libraries(playground-host PRIVATE
  playground_stb cc::cglm SDL2::SDL2 OpenGL::GL cc::lua $<$<BOOL:${UNIX}>:m>)
# The library's modules take Lua's functions from this program.
set_target_properties(playground-host PROPERTIES
  ENABLE_EXPORTS ON
  RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)
add_dependencies(playground playground-host)
