/* Scenes on meshes of every density: their answers against brute force, and the work that they leave undone. */
#include "character_controller/resolver.h"
#include "geometry/kernels.h"
#include "resolver/rest.h"
#include "resolver/short_ray.h"
#include "world/store.h"
#include "world_fixture.h"

enum { MOST_COLUMNS = 141 };

static const double GROUND_WIDTH = 1.4;
static const cc_size SIZE = {0.3F, 1.8F};

static cc_body *add_ground(cc_world *world, double cell, double roughness, cc_quat rotation) {
  static double heights[MOST_COLUMNS * MOST_COLUMNS];
  size_t columns = (size_t)(GROUND_WIDTH / cell) + 2;
  columns = columns < MOST_COLUMNS ? columns : MOST_COLUMNS;
  for (size_t i = 0; i < columns * columns; i++) {
    double x = ((double)(i % columns) - (double)(columns - 1) / 2) * cell;
    heights[i] = 0.2 * x + between(0, roughness);
  }
  cc_body_def def = heightfield(heights, columns * columns, columns, cell);
  def.rotation = rotation;
  return add(world, def);
}

static cc_triangle triangle_of(const cc_body *body, size_t number) {
  cc_vec3 corners[3];
  for (int i = 0; i < 3; i++) {
    corners[i] = cc_rotate(&body->basis, cc_shape_corner(&body->shape, number, i));
  }
  cc_vec3 normal = cc_unit_or(cc_cross(cc_sub(corners[1], corners[0]), cc_sub(corners[2], corners[0])), down);
  return (cc_triangle){cc_narrow(corners[0]), cc_narrow(corners[1]), cc_narrow(corners[2]), cc_narrow(normal),
                       (float)cc_dot(normal, corners[0])};
}

/* Of the rests on triangles that are less flat than `max_flatness`. */
static float highest_level(const cc_body *body, cc_drop drop, float max_flatness) {
  static cc_batch batch;
  static cc_rests rests;
  float highest = CC_NO_LEVEL;
  for (size_t next = 0; next < body->shape.triangle_count;) {
    for (batch.count = 0; batch.count < CC_BATCH_TRIANGLES && next < body->shape.triangle_count;) {
      cc_triangle triangle = triangle_of(body, next++);
      cc_batch_add(&batch, &triangle);
    }
    cc_batch_seal(&batch);
    cc_fastest_kernels()->drop(&batch, 0, &drop, &rests);
    for (int i = 0; i < batch.count; i++) {
      highest = fabsf(batch.normal[1][i]) < max_flatness ? glm_max(highest, rests.level[i]) : highest;
    }
  }
  return highest;
}

static void assert_rest(cc_scene *scene, const cc_body *body, vec3s feet, cc_end end, float max_flatness) {
  vec3s tip = cc_at_height(feet, 0);
  feet = end == CC_FOOT ? tip : cc_raised(tip, -SIZE.height);
  cc_rest_query query = {feet, end, -1, FLT_MAX, 1, -FLT_MAX, max_flatness, -1};
  float level = highest_level(body, (cc_drop){feet.x, feet.z, SIZE.radius, (float)end}, max_flatness);
  cc_rest rest;
  assert_int_equal(cc_find_rest(scene, SIZE, &query, &rest), level != CC_NO_LEVEL);
  assert_true(level == CC_NO_LEVEL || rest.lift == level - SIZE.radius);
}

static void assert_deepest(cc_scene *scene, const cc_body *body, vec3s feet) {
  float gap = FLT_MAX;
  for (size_t i = 0; i < body->shape.triangle_count; i++) {
    cc_triangle triangle = triangle_of(body, i);
    gap = glm_min(gap, cc_triangle_contact(&triangle, feet, SIZE).gap);
  }
  cc_touch touch;
  assert_int_equal(cc_scene_deepest(scene, SIZE, feet, CC_TOUCH, &touch), gap < -CC_TOUCH);
  assert_true(gap >= -CC_TOUCH || is_within(touch.contact.gap, gap, CC_NOISE));
}

static void assert_ray(cc_scene *scene, vec3s feet) {
  vec3s origin = cc_at_height(feet, 1);
  cc_short_ray_hit hit;
  assert_true(cc_short_ray(scene, origin, cc_narrow(down), 2, &hit));
  assert_within(hit.distance, cast(scene->view.world, cc_widen(origin), down, 2).distance, CC_TOUCH);
}

/* The cells go from those that become pieces at once to those whose lots do not fit. A search for steep ground where
 * there is none overflows the pieces. */
static void questions_get_the_answers_of_brute_force(void **state) {
  const double cells[] = {1, 0.25, 0.1, 0.05, 0.02, 0.01};
  const cc_quat tilted = {0.1, 0.5, 0.1, sqrt(0.73)};
  static cc_scene scene;
  for (size_t i = 0; i < 2 * COUNT(cells); i++) {
    cc_body *ground = add_ground(*state, cells[i / 2], i % 2 ? 0.03 : 0, i % 2 ? tilted : unturned);
    cc_scene_init(&scene, *state, NULL, zero, zero);
    cc_scene_gather(&scene, (cc_region){{{-0.4F, -2, -0.4F}}, {{0.4F, 2.5F, 0.4F}}}, NULL);
    assert_true(i % 2 || scene.fits == (cells[i / 2] > 0.01));
    for (int round = 0; round < 4; round++) {
      vec3s feet = cc_narrow(any_vector(-0.09, round < 3 ? 0.09 : 0.2));
      assert_deepest(&scene, ground, feet);
      assert_rest(&scene, ground, feet, CC_FOOT, FLT_MAX);
      assert_rest(&scene, ground, feet, CC_FOOT, 0.7F);
      assert_ray(&scene, feet);
      assert_deepest(&scene, ground, feet);
      assert_rest(&scene, ground, feet, CC_HEAD, FLT_MAX);
    }
    cc_world_remove(*state, ground);
  }
}

