/* Checking, copying and comparing body definitions. */
#ifndef CC_WORLD_DEFINITION_H
#define CC_WORLD_DEFINITION_H

#include "character_controller/world.h"

/** Checks all that needs neither a world, a copy nor a built shape. */
bool cc_check_def(const cc_body_def *def, cc_error *error);

static inline bool cc_def_rolls_back(const cc_body_def *def) {
  return !def->character && (def->rollback == CC_NO_CHOICE ? def->motion != CC_MOTION_STATIC : def->rollback != 0);
}

/** The defaults, with the geometry, the materials and the scale of `def`. */
cc_body_def cc_def_geometry(const cc_body_def *def);

/** Gives `def` the geometry and the materials of `from`, and no list that such a shape does not read. */
void cc_def_set_geometry(cc_body_def *def, const cc_body_def *from);

/** A vertex of a hull or a mesh, and the vertex of one of a mesh's corners, which are counted three to a triangle. */
cc_vec3 cc_def_vertex(const cc_body_def *def, size_t number);
uint32_t cc_def_index(const cc_body_def *def, size_t corner);

/** The material of a triangle, counted from 0, or NULL. */
const char *cc_def_material(const cc_body_def *def, size_t triangle);

/** A copy that owns all that it points to, and holds its `shared`. A packed mesh is written out as lists. It checks
 * counts and names, so any `def` is safe. */
cc_body_def *cc_def_copy(const cc_body_def *def, cc_error *error);

/** A copy of such a copy, with `mesh`, which it does not own, in the place of its vertices and indices. */
cc_body_def *cc_def_copy_packed(const cc_body_def *def, const cc_packed_mesh *mesh, cc_error *error);

/** Frees either copy, or NULL. */
void cc_def_free(cc_body_def *def);

/** Whether two copies make the same body. Shared shapes must have been built, and count by what they hold. */
bool cc_def_equal(const cc_body_def *a, const cc_body_def *b);

#endif
