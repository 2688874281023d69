/* Typed elements of a buffer: interleaved, quantised or sparse. They are read where they lie. */
#include "levels/gltf_document.h"

#include <string.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

static bool read_component_type(cc_gltf *gltf, const cc_json *owner, size_t *type, size_t *size) {
  static const size_t sizes[] = {1, 1, 2, 2, 0, 4, 4};
  if (!cc_gltf_size(gltf, owner, "componentType", true, type)) {
    return false;
  }
  *size = *type >= BYTE && *type <= FLOAT ? sizes[*type - BYTE] : 0;
  return *size > 0 || cc_fail(gltf->error, "unknown componentType %zu", *type);
}

/** Finds `count` elements of `size` bytes. They are packed if `spacing` is NULL. */
static bool locate(cc_gltf *gltf, const cc_json *owner, size_t count, size_t size, const char **data, size_t *spacing) {
  cc_bytes bytes = {0};
  size_t apart = 0;
  if (!cc_gltf_view(gltf, owner, &bytes, &apart)) {
    return false;
  }
  apart = spacing && apart ? apart : size;
  if (apart < size) {
    return cc_fail(gltf->error, "byteStride %zu is less than an element's %zu bytes", apart, size);
  }
  if (count > 0 && (uint64_t)(count - 1) * apart + size > bytes.size) {
    return cc_fail(gltf->error, "%zu elements reach past the %zu bytes of their buffer view", count, bytes.size);
  }
  if (spacing) {
    *spacing = apart;
  }
  *data = bytes.data;
  return true;
}

static size_t sparse_index(const cc_accessor *accessor, size_t entry) {
  return cc_little_endian(accessor->sparse_indices + entry * accessor->sparse_index_size, accessor->sparse_index_size);
}

static bool open_sparse(cc_gltf *gltf, const cc_json *sparse, cc_accessor *accessor) {
  const cc_json *indices = cc_json_get(sparse, "indices");
  size_t size = accessor->components * accessor->component_size;
  size_t type = 0;
  size_t count = 0;
  if (!cc_gltf_size(gltf, sparse, "count", true, &count) ||
      !read_component_type(gltf, indices, &type, &accessor->sparse_index_size) ||
      !locate(gltf, indices, count, accessor->sparse_index_size, &accessor->sparse_indices, NULL) ||
      !locate(gltf, cc_json_get(sparse, "values"), count, size, &accessor->sparse_values, NULL)) {
    return false;
  }
  accessor->sparse_count = count;
  for (size_t i = 0; i < count; i++) {
    size_t index = sparse_index(accessor, i);
    if (index >= accessor->count || (i > 0 && index <= sparse_index(accessor, i - 1))) {
      return cc_fail(gltf->error, "sparse index %zu is out of range or out of order", index);
    }
  }
  return true;
}

static bool open_accessor(cc_gltf *gltf, const cc_json *entry, cc_accessor *accessor) {
  static const char *const types[] = {"", "SCALAR", "VEC2", "VEC3", "VEC4"};
  const char *type = cc_json_text(cc_json_get(entry, "type"));
  const cc_json *normalized = cc_json_get(entry, "normalized");
  const cc_json *sparse = cc_json_get(entry, "sparse");
  if (strcmp(type, types[accessor->components]) != 0) {
    return cc_fail(gltf->error, "type: expected %s, got '%.20s'", types[accessor->components], type);
  }
  accessor->normalized = normalized && normalized->type == CC_JSON_BOOLEAN && normalized->number != 0;
  if (!cc_gltf_size(gltf, entry, "count", true, &accessor->count) ||
      !read_component_type(gltf, entry, &accessor->component_type, &accessor->component_size)) {
    return false;
  }
  size_t size = accessor->components * accessor->component_size;
  if ((cc_json_get(entry, "bufferView") || !sparse) &&
      !locate(gltf, entry, accessor->count, size, &accessor->data, &accessor->spacing)) {
    return false;
  }
  return !sparse || open_sparse(gltf, sparse, accessor);
}

bool cc_gltf_accessor(cc_gltf *gltf, const cc_json *reference, size_t components, cc_accessor *accessor) {
  size_t index = 0;
  const cc_json *entry = cc_gltf_follow(gltf, "accessors", reference, &index);
  *accessor = (cc_accessor){.components = components};
  return entry && (open_accessor(gltf, entry, accessor) || cc_gltf_blame(gltf, "accessors", index));
}

static const char *find_element(const cc_accessor *accessor, size_t index) {
  size_t low = 0;
  size_t high = accessor->sparse_count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    size_t found = sparse_index(accessor, middle);
    if (found == index) {
      return accessor->sparse_values + middle * accessor->components * accessor->component_size;
    }
    if (found < index) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return accessor->data ? accessor->data + index * accessor->spacing : NULL;
}

static double read_component(const cc_accessor *accessor, const char *bytes) {
  uint32_t bits = cc_little_endian(bytes, accessor->component_size);
  if (accessor->component_type == FLOAT) {
    float real = 0;
    memcpy(&real, &bits, sizeof real);
    return real;
  }
  bool is_signed = accessor->component_type == BYTE || accessor->component_type == SHORT;
  double span = (double)((uint64_t)1 << (8 * accessor->component_size));
  double largest = (is_signed ? span / 2 : span) - 1;
  double value = bits > largest ? bits - span : bits;
  return accessor->normalized ? cc_max(value / largest, -1) : value;
}

void cc_accessor_read(const cc_accessor *accessor, size_t index, double *values) {
  const char *element = find_element(accessor, index);
  for (size_t i = 0; i < accessor->components; i++) {
    values[i] = element ? read_component(accessor, element + i * accessor->component_size) : 0;
  }
}
