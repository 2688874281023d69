/* Plain data as bytes. Snapshots and recordings are stored like this, so the format never changes.
 *
 * A value is a tag and then: for an integer a zigzag varint; for a double 8 bytes, lowest first; for a string its
 * length and bytes; for a table the counts of its items (keys 1 to n) and of its other entries, then the items, then
 * each key and value, in the order of the keys' bytes. Lengths and counts are varints, 7 bits a byte, lowest first. */
#ifndef CCL_CODEC_H
#define CCL_CODEC_H

#include <string.h>

#include "lua/arguments.h"
#include "world/bytes.h"

enum { CCL_TAG_NIL, CCL_TAG_FALSE, CCL_TAG_TRUE, CCL_TAG_INTEGER, CCL_TAG_DOUBLE, CCL_TAG_STRING, CCL_TAG_TABLE };
enum { CCL_CODEC_DEPTH = 64, CCL_CODEC_MEBIBYTES = 64, CCL_CODEC_BYTES = CCL_CODEC_MEBIBYTES << 20 };

/** No encoded key is the start of another, so the shorter length is enough to tell two apart. */
static inline int ccl_compare_keys(const unsigned char *a, size_t a_size, const unsigned char *b, size_t b_size) {
  return memcmp(a, b, a_size < b_size ? a_size : b_size);
}

/** (value, name, keepFloats): the bytes, or nil and a message. */
int ccl_encode(lua_State *L);

/** (blob, value, name): fills the blob with them, keeping floats. Returns their number, or nil and a message. */
int ccl_encode_into(lua_State *L);

#endif
