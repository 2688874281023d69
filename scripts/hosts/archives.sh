# The archives of ./dev package, unzipped into a game as its developer would. No host is told any path.

GAME="my gäme ж" # The last letter is not in Wine's code page.
WINDOWS_LUAJIT=$ROOT/build/luajit-windows

# PLATFORM: builds the archive, and unzips it into a game that has files with common names.
unzip_into_game() {
  "$ROOT/dev" package "$1"
  rm -rf source
  mkdir "$GAME"
  cp -r "$HOST_FILES"/{levels,play.lua} "$GAME"
  cp "$HOST_FILES/play_levels.lua" "$GAME/main.lua"
  (cd "$PROJECT" && cp -r --parents spec/fixtures spec/internal/snapshot/golden.lua "$OLDPWD/$GAME")
  unzip -q "$(archive_path "$1")" -d "$GAME"
}

in_game() (
  cd "$GAME" && "$@"
)

# PLATFORM
has_only_our_names() {
  unzip -Z1 "$(archive_path "$1")" | cut -d / -f 1 | LC_ALL=C sort -u |
    diff - <(printf '%s\n' characterController{,.lua})
}

# Takes NAME:WORDS for each licence that only this platform has. Its text must hold the words.
has_licences() {
  local licence
  cmp "$PROJECT/LICENSE" "$GAME/characterController/LICENSE.txt"
  for licence in "bullet:zlib" "draco:Apache License" "meshoptimizer:Kapoulkine" "libb64:Public Domain" \
    "rapidjson:Milo Yip" "fast_float:fast_float" "utfcpp:Trifunovic" "cglm:Aslantas" "luajit:Mike Pall" \
    "GPL-3:GNU GENERAL PUBLIC LICENSE" "$@"; do
    grep -q "${licence#*:}" "$GAME/characterController/licenses/${licence%%:*}.txt"
  done
}

# Lua 5.1's functions are the ones that every LuaJIT has, and so the lua51.dll of every LÖVE.
names_are_in_lua51() {
  nm --dynamic --defined-only --format=just-symbols "$(command -v lua5.1)" | sed 's/@.*//' >lua51.names
  grep -E '^lua' >imported.names
  grep -qx lua_pcall imported.names
  if grep -vxFf lua51.names imported.names; then return 1; fi
}

# MODULE NM: it has no symbols, and no path of this checkout.
is_stripped() {
  [[ $("$2" "$GAME/characterController/$1" 2>&1) == *"no symbols" ]]
  if grep -cF "$ROOT" "$GAME/characterController/$1"; then return 1; fi
}

# The command is a LuaJIT.
gives_golden_hashes() {
  in_game "$@" spec/internal/snapshot/golden.lua | tr -d '\r' | diff "$PROJECT/spec/internal/snapshot/golden.txt" -
}

# The command is a LuaJIT.
check_plays() {
  host_check "it plays OBJ, glTF, Draco and meshopt levels" prints "played 4 levels" in_game "$@" main.lua
  host_check "every module loads, and a recording is saved" prints played in_game "$@" play.lua "$(module_names)"
  host_check "the golden run gives the golden hashes" gives_golden_hashes "$@"
}

# Windows

build_windows_luajit() {
  local source
  [[ ! -f $WINDOWS_LUAJIT/src/luajit.exe ]] || return 0
  source=$(source_folder luajit)
  rm -rf "$WINDOWS_LUAJIT"
  cp -r "$source" "$WINDOWS_LUAJIT"
  # Its interpreter is assembly, so it gains little from the time that optimising takes.
  make -C "$WINDOWS_LUAJIT/src" -j "$(job_count)" HOST_CC=gcc CROSS="$MINGW-" CC=gcc-win32 TARGET_SYS=Windows CCOPT= \
    CCDEBUG= luajit.exe
}

