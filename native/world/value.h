/* Copying and comparing the game's plain data. */
#ifndef CC_WORLD_VALUE_H
#define CC_WORLD_VALUE_H

#include "character_controller/traits.h"

/** A checked copy in one block, for `free`, with each table in the order of its keys. Errors call it `user`. */
cc_value *cc_value_copy(const cc_value *value, cc_error *error);

/** The bytes that such a copy takes. */
size_t cc_value_size(const cc_value *copy);

/** Whether a table in such a copy has this key, without looking at each of its entries. */
bool cc_value_has_key(const cc_value *table, const cc_value *key);

/** Whether two such copies, either of which may be NULL, hold the same. */
bool cc_value_equal(const cc_value *a, const cc_value *b);

#endif
