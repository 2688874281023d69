# Where the build gets other projects' libraries: pinned releases, none when it is offline, and a game's own targets.

# Runs a command with CMake on a machine that seems to have no library at all. The command ends in CMake's options.
on_bare_machine() {
  PKG_CONFIG_LIBDIR=/nowhere "$@" -DCMAKE_FIND_ROOT_PATH=/nowhere -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY
}

# Prints what CMake says on one line, as it wraps its messages. Ends as CMake does.
unwrapped() {
  "$@" 2>&1 | tr -s ' \n' ' '
}

# Fills ./mirror with the archives that have no checksum, made from local source under the names that the build asks for.
make_mirror() {
  local archive folder
  mkdir mirror
  for archive in cglm-0.8.8.tar.gz fast_float-3.9.0.tar.gz libb64-1.2.zip meshoptimizer-0.18.tar.gz utfcpp-3.2.3.tar.gz; do
    folder=$(source_folder "${archive%-*}")
    cmake -E chdir "${folder%/*}" cmake -E tar cf "$PWD/mirror/$archive" --format=zip "${folder##*/}"
  done
}

# The small libraries come from the mirror, and the others from folders.
configure_with_releases() {
  local folders
  mapfile -t folders < <(folder_flags bullet draco rapidjson lua cmocka)
  on_bare_machine cmake -S source -B source/build -G Ninja -DCC_DOWNLOAD_MIRROR="file://$PWD/mirror" "${folders[@]}" \
    -DCMAKE_INSTALL_LIBDIR=lib "$@"
}

