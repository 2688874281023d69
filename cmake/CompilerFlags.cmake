# Warnings and floating-point rules for every target of the project.

if(MSVC)
  add_compile_options(/W4 /fp:precise $<$<BOOL:${CC_WERROR}>:/WX>)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
elseif(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  # Fused multiply-adds would make results differ between machines, and a host's -ffast-math would remove the checks for
  # non-finite input.
  add_compile_options(-Wall -Wextra -fno-fast-math -ffp-contract=off -fno-math-errno $<$<BOOL:${CC_WERROR}>:-Werror>)
  # 32-bit x86 would otherwise work in 80 bits, and round when it pleases.
  if(CMAKE_SIZEOF_VOID_P EQUAL 4 AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(i.86|x86|x86_64|AMD64)$" AND NOT EMSCRIPTEN)
    add_compile_options(-msse2 -mfpmath=sse)
  endif()
endif()

if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # Lets the library inline its own exported functions, although it is built to go into shared modules.
  add_compile_options(-fno-semantic-interposition)
  # GCC 12's vectoriser drops the rounding from `(double)(float)x`, so results would depend on what was inlined.
  add_compile_options(-fno-tree-vectorize)
endif()

# The resolver's passes are small functions in files of their own, and about a third of its time goes to calls between them
# without this. Fat objects keep the static library usable by a host that links without it.
option(CC_LTO "Optimise across files in release builds" ON)
if(CC_LTO AND NOT CC_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_BUILD_TYPE STREQUAL "Release")
  include(CheckIPOSupported)
  check_ipo_supported(RESULT supported LANGUAGES C)
  if(supported)
    add_compile_options("$<$<COMPILE_LANGUAGE:C>:-flto=auto;-ffat-lto-objects>")
    add_link_options(-flto -flto-partition=one) # With several, GCC warns unless it finds `make`.
  endif()
endif()
