/* Checking, copying and comparing body definitions. */
#ifndef CC_WORLD_DEFINITION_H
#define CC_WORLD_DEFINITION_H

#include "character_controller/world.h"

/** Checks all that needs neither a world nor a built shape. */
bool cc_check_def(const cc_body_def *def, cc_error *error);

/** A copy that owns all that it points to, and holds its `shared`. It checks counts and names, so any `def` is safe. */
cc_body_def *cc_def_copy(const cc_body_def *def, cc_error *error);

/** Frees such a copy, or NULL. */
void cc_def_free(cc_body_def *def);

/** Whether two copies make the same body. Shared shapes must have been built, and count by what they hold. */
bool cc_def_equal(const cc_body_def *a, const cc_body_def *b);

#endif
