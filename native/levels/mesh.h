/* The growing triangle list that every reader fills. */
#ifndef CC_LEVELS_MESH_H
#define CC_LEVELS_MESH_H

#include "geometry/vector.h"
#include "world/error.h"

#define CC_MAX_LEVEL_VERTICES ((size_t)3 * CC_MAX_TRIANGLES)
#define CC_NO_MATERIAL UINT16_MAX

/** Zeroed, it is empty. */
typedef struct cc_level_mesh {
  cc_vec3 *vertices;
  uint32_t (*triangles)[3]; /**< 0-based */
  uint16_t *materials;      /**< For each triangle, a place in the file's materials, or CC_NO_MATERIAL. */
  size_t vertex_count, vertex_capacity;
  size_t triangle_count, triangle_capacity;
} cc_level_mesh;

/** An affine map. The basis may scale, shear and mirror. */
typedef struct cc_placement {
  cc_basis basis;
  cc_vec3 origin;
} cc_placement;

#define CC_UNMOVED ((cc_placement){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}})

static inline cc_vec3 cc_place(const cc_placement *placement, cc_vec3 point) {
  return cc_add(cc_rotate(&placement->basis, point), placement->origin);
}

/** The map that applies `inner` and then `outer`. */
cc_placement cc_compose_placements(const cc_placement *outer, const cc_placement *inner);

/** Whether it turns a surface inside out. */
bool cc_placement_mirrors(const cc_placement *placement);

/** `items` with room for `count` (1 or more) of `size` bytes. On NULL, `items` is still the caller's. */
void *cc_grow(void *items, size_t *capacity, size_t count, size_t size, cc_error *error);

/** Whether this many more vertices and triangles stay within the limits. */
bool cc_level_has_room(const cc_level_mesh *mesh, size_t vertices, size_t triangles, cc_error *error);

bool cc_level_add_vertex(cc_level_mesh *mesh, cc_vec3 vertex, cc_error *error);

/** Adds a vertex at its final position, which must be within the coordinate limit. */
bool cc_level_place_vertex(cc_level_mesh *mesh, const cc_placement *placement, cc_vec3 vertex, cc_error *error);

/** Adds a triangle without a material. */
bool cc_level_add_triangle(cc_level_mesh *mesh, uint32_t a, uint32_t b, uint32_t c, cc_error *error);

/** Gives the material to the triangles from `first` to the last. */
void cc_level_set_material(cc_level_mesh *mesh, size_t first, uint16_t material);

/** Adds a placed copy of `part`, with its materials. Its faces keep their outer side under a mirror. */
bool cc_level_add_copy(cc_level_mesh *mesh, const cc_level_mesh *part, const cc_placement *placement, cc_error *error);

/** Frees the mesh and leaves it empty. */
void cc_level_mesh_free(cc_level_mesh *mesh);

#endif
