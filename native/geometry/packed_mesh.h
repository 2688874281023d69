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
  /* Three to a triangle. Where triangles come in no order, neighbours in that list are far apart, but the corners of
   * one still are not. It then has the first corners alone, and `steps` leads from each to the other two. */
  const cc_packed_list *indices, *steps;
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

/** A step is a difference plus this, to as many bits as a list holds. */
enum { CC_NO_STEP = 1 << (CC_PACKED_BITS - 1), CC_STEP_MASK = (1 << CC_PACKED_BITS) - 1 };

static inline uint32_t cc_packed_mesh_point(const cc_packed_mesh *mesh, uint32_t vertex) {
  CC_ASSERT(vertex < mesh->vertex_count);
  return mesh->points ? cc_packed_list_at(mesh->points, vertex) : vertex;
}

static inline cc_vec3 cc_packed_mesh_vertex(const cc_packed_mesh *mesh, size_t number) {
  size_t point = cc_packed_mesh_point(mesh, (uint32_t)number);
  return mesh->floats ? cc_vec_of_floats(&mesh->floats[3 * point]) : mesh->doubles[point];
}

/** The vertices of a triangle's corners. */
static CC_ALWAYS_INLINE void cc_packed_mesh_triangle(const cc_packed_mesh *mesh, uint32_t triangle,
                                                     uint32_t vertices[3]) {
  CC_ASSERT(triangle < mesh->kept_count + mesh->dropped_count);
  if (CC_USUALLY(!mesh->steps)) {
    cc_packed_read(cc_packed_list_row(mesh->indices, triangle, 3), 0, 3, vertices);
    return;
  }
  uint32_t steps[2];
  cc_packed_read(cc_packed_list_row(mesh->steps, triangle, 2), 0, 2, steps);
  vertices[0] = cc_packed_list_at(mesh->indices, triangle);
  vertices[1] = (vertices[0] + steps[0] - CC_NO_STEP) & CC_STEP_MASK;
  vertices[2] = (vertices[0] + steps[1] - CC_NO_STEP) & CC_STEP_MASK;
}

/** The vertex of a corner. Corners are counted three to a triangle. */
static inline uint32_t cc_packed_mesh_index(const cc_packed_mesh *mesh, size_t corner) {
  uint32_t vertices[3];
  cc_packed_mesh_triangle(mesh, (uint32_t)(corner / 3), vertices);
  return vertices[corner % 3];
}

/** The number that a kept triangle was given under, and the place of any triangle that was given. Both count from 0. */
uint32_t cc_packed_mesh_given_number(const cc_packed_mesh *mesh, uint32_t kept);
uint32_t cc_packed_mesh_place_of(const cc_packed_mesh *mesh, uint32_t given);

#endif
