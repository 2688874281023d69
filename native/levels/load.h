/* A level file as one mesh, and what every use of a file shares. */
#ifndef CC_LEVELS_LOAD_H
#define CC_LEVELS_LOAD_H

#include "character_controller/levels.h"
#include "levels/contents.h"

/** Zeroed, it is empty. */
typedef struct cc_file_mesh {
  cc_contents contents; /**< Owns the names of the materials. */
  cc_level_mesh mesh;
} cc_file_mesh;

/** Reads every triangle, with +Y up and then scaled. An error lacks the path. The caller frees the result, after a
 * failure too. */
bool cc_file_mesh_read(const cc_level_file *file, cc_vec3 scale, cc_file_mesh *loaded, cc_error *error);

void cc_file_mesh_free(cc_file_mesh *loaded);

/** Points the geometry and the materials of `def` at a mesh, whose materials are places in `names`. */
void cc_def_use_mesh(cc_body_def *def, const cc_level_mesh *mesh, const char *const *names, size_t name_count);

/** The same for a whole file. Its scale is in its vertices, so `def` is left with none. */
bool cc_def_use_file(cc_body_def *def, const cc_file_mesh *loaded, cc_error *error);

/** Whether no triangle has lost its material to the limit. Plain triangles need not ask. */
bool cc_check_materials_kept(const cc_contents *contents, cc_error *error);

bool cc_check_level_file(const cc_level_file *file, cc_error *error);

/** Checks the metres to a unit of a file. */
bool cc_check_level_scale(double scale, cc_error *error);

/** Both put a name before the error's cause, and return false. */
bool cc_blame_file(const char *path, cc_error *error);
bool cc_blame_node(const char *name, cc_error *error);

#endif
