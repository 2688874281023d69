/* Lua's interpreter for a cross target opens these libraries: the standard ones, and the native parts that busted
 * needs, which the build machine has only for itself. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

int luaopen_lfs(lua_State *L);
int luaopen_characterController_native(lua_State *L);

static void preload(lua_State *L, const char *name, lua_CFunction open) {
  luaL_getsubtable(L, LUA_REGISTRYINDEX, "_PRELOAD");
  lua_pushcfunction(L, open);
  lua_setfield(L, -2, name);
  lua_pop(L, 1);
}

static int is_terminal(lua_State *L) {
  FILE **file = (FILE **)luaL_checkudata(L, 1, LUA_FILEHANDLE);
  lua_pushboolean(L, isatty(fileno(*file)));
  return 1;
}

static int open_term(lua_State *L) {
  static const luaL_Reg calls[] = {{"isatty", is_terminal}, {NULL, NULL}};
  luaL_newlib(L, calls);
  return 1;
}

static int seconds_now(lua_State *L) {
  struct timeval now;
  gettimeofday(&now, NULL);
  lua_pushnumber(L, (double)now.tv_sec + (double)now.tv_usec / 1e6);
  return 1;
}

/* busted uses these only to report how long specs took. */
static int open_system(lua_State *L) {
  static const luaL_Reg calls[] = {{"gettime", seconds_now}, {"monotime", seconds_now}, {NULL, NULL}};
  luaL_newlib(L, calls);
  return 1;
}

#if defined(_WIN32)

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <windows.h>

/* The C library's `tmpnam` names a file in the root of the drive, which in Wine is that of the build machine. This
 * makes one in /tmp, as Lua does on Linux, by a path that both Wine and the build machine's shell understand. */
static int make_temporary_file(lua_State *L) {
  for (;;) {
    LARGE_INTEGER now;
    QueryPerformanceCounter(&now);
    const char *path = lua_pushfstring(L, "/tmp/lua_%I", (lua_Integer)now.QuadPart);
    int file = _open(path, _O_CREAT | _O_EXCL, _S_IREAD | _S_IWRITE);
    if (file >= 0) {
      _close(file);
      return 1;
    }
    if (errno != EEXIST) {
      return luaL_error(L, "cannot make %s", path);
    }
    lua_pop(L, 1);
  }
}

/* Runs a command in the build machine's shell. `os.execute` has cmd.exe, which does not wait for such a program. */
static int run_in_shell(lua_State *L) {
  typedef LONG WINAPI spawn_call(const char *const arguments[], int wait);
  const char *arguments[] = {"/bin/sh", "-c", luaL_checkstring(L, 1), NULL};
  spawn_call *spawn = (spawn_call *)(void (*)(void))GetProcAddress(GetModuleHandleA("ntdll"), "__wine_unix_spawnvp");
  if (!spawn) {
    return luaL_error(L, "only Wine has a shell to run commands in");
  }
  lua_pushinteger(L, spawn(arguments, TRUE));
  return 1;
}

static int open_wine(lua_State *L) {
  static const luaL_Reg calls[] = {{"execute", run_in_shell}, {NULL, NULL}};
  luaL_newlib(L, calls);
  return 1;
}

/* The standard streams pass bytes as they are, so that output compares with Linux's. Files still have text mode. */
static void fit_into_wine(lua_State *L) {
  _setmode(fileno(stdin), _O_BINARY);
  _setmode(fileno(stdout), _O_BINARY);
  _setmode(fileno(stderr), _O_BINARY);
  lua_getglobal(L, "os");
  lua_pushcfunction(L, make_temporary_file);
  lua_setfield(L, -2, "tmpname");
  lua_pop(L, 1);
  preload(L, "wine", open_wine);
}

#endif

/* A program that links this file is compiled to call this in place of `luaL_openlibs`. */
void cc_open_libraries(lua_State *L) {
  luaL_openlibs(L);
  preload(L, "lfs", luaopen_lfs);
  preload(L, "term.core", open_term);
  preload(L, "system.core", open_system);
#if defined(CC_LINKED_MODULE)
  preload(L, "characterController.native", luaopen_characterController_native);
#endif
#if defined(_WIN32)
  fit_into_wine(L);
#endif
}
