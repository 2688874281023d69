# ./dev run and ./dev love

LOVE_PACKAGES=(love libgl1 libgl1-mesa-dri)
NO_WINDOW=3 # The playground's exit status when it cannot open one.

has_display() {
  [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} || $OSTYPE != linux* ]]
}

run_walk() {
  install_packages "${BUILD_PACKAGES[@]}" lua-argparse
  build lua_modules
  run_lua "$ROOT/examples/walk/main.lua" "$@"
}

# Sets PLAYGROUND_STATUS.
run_playground() {
  PLAYGROUND_STATUS=0
  install_window_packages
  build playground
  if [[ ! -x $BUILD/bin/playground-host ]]; then
    say "the playground is not built: it needs SDL2, OpenGL and stb, and CC_PLAYGROUND not set to OFF"
    PLAYGROUND_STATUS=$NO_WINDOW
    return
  fi
  has_display || export SDL_VIDEODRIVER=offscreen
  with_library playground-host "$ROOT/examples/playground/main.lua" "$@" || PLAYGROUND_STATUS=$?
}

dev_run() {
  local word words=() wanted=window
  for word; do
    case $word in
      -h | --help)
        install_packages lua5.4 lua-argparse
        run_lua "$ROOT/examples/playground/main.lua" --help
        return
        ;;
      --headless)
        wanted=walk
        continue
        ;;
      --frames | --frames=* | --screenshot | --screenshot=*) [[ $wanted == walk ]] || wanted=tour ;;
    esac
    words+=("$word")
  done
  if [[ $wanted == tour ]] || { [[ $wanted == window ]] && has_display; }; then
    run_playground "${words[@]}"
    [[ $PLAYGROUND_STATUS == "$NO_WINDOW" && $wanted == window ]] || return "$PLAYGROUND_STATUS"
  fi
  [[ " ${words[*]}" != *" --replay"* ]] || fail "--replay needs a window: ./dev replay FILE plays a recording without one"
  [[ " ${words[*]}" != *" --join"* ]] || fail "--join needs a window: examples/netcode/main.lua bots plays without one"
  [[ $wanted == walk ]] || say "there is no window to play in, so this is the headless walk"
  run_walk "${words[@]}"
}

# LÖVE runs LuaJIT, whatever preset was asked for.
dev_love() {
  [[ $PRESET == luajit ]] || CC_PRESET=luajit exec "$ROOT/dev" love "$@"
  local game=$ROOT/examples/love
  if (($#)) && [[ $1 != -* ]]; then
    game=$1
    shift
  fi
  [[ -f $game || -f $game/main.lua ]] || fail "expected a .love file or a folder with a main.lua, got '$game'"
  has_display || fail "LÖVE needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set"
  install_packages "${BUILD_PACKAGES[@]}" "${LOVE_PACKAGES[@]}"
  require_program love
  build lua_modules
  with_library love "$game" "$@"
}
