#include "levels/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <windows.h>

typedef struct _stat64 file_status;

static FILE *open_if_regular(const char *path, file_status *status) {
  wchar_t wide[4096];
  errno = ENAMETOOLONG;
  bool found = MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, 4096) && _wstat64(wide, status) == 0;
  return found && (status->st_mode & S_IFMT) == S_IFREG ? _wfopen(wide, L"rb") : NULL;
}
#else
typedef struct stat file_status;

/* Opening a pipe would block, and a device may never end. */
static FILE *open_if_regular(const char *path, file_status *status) {
  return stat(path, status) == 0 && S_ISREG(status->st_mode) ? fopen(path, "rb") : NULL;
}
#endif

static bool allocate(uint64_t size, size_t limit, cc_bytes *file, cc_error *error) {
  if (size == 0) {
    return cc_fail(error, "the file is empty");
  }
  if (size > limit) {
    return cc_fail(error, "more than the limit of %zu bytes", CC_MAX_LEVEL_BYTES);
  }
  file->size = (size_t)size;
  file->data = calloc(file->size + 1, 1);
  return file->data || cc_fail(error, "out of memory");
}

bool cc_copy_file(const void *data, size_t size, cc_bytes *file, cc_error *error) {
  return allocate(size, CC_MAX_LEVEL_BYTES, file, error) && memcpy(file->data, data, size);
}

bool cc_read_file(const char *path, size_t limit, cc_bytes *file, cc_error *error) {
  file_status status = {0};
  FILE *stream = open_if_regular(path, &status);
  if (!stream) {
    unsigned kind = status.st_mode & S_IFMT;
    if (kind == 0 || kind == S_IFREG) {
      return cc_fail(error, "cannot open the file: %s", strerror(errno));
    }
    return cc_fail(error, "expected a file, got %s", kind == S_IFDIR ? "a directory" : "a device or a pipe");
  }
  bool ok =
      allocate((uint64_t)status.st_size, limit, file, error) &&
      (fread(file->data, 1, file->size, stream) == file->size || cc_fail(error, "cannot read the file to its end"));
  (void)fclose(stream);
  return ok;
}
