# Builds the native code and runs Lua against it.

PRESET=${CC_PRESET:-release}
BUILD=$ROOT/build/$PRESET
BUILD_PACKAGES=(gcc g++ cmake ninja-build pkg-config libbullet-dev libcglm-dev libcmocka-dev lua5.4 liblua5.4-dev
  rapidjson-dev libb64-dev libfast-float-dev libutfcpp-dev libdraco-dev libmeshoptimizer-dev)
PLAYGROUND=${CC_PLAYGROUND:-ON}
WINDOW_PACKAGES=(libsdl2-dev libgl-dev libgl1-mesa-dri libegl-mesa0 libstb-dev fonts-dejavu-core lua-argparse
  lua-socket)
CONFIGURE_OPTIONS=()
LUA=lua5.4
if [[ $PRESET == luajit ]]; then
  LUA=luajit PLAYGROUND=OFF # The playground's host embeds Lua 5.4.
  BUILD_PACKAGES+=(luajit libluajit-5.1-dev)
  unset LUA_PATH_5_4 LUA_CPATH_5_4
fi

install_window_packages() {
  [[ $PLAYGROUND == OFF ]] || install_packages "${BUILD_PACKAGES[@]}" "${WINDOW_PACKAGES[@]}" "$@"
}

# Changes when the optional libraries arrive, which CMake has to look for again.
window_libraries() {
  [[ $PLAYGROUND == OFF ]] || pkg-config --modversion sdl2 gl stb 2>/dev/null || true
}

# The stamp holds what the build tree was configured with. After that, Ninja reruns CMake when it must.
configure() {
  install_packages "${BUILD_PACKAGES[@]}"
  require_program cmake
  require_program ninja
  local stamp=$BUILD/dev.stamp settings
  settings="$ROOT ${CC_WERROR:-OFF} $PLAYGROUND:$(window_libraries) ${CONFIGURE_OPTIONS[*]}"
  [[ $stamp -nt $ROOT/CMakePresets.json && $(<"$stamp") == "$settings" ]] && return
  say "configuring ${BUILD#"$ROOT/"}"
  rm -f "$BUILD/CMakeCache.txt" # It would refuse a checkout that has moved.
  rm -f "$BUILD/bin/playground-host" # The new settings may leave it out.
  quietly cmake -S "$ROOT" --preset "$PRESET" -B "$BUILD" -DCC_WERROR="${CC_WERROR:-OFF}" \
    -DCC_BUILD_PLAYGROUND="$PLAYGROUND" "${CONFIGURE_OPTIONS[@]}" || fail "CMake could not configure ${BUILD#"$ROOT/"}"
  echo "$settings" >"$stamp"
}

build_unlocked() {
  configure
  ninja -C "$BUILD" -j "$(job_count)" "$@" 2>&1 |
    sed -E '/^ninja: (Entering directory|no work to do)|Re-checking globbed directories/d' >&2 ||
    fail "the build failed"
}

# Builds the given targets.
build() {
  locked "${BUILD##*/}" build_unlocked "$@"
}

# Sanitized modules need the runtime loaded first: that build has launchers for the interpreters in bin/.
with_library() {
  PATH="$BUILD/bin:$PATH" \
    LUA_PATH="$ROOT/lua/?.lua;$ROOT/lua/?/init.lua;${LUA_PATH_5_4:-${LUA_PATH:-;}}" \
    LUA_CPATH="$BUILD/lib/?.so;${LUA_CPATH_5_4:-${LUA_CPATH:-;}}" \
    env -u LUA_PATH_5_4 -u LUA_CPATH_5_4 "$@"
}

run_lua() {
  require_program "$LUA"
  with_library "$LUA" "$@"
}
