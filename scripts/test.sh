# ./dev test

run_c_tests() {
  ctest --test-dir "$BUILD" --parallel "$(job_count)" --output-on-failure --no-tests=error "$@"
}

run_specs() {
  run_lua "$(command -v busted)" "$@"
}

# Prints the files under a folder that end in a suffix and have the filter in their path.
find_tests() {
  find "$1" -name "*$2" 2>/dev/null | grep -F -- "$3" | sort || true
}

# native/tests/a/b_test.c is the target a_b_test.
c_test_names() {
  find_tests native/tests _test.c "$1" | sed -e 's|^native/tests/||' -e 's|\.c$||' -e 's|/|_|g'
}

build_for_specs() {
  if [[ $PRESET == luajit ]]; then
    install_packages "${LOVE_PACKAGES[@]}" xvfb xdotool netpbm zip
    build lua_modules
    return
  fi
  install_window_packages xvfb xdotool netpbm
  build lua_modules bench_native playground
}

run_specs_described_as() {
  local pattern
  pattern=$(printf '%s' "$1" | sed 's/[[:punct:]]/%&/g') # busted takes a Lua pattern.
  build_for_specs
  [[ -n $(run_specs --list --filter="$pattern") ]] || fail "no test has '$1' in its path or description"
  run_specs --filter="$pattern"
}

dev_test() {
  (($# <= 1)) || fail "test takes one filter at most, got $#"
  local filter=${1:-} c_tests specs status=0
  if [[ $filter == */* && -e $filter ]]; then
    filter=$(realpath --relative-to="$ROOT" "$filter")
  fi
  cd "$ROOT" || exit
  install_packages "${BUILD_PACKAGES[@]}" lua-busted lua-argparse lua-filesystem lua-socket luajit locales
  require_program busted
  mapfile -t c_tests < <(c_test_names "$filter")
  mapfile -t specs < <(find_tests spec _spec.lua "$filter" && find_tests examples _spec.lua "$filter")
  if ((${#c_tests[@]} + ${#specs[@]} == 0)); then
    run_specs_described_as "$filter"
    return
  fi
  if ((${#c_tests[@]})); then
    build "${c_tests[@]}"
    run_c_tests --tests-regex "^($(IFS='|' && echo "${c_tests[*]}"))\$" || status=1
  fi
  if ((${#specs[@]})); then
    build_for_specs
    run_specs "${specs[@]}" || status=1
  fi
  return $status
}
