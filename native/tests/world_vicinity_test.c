/* A vicinity may call far things near, but never the other way round. */
#include "world/vicinity.h"

#include "character_controller/pushing.h"
#include "world/pose.h"
#include "world/store.h"
#include "world_fixture.h"

static const double TICK = 1.0 / 60, REACH = 0.5;

static void place(cc_world *world, cc_body *character, cc_vec3 feet) {
  assert_true(cc_world_place_character(world, character, &(cc_capsule){feet, 0.3, 1.8, zero}, NULL));
}

static cc_body *spawn(cc_world *world, cc_vec3 feet) {
  cc_body_def def = round_shape(CC_SHAPE_CAPSULE, 0.3, 1.8);
  def.character = true;
  def.motion = CC_MOTION_KINEMATIC;
  cc_body *character = add(world, def);
  place(world, character, feet);
  return character;
}

static cc_body *add_sensor(cc_world *world, cc_vec3 position, cc_vec3 size, cc_motion motion) {
  cc_body_def def = box(position, size, motion);
  def.sensor = true;
  return add(world, def);
}

static void step(cc_world *world) {
  assert_true(cc_world_step(world, TICK, NULL));
}

static void finds_a_body_only_in_the_step_in_which_it_flies_past(void **state) {
  const cc_body *hero = spawn(*state, zero);
  cc_body *rocket = add(*state, cube(cc_vec(-25, 1, 0), CC_MOTION_KINEMATIC));
  assert_true(cc_world_set_velocity(*state, rocket, cc_vec(600, 0, 0), zero, NULL));
  bool found[5];
  for (size_t i = 0; i < COUNT(found); i++) {
    step(*state);
    found[i] = cc_is_near_moving_body(*state, hero);
    assert_false(cc_is_near_loose_body(*state, hero));
  }
  assert_true(!found[0] && found[2] && !found[4]);
}

static void follows_a_platform_without_a_search_between_many_far_ones(void **state) {
  const cc_body *hero = spawn(*state, zero);
  cc_body *deck = add(*state, cube(cc_vec(2, 0, 0), CC_MOTION_KINEMATIC));
  assert_true(cc_world_set_velocity(*state, deck, cc_vec(-1, 0, 0), zero, NULL));
  for (int i = 0; i < 2 * CC_MOST_NEWS; i++) {
    cc_body *other = add(*state, cube(cc_vec(i % 2 ? 50 : -50, 0, i - CC_MOST_NEWS), CC_MOTION_KINEMATIC));
    assert_true(cc_world_set_velocity(*state, other, cc_vec(0, 1, 0), zero, NULL));
  }
  step(*state);
  assert_false(cc_is_near_moving_body(*state, hero));
  cc_world *world = *state;
  const cc_engine engine = world->engine;
  for (int i = 0; i < 90; i++) {
    step(world);
    world->engine.visit_bodies = NULL;
    bool is_near = cc_is_near_moving_body(world, hero);
    world->engine = engine;
    assert_true(is_near || i < 60);
  }
}

static void misses_nothing_among_more_bodies_than_it_has_zones(void **state) {
  cc_body *hero = spawn(*state, zero);
  const cc_body *corners[] = {spawn(*state, cc_vec(-9, -9, -9)), spawn(*state, cc_vec(9, 9, 9))};
  assert_false(cc_is_near_moving_body(*state, corners[0]) || cc_is_near_moving_body(*state, corners[1]));
  cc_body *bodies[4 * CC_MOST_NEWS];
  for (size_t i = 0; i < COUNT(bodies); i++) {
    bodies[i] = add(*state, box(any_vector(-4, 4), any_vector(0.05, 0.4), CC_MOTION_KINEMATIC));
    assert_true(i % 2 || cc_world_set_velocity(*state, bodies[i], any_vector(-3, 3), any_vector(-90, 90), NULL));
  }
  int touches = 0;
  for (int i = 0; i < 200; i++) {
    place(*state, hero, cc_vec(i * 0.04 - 4, -1, 0));
    step(*state);
    bool is_near = cc_is_near_moving_body(*state, hero);
    for (size_t j = 0; j < COUNT(bodies); j++) {
      bool is_touched = cc_body_is_near(bodies[j], hero->position, hero->shape.high);
      assert_true(is_near || !is_touched);
      touches += is_touched;
    }
  }
  assert_true(touches > 0);
}

static void finds_a_thin_sensor_on_the_way(void **state) {
  cc_body *hero = spawn(*state, zero);
  add_sensor(*state, cc_vec(5, 1, 0), cc_vec(0.01, 2, 2), CC_MOTION_STATIC);
  cc_begin_way(hero, 1);
  assert_false(cc_is_near_sensor(*state, hero, false));
  place(*state, hero, cc_vec(9, 0, 0));
  assert_true(cc_is_near_sensor(*state, hero, false));
  cc_begin_way(hero, 1);
  assert_false(cc_is_near_sensor(*state, hero, false));
  add_sensor(*state, cc_vec(9, 1, 0), cc_vec(1, 1, 1), CC_MOTION_STATIC);
  assert_true(cc_is_near_sensor(*state, hero, false));
}

