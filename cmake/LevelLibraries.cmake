# Lists what the level readers use in CC_LEVEL_LIBRARIES. Turns CC_BUILD_LEVELS off where they cannot be built.

option(CC_WITH_DRACO "Read level files compressed with Draco" ON)
option(CC_WITH_MESHOPT "Read level files compressed with meshopt" ON)

cc_find_system_library(rapidjson CC_RAPIDJSON HEADER rapidjson/reader.h)
cc_find_system_library(fast_float CC_FAST_FLOAT HEADER fast_float/fast_float.h)
cc_find_system_library(utfcpp CC_UTFCPP HEADER utf8.h FOLDER utf8cpp)
cc_find_system_library(libb64 CC_B64 HEADER b64/cdecode.h LIBRARY b64)

set(CC_LEVEL_LIBRARIES "")
foreach(library rapidjson fast_float utfcpp libb64) # The one that adds code to the core is last.
  cc_take_library(${library} problem)
  if(problem)
    message(WARNING "Building without level files. ${problem} CC_BUILD_LEVELS=OFF silences this.")
    set(CC_BUILD_LEVELS OFF)
    return()
  endif()
  list(APPEND CC_LEVEL_LIBRARIES cc::${library})
endforeach()

# Sets CC_HAS_<option> if the decoder is wanted and can be had.
function(_cc_take_decoder name option header)
  if(NOT CC_WITH_${option})
    return()
  endif()
  cc_find_system_library(${name} CC_${option} HEADER ${header} LIBRARY ${name})
  cc_take_library(${name} problem)
  if(problem)
    message(STATUS "Level files that need ${name} will be refused. ${problem}")
  else()
    set(CC_LEVEL_LIBRARIES ${CC_LEVEL_LIBRARIES} cc::${name} PARENT_SCOPE)
    set(CC_HAS_${option} TRUE PARENT_SCOPE)
  endif()
endfunction()

_cc_take_decoder(draco DRACO draco/compression/decode.h)
_cc_take_decoder(meshoptimizer MESHOPT meshoptimizer.h)
