/* The lists of the queries, their conventions, and what they cost. */
#include "character_controller/queries.h"
#include "world/store.h"
#include "world_fixture.h"

static const cc_vec3 up = {0, 1, 0};
static const cc_vec3 east = {1, 0, 0};

static cc_hit sweep(const cc_world *world, cc_body_def shape, cc_vec3 direction, double distance) {
  cc_hit hit;
  assert_true(cc_world_sweep(world, &shape, shape.position, shape.rotation, direction, distance, NULL, &hit, NULL));
  return hit;
}

static cc_hit first_overlap(const cc_world *world, cc_body_def shape) {
  cc_hit hit = {0};
  size_t count = 0;
  assert_true(cc_world_overlap(world, &shape, shape.position, shape.rotation, NULL, &hit, 1, &count, NULL));
  return hit;
}

static cc_body_def ball(cc_vec3 position, double radius) {
  cc_body_def def = round_shape(CC_SHAPE_SPHERE, radius, 0);
  def.position = position;
  return def;
}

static cc_body_def level_field(size_t columns, double cell_size) {
  static const double flat[201 * 201];
  return heightfield(flat, columns * columns, columns, cell_size);
}

static void assert_same_hit(cc_hit a, cc_hit b) {
  assert_ptr_equal(a.body, b.body);
  assert_int_equal(a.triangle, b.triangle);
  assert_within(a.distance, b.distance, 0);
  assert_at(a.point, b.point, 0);
  assert_at(a.normal, b.normal, 0);
}

static void add_clutter(cc_world *world, size_t count) {
  for (size_t i = 0; i < count; i++) {
    double heights[9];
    cc_vec3 points[8];
    for (size_t k = 0; k < COUNT(heights); k++) {
      heights[k] = between(-1, 1);
      points[k % 8] = any_vector(-1, 1);
    }
    const cc_body_def defs[] = {
        cube(zero, CC_MOTION_STATIC),           ball(zero, 0.7), round_shape(CC_SHAPE_CAPSULE, 0.4, 2),
        round_shape(CC_SHAPE_CYLINDER, 0.6, 1), hull(points, 8), heightfield(heights, 9, 3, 1)};
    cc_body_def def = defs[i % COUNT(defs)];
    def.position = any_vector(-3, 3);
    def.rotation = any_rotation();
    add(world, def);
  }
}

static void a_ray_lists_what_it_hits_as_each_is_taken_away(void **state) {
  enum { BODIES = 60 };
  add_clutter(*state, BODIES);
  size_t total = 0;
  for (int ray = 0; ray < 1000; ray++) {
    cc_vec3 origin = any_vector(-3, 3);
    cc_vec3 direction = any_vector(-1, 1);
    cc_hit hits[BODIES];
    const cc_body *ignored[BODIES];
    size_t count = 0;
    assert_true(cc_world_raycast_all(*state, origin, direction, 5, NULL, hits, BODIES, &count, NULL));
    cc_filter filter = cc_filter_defaults();
    filter.ignore = ignored;
    cc_hit next;
    for (; cc_world_raycast(*state, origin, direction, 5, &filter, &next, NULL) && next.body; filter.ignore_count++) {
      assert_true(filter.ignore_count < count);
      assert_same_hit(hits[filter.ignore_count], next);
      ignored[filter.ignore_count] = next.body;
    }
    assert_int_equal(filter.ignore_count, count);
    total += count;
  }
  assert_true(total > 500);
}

static void a_short_array_gets_the_start_of_the_list(void **state) {
  enum { BODIES = 40 };
  add_clutter(*state, BODIES);
  cc_body_def all = ball(zero, 20);
  cc_hit whole[BODIES];
  size_t count = 0;
  assert_true(cc_world_overlap(*state, &all, zero, unturned, NULL, whole, BODIES, &count, NULL));
  for (size_t capacity = 0; capacity <= BODIES; capacity++) {
    cc_hit *hits = capacity ? malloc(capacity * sizeof *hits) : NULL;
    assert_true(cc_world_overlap(*state, &all, zero, unturned, NULL, hits, capacity, &count, NULL));
    assert_int_equal(count, BODIES);
    for (size_t i = 0; i < capacity; i++) {
      assert_same_hit(hits[i], whole[i]);
    }
    free(hits);
  }
}

static void an_upright_capsule_meets_what_the_capsule_queries_do(void **state) {
  add_clutter(*state, 12);
  int hits = 0;
  for (int i = 0; i < 2000; i++) {
    cc_body_def shape = round_shape(CC_SHAPE_CAPSULE, 0.3, 1.8);
    shape.position = any_vector(-4, 4);
    cc_capsule capsule = {cc_add_scaled(shape.position, up, -0.9), 0.3, 1.8, up};
    cc_vec3 direction = cc_sub(any_vector(-2, 2), shape.position);
    cc_hit old;
    assert_true(cc_world_overlap_capsule(*state, &capsule, NULL, &old, NULL));
    cc_hit overlap = first_overlap(*state, shape);
    assert_int_equal(overlap.body != NULL, old.body != NULL);
    if (overlap.body) {
      direction = cc_scale(overlap.normal, -1);
    }
    assert_true(cc_world_sweep_capsule(*state, &capsule, direction, 6, NULL, &old, NULL));
    cc_hit hit = sweep(*state, shape, direction, 6);
    assert_int_equal(hit.body != NULL, old.body != NULL);
    assert_within(hit.distance, old.distance, 1e-3);
    hits += hit.distance > 0;
  }
  assert_true(hits > 500);
}

