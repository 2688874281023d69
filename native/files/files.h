/* The library's one way to the system's files. Paths are UTF-8 on every platform, and an error gives the cause without
 * the path. Any thread may call these. */
#ifndef CC_FILES_FILES_H
#define CC_FILES_FILES_H

#include "world/error.h"

#include <stdio.h>

#if defined(_WIN32)
#define CC_NULL_DEVICE "NUL"
#define CC_FOLDER_ENDS "/\\:" /**< What may stand just before a file's name in a path. */
#else
#define CC_NULL_DEVICE "/dev/null"
#define CC_FOLDER_ENDS "/"
#endif

/** In bytes with the NUL, for the file that a save replaces. */
#define CC_LONGEST_PATH 4096

typedef struct cc_bytes {
  char *data;
  size_t size;
} cc_bytes;

typedef enum cc_file_kind { CC_FILE_REGULAR, CC_FILE_FOLDER, CC_FILE_STREAM /**< A device or a pipe. */ } cc_file_kind;

/** What a save changes of a file, but for its bytes. A time is whole seconds and a part of one. */
typedef struct cc_file_version {
  uint64_t identity, size, written[2], changed[2];
} cc_file_version;

typedef struct cc_file_status {
  cc_file_kind kind;
  cc_file_version version;
} cc_file_status;

typedef enum cc_file_outcome {
  CC_FILE_DONE,
  CC_FILE_FAILED,
  CC_FILE_LOCKED /**< It failed as another program keeps readers out, as some do on Windows while they save. */
} cc_file_outcome;

/** Of the file at the end of the path's links. It never waits. */
bool cc_file_describe(const char *path, cc_file_status *status, cc_error *error);

/** Reads to the file's end, or to one byte past `limit`, and appends a NUL. A device or a pipe may keep it waiting, so
 * it refuses them unless it `may_wait`. The caller frees `bytes->data`, also on failure. */
cc_file_outcome cc_file_read(const char *path, size_t limit, bool may_wait, cc_bytes *bytes, cc_error *error);

/** Refuses any kind but a regular file. */
bool cc_check_regular_file(cc_file_kind kind, cc_error *error);

/** How much of `path` comes before the file's name, which starts after the last of the characters in `ends`. */
size_t cc_folder_length(const char *path, const char *ends);

/** Whether a program has this regular file open for writing. False where the system will not tell. */
bool cc_file_has_writer(const char *path);

/** The file that a save to `path` replaces: the one at the end of its links, which need not exist. */
bool cc_file_find_target(const char *path, char target[CC_LONGEST_PATH], cc_error *error);

/** Writes a new file beside that target and renames it, so that a failure leaves the old file whole. */
bool cc_file_replace(const char *path, const void *data, size_t size, cc_error *error);

/** A clock that never goes back, to tell how long ago a file was looked at. */
double cc_steady_seconds(void);

/** False for a stream that is surely not CC_NULL_DEVICE, open for both reading and writing. */
bool cc_may_be_null_device(FILE *stream);

#endif
