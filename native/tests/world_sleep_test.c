/* A step passes over sleepers and still bodies, and nothing shows that. */
#include "world_fixture.h"

#include "character_controller/pushing.h"
#include "character_controller/saving.h"
#include "world/recent.h"
#include "world/restore.h"
#include "world/snapshot.h"

#include <stdio.h>

static const double DT = 1.0 / 60;

/* Each cell has a tile, a crate on that, and a kinematic box beside the crate. Every other one has two crates. */
enum { CELLS = 8 };

static cc_body *find(cc_world *world, const char *kind, int cell) {
  char id[32];
  return cc_world_find(world, id, (size_t)snprintf(id, sizeof id, "%s%d", kind, cell));
}

static cc_body *add_named(cc_world *world, const char *kind, int cell, cc_body_def def) {
  char id[32];
  (void)snprintf(id, sizeof id, "%s%d", kind, cell);
  def.id = id;
  return add(world, def);
}

static void add_tile(cc_world *world, int cell) {
  add_named(world, "tile", cell, box(cc_vec(5 * cell, -0.05, 0), cc_vec(2, 0.1, 2), CC_MOTION_STATIC));
}

static void run(cc_world *world, int steps) {
  for (int i = 0; i < steps; i++) {
    assert_true(cc_world_step(world, DT, NULL));
  }
}

static void build(cc_world *world) {
  add_named(world, "ground", 0, box(cc_vec(0, -0.7, 0), cc_vec(200, 1, 200), CC_MOTION_STATIC));
  for (int cell = 0; cell < CELLS; cell++) {
    add_tile(world, cell);
    add_named(world, "crate", cell, cube(cc_vec(5 * cell, 0.5, 0), CC_MOTION_DYNAMIC));
    add_named(world, "ram", cell, cube(cc_vec(5 * cell, 0.6, 1.1), CC_MOTION_KINEMATIC));
    if (cell % 2) {
      add_named(world, "top", cell, cube(cc_vec(5 * cell, 1.5, 0), CC_MOTION_DYNAMIC));
    }
  }
  cc_body_def hero = round_shape(CC_SHAPE_CAPSULE, 0.3, 1.8);
  hero.character = true;
  hero.motion = CC_MOTION_KINEMATIC;
  hero.position = cc_vec(-20, 1, 0);
  assert_true(cc_world_brace_character(world, add_named(world, "hero", 0, hero), 80, NULL, 0, NULL));
  run(world, 90);
}

enum {
  REPLACE_TILE,
  MOVE_TILE,
  SWITCH_TILE,
  FILTER_CRATE,
  SWITCH_CRATE,
  PLACE_CRATE,
  NUDGE_CRATE,
  DRIVE_RAM,
  SEND_RAM,
  PLACE_HERO,
  BRACE_HERO,
  STAND_HERO,
  TILT_GRAVITY,
  CHANGES
};

static bool stand(cc_world *world, cc_body *hero, const cc_body *crate) {
  const cc_stand on = {crate ? crate->position : zero, cc_world_gravity(world), DT};
  return cc_world_support_character(world, hero, crate ? crate->id : NULL, NULL) &&
         cc_world_weigh_character(world, hero, &on, NULL);
}

static bool change(cc_world *world, int kind, int cell, bool on) {
  cc_body *tile = find(world, "tile", cell);
  cc_body *crate = find(world, "crate", cell);
  cc_body *ram = find(world, "ram", cell);
  cc_body *hero = find(world, "hero", 0);
  const cc_capsule beside = {.feet = {crate->position.x + (on ? 0.81 : 2), 0, 0}, .radius = 0.3, .height = 1.8};
  switch (kind) {
  case REPLACE_TILE:
    cc_world_remove(world, tile);
    run(world, on);
    add_tile(world, cell);
    return true;
  case MOVE_TILE:
    return cc_world_set_transform(world, tile, cc_vec(5 * cell, -0.05, on ? 0 : 30), unturned, NULL);
  case SWITCH_TILE:
    return cc_world_set_enabled(world, tile, on, NULL);
  case FILTER_CRATE:
    return cc_world_set_filter(world, crate, on ? 1 : 2, crate->mask, NULL);
  case SWITCH_CRATE:
    return cc_world_set_enabled(world, crate, on, NULL);
  case PLACE_CRATE:
    return cc_world_set_transform(world, crate, cc_vec(5 * cell, 0.5, on ? 0 : -3), unturned, NULL);
  case NUDGE_CRATE:
    return cc_world_set_velocity(world, crate, cc_vec(0, 0, on), zero, NULL);
  case DRIVE_RAM:
    return cc_world_set_velocity(world, ram, cc_vec(0, 0, on ? -0.5 : 0), zero, NULL);
  case SEND_RAM:
    return cc_world_move_to(world, ram, cc_vec(5 * cell, 0.6, on ? 1.01 : 1.1), unturned, NULL);
  case PLACE_HERO:
    return cc_world_place_character(world, hero, &beside, NULL);
  case BRACE_HERO:
    return cc_world_brace_character(world, hero, on ? 80 : 0, NULL, 0, NULL);
  case STAND_HERO:
    return stand(world, hero, on ? crate : NULL);
  default:
    return cc_world_set_gravity(world, cc_vec(0, on ? -20 : -15, 0), NULL);
  }
}

