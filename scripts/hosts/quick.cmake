# The toolchain file of the host checks, which reaches the builds of LuaRocks too. The checks are about what is built
# and linked, so every build has the same cheap flags and ccache compiles each file once.
set(CMAKE_BUILD_TYPE Release CACHE STRING "")
set(CMAKE_C_FLAGS_RELEASE -DNDEBUG CACHE STRING "")
set(CMAKE_CXX_FLAGS_RELEASE -DNDEBUG CACHE STRING "")
set(CC_LTO OFF CACHE BOOL "")
set(CC_WERROR "$ENV{CC_WERROR}" CACHE BOOL "")
# No check may reach another machine.
set(CC_DOWNLOAD_MIRROR file:///nowhere CACHE STRING "")
