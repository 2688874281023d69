/* Flat Lua lists as C arrays. Each array is a userdata left on the stack. */
#ifndef CCL_LISTS_H
#define CCL_LISTS_H

#include "lua/arguments.h"

/** The length of a list, which must be a multiple of `width` and at most `limit`. */
size_t ccl_check_length(lua_State *L, int index, const char *name, size_t width, size_t limit);

/** Refuses the value on top of the stack as element `number` of the list `name`. */
CCL_RAISES void ccl_refuse_element(lua_State *L, const char *name, size_t number, const char *wanted);

/** Reads `length` finite numbers. */
double *ccl_check_numbers(lua_State *L, int index, const char *name, size_t length);

/** Reads `length` numbers from 1 to `vertex_count`, and makes them count from 0. */
uint32_t *ccl_check_indices(lua_State *L, int index, const char *name, size_t length, size_t vertex_count);

/** The other way: each pushes a new list. */
void ccl_push_numbers(lua_State *L, const double *numbers, size_t length);
void ccl_push_indices(lua_State *L, const uint32_t *indices, size_t length);

#endif
