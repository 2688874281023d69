/* Bytes outside Lua's heap, which can be replaced with no garbage. A history keeps its past in these. */
#ifndef CCL_BOX_H
#define CCL_BOX_H

#include "lua/arguments.h"

typedef struct ccl_box {
  unsigned char *bytes;
  size_t size, capacity;
} ccl_box;

/** Pushes an empty one. */
ccl_box *ccl_new_box(lua_State *L);

/** NULL for any other value. */
ccl_box *ccl_to_box(lua_State *L, int index);

ccl_box *ccl_check_box(lua_State *L, int index);

/** The box takes these bytes, which are from `malloc`, and frees those that it had. */
void ccl_fill_box(ccl_box *box, unsigned char *bytes, size_t size);

#endif
