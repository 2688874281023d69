/* From a buffer's URI to the path of its file. */
#include "levels/gltf_document.h"
#include "levels/number.h"

#include <stdlib.h>
#include <string.h>

/* Older exporters on Windows wrote backslashes for slashes. */
static void decode_uri(const char *uri, char *out) {
  for (; *uri; out++) {
    long code = *uri == '%' ? cc_parse_hex(uri + 1, 2) : -1;
    *out = (char)(code > 0 ? code : (*uri == '\\' ? '/' : *uri));
    uri += code > 0 ? 3 : 1;
  }
}

/* What ends a folder's name in a path for the host's reader, whose platform is unknown. */
static const char READER_FOLDER_ENDS[] = "/\\";

/* Where the folder that ends at `end` starts, if ".." can take it back: not the root, a drive, "." or "..". */
static size_t find_parent(char *path, size_t end) {
  if (end == 0) {
    return end;
  }
  char separator = path[end - 1];
  path[end - 1] = '\0';
  size_t start = cc_folder_length(path, READER_FOLDER_ENDS);
  const char *name = path + start;
  bool is_plain = *name && strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && path[end - 2] != ':';
  path[end - 1] = separator;
  return is_plain ? start : end;
}

/* Takes ".", ".." and doubled slashes out of what follows the folder, as archives and `love.filesystem` know none. */
static void resolve_dots(char *path, size_t folder) {
  size_t end = folder;
  for (const char *name = path + folder; *name;) {
    size_t length = strcspn(name, "/");
    size_t with_slash = length + (name[length] == '/');
    size_t parent = length == 2 && strncmp(name, "..", 2) == 0 ? find_parent(path, end) : end;
    if (parent < end) {
      end = parent;
    } else if (length > 1 || (length == 1 && *name != '.')) {
      memmove(path + end, name, with_slash);
      end += with_slash;
    }
    name += with_slash;
  }
  path[end] = '\0';
}

char *cc_gltf_path_of(cc_gltf *gltf, const char *uri) {
  if (*uri == '/' || uri[strcspn(uri, ":/")] == ':') {
    cc_fail(gltf->error, "expected a relative path or a data URI, got '%.200s'", uri);
    return NULL;
  }
  const char *base = gltf->path;
  bool for_reader = gltf->contents->source.reader.read != NULL;
  size_t folder = cc_folder_length(base, for_reader ? READER_FOLDER_ENDS : CC_FOLDER_ENDS);
  if (folder == 0 && !for_reader) {
    base = "./"; /* So that no decoded URI is an absolute path. */
    folder = strlen(base);
  }
  char *path = calloc(folder + strlen(uri) + 1, 1);
  if (!path) {
    cc_fail(gltf->error, "out of memory");
    return NULL;
  }
  memcpy(path, base, folder);
  decode_uri(uri, path + folder);
  if (for_reader) {
    resolve_dots(path, folder); /* The system must do its own, as a folder may be a link. */
  }
  return path;
}
