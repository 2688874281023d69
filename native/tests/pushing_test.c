/* A host without Lua gets the same rules for mass and squeezes. */
#include "character_controller/riding.h"

#include "world_fixture.h"

static const double TICK = 1.0 / 60;

typedef struct host {
  cc_world *world;
  cc_body *body;
  cc_vec3 feet;
  cc_ride_result ride;
  cc_result result;
} host;

static void place(const host *h) {
  assert_true(cc_world_place_character(h->world, h->body, &(cc_capsule){h->feet, 0.3, 1.8, zero}, NULL));
}

static host spawn(cc_world *world, cc_vec3 feet) {
  add(world, box(cc_vec(0, -0.5, 0), cc_vec(40, 1, 40), CC_MOTION_STATIC));
  cc_body_def def = round_shape(CC_SHAPE_CAPSULE, 0.3, 1.8);
  def.character = true;
  def.motion = CC_MOTION_KINEMATIC;
  host h = {.world = world, .body = add(world, def), .feet = feet};
  assert_true(cc_world_brace_character(world, h.body, 80, NULL, 0, NULL));
  place(&h);
  return h;
}

static void tick(host *h, cc_vec3 wanted) {
  cc_config config = cc_config_defaults();
  cc_filter filter = cc_filter_defaults();
  filter.self = h->body;
  assert_true(cc_world_step(h->world, TICK, NULL));
  assert_true(cc_ride(h->world, &config, &filter, &(cc_rider){.position = h->feet}, &h->ride, NULL));
  assert_true(cc_world_squeeze_character(h->world, h->body, &h->ride.squeezes, NULL));
  cc_move move = {.position = cc_add(h->feet, h->ride.delta), .move_input = wanted, .grounded = true, .dt = TICK};
  assert_true(cc_resolve(h->world, &config, &filter, &move, &h->result, NULL));
  h->feet = cc_add(move.position, h->result.delta);
  place(h);
}

static void stays_under_a_plate_at_its_ankles(void **state) {
  host h = spawn(*state, zero);
  cc_body *plate = add(*state, box(cc_vec(0, 2.1, 0), cc_vec(4, 0.05, 4), CC_MOTION_KINEMATIC));
  assert_true(cc_world_set_velocity(*state, plate, cc_vec(0, -2, 0), zero, NULL));
  for (int i = 0; i < 60; i++) {
    tick(&h, zero);
  }
  assert_at(h.feet, zero, 1e-3);
  assert_ptr_equal(h.ride.crusher.body, plate);
  assert_within(h.ride.crusher.distance, 1.725, 1e-3);
}

static void meets_a_ball_as_a_wall_once_it_may_kick(void **state) {
  host h = spawn(*state, zero);
  cc_body_def def = round_shape(CC_SHAPE_SPHERE, 0.11, 0);
  def.position = cc_vec(0.6, 0.11, 0);
  def.motion = CC_MOTION_DYNAMIC;
  const cc_body *ball = add(*state, def);
  assert_true(cc_world_let_kick(*state, h.body, true, NULL));
  for (int i = 0; i < 10; i++) {
    tick(&h, cc_vec(4, 0, 0));
  }
  assert_ptr_equal(h.result.wall.body, ball);
  assert_within(h.feet.y, 0, 1e-3);
  cc_hit hits[CC_MOST_TOUCHED];
  size_t count = 0;
  assert_true(cc_world_find_touched(*state, h.body, 0.01, hits, &count, NULL));
  assert_int_equal(count, 1);
  assert_ptr_equal(hits[0].body, ball);
}

static void refuses_bad_arguments_by_name(void **state) {
  host h = spawn(*state, zero);
  cc_body *crate = add(*state, cube(cc_vec(5, 0.5, 0), CC_MOTION_DYNAMIC));
  cc_error error;
  cc_vec3 knock;
  double speed = 0;
  assert_false(cc_world_let_kick(*state, crate, true, &error));
  assert_non_null(strstr(error.message, "expected a character"));
  assert_false(cc_world_squeeze_character(*state, h.body, &(cc_squeezes){.count = 9}, &error));
  assert_non_null(strstr(error.message, "squeezes.count"));
  assert_false(cc_world_squeeze_character(*state, h.body, &(cc_squeezes){1, {{.body = crate}}}, &error));
  assert_non_null(strstr(error.message, "squeezes.normal"));
  assert_false(cc_world_take_blows(*state, h.body, &(cc_struck){.dt = 0}, &knock, &error));
  assert_non_null(strstr(error.message, "dt"));
  const cc_struck overfull = {.dt = TICK, .squeezes = &(cc_squeezes){.count = CC_MOST_SQUEEZES + 1}};
  assert_false(cc_world_take_blows(*state, h.body, &overfull, &knock, &error));
  assert_non_null(strstr(error.message, "squeezes.count"));
  assert_false(cc_world_weigh_character(*state, h.body, &(cc_stand){.gravity = {NAN, 0, 0}, .dt = TICK}, &error));
  assert_non_null(strstr(error.message, "gravity"));
  assert_false(cc_world_lift(*state, crate, &(cc_lift){.speed = -1}, &speed, &error));
  assert_non_null(strstr(error.message, "speed"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WORLD_TEST(stays_under_a_plate_at_its_ankles),
      WORLD_TEST(meets_a_ball_as_a_wall_once_it_may_kick),
      WORLD_TEST(refuses_bad_arguments_by_name),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
