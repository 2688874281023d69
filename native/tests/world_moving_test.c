/* Kinematic and dynamic bodies. */
#include "world_fixture.h"

static void run(cc_world *world, double seconds) {
  for (long i = 0; i < lround(seconds * 60); i++) {
    assert_true(cc_world_step(world, 1.0 / 60, NULL));
  }
}

static cc_body_def floor_box(cc_motion motion) {
  return box(cc_vec(0, -0.5, 0), cc_vec(40, 1, 40), motion);
}

static cc_vec3 linear_velocity(const cc_body *body) {
  cc_vec3 linear;
  cc_vec3 angular;
  cc_body_velocity(body, &linear, &angular);
  return linear;
}

static void keeps_a_kinematic_velocity(void **state) {
  cc_body *body = add(*state, cube(zero, CC_MOTION_KINEMATIC));
  assert_true(cc_world_set_velocity(*state, body, cc_vec(3, 0, 0), cc_vec(0, 45, 0), NULL));
  run(*state, 2);
  assert_at(cc_body_position(body), cc_vec(6, 0, 0), 1e-12);
  assert_at(body->basis.x, cc_vec(0, 0, -1), 1e-12);
  assert_ptr_equal(cast(*state, cc_vec(6, 2, 0), down, 9).body, body);
}

static void arrives_exactly_and_stops(void **state) {
  cc_body *body = add(*state, cube(zero, CC_MOTION_KINEMATIC));
  const cc_vec3 target = {0.1, 0.7, -3.3};
  const cc_quat rotation = any_rotation();
  assert_true(cc_world_move_to(*state, body, target, rotation, NULL));
  assert_true(cc_world_step(*state, 0, NULL));
  assert_at(cc_body_position(body), zero, 0);
  assert_true(cc_world_step(*state, 0.1, NULL));
  assert_at(linear_velocity(body), cc_scale(target, 10), 1e-12);
  run(*state, 1);
  assert_at(cc_body_position(body), target, 0);
  assert_at(body->basis.x, cc_basis_of(rotation).x, 0);
  assert_at(linear_velocity(body), zero, 0);
}

static void refuses_what_a_body_cannot_do(void **state) {
  cc_body *body = add(*state, cube(zero, CC_MOTION_STATIC));
  cc_error error;
  assert_false(cc_world_move_to(*state, body, zero, unturned, &error));
  assert_string_equal(error.message, "id: expected a kinematic body, but \"#1\" is static");
  assert_false(cc_world_set_velocity(*state, body, zero, zero, &error));
  assert_string_equal(error.message, "id: expected a kinematic or dynamic body, but \"#1\" is static");
  assert_false(cc_world_step(*state, -1, &error));
  assert_string_equal(error.message, "dt: expected a number from 0 to 60, got -1");
}

static void rests_every_solid_on_a_box_and_on_triangles(void **state) {
  const double flat[9] = {0};
  const cc_vec3 pyramid[] = {{-1, -0.5, -1}, {1, -0.5, -1}, {1, -0.5, 1}, {-1, -0.5, 1}, {0, 0.5, 0}};
  cc_body_def terrain = heightfield(flat, 9, 3, 20);
  terrain.position.x = 100;
  add(*state, terrain);
  add(*state, floor_box(CC_MOTION_STATIC));
  for (int i = 0; i < 10; i++) {
    cc_body_def def = cube(cc_vec((i < 5 ? 1.3 : 101.3), 2, 3 * (i % 5) + 0.4), CC_MOTION_DYNAMIC);
    def.shape = (cc_shape_kind)(i % 5);
    def.radius = 0.5;
    def.height = 1;
    def.vertices = (const double *)pyramid;
    def.vertex_count = COUNT(pyramid);
    add(*state, def);
  }
  run(*state, 3);
  for (size_t i = 2; i < 12; i++) {
    const cc_body *body = cc_world_body_at(*state, i);
    assert_within(body->position.y, 0.5, 0.01);
    assert_ptr_equal(cast(*state, cc_add(body->position, cc_vec(0, 5, 0)), down, 9).body, body);
  }
}

static void wakes_when_its_world_changes(void **state) {
  cc_body *ground = add(*state, floor_box(CC_MOTION_STATIC));
  const cc_body *crate = add(*state, cube(cc_vec(0, 0.5, 0), CC_MOTION_DYNAMIC));
  run(*state, 4);
  assert_true(cc_world_set_transform(*state, ground, cc_vec(0, -3.5, 0), unturned, NULL));
  run(*state, 5);
  assert_within(crate->position.y, -2.5, 0.01);
  assert_true(cc_world_set_gravity(*state, cc_vec(0, 2, 0), NULL));
  run(*state, 1);
  assert_within(crate->position.y, -1.5, 0.03);
  assert_true(cc_world_set_gravity(*state, cc_vec(0, -20, 0), NULL));
  run(*state, 5);
  cc_world_remove(*state, ground);
  run(*state, 1);
  assert_within(crate->position.y, -12.5, 0.2);
}

