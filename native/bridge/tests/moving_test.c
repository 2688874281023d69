/* A character in C walks, rides and pushes in the simulation, and shows there. */
#include "fixture.h"

enum { YARD, FERRY = 1 };

static walker hero;

static void start(cc_vec3 feet) {
  assert_int_equal(host_load(client, EXAMPLE, "yard.urdf", ZERO), YARD);
  assert_true(walker_spawn(&hero, world, "hero", feet, &error));
}

static void walk(double speed, int ticks) {
  for (int i = 0; i < ticks; i++) {
    follow();
    assert_true(walker_move(&hero, (cc_vec3){0, speed, 0}, HOST_TICK, &error));
    assert_true(cc_bridge_send(bridge, &error));
  }
}

static void set_velocity(int body, cc_vec3 linear, double spin) {
  b3SharedMemoryCommandHandle command = b3CreatePoseCommandInit(client, body);
  b3CreatePoseCommandSetBaseLinearVelocity(command, (double[]){linear.x, linear.y, linear.z});
  b3CreatePoseCommandSetBaseAngularVelocity(command, (double[]){0, 0, spin});
  run(command);
}

static void it_climbs_the_steps_and_rides_the_ferry(void **state) {
  (void)state;
  start(ZERO);
  walk(3, 120);
  assert_near(hero.rider.position.y, 6, 0.06);
  double seat = hero.rider.position.y - cc_body_position(hero.rider.support).y;
  host_drive(client, YARD, FERRY, 2);
  for (int tick = 0; tick < 150; tick++) {
    walk(0, 1);
    assert_string_equal(hero.support, "bullet:0:1:0");
    assert_near(hero.rider.position.y - cc_body_position(hero.rider.support).y, seat, 0.002);
    assert_near(hero.rider.position.z, 0.4, 0.002);
  }
  assert_near(hero.rider.position.y, 10 + seat, 0.01);
}

static void a_turning_body_carries_and_a_teleported_one_does_not(void **state) {
  (void)state;
  start((cc_vec3){-8, 0, 2});
  int table = create(box(8, 8, 1), 0, (cc_vec3){-10, 0, 1.5}, false);
  walk(0, 2);
  set_velocity(table, ZERO, acos(0));
  walk(0, 60);
  assert_near(hero.rider.position.x, -10, 0.01);
  assert_near(hero.rider.position.y, 2, 0.01);
  b3SharedMemoryCommandHandle command = b3CreatePoseCommandInit(client, table);
  b3CreatePoseCommandSetBasePosition(command, -25, 0, 1.5);
  run(command);
  walk(0, 60);
  assert_near(hero.rider.position.x, -10, 0.01);
  assert_near(hero.rider.position.z, 0, 0.002);
}

static void a_light_crate_slides_at_the_shared_speed(void **state) {
  (void)state;
  start((cc_vec3){10, 0, 0});
  int crate = host_load(client, EXAMPLE, "crate.urdf", (cc_vec3){10, 2, 0.5});
  walk(4, 60);
  for (int tick = 0; tick < 120; tick++) {
    double before = host_position(client, crate).y;
    walk(4, 1);
    assert_near((host_position(client, crate).y - before) / HOST_TICK, 4.0 * 80 / 90, 0.1);
  }
  assert_near(host_position(client, crate).y - hero.rider.position.y, 0.8, 0.01);
}

static void a_heavy_crate_stays(void **state) {
  (void)state;
  start((cc_vec3){10, 0, 0});
  int crate = create(box(1, 1, 1), 2000, (cc_vec3){10, 2, 0.5}, false);
  walk(4, 300);
  assert_near(host_position(client, crate).y, 2, 0.002);
  assert_near(hero.rider.position.y, 1.2, 0.01);
}

static void it_stops_a_light_body_and_gives_way_to_a_heavy_one(void **state) {
  (void)state;
  start((cc_vec3){10, 0, 0});
  int light = create(box(1, 1, 1), 5, (cc_vec3){10, -2, 0.5}, false);
  walk(0, 2);
  set_velocity(light, (cc_vec3){0, 6, 0}, 0);
  walk(0, 60);
  assert_near(hero.rider.position.y, 0, 0.02);
  assert_true(host_position(client, light).y < -0.78);
  run(b3InitRemoveBodyCommand(client, light));
  int heavy = create(box(1, 1, 1), 500, (cc_vec3){10, -2, 0.5}, false);
  set_velocity(heavy, (cc_vec3){0, 6, 0}, 0);
  walk(0, 60);
  assert_true(host_position(client, heavy).y > 2);
  assert_near(hero.rider.position.y - host_position(client, heavy).y, 0.8, 0.02);
}

static void its_capsule_shows_crouches_and_goes(void **state) {
  (void)state;
  start((cc_vec3){10, 0, 0});
  const double heights[] = {1.8, 1, 1.8};
  for (size_t i = 0; i < 3; i++) {
    hero.config.height = heights[i];
    walk(0, 2);
    struct b3RayHitInfo hit = host_ray((cc_vec3){10, 0, 5}, (cc_vec3){10, 0, -1});
    assert_int_equal(hit.m_hitObjectUniqueId, cc_bridge_capsule(bridge, "hero"));
    assert_near(hit.m_hitPositionWorld[2], heights[i], 0.005);
    assert_int_equal(b3GetNumBodies(client), 2);
  }
  cc_world_remove(world, hero.body);
  assert_true(cc_bridge_send(bridge, &error));
  assert_int_equal(cc_bridge_capsule(bridge, "hero"), -1);
  assert_int_equal(b3GetNumBodies(client), 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(it_climbs_the_steps_and_rides_the_ferry),
      TEST(a_turning_body_carries_and_a_teleported_one_does_not),
      TEST(a_light_crate_slides_at_the_shared_speed),
      TEST(a_heavy_crate_stays),
      TEST(it_stops_a_light_body_and_gives_way_to_a_heavy_one),
      TEST(its_capsule_shows_crouches_and_goes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