dll_needs_only_lua_and_the_system() {
  "$MINGW-objdump" --private-headers "$GAME/characterController/native.dll" >headers
  sed -n 's/.*DLL Name: //p' headers | LC_ALL=C sort | diff - <(printf '%s\n' KERNEL32.dll lua51.dll msvcrt.dll)
  sed -n '/DLL Name: lua51.dll/,/^$/p' headers | awk 'NR > 2 { print $NF }' | names_are_in_lua51
  sed -n '/^\[Ordinal\/Name Pointer\] Table/,/^$/s/.*\[.*\] \(\w*\)$/\1/p' headers | grep -vx Table |
    diff - <(echo luaopen_characterController_native)
}

check_windows_archive() {
  install_packages gcc make unzip gcc-mingw-w64-x86-64-win32 wine wine64
  host_check "it builds and unzips" unzip_into_game windows
  host_check "it adds only characterController to the game" has_only_our_names windows
  host_check "it has the licences" has_licences "gcc-mingw-w64:GCC RUNTIME LIBRARY EXCEPTION" "mingw-w64:mingw-w64"
  host_check "the module needs only lua51.dll and the system, and exports one name" dll_needs_only_lua_and_the_system
  host_check "the module is stripped" is_stripped native.dll "$MINGW-nm"
  host_check "LuaJIT builds for Windows" locked luajit-windows build_windows_luajit
  check_plays with_wine wine "$WINDOWS_LUAJIT/src/luajit.exe"
  host_check "on Linux it names the other archive" refuses "$(release_version)-linux.zip" in_game luajit main.lua
}

# Linux

# The shared libraries of what is linked into the module.
FOREIGN_LIBRARIES='lib(Bullet|LinearMath|draco|meshopt|b64)'

so_needs_only_libc() {
  local module=$GAME/characterController/native.so
  objdump --private-headers "$module" | awk '$1 ~ /^(NEEDED|RPATH|RUNPATH)$/ { print $2 }' | LC_ALL=C sort |
    diff - <(printf '%s\n' ld-linux-x86-64.so.2 libc.so.6 libm.so.6)
  nm --dynamic --undefined-only --format=just-symbols "$module" | names_are_in_lua51
  nm --dynamic --defined-only --format=just-symbols "$module" | diff - <(echo luaopen_characterController_native)
}

glibc_is_as_documented() {
  local version
  version=$(glibc_needed "$GAME/characterController/native.so")
  grep -qF "glibc $version or later" "$GAME/characterController/README-linux.txt"
  grep -qF "glibc $version or later" "$PROJECT/docs/installing.md"
}

# Runs a command with the system's Bullet in its process, in single precision, which ours would not survive meeting.
with_foreign_bullet() {
  LD_PRELOAD=$(pkg-config --variable=libdir bullet)/libBulletDynamics.so "$@"
}

other_luas_are_refused() {
  refuses "is for LuaJIT, and this is Lua 5.4" in_game lua5.4 main.lua
  refuses "is for LuaJIT, and this is Lua 5.1" in_game lua5.1 main.lua
}

damaged_module_is_named() {
  cp -r "$GAME" damaged
  echo "no library" >damaged/characterController/native.so
  GAME=damaged refuses "characterController/native.so: file too short" in_game luajit main.lua
}

# Runs a LÖVE program from a folder that is not its game's, with a save directory of this group's own.
run_love() (
  export XDG_DATA_HOME="$PWD/säved data"
  cd / && timeout 600 "$@"
)

# FILE [ZIP OPTIONS]
zip_game() {
  local file=$PWD/$1
  mkdir -p "${file%/*}"
  in_game zip -qr "$file" . "${@:2}"
}

make_example() {
  cp -r "$PROJECT/examples/love" "example ж"
  unzip -q "$(archive_path linux)" -d "example ж"
  cp "$HOST_FILES/play_example.lua" "example ж"
  echo 'require("play_example")' >>"example ж/main.lua"
  # LÖVE's own handler would show a failed require on a screen, and wait.
  echo 'function love.errorhandler(message) print(message) os.exit(1) end' >>"example ж/conf.lua"
}

