# Runs commands that start Windows programs, in a Wine of the checkout's own.

WINE_FOLDER=$ROOT/build/wine

# Wine's services inherit the output of the first program, and would hold a caller's pipe open. So they start here.
start_wine() {
  local ready=$WINEPREFIX/ready
  if [[ ! -e $ready ]]; then
    say "making a Wine prefix in build/wine"
    rm -rf "$WINEPREFIX"
    mkdir "$WINEPREFIX"
  fi
  {
    wineserver -p5 || true # It stays for so many seconds after its last program. Another command may have started it.
    wine cmd /c exit && touch "$ready"
  } </dev/null &>"$WINE_FOLDER/start.log"
}

# Each command that uses Wine has a shared lock, so the last of them can tell that it is.
leave_wine() {
  flock "$WINE_TURN"
  flock --unlock "$WINE_USERS"
  if flock --nonblock "$WINE_USERS"; then
    wineserver --kill || true
    wineserver --wait
    flock --unlock "$WINE_USERS"
  fi
  flock --unlock "$WINE_TURN"
}

with_wine() (
  require_program wine
  # Wine reads file names and arguments in the locale's encoding, and takes its code page, here 1252, from the locale.
  export LC_ALL=C.UTF-8 WINEPREFIX=$WINE_FOLDER/prefix WINEARCH=win64 WINEDEBUG=-all
  # No installer or debugger waits for a click, and nothing is added to the desktop's menus.
  export WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe,winemenubuilder.exe='
  unset DISPLAY WAYLAND_DISPLAY
  mkdir -p "$WINE_FOLDER"
  exec {WINE_TURN}>"$WINE_FOLDER/turn.lock" {WINE_USERS}>"$WINE_FOLDER/users.lock"
  trap leave_wine EXIT
  flock "$WINE_TURN"
  flock --shared "$WINE_USERS"
  start_wine {WINE_TURN}>&- {WINE_USERS}>&- || fail "Wine did not start: $(<"$WINE_FOLDER/start.log")"
  flock --unlock "$WINE_TURN"
  # This program keeps Wine up until its input closes, which it does even if the command is killed.
  exec 8> >(exec wine cmd &>/dev/null {WINE_TURN}>&- {WINE_USERS}>&-)
  ("$@") # In this shell, a `wait` of the command's would wait for that program too.
)