static void doubts_a_way_that_only_a_search_could_clear(void **state) {
  cc_body *hero = spawn(*state, zero);
  add_sensor(*state, cc_vec(0, 1, 9), cc_vec(1, 1, 1), CC_MOTION_STATIC);
  cc_begin_way(hero, 1);
  assert_true(cc_may_be_near_sensor(*state, hero, false));
  assert_false(cc_is_near_sensor(*state, hero, false));
  assert_false(cc_may_be_near_sensor(*state, hero, false));
  place(*state, hero, cc_vec(-9, 0, 0));
  assert_true(cc_may_be_near_sensor(*state, hero, false));
  assert_false(cc_is_near_sensor(*state, hero, false));
  add_sensor(*state, cc_vec(-4, 1, 0), cc_vec(1, 1, 1), CC_MOTION_STATIC);
  assert_true(cc_may_be_near_sensor(*state, hero, false));
}

static void finds_an_alteration_at_either_end_of_a_teleport(void **state) {
  const cc_body *heroes[] = {spawn(*state, zero), spawn(*state, cc_vec(20, 0, 0)), spawn(*state, cc_vec(10, 0, 0))};
  cc_body *block = add(*state, cube(cc_vec(0, -0.5, 0), CC_MOTION_STATIC));
  for (size_t i = 0; i < COUNT(heroes); i++) {
    assert_true(cc_is_near_alteration(*state, heroes[i], 0));
  }
  uint64_t revision = cc_world_census(*state).revision;
  assert_true(cc_world_set_transform(*state, block, cc_vec(20, -0.5, 0), unturned, NULL));
  assert_true(cc_is_near_alteration(*state, heroes[0], revision));
  assert_true(cc_is_near_alteration(*state, heroes[1], revision));
  assert_false(cc_is_near_alteration(*state, heroes[2], revision));
  revision = cc_world_census(*state).revision;
  cc_world_remove(*state, block);
  assert_false(cc_is_near_alteration(*state, heroes[0], revision));
  assert_true(cc_is_near_alteration(*state, heroes[1], revision));
}

static bool has_new_stamp(cc_world *world, const cc_body *character, uint64_t *stamp) {
  uint64_t last = *stamp;
  *stamp = cc_vicinity_stamp(world, character, REACH);
  return *stamp != last;
}

static void changes_its_stamp_only_for_what_is_in_reach(void **state) {
  cc_world *world = *state;
  cc_body *hero = spawn(world, zero);
  cc_body *other = spawn(world, cc_vec(1.5, 0, 0));
  uint64_t stamp = cc_vicinity_stamp(world, hero, REACH);
  place(world, hero, zero);
  place(world, other, cc_vec(0, 0, 1.5));
  cc_body *block = add(world, cube(cc_vec(-1.5, 0, 0), CC_MOTION_STATIC));
  step(world);
  assert_false(has_new_stamp(world, hero, &stamp));

  place(world, other, cc_vec(0, 0, 1));
  assert_true(has_new_stamp(world, hero, &stamp));
  assert_true(cc_world_support_character(world, other, "anything", NULL));
  assert_true(has_new_stamp(world, hero, &stamp));
  place(world, other, cc_vec(50, 0, 0));
  assert_true(has_new_stamp(world, hero, &stamp));
  place(world, other, cc_vec(0, 0, 1));
  cc_body *runner = spawn(world, cc_vec(9, 0, 0));
  for (int i = 0; i < 2 * CC_TRAIL_LENGTH; i++) {
    place(world, runner, cc_vec(10 + i, 0, 0));
  }
  assert_true(has_new_stamp(world, hero, &stamp));
  cc_world_remove(world, other);
  assert_true(has_new_stamp(world, hero, &stamp));
  assert_true(cc_world_set_transform(world, block, cc_vec(0, -0.5, 0), unturned, NULL));
  assert_true(has_new_stamp(world, hero, &stamp));
  assert_true(cc_world_set_surface(world, block, NULL, NULL));
  assert_true(has_new_stamp(world, hero, &stamp));
  cc_world_remove(world, block);
  assert_true(has_new_stamp(world, hero, &stamp));
  assert_true(cc_world_set_gravity(world, zero, NULL));
  assert_true(has_new_stamp(world, hero, &stamp));
  place(world, hero, cc_vec(0, 1e-9, 0));
  assert_true(has_new_stamp(world, hero, &stamp));
  assert_false(has_new_stamp(world, hero, &stamp));

  const cc_body *ray = add_sensor(world, cc_vec(-5, 1, 0), cc_vec(0.01, 2, 2), CC_MOTION_KINEMATIC);
  assert_true(cc_world_set_velocity(world, (cc_body *)ray, cc_vec(600, 0, 0), zero, NULL));
  assert_false(has_new_stamp(world, hero, &stamp));
  step(world);
  assert_true(has_new_stamp(world, hero, &stamp));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WORLD_TEST(finds_a_body_only_in_the_step_in_which_it_flies_past),
      WORLD_TEST(follows_a_platform_without_a_search_between_many_far_ones),
      WORLD_TEST(misses_nothing_among_more_bodies_than_it_has_zones),
      WORLD_TEST(finds_a_thin_sensor_on_the_way),
      WORLD_TEST(doubts_a_way_that_only_a_search_could_clear),
      WORLD_TEST(finds_an_alteration_at_either_end_of_a_teleport),
      WORLD_TEST(changes_its_stamp_only_for_what_is_in_reach),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
