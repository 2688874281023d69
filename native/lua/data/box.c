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
  *box = (ccl_box){fitted ? fitted : bytes, size, size};
}

static int collect_box(lua_State *L) {
  ccl_fill_box(ccl_check_box(L, 1), NULL, 0);
  return 0;
}

ccl_box *ccl_new_box(lua_State *L) {
  ccl_box *box = lua_newuserdatauv(L, sizeof *box, 0);
  *box = (ccl_box){NULL, 0, 0};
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

/* A box may also hold rows of numbers. */
enum { COLUMNS = 4, ROW_BYTES = COLUMNS * sizeof(double), FEWEST_ROWS = 64 };

/* (box, rows, ...): keeps that many of its rows and adds one, in which what is no number is 0. Returns the new count.
 */
static int put_row(lua_State *L) {
  enum { BOX = 1, ROWS, NUMBERS };
  ccl_box *box = ccl_check_box(L, BOX);
  lua_Number rows = lua_tonumber(L, ROWS);
  if (!(rows >= 0 && rows * ROW_BYTES <= (lua_Number)box->size)) {
    ccl_refuse(L, ROWS, "rows", "", "no more than the box has");
  }
  size_t kept = (size_t)rows * ROW_BYTES;
  size_t added = kept + ROW_BYTES > box->capacity ? kept / 2 + (size_t)FEWEST_ROWS * ROW_BYTES : 0;
  if (added > 0) {
    unsigned char *grown = realloc(box->bytes, kept + added);
    if (!grown) {
      ccl_raise(L, "out of memory for a recording");
    }
    *box = (ccl_box){grown, kept, kept + added};
  }
  double row[COLUMNS];
  for (int i = 0; i < COLUMNS; i++) {
    row[i] = lua_tonumber(L, NUMBERS + i);
  }
  memcpy(box->bytes + kept, row, sizeof row);
  box->size = kept + ROW_BYTES;
  lua_pushinteger(L, (lua_Integer)rows + 1);
  if (added > 0) {
    ccl_charge_collector(L, (int)(added / 1024));
  }
  return 1;
}

/* (box, row): its numbers. The first row is 1. */
static int get_row(lua_State *L) {
  const ccl_box *box = ccl_check_box(L, 1);
  size_t rows = box->size / ROW_BYTES;
  if (!ccl_is_integer(L, 2, 1, (double)rows)) {
    ccl_refuse(L, 2, "row", "", "one that the box has");
  }
  double row[COLUMNS];
  memcpy(row, box->bytes + ((size_t)lua_tonumber(L, 2) - 1) * ROW_BYTES, sizeof row);
  for (int i = 0; i < COLUMNS; i++) {
    lua_pushnumber(L, isnan(row[i]) ? NAN : row[i]); /* LuaJIT keeps its other types in NaNs. */
  }
  return COLUMNS;
}

const luaL_Reg ccl_box_functions[] = {
    {"newBox", new_box}, {"unbox", unbox}, {"putRow", put_row}, {"getRow", get_row}, {NULL, NULL}};
