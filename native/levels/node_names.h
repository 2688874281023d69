/* Names that tell a file's nodes apart, and that stay the same from one save to the next. */
#ifndef CC_LEVELS_NODE_NAMES_H
#define CC_LEVELS_NODE_NAMES_H

#include "levels/contents.h"

/** For each node, the number after the "#" in its name, or 0 for none. Nodes with a mesh are named apart from those
 * without. The caller frees the list. */
uint32_t *cc_number_namesakes(const cc_contents *contents, cc_error *error);

/** The node's name with its number, after `prefix`. The caller frees it. */
char *cc_node_name(const cc_file_node *node, const char *prefix, uint32_t number, cc_error *error);

/** Shortens a name that is too long for an id, in place. A hash of the whole keeps it apart from others. */
void cc_fit_id(char *name);

#endif
