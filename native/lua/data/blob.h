/* Bytes outside Lua's heap, which can be replaced with no garbage. A history keeps its past in these. */
#ifndef CCL_BLOB_H
#define CCL_BLOB_H

#include "lua/arguments.h"

typedef struct ccl_blob {
  unsigned char *bytes;
  size_t size, capacity;
} ccl_blob;

/** Pushes an empty one. */
ccl_blob *ccl_new_blob(lua_State *L);

/** NULL for any other value. */
ccl_blob *ccl_to_blob(lua_State *L, int index);

ccl_blob *ccl_check_blob(lua_State *L, int index);

/** The blob takes these bytes, which are from `malloc`, and frees those that it had. */
void ccl_fill_blob(ccl_blob *blob, unsigned char *bytes, size_t size);

#endif