releases_build() {
  make_mirror
  configure_with_releases
  rm -r mirror # What was downloaded is kept.
  cmake --build source/build | tee build.log
  never_prints warning cat build.log
  ninja -C source/build -t deps | sort -u >headers
  grep -q btRigidBody.h headers
  never_prints '/usr/include/(bullet|cglm|cmocka|draco|b64|rapidjson|fast_float|utf8|lua|meshopt)' cat headers
  never_prints 'lib(bullet|draco|meshopt|b64|lua|cmocka)' ldd source/build/{lib/*/*.so,native/tests/lua_states_test}
}

releases_get_our_flags() {
  ninja -C source/build -t commands character_controller | grep ' -c .*btBulletCollisionAll' >bullet.command
  grep -q -- -DBT_USE_DOUBLE_PRECISION bullet.command
  grep -q -- -ffp-contract=off bullet.command
}

# It links nothing, so it needs no 32-bit libraries.
x86_gets_exact_arithmetic() {
  cmake -S source -B x86 -G Ninja -DCMAKE_C_FLAGS=-m32 -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY \
    -DCC_BUILD_{BULLET,LEVELS,LUA}=OFF "$(folder_flags cglm)"
  prints "-msse2 -mfpmath=sse" ninja -C x86 -t commands character_controller
}

# OPTIONS...: leaves ./prefix.
install_with_releases() {
  local library
  rm -rf prefix c_only embed
  configure_with_releases -DCC_BUILD_{TESTS,BENCHMARK}=OFF "$@"
  cmake --build source/build
  cmake --install source/build --prefix "$PWD/first place"
  mv "first place" prefix
  never_prints "$WORK|$SOURCES" cat prefix/lib/{cmake/*,pkgconfig}/*
  for library in bullet cglm draco fast_float libb64 lua meshoptimizer rapidjson utfcpp; do
    [[ -n $(ls "prefix/share/doc/characterController/licenses/$library") ]]
  done
}

games_link_releases() {
  on_bare_machine example_builds c_only -DcharacterController_DIR="$PWD/prefix/lib/cmake/characterController"
  on_bare_machine example_builds embed -DcharacterController_DIR="$PWD/prefix/lib/cmake/characterController"
  prints "$C_ONLY_SAYS" c_only/c_only
  prints "$EMBED_SAYS" embed/embed
  pkg_config_links embed "$EMBED_SAYS" character-controller-embed character-controller-lua
  installed_levels_load
}

check_releases() {
  source_flags >/dev/null
  cp -r source/examples .
  host_check "a machine with no library builds everything, with no warning" releases_build
  host_check "the tests that use those libraries pass" \
    ctest --test-dir source/build --no-tests=error --output-on-failure --tests-regex '^(lua_|levels_|world_engine)'
  host_check "Bullet has doubles and our floating-point rules" releases_get_our_flags
  host_check "32-bit x86 rounds as other processors do" x86_gets_exact_arithmetic
  host_check "it installs static libraries, with the licences" install_with_releases
  host_check "games link them and run" games_link_releases
  host_check "it installs shared libraries, with the licences" install_with_releases -DCC_SHARED=ON
  host_check "games link those and run" games_link_releases
  host_check "they export nothing of other projects" exports_only_ours prefix/lib/*.so prefix/lib/lua/5.4/*/*.so
}

# OPTIONS...: configures ./build anew. Each is as cheap as can be, since CMake knows the compilers from the first.
configure_anew() {
  if [[ -d build ]]; then
    sed -i -E '/^(\/\/|_*(CC_|FETCHCONTENT_|BULLET_|cglm_|pkg|prefix_result|CMAKE_FIND_ROOT))/d' build/CMakeCache.txt
  fi
  cmake -B build -G Ninja --no-warn-unused-cli "$@"
}

# OPTIONS...: as on a machine that has the libraries that the build cannot do without, and no others.
configure_with_essentials() {
  local folders
  mapfile -t folders < <(folder_flags bullet cglm lua cmocka)
  on_bare_machine unwrapped configure_anew -S source "${folders[@]}" "$@"
}

levels_are_left_out() {
  prints "Building without level files. rapidjson was not found" configure_with_essentials
  prints levels/absent.c ninja -C build -t commands character_controller
}

decoders_are_left_out() {
  local folders
  mapfile -t folders < <(folder_flags rapidjson fast_float utfcpp libb64)
  prints "need draco will be refused" configure_with_essentials "${folders[@]}"
  ninja -C build -t commands character_controller >plan
  grep -q levels/gltf.c plan
  never_prints 'CC_HAS_(DRACO|MESHOPT)' cat plan
}

silent_server_is_given_up() {
  local port
  exec 3< <(exec lua5.4 -e 'local socket = require("socket")
    local server = assert(socket.bind("127.0.0.1", 0))
    print((select(2, server:getsockname())))
    io.stdout:flush()
    socket.sleep(120)')
  # shellcheck disable=SC2064 # The id is that of now.
  trap "kill $!" EXIT
  read -r port <&3
  no_proxy=127.0.0.1 prints "could not be downloaded: \"Timeout" \
    configure_with_essentials -DCC_DOWNLOAD_MIRROR="http://127.0.0.1:$port"
}

required_libraries_say_what_to_do() {
  refuses "(libbullet-dev on Debian), or unpack that archive and set FETCHCONTENT_SOURCE_DIR_BULLET" \
    configure_with_essentials -DFETCHCONTENT_SOURCE_DIR_BULLET=
  refuses "CC_BUILD_TESTS=OFF" configure_with_essentials -DFETCHCONTENT_SOURCE_DIR_CMOCKA=
  refuses "FETCHCONTENT_FULLY_DISCONNECTED is on" \
    configure_with_essentials -DFETCHCONTENT_SOURCE_DIR_LUA= -DFETCHCONTENT_FULLY_DISCONNECTED=ON
  refuses "expected the source of cglm 0.8.8" configure_with_essentials -DFETCHCONTENT_SOURCE_DIR_CGLM="$PWD"
}

wrong_downloads_are_refused() {
  mkdir mirror
  echo "Please sign in" | tee mirror/lua-5.4.4.tar.gz >mirror/cglm-0.8.8.tar.gz
  local mirror=-DCC_DOWNLOAD_MIRROR=file://$PWD/mirror
  refuses "its SHA-256 is" configure_with_essentials -DFETCHCONTENT_SOURCE_DIR_LUA= "$mirror"
  refuses "not an archive" configure_with_essentials -DFETCHCONTENT_SOURCE_DIR_CGLM= "$mirror"
  never_prints 'lua-|cglm-' ls build/releases
}

system_libraries_come_first() {
  never_prints 'Taking|Downloading' configure_anew -S source
}

check_offline() {
  install_packages lua-socket
  source_flags >/dev/null
  host_check "without the level libraries, the rest is built" levels_are_left_out
  host_check "without the decoders, plain levels are built" decoders_are_left_out
  host_check "a server that never answers is given up" silent_server_is_given_up
  host_check "a library that is required says what to do" required_libraries_say_what_to_do
  host_check "a download that is not the release is refused" wrong_downloads_are_refused
  host_check "nothing is downloaded that the system has" system_libraries_come_first
}

# OPTIONS...: configures the game of examples/embed, and writes the commands that would build it to ./plan.
plan_game() {
  rm -rf source/build/CMakeCache.txt
  configure_game -DEXAMPLE=embed "$@"
  ninja -C source/build -t commands all >plan
}

# FILE TEXT...: the command that compiles this file of ours has each text.
is_compiled_with() {
  local command text
  command=$(grep -- " -c .*/native/$1" plan)
  for text in "${@:2}"; do
    [[ $command == *"$text"* ]]
  done
}

# The system's Lua is made to be LuaJIT, so that its headers would not do.
own_lua_runs() {
  plan_game -DCC_LUAJIT=ON "$@"
  is_compiled_with lua/module.c "$LUA_SOURCE"
  never_prints 'luajit|native\.so' cat plan
  cmake --build source/build
  prints "$EMBED_SAYS" source/build/game
  never_prints lua ldd source/build/game
}

own_lua_is_defined_first() {
  plan_game -DBEFORE=lua -DLUA="$LUA_SOURCE"
  is_compiled_with embed/embed.c "$LUA_SOURCE" -DLUA_COMPAT_5_3
  never_prints /usr/include/lua cat plan
}

imported_luajit_is_taken() {
  local headers
  headers=$(source_folder luajit)/src
  touch libluajit.a
  plan_game -DIMPORTED_LUA="$headers" -DIMPORTED_LUA_LIBRARY="$PWD/libluajit.a"
  is_compiled_with lua/module.c "$headers"
  grep -q -- '-o game .*libluajit\.a' plan
}

pinned_lua_serves_a_game() {
  plan_game -DFETCHCONTENT_SOURCE_DIR_LUA="${LUA_SOURCE%/src}"
  cmake --build source/build
  prints "$EMBED_SAYS" source/build/game
}

core_needs_nothing_else() {
  local folders
  mapfile -t folders < <(folder_flags bullet cglm)
  on_bare_machine plan_game -DEXAMPLE=c_only "${folders[@]}"
  grep -q btBulletCollisionAll plan
  never_prints '/native/(lua|embed|bridge)/|lua' sed "s|$WORK||g" plan
  refuses "set CC_LUA_INCLUDE_DIR" cmake --build source/build --target character_controller_binding
}

# Bullet's own build sets the precision for its folder alone.
own_bullet_and_cglm_are_taken() {
  local bullet cglm
  bullet=$(source_folder bullet) cglm=$(source_folder cglm)
  plan_game -DAFTER="cglm;$bullet" -DCGLM="$cglm" -DUSE_DOUBLE_PRECISION=ON -DUSE_GRAPHICAL_BENCHMARK=OFF \
    -DBUILD_{BULLET2_DEMOS,BULLET3,CPU_DEMOS,EXTRAS,OPENGL3_DEMOS,UNIT_TESTS}=OFF
  is_compiled_with bullet/engine.cpp "$bullet/src" -DBT_USE_DOUBLE_PRECISION "$cglm/include"
  grep -q -- '-o game .*libBulletDynamics[^ ]*\.a .*libBulletCollision[^ ]*\.a .*libLinearMath[^ ]*\.a' plan
  never_prints '/usr/include/bullet|/usr/lib[^ ]*bullet|btBulletCollisionAll' cat plan
}

# Only the header that states the version is needed to configure.
lua_55_has_its_own_folders() {
  mkdir lua55
  printf '#define LUA_VERSION_%s\n' 'MAJOR_N 5' 'MINOR_N 5' \
    'NUM (LUA_VERSION_MAJOR_N * 100 + LUA_VERSION_MINOR_N)' >lua55/lua.h
  configure_anew -S source -DCC_LUA_INCLUDE_DIR="$PWD/lua55" -DCC_BUILD_TESTS=OFF
  grep -q share/lua/5.5 build/cmake_install.cmake
  grep -q 'env lua5.5' build/package/character-controller
}

check_in_tree() {
  source_flags >/dev/null
  LUA_SOURCE=$(source_folder lua)/src
  host_check "a game's static Lua, added after the library" own_lua_runs -DAFTER=lua -DLUA="$LUA_SOURCE"
  host_check "Lua's sources in the game's program" own_lua_runs -DLUA_SOURCES="$LUA_SOURCE"
  host_check "a game's Lua, added before the library" own_lua_is_defined_first
  host_check "a game's imported LuaJIT" imported_luajit_is_taken
  host_check "Lua 5.5 gets its own folders and interpreter" lua_55_has_its_own_folders
  host_check "a game with no Lua of its own links the pinned one" pinned_lua_serves_a_game
  host_check "a game that links the core compiles nothing else, and needs no Lua" core_needs_nothing_else
  host_check "a game's Bullet and cglm are the only ones" own_bullet_and_cglm_are_taken
}

# OPTIONS...: as plan_game, for Windows and with a Lua of the game's.
plan_windows_game() {
  rm -rf source/build
  plan_game "${FOR_WINDOWS[@]}" -DCC_BUILD_{BULLET,LEVELS}=OFF -DFETCHCONTENT_SOURCE_DIR_CGLM="$(source_folder cglm)" \
    -DAFTER=lua -DLUA="$(source_folder lua)/src" "$@"
}

static_lua_serves_windows() {
  plan_windows_game
  grep -q -- '-o game.exe .*libcharacter_controller_embed\.a .*libscripting\.a' plan
  never_prints 'native\.dll' cat plan
  prints "need Lua as a DLL" ninja -C source/build -t commands character_controller_lua
}

module_imports_from_games_dll() {
  plan_windows_game -DLUA_KIND=SHARED -DMODULE=ON
  grep -q -- '-o [^ ]*native\.dll .*libscripting\.dll\.a' plan
}

headers_alone_serve_a_windows_package() {
  rm -rf source/build
  prints "Building without the module" unwrapped cmake -S source -B source/build -G Ninja "${FOR_WINDOWS[@]}" \
    -DCC_BUILD_{BULLET,LEVELS}=OFF -DFETCHCONTENT_SOURCE_DIR_CGLM="$(source_folder cglm)" \
    -DCC_LUA_INCLUDE_DIR="$(source_folder lua)/src"
  ninja -C source/build -t commands all >plan
  grep -q libcharacter_controller_embed.a plan
  never_prints 'native\.dll|need Lua as a DLL' cat plan source/build/cmake_install.cmake
}

# The toolchain names only the compilers.
cross_build_ignores_this_machine() {
  refuses "bullet was not found" unwrapped cmake -S source -B plain "${FOR_WINDOWS[@]}" \
    -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++ -DFETCHCONTENT_SOURCE_DIR_CGLM="$(source_folder cglm)"
  rm -rf plain
  refuses "cglm was not found" unwrapped cmake -S source -B plain -DCMAKE_SYSTEM_NAME=Linux -DCC_BUILD_{BULLET,LEVELS}=OFF
}
