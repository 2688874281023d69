/* A node's extras as the keys of its body. */
#ifndef CC_LEVELS_EXTRAS_H
#define CC_LEVELS_EXTRAS_H

#include "character_controller/world.h"

/** What a definition points to once the extras are in it. Zeroed, it is empty. */
typedef struct cc_extras {
  bool left_out;
  cc_surface surface;
  cc_volume volume;
  cc_material_surface *surfaces;
  cc_value user;
  cc_entry *entries; /**< Those of `user`. */
} cc_extras;

/** Puts `given`, a table from `cc_value_copy` or NULL, into `def`. The caller frees `extras`, after a failure too. */
bool cc_extras_apply(const cc_value *given, cc_body_def *def, cc_extras *extras, cc_error *error);

void cc_extras_free(cc_extras *extras);

#endif
