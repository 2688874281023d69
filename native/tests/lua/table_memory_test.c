/* The layout that prefetching assumes, against what Lua really allocates. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "lua/table_memory.h"

#include <cmocka.h>

typedef struct spy {
  lua_Alloc allocate;
  void *context;
  ccl_block blocks[2];
  size_t count;
} spy;

static void *allocate_and_note(void *context, void *old, size_t old_size, size_t size) {
  spy *notes = context;
  void *block = notes->allocate(notes->context, old, old_size, size);
  if (size > 0 && notes->count < 2) {
    notes->blocks[notes->count++] = (ccl_block){block, size};
  }
  return block;
}

/* Pushes a table, and gives the blocks that it took. */
static spy new_table(lua_State *L, int keys) {
  spy notes = {0};
  notes.allocate = lua_getallocf(L, &notes.context);
  lua_setallocf(L, allocate_and_note, &notes);
  lua_createtable(L, 0, keys);
  lua_setallocf(L, notes.allocate, notes.context);
  return notes;
}

static void the_blocks_are_those_allocated(void **state) {
  (void)state;
  lua_State *L = luaL_newstate();
  lua_gc(L, LUA_GCSTOP, 0);
  for (int keys = 1; keys <= 70; keys++) {
    spy notes = new_table(L, keys);
    ccl_block head = ccl_table_head_block(L, -1);
    ccl_block slots = ccl_table_slots_block(L, -1);
    assert_int_equal(notes.count, 2);
    assert_ptr_equal(head.start, notes.blocks[0].start);
    assert_true(head.size <= notes.blocks[0].size);
    ccl_block expected = LUA_VERSION_NUM == 504 ? notes.blocks[1] : (ccl_block){NULL, 0};
    assert_ptr_equal(slots.start, expected.start);
    assert_int_equal(slots.size, expected.size);
    lua_pop(L, 1);
  }
  lua_close(L);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_blocks_are_those_allocated)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
