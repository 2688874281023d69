/* What saving and watching a file need and Lua's libraries lack: links, permissions and times.
 *
 * Any script can call these, so they must not give back the file access that a host has withheld. Writing and renaming
 * stay with `io` and `os`, and nothing here reaches the disk without an open file of the `io` library. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#if defined(__linux__)
#define _GNU_SOURCE /* For leases. NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#elif defined(__APPLE__)
#define _DARWIN_C_SOURCE /* For the nanoseconds of a file's times. */
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

#include "lua/arguments.h"

#include <errno.h>
#include <lualib.h>
#include <stdio.h>
#include <string.h>

#if defined(_WIN32)
#include <io.h>
#include <windows.h>
#else
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#endif
#if defined(__linux__)
#include <sys/vfs.h>
#endif

enum { LONGEST_PATH = 4096 };

/* What a save changes of a file, but for its bytes. A time is whole seconds and a part of one. */
typedef struct file_status {
  uint64_t identity, size, written[2], changed[2];
} file_status;

/* NULL unless the value is an open file of the `io` library. */
static FILE *to_open_file(lua_State *L, int index) {
#if LUA_VERSION_NUM > 501
  const luaL_Stream *stream = luaL_testudata(L, index, LUA_FILEHANDLE);
  return stream && stream->closef ? stream->f : NULL;
#else
  FILE **file = luaL_testudata(L, index, LUA_FILEHANDLE);
  return file ? *file : NULL;
#endif
}

#if defined(_WIN32)

static const char *follow_links(char path[LONGEST_PATH]) {
  DWORD attributes = GetFileAttributesA(path);
  if (attributes == INVALID_FILE_ATTRIBUTES) {
    return NULL;
  }
  if (attributes & FILE_ATTRIBUTE_DIRECTORY) {
    return strerror(EISDIR);
  }
  if (!(attributes & FILE_ATTRIBUTE_REPARSE_POINT)) {
    return NULL;
  }
  HANDLE file =
      CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING, 0, NULL);
  if (file == INVALID_HANDLE_VALUE) {
    return "the link leads to no file";
  }
  DWORD length = GetFinalPathNameByHandleA(file, path, LONGEST_PATH, 0);
  CloseHandle(file);
  return length > 0 && length < LONGEST_PATH ? NULL : "the link cannot be followed";
}

/* A new file takes its folder's access list. */
static const char *copy_permissions(FILE *file, const char *path) {
  (void)file;
  (void)path;
  return NULL;
}

