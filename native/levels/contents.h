/* What a level file holds, as every reader gives it: meshes, and the nodes that place them. */
#ifndef CC_LEVELS_CONTENTS_H
#define CC_LEVELS_CONTENTS_H

#include "character_controller/traits.h"
#include "levels/mesh.h"

#define CC_NO_MESH SIZE_MAX

typedef struct cc_file_node {
  char *name;             /**< As the file has it, so it may repeat. NULL when it has none. */
  size_t number;          /**< In the file's list of nodes, or among an OBJ's objects. Its instances share it. */
  size_t mesh;            /**< A place in `meshes`, or CC_NO_MESH. */
  cc_placement placement; /**< In the file's own axes and units, with those of its parents applied. */
  cc_value *extras;       /**< From `cc_value_copy`, or NULL. */
} cc_file_node;

/** Zeroed, it is empty. It owns all that it points to. */
typedef struct cc_contents {
  cc_file_node *nodes; /**< In the order in which the scene is walked. */
  size_t node_count, node_capacity;
  cc_level_mesh *meshes; /**< Each in its own frame, with a place in `materials` for each triangle. */
  size_t mesh_count, mesh_capacity;
  char **materials; /**< No two are alike. */
  size_t material_count, material_capacity;
} cc_contents;

/** Reads the file at `path`, or `data` in its place unless that is NULL. May run on any thread. The caller frees the
 * contents, after a failure too. */
bool cc_contents_read(const char *path, const void *data, size_t size, cc_contents *contents, cc_error *error);

void cc_contents_free(cc_contents *contents);

#endif