static void nothing_that_slides_feels_a_seam(void **state) {
  cc_quat tilt = any_rotation();
  cc_basis axes = cc_basis_of(tilt);
  const cc_vec3 origin = {5e5, 0, -5e5};
  cc_body_def field = level_field(41, 0.25);
  field.position = origin;
  field.rotation = tilt;
  add(*state, field);
  for (int i = 0; i < 100; i++) {
    cc_vec3 place = {floor(i / 10.0) - 4.5, -0.5, i % 10 - 4.5};
    cc_body_def tile = cube(cc_add(origin, cc_rotate(&axes, place)), CC_MOTION_STATIC);
    tile.rotation = tilt;
    add(*state, tile);
  }
  cc_body_def shapes[] = {cube(zero, CC_MOTION_STATIC), ball(zero, 0.5), round_shape(CC_SHAPE_CAPSULE, 0.2, 1)};
  for (size_t i = 0; i < 90; i++) {
    cc_body_def shape = shapes[i % 3];
    cc_vec3 place = any_vector(-3, 3);
    place.y = i % 2 ? 0.5 : 0.4995;
    shape.position = cc_add(origin, cc_rotate(&axes, place));
    shape.rotation = tilt;
    cc_vec3 way = cc_vec(-place.x, 0, i % 5 ? -place.z : 0);
    assert_null(first_overlap(*state, shape).body);
    assert_null(sweep(*state, shape, cc_rotate(&axes, way), 20).body);
    way = cc_add_scaled(cc_unit_or(way, east), down, 1e-3);
    cc_hit sinking = sweep(*state, shape, cc_rotate(&axes, way), 20);
    assert_non_null(sinking.body);
    assert_at(sinking.normal, axes.y, i % 3 ? 0.1 : 1e-9);
  }
}

static void a_box_that_lands_at_a_seam_meets_the_top(void **state) {
  for (int i = -8; i <= 8; i++) {
    add(*state, cube(cc_vec(i, -0.5, 0), CC_MOTION_STATIC));
  }
  for (int i = -6; i <= 4; i++) {
    for (int run = 1; run <= 4; run++) {
      cc_hit hit = sweep(*state, cube(cc_vec(i - run, 2.5, 0), CC_MOTION_STATIC), cc_vec(run, -2, 0), 9);
      assert_within(hit.distance, sqrt(run * run + 4), 1e-12);
      assert_at(hit.normal, up, 0);
    }
  }
}

static void the_way_out_of_a_fine_floor_is_through_it(void **state) {
  add(*state, level_field(41, 0.05));
  cc_body_def shapes[] = {box(zero, cc_vec(0.2, 2, 0.2), CC_MOTION_STATIC), round_shape(CC_SHAPE_CAPSULE, 0.1, 2),
                          box(zero, cc_vec(3, 2, 0.05), CC_MOTION_STATIC)};
  for (size_t i = 0; i < 60; i++) {
    cc_body_def shape = shapes[i % 3];
    shape.position = any_vector(-0.5, 0.5);
    shape.position.y = between(0, 0.99);
    cc_hit hit = first_overlap(*state, shape);
    assert_within(hit.distance, 1 - shape.position.y, 1e-12);
    assert_at(hit.normal, up, 1e-12);
  }
}

static void the_smallest_shapes_meet_the_largest(void **state) {
  add(*state, box(cc_vec(0, -1, 0), cc_vec(2e6, 2, 2e6), CC_MOTION_STATIC));
  cc_body_def shapes[] = {ball(zero, 1e-6), box(zero, cc_vec(2e-6, 2e-6, 2e-6), CC_MOTION_STATIC)};
  for (size_t i = 0; i < COUNT(shapes); i++) {
    shapes[i].position = cc_vec(-9e5, 9e5, 3e5);
    cc_hit hit = sweep(*state, shapes[i], cc_vec(1, -1, 0), 1e300);
    assert_within(hit.distance, sqrt(2) * (9e5 - 1e-6), 1e-8);
    assert_at(hit.normal, up, 0);
    shapes[i].position.y = 1e-6;
    assert_null(sweep(*state, shapes[i], east, 1e300).body);
    shapes[i].position.y = 5e-7;
    assert_within(first_overlap(*state, shapes[i]).distance, 5e-7, 1e-12);
  }
}

