# ./dev test

TEST_PACKAGES=(lua-busted lua-argparse lua-filesystem lua-socket luajit locales)
BUSTED_OPTIONS=()

run_c_tests() {
  ctest --test-dir "$BUILD" --parallel "$(job_count)" --output-on-failure --no-tests=error "$@"
}

run_specs() {
  run_lua "$(command -v busted)" "${BUSTED_OPTIONS[@]}" "$@"
}

# Adds one file's report to the counts, and shows it unless all went well: SPEC REPORT
add_up_report() {
  local summary='([0-9]+) success(es)? / ([0-9]+) failures? / ([0-9]+) errors? / ([0-9]+) pending' status
  status=$(<"$2.status")
  if [[ $(grep -aE "^$summary" "$2" | tail -n 1) =~ $summary ]]; then
    local counts=("${BASH_REMATCH[@]}")
    ((successes += counts[1], failures += counts[3], errors += counts[4], pending += counts[5], 1))
    ((status + counts[3] + counts[4] + counts[5] > 0)) || return 0
    ((status == 0 || counts[3] + counts[4] > 0 || ++errors)) # Such as a leak, which is found at the exit.
  else
    ((++errors))
  fi
  printf '\n-- %s ended with status %s\n' "$1" "$status"
  cat "$2"
}

# Runs each file in a process of its own, on every core, and ends with a summary like busted's.
run_spec_files() {
  local specs=("$@") reports index running=0 started=$SECONDS successes=0 failures=0 errors=0 pending=0
  reports=$(mktemp -d)
  for index in "${!specs[@]}"; do
    ((running++ < $(job_count))) || wait -n
    {
      run_specs "${specs[index]}" </dev/null >"$reports/$index" 2>&1 && status=0 || status=$?
      echo "$status" >"$reports/$index.status"
      printf '%s' "$( ((status == 0)) && echo + || echo -)"
    } &
  done
  wait
  for index in "${!specs[@]}"; do
    add_up_report "${specs[index]}" "$reports/$index"
  done
  rm -r "$reports"
  printf '\n%s\n' "$successes successes / $failures failures / $errors errors / $pending pending : $((SECONDS - started)) seconds"
  ((failures + errors == 0))
}

# Prints the files under a folder that end in a suffix and have one of the filters in their path.
find_tests() {
  find "$1" -name "*$2" 2>/dev/null | grep -F -f <(printf '%s\n' "${@:3}") | sort || true
}

# native/tests/a/b_test.c is the target a_b_test. Not every platform builds every test.
c_test_names() {
  local files
  files=$(find_tests native/tests _test.c "$@")
  [[ -n $files ]] || return 0
  sed -e 's|^native/tests/||' -e 's|\.c$||' -e 's|/|_|g' <<<"$files" |
    grep -Fx -f <(ctest --test-dir "$BUILD" --show-only | sed -n 's/^ *Test *#[0-9]*: //p') || true
}

build_for_specs() {
  if [[ -n $TARGET ]]; then
    build "${SPEC_PROGRAMS[@]}"
    return
  fi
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

# Runs the tests that have one of the filters in their path. With none, runs all.
run_tests() {
  local filter filters=() c_tests specs status=0
  for filter in "${@:-}"; do
    if [[ $filter == */* && -e $filter ]]; then
      filter=$(realpath --relative-to="$ROOT" "$filter")
    fi
    filters+=("$filter")
  done
  cd "$ROOT" || exit
  install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
  require_program busted
  build build.ninja # Only configures, so that CTest knows the tests.
  mapfile -t c_tests < <(c_test_names "${filters[@]}")
  mapfile -t specs < <(find_tests spec _spec.lua "${filters[@]}" && find_tests examples _spec.lua "${filters[@]}")
  if ((${#c_tests[@]} + ${#specs[@]} == 0)); then
    run_specs_described_as "${filters[*]}"
    return
  fi
  if ((${#c_tests[@]})); then
    build "${c_tests[@]}"
    run_c_tests --tests-regex "^($(IFS='|' && echo "${c_tests[*]}"))\$" || status=1
  fi
  if ((${#specs[@]})); then
    build_for_specs
    run_spec_files "${specs[@]}" || status=1
  fi
  return $status
}

dev_test() {
  (($# <= 1)) || fail "test takes one filter at most, got $#"
  run_tests "$@"
}
