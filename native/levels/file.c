#include "levels/file.h"

#include <stdlib.h>
#include <string.h>

struct cc_fetched_file {
  cc_fetched_file *next;
  cc_bytes bytes;
  cc_error cause; /* Of its having no bytes. */
  char path[];
};

static bool check_size(uint64_t size, size_t limit, cc_error *error) {
  if (size == 0) {
    return cc_fail(error, "the file is empty");
  }
  return size <= limit || cc_fail(error, "more than the limit of %zu bytes", CC_MAX_LEVEL_BYTES);
}

bool cc_copy_file(const void *data, size_t size, size_t limit, cc_bytes *file, cc_error *error) {
  if (!check_size(size, limit, error)) {
    return false;
  }
  file->data = malloc(size + 1);
  if (!file->data) {
    return cc_fail(error, "out of memory");
  }
  memcpy(file->data, data, size);
  file->data[size] = '\0';
  file->size = size;
  return true;
}

static bool blame_opening(cc_error *error) {
  return cc_blame(error, "cannot open the file: ");
}

static bool ask_reader(const cc_file_reader *reader, const char *path, size_t limit, cc_bytes *file, cc_error *error) {
  const void *data = NULL;
  size_t size = 0;
  cc_error cause = {"the file reader has no such file"};
  if (!reader->read(reader->context, path, &data, &size, &cause)) {
    cc_fail(error, "%.*s", (int)sizeof cause.message - 1, cause.message);
    return blame_opening(error);
  }
  bool ok = data ? cc_copy_file(data, size, limit, file, error)
                 : check_size(size, limit, error) && cc_fail(error, "the file reader gave a size and no bytes");
  if (reader->release) {
    reader->release(reader->context, data, size);
  }
  return ok;
}

/* It looks first, so as to spend no memory on a file that is too large, and to open no device. */
static bool read_system_file(const char *path, size_t limit, cc_bytes *file, cc_error *error) {
  cc_file_status status;
  if (!cc_file_describe(path, &status, error)) {
    return blame_opening(error);
  }
  return cc_check_regular_file(status.kind, error) && check_size(status.version.size, limit, error) &&
         (cc_file_read(path, limit, false, file, error) == CC_FILE_DONE || blame_opening(error)) &&
         check_size(file->size, limit, error);
}

static bool take_fetched(cc_fetched_file **list, const char *path, size_t limit, cc_bytes *file, cc_error *error) {
  while (*list && strcmp((*list)->path, path) != 0) {
    list = &(*list)->next;
  }
  cc_fetched_file *found = *list;
  if (!found) {
    return cc_fail(error, "out of memory");
  }
  *list = found->next;
  *file = found->bytes;
  bool ok = file->data ? check_size(file->size, limit, error) : cc_fail(error, "%s", found->cause.message);
  free(found);
  return ok;
}

bool cc_read_file(const cc_file_source *source, const char *path, size_t limit, cc_bytes *file, cc_error *error) {
  if (source->fetched) {
    return take_fetched(source->fetched, path, limit, file, error);
  }
  return source->reader.read ? ask_reader(&source->reader, path, limit, file, error)
                             : read_system_file(path, limit, file, error);
}

cc_bytes cc_fetch_file(const cc_file_reader *reader, const char *path, size_t *spare_bytes, cc_fetched_file **list) {
  size_t path_size = strlen(path) + 1;
  cc_fetched_file *file = calloc(1, sizeof *file + path_size);
  if (!file) {
    return (cc_bytes){0};
  }
  memcpy(file->path, path, path_size);
  ask_reader(reader, path, *spare_bytes, &file->bytes, &file->cause);
  *spare_bytes -= file->bytes.size;
  file->next = *list;
  *list = file;
  return file->bytes;
}

void cc_free_fetched_files(cc_fetched_file *list) {
  while (list) {
    cc_fetched_file *next = list->next;
    free(list->bytes.data);
    free(list);
    list = next;
  }
}
