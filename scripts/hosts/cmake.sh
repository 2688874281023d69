# The CMake package: installed, as a subproject, and for Windows.

C_ONLY_SAYS="at x = 4.7, y = 0.25, on the step, against the wall"
EMBED_SAYS="grounded at 5.0 m/s"
FOR_WINDOWS=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc)

# FOLDER BUILD [OPTIONS]
build_project() {
  cmake -S "$1" -B "$2" --no-warn-unused-cli "${@:3}"
  cmake --build "$2"
}

# Leaves ./prefix, moved from where it was installed, and neither the source nor the build. Every build of the library
# is in a folder of ./source, so that the paths of its files are the same to ccache.
install_package() {
  build_project source source/build -DCC_BUILD_{TESTS,BENCHMARK,PLAYGROUND}=OFF -DCMAKE_INSTALL_LIBDIR=lib "$@"
  cmake --install source/build --prefix "$PWD/first place"
  mv "first place" prefix
  mv source/examples .
  rm -rf source
}

# EXAMPLE [OPTIONS]
example_builds() {
  build_project "examples/$1" "$1" -DCMAKE_PREFIX_PATH="$PWD/prefix" "${@:2}"
}

# EXAMPLE OUTPUT [ARGS]
example_runs() {
  example_builds "$1"
  prints "$2" "$1/$1" "${@:3}"
}

# EXAMPLE OUTPUT PACKAGES...
pkg_config_links() {
  local flags
  read -ra flags < <(PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig pkg-config --cflags --libs "${@:3}")
  cc "examples/$1/main.c" "${flags[@]}" -o "$1.plain"
  LD_LIBRARY_PATH=$PWD/prefix/lib prints "$2" "./$1.plain"
}

# PROGRAM FILE...: the program of levels/main.c finds the floor in each of these files of that folder.
levels_load() {
  local file
  for file in "${@:2}"; do
    prints "floor, 2.0 m down" "$1" "$HOST_FILES/levels/$file"
  done
}

installed_levels_load() {
  local flags
  read -ra flags < <(PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig pkg-config --cflags --libs character-controller)
  cc "$HOST_FILES/levels/main.c" "${flags[@]}" -o levels
  LD_LIBRARY_PATH=$PWD/prefix/lib levels_load ./levels floor.obj plain.gltf draco.gltf meshopt.gltf
}

# Finds the package with these arguments, from a project that has nothing else.
find_with() {
  mkdir -p finder
  printf '%s\n' "cmake_minimum_required(VERSION 3.21)" "project(finder NONE)" \
    "find_package(characterController $*)" >finder/CMakeLists.txt
  cmake -S finder -B finder/build -DCMAKE_PREFIX_PATH="$PWD/prefix"
}

released_versions_are_found() {
  find_with 0.1 REQUIRED
  find_with 0.2 REQUIRED
}

unmet_requests_fail() {
  find_with 0.1 REQUIRED COMPONENTS core embed levels draco meshopt
  refuses "no component 'sound'" find_with REQUIRED COMPONENTS sound
  refuses 'version "99"' find_with 99 REQUIRED
}

headers_stand_alone() {
  local header
  for header in prefix/include/character_controller/*.h; do
    cc -x c -std=c99 -Wall -Wextra -pedantic -Werror -fsyntax-only -Iprefix/include "$header"
    c++ -x c++ -std=c++11 -Wall -Wextra -pedantic -Werror -fsyntax-only -Iprefix/include "$header"
  done
}

installed_modules_work() {
  tree_plays "$PWD/prefix" "$@"
  commands_work "$PWD/prefix" "$@"
}

# LUA_VERSION INTERPRETER
check_installed() {
  host_check "examples/c_only by find_package" example_runs c_only "$C_ONLY_SAYS"
  host_check "examples/embed by find_package" example_runs embed "$EMBED_SAYS"
  host_check "examples/own_physics by find_package" example_runs own_physics "on the crate at y = 0.20" \
    examples/own_physics/crate.lua
  host_check "examples/c_only by pkg-config" pkg_config_links c_only "$C_ONLY_SAYS" character-controller
  host_check "examples/embed by pkg-config" pkg_config_links embed "$EMBED_SAYS" character-controller-embed "$2"
  host_check "a C game loads levels, by pkg-config" installed_levels_load
  host_check "the modules and the commands run in $2" installed_modules_work "$@"
  host_check "every module is embedded" prints "played" \
    with_tree /nowhere "$1" own_physics/own_physics "$HOST_FILES/play.lua" "$(module_names)"
}

# A static library hides nothing, so each of its names needs a prefix. Weak ones are C++'s inline functions.
archives_are_prefixed() {
  nm --extern-only --defined-only prefix/lib/*.a | awk '$2 ~ /^[TDRB]$/ { print $3 }' >names
  grep -q '^cc_resolve$' names
  never_prints . sed -E '/^(cc_|ccl_|luaopen_|_Z[A-Z]+2cc)/d' names
}

check_static() {
  host_check "it builds and installs" install_package -DCC_LTO=ON
  check_installed 5.4 lua5.4
  host_check "a request for this release or an earlier one finds it" released_versions_are_found
  host_check "a version or component that it lacks is refused" unmet_requests_fail
  host_check "each header compiles alone, as C and C++" headers_stand_alone
  host_check "every name in the archives has a prefix" archives_are_prefixed
}

# The names on standard input are the functions of the installed headers, but for the files that match a pattern.
names_are_the_api() {
  find prefix/include -name '*.h' | grep -vE "$1" | xargs sed -nE 's/^CC_API [^(]*\b(cc_\w+)\(.*/\1/p' | sort >declared
  grep -q '^cc_resolve$' declared # Two empty lists would be equal too.
  sort | diff declared -
}

