/* Files on Windows. The C library's calls would take a path in the user's code page, and keep other programs from
 * renaming or deleting a file that is open, so these are the system's wide ones. */
#include "files/platform.h"

#if defined(_WIN32)

#include <errno.h>
#include <stdlib.h>
#include <wchar.h>
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

/* A virus scanner, an indexer or another game's watch may have a file open for a moment, and Windows then refuses to
 * replace it. */
enum { MOST_MOVES_TRIED = 20, MILLISECONDS_BETWEEN_MOVES = 5 };

static bool is_lock(DWORD code) {
  return code == ERROR_SHARING_VIOLATION || code == ERROR_LOCK_VIOLATION || code == ERROR_DELETE_PENDING;
}

/* In the words of the other platforms, where they have the same fault. */
static bool fail_with_code(cc_error *error, DWORD code) {
  switch (code) {
  case ERROR_FILE_NOT_FOUND:
  case ERROR_PATH_NOT_FOUND:
  case ERROR_INVALID_DRIVE:
  case ERROR_BAD_NETPATH:
  case ERROR_BAD_NET_NAME:
    return cc_fail_with(error, ENOENT);
  case ERROR_ACCESS_DENIED:
  case ERROR_WRITE_PROTECT:
    return cc_fail_with(error, EACCES);
  case ERROR_DISK_FULL:
  case ERROR_HANDLE_DISK_FULL:
    return cc_fail_with(error, ENOSPC);
  case ERROR_FILENAME_EXCED_RANGE:
    return cc_fail_with(error, ENAMETOOLONG);
  case ERROR_NOT_ENOUGH_MEMORY:
    return cc_fail(error, "out of memory");
  case ERROR_NO_UNICODE_TRANSLATION:
    return cc_fail(error, "the path is not UTF-8");
  case ERROR_INVALID_NAME:
  case ERROR_BAD_PATHNAME:
    return cc_fail(error, "Windows allows no such name");
  default:
    return is_lock(code) ? cc_fail(error, "another program is using the file")
                         : cc_fail(error, "Windows error %lu", (unsigned long)code);
  }
}

static cc_file_outcome outcome_of(DWORD code, cc_error *error) {
  fail_with_code(error, code);
  return is_lock(code) ? CC_FILE_LOCKED : CC_FILE_FAILED;
}

/* Freeing memory may change the last error. */
static void free_path(wchar_t *path) {
  DWORD code = GetLastError();
  free(path);
  SetLastError(code);
}

static wchar_t *new_path(size_t length) {
  wchar_t *path = calloc(length, sizeof *path);
  if (!path) {
    SetLastError(ERROR_NOT_ENOUGH_MEMORY);
  }
  return path;
}

/* A path of MAX_PATH or more works only in full and behind a prefix: \\?\C:\folder, or \\?\UNC\server\share. */
static wchar_t *lift_length_limit(wchar_t *path) {
  static const wchar_t DRIVE[] = L"\\\\?\\", SHARE[] = L"\\\\?\\UNC";
  DWORD size = GetFullPathNameW(path, 0, NULL, NULL);
  if (size < MAX_PATH && wcslen(path) < MAX_PATH) {
    return path;
  }
  size_t room = wcslen(SHARE);
  wchar_t *lifted = new_path(room + size + 1);
  DWORD length = lifted ? GetFullPathNameW(path, size, lifted + room, NULL) : 0;
  free_path(path);
  if (length == 0 || length >= size) {
    free_path(lifted);
    return NULL;
  }
  const wchar_t *full = lifted + room;
  const wchar_t *prefix = full[0] == L'\\' ? L"" : DRIVE;
  if (full[0] == L'\\' && full[2] != L'?' && full[2] != L'.') {
    prefix = SHARE;
    full++;
  }
  wmemmove(lifted + wcslen(prefix), full, wcslen(full) + 1);
  return wmemcpy(lifted, prefix, wcslen(prefix));
}

