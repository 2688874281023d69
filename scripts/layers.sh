# The check of ./dev lint that no layer of the C core includes a header, or uses a symbol, of one that is not below it.
# Nor may any use a function of the C library whose last bit differs between platforms.

# The layers of the C core, each with those that it may use. Bullet plugs into the world, so the resolver never sees it.
declare -A LAYERS_BELOW=(
  [geometry]=""
  [world]="geometry"
  [bullet]="geometry world"
  [resolver]="geometry world"
  [crowd]="geometry world resolver"
  [files]="geometry world"
  [levels]="geometry world files"
)

# The public headers share one folder, so their layers are listed.
declare -A PUBLIC_HEADERS=(
  [geometry]="types maths"
  [world]="world engine pushing queries saving sensors shapes traits"
  [bullet]="bullet"
  [resolver]="resolver models riding"
  [crowd]="crowd"
  [files]=""
  [levels]="levels"
)

# Takes layers, and prints their source files and headers as paths under native/.
files_of_layers() {
  local layer header
  for layer; do
    find "native/$layer" -type f \( -name '*.[ch]' -o -name '*.[ch]pp' \) -printf "$layer/%P\n"
    for header in ${PUBLIC_HEADERS[$layer]}; do echo "include/character_controller/$header.h"; done
  done
}

# Takes an option of nm and then layers, and prints the library's and Lua's symbols in their objects, as "FILE SYMBOL".
symbols_of_layers() {
  local file object
  for file in $(files_of_layers "${@:2}"); do
    object=$BUILD/CMakeFiles/character_controller.dir/native/$file.o
    [[ -e $object ]] || continue # A header, or a kernel for another processor.
    nm --quiet --extern-only "$1" "$object" | awk -v file="native/$file" '$NF ~ /^(ccl?_|lua|_ZNK?2cc)/ { print file, $NF }'
  done
}

# Takes a layer and then all that it may use, and prints what it takes from any other.
layer_breaches() {
  local file
  for file in $(files_of_layers "$1"); do
    awk -F '["<>]' '/^ *# *include *("|<character_controller\/)/ { print FILENAME, $2 }' "native/$file"
  done | awk 'NR == FNR { allowed[$0]; next } !($2 in allowed) { print $1 " includes " $2 }' \
    <(files_of_layers "$@" | sed 's,^include/,,') -
  symbols_of_layers --undefined-only "$1" |
    awk 'NR == FNR { allowed[$2]; next } !($2 in allowed) { print $1 " uses " $2 }' \
      <(symbols_of_layers --defined-only "$@") -
}

# The sign of a zero from fmin and fmax is left open too, and MinGW only approximates fma.
INEXACT='a?(sin|cos|tan)h?|sincos|atan2|exp(2|10|m1)?|log(2|10|1p)?|pow|hypot|cbrt|erfc?|[lt]gamma|fma|fmin|fmax'

# It covers the binding too, where that is built. nm would not list these for an object that is made for LTO.
inexact_calls() {
  local object ours='^(CMakeFiles/character_controller\.dir/native|native/lua)/[^:]*\.o'
  for object in $(ninja -C "$BUILD" -t targets all | grep -Eo "$ours"); do
    [[ -e $BUILD/$object ]] || continue
    readelf --syms --wide "$BUILD/$object" |
      awk -v file="$object" -v names="^($INEXACT)[fl]?\$" '$7 == "UND" && $8 ~ names { print file " uses " $8 }'
  done
}

check_layers() {
  local layer below breaches status=0
  breaches=$(inexact_calls)
  if [[ -n $breaches ]]; then
    echo "$breaches"
    say "use character_controller/maths.h, which gives the same bits everywhere"
    status=1
  fi
  for layer in "${!LAYERS_BELOW[@]}"; do
    read -ra below <<<"${LAYERS_BELOW[$layer]}"
    [[ -n $(symbols_of_layers --defined-only "$layer") ]] || fail "found no symbols of native/$layer in $BUILD"
    breaches=$(layer_breaches "$layer" "${below[@]}")
    if [[ -n $breaches ]]; then
      echo "$breaches"
      say "native/$layer may use only itself${below[*]:+ and: ${below[*]}}"
      status=1
    fi
  done
  return $status
}
