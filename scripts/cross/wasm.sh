# WebAssembly, in Node. Lua has no threads there, as in most web games, unless CC_WASM_THREADS gives it some.

TARGET_PACKAGES=(emscripten nodejs)
TARGET_LACKS=(threads writers)
SPEC_PROGRAMS+=(game)
PLATFORM_TESTS+=(native/tests/lua/ spec/levels/ spec/internal/reload/sandbox_spec
  spec/movement/scenarios/{corners,stairs}_spec)
if [[ -n ${CC_WASM_THREADS:-} ]]; then
  [[ $CC_WASM_THREADS =~ ^[0-9]{1,2}$ ]] || fail "CC_WASM_THREADS: expected from 0 to 99, got '$CC_WASM_THREADS'"
  LUA=lua5.4-threads SCRIPT_LUA=lua5.4-threads
fi

# Emscripten's linker needs Debian's acorn, which a Node from elsewhere does not look for.
export NODE_PATH=${NODE_PATH:+$NODE_PATH:}/usr/share/nodejs

# Python starts for each file that is compiled, and one that a version manager has put first takes far longer to.
[[ ! -x /usr/bin/python3 ]] || export EMSDK_PYTHON=${EMSDK_PYTHON:-/usr/bin/python3}
