# Installs what a command needs and the machine lacks.

missing_packages() {
  local installed package
  installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package; do
    [[ $'\n'$installed$'\n' == *$'\n'"installed $package"$'\n'* ]] || echo "$package"
  done
}

install_missing_packages() {
  local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    has sudo || fail "packages are missing; as root, run: apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  say "installing ${missing[*]}"
  # One unreachable source fails the update, yet the others may have all that is needed.
  quietly "${apt[@]}" update </dev/null || say "apt-get update failed; trying the package lists at hand"
  quietly "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" </dev/null ||
    fail "could not install ${missing[*]}"
}

# Without apt there is nothing to install with; the step that misses something names it.
install_packages() {
  has dpkg-query && has apt-get || return 0
  [[ -z $(missing_packages "$@") ]] || locked packages install_missing_packages "$@"
}

require_program() {
  has "$1" || fail "$1 is not installed; docs/building.md lists what to install on a system without apt"
}

install_missing_conda_package() {
  local name=$1 version=$2 file=$3
  local prefix=$ROOT/.tools/$name-$version
  [[ ! -e $prefix/$file ]] || return 0
  has micromamba || fail "$name $version comes from conda-forge: install micromamba and run this again"
  say "installing $name $version into .tools/"
  quietly micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge "$name=$version" ||
    fail "could not install $name $version"
}

# Installs a package that Debian lacks into .tools/, unless the given file of it is there: NAME VERSION FILE
install_conda_package() {
  locked conda install_missing_conda_package "$@"
}

# Puts such a program on PATH, at the version that the project is checked with.
use_conda_tool() {
  install_conda_package "$1" "$2" "bin/$1"
  PATH=$ROOT/.tools/$1-$2/bin:$PATH
}
