/* Reading whole files. */
#ifndef CC_LEVELS_FILE_H
#define CC_LEVELS_FILE_H

#include "world/error.h"

/** For a level file, and again for all the buffer files of a glTF together. */
#define CC_MAX_LEVEL_BYTES ((size_t)1 << 30)

typedef struct cc_bytes {
  char *data;
  size_t size;
} cc_bytes;

/** Reads a regular file of 1 to `limit` bytes and appends a NUL. The caller frees `file->data`, also on failure. */
bool cc_read_file(const char *path, size_t limit, cc_bytes *file, cc_error *error);

/** The same for a file that the host has read. */
bool cc_copy_file(const void *data, size_t size, cc_bytes *file, cc_error *error);

/** The unsigned little-endian number in `size` bytes (1 to 4), at any alignment. */
static inline uint32_t cc_little_endian(const char *bytes, size_t size) {
  uint32_t value = 0;
  while (size-- > 0) {
    value = value << 8 | (unsigned char)bytes[size];
  }
  return value;
}

#endif
