# The rock, and the Luas that it takes and refuses. No step may need a server.
# Every `luarocks make` runs in one folder, so after the first only the binding is compiled again.

# Debian has no Lua 5.5, and its LuaRocks cannot read that one's headers. This one from conda-forge brings Lua 5.5.
CONDA_LUAROCKS_VERSION=3.13.0

rocks() {
  luarocks --only-server "$WORK" --lua-version "$1" --tree "$WORK/rock/$2" "${@:3}"
}

make_rock() {
  cd source || return
  rocks 5.4 made make
}

make_rock_for_luajit() {
  echo 'lua_interpreter = "luajit"' >luajit-config.lua
  export LUAROCKS_CONFIG=$PWD/luajit-config.lua
  cd source || return
  rocks 5.1 luajit make
  grep -q 'luajit' ../luajit/bin/character-controller
}

make_rock_for_5_5() {
  use_conda_tool luarocks "$CONDA_LUAROCKS_VERSION"
  cd source || return
  rocks 5.5 newest make
}

install_binary_rock() {
  rocks 5.4 made pack character-controller
  rocks 5.4 binary install character-controller-*.linux-*.rock
}

# The archive is named for CMake's version, so this fails when the rockspec has another.
install_source_rock() {
  local name
  name=character-controller-$(sed -nE 's/^project\(.* VERSION ([0-9.]+).*/\1/p' source/CMakeLists.txt)
  git -C source archive --prefix="$name/" -o "$name.tar.gz" HEAD
  (cd source && zip "$name-1.src.rock" "$name-1.rockspec" "$name.tar.gz")
  rocks 5.4 packed install "source/$name-1.src.rock"
}

rock_works() {
  tree_plays "$PWD/$1" "$2" "$3"
  commands_work "$PWD/$1" "$2"
}

rock_works_in_5_5() {
  use_conda_tool luarocks "$CONDA_LUAROCKS_VERSION"
  prints "Lua 5.5" lua -v
  rock_works newest 5.5 lua
  with_tree "$PWD/newest" 5.5 lua "$PROJECT/spec/internal/snapshot/golden.lua" >golden.txt
  diff golden.txt "$PROJECT/spec/internal/snapshot/golden.txt"
  prints "collected" with_tree "$PWD/newest" 5.5 lua "$HOST_FILES/collect.lua"
}

# FOLDER MACRO VALUE: copies Lua 5.4's source, with another value for one macro of its headers.
copy_lua_with() {
  cp -r "$(source_folder lua)/src" "$1"
  sed -i -E "s/^(#define $2)[[:space:]].*/\1 $3/" "$1/lua.h" "$1/luaconf.h"
  grep -qx "#define $2 $3" "$1/lua.h" "$1/luaconf.h"
}

# MESSAGE MACRO VALUE: every file with a Lua entry point refuses such headers, and takes the usual ones.
headers_are_refused() {
  local file files preprocess=(gcc -MM -MG -I"$PROJECT/native" -I"$PROJECT/native/include")
  copy_lua_with "$2-$3" "$2" "$3"
  files=$(grep -rlE --include='*.c' '^(bool cc_embed|.*int luaopen_\w+)\(lua_State.*\{$' "$PROJECT/native")
  while read -r file; do
    "${preprocess[@]}" -I"$(source_folder lua)/src" "$file" >/dev/null
    refuses "$1" "${preprocess[@]}" -I"$2-$3" "$file"
  done <<<"$files"
}

other_numbers_are_refused() {
  local said="needs 64-bit Lua numbers"
  headers_are_refused "$said" LUA_32BITS 1
  headers_are_refused "$said" LUA_INT_DEFAULT LUA_INT_INT
  headers_are_refused "$said" LUA_FLOAT_DEFAULT LUA_FLOAT_FLOAT
  headers_are_refused "$said" LUA_FLOAT_DEFAULT LUA_FLOAT_LONGDOUBLE
  cd source || return
  refuses "without LUA_32BITS" rocks 5.4 narrow make LUA_INCDIR="$WORK/rock/LUA_32BITS-1"
}

other_versions_are_refused() {
  local version
  for version in 502 503 506; do
    headers_are_refused "needs Lua 5.4, Lua 5.5 or LuaJIT" LUA_VERSION_NUM "$version"
  done
  cd source || return
  refuses "depends on lua >= 5.1, ~= 5.2, ~= 5.3" rocks 5.3 old make LUA_INCDIR="$WORK/rock/LUA_VERSION_NUM-503"
}

narrow_lua_cannot_load_it() {
  copy_lua_with narrow-lua LUA_32BITS 1
  rm narrow-lua/luac.c
  gcc -DLUA_USE_LINUX -rdynamic -o narrow-lua/lua narrow-lua/*.c -lm -ldl
  refuses "without LUA_32BITS" with_tree "$PWD/made" 5.4 narrow-lua/lua -e 'require("characterController")'
}

lua51_is_refused() {
  local said
  said=$(LUA_CPATH="luajit/lib/lua/5.1/?.so" lua5.1 -e 'require("characterController.native")' 2>&1) && return 1
  grep -q 'needs Lua 5.4, Lua 5.5 or LuaJIT' <<<"$said"
}

check_rock() {
  host_check "luarocks make for Lua 5.4" make_rock
  host_check "luarocks make for LuaJIT" make_rock_for_luajit
  host_check "luarocks make for Lua 5.5" make_rock_for_5_5
  host_check "a Lua with other numbers is refused when it compiles" other_numbers_are_refused
  host_check "so are Lua 5.2, 5.3 and 5.6" other_versions_are_refused
  host_check "a binary rock packs and installs" install_binary_rock
  host_check "a source rock packs and installs" install_source_rock
  rm -rf source
  host_check "it runs in Lua 5.4" rock_works made 5.4 lua5.4
  host_check "it runs in LuaJIT" rock_works luajit 5.1 luajit
  host_check "it runs in Lua 5.5, with the golden hashes" rock_works_in_5_5
  host_check "Lua 5.1 is told that it will not do" lua51_is_refused
  host_check "so is a Lua that was built with LUA_32BITS" narrow_lua_cannot_load_it
  rm -rf made
  host_check "the binary rock runs" rock_works binary 5.4 lua5.4
  host_check "the source rock runs" rock_works packed 5.4 lua5.4
}