/* A body that has been loaded is looked at in the next step. */
static void load_all_again(cc_world *world) {
  cc_body *body;
  for (size_t i = 0; (body = cc_world_moving_body_at(world, i)) != NULL; i++) {
    const cc_saved_body saved = cc_body_save(body);
    cc_engine_memory memory;
    cc_world_save_memory(world, body, &memory);
    assert_true(cc_world_load_body(world, body, &saved, NULL) && cc_world_load_memory(world, body, &memory, NULL));
  }
}

static cc_snapshot_writer snapshot_of(const cc_world *world) {
  cc_snapshot_writer writer = {.use = CC_FOR_RESTORE};
  cc_snapshot_write_world(&writer, world);
  assert_false(writer.out.failed);
  return writer;
}

static void assert_same(const cc_world *world, const cc_world *twin) {
  cc_snapshot_writer one = snapshot_of(world);
  cc_snapshot_writer other = snapshot_of(twin);
  assert_int_equal(one.out.size, other.out.size);
  assert_memory_equal(one.out.bytes, other.out.bytes, one.out.size);
  assert_within(cc_world_furthest_step(world), cc_world_furthest_step(twin), 0);
  cc_snapshot_writer_free(&one);
  cc_snapshot_writer_free(&other);
}

static void wakes_as_if_every_body_were_looked_at(void **state) {
  cc_world *world = *state;
  cc_world *twin = cc_bullet_world_new(NULL);
  build(world);
  build(twin);
  for (int round = 0; round < 120; round++) {
    int kind = (int)between(0, CHANGES);
    int cell = (int)between(0, CELLS);
    bool on = between(0, 1) < 0.6;
    assert_true(change(world, kind, cell, on) && change(twin, kind, cell, on));
    for (int steps = between(0, 1) < 0.5 ? 2 : 80; steps > 0; steps--) {
      load_all_again(twin);
      run(world, 1);
      run(twin, 1);
      assert_same(world, twin);
    }
  }
  cc_world_free(twin);
}

static bool is_asleep(const cc_world *world, const cc_body *body) {
  cc_engine_memory memory;
  cc_world_save_memory(world, body, &memory);
  return memory.count == 1;
}

static void notices_a_character_that_begins_or_ceases_to_count(void **state) {
  build(*state);
  const int changes[][2] = {{PLACE_HERO, true},  {BRACE_HERO, false}, {BRACE_HERO, true},
                            {PLACE_HERO, false}, {STAND_HERO, true},  {STAND_HERO, false}};
  for (size_t i = 0; i < COUNT(changes); i++) {
    assert_true(is_asleep(*state, find(*state, "crate", 0)));
    assert_true(change(*state, changes[i][0], 0, changes[i][1]));
    run(*state, 1);
    assert_false(is_asleep(*state, find(*state, "crate", 0)));
    assert_true(is_asleep(*state, find(*state, "crate", 1)));
    run(*state, 90);
  }
}

/* The tile's shape is changed behind the engine's back, so its crate wakes as soon as a step looks at it. */
static void set_trap(cc_world *world, int cell) {
  find(world, "tile", cell)->shape.digest++;
}

static void does_no_work_for_those_that_lie_still(void **state) {
  cc_world *world = *state;
  build(world);
  set_trap(world, 0);
  const uint64_t mark = world->changes;
  assert_true(change(world, NUDGE_CRATE, 4, true));
  run(world, 5);
  cc_recent_walk walk = cc_changed_since(world, mark);
  assert_ptr_equal(cc_next_changed(&walk), find(world, "crate", 4));
  assert_null(cc_next_changed(&walk));
  assert_true(is_asleep(world, find(world, "crate", 0)));
  load_all_again(world);
  run(world, 1);
  assert_false(is_asleep(world, find(world, "crate", 0)));
}

static void restores_only_those_that_differ(void **state) {
  cc_world *world = *state;
  build(world);
  cc_snapshot_writer saved = snapshot_of(world);
  assert_true(change(world, NUDGE_CRATE, 4, true));
  run(world, 5);
  set_trap(world, 0);
  const uint64_t mark = world->changes;
  cc_restore *plan =
      cc_restore_plan(world, saved.out.bytes, saved.out.size, cc_world_lineage(world), CC_RESTORE_USUAL, NULL);
  assert_true(cc_restore_run(plan, world, 0, NULL));
  run(world, 1);
  cc_recent_walk walk = cc_changed_since(world, mark);
  assert_ptr_equal(cc_next_changed(&walk), find(world, "crate", 4));
  assert_null(cc_next_changed(&walk));
  assert_true(is_asleep(world, find(world, "crate", 0)) && is_asleep(world, find(world, "crate", 4)));
  cc_restore_free(plan);
  cc_snapshot_writer_free(&saved);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WORLD_TEST(wakes_as_if_every_body_were_looked_at), WORLD_TEST(notices_a_character_that_begins_or_ceases_to_count),
      WORLD_TEST(does_no_work_for_those_that_lie_still), WORLD_TEST(restores_only_those_that_differ)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