/* The caller frees it. NULL sets the last error. */
static wchar_t *widen(const char *path) {
  int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, NULL, 0);
  wchar_t *wide = length > 0 ? new_path((size_t)length) : NULL;
  if (!wide) {
    return NULL;
  }
  MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, length);
  return lift_length_limit(wide);
}

static HANDLE open_path(const char *path, DWORD access, DWORD sharing, DWORD creation) {
  wchar_t *wide = widen(path);
  /* Without the flag a folder does not open, and its error would be that of a forbidden file. */
  DWORD flags = creation == OPEN_EXISTING ? FILE_FLAG_BACKUP_SEMANTICS : FILE_ATTRIBUTE_NORMAL;
  HANDLE handle = wide ? CreateFileW(wide, access, sharing, NULL, creation, flags, NULL) : INVALID_HANDLE_VALUE;
  free_path(wide);
  return handle;
}

static void remove_path(const char *path) {
  wchar_t *wide = widen(path);
  if (wide) {
    DeleteFileW(wide);
  }
  free(wide);
}

static bool read_status(HANDLE handle, cc_file_status *status) {
  const uint64_t second = 10000000;
  *status = (cc_file_status){.kind = CC_FILE_STREAM};
  if (GetFileType(handle) != FILE_TYPE_DISK) {
    return true;
  }
  BY_HANDLE_FILE_INFORMATION found;
  FILE_BASIC_INFO times;
  if (!GetFileInformationByHandle(handle, &found) ||
      !GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times)) {
    return false;
  }
  uint64_t written = (uint64_t)times.LastWriteTime.QuadPart;
  uint64_t changed = (uint64_t)times.ChangeTime.QuadPart;
  *status = (cc_file_status){found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? CC_FILE_FOLDER : CC_FILE_REGULAR,
                             {.identity = (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow,
                              .size = (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow,
                              .written = {written / second, written % second},
                              .changed = {changed / second, changed % second}}};
  return true;
}

static cc_file_outcome open_with_status(const char *path, DWORD access, cc_open_file *file, cc_file_status *status,
                                        cc_error *error) {
  file->handle = open_path(path, access, SHARE_ALL, OPEN_EXISTING);
  if (file->handle != INVALID_HANDLE_VALUE && read_status(file->handle, status)) {
    return CC_FILE_DONE;
  }
  cc_file_outcome outcome = outcome_of(GetLastError(), error);
  if (file->handle != INVALID_HANDLE_VALUE) {
    cc_file_close(*file);
  }
  return outcome;
}

/* A handle for the attributes alone is refused by no other program's, and refuses none. */
bool cc_file_describe(const char *path, cc_file_status *status, cc_error *error) {
  cc_open_file file;
  if (open_with_status(path, FILE_READ_ATTRIBUTES, &file, status, error) != CC_FILE_DONE) {
    return false;
  }
  cc_file_close(file);
  return true;
}

cc_file_outcome cc_file_open(const char *path, bool may_wait, cc_open_file *file, cc_file_status *status,
                             cc_error *error) {
  (void)may_wait; /* Opening a pipe never waits here. */
  return open_with_status(path, GENERIC_READ, file, status, error);
}

cc_file_outcome cc_file_read_some(cc_open_file file, char *data, size_t *size, cc_error *error) {
  DWORD count = 0;
  if (!ReadFile(file.handle, data, (DWORD)*size, &count, NULL) && GetLastError() != ERROR_BROKEN_PIPE) {
    return outcome_of(GetLastError(), error);
  }
  *size = count;
  return CC_FILE_DONE;
}

void cc_file_close(cc_open_file file) {
  CloseHandle(file.handle);
}

bool cc_file_follow_links(char path[CC_LONGEST_PATH], cc_error *error) {
  wchar_t *wide = widen(path);
  if (!wide) {
    return fail_with_code(error, GetLastError());
  }
  DWORD attributes = GetFileAttributesW(wide);
  free(wide);
  if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT)) {
    return true;
  }
  HANDLE handle = open_path(path, FILE_READ_ATTRIBUTES, SHARE_ALL, OPEN_EXISTING);
  if (handle == INVALID_HANDLE_VALUE) {
    return cc_fail(error, "the link leads to no file");
  }
  wchar_t target[CC_LONGEST_PATH];
  DWORD length = GetFinalPathNameByHandleW(handle, target, CC_LONGEST_PATH, 0);
  CloseHandle(handle);
  return (length > 0 && length < CC_LONGEST_PATH &&
          WideCharToMultiByte(CP_UTF8, 0, target, -1, path, CC_LONGEST_PATH, NULL, NULL) > 0) ||
         cc_fail(error, "the link cannot be followed");
}

