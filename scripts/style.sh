# ./dev format and ./dev lint

STYLUA_VERSION=2.5.2
LUALS_VERSION=3.17.1
WINDOWS_UNIT=native/files/windows.c # It is empty on any other system.

# Sorts the files under the given paths, or the whole project, by language. Then moves to the project's root.
collect_sources() {
  local path file
  C_FILES=() UNITS=() BRIDGE_UNITS=() LUA_FILES=() SHELL_FILES=()
  (($#)) || set -- "$ROOT"
  for path; do
    [[ -e $path ]] || fail "no such file or folder: $path"
    while IFS= read -r file; do
      file=${file#"$ROOT/"}
      case $file in
        native/bridge/*.c | examples/bullet_client/*.c) C_FILES+=("$file") BRIDGE_UNITS+=("$file") ;;
        *.c | *.cpp) C_FILES+=("$file") UNITS+=("$file") ;;
        *.h | *.hpp) C_FILES+=("$file") ;;
        *.lua | bin/*) LUA_FILES+=("$file") ;;
        *.sh | dev | .ci/run) SHELL_FILES+=("$file") ;;
      esac
    done < <(find "$(realpath "$path")" \( -path "$ROOT/build" -o -name build.luarocks -o -name .tools -o -name .git \) -prune -o -type f -print)
  done
  cd "$ROOT" || exit
}

dev_format() {
  collect_sources "$@"
  if ((${#C_FILES[@]})); then
    install_packages clang-format
    require_program clang-format
    clang-format -i "${C_FILES[@]}"
  fi
  if ((${#LUA_FILES[@]})); then
    use_conda_tool stylua "$STYLUA_VERSION"
    stylua "${LUA_FILES[@]}"
  fi
}

# Runs one check and notes a failure, so that one run reports them all.
check() {
  say "checking with $1"
  "${@:2}" || FAILED_CHECKS+=("$1")
}

# Takes a build folder, and then the files that it compiles.
run_clang_tidy() {
  printf '%s\0' "${@:2}" | xargs -0 -n 1 -P "$(job_count)" \
    clang-tidy --quiet --extra-arg=-Wno-ignored-optimization-argument -p "$1" 2>&1 |
    sed -E '/^[0-9]+ warnings? generated\.$/d'
}

# Types cross files, so this always reads the whole project.
run_language_server() {
  quietly lua-language-server --check "$ROOT" --checklevel Warning --configpath "$ROOT/.luarc.json" \
    --logpath "$ROOT/build/luals/log" --metapath "$ROOT/build/luals/meta"
}

lint_c() {
  install_packages clang-format clang-tidy
  check clang-format clang-format --dry-run --Werror "${C_FILES[@]}"
  install_window_packages
  build character_controller # Also brings compile_commands.json up to date.
  check "the order of the layers" check_layers
  if ((${#BRIDGE_UNITS[@]})); then
    configure_bridge
    check "clang-tidy on the bridge" run_clang_tidy "$BRIDGE_BUILD" "${BRIDGE_UNITS[@]}"
  fi
  ((${#UNITS[@]})) || return 0
  check clang-tidy run_clang_tidy "$BUILD" "${UNITS[@]}"
  if [[ " ${UNITS[*]} " == *" $WINDOWS_UNIT "* ]]; then
    install_packages mingw-w64-x86-64-dev
    check "clang-tidy for Windows" quietly clang-tidy --quiet "$WINDOWS_UNIT" -- \
      --target=x86_64-w64-mingw32 -std=c11 -Inative -Inative/include
  fi
}

# Requires cross files too.
check_modules() {
  find lua examples -name '*.lua' -print0 | sort -z | xargs -0 lua5.4 scripts/check_modules.lua
}

lint_lua() {
  install_packages lua-check lua5.4
  use_conda_tool stylua "$STYLUA_VERSION"
  use_conda_tool lua-language-server "$LUALS_VERSION"
  check StyLua stylua --check "${LUA_FILES[@]}"
  check luacheck luacheck --quiet --no-color "${LUA_FILES[@]}"
  check "the rules of the modules" check_modules
  check lua-language-server run_language_server
}

# The parts under scripts/ are checked through the scripts that source them.
lint_shell() {
  install_packages shellcheck
  check ShellCheck shellcheck --external-sources --check-sourced dev .ci/run
  # ./dev cross picks one of these as it runs, and they set its variables.
  check "ShellCheck on the targets" shellcheck --shell=bash --exclude=SC2034 scripts/cross/*.sh
}

dev_lint() {
  FAILED_CHECKS=()
  collect_sources "$@"
  if ((${#C_FILES[@]})); then lint_c; fi
  if ((${#LUA_FILES[@]})); then lint_lua; fi
  if ((${#SHELL_FILES[@]})); then lint_shell; fi
  ((${#FAILED_CHECKS[@]} == 0)) || fail "failed: ${FAILED_CHECKS[*]}"
}