# GAME: the example walks up the ramp of its level file, and the process has our module and no library that it holds.
example_plays_alone() {
  run_love xvfb-run --auto-servernum love "$PWD/$1" | tee played.log
  grep -q "^walked up Ramp" played.log && grep -q 'characterController.native\.so$' played.log || return
  if grep -E "$FOREIGN_LIBRARIES|$ROOT/" played.log; then
    echo "another library is in reach"
    return 1
  fi
}

zipped_example_plays_alone() {
  GAME="example ж" zip_game "shipped ж/example.love"
  example_plays_alone "shipped ж/example.love"
}

make_windowless() {
  echo 'function love.conf(t) t.identity, t.window, t.modules.audio = "levels", nil, false end' >"$GAME/conf.lua"
}

# The copy in the save directory is kept while it is right, and replaced when it is not.
fused_game_plays() {
  local copy="säved data/levels/characterController_native.so"
  make_windowless
  zip_game "fused ж/game.love"
  cat "$(command -v love)" "fused ж/game.love" >"fused ж/game"
  chmod +x "fused ж/game"
  rm "fused ж/game.love"
  prints "played 4 levels" run_love "$PWD/fused ж/game"
  touch --date 2001-01-01 "$copy"
  prints "played 4 levels" run_love "$PWD/fused ж/game"
  [[ $(date --reference "$copy" +%Y) == 2001 ]]
  echo "an older release" >"$copy"
  prints "played 4 levels" run_love "$PWD/fused ж/game"
  cmp "$copy" "$GAME/characterController/native.so"
}

plays_with_module_beside() {
  make_windowless
  zip_game "beside ж/game.love" --exclude '*.so'
  refuses "beside ж/characterController/native.so" run_love love "$PWD/beside ж/game.love"
  install -D "$GAME/characterController/native.so" "beside ж/characterController/native.so"
  prints "played 4 levels" run_love love "$PWD/beside ж/game.love"
  [[ ! -e "säved data/love/levels/characterController_native.so" ]]
}

check_linux_archive() {
  install_packages "${LOVE_PACKAGES[@]}" xvfb xauth unzip lua5.4 pkg-config libbullet-dev
  host_check "it builds and unzips" unzip_into_game linux
  host_check "it adds only characterController to the game" has_only_our_names linux
  host_check "it has the licences" has_licences "gcc-$(gcc -dumpversion):GCC RUNTIME LIBRARY EXCEPTION"
  host_check "the module needs only the C library, and exports one name" so_needs_only_libc
  host_check "the module is stripped" is_stripped native.so nm
  host_check "its readme and the docs name the glibc that it needs" glibc_is_as_documented
  check_plays luajit
  host_check "the hashes are the same in a host with a Bullet of its own" with_foreign_bullet gives_golden_hashes luajit
  host_check "another Lua is told that it will not do" other_luas_are_refused
  host_check "a module that cannot load is named, with the cause" damaged_module_is_named
  host_check "it unzips into the LÖVE example" make_example
  host_check "the example plays with no Bullet library in reach" example_plays_alone "example ж"
  host_check "that check fails with one in reach" refuses "in reach" with_foreign_bullet example_plays_alone "example ж"
  host_check "the example plays from a .love file" zipped_example_plays_alone
  host_check "a fused game plays" fused_game_plays
  host_check "a .love file plays with the module beside it" plays_with_module_beside
}

# Both

second_archive_changes_nothing() {
  cp -r "$GAME" before
  "$ROOT/dev" package windows
  unzip -qo "$(archive_path windows)" -d "$GAME"
  [[ -f $GAME/characterController/native.dll ]]
  never_prints . sed "/^Only in $GAME/d" <(diff -rq before "$GAME")
}

check_joint_archive() {
  install_packages unzip
  host_check "the Linux archive unzips" unzip_into_game linux
  host_check "the Windows archive only adds files to it" second_archive_changes_nothing
  host_check "the game plays" prints "played 4 levels" in_game luajit main.lua
}
