/* The inside of a level. */
#ifndef CC_LEVELS_LEVEL_H
#define CC_LEVELS_LEVEL_H

#include "character_controller/levels.h"

#define CC_NO_SLOT SIZE_MAX

typedef struct cc_level_body {
  cc_body_def *def; /**< From `cc_def_copy`. */
  size_t slot;      /**< Below `slot_count`, and the same for all that share a shape of the file. Or CC_NO_SLOT. */
  uint64_t serial;  /**< Of the body that was made from `def`, which may have been removed since. 0 for none. */
  cc_level_change change;
} cc_level_body;

struct cc_level {
  const cc_world *world; /**< The one that it is in, or NULL. */
  cc_level_body *bodies;
  size_t body_count, body_capacity, slot_count;
  cc_marker *markers; /**< It owns their names and data. */
  size_t marker_count, marker_capacity;
  char path[];
};

#endif
