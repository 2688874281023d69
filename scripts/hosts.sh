# ./dev hosts: does what a game's developer would, on a copy of the project in a temporary folder.
# It prints "ok: NAME" or "FAILED: NAME" for each check.

source "$ROOT/scripts/hosts/rock.sh"
source "$ROOT/scripts/hosts/cmake.sh"
source "$ROOT/scripts/hosts/libraries.sh"
source "$ROOT/scripts/hosts/archives.sh"

HOST_GROUPS=(rock static shared subdirectory fetch releases offline in-tree windows
  windows-archive linux-archive joint-archive)

# Runs a function in the current folder. Any command that fails in it fails the check.
host_check() {
  local status
  set +e
  (
    set -ex
    "${@:2}"
  ) >"$WORK/log" 2>&1 </dev/null
  status=$?
  set -e
  if ((status == 0)); then
    echo "ok: $GROUP: $1"
  else
    echo "FAILED: $GROUP: $1"
    tail -n 40 "$WORK/log" | sed 's/^/    /'
    HOST_FAILURES=$((HOST_FAILURES + 1))
  fi
}

# The command succeeds, and its output has the text.
prints() {
  local output
  output=$("${@:2}")
  echo "$output"
  [[ $output == *"$1"* ]]
}

# The command fails, and says this.
refuses() {
  local output
  if output=$("${@:2}" 2>&1); then return 1; fi
  echo "$output"
  [[ $output == *"$1"* ]]
}

# No line of the command's output matches the pattern.
never_prints() {
  local output
  output=$("${@:2}")
  if grep -iE "$1" <<<"$output"; then return 1; fi
}

exports_only_ours() {
  local library names
  for library; do
    names=$(nm --dynamic --defined-only --format=just-symbols "$library")
    [[ -n $names ]]
    if grep -vE '^(cc_|luaopen_)' <<<"$names"; then return 1; fi
  done
}

# Copies the working tree, as a repository of one commit, so that editing it does not disturb a run.
copy_project() {
  mkdir "$PROJECT"
  tar -C "$ROOT" --anchored --exclude=./{.git,.tools,build,build.luarocks,dist} -cf - . | tar -C "$PROJECT" -xf -
  git -C "$PROJECT" init --quiet
  git -C "$PROJECT" add --all
  git -C "$PROJECT" -c user.name=hosts -c user.email=hosts@localhost -c commit.gpgsign=false commit --quiet -m "Copy"
}

# Runs a command with Lua's paths set to an installed tree and nothing else: PREFIX VERSION COMMAND...
with_tree() {
  LUA_PATH="$1/share/lua/$2/?.lua;$1/share/lua/$2/?/init.lua" LUA_CPATH="$1/lib/lua/$2/?.so" "${@:3}"
}

# Prints the name of every module under lua/ that a game can load with no other package.
module_names() {
  (cd "$PROJECT/lua" && find . -name '*.lua') | grep -vE '/(meta|cli|testing)/' |
    sed -E 's|^\./||; s|(/init)?\.lua$||; s|/|.|g'
}

# PREFIX VERSION INTERPRETER
tree_plays() {
  diff -r -x argparse.lua "$PROJECT/lua/characterController" "$1/share/lua/$2/characterController"
  prints "played" with_tree "$1" "$2" "$3" "$HOST_FILES/play.lua" "$(module_names)"
  exports_only_ours "$1/lib/lua/$2"/characterController/*.so
}

# PREFIX VERSION, after tree_plays, which leaves a recording.
commands_work() {
  prints "Jump arcs" with_tree "$1" "$2" "$1/bin/character-controller" sheet platformer
  grep -q '<svg' platformer.sheet.svg
  rm platformer.sheet.svg
  prints "Every tick matches" with_tree "$1" "$2" "$1/bin/character-controller" replay played.recording
  rm played.recording
}

# Runs the group GROUP. An archive is checked as it is shipped; the other groups build quickly, and share their objects.
run_group() {
  if [[ $GROUP != *-archive ]]; then
    install_packages "${BUILD_PACKAGES[@]}" make ccache
    local -x CMAKE_TOOLCHAIN_FILE=$HOST_FILES/quick.cmake CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache
    local -x CCACHE_DIR=${CCACHE_DIR:-$ROOT/build/ccache} CCACHE_BASEDIR=$WORK/$GROUP TMPDIR=$WORK/$GROUP
  fi
  "check_${GROUP//-/_}"
}

dev_hosts() {
  (($#)) || set -- "${HOST_GROUPS[@]}"
  for GROUP; do
    [[ " ${HOST_GROUPS[*]} " == *" $GROUP "* ]] || fail "expected one of ${HOST_GROUPS[*]}, got '$GROUP'"
  done
  install_packages git zip luarocks lua5.1 luajit libluajit-5.1-dev
  unset "${!LUA_@}" "${!LUAROCKS_@}"
  CMAKE_BUILD_PARALLEL_LEVEL=$(job_count)
  export CMAKE_BUILD_PARALLEL_LEVEL
  WORK=$(mktemp -d) HOST_FAILURES=0
  trap 'rm -rf "$WORK"' EXIT
  PROJECT=$WORK/project HOST_FILES=$WORK/project/scripts/hosts
  copy_project
  for GROUP; do
    mkdir -p "$WORK/$GROUP"
    cd "$WORK/$GROUP" || exit
    cp -r "$PROJECT" source # A group removes it before it runs what it installed.
    run_group
  done
  ((HOST_FAILURES == 0)) || fail "$HOST_FAILURES host checks failed"
}
