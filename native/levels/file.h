/* Where the bytes of a level's files come from: the system, the host's reader, or what was fetched ahead. */
#ifndef CC_LEVELS_FILE_H
#define CC_LEVELS_FILE_H

#include "character_controller/levels.h"
#include "files/files.h"

/** For a level file, and again for all the buffer files of a glTF together. */
#define CC_MAX_LEVEL_BYTES ((size_t)1 << 30)

/** A list of files, each with its bytes or with why it has none. NULL is the empty one. */
typedef struct cc_fetched_file cc_fetched_file;

/** Zeroed, it is the system's files. */
typedef struct cc_file_source {
  cc_file_reader reader;
  /** Unless NULL, it stands in for the reader, which is then not called. A read takes its file out of the list. */
  cc_fetched_file **fetched;
} cc_file_source;

/** Reads a regular file of 1 to `limit` bytes and appends a NUL. The caller frees `file->data`, also on failure. */
bool cc_read_file(const cc_file_source *source, const char *path, size_t limit, cc_bytes *file, cc_error *error);

/** The same for a file that the host has read. */
bool cc_copy_file(const void *data, size_t size, size_t limit, cc_bytes *file, cc_error *error);

/** Adds a file to a list, and takes its size from `spare_bytes`. One that cannot be read fails only when it is asked
 * for, as does one for which there is no memory. Returns its bytes, or none. */
cc_bytes cc_fetch_file(const cc_file_reader *reader, const char *path, size_t *spare_bytes, cc_fetched_file **list);

void cc_free_fetched_files(cc_fetched_file *list);

/** The unsigned little-endian number in `size` bytes (1 to 4), at any alignment. */
static inline uint32_t cc_little_endian(const char *bytes, size_t size) {
  uint32_t value = 0;
  while (size-- > 0) {
    value = value << 8 | (unsigned char)bytes[size];
  }
  return value;
}

#endif
