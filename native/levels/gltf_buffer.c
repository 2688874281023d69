/* From references and URIs to checked ranges of bytes. */
#include "levels/gltf_document.h"

#include "levels/number.h"

#include <stdlib.h>
#include <string.h>

bool cc_gltf_blame(cc_gltf *gltf, const char *list, size_t index) {
  cc_error cause = *gltf->error;
  return cc_fail(gltf->error, "%s[%zu]: %s", list, index, cause.message);
}

static bool read_size(cc_gltf *gltf, const cc_json *json, const char *name, size_t *value) {
  if (!json || json->type != CC_JSON_NUMBER || json->number != floor(json->number)) {
    return cc_fail(gltf->error, "%s: expected a whole number, got %s", name, json ? "something else" : "nothing");
  }
  if (!cc_check_range(name, json->number, 0, UINT32_MAX, gltf->error)) {
    return false;
  }
  *value = (size_t)json->number;
  return true;
}

bool cc_gltf_size(cc_gltf *gltf, const cc_json *object, const char *key, bool required, size_t *value) {
  const cc_json *member = cc_json_get(object, key);
  return (!member && !required) || read_size(gltf, member, key, value);
}

const cc_json *cc_gltf_follow(cc_gltf *gltf, const char *list, const cc_json *reference, size_t *index) {
  if (!read_size(gltf, reference, list, index)) {
    cc_error cause = *gltf->error;
    cc_fail(gltf->error, "index into %s", cause.message);
    return NULL;
  }
  const cc_json *entry = cc_json_at(cc_json_get(&gltf->root, list), *index);
  if (!entry || entry->type != CC_JSON_OBJECT) {
    cc_fail(gltf->error, "%s[%zu] does not exist", list, *index);
    return NULL;
  }
  return entry;
}

/** Decodes in place. */
static bool decode_data_uri(char *uri, cc_bytes *bytes, cc_error *error) {
  static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const char *marker = strstr(uri, ";base64,");
  if (!marker) {
    return cc_fail(error, "expected a data URI in base64");
  }
  uint32_t bits = 0;
  int bit_count = 0;
  *bytes = (cc_bytes){uri, 0};
  for (const char *at = marker + strlen(";base64,"); *at && *at != '='; at++) {
    const char *digit = strchr(alphabet, *at);
    if (!digit) {
      return cc_fail(error, "the data URI is not valid base64");
    }
    bits = bits << 6 | (uint32_t)(digit - alphabet);
    bit_count += 6;
    if (bit_count >= 8) {
      bit_count -= 8;
      uri[bytes->size++] = (char)(bits >> bit_count);
    }
  }
  return true;
}

/** The path that a percent-encoded relative URI names beside `base`. The caller frees it. */
static char *resolve_uri(const char *base, const char *uri) {
  size_t folder = strlen(base);
  while (folder > 0 && base[folder - 1] != '/' && base[folder - 1] != '\\') {
    folder--;
  }
  char *path = calloc(folder + strlen(uri) + 3, 1);
  if (!path) {
    return NULL;
  }
  memcpy(path, folder ? base : "./", folder ? folder : 2);
  for (char *out = path + strlen(path); *uri; out++) {
    long code = *uri == '%' ? cc_parse_hex(uri + 1, 2) : -1;
    *out = (char)(code > 0 ? code : (*uri == '\\' ? '/' : *uri));
    uri += code > 0 ? 3 : 1;
  }
  return path;
}

static bool read_buffer_file(cc_gltf *gltf, const char *uri, cc_gltf_buffer *buffer) {
  if (*uri == '/' || uri[strcspn(uri, ":/")] == ':') {
    return cc_fail(gltf->error, "expected a relative path or a data URI, got '%.200s'", uri);
  }
  char *path = resolve_uri(gltf->path, uri);
  if (!path) {
    return cc_fail(gltf->error, "out of memory");
  }
  cc_error cause;
  bool ok = cc_read_file(path, CC_MAX_LEVEL_BYTES - gltf->bytes_read, &buffer->bytes, &cause);
  free(path);
  buffer->owned = buffer->bytes.data;
  gltf->bytes_read += buffer->bytes.size;
  return ok || cc_fail(gltf->error, "%.200s: %s", uri, cause.message);
}

static bool read_buffer(cc_gltf *gltf, const cc_json *entry, size_t index) {
  cc_gltf_buffer *buffer = &gltf->buffers[index];
  const cc_json *uri = cc_json_get(entry, "uri");
  if (buffer->bytes.data) {
    return true;
  }
  if (!uri || uri->type != CC_JSON_STRING) {
    buffer->bytes = gltf->binary;
    return (index == 0 && gltf->binary.data) || cc_fail(gltf->error, "has no uri and no binary chunk");
  }
  if (strncmp(uri->string, "data:", strlen("data:")) == 0) {
    return decode_data_uri(uri->string, &buffer->bytes, gltf->error);
  }
  return read_buffer_file(gltf, uri->string, buffer);
}

static bool read_view(cc_gltf *gltf, const cc_json *view, cc_bytes *bytes, size_t *spacing) {
  size_t index = 0;
  size_t offset = 0;
  const cc_json *buffer = cc_gltf_follow(gltf, "buffers", cc_json_get(view, "buffer"), &index);
  if (!buffer || !cc_gltf_size(gltf, view, "byteOffset", false, &offset) ||
      !cc_gltf_size(gltf, view, "byteLength", true, &bytes->size) ||
      !cc_gltf_size(gltf, view, "byteStride", false, spacing)) {
    return false;
  }
  if (!read_buffer(gltf, buffer, index)) {
    return cc_gltf_blame(gltf, "buffers", index);
  }
  cc_bytes whole = gltf->buffers[index].bytes;
  if (offset > whole.size || bytes->size > whole.size - offset) {
    return cc_fail(gltf->error, "reaches past the %zu bytes of its buffer", whole.size);
  }
  bytes->data = whole.data + offset;
  return true;
}

bool cc_gltf_view(cc_gltf *gltf, const cc_json *owner, cc_bytes *bytes, size_t *spacing) {
  size_t index = 0;
  size_t offset = 0;
  const cc_json *view = cc_gltf_follow(gltf, "bufferViews", cc_json_get(owner, "bufferView"), &index);
  if (!view || !cc_gltf_size(gltf, owner, "byteOffset", false, &offset)) {
    return false;
  }
  if (!read_view(gltf, view, bytes, spacing)) {
    return cc_gltf_blame(gltf, "bufferViews", index);
  }
  if (offset > bytes->size) {
    return cc_fail(gltf->error, "starts past the %zu bytes of its buffer view", bytes->size);
  }
  *bytes = (cc_bytes){bytes->data + offset, bytes->size - offset};
  return true;
}