static bool write_to_disk(HANDLE handle, const char *data, size_t size) {
  for (DWORD count = 0; size > 0; data += count, size -= count) {
    if (!WriteFile(handle, data, (DWORD)(size < CC_LARGEST_TRANSFER ? size : CC_LARGEST_TRANSFER), &count, NULL)) {
      return false;
    }
  }
  /* Otherwise a power cut could keep the rename and lose the bytes. Not every file system can. */
  return FlushFileBuffers(handle) || GetLastError() == ERROR_INVALID_FUNCTION || GetLastError() == ERROR_NOT_SUPPORTED;
}

bool cc_file_create(const char *path, const char *target, const char *data, size_t size, bool *taken, cc_error *error) {
  (void)target; /* A new file takes its folder's access list. */
  HANDLE handle = open_path(path, GENERIC_WRITE, 0, CREATE_NEW);
  if (handle == INVALID_HANDLE_VALUE) {
    *taken = GetLastError() == ERROR_FILE_EXISTS;
    return fail_with_code(error, GetLastError());
  }
  bool ok = write_to_disk(handle, data, size) || fail_with_code(error, GetLastError());
  CloseHandle(handle);
  if (!ok) {
    remove_path(path);
  }
  return ok;
}

/* Returns the error's code, or 0. */
static DWORD move_patiently(const wchar_t *from, const wchar_t *to) {
  DWORD attributes = GetFileAttributesW(to);
  if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY)) {
    return ERROR_ACCESS_DENIED;
  }
  for (int tried = 1; !MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING); tried++) {
    DWORD code = GetLastError(); /* For a target that is open, it is that of a forbidden one. */
    if (tried == MOST_MOVES_TRIED || (code != ERROR_ACCESS_DENIED && !is_lock(code))) {
      return code;
    }
    Sleep(MILLISECONDS_BETWEEN_MOVES);
  }
  return 0;
}

static bool is_open_elsewhere(const char *path, DWORD sharing) {
  HANDLE handle = open_path(path, GENERIC_READ, sharing, OPEN_EXISTING);
  if (handle == INVALID_HANDLE_VALUE) {
    return GetLastError() == ERROR_SHARING_VIOLATION;
  }
  CloseHandle(handle);
  return false;
}

bool cc_file_move(const char *from, const char *to, cc_error *error) {
  wchar_t *wide_from = widen(from);
  wchar_t *wide_to = wide_from ? widen(to) : NULL;
  DWORD code = wide_to ? move_patiently(wide_from, wide_to) : GetLastError();
  bool moved = wide_to && code == 0;
  free(wide_to);
  free(wide_from);
  if (moved) {
    return true;
  }
  remove_path(from);
  return fail_with_code(error, is_open_elsewhere(to, 0) ? ERROR_SHARING_VIOLATION : code);
}

bool cc_file_has_writer(const char *path) {
  return is_open_elsewhere(path, FILE_SHARE_READ | FILE_SHARE_DELETE);
}

/* The stream may be of another C library than ours, which only that one can look into. */
bool cc_may_be_null_device(FILE *stream) {
  (void)stream;
  return true;
}

double cc_steady_seconds(void) {
  LARGE_INTEGER count, rate;
  QueryPerformanceCounter(&count);
  QueryPerformanceFrequency(&rate);
  return (double)count.QuadPart / (double)rate.QuadPart;
}

#endif
