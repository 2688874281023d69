/* Typed elements of a buffer: interleaved, quantised or sparse. They are read where they lie. */
#include "levels/gltf_document.h"

#include <string.h>

enum { STEPS_PER_ACCESSOR = 16 };

static bool read_component_type(cc_gltf *gltf, const cc_json *owner, size_t *type, size_t *size) {
  static const size_t sizes[] = {1, 1, 2, 2, 0, 4, 4};
  if (!cc_gltf_size(gltf, owner, "componentType", true, type)) {
    return false;
  }
  *size = *type >= CC_BYTE && *type <= CC_FLOAT ? sizes[*type - CC_BYTE] : 0;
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
      !locate(gltf, cc_json_get(sparse, "values"), count, size, &accessor->sparse_values, NULL) ||
      !cc_gltf_spend(gltf, count)) {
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

static bool read_layout(cc_gltf *gltf, const cc_json *entry, cc_accessor *accessor) {
  static const char *const types[] = {[1] = "SCALAR", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
  const char *type = cc_json_text(cc_json_get(entry, "type"));
  const cc_json *normalized = cc_json_get(entry, "normalized");
  if (strcmp(type, types[accessor->components]) != 0) {
    return cc_fail(gltf->error, "type: expected %s, got '%.20s'", types[accessor->components], type);
  }
  accessor->normalized = normalized && normalized->type == CC_JSON_BOOLEAN && normalized->boolean;
  return cc_gltf_spend(gltf, STEPS_PER_ACCESSOR) && cc_gltf_size(gltf, entry, "count", true, &accessor->count) &&
         read_component_type(gltf, entry, &accessor->component_type, &accessor->component_size);
}

static bool find_data(cc_gltf *gltf, const cc_json *entry, cc_draco_mesh *mesh, size_t id, cc_accessor *accessor) {
  size_t size = accessor->components * accessor->component_size;
  if (!mesh) {
    return !cc_json_get(entry, "bufferView") ||
           locate(gltf, entry, accessor->count, size, &accessor->data, &accessor->spacing);
  }
  accessor->count = cc_draco_vertex_count(mesh);
  accessor->spacing = size;
  accessor->data =
      cc_draco_attribute(mesh, id, (cc_component_type)accessor->component_type, accessor->components, gltf->error);
  return accessor->data != NULL;
}

bool cc_gltf_draco_accessor(cc_gltf *gltf, const cc_json *reference, size_t components, cc_draco_mesh *mesh, size_t id,
                            cc_accessor *accessor) {
  size_t index = 0;
  const cc_json *entry = cc_gltf_follow(gltf, "accessors", reference, &index);
  const cc_json *sparse = cc_json_get(entry, "sparse");
  *accessor = (cc_accessor){.components = components};
  if (!entry) {
    return false;
  }
  bool ok = read_layout(gltf, entry, accessor) && find_data(gltf, entry, mesh, id, accessor) &&
            (!sparse || open_sparse(gltf, sparse, accessor));
  return ok || cc_gltf_blame(gltf, "accessors", index);
}

bool cc_gltf_accessor(cc_gltf *gltf, const cc_json *reference, size_t components, cc_accessor *accessor) {
  return cc_gltf_draco_accessor(gltf, reference, components, NULL, 0, accessor);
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
  if (accessor->component_type == CC_FLOAT) {
    float real = 0;
    memcpy(&real, &bits, sizeof real);
    return real;
  }
  bool is_signed = accessor->component_type == CC_BYTE || accessor->component_type == CC_SHORT;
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