shared_exports_are_the_api() {
  exports_only_ours prefix/lib/*.so
  nm --dynamic --defined-only --format=just-symbols prefix/lib/libcharacter_controller.so | names_are_the_api 'embed\.h'
  prints libcharacter_controller.so ldd c_only/c_only
}

check_shared() {
  host_check "it builds and installs, for LuaJIT" install_package -DBUILD_SHARED_LIBS=ON \
    -DCC_LUA_INCLUDE_DIR="$(pkg-config --variable=includedir luajit)"
  check_installed 5.1 luajit
  host_check "it exports the headers' functions and no others" shared_exports_are_the_api
}

configure_game() {
  cmake -S "$HOST_FILES/game" -B source/build -G Ninja --no-warn-unused-cli -DLIBRARY="$PWD/source" \
    -DEXAMPLES="$PWD/source/examples" "$@"
}

build_game() {
  configure_game "$@"
  cmake --build source/build
  ln -s source/build build
}

# The game's own files are compiled without our flags, and it gets no tests and no installed files of ours.
nothing_leaks() {
  prints main.c ninja -C build -t commands game
  ninja -C build -t commands game | grep -E 'main\.c$' >game.command
  never_prints ' -(W|f|std)' cat game.command
  never_prints 'bench|playground|_test\b' ninja -C build -t targets all
  [[ ! -e build/compile_commands.json ]]
  cmake --install build --prefix "$PWD/prefix"
  [[ ! -e prefix ]]
}

# The specs are copied without lua/, so only the embedded modules can serve them.
scenarios_pass() {
  cp -r source/spec .
  rm -rf source/lua
  build/game "$(command -v busted)" --lpath './?.lua' spec/movement/scenarios | tee scenarios.log
  grep -qE '^[1-9][0-9]* successes / 0 failures / 0 errors / 0 pending' scenarios.log
}

has_no_bullet() {
  never_prints 'bullet|LinearMath' ldd build/game
  never_prints 'bullet|\bbt[A-Z]' nm --demangle build/game
}

check_subdirectory() {
  install_packages lua-busted
  host_check "a game builds it without Bullet and without C++" build_game -DEXAMPLE=own_physics -DMODULE=ON \
    -DCC_BUILD_BULLET=OFF -DCMAKE_CXX_COMPILER=/nowhere -DCMAKE_C_FLAGS=-O2 # For the scenarios, which take longer.
  host_check "the game has no Bullet in it" has_no_bullet
  host_check "nothing leaks into the game's build" nothing_leaks
  host_check "World.new says when there is no engine" refuses "no physics engine" \
    env LUA_CPATH="build/library/lib/?.so" lua5.4 -e 'require("characterController.native").World.new()'
  host_check "a level file is refused with what to install" refuses "reads no level files: install" \
    env LUA_PATH="source/lua/?.lua" LUA_CPATH="build/library/lib/?.so" \
    lua5.4 -e 'require("characterController.levels").load("floor.obj")'
  host_check "the movement scenarios pass on examples/own_physics" scenarios_pass
}

runs_without_lua() {
  prints "$C_ONLY_SAYS" build/game
  never_prints '/native/(lua|embed)/' ninja -C build -t targets all
  never_prints 'lua.*:PATH=' cat build/CMakeCache.txt
}

only_plain_levels_load() {
  never_prints 'draco|meshopt' ldd build/levels
  levels_load build/levels floor.obj plain.gltf
  refuses libdraco build/levels "$HOST_FILES/levels/draco.gltf"
  refuses meshoptimizer build/levels "$HOST_FILES/levels/meshopt.gltf"
}

check_fetch() {
  host_check "a C game fetches it from a git URL, without Lua and the decoders" build_game -DURL="file://$PWD/source" \
    -DEXAMPLE=c_only -DLEVELS="$HOST_FILES/levels" -DCC_BUILD_LUA=OFF -DCC_WITH_{DRACO,MESHOPT}=OFF
  host_check "the game runs" runs_without_lua
  host_check "plain levels load, and compressed ones say what to install" only_plain_levels_load
  host_check "nothing leaks into the game's build" nothing_leaks
}

build_dll() {
  install_package "${FOR_WINDOWS[@]}" -DFETCHCONTENT_SOURCE_DIR_CGLM="$(source_folder cglm)" -DCC_SHARED=ON \
    -DCC_BUILD_{BULLET,LEVELS,LUA}=OFF
}

dll_exports_are_the_api() {
  x86_64-w64-mingw32-objdump -p prefix/bin/*.dll | sed -nE 's/^\s+\[ *[0-9]+\] (\w+)$/\1/p' | names_are_the_api '^$'
}

host_imports_from_dll() {
  local flags
  read -ra flags < <(PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig pkg-config --cflags --libs character-controller)
  x86_64-w64-mingw32-gcc -c examples/own_physics/engine.c "${flags[@]}"
  prints __imp_cc_world_new x86_64-w64-mingw32-nm engine.o
  x86_64-w64-mingw32-gcc -shared engine.o examples/own_physics/bounds.c "${flags[@]}" -o engine.dll
}

check_windows() {
  install_packages g++-mingw-w64-x86-64-win32
  host_check "a cross build takes no library of this machine's" cross_build_ignores_this_machine
  host_check "a game with a static Lua embeds the library, and is told that the module needs a DLL" static_lua_serves_windows
  host_check "the module imports from the game's Lua DLL" module_imports_from_games_dll
  host_check "with Lua's headers alone, a package has all but the module" headers_alone_serve_a_windows_package
  rm -rf source/build
  host_check "the core cross-compiles to a DLL" build_dll
  host_check "the DLL exports the headers' functions and no others" dll_exports_are_the_api
  host_check "a host links against the DLL" host_imports_from_dll
}
