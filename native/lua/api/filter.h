/* Which bodies a call sees. A filter is read with the other arguments, and bound to bodies after them all. */
#ifndef CCL_FILTER_H
#define CCL_FILTER_H

#include "lua/api/world.h"

typedef struct ccl_filter {
  cc_filter bound;
  const char *name; /* Of the table that it was read from. */
  bool has_group, has_mask;
  int ignore_index;    /* Where the set of ids is on the stack, or 0. */
  const char *self_id; /* May be NULL. */
  size_t self_id_length;
  const cc_body *few_ignored[32]; /* Spares the usual set an allocation. */
} ccl_filter;

/** Reads `group`, `mask` and `ignore` of a config, which may be NULL, and the id of the caller's body, whose index may
 * be 0 for none. Leaves values on the stack. */
void ccl_check_config_filter(lua_State *L, const ccl_record *config, int self_id, ccl_filter *filter);

/** Reads a query's optional filter table. Leaves values on the stack. */
void ccl_check_query_filter(lua_State *L, int index, ccl_filter *filter);

/** Completes `filter->bound` and returns the open world. Both are good until Lua next runs or allocates. */
const cc_world *ccl_bind_filter(lua_State *L, const ccl_world *handle, ccl_filter *filter);

#endif
