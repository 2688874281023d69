# Messages go to standard error, so that standard output holds only what the command prints.

say() {
  echo "dev: $*" >&2
}

fail() {
  say "$@"
  exit 1
}

has() {
  command -v "$1" >/dev/null
}

job_count() {
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}"
}

# Runs a command while holding a lock of the given name, so that several commands can start at once.
locked() {
  mkdir -p "$ROOT/build"
  {
    if has flock; then flock 9; fi
    "${@:2}" 9>&- # A server that the command starts must not keep the lock.
  } 9>"$ROOT/build/.$1.lock"
}

# Runs a command and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) && return
  echo "$output" >&2
  return 1
}
