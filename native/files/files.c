/* Reading and replacing whole files, in the steps that every platform has. */
#include "files/platform.h"

#include <errno.h>
#include <stdlib.h>

enum { FIRST_STREAM_BYTES = 4096, MOST_NAMES_TRIED = 100 };

bool cc_check_regular_file(cc_file_kind kind, cc_error *error) {
  return kind == CC_FILE_REGULAR ||
         cc_fail(error, "expected a file, got %s", kind == CC_FILE_FOLDER ? "a directory" : "a device or a pipe");
}

size_t cc_folder_length(const char *path, const char *ends) {
  size_t length = strlen(path);
  while (length > 0 && !strchr(ends, path[length - 1])) {
    length--;
  }
  return length;
}

/* `expected` is only a guess: the file may be growing, and a stream has no size. */
static cc_file_outcome read_to_end(cc_open_file file, uint64_t expected, size_t limit, cc_bytes *bytes,
                                   cc_error *error) {
  size_t capacity = 0;
  for (size_t count = 1; count > 0 && bytes->size <= limit; bytes->size += count) {
    if (bytes->size == capacity) {
      uint64_t wanted = capacity > 0 ? 2 * (uint64_t)capacity : expected;
      capacity = (size_t)(wanted < limit ? wanted : limit) + 1;
      char *grown = realloc(bytes->data, capacity + 1);
      if (!grown) {
        cc_fail(error, "out of memory");
        return CC_FILE_FAILED;
      }
      bytes->data = grown;
    }
    count = capacity - bytes->size < CC_LARGEST_TRANSFER ? capacity - bytes->size : CC_LARGEST_TRANSFER;
    cc_file_outcome outcome = cc_file_read_some(file, bytes->data + bytes->size, &count, error);
    if (outcome != CC_FILE_DONE) {
      return outcome;
    }
    bytes->data[bytes->size + count] = '\0';
  }
  return CC_FILE_DONE;
}

cc_file_outcome cc_file_read(const char *path, size_t limit, bool may_wait, cc_bytes *bytes, cc_error *error) {
  *bytes = (cc_bytes){0};
  cc_open_file file;
  cc_file_status status;
  cc_file_outcome outcome = cc_file_open(path, may_wait, &file, &status, error);
  if (outcome != CC_FILE_DONE) {
    return outcome;
  }
  bool readable = status.kind == CC_FILE_FOLDER ? cc_fail_with(error, EISDIR)
                                                : may_wait || cc_check_regular_file(status.kind, error);
  uint64_t expected = status.kind == CC_FILE_REGULAR ? status.version.size : FIRST_STREAM_BYTES;
  outcome = readable ? read_to_end(file, expected, limit, bytes, error) : CC_FILE_FAILED;
  cc_file_close(file);
  return outcome;
}

bool cc_file_find_target(const char *path, char target[CC_LONGEST_PATH], cc_error *error) {
  size_t size = strlen(path) + 1;
  if (size > CC_LONGEST_PATH) {
    return cc_fail_with(error, ENAMETOOLONG);
  }
  cc_file_status status;
  if (cc_file_describe(path, &status, NULL) && status.kind != CC_FILE_REGULAR) {
    /* A rename would put a file in the place of the device or the pipe. */
    return status.kind == CC_FILE_FOLDER ? cc_fail_with(error, EISDIR) : cc_fail(error, "it is not a regular file");
  }
  memcpy(target, path, size);
  return cc_file_follow_links(target, error);
}

bool cc_file_replace(const char *path, const void *data, size_t size, cc_error *error) {
  char target[CC_LONGEST_PATH];
  if (!cc_file_find_target(path, target, error)) {
    return false;
  }
  /* The name leaves out the target's, which may be as long as a name can be. */
  char temporary[CC_LONGEST_PATH + sizeof "saving-0123456789abcdef.tmp"];
  int folder = (int)cc_folder_length(target, CC_FOLDER_ENDS);
  unsigned long long microseconds = (unsigned long long)(cc_steady_seconds() * 1e6);
  bool taken = true;
  for (unsigned tried = 0; taken && tried < MOST_NAMES_TRIED; tried++) {
    (void)snprintf(temporary, sizeof temporary, "%.*ssaving-%llx.tmp", folder, target, microseconds + tried);
    taken = false;
    if (cc_file_create(temporary, target, data, size, &taken, error)) {
      return cc_file_move(temporary, target, error);
    }
  }
  return false;
}
