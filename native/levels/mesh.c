#include "levels/mesh.h"

#include <stdlib.h>

cc_placement cc_compose_placements(const cc_placement *outer, const cc_placement *inner) {
  const cc_basis *basis = &outer->basis;
  return (cc_placement){
      {cc_rotate(basis, inner->basis.x), cc_rotate(basis, inner->basis.y), cc_rotate(basis, inner->basis.z)},
      cc_place(outer, inner->origin)};
}

bool cc_placement_mirrors(const cc_placement *placement) {
  const cc_basis *basis = &placement->basis;
  return cc_dot(cc_cross(basis->x, basis->y), basis->z) < 0;
}

void *cc_grow(void *items, size_t *capacity, size_t count, size_t size, cc_error *error) {
  if (count <= *capacity) {
    return items;
  }
  size_t wanted = count + count / 2;
  void *grown = wanted <= SIZE_MAX / size ? realloc(items, wanted * size) : NULL;
  if (!grown) {
    cc_fail(error, "out of memory");
    return NULL;
  }
  *capacity = wanted;
  return grown;
}

bool cc_level_has_room(const cc_level_mesh *mesh, size_t vertices, size_t triangles, cc_error *error) {
  if (triangles > CC_MAX_TRIANGLES - mesh->triangle_count) {
    return cc_fail(error, "more than the limit of %d triangles", CC_MAX_TRIANGLES);
  }
  if (vertices > CC_MAX_LEVEL_VERTICES - mesh->vertex_count) {
    return cc_fail(error, "more than the limit of %zu vertices", CC_MAX_LEVEL_VERTICES);
  }
  return true;
}

bool cc_level_add_vertex(cc_level_mesh *mesh, cc_vec3 vertex, cc_error *error) {
  if (!cc_level_has_room(mesh, 1, 0, error)) {
    return false;
  }
  cc_vec3 *vertices = cc_grow(mesh->vertices, &mesh->vertex_capacity, mesh->vertex_count + 1, sizeof vertex, error);
  if (!vertices) {
    return false;
  }
  mesh->vertices = vertices;
  vertices[mesh->vertex_count++] = vertex;
  return true;
}

bool cc_level_place_vertex(cc_level_mesh *mesh, const cc_placement *placement, cc_vec3 vertex, cc_error *error) {
  cc_vec3 placed = cc_place(placement, vertex);
  return cc_check_vector("vertex", placed, CC_MAX_COORDINATE, error) && cc_level_add_vertex(mesh, placed, error);
}

static bool grow_triangles(cc_level_mesh *mesh, size_t count, cc_error *error) {
  size_t capacity = mesh->triangle_capacity;
  uint16_t *materials = cc_grow(mesh->materials, &capacity, count, sizeof *materials, error);
  if (!materials) {
    return false;
  }
  mesh->materials = materials;
  void *triangles = cc_grow(mesh->triangles, &mesh->triangle_capacity, count, sizeof *mesh->triangles, error);
  if (!triangles) {
    return false;
  }
  mesh->triangles = triangles;
  return true;
}

bool cc_level_add_triangle(cc_level_mesh *mesh, uint32_t a, uint32_t b, uint32_t c, cc_error *error) {
  if (!cc_level_has_room(mesh, 0, 1, error) || !grow_triangles(mesh, mesh->triangle_count + 1, error)) {
    return false;
  }
  mesh->materials[mesh->triangle_count] = CC_NO_MATERIAL;
  uint32_t *triangle = mesh->triangles[mesh->triangle_count++];
  triangle[0] = a;
  triangle[1] = b;
  triangle[2] = c;
  return true;
}

void cc_level_set_material(cc_level_mesh *mesh, size_t first, uint16_t material) {
  for (size_t i = first; i < mesh->triangle_count; i++) {
    mesh->materials[i] = material;
  }
}

bool cc_level_add_copy(cc_level_mesh *mesh, const cc_level_mesh *part, const cc_placement *placement, cc_error *error) {
  bool mirrored = cc_placement_mirrors(placement);
  uint32_t first = (uint32_t)mesh->vertex_count;
  bool ok = cc_level_has_room(mesh, part->vertex_count, part->triangle_count, error);
  for (size_t i = 0; ok && i < part->vertex_count; i++) {
    ok = cc_level_place_vertex(mesh, placement, part->vertices[i], error);
  }
  for (size_t i = 0; ok && i < part->triangle_count; i++) {
    const uint32_t *corners = part->triangles[i];
    ok = cc_level_add_triangle(mesh, first + corners[0], first + corners[mirrored ? 2 : 1],
                               first + corners[mirrored ? 1 : 2], error);
    if (ok) {
      mesh->materials[mesh->triangle_count - 1] = part->materials[i];
    }
  }
  return ok;
}

void cc_level_mesh_free(cc_level_mesh *mesh) {
  free(mesh->vertices);
  free(mesh->triangles);
  free(mesh->materials);
  *mesh = (cc_level_mesh){0};
}
