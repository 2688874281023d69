/* Tells the formats apart, and hands a file to its reader. */
#include "levels/contents.h"
#include "levels/gltf.h"
#include "levels/obj.h"
#include "levels/text.h"

#include <stdlib.h>
#include <string.h>

/** `extension` is in lower case; the path may be in either. */
static bool has_extension(const char *path, const char *extension) {
  const char *dot = strrchr(path, '.');
  if (!dot || strlen(dot + 1) != strlen(extension)) {
    return false;
  }
  for (size_t i = 0; extension[i]; i++) {
    if ((dot[i + 1] | 0x20) != extension[i]) {
      return false;
    }
  }
  return true;
}

static bool is_glb(const void *data, size_t size) {
  return size >= 4 && memcmp(data, "glTF", 4) == 0;
}

static bool read_format(const char *path, cc_bytes *file, cc_contents *contents, cc_error *error) {
  if (is_glb(file->data, file->size)) {
    return cc_read_glb(path, *file, contents, error);
  }
  bool is_obj = has_extension(path, "obj");
  if (!is_obj && !has_extension(path, "gltf") && !has_extension(path, "glb")) {
    return cc_fail(error, "unknown format: expected a .obj, .gltf or .glb file");
  }
  if (!cc_decode_text(file, error)) {
    return false;
  }
  if (strncmp(file->data, "version https://git-lfs", strlen("version https://git-lfs")) == 0) {
    return cc_fail(error, "the file is a Git LFS pointer: fetch the level with 'git lfs pull'");
  }
  if (is_obj) {
    return cc_read_obj(file->data, contents, error);
  }
  return cc_read_gltf(path, file->data, (cc_bytes){0}, contents, error);
}

bool cc_contents_read(const char *path, const void *data, size_t size, cc_contents *contents, cc_error *error) {
  if (!data) {
    cc_contents_announce_file(contents, path);
  }
  cc_bytes file = {0};
  bool ok = data ? cc_copy_file(data, size, CC_MAX_LEVEL_BYTES, &file, error)
                 : cc_read_file(&contents->source, path, CC_MAX_LEVEL_BYTES, &file, error);
  ok = ok && read_format(path, &file, contents, error);
  free(file.data);
  return ok;
}

cc_fetched_file *cc_contents_fetch(const cc_level_file *file) {
  cc_fetched_file *list = NULL;
  size_t spare_bytes = CC_MAX_LEVEL_BYTES;
  cc_bytes bytes = {(char *)file->data, file->size};
  if (!file->data) {
    bytes = cc_fetch_file(&file->reader, file->path, &spare_bytes, &list);
  }
  if (bytes.data && (is_glb(bytes.data, bytes.size) || !has_extension(file->path, "obj"))) {
    cc_contents contents = {.source = {.reader = file->reader}, .wanted_files = &list};
    cc_contents_read(file->path, bytes.data, bytes.size, &contents, NULL);
  }
  return list;
}
