# The rock. No step may need a server.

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

lua51_is_refused() {
  local said
  said=$(LUA_CPATH="luajit/lib/lua/5.1/?.so" lua5.1 -e 'require("characterController.native")' 2>&1) && return 1
  grep -q 'needs Lua 5.4, Lua 5.5 or LuaJIT' <<<"$said"
}

check_rock() {
  host_check "luarocks make for Lua 5.4" make_rock
  host_check "luarocks make for LuaJIT" make_rock_for_luajit
  host_check "a binary rock packs and installs" install_binary_rock
  host_check "a source rock packs and installs" install_source_rock
  rm -rf source
  host_check "it runs in Lua 5.4" rock_works made 5.4 lua5.4
  host_check "it runs in LuaJIT" rock_works luajit 5.1 luajit
  host_check "Lua 5.1 is told that it will not do" lua51_is_refused
  rm -rf made
  host_check "the binary rock runs" rock_works binary 5.4 lua5.4
  host_check "the source rock runs" rock_works packed 5.4 lua5.4
}
