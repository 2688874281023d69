# The source of other projects, for builds that cannot use this machine's libraries: cross builds and archives.
# It comes from the machine's own apt sources, and is kept in .tools/src/.

SOURCES=$ROOT/.tools/src
# The libraries that CMake fetches. Each name is also that of a source folder.
FETCHED_LIBRARIES=(bullet draco meshoptimizer libb64 rapidjson fast_float utfcpp cglm lua luajit cmocka)

# Runs apt-get with a source list, package lists and a cache of our own, so the machine's stay as they are.
private_apt() {
  local state=$SOURCES/.apt
  apt-get -qq -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts="$state/sources.list.d" \
    -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state/cache" -o Acquire::Retries=3 "$@" </dev/null
}

# Reads a source list, in either of apt's formats, and prints it for source packages.
as_source_list() {
  sed -E '/^[[:space:]]*deb-src[[:space:]]/d; s/^[[:space:]]*deb[[:space:]]/deb-src /; s/^Types:.*/Types: deb-src/I'
}

update_source_lists() {
  local state=$SOURCES/.apt main parts list
  eval "$(apt-config shell main Dir::Etc::SourceList/f parts Dir::Etc::SourceParts/d)"
  rm -rf "$state/sources.list" "$state/sources.list.d"
  mkdir -p "$state"/{sources.list.d,lists/partial,cache}
  [[ ! -f $main ]] || as_source_list <"$main" >"$state/sources.list"
  for list in "$parts"/*.{list,sources}; do
    [[ ! -f $list ]] || as_source_list <"$list" >"$state/sources.list.d/${list##*/}"
  done
  # A source with no source packages fails the update, yet the others may have all that is needed.
  private_apt update >"$state/update.log" 2>&1 || true
}

# PACKAGE [OPTION...]: unpacks it into ./source. Lists that are missing or out of date fail the first try.
unpack_source_package() {
  install_packages dpkg-dev
  local download=(private_apt source --only-source --download-only "$1")
  if ! "${download[@]}" &>/dev/null; then
    update_source_lists
    quietly "${download[@]}" || {
      cat "$SOURCES/.apt/update.log" >&2
      return 1
    }
  fi
  quietly dpkg-source "${@:2}" --extract ./*.dsc source
}

# PACKAGE FOLDER PATH...: copies installed headers into ./source/FOLDER, where the library's own releases have them.
# A cross compiler must not see the rest of /usr/include.
copy_installed_headers() {
  install_packages "$1"
  mkdir -p "source/$2" && cp -RL "${@:3}" "source/$2" && cp "/usr/share/doc/$1/copyright" source/LICENSE
}

# NAME: makes ./source.
get_source() {
  case $1 in
    cglm) copy_installed_headers libcglm-dev include /usr/include/cglm ;;
    fast_float) copy_installed_headers libfast-float-dev include /usr/include/fast_float ;;
    utfcpp) copy_installed_headers libutfcpp-dev source /usr/include/utf8cpp/. ;;
    lua5.4) unpack_source_package lua5.4 --skip-patches ;; # They include a header that only Debian's build writes.
    *) unpack_source_package "$1" ;;
  esac
}

# Prints the folder that holds the source of a library or of any Debian source package, and gets it the first time.
source_folder() {
  local name=$1
  [[ $name != lua ]] || name=lua5.4
  local folder=$SOURCES/$name scratch=$SOURCES/.unpacking
  if [[ ! -d $folder ]]; then
    has apt-get || fail "the source of $name comes from apt, which this machine lacks: unpack it into $folder"
    mkdir -p "$SOURCES"
    (
      flock 9
      [[ ! -d $folder ]] || exit 0
      say "getting the source of $name into .tools/src/"
      # The folder appears whole or not at all.
      rm -rf "$scratch" && mkdir "$scratch" && cd "$scratch" && get_source "$name" && mv source "$folder" &&
        rm -rf "$scratch"
    ) 9>"$SOURCES/.lock" >&2 || fail "could not get the source of $name"
  fi
  echo "$folder"
}

# Prints, one a line, the flags that make CMake build the named libraries, or all of them, from those folders.
folder_flags() {
  local name folder
  (($#)) || set -- "${FETCHED_LIBRARIES[@]}"
  for name; do
    folder=$(source_folder "$name") || return
    echo "-DFETCHCONTENT_SOURCE_DIR_${name^^}=$folder"
  done
}

# The same, for a build that takes nothing from the system.
source_flags() {
  echo -DCC_SYSTEM_LIBRARIES=OFF
  folder_flags "$@"
}
