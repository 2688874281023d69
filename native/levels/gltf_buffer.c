/* From references and URIs to checked ranges of bytes. */
#include "levels/gltf_document.h"

#include "levels/meshopt.h"

#include <b64/cdecode.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_STEPS = 200000000, MAX_VIEW_PADDING = 3 };

bool cc_gltf_blame(cc_gltf *gltf, const char *list, size_t index) {
  return cc_blame(gltf->error, "%s[%zu]: ", list, index);
}

bool cc_gltf_spend(cc_gltf *gltf, uint64_t steps) {
  gltf->steps += steps;
  return gltf->steps <= MAX_STEPS ||
         cc_fail(gltf->error, "more than the limit of %d steps to read and pose the meshes", MAX_STEPS);
}

static bool read_size(cc_gltf *gltf, const cc_json *json, const char *name, size_t *value) {
  double number = cc_json_number(json);
  if (number != floor(number)) {
    return cc_fail(gltf->error, "%s: expected a whole number, got %s", name, json ? "something else" : "nothing");
  }
  if (!cc_check_range(name, number, 0, UINT32_MAX, gltf->error)) {
    return false;
  }
  *value = (size_t)number;
  return true;
}

bool cc_gltf_size(cc_gltf *gltf, const cc_json *object, const char *key, bool required, size_t *value) {
  const cc_json *member = cc_json_get(object, key);
  return (!member && !required) || read_size(gltf, member, key, value);
}

const cc_json *cc_gltf_follow(cc_gltf *gltf, const char *list, const cc_json *reference, size_t *index) {
  if (!read_size(gltf, reference, list, index)) {
    cc_blame(gltf->error, "index into ");
    return NULL;
  }
  const cc_json *entry = cc_json_at(cc_json_get(gltf->root, list), *index);
  if (!entry || entry->type != CC_JSON_OBJECT) {
    cc_fail(gltf->error, "%s[%zu] does not exist", list, *index);
    return NULL;
  }
  return entry;
}