static bool read_status(FILE *file, file_status *status) {
  enum { UNITS_A_SECOND = 10000000 };
  HANDLE handle = (HANDLE)_get_osfhandle(_fileno(file));
  BY_HANDLE_FILE_INFORMATION found;
  if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &found)) {
    return false;
  }
  uint64_t written = (uint64_t)found.ftLastWriteTime.dwHighDateTime << 32 | found.ftLastWriteTime.dwLowDateTime;
  *status = (file_status){.identity = (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow,
                          .size = (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow,
                          .written = {written / UNITS_A_SECOND, written % UNITS_A_SECOND}};
  return true;
}

static bool is_open_for_writing(FILE *file) {
  HANDLE again =
      ReOpenFile((HANDLE)_get_osfhandle(_fileno(file)), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, 0);
  if (again == INVALID_HANDLE_VALUE) {
    return GetLastError() == ERROR_SHARING_VIOLATION;
  }
  CloseHandle(again);
  return false;
}

static double steady_seconds(void) {
  return (double)GetTickCount64() / 1e3;
}

#else

/* Linux's own limit. `stat` has found any loop by then, unless the links change meanwhile. */
enum { MOST_LINKS = 40 };

/* Turns `path` into that of the file at the end of its links, which need not exist. Returns the problem, if any. */
static const char *follow_links(char path[LONGEST_PATH]) {
  struct stat status;
  if (stat(path, &status) != 0) {
    if (errno != ENOENT) {
      return strerror(errno);
    }
  } else if (!S_ISREG(status.st_mode)) {
    /* A rename would put a file in the place of the device or the pipe. */
    return S_ISDIR(status.st_mode) ? strerror(EISDIR) : "it is not a regular file";
  }
  for (int links = 0; links <= MOST_LINKS; links++) {
    char target[LONGEST_PATH];
    ssize_t length = readlink(path, target, sizeof target);
    if (length <= 0) {
      return NULL;
    }
    /* A relative target starts from the link's folder. */
    const char *slash = target[0] == '/' ? NULL : strrchr(path, '/');
    size_t folder = slash ? (size_t)(slash + 1 - path) : 0;
    if (folder + (size_t)length >= LONGEST_PATH) {
      return strerror(ENAMETOOLONG);
    }
    memcpy(path + folder, target, (size_t)length);
    path[folder + (size_t)length] = '\0';
  }
  return strerror(ELOOP);
}

static const char *copy_permissions(FILE *file, const char *path) {
  const mode_t permissions = S_IRWXU | S_IRWXG | S_IRWXO;
  int descriptor = fileno(file);
  struct stat old, fresh;
  if (stat(path, &old) != 0) {
    return errno == ENOENT ? NULL : strerror(errno);
  }
  bool standard = file == stdin || file == stdout || file == stderr;
  if (standard || fstat(descriptor, &fresh) != 0 || !S_ISREG(fresh.st_mode) || fresh.st_size > 0) {
    return "only a new file takes another's permissions";
  }
  /* Only root may keep another's ownership, and only a member the group. Neither is a reason to lose the save. */
  if (fchown(descriptor, old.st_uid, old.st_gid) != 0) {
    (void)!fchown(descriptor, (uid_t)-1, old.st_gid);
  }
  /* A file system without permissions shows the same ones for every file, and may refuse to set them. */
  bool same = (old.st_mode & permissions) == (fresh.st_mode & permissions);
  return same || fchmod(descriptor, old.st_mode & permissions) == 0 ? NULL : strerror(errno);
}

static bool read_status(FILE *file, file_status *status) {
  struct stat found;
  if (fstat(fileno(file), &found) != 0 || !S_ISREG(found.st_mode)) {
    return false;
  }
  *status = (file_status){.identity = (uint64_t)found.st_ino,
                          .size = (uint64_t)found.st_size,
                          .written = {(uint64_t)found.st_mtim.tv_sec, (uint64_t)found.st_mtim.tv_nsec},
                          .changed = {(uint64_t)found.st_ctim.tv_sec, (uint64_t)found.st_ctim.tv_nsec}};
  return true;
}

#if defined(__linux__)
/* NFS and SMB refuse leases for reasons of their own. */
static bool is_local(int descriptor) {
  const uint32_t nfs = 0x6969, cifs = 0xFF534D42, smb2 = 0xFE534D42;
  struct statfs system;
  uint32_t kind = fstatfs(descriptor, &system) == 0 ? (uint32_t)system.f_type : nfs;
  return kind != nfs && kind != cifs && kind != smb2;
}

/* A lease is refused on a file that has a writer. One that comes while the lease is held raises a signal. The usual
 * one would end the host, so it is changed for one that is ignored. */
static bool is_open_for_writing(FILE *file) {
  int descriptor = fileno(file);
  if (!is_local(descriptor) || fcntl(descriptor, F_SETSIG, SIGURG) != 0) {
    return false;
  }
  if (fcntl(descriptor, F_SETLEASE, F_RDLCK) != 0) {
    return errno == EAGAIN;
  }
  (void)fcntl(descriptor, F_SETLEASE, F_UNLCK);
  return false;
}
#else
static bool is_open_for_writing(FILE *file) {
  (void)file;
  return false;
}
#endif

static double steady_seconds(void) {
  struct timespec now = {0, 0};
  (void)clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#endif

/* (any open file, path): the path that a save must replace; or nil and why none can be. */
static int find_saved_path(lua_State *L) {
  const char *given = ccl_check_text(L, 2, "path");
  size_t length = strlen(given);
  char path[LONGEST_PATH];
  const char *problem = length < sizeof path ? NULL : strerror(ENAMETOOLONG);
  if (!problem) {
    memcpy(path, given, length + 1);
    problem = to_open_file(L, 1) ? follow_links(path) : NULL;
  }
  lua_pushstring(L, problem ? NULL : path);
  lua_pushstring(L, problem);
  return 2;
}

/* (a new file, path): gives it the permissions of the file at `path`, if there is one. Returns the problem, if any. */
static int take_permissions(lua_State *L) {
  const char *path = ccl_check_text(L, 2, "path");
  FILE *file = to_open_file(L, 1);
  lua_pushstring(L, file ? copy_permissions(file, path) : NULL);
  return 1;
}

/* (an open file): a string that stands for its identity, size and times; whether those are in whole seconds; and the
 * seconds of a steady clock. Nothing unless it is a regular file. */
static int describe_file(lua_State *L) {
  FILE *file = to_open_file(L, 1);
  file_status status;
  if (!file || !read_status(file, &status)) {
    return 0;
  }
  lua_pushlstring(L, (const char *)&status, sizeof status);
  lua_pushboolean(L, status.written[1] == 0 && status.changed[1] == 0);
  lua_pushnumber(L, steady_seconds());
  return 3;
}

/* (a file that is open for reading): whether a program has it open for writing. False where the system will not tell.
 */
static int has_writer(lua_State *L) {
  FILE *file = to_open_file(L, 1);
  file_status status;
  lua_pushboolean(L, file && read_status(file, &status) && is_open_for_writing(file));
  return 1;
}

const luaL_Reg ccl_file_functions[] = {
    {"findSavedPath", find_saved_path},
    {"takePermissions", take_permissions},
    {"describeFile", describe_file},
    {"hasWriter", has_writer},
    {NULL, NULL},
};
