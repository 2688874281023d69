/* Where a Lua table lies in memory. The API tells only of its head, so the rest goes by the layout of Lua 5.4. The
 * answers are for prefetching alone: under another layout they are useless, and harmless. */
#ifndef CCL_TABLE_MEMORY_H
#define CCL_TABLE_MEMORY_H

#include <stdbool.h>
#include <string.h>

#include "compat.h"

typedef struct ccl_block {
  const void *start;
  size_t size;
} ccl_block;

/** The start of a table, as far as reading a field looks. */
typedef struct ccl_table_head {
  const void *next_object;
  unsigned char tags[3];
  unsigned char log_slots;
  unsigned int array_limit;
  const void *array, *slots;
} ccl_table_head;

enum { CCL_SLOT_BYTES = 24, CCL_MOST_LOG_SLOTS = 16 };

/** For the table at `index`. */
static inline ccl_block ccl_table_head_block(lua_State *L, int index) {
  return (ccl_block){lua_topointer(L, index), sizeof(ccl_table_head)};
}

/** The keys and values of the table at `index`, but for its array. They move when it outgrows them. Empty in
 * any other Lua. */
static inline ccl_block ccl_table_slots_block(lua_State *L, int index) {
  ccl_table_head head = {0};
  if (LUA_VERSION_NUM == 504) {
    memcpy(&head, lua_topointer(L, index), sizeof head);
  }
  bool known = head.slots && head.log_slots <= CCL_MOST_LOG_SLOTS;
  return (ccl_block){head.slots, known ? (size_t)CCL_SLOT_BYTES << head.log_slots : 0};
}

#endif
