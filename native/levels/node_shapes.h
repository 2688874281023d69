/* The shapes of a file's meshes. Each is built when a body first needs it. */
#ifndef CC_LEVELS_NODE_SHAPES_H
#define CC_LEVELS_NODE_SHAPES_H

#include "character_controller/shapes.h"
#include "levels/contents.h"
#include "world/traits.h"

/** A mesh as the nodes share it. It knows nothing of the rest of the file, so it only changes when the mesh does. */
typedef struct cc_distinct_mesh {
  const cc_level_mesh *mesh; /**< Its materials are places in `materials`. */
  const char **materials;
  size_t material_count;
  cc_vec3 reach; /**< How far the vertices are from the origin, on each axis. */
  bool has_area;
  cc_shared_shape *shape, *hull; /**< NULL until they are needed. */
} cc_distinct_mesh;

/** Zeroed, it is empty. */
typedef struct cc_distinct_meshes {
  cc_distinct_mesh *items; /**< No two are alike. */
  size_t count;
  size_t *places; /**< For each mesh of the file, that of its like in `items`. */
} cc_distinct_meshes;

/** Finds the distinct meshes of a file, which it turns by `upright` and whose materials it numbers anew. The caller
 * frees them before the contents, after a failure too. */
bool cc_distinct_meshes_gather(cc_contents *contents, const cc_placement *upright, cc_distinct_meshes *distinct,
                               cc_error *error);
void cc_distinct_meshes_free(cc_distinct_meshes *distinct);

/** One for a placed copy of `source`'s mesh, which borrows its materials. */
cc_distinct_mesh cc_distinct_mesh_of_copy(const cc_distinct_mesh *source, const cc_level_mesh *copy);
void cc_distinct_mesh_release_shapes(cc_distinct_mesh *one);

/** Gives `def` the mesh's shape, with those of the level's surfaces that it uses. `one` holds the shape. */
bool cc_distinct_mesh_give_mesh(cc_distinct_mesh *one, cc_traits level, cc_body_def *def, cc_error *error);

/** The same for its convex hull. A hull has no materials, so it gets the surface of the mesh's only one. */
bool cc_distinct_mesh_give_hull(cc_distinct_mesh *one, cc_traits level, cc_body_def *def, cc_error *error);

#endif