static void the_largest_hull_is_as_deep_as_its_nearest_face(void **state) {
  static cc_vec3 points[CC_MAX_HULL_POINTS];
  for (size_t i = 0; i < COUNT(points); i++) {
    points[i] = cc_unit_or(any_vector(-1, 1), up);
  }
  const cc_shape *shape = &add(*state, hull(points, COUNT(points)))->shape;
  double nearest = INFINITY;
  for (size_t i = 0; i < shape->triangle_count; i++) {
    nearest = cc_min(nearest, cc_dot(cc_unit_or(cc_shape_normal(shape, i), up), cc_shape_corner(shape, i, 0)));
  }
  assert_within(first_overlap(*state, ball(zero, 0.25)).distance, nearest + 0.25, 1e-12);
  assert_within(first_overlap(*state, cube(zero, CC_MOTION_STATIC)).distance, 1.5, 0.01);
}

static cc_engine plain_engine;
static size_t candidates;

typedef struct relay {
  cc_body_visitor *visit_body;
  cc_triangle_visitor *visit_triangles;
  void *context;
} relay;

static void count_body(void *context, const cc_body *body) {
  const relay *to = context;
  candidates++;
  to->visit_body(to->context, body);
}

static void count_triangles(void *context, const uint32_t *triangles, size_t count) {
  const relay *to = context;
  candidates += count;
  to->visit_triangles(to->context, triangles, count);
}

static void visit_counted_bodies(const void *self, const cc_reach *reach, const double *limit, uint32_t mask,
                                 cc_body_visitor *visit, void *context) {
  plain_engine.visit_bodies(self, reach, limit, mask, count_body, &(relay){visit, NULL, context});
}

static void visit_counted_triangles(const void *handle, const cc_reach *reach, const double *limit,
                                    cc_triangle_visitor *visit, void *context) {
  plain_engine.visit_triangles(handle, reach, limit, count_triangles, &(relay){NULL, visit, context});
}

static void a_long_diagonal_sweep_tests_only_what_is_along_it(void **state) {
  cc_world *world = *state;
  add(world, level_field(201, 1));
  for (int i = 0; i < 2500; i++) {
    add(world, cube(cc_vec(4 * floor(i / 50.0) - 98, -0.5, 4 * (i % 50) - 98), CC_MOTION_STATIC));
  }
  plain_engine = world->engine;
  world->engine.visit_bodies = visit_counted_bodies;
  world->engine.visit_triangles = visit_counted_triangles;
  cc_body_def shape = cube(cc_vec(-99, 0.5, -99), CC_MOTION_STATIC);
  assert_null(sweep(world, shape, cc_vec(1, 0, 1), 280).body);
  assert_in_range(candidates, 400, 4000); /* Of 82,500. */
  candidates = 0;
  assert_non_null(sweep(world, shape, cc_vec(1, -0.002, 1), 280).body);
  assert_in_range(candidates, 1, 200);
}

static void bad_arguments_are_named(void **state) {
  cc_body_def good = ball(zero, 1);
  cc_body_def stretched = good;
  stretched.scale.x = 2;
  const struct {
    cc_body_def shape;
    cc_vec3 position, direction;
    cc_quat rotation;
    double distance;
    const char *cause;
  } cases[] = {
      {round_shape(CC_SHAPE_CYLINDER, 1, 1), zero, up, unturned, 1, "shape: expected a sphere"},
      {cc_body_defaults((cc_shape_kind)99), zero, up, unturned, 1, "shape: "},
      {ball(zero, 0), zero, up, unturned, 1, "radius: "},
      {round_shape(CC_SHAPE_CAPSULE, 1, 1), zero, up, unturned, 1, "height: "},
      {cc_body_defaults(CC_SHAPE_BOX), zero, up, unturned, 1, "size.x: "},
      {stretched, zero, up, unturned, 1, "scale: "},
      {good, {0, NAN, 0}, up, unturned, 1, "position.y: "},
      {good, zero, up, {0, 0, 0, 0}, 1, "rotation: "},
      {good, zero, zero, unturned, 1, "direction: "},
      {good, zero, up, unturned, -1, "distance: "},
  };
  for (size_t i = 0; i < COUNT(cases); i++) {
    cc_hit hit;
    cc_error error;
    assert_false(cc_world_sweep(*state, &cases[i].shape, cases[i].position, cases[i].rotation, cases[i].direction,
                                cases[i].distance, NULL, &hit, &error));
    assert_memory_equal(error.message, cases[i].cause, strlen(cases[i].cause));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WORLD_TEST(a_ray_lists_what_it_hits_as_each_is_taken_away),
      WORLD_TEST(a_short_array_gets_the_start_of_the_list),
      WORLD_TEST(an_upright_capsule_meets_what_the_capsule_queries_do),
      WORLD_TEST(nothing_that_slides_feels_a_seam),
      WORLD_TEST(a_box_that_lands_at_a_seam_meets_the_top),
      WORLD_TEST(the_way_out_of_a_fine_floor_is_through_it),
      WORLD_TEST(the_smallest_shapes_meet_the_largest),
      WORLD_TEST(the_largest_hull_is_as_deep_as_its_nearest_face),
      WORLD_TEST(a_long_diagonal_sweep_tests_only_what_is_along_it),
      WORLD_TEST(bad_arguments_are_named),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
