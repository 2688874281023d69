/* What posix.c and windows.c each give the code that they share, beside their part of files.h. */
#ifndef CC_FILES_PLATFORM_H
#define CC_FILES_PLATFORM_H

#include "files/files.h"

#include <string.h>

typedef union cc_open_file {
  int descriptor;
  void *handle;
} cc_open_file;

/** Opens a file of any kind to read it, and keeps no other program from it. Unless it `may_wait`, a pipe opens without
 * its writer. */
cc_file_outcome cc_file_open(const char *path, bool may_wait, cc_open_file *file, cc_file_status *status,
                             cc_error *error);

/** Reads up to `*size` bytes, and sets that to how many came: none at the end. */
cc_file_outcome cc_file_read_some(cc_open_file file, char *data, size_t *size, cc_error *error);

void cc_file_close(cc_open_file file);

/** Makes a file at `path` that holds these bytes on the disk and can stand in for `target`, or leaves none. It sets
 * `taken` and fails if there is one already. */
bool cc_file_create(const char *path, const char *target, const char *data, size_t size, bool *taken, cc_error *error);

/** Puts `from` in the place of `to` in one step, or else removes `from`. */
bool cc_file_move(const char *from, const char *to, cc_error *error);

/** Turns the path of a link into that of the file at the end of its chain. */
bool cc_file_follow_links(char path[CC_LONGEST_PATH], cc_error *error);

/** The most that one call of the system reads or writes. */
enum { CC_LARGEST_TRANSFER = 1 << 24 };

static inline bool cc_fail_with(cc_error *error, int number) {
  return cc_fail(error, "%s", strerror(number));
}

#endif
