# 64-bit Windows, in Wine.

TARGET_PACKAGES=(g++-mingw-w64-x86-64-win32 wine wine64)
TARGET_LACKS=(posix)
MODULE_SUFFIX=dll
SCRIPT_LUA=lua5.4-utf8
# Wine runs at full speed, so CI has time for more.
PLATFORM_TESTS+=(native/tests/{lua/,stack_test} spec/levels/
  spec/internal/reload/ spec/movement/scenarios/{corners,seams,stairs}_spec)

with_target() {
  with_wine "$@"
}
