#include "lua/data/blob.h"

#include <stdlib.h>
#include <string.h>

static const char BLOB_TYPE[] = "characterController.Blob";

ccl_blob *ccl_to_blob(lua_State *L, int index) {
  return luaL_testudata(L, index, BLOB_TYPE);
}

ccl_blob *ccl_check_blob(lua_State *L, int index) {
  ccl_blob *blob = ccl_to_blob(L, index);
  if (!blob) {
    ccl_refuse(L, index, "blob", "", "a blob");
  }
  return blob;
}

void ccl_fill_blob(ccl_blob *blob, unsigned char *bytes, size_t size) {
  unsigned char *fitted = size > 0 ? realloc(bytes, size) : NULL;
  free(blob->bytes);
  *blob = (ccl_blob){fitted ? fitted : bytes, size, size};
}

static int collect_blob(lua_State *L) {
  ccl_fill_blob(ccl_check_blob(L, 1), NULL, 0);
  return 0;
}

ccl_blob *ccl_new_blob(lua_State *L) {
  ccl_blob *blob = lua_newuserdatauv(L, sizeof *blob, 0);
  *blob = (ccl_blob){NULL, 0, 0};
  if (luaL_newmetatable(L, BLOB_TYPE)) {
    lua_pushcfunction(L, collect_blob);
    lua_setfield(L, -2, "__gc");
  }
  lua_setmetatable(L, -2);
  return blob;
}

static int new_blob(lua_State *L) {
  ccl_new_blob(L);
  return 1;
}

/* (blob): its bytes. They go through a copy, since making a string may run a finalizer that fills the blob anew. */
static int bytes_of(lua_State *L) {
  const ccl_blob *blob = ccl_check_blob(L, 1);
  size_t size;
  char *copy;
  do {
    lua_settop(L, 1);
    size = blob->size;
    copy = lua_newuserdatauv(L, size, 0);
  } while (size != blob->size);
  if (size > 0) {
    memcpy(copy, blob->bytes, size);
  }
  lua_pushlstring(L, copy, size);
  return 1;
}

/* A blob may also hold rows of numbers. */
enum { COLUMNS = 4, ROW_BYTES = COLUMNS * sizeof(double), FEWEST_ROWS = 64 };

/* (blob, rows, ...): keeps that many of its rows and adds one, in which what is no number is 0. Returns the new count.
 */
static int put_row(lua_State *L) {
  enum { BLOB = 1, ROWS, NUMBERS };
  ccl_blob *blob = ccl_check_blob(L, BLOB);
  lua_Number rows = lua_tonumber(L, ROWS);
  if (!(rows >= 0 && rows * ROW_BYTES <= (lua_Number)blob->size)) {
    ccl_refuse(L, ROWS, "rows", "", "no more than the blob has");
  }
  size_t kept = (size_t)rows * ROW_BYTES;
  size_t added = kept + ROW_BYTES > blob->capacity ? kept / 2 + (size_t)FEWEST_ROWS * ROW_BYTES : 0;
  if (added > 0) {
    unsigned char *grown = realloc(blob->bytes, kept + added);
    if (!grown) {
      ccl_raise(L, "out of memory for a recording");
    }
    *blob = (ccl_blob){grown, kept, kept + added};
  }
  double row[COLUMNS];
  for (int i = 0; i < COLUMNS; i++) {
    row[i] = lua_tonumber(L, NUMBERS + i);
  }
  memcpy(blob->bytes + kept, row, sizeof row);
  blob->size = kept + ROW_BYTES;
  lua_pushinteger(L, (lua_Integer)rows + 1);
  if (added > 0) {
    ccl_charge_collector(L, (int)(added / 1024));
  }
  return 1;
}

/* (blob, row): its numbers. The first row is 1. */
static int get_row(lua_State *L) {
  const ccl_blob *blob = ccl_check_blob(L, 1);
  size_t rows = blob->size / ROW_BYTES;
  if (!ccl_is_integer(L, 2, 1, (double)rows)) {
    ccl_refuse(L, 2, "row", "", "one that the blob has");
  }
  double row[COLUMNS];
  memcpy(row, blob->bytes + ((size_t)lua_tonumber(L, 2) - 1) * ROW_BYTES, sizeof row);
  for (int i = 0; i < COLUMNS; i++) {
    lua_pushnumber(L, isnan(row[i]) ? NAN : row[i]); /* LuaJIT keeps its other types in NaNs. */
  }
  return COLUMNS;
}

const luaL_Reg ccl_blob_functions[] = {
    {"newBlob", new_blob}, {"bytesOf", bytes_of}, {"putRow", put_row}, {"getRow", get_row}, {NULL, NULL}};
