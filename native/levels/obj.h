/* The Wavefront OBJ reader. */
#ifndef CC_LEVELS_OBJ_H
#define CC_LEVELS_OBJ_H

#include "levels/contents.h"

/** Adds a node for each object of `text` that has faces, or for each such group where no `o` names an object. An error
 * names the line. */
bool cc_read_obj(const char *text, cc_contents *contents, cc_error *error);

#endif
