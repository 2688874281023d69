# What the library needs of Emscripten, whose defaults end the program where other platforms report an error.

# Damaged level files and a lack of memory are found by catching exceptions. All of a program must use one kind of them.
get_directory_property(host_options COMPILE_OPTIONS)
if("${CMAKE_CXX_FLAGS} ${host_options}" MATCHES "-fwasm-exceptions")
  set(CC_WEB_EXCEPTIONS -fwasm-exceptions)
else()
  set(CC_WEB_EXCEPTIONS -fexceptions)
endif()
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:${CC_WEB_EXCEPTIONS}>)

# A level can outgrow the usual 16 MB. A move needs 256 KB of stack, and later releases give 64 KB in place of 5 MB.
set(memory -sALLOW_MEMORY_GROWTH -Wno-pthreads-mem-growth)
if(EMSCRIPTEN_VERSION VERSION_GREATER_EQUAL 3.1.27)
  list(APPEND memory -sSTACK_SIZE=5MB)
endif()
set(CC_WEB_MEMORY_OPTIONS "${memory}" CACHE STRING "The link options for memory and stack that a web game takes over")

# What links the library takes these over.
set(CC_WEB_LINK_OPTIONS ${CC_WEB_EXCEPTIONS} ${CC_WEB_MEMORY_OPTIONS})
