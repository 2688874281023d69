#include "lua/data/box.h"

#include <stdlib.h>
#include <string.h>

static const char BOX_TYPE[] = "characterController.Box";

ccl_box *ccl_to_box(lua_State *L, int index) {
  return luaL_testudata(L, index, BOX_TYPE);
}

ccl_box *ccl_check_box(lua_State *L, int index) {
  ccl_box *box = ccl_to_box(L, index);
  if (!box) {
    ccl_refuse(L, index, "box", "", "a box");
  }
  return box;
}

void ccl_fill_box(ccl_box *box, unsigned char *bytes, size_t size) {
  unsigned char *fitted = size > 0 ? realloc(bytes, size) : NULL;
  free(box->bytes);
  *box = (ccl_box){fitted ? fitted : bytes, size};
}

static int collect_box(lua_State *L) {
  ccl_fill_box(ccl_check_box(L, 1), NULL, 0);
  return 0;
}

ccl_box *ccl_new_box(lua_State *L) {
  ccl_box *box = lua_newuserdatauv(L, sizeof *box, 0);
  *box = (ccl_box){NULL, 0};
  if (luaL_newmetatable(L, BOX_TYPE)) {
    lua_pushcfunction(L, collect_box);
    lua_setfield(L, -2, "__gc");
  }
  lua_setmetatable(L, -2);
  return box;
}

static int new_box(lua_State *L) {
  ccl_new_box(L);
  return 1;
}

/* (box): its bytes. They go through a copy, since making a string may run a finalizer that fills the box anew. */
static int unbox(lua_State *L) {
  const ccl_box *box = ccl_check_box(L, 1);
  size_t size;
  char *copy;
  do {
    lua_settop(L, 1);
    size = box->size;
    copy = lua_newuserdatauv(L, size, 0);
  } while (size != box->size);
  if (size > 0) {
    memcpy(copy, box->bytes, size);
  }
  lua_pushlstring(L, copy, size);
  return 1;
}

const luaL_Reg ccl_box_functions[] = {{"newBox", new_box}, {"unbox", unbox}, {NULL, NULL}};