/** Decodes in place. libb64 passes over what is no digit, which would shift all that follows. */
static bool decode_data_uri(char *uri, cc_bytes *bytes, cc_error *error) {
  const char *marker = strstr(uri, ";base64,");
  if (!marker) {
    return cc_fail(error, "expected a data URI in base64");
  }
  const char *digits = marker + strlen(";base64,");
  size_t length = strspn(digits, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
  if (digits[length] != '\0' && digits[length] != '=') {
    return cc_fail(error, "the data URI is not valid base64");
  }
  base64_decodestate state;
  base64_init_decodestate(&state);
  *bytes = (cc_bytes){uri, (size_t)base64_decode_block(digits, (int)length, uri, &state)};
  return true;
}

void cc_gltf_fetch_buffers(cc_gltf *gltf) {
  const cc_json *buffers = cc_json_get(gltf->root, "buffers");
  for (size_t i = 0; i < cc_json_length(buffers); i++) {
    const cc_json *uri = cc_json_get(cc_json_at(buffers, i), "uri");
    char *path = uri && uri->type == CC_JSON_STRING ? cc_gltf_path_of(gltf, uri->string) : NULL;
    if (path) {
      cc_fetch_file(&gltf->contents->source.reader, path, &gltf->spare_file_bytes, gltf->contents->wanted_files);
    }
    free(path);
  }
}

static bool read_buffer_file(cc_gltf *gltf, const char *uri, cc_gltf_buffer *buffer) {
  char *path = cc_gltf_path_of(gltf, uri);
  if (!path) {
    return false;
  }
  cc_contents_announce_file(gltf->contents, path);
  bool ok = cc_read_file(&gltf->contents->source, path, gltf->spare_file_bytes, &buffer->bytes, gltf->error);
  free(path);
  buffer->owned = buffer->bytes.data;
  gltf->spare_file_bytes -= ok ? buffer->bytes.size : 0;
  return ok || cc_blame(gltf->error, "%.200s: ", uri);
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

/** `range` is a buffer view, or the extension that holds its compressed form. */
static bool read_range(cc_gltf *gltf, const cc_json *range, cc_bytes *bytes) {
  size_t index = 0;
  size_t offset = 0;
  const cc_json *buffer = cc_gltf_follow(gltf, "buffers", cc_json_get(range, "buffer"), &index);
  if (!buffer || !cc_gltf_size(gltf, range, "byteOffset", false, &offset) ||
      !cc_gltf_size(gltf, range, "byteLength", true, &bytes->size)) {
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

static bool decode_view(cc_gltf *gltf, const cc_json *view, const cc_meshopt_stream *stream, cc_gltf_buffer *decoded) {
  size_t length = 0;
  uint64_t size = (uint64_t)stream->count * stream->element_size;
  if (!cc_gltf_size(gltf, view, "byteLength", true, &length)) {
    return false;
  }
  if (size > gltf->spare_decoded_bytes) {
    return cc_fail(gltf->error, "more than the limit of 1 GiB of decoded data");
  }
  if (size > length || length - size > MAX_VIEW_PADDING) {
    return cc_fail(gltf->error, "%zu meshopt elements of %zu bytes do not make its byteLength of %zu", stream->count,
                   stream->element_size, length);
  }
  gltf->spare_decoded_bytes -= (size_t)size;
  decoded->owned = calloc(length + 1, 1);
  decoded->bytes = (cc_bytes){decoded->owned, length};
  return decoded->owned ? cc_meshopt_decode(stream, decoded->owned, gltf->error)
                        : cc_fail(gltf->error, "out of memory");
}

/** Whether the buffer that a compressed view names holds its plain bytes too. */
static bool has_fallback(const cc_gltf *gltf, const cc_json *view) {
  size_t index = 0;
  cc_gltf quiet = {.root = gltf->root};
  const cc_json *buffer = cc_gltf_follow(&quiet, "buffers", cc_json_get(view, "buffer"), &index);
  return cc_json_get(buffer, "uri") || (buffer && index == 0 && gltf->binary.data);
}

static bool read_compressed_view(cc_gltf *gltf, const cc_json *view, const cc_json *extension,
                                 cc_gltf_buffer *decoded) {
  cc_meshopt_stream stream = {.mode = cc_json_text(cc_json_get(extension, "mode")),
                              .filter = cc_json_text(cc_json_get(extension, "filter"))};
  if (!read_range(gltf, extension, &stream.bytes)) {
    return false;
  }
  if (!cc_meshopt_is_supported(&stream, gltf->error)) {
    return has_fallback(gltf, view) && read_range(gltf, view, &decoded->bytes);
  }
  return cc_gltf_size(gltf, extension, "count", true, &stream.count) &&
         cc_gltf_size(gltf, extension, "byteStride", true, &stream.element_size) &&
         decode_view(gltf, view, &stream, decoded);
}

static bool read_view(cc_gltf *gltf, const cc_json *view, size_t index, cc_bytes *bytes) {
  const cc_json *extension = cc_gltf_extension(view, "EXT_meshopt_compression");
  extension = extension ? extension : cc_gltf_extension(view, "KHR_meshopt_compression");
  if (!extension) {
    return read_range(gltf, view, bytes);
  }
  cc_gltf_buffer *decoded = &gltf->decoded_views[index];
  bool ok = decoded->bytes.data || read_compressed_view(gltf, view, extension, decoded);
  *bytes = decoded->bytes;
  return ok;
}

bool cc_gltf_view(cc_gltf *gltf, const cc_json *owner, cc_bytes *bytes, size_t *spacing) {
  size_t index = 0;
  size_t offset = 0;
  const cc_json *view = cc_gltf_follow(gltf, "bufferViews", cc_json_get(owner, "bufferView"), &index);
  if (!view || !cc_gltf_size(gltf, owner, "byteOffset", false, &offset)) {
    return false;
  }
  if (!cc_gltf_size(gltf, view, "byteStride", false, spacing) || !read_view(gltf, view, index, bytes)) {
    return cc_gltf_blame(gltf, "bufferViews", index);
  }
  if (offset > bytes->size) {
    return cc_fail(gltf->error, "starts past the %zu bytes of its buffer view", bytes->size);
  }
  *bytes = (cc_bytes){bytes->data + offset, bytes->size - offset};
  return true;
}
