# WebAssembly, built with Emscripten and run in Node. It is for the project's tests; a game uses `emcmake`.

execute_process(COMMAND em-config EMSCRIPTEN_ROOT
  OUTPUT_VARIABLE emscripten OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(CMAKE_CROSSCOMPILING_EMULATOR node)
include(${emscripten}/cmake/Modules/Platform/Emscripten.cmake)

# Everything is compiled once, for threads, and then links both with and without them. So no file may have a
# thread-local variable, which LLVM 14 would put on top of other data in a program without threads.
foreach(language C CXX)
  set(CMAKE_${language}_FLAGS_INIT "-pthread -fwasm-exceptions -sSUPPORT_LONGJMP=wasm")
endforeach()

# With -O1 and BigInt, a link leaves the module as it is, in a second rather than a minute. Emscripten 3.1.6 can load it
# in Node 18 and later only at once, as otherwise it gives `fetch` a path.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-sUSE_PTHREADS=0 -sWASM_BIGINT -sWASM_ASYNC_COMPILATION=0 -sEXIT_RUNTIME")
set(CMAKE_EXE_LINKER_FLAGS_RELEASE_INIT -O1)

# Links a program with threads. `count` is JavaScript for the number of workers that start before it.
function(cc_link_workers target count)
  target_link_options(${target} PRIVATE -sUSE_PTHREADS=1 -sPTHREAD_POOL_SIZE=${count})
endfunction()
