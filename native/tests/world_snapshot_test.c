#include "world/restore.h"
#include "world/snapshot.h"
#include "world/store.h"

#include "world_fixture.h"

#include <float.h>

static cc_body *add_box(cc_world *world, const char *id, cc_motion motion, int rollback) {
  cc_body_def def = box(cc_vec(1, 2, 3), cc_vec(1, 1, 1), motion);
  def.id = id;
  def.rollback = rollback;
  return add(world, def);
}

static cc_snapshot_writer save(const cc_world *world) {
  cc_snapshot_writer writer = {.use = CC_FOR_RESTORE};
  cc_snapshot_write_world(&writer, world);
  assert_false(writer.out.failed);
  return writer;
}

static void restore(cc_world *world, const cc_snapshot_writer *saved, cc_lineage lineage, cc_restore_mode mode) {
  cc_restore *plan = cc_restore_plan(world, saved->out.bytes, saved->out.size, lineage, mode, NULL);
  assert_non_null(plan);
  assert_true(cc_restore_run(plan, world, 0, NULL));
  cc_restore_free(plan);
}

static void rolls_back_what_moves_unless_it_is_told(void **state) {
  assert_false(cc_body_rolls_back(add_box(*state, NULL, CC_MOTION_STATIC, CC_NO_CHOICE)));
  assert_true(cc_body_rolls_back(add_box(*state, NULL, CC_MOTION_DYNAMIC, CC_NO_CHOICE)));
  assert_true(cc_body_rolls_back(add_box(*state, NULL, CC_MOTION_STATIC, true)));
  cc_body *left = add_box(*state, NULL, CC_MOTION_KINEMATIC, false);
  assert_false(cc_body_rolls_back(left));
  cc_body_def def = cc_body_definition(left);
  assert_int_equal(def.rollback, 0);
  def.id = NULL;
  def.rollback = 2;
  cc_error error;
  assert_null(cc_world_add(*state, &def, &error));
  assert_non_null(strstr(error.message, "rollback"));
}

static size_t size_after_round_trip(double number) {
  cc_packer to = {0};
  cc_pack_number(&to, number);
  cc_unpacker from = {to.bytes, to.bytes + to.size, false};
  double back = cc_unpack_number(&from);
  assert_memory_equal(&back, &number, sizeof number);
  assert_true(!from.failed && from.at == from.end);
  free(to.bytes);
  return to.size;
}

static void packs_every_number_bit_for_bit_and_round_ones_short(void **state) {
  (void)state;
  const double numbers[] = {0, -15, 1.5, 0.1, 123.456, -0.0, (float)0.1, 0.1 + 0.2, 0x1p53, DBL_MAX, DBL_MIN, INFINITY};
  const size_t sizes[] = {1, 1, 1, 2, 3, 5, 5, 9, 5, 9, 9, 9};
  for (size_t i = 0; i < COUNT(numbers); i++) {
    assert_int_equal(size_after_round_trip(numbers[i]), sizes[i]);
  }
  for (int i = 0; i < 10000; i++) {
    double number = ldexp(between(-1, 1), i % 70);
    assert_in_range(size_after_round_trip(i % 2 ? number : round(number) / 1000), 1, 9);
  }
}

static void refuses_every_truncation(void **state) {
  add_box(*state, "crate", CC_MOTION_DYNAMIC, CC_NO_CHOICE);
  add_box(*state, NULL, CC_MOTION_KINEMATIC, CC_NO_CHOICE);
  assert_true(cc_world_step(*state, 0.1, NULL));
  cc_snapshot_writer saved = save(*state);
  for (size_t size = 0; size < saved.out.size; size++) {
    assert_null(cc_restore_plan(*state, saved.out.bytes, size, cc_world_lineage(*state), CC_RESTORE_USUAL, NULL));
  }
  cc_snapshot_writer_free(&saved);
}

static void refuses_a_plan_once_the_world_has_changed(void **state) {
  cc_snapshot_writer saved = save(*state);
  cc_body *body = add_box(*state, "rocket", CC_MOTION_KINEMATIC, CC_NO_CHOICE);
  cc_restore *plan =
      cc_restore_plan(*state, saved.out.bytes, saved.out.size, cc_world_lineage(*state), CC_RESTORE_USUAL, NULL);
  cc_world_remove(*state, body);
  cc_fate fate;
  assert_string_equal(cc_restore_fate(plan, 0, &fate), "rocket");
  assert_int_equal(fate, CC_FATE_REMOVED);
  assert_false(cc_restore_run(plan, *state, 0, NULL));
  cc_restore_free(plan);
  cc_snapshot_writer_free(&saved);
}

static void moves_a_mirrored_body_but_neither_adds_nor_removes_one(void **state) {
  cc_body *kept = add_box(*state, "kept", CC_MOTION_KINEMATIC, CC_NO_CHOICE);
  cc_body *gone = add_box(*state, "gone", CC_MOTION_KINEMATIC, CC_NO_CHOICE);
  cc_world_mirror(*state, kept, true);
  cc_world_mirror(*state, gone, false);
  assert_true(cc_world_move_to(*state, kept, cc_vec(9, 9, 9), unturned, NULL));
  cc_snapshot_writer saved = save(*state);
  assert_true(cc_world_step(*state, 0.01, NULL));
  cc_world_remove(*state, gone);
  cc_world_mirror(*state, add_box(*state, "late", CC_MOTION_KINEMATIC, CC_NO_CHOICE), false);
  for (cc_restore_mode mode = CC_RESTORE_USUAL; mode <= CC_RESTORE_EXACT; mode++) {
    restore(*state, &saved, cc_world_lineage(*state), mode);
    assert_at(cc_body_position(kept), cc_vec(1, 2, 3), 0);
    assert_null(cc_world_find(*state, "gone", 4));
    assert_non_null(cc_world_find(*state, "late", 4));
  }
  cc_snapshot_writer_free(&saved);
}

int main(void) {
  const struct CMUnitTest tests[] = {WORLD_TEST(rolls_back_what_moves_unless_it_is_told),
                                     WORLD_TEST(packs_every_number_bit_for_bit_and_round_ones_short),
                                     WORLD_TEST(refuses_every_truncation),
                                     WORLD_TEST(refuses_a_plan_once_the_world_has_changed),
                                     WORLD_TEST(moves_a_mirrored_body_but_neither_adds_nor_removes_one)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