static void few_of_the_triangles_under_a_foot_become_pieces(void **state) {
  static cc_scene scene;
  add_ground(*state, 0.03, 0, unturned);
  cc_scene_init(&scene, *state, NULL, cc_vec(0, SIZE.radius * (sqrt(1.04) - 1), 0), zero);
  cc_scene_gather(&scene, cc_region_padded(cc_capsule_region(glms_vec3_zero(), SIZE), 0.1F), NULL);
  cc_touch touch;
  assert_false(cc_scene_deepest(&scene, SIZE, glms_vec3_zero(), CC_TOUCH, &touch));
  assert_true(scene.lots.count > 1000 / CC_LOT);
  assert_in_range(scene.pieces.triangles.count, 1, 40);
}

/* The second triangle is out of the region, but shares a leaf with the first. */
static void a_small_lot_is_sifted_only_if_it_has_a_distant_triangle(void **state) {
  static cc_scene scene;
  const uint32_t corners[] = {0, 1, 2, 3, 4, 5};
  const double distances[] = {3, 30};
  for (size_t i = 0; i < COUNT(distances); i++) {
    const double x = distances[i];
    const cc_vec3 points[] = {{-2, 0, -1}, {0, 0, 2}, {2, 0, -1}, {x, 0, 0}, {x, 0, 1}, {x + 1, 0, 0}};
    cc_body *ground = add(*state, mesh(points, COUNT(points), corners, 2));
    cc_scene_init(&scene, *state, NULL, zero, zero);
    cc_scene_gather(&scene, cc_region_padded(cc_capsule_region(glms_vec3_zero(), SIZE), 0.1F), NULL);
    assert_int_equal(scene.pieces.triangles.count, x < CC_FLOAT_RANGE ? 2 : 1);
    assert_rest(&scene, ground, glms_vec3_zero(), CC_FOOT, FLT_MAX);
    cc_world_remove(*state, ground);
  }
}

static void a_walking_step_asks_for_triangles_once_at_any_density(void **state) {
  cc_world *world = *state;
  count_triangle_visits(world);
  const cc_config config = cc_config_defaults();
  const double cells[] = {1, 0.25, 0.1, 0.05, 0.02};
  for (size_t i = 0; i < COUNT(cells); i++) {
    cc_body *ground = add_ground(world, cells[i], 0, unturned);
    cc_vec3 velocity = {3, 0, 4};
    cc_move move = {cc_vec(0, config.radius * (sqrt(1.04) - 1), 0), velocity, velocity, true, 1.0 / 60, NULL};
    cc_result result;
    triangle_visits = 0;
    assert_true(cc_resolve(world, &config, NULL, &move, &result, NULL));
    assert_at(result.delta, cc_vec(0.05, 0.01, 4.0 / 60), 1e-5);
    assert_int_equal(triangle_visits, 1);
    cc_world_remove(world, ground);
  }
}

static cc_engine real_engine;

/* As an engine of a host's may, it reports them one at a time, and some reports are empty. */
typedef struct relay {
  cc_triangle_visitor *visit;
  void *context;
} relay;

static void relay_singly(void *context, const uint32_t *numbers, size_t count) {
  const relay *to = context;
  for (size_t i = 0; i < count; i++) {
    to->visit(to->context, &numbers[i], 1);
  }
  to->visit(to->context, numbers, 0);
}

static void visit_singly(const void *handle, const cc_reach *reach, const double *limit, cc_triangle_visitor *visit,
                         void *context) {
  real_engine.visit_triangles(handle, reach, limit, relay_singly, &(relay){visit, context});
}

/* Single triangles overflow the lots, and whole lots of them do not. The kerb is cut down to the region. */
static void a_move_is_the_same_whether_its_region_fits_or_not(void **state) {
  cc_world *world = *state;
  real_engine = world->engine;
  add_ground(world, 0.05, 0.01, unturned);
  cc_body_def kerb = cc_body_defaults(CC_SHAPE_BOX);
  kerb.size = cc_vec(4, 0.4, 9);
  kerb.position = cc_vec(2.1, 0, 0);
  kerb.rotation = (cc_quat){0, 0.1, 0, 1};
  add(world, kerb);
  const cc_config config = cc_config_defaults();
  for (int i = 0; i < 60; i++) {
    cc_vec3 velocity = any_vector(-5, 5);
    velocity.y = i % 2 ? 0 : 0.2;
    cc_move move = {cc_add(any_vector(-0.1, 0.1), cc_vec(0, 0.2, 0)), velocity, velocity, i % 2, 1.0 / 60, NULL};
    cc_result held, overflowed;
    world->engine.visit_triangles = real_engine.visit_triangles;
    assert_true(cc_resolve(world, &config, NULL, &move, &held, NULL));
    world->engine.visit_triangles = visit_singly;
    assert_true(cc_resolve(world, &config, NULL, &move, &overflowed, NULL));
    assert_at(overflowed.delta, held.delta, 0);
    assert_at(overflowed.velocity, held.velocity, 0);
    assert_at(overflowed.ground.point, held.ground.point, 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WORLD_TEST(questions_get_the_answers_of_brute_force),
      WORLD_TEST(few_of_the_triangles_under_a_foot_become_pieces),
      WORLD_TEST(a_small_lot_is_sifted_only_if_it_has_a_distant_triangle),
      WORLD_TEST(a_walking_step_asks_for_triangles_once_at_any_density),
      WORLD_TEST(a_move_is_the_same_whether_its_region_fits_or_not),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
