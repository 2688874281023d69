/* Visits against brute force. */
#include "world_fixture.h"

#include "world/pose.h"

enum { BODIES = 400, TRIANGLES = 1500 };

static cc_reach any_reach(cc_vec3 around, int trial) {
  cc_reach reach = {cc_add(around, any_vector(-20, 20)), zero, zero};
  reach.half = trial % 5 ? any_vector(0, trial % 7 ? 2 : 20) : zero;
  reach.travel = trial % 3 ? any_vector(-30, 30) : zero;
  reach.travel.y = trial % 2 ? reach.travel.y : 0;
  return reach;
}

/* The widest gap on any separating axis: 0 or less when they touch. */
static double gap_between(const cc_reach *reach, cc_bounds bounds) {
  cc_vec3 half = cc_add_scaled(reach->half, cc_sub(bounds.high, bounds.low), 0.5);
  cc_vec3 offset =
      cc_add_scaled(cc_add_scaled(reach->centre, reach->travel, 0.5), cc_add(bounds.low, bounds.high), -0.5);
  double gap = -INFINITY;
  for (int i = 0; i < 6; i++) {
    cc_vec3 axis = cc_vec(i % 3 == 0, i % 3 == 1, i % 3 == 2);
    axis = i < 3 ? axis : cc_unit_or(cc_cross(axis, reach->travel), axis);
    gap = cc_max(gap, fabs(cc_dot(axis, offset)) - cc_dot(cc_abs(axis), half) - fabs(cc_dot(axis, reach->travel)) / 2);
  }
  return gap;
}

/* Returns whether it had to be visited. */
static bool check_visits(int visits, const cc_reach *reach, cc_bounds bounds) {
  double gap = gap_between(reach, bounds);
  /* A leaf may have some slack, and a wide reach may be taken for the box around it. */
  assert_in_range(visits, gap <= 0, gap < 0.5 + 2 * cc_length(reach->half));
  return gap <= 0;
}

static void count_body(void *context, const cc_body *body) {
  ((int *)context)[body->slots[0]]++;
}

static void count_triangles(void *context, const uint32_t *triangles, size_t count) {
  for (size_t i = 0; i < count; i++) {
    ((int *)context)[triangles[i]]++;
  }
}

static void finds_bodies_as_they_come_move_and_go(void **state) {
  const cc_vec3 far = {9e5, -3e5, 1e5};
  int needed = 0;
  for (int trial = 0; trial < 2000; trial++) {
    while (cc_world_body_count(*state) < BODIES) {
      add(*state, box(cc_add(far, any_vector(-20, 20)), any_vector(0.1, 4), (cc_motion)(trial % 3)));
    }
    cc_world_remove(*state, cc_world_body_at(*state, (size_t)between(0, BODIES)));
    cc_body *moved = cc_world_body_at(*state, (size_t)between(0, BODIES - 1));
    cc_quat rotation = any_rotation();
    assert_true(cc_world_set_transform(*state, moved, cc_add(far, any_vector(-20, 20)), rotation, NULL));
    int visits[BODIES] = {0};
    cc_reach reach = any_reach(far, trial);
    cc_world_visit_bodies(*state, &reach, NULL, count_body, visits);
    for (size_t i = 0; i < BODIES - 1; i++) {
      needed += check_visits(visits[i], &reach, cc_body_bounds(cc_world_body_at(*state, i)));
    }
  }
  assert_true(needed > 2000);
}

static void place_anywhere(cc_world *world, cc_body *character) {
  const cc_capsule capsule = {any_vector(-20, 20), 0.4, 1.8, zero};
  assert_true(cc_world_place_character(world, character, &capsule, NULL));
}

/* Characters and boxes take turns, and each pair has the next of three groups. */
static void add_character_or_box(cc_world *world, int number) {
  cc_body_def def = box(any_vector(-20, 20), any_vector(0.1, 4), CC_MOTION_STATIC);
  if (number % 2) {
    def = cc_body_defaults(CC_SHAPE_CAPSULE);
    def.motion = CC_MOTION_KINEMATIC;
    def.character = true;
    def.radius = 0.4;
    def.height = 1.8;
  }
  def.group = 1U << (number / 2 % 3);
  add(world, def);
}

static void finds_characters_among_bodies_by_mask(void **state) {
  int needed = 0;
  for (int trial = 0, added = 0; trial < 2000; trial++) {
    while (cc_world_body_count(*state) < BODIES) {
      add_character_or_box(*state, added++);
    }
    cc_world_remove(*state, cc_world_body_at(*state, (size_t)between(0, BODIES)));
    cc_body *moved = cc_world_body_at(*state, (size_t)between(0, BODIES - 1));
    if (cc_body_is_character(moved)) {
      place_anywhere(*state, moved);
    }
    int visits[BODIES] = {0};
    cc_reach reach = any_reach(zero, trial);
    cc_filter filter = cc_filter_defaults();
    filter.mask = (uint32_t)trial % 8;
    cc_world_visit_bodies(*state, &reach, &filter, count_body, visits);
    for (size_t i = 0; i < BODIES - 1; i++) {
      const cc_body *body = cc_world_body_at(*state, i);
      if (cc_body_group(body) & filter.mask) {
        needed += check_visits(visits[i], &reach, cc_body_bounds(body)) && cc_body_is_character(body);
      } else {
        assert_int_equal(visits[i], 0);
      }
    }
  }
  assert_true(needed > 500);
}

