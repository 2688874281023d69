# ./dev cross. A target has a file in scripts/cross/, which may set what follows, and a toolchain in cmake/toolchains/.

TARGET=
TARGET_PACKAGES=()
TARGET_OPTIONS=() # For CMake.
TARGET_LACKS=()   # The tags of the specs that cannot run there.
SPEC_PROGRAMS=(interpreter) # The CMake targets that the specs run.
MODULE_SUFFIX=so
SCRIPT_LUA=lua5.4 # The launcher in the build's bin/ that `lua` starts.

# Runs a command that starts the target's programs.
with_target() {
  "$@"
}

# No target has LuaSocket, the playground's host or the benchmark's module, and the project's tools are the build
# machine's.
EVERY_TARGET_LACKS=(native)

# The tests that show a platform's faults, by parts of their paths. They are few enough for the slowest emulator.
PLATFORM_TESTS=(
  spec/internal/snapshot/golden_spec
  spec/movement/scenarios/{ceilings,gaps,slopes,snap}_spec
  native/tests/files/ spec/files spec/internal/{base,input}/files_spec spec/tools/{cross,wasm}_spec
  native/tests/levels/{level,reader}_test spec/levels_spec
  spec/internal/reload/{levelWatch,source,transaction}_spec spec/examples/hot_reload_spec
  native/tests/crowd/{members,pool,step}_test native/tests/world_{disposer,shapes}_test spec/crowd_spec
  native/tests/lua/states_test
)

# Where the build machine has the libraries that are all Lua, such as busted.
SHARED_LUA=/usr/share/lua/5.4

target_names() {
  basename --suffix=.sh "$ROOT"/scripts/cross/*.sh
}

# Makes `build`, `run_lua` and `run_tests` work on a target.
use_target() {
  local sources filesystem lacks
  TARGET=$1 PRESET=release BUILD=$ROOT/build/$1 PLAYGROUND=OFF LUA=lua5.4
  # shellcheck source=/dev/null
  source "$ROOT/scripts/cross/$TARGET.sh"
  BUILD_PACKAGES=(cmake ninja-build "${TARGET_PACKAGES[@]}")
  install_packages "${BUILD_PACKAGES[@]}"
  sources=$(source_flags bullet draco meshoptimizer libb64 rapidjson fast_float utfcpp cglm lua cmocka)
  filesystem=$(source_folder lua-filesystem)
  mapfile -t CONFIGURE_OPTIONS <<<"$sources"
  CONFIGURE_OPTIONS+=(--toolchain "$ROOT/cmake/toolchains/$TARGET.cmake" -DCC_LFS_SOURCE_DIR="$filesystem"
    -DFETCHCONTENT_FULLY_DISCONNECTED=ON -DCC_LTO=OFF -DCC_BUILD_BENCHMARK=OFF -DCC_INSTALL=OFF "${TARGET_OPTIONS[@]}")
  lacks=("${EVERY_TARGET_LACKS[@]}" "${TARGET_LACKS[@]}")
  BUSTED_OPTIONS=("${lacks[@]/#/--exclude-tags=}")
  export CC_TARGET=$TARGET # For the specs.
  export LUA_PATH_5_4="${LUA_PATH_5_4:-${LUA_PATH:-;}};$SHARED_LUA/?.lua;$SHARED_LUA/?/init.lua"
  export LUA_CPATH_5_4="$BUILD/lib/?.$MODULE_SUFFIX" # The build machine's modules would not load.
}

cross_test() {
  if [[ $* == --platform ]]; then
    with_target run_tests "${PLATFORM_TESTS[@]}"
  else
    with_target run_tests "$@"
  fi
}

cross_lua() {
  build interpreter </dev/null
  with_target with_library "$SCRIPT_LUA" "$@"
}

dev_cross() {
  local usage
  usage="./dev cross $(target_names | paste -sd '|') test [FILTER | --platform] or lua FILE [ARGS]"
  if [[ ${1:-} == -h || ${1:-} == --help ]]; then
    echo "Usage: $usage"
    return
  fi
  target_names | grep -Fxq -- "${1:-}" || fail "expected a target, got '${1:-}'; use $usage"
  [[ ${2:-} == test || ${2:-} == lua ]] || fail "expected test or lua, got '${2:-}'; use $usage"
  [[ $2 == lua ]] || (($# <= 3)) || fail "test takes one filter at most, got $(($# - 2)); use $usage"
  use_target "$1" </dev/null
  "cross_$2" "${@:3}"
}
