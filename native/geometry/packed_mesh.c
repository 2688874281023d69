#include "geometry/packed_mesh.h"

#include <stdlib.h>
#include <string.h>

static bool are_floats(const double *coordinates, size_t count) {
  size_t i = 0;
  while (i < count && (float)coordinates[i] == coordinates[i]) {
    i++;
  }
  return i == count;
}

static const float *write_floats(float *floats, const double *coordinates, size_t count) {
  for (size_t i = 0; i < count; i++) {
    floats[i] = (float)coordinates[i];
  }
  return floats;
}

cc_packed_mesh *cc_packed_mesh_new(const cc_mesh_lists *lists) {
  const double *coordinates = (const double *)lists->vertices;
  size_t coordinate_count = 3 * (size_t)lists->vertex_count;
  size_t index_count = 3 * ((size_t)lists->kept_count + lists->dropped_count);
  bool narrow = are_floats(coordinates, coordinate_count);
  size_t vertex_bytes = coordinate_count * (narrow ? sizeof(float) : sizeof(double));
  size_t dropped_bytes = lists->dropped_count * sizeof *lists->dropped;
  size_t head_bytes = (sizeof(cc_packed_mesh) + sizeof(double) - 1) / sizeof(double) * sizeof(double);
  cc_packed_mesh *mesh =
      malloc(head_bytes + vertex_bytes + dropped_bytes + cc_packed_list_write(NULL, lists->indices, index_count));
  if (!mesh) {
    return NULL;
  }
  void *vertices = (char *)mesh + head_bytes;
  void *dropped = (char *)vertices + vertex_bytes;
  void *indices = (char *)dropped + dropped_bytes;
  cc_packed_list_write(indices, lists->indices, index_count);
  *mesh = (cc_packed_mesh){.vertex_count = lists->vertex_count,
                           .kept_count = lists->kept_count,
                           .dropped_count = lists->dropped_count,
                           .floats = narrow ? write_floats(vertices, coordinates, coordinate_count) : NULL,
                           .doubles = narrow ? NULL : memcpy(vertices, coordinates, vertex_bytes),
                           .indices = indices,
                           .dropped = dropped_bytes > 0 ? memcpy(dropped, lists->dropped, dropped_bytes) : NULL};
  return mesh;
}

/* How many dropped triangles were given before one, which is named by its given number or by its place among the kept.
 */
static uint32_t dropped_before(const cc_packed_mesh *mesh, uint32_t number, bool among_kept) {
  uint32_t low = 0;
  for (uint32_t high = mesh->dropped_count; low < high;) {
    uint32_t middle = (low + high) / 2;
    if (among_kept ? mesh->dropped[middle] - middle <= number : mesh->dropped[middle] < number) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

uint32_t cc_packed_mesh_given_number(const cc_packed_mesh *mesh, uint32_t kept) {
  return kept + dropped_before(mesh, kept, true);
}

uint32_t cc_packed_mesh_place_of(const cc_packed_mesh *mesh, uint32_t given) {
  uint32_t before = dropped_before(mesh, given, false);
  bool is_dropped = before < mesh->dropped_count && mesh->dropped[before] == given;
  return is_dropped ? mesh->kept_count + before : given - before;
}
