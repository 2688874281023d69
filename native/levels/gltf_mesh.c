/* The triangles of a glTF mesh: lists, strips and fans. */
#include "levels/draco.h"
#include "levels/gltf_document.h"

#include <string.h>

enum { TRIANGLES = 4, STRIP, FAN };

typedef struct primitive {
  cc_accessor positions, indices;
  bool indexed;
  size_t mode;
  uint32_t first_serial, first_vertex;
} primitive;

static bool reserve_serials(cc_gltf *gltf, size_t count) {
  size_t had = gltf->serial_capacity;
  uint32_t *serials = cc_grow(gltf->serials, &gltf->serial_capacity, count + 1, sizeof *serials, gltf->error);
  if (!serials) {
    return false;
  }
  memset(serials + had, 0, (gltf->serial_capacity - had) * sizeof *serials);
  gltf->serials = serials;
  return true;
}

/** Adds a vertex on its first use only: many primitives may each use a little of one large accessor. */
static bool read_corner(cc_gltf *gltf, const primitive *part, size_t corner, cc_level_mesh *mesh, uint32_t *vertex) {
  double index = (double)corner;
  if (part->indexed) {
    cc_accessor_read(&part->indices, corner, &index);
  }
  if (!(index >= 0 && index < (double)part->positions.count && index == floor(index))) {
    return cc_fail(gltf->error, "vertex index %.10g is out of range: there are %zu vertices", index,
                   part->positions.count);
  }
  uint32_t *serial = &gltf->serials[(size_t)index];
  if (*serial < part->first_serial) {
    double xyz[3] = {0};
    cc_accessor_read(&part->positions, (size_t)index, xyz);
    if (!cc_level_add_vertex(mesh, cc_vec(xyz[0], xyz[1], xyz[2]), gltf->error)) {
      return false;
    }
    *serial = ++gltf->serial;
  }
  *vertex = part->first_vertex + (*serial - part->first_serial);
  return true;
}

static size_t corner_of(size_t mode, size_t triangle, size_t corner) {
  if (mode == TRIANGLES) {
    return 3 * triangle + corner;
  }
  if (mode == FAN) {
    return corner == 0 ? 0 : triangle + corner;
  }
  return triangle + (triangle % 2 == 1 && corner > 0 ? 3 - corner : corner);
}

static bool read_triangles(cc_gltf *gltf, const primitive *part, cc_level_mesh *mesh) {
  size_t corners = part->indexed ? part->indices.count : part->positions.count;
  size_t count = part->mode == TRIANGLES || corners < 3 ? corners / 3 : corners - 2;
  if (part->mode == TRIANGLES && corners % 3 != 0) {
    return cc_fail(gltf->error, "expected a multiple of 3 corners, got %zu", corners);
  }
  bool ok = cc_level_has_room(mesh, part->positions.count, count, gltf->error) &&
            reserve_serials(gltf, part->positions.count);
  for (size_t i = 0; ok && i < count; i++) {
    uint32_t vertices[3] = {0};
    for (size_t k = 0; ok && k < 3; k++) {
      ok = read_corner(gltf, part, corner_of(part->mode, i, k), mesh, &vertices[k]);
    }
    ok = ok && cc_level_add_triangle(mesh, vertices[0], vertices[1], vertices[2], gltf->error);
  }
  return ok;
}

static bool read_count(cc_gltf *gltf, const cc_json *reference, size_t *count) {
  size_t index = 0;
  const cc_json *accessor = cc_gltf_follow(gltf, "accessors", reference, &index);
  return accessor && (cc_gltf_size(gltf, accessor, "count", true, count) || cc_gltf_blame(gltf, "accessors", index));
}

static bool read_compressed(cc_gltf *gltf, const cc_json *entry, const cc_json *extension, cc_level_mesh *mesh) {
  cc_draco_stream stream = {0};
  size_t spacing = 0;
  return cc_gltf_view(gltf, extension, &stream.bytes, &spacing) &&
         cc_gltf_size(gltf, cc_json_get(extension, "attributes"), "POSITION", true, &stream.attribute) &&
         read_count(gltf, cc_json_get(cc_json_get(entry, "attributes"), "POSITION"), &stream.vertex_count) &&
         read_count(gltf, cc_json_get(entry, "indices"), &stream.index_count) &&
         cc_read_draco(&stream, mesh, gltf->error);
}

static bool read_primitive(cc_gltf *gltf, const cc_json *entry, cc_level_mesh *mesh) {
  const cc_json *positions = cc_json_get(cc_json_get(entry, "attributes"), "POSITION");
  const cc_json *indices = cc_json_get(entry, "indices");
  const cc_json *draco = cc_gltf_extension(entry, "KHR_draco_mesh_compression");
  primitive part = {.indexed = indices != NULL,
                    .mode = TRIANGLES,
                    .first_serial = gltf->serial + 1,
                    .first_vertex = (uint32_t)mesh->vertex_count};
  if (!cc_gltf_size(gltf, entry, "mode", false, &part.mode) ||
      !cc_check_range("mode", (double)part.mode, 0, FAN, gltf->error)) {
    return false;
  }
  if (part.mode < TRIANGLES || !positions) {
    return true;
  }
  if (draco) {
    return read_compressed(gltf, entry, draco, mesh);
  }
  return cc_gltf_accessor(gltf, positions, 3, &part.positions) &&
         (!indices || cc_gltf_accessor(gltf, indices, 1, &part.indices)) && read_triangles(gltf, &part, mesh);
}

bool cc_gltf_read_mesh(cc_gltf *gltf, const cc_json *entry, cc_level_mesh *mesh) {
  const cc_json *primitives = cc_json_get(entry, "primitives");
  for (size_t i = 0; i < cc_json_length(primitives); i++) {
    if (!read_primitive(gltf, cc_json_at(primitives, i), mesh)) {
      return cc_gltf_blame(gltf, "primitives", i);
    }
  }
  return true;
}