static void pushes_and_lifts_a_sleeping_body(void **state) {
  cc_body *lift = add(*state, floor_box(CC_MOTION_KINEMATIC));
  cc_body *ram = add(*state, cube(cc_vec(-4, 0.5, 0), CC_MOTION_KINEMATIC));
  const cc_body *crate = add(*state, cube(cc_vec(0, 0.5, 0), CC_MOTION_DYNAMIC));
  run(*state, 4);
  assert_true(cc_world_set_velocity(*state, ram, cc_vec(1, 0, 0), zero, NULL));
  run(*state, 5);
  assert_within(crate->position.x, 2, 0.05);
  cc_world_remove(*state, ram);
  run(*state, 4);
  assert_true(cc_world_set_velocity(*state, lift, cc_vec(0, 1, 0), zero, NULL));
  assert_true(cc_world_step(*state, 2, NULL));
  assert_within(crate->position.y, 2.5, 0.02);
}

static void slides_as_far_as_friction_lets_it(void **state) {
  add(*state, floor_box(CC_MOTION_STATIC));
  cc_body *crate = add(*state, cube(cc_vec(0, 0.5, 0), CC_MOTION_DYNAMIC));
  assert_true(cc_world_set_velocity(*state, crate, cc_vec(5, 0, 0), zero, NULL));
  run(*state, 2);
  assert_within(crate->position.x, 5 * 5 / (2 * 0.25 * 20), 0.1);
}

static void falls_through_sensors_and_other_groups(void **state) {
  for (int i = 0; i < 4; i++) {
    cc_body_def ground = cube(cc_vec(5 * i, 0, 0), CC_MOTION_STATIC);
    cc_body_def crate = cube(cc_vec(5 * i, 1, 0), CC_MOTION_DYNAMIC);
    ground.sensor = i == 0;
    crate.sensor = i == 1;
    ground.mask = i == 2 ? 2 : 1;
    crate.mask = i == 3 ? 2 : 1;
    add(*state, ground);
    const cc_body *body = add(*state, crate);
    run(*state, 1);
    assert_within(body->position.y, -9, 0.2);
  }
}

static void does_not_fall_through_a_thin_floor(void **state) {
  const double flat[4] = {0};
  add(*state, heightfield(flat, 4, 2, 40));
  cc_body *crate = add(*state, cube(cc_vec(3, 30, 1), CC_MOTION_DYNAMIC));
  assert_true(cc_world_set_velocity(*state, crate, cc_vec(0, -200, 0), zero, NULL));
  run(*state, 5);
  assert_within(crate->position.y, 0.5, 0.01);
}

static void stops_at_the_coordinate_limit(void **state) {
  for (cc_motion motion = CC_MOTION_KINEMATIC; motion <= CC_MOTION_DYNAMIC; motion++) {
    cc_body *body = add(*state, cube(cc_vec(9 * motion, 0, 0), motion));
    assert_true(cc_world_set_velocity(*state, body, cc_scale(down, CC_MAX_SPEED), zero, NULL));
    run(*state, 2);
    assert_within(body->position.y, -CC_MAX_COORDINATE, 0);
    assert_ptr_equal(cast(*state, cc_vec(9 * motion, 0, 0), down, 2e6).body, body);
  }
}

static void keeps_its_ground_while_bodies_come_and_go(void **state) {
  const double flat[9] = {0};
  cc_body *ground = add(*state, heightfield(flat, 9, 3, 200));
  cc_body *crates[20] = {0};
  for (int tick = 0; tick < 400; tick++) {
    size_t i = (size_t)between(0, 20);
    assert_true(!crates[i] || crates[i]->position.y > 0);
    cc_world_remove(*state, crates[i]);
    crates[i] = add(*state, cube(cc_add(cc_vec(0, 3, 0), any_vector(-2, 2)), CC_MOTION_DYNAMIC));
    if (tick % 7 == 0) {
      cc_world_remove(*state, ground);
      ground = add(*state, heightfield(flat, 9, 3, 200));
    }
    run(*state, tick % 100 < 70 ? 0.05 : 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {WORLD_TEST(keeps_a_kinematic_velocity),
                                     WORLD_TEST(arrives_exactly_and_stops),
                                     WORLD_TEST(refuses_what_a_body_cannot_do),
                                     WORLD_TEST(rests_every_solid_on_a_box_and_on_triangles),
                                     WORLD_TEST(wakes_when_its_world_changes),
                                     WORLD_TEST(pushes_and_lifts_a_sleeping_body),
                                     WORLD_TEST(slides_as_far_as_friction_lets_it),
                                     WORLD_TEST(falls_through_sensors_and_other_groups),
                                     WORLD_TEST(does_not_fall_through_a_thin_floor),
                                     WORLD_TEST(stops_at_the_coordinate_limit),
                                     WORLD_TEST(keeps_its_ground_while_bodies_come_and_go)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
