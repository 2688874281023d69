/* A mesh's vertices and indices in as few bytes as lose nothing.
 *
 * Its triangles with area come first and those without last, each in the order in which they were given. */
#ifndef CC_GEOMETRY_PACKED_MESH_H
#define CC_GEOMETRY_PACKED_MESH_H

#include "geometry/packed_list.h"
#include "geometry/vector.h"

struct cc_packed_mesh {
  uint32_t vertex_count, kept_count, dropped_count;
  const float *floats;          /* The coordinates of its points, if a float holds each of them exactly, */
  const cc_vec3 *doubles;       /* or else these. */
  const cc_packed_list *points; /* Which of those points each vertex is. NULL unless many vertices share theirs. */
  const cc_packed_list *indices;
  const uint32_t *dropped; /* The given numbers of the triangles without area. */
};

/** What a mesh is packed from. `indices` has the kept triangles and then the dropped ones. */
typedef struct cc_mesh_lists {
  const cc_vec3 *vertices;
  const uint32_t *indices, *dropped;
  uint32_t vertex_count, kept_count, dropped_count;
} cc_mesh_lists;

/** One block, for `free`. NULL when memory ran out. */
cc_packed_mesh *cc_packed_mesh_new(const cc_mesh_lists *lists);

static inline cc_vec3 cc_packed_mesh_float_point(const cc_packed_mesh *mesh, size_t point) {
  const float *at = &mesh->floats[3 * point];
  return cc_vec(at[0], at[1], at[2]);
}

static inline cc_vec3 cc_packed_mesh_vertex(const cc_packed_mesh *mesh, size_t number) {
  CC_ASSERT(number < mesh->vertex_count);
  size_t point = mesh->points ? cc_packed_list_at(mesh->points, number) : number;
  return mesh->floats ? cc_packed_mesh_float_point(mesh, point) : mesh->doubles[point];
}

/** The vertex of a corner. Corners are counted three to a triangle. */
static inline uint32_t cc_packed_mesh_index(const cc_packed_mesh *mesh, size_t corner) {
  CC_ASSERT(corner / 3 < mesh->kept_count + mesh->dropped_count);
  return cc_packed_list_at(mesh->indices, corner);
}

/** The number that a kept triangle was given under, and the place of any triangle that was given. Both count from 0. */
uint32_t cc_packed_mesh_given_number(const cc_packed_mesh *mesh, uint32_t kept);
uint32_t cc_packed_mesh_place_of(const cc_packed_mesh *mesh, uint32_t given);

#endif
