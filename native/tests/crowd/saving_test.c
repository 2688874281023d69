/* Saving a crowd. CC_FUZZ_SAVES sets how many forged saves are tried. */
#include "fixture.h"
#include "world/store.h"

#include <stdlib.h>

enum { MOST_BYTES = 4096, CHECKSUM_SIZE = 8 };

typedef struct save {
  uint8_t bytes[MOST_BYTES];
  size_t size;
} save;

static save saved(const cc_world *world, people *p) {
  save made;
  cc_crowd_arrays arrays = arrays_of(p);
  made.size = cc_crowd_save(world, &arrays, made.bytes, MOST_BYTES);
  assert_int_equal(cc_crowd_save(world, &arrays, NULL, 0), made.size);
  return made;
}

static bool load(const cc_world *world, people *p, const save *from, cc_error *error) {
  bool sound = cc_crowd_check_save(from->bytes, from->size, &p->count, error);
  cc_crowd_arrays arrays = arrays_of(p);
  assert_int_equal(cc_crowd_load(world, &arrays, p->inputs, from->bytes, from->size, NULL), sound);
  return sound;
}

/* Some stand on a turning deck with a belt, some have jumped off it, and some fall beside it. */
static void set_the_scene(cc_world *world, cc_crowd *crowd, people *p) {
  cc_surface belt = cc_surface_defaults();
  belt.conveyor = cc_vec(0, 0, 1);
  cc_body_def deck = box(cc_vec(0, -0.5, 0), cc_vec(6, 1, 6), CC_MOTION_KINEMATIC);
  deck.surface = &belt;
  assert_true(cc_world_set_velocity(world, add(world, deck), cc_vec(1, 0, 0), cc_vec(0, 20, 0), NULL));
  line_up(p, 8, zero);
  for (size_t tick = 0; tick < 30; tick++) {
    jump_in_turns(p, tick + 40, 5);
    assert_true(cc_world_step(world, TICK, NULL));
    step(crowd, world, p, true);
  }
}

static void a_loaded_crowd_steps_as_the_saved_one(void **state) {
  cc_crowd *crowd = with_threads(1);
  people original;
  people copy = {0};
  set_the_scene(*state, crowd, &original);
  save before = saved(*state, &original);
  assert_true(load(*state, &copy, &before, NULL));
  for (int tick = 0; tick < 30; tick++) {
    assert_true(cc_world_step(*state, TICK, NULL));
    step(crowd, *state, &original, true);
    step(crowd, *state, &copy, true);
  }
  save wanted = saved(*state, &original);
  save got = saved(*state, &copy);
  assert_int_equal(got.size, wanted.size);
  assert_memory_equal(got.bytes, wanted.bytes, wanted.size);
  cc_crowd_arrays too_few = arrays_of(&copy);
  too_few.count--;
  assert_false(cc_crowd_load(*state, &too_few, copy.inputs, before.bytes, before.size, NULL));
  cc_crowd_free(crowd);
}

static void forge_checksum(save *forged) {
  size_t length = forged->size - CHECKSUM_SIZE;
  uint64_t sum = cc_hash_id((const char *)forged->bytes, length);
  for (size_t i = 0; i < CHECKSUM_SIZE; i++) {
    forged->bytes[length + i] = (uint8_t)(sum >> 8 * i);
  }
}

static void numbers_out_of_range_are_refused(void **state) {
  people p;
  people into = {0};
  cc_error error;
  line_up(&p, 3, zero);
  p.positions[1].y = 2e6;
  save far = saved(*state, &p);
  assert_false(load(*state, &into, &far, &error));
  assert_non_null(strstr(error.message, "saved character 2: position.y"));
  p.velocities[0].x = NAN;
  far = saved(*state, &p);
  assert_false(load(*state, &into, &far, &error));
  assert_non_null(strstr(error.message, "saved character 1: velocity.x"));
}

/* With a checksum that matches, so that every field's own check is reached. */
static void a_forged_save_is_refused_or_can_be_stepped(void **state) {
  const char *given = getenv("CC_FUZZ_SAVES");
  long rounds = given ? strtol(given, NULL, 10) : 2000;
  cc_crowd *crowd = with_threads(1);
  cc_config config = cc_config_defaults();
  people p;
  set_the_scene(*state, crowd, &p);
  const save sound = saved(*state, &p);
  const people before = p;
  long loaded = 0;
  for (long round = 0; round < rounds; round++) {
    save forged = sound;
    forged.size = round % 8 == 0 ? (size_t)between(CHECKSUM_SIZE, (double)sound.size) : sound.size;
    for (long i = 0; i <= round % 5; i++) {
      forged.bytes[(size_t)between(0, (double)forged.size - 1)] = (uint8_t)between(0, 255.9);
    }
    forge_checksum(&forged);
    p = before;
    if (load(*state, &p, &forged, NULL)) {
      cc_crowd_arrays arrays = arrays_of(&p);
      cc_crowd_step(crowd, *state, &config, NULL, &arrays, round % 2, TICK, NULL);
      save after = saved(*state, &p);
      assert_true(load(*state, &p, &after, NULL));
      loaded++;
    } else {
      assert_memory_equal(p.positions, before.positions, sizeof p.positions);
    }
  }
  assert_in_range(loaded, 1, rounds - 1);
  cc_crowd_free(crowd);
}

int main(void) {
  const struct CMUnitTest tests[] = {WORLD_TEST(a_loaded_crowd_steps_as_the_saved_one),
                                     WORLD_TEST(numbers_out_of_range_are_refused),
                                     WORLD_TEST(a_forged_save_is_refused_or_can_be_stepped)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