/* Rows and heaps are what would make a list of a tree, and a walk keeps taking leaves out and putting them back. */
static void finds_characters_that_walk_from_a_row_into_a_heap(void **state) {
  enum { STEPS = 40 };
  add(*state, box(zero, cc_vec(4000, 1, 4000), CC_MOTION_STATIC));
  for (int i = 1; i < BODIES; i++) {
    add_character_or_box(*state, 1);
  }
  for (int step = 0; step <= STEPS; step++) {
    const double pitch = 2.0 * (STEPS - step) / STEPS;
    for (size_t i = 1; i < BODIES; i++) {
      const cc_capsule capsule = {cc_vec(pitch * (double)i, 0, 0), 0.4, 1.8, zero};
      assert_true(cc_world_place_character(*state, cc_world_body_at(*state, i), &capsule, NULL));
    }
    int visits[BODIES] = {0};
    const cc_reach reach = {cc_vec(pitch * between(0, BODIES), 0, 0), cc_vec(2, 2, 2), zero};
    cc_world_visit_bodies(*state, &reach, NULL, count_body, visits);
    int needed = 0;
    for (size_t i = 0; i < BODIES; i++) {
      needed += check_visits(visits[i], &reach, cc_body_bounds(cc_world_body_at(*state, i)));
    }
    assert_in_range(needed, step < STEPS ? 2 : BODIES, BODIES);
  }
}

static void check_soup(cc_world *world, cc_vec3 around, double thickness, uint32_t count) {
  static cc_vec3 points[3 * TRIANGLES];
  static uint32_t indices[3 * TRIANGLES];
  for (uint32_t i = 0; i < 3 * count; i++) {
    cc_vec3 offset = any_vector(-1, 1);
    offset.y *= thickness;
    points[i] = i % 3 ? cc_add_scaled(points[i - 1], offset, 2) : cc_add_scaled(around, offset, 20);
    indices[i] = i;
  }
  const cc_body *body = add(world, mesh(points, 3 * (size_t)count, indices, count));
  int needed = 0, near = 0, visited = 0;
  for (int trial = 0; trial < 400; trial++) {
    int visits[TRIANGLES] = {0};
    cc_reach reach = any_reach(around, trial);
    cc_world_visit_triangles(world, body, &reach, count_triangles, visits);
    for (size_t i = 0; i < count; i++) {
      const cc_vec3 *p = &points[3 * i];
      cc_bounds bounds = {cc_lowest(p[0], cc_lowest(p[1], p[2])), cc_highest(p[0], cc_highest(p[1], p[2]))};
      double gap = gap_between(&reach, bounds);
      assert_in_range(visits[i], gap <= 0, 1);
      needed += gap <= 0;
      near += gap < 0.5;
      visited += visits[i];
    }
  }
  assert_true(needed > 0);
  assert_in_range(visited, needed, 3 * near); /* A triangle comes with the rest of its leaf. */
}

static void finds_triangles_of_far_flat_and_tiny_meshes(void **state) {
  check_soup(*state, zero, 1, TRIANGLES);
  check_soup(*state, cc_vec(1e5, -9e5, 1e5), 1, TRIANGLES);
  check_soup(*state, cc_vec(1e5, 1e5, 0), 0, TRIANGLES);
  check_soup(*state, zero, 1e-9, TRIANGLES);
  check_soup(*state, zero, 0.1, 1);
}

static int visits_with(const cc_world *world, cc_filter filter) {
  int visits[2] = {0};
  cc_reach reach = {zero, zero, zero};
  cc_world_visit_bodies(world, &reach, &filter, count_body, visits);
  return visits[0] + 10 * visits[1];
}

static void filters(void **state) {
  cc_body_def def = cube(zero, CC_MOTION_STATIC);
  def.group = 2;
  def.mask = 4;
  const cc_body *solid = add(*state, def);
  def.sensor = true;
  add(*state, def);
  assert_int_equal(visits_with(*state, cc_filter_defaults()), 1);
  assert_int_equal(visits_with(*state, (cc_filter){.group = 4, .mask = 2, .sensors = true}), 11);
  assert_int_equal(visits_with(*state, (cc_filter){.group = 2, .mask = 2, .sensors = true}), 0);
  assert_int_equal(visits_with(*state, (cc_filter){.group = 4, .mask = 4, .sensors = true}), 0);
  assert_int_equal(visits_with(*state, (cc_filter){.group = 4, .mask = 2, .sensors = true, .self = solid}), 10);
  assert_int_equal(
      visits_with(*state, (cc_filter){.group = 4, .mask = 2, .sensors = true, .ignore = &solid, .ignore_count = 1}),
      10);
}

int main(void) {
  const struct CMUnitTest tests[] = {WORLD_TEST(finds_bodies_as_they_come_move_and_go),
                                     WORLD_TEST(finds_characters_among_bodies_by_mask),
                                     WORLD_TEST(finds_characters_that_walk_from_a_row_into_a_heap),
                                     WORLD_TEST(finds_triangles_of_far_flat_and_tiny_meshes), WORLD_TEST(filters)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
