# ./dev package: an archive for LÖVE and other LuaJIT hosts, with everything but Lua linked into its native module.

PACKAGED_LIBRARIES=(bullet draco meshoptimizer libb64 rapidjson fast_float utfcpp cglm luajit)
PACKAGE_FILES=$ROOT/scripts/package
MINGW=x86_64-w64-mingw32

release_version() {
  sed -nE 's/^project\(.* VERSION ([0-9.]+).*/\1/p' "$ROOT/CMakeLists.txt"
}

# PLATFORM
archive_path() {
  echo "$ROOT/dist/character-controller-$(release_version)-$1.zip"
}

# FILE: tells the linker that the functions in LuaJIT's headers come from lua51.dll, which need not be at hand.
write_lua_import_library() {
  local luajit
  luajit=$(source_folder luajit)
  {
    echo EXPORTS
    sed -nE 's/^LUA(LIB)?_API .*\b(lua(L|open)?_[a-z_]+)\)? ?\(.*/\2/p' "$luajit"/src/{lua,lauxlib,lualib}.h
  } >"$1.def"
  # dlltool splits its paths at spaces.
  (cd "${1%/*}" && "$MINGW-dlltool" --dllname lua51.dll --input-def "${1##*/}.def" --output-lib "${1##*/}")
}

# Each of these sets up the build for a platform, and names the packages whose code its compiler links in. Setting the
# flags keeps out the caller's CFLAGS, which may be for this processor alone.

prepare_windows_package() {
  MODULE=native.dll RUNTIME_PACKAGES=(gcc-mingw-w64-base mingw-w64-common)
  install_packages "${BUILD_PACKAGES[@]}" g++-mingw-w64-x86-64-win32
  local imports=$BUILD/liblua51.a
  [[ -f $imports ]] || write_lua_import_library "$imports"
  CONFIGURE_OPTIONS+=(--toolchain "$ROOT/cmake/toolchains/windows.cmake" -DCC_LUA_LIBRARY="$imports"
    -DCMAKE_C_FLAGS= -DCMAKE_CXX_FLAGS=)
}

prepare_linux_package() {
  [[ $(uname -sm) == "Linux x86_64" ]] || fail "the Linux archive is built on Linux x86_64, and this is $(uname -sm)"
  install_packages "${BUILD_PACKAGES[@]}" g++
  MODULE=native.so RUNTIME_PACKAGES=("gcc-$(gcc -dumpversion)-base")
  CONFIGURE_OPTIONS+=(-DCMAKE_C_COMPILER=gcc -DCMAKE_CXX_COMPILER=g++
    "-DCMAKE_"{C,CXX}"_FLAGS=-ffunction-sections -fdata-sections")
}

# FILE: the newest version of the C library that a Linux module asks for.
glibc_needed() {
  objdump --private-headers "$1" | sed -nE 's/.* GLIBC_([0-9.]+)$/\1/p' | sort --version-sort | tail -n 1
}

# These fill ./characterController.

add_lua_modules() {
  local file module
  (cd "$ROOT/lua" && find characterController -name '*.lua' -exec cp --parents -t "$OLDPWD" {} +)
  cp "$PACKAGE_FILES/native.lua" characterController/
  # LuaJIT's default path has ./?.lua but not ./?/init.lua.
  while IFS= read -r file; do
    module=${file%.lua}
    echo "return require(\"${module//\//.}\")" >"${file%/init.lua}.lua"
  done < <(find characterController -name init.lua)
}

add_licences() {
  local name folder text licences=characterController/licenses
  mkdir "$licences"
  cp "$ROOT/LICENSE" characterController/LICENSE.txt
  for name in "${PACKAGED_LIBRARIES[@]}"; do
    folder=$(source_folder "$name")
    text=$(find "$folder" -maxdepth 1 -type f \( -iname 'licen[sc]e*' -o -name COPYRIGHT \) -exec cat {} +)
    [[ -n $text ]] || fail "$folder has no licence: delete that folder and run this again"
    echo "$text" >"$licences/$name.txt"
  done
  for name in "${RUNTIME_PACKAGES[@]}"; do
    cp "/usr/share/doc/$name/copyright" "$licences/${name%-*}.txt"
  done
  # Debian's notices refer to these without quoting them: the first for fast_float, the second for GCC's runtime.
  for name in Apache-2.0 GPL-3; do
    cp "/usr/share/common-licenses/$name" "$licences/$name.txt"
  done
}

# PLATFORM
add_readme() {
  local needs="64-bit Windows on x86, and the host's LuaJIT as lua51.dll"
  [[ $1 != linux ]] || needs="Linux on x86-64 with glibc $(glibc_needed "characterController/$MODULE") or later"
  sed "s/@VERSION@/$(release_version)/; s/@MODULE@/$MODULE/; s/@NEEDS@/$needs/" "$PACKAGE_FILES/README.txt" \
    >"characterController/README-$1.txt"
}

# PLATFORM
write_archive() {
  local sources archive
  BUILD_PACKAGES=(cmake ninja-build binutils zip)
  CONFIGURE_OPTIONS=(-DCC_BUILD_TESTS=OFF -DCC_BUILD_BRIDGE=OFF -DCC_INSTALL=OFF -DCMAKE_SKIP_RPATH=ON
    -DCMAKE_MODULE_LINKER_FLAGS="-static-libgcc -static-libstdc++ -s -Wl,--gc-sections")
  mkdir -p "$BUILD" "$ROOT/dist"
  "prepare_$1_package"
  sources=$(source_flags "${PACKAGED_LIBRARIES[@]}")
  mapfile -t -O "${#CONFIGURE_OPTIONS[@]}" CONFIGURE_OPTIONS <<<"$sources"
  build_unlocked character_controller_lua

  rm -rf "$BUILD/archive"
  mkdir "$BUILD/archive"
  cd "$BUILD/archive" || exit
  add_lua_modules
  cp "$BUILD/lib/characterController/$MODULE" characterController/
  add_licences
  add_readme "$1"
  chmod -R u=rwX,go=rX .
  find characterController* | LC_ALL=C sort | zip --quiet -9 -X --names-stdin archive.zip
  archive=$(archive_path "$1")
  mv archive.zip "$archive"
  echo "$archive"
}

dev_package() {
  local platform usage="./dev package windows|linux"
  if [[ ${1:-} == -h || ${1:-} == --help ]]; then
    echo "Usage: $usage"
    return
  fi
  (($#)) || fail "expected a platform; use $usage"
  for platform; do
    [[ $platform == windows || $platform == linux ]] || fail "expected a platform, got '$platform'; use $usage"
  done
  PRESET=luajit PLAYGROUND=OFF
  for platform; do
    BUILD=$ROOT/build/package-$platform
    locked "package-$platform" write_archive "$platform" </dev/null
  done
}
