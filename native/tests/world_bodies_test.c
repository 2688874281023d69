/* Adding, finding, drawing and refusing bodies. */
#include "world_fixture.h"

static const cc_vec3 square[] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {1, 0, 1}, {2, 0, 0}};

static void assert_refused(cc_world *world, cc_body_def def, const char *message) {
  size_t count = cc_world_body_count(world);
  cc_error error;
  assert_null(cc_world_add(world, &def, &error));
  if (strncmp(error.message, message, strlen(message)) != 0) {
    fail_msg("expected \"%s\", got \"%s\"", message, error.message);
  }
  assert_int_equal(cc_world_body_count(world), count);
}

#define assert_field_refused(field, value, message)                                                                    \
  do {                                                                                                                 \
    cc_body_def def = cube(zero, CC_MOTION_DYNAMIC);                                                                   \
    def.field = value;                                                                                                 \
    assert_refused(*state, def, message);                                                                              \
  } while (0)

static void names_the_bad_field(void **state) {
  char long_id[CC_MAX_ID_LENGTH + 2] = {0};
  memset(long_id, 'a', CC_MAX_ID_LENGTH + 1);
  assert_field_refused(size.x, 0, "size.x: expected a number from 1e-06 to 2000000, got 0");
  assert_field_refused(size.z, NAN, "size.z: expected a finite number, got nan");
  assert_field_refused(position.y, 2e6, "position.y: expected a number from -1000000 to 1000000");
  assert_field_refused(rotation.w, 0, "rotation: expected a quaternion with a length");
  assert_field_refused(rotation.w, INFINITY, "rotation.w: expected a finite number");
  assert_field_refused(mass, 0, "mass: expected");
  assert_field_refused(friction, -1, "friction: expected");
  assert_field_refused(rolling_friction, -1, "rollingFriction: expected");
  assert_field_refused(linear_damping, NAN, "linearDamping: expected");
  assert_field_refused(angular_damping, 1001, "angularDamping: expected");
  assert_field_refused(id, "", "id: expected from 1 to 255 bytes, got 0");
  assert_field_refused(id, long_id, "id: expected from 1 to 255 bytes, got 256");
  assert_field_refused(shape, CC_SHAPE_MESH, "motion: a mesh cannot be dynamic");
  assert_field_refused(shape, CC_SHAPE_HEIGHTFIELD, "motion: a heightfield cannot be dynamic");
  assert_refused(*state, round_shape(CC_SHAPE_SPHERE, -1, 0), "radius: expected");
  assert_refused(*state, round_shape(CC_SHAPE_CAPSULE, 1, 1.5), "height: expected at least twice the radius (2)");
}

static void refuses_bad_geometry(void **state) {
  const uint32_t indices[] = {0, 2, 4, 1, 1, 2, 5, 1, 2};
  const double heights[] = {0, 0, 0, 0, 0, NAN};
  assert_refused(*state, mesh(square, 5, indices, 3), "indices[7]: expected a vertex number from 1 to 5, got 6");
  assert_refused(*state, mesh(square, 5, indices, 2), "indices: expected a triangle with area");
  assert_refused(*state, mesh(square, 5, NULL, 2), "indices: expected from 1 to 5000000 triangles, got 0");
  assert_refused(*state, mesh(square, 5, indices, CC_MAX_TRIANGLES + 1), "indices: expected from 1 to 5000000");
  assert_refused(*state, hull(square, 5), "vertices: expected a hull with volume");
  assert_refused(*state, hull(square, 3), "vertices: expected from 4 to 4096 points, got 3");
  assert_refused(*state, heightfield(heights, 6, 2, 1), "heights[6]: expected a finite number");
  assert_refused(*state, heightfield(heights, 5, 2, 1), "heights: expected 2 or more whole rows");
  assert_refused(*state, heightfield(heights, 4, 0, 1), "columns: expected 2 or more");
  assert_refused(*state, heightfield(heights, 4, 2, 0), "cellSize: expected");
  assert_refused(*state, heightfield(heights, 4000000, 2000, 1), "heights: expected from 2 to 5000000 triangles");
}

static void skips_triangles_without_area(void **state) {
  const uint32_t indices[] = {0, 2, 4, 0, 1, 2, 3, 3, 1};
  const cc_shape *shape = &add(*state, mesh(square, 5, indices, 3))->shape;
  assert_int_equal(shape->triangle_count, 1);
  for (size_t i = 0; i < 3; i++) {
    assert_int_equal(cc_shape_index(shape, i), indices[3 + i]);
  }
  assert_at(shape->high, cc_vec(1, 0, 1), 0);
}

static void makes_up_free_ids(void **state) {
  cc_body_def named = cube(zero, CC_MOTION_STATIC);
  named.id = "#2";
  add(*state, named);
  assert_refused(*state, named, "id: duplicate id \"#2\"");
  assert_field_refused(size.x, 0, "size.x");
  cc_body *first = add(*state, cube(zero, CC_MOTION_STATIC));
  assert_string_equal(cc_body_id(first), "#1");
  cc_world_remove(*state, first);
  assert_null(cc_world_find(*state, "#1", 2));
  assert_string_equal(cc_body_id(add(*state, cube(zero, CC_MOTION_STATIC))), "#3");
}

/* In a row, which is the worst order for a tree. */
static void holds_its_limit_of_bodies(void **state) {
  for (int i = 0; i < CC_MAX_BODIES; i++) {
    add(*state, cube(cc_vec(2 * i, 0, 0), CC_MOTION_STATIC));
  }
  assert_refused(*state, cube(zero, CC_MOTION_STATIC), "the world is full: its limit is 100000 bodies");
  for (int i = 0; i < CC_MAX_BODIES; i += 7) {
    const cc_body *body = cast(*state, cc_vec(2 * i, 5, 0), down, 9).body;
    assert_within(cc_body_position(body).x, 2 * i, 0);
    cc_body *found = cc_world_find(*state, cc_body_id(body), strlen(cc_body_id(body)));
    assert_ptr_equal(found, body);
    cc_world_remove(*state, found);
    assert_null(cast(*state, cc_vec(2 * i, 5, 0), down, 9).body);
  }
}

static void assert_drawn_volume(cc_world *world, cc_body_def def, double volume, double tolerance) {
  def.position = any_vector(-5, 5);
  def.rotation = any_rotation();
  cc_triangles drawn;
  assert_true(cc_body_triangles(add(world, def), &drawn, NULL));
  const cc_vec3 *points = (const cc_vec3 *)drawn.vertices;
  double sum = 0;
  for (const uint32_t *i = drawn.indices; i < drawn.indices + 3 * drawn.triangle_count; i += 3) {
    sum += cc_dot(points[i[0]], cc_cross(points[i[1]], points[i[2]])) / 6;
  }
  cc_triangles_free(&drawn);
  assert_within(sum, volume, volume * tolerance);
}

static void draws_closed_outward_surfaces(void **state) {
  const double pi = 180 * CC_RADIANS_PER_DEGREE;
  const cc_vec3 tetrahedron[] = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}};
  assert_drawn_volume(*state, box(zero, cc_vec(1, 2, 3), CC_MOTION_STATIC), 6, 1e-12);
  assert_drawn_volume(*state, hull(tetrahedron, 4), 1, 1e-12);
  assert_drawn_volume(*state, round_shape(CC_SHAPE_SPHERE, 1, 0), 4 * pi / 3, 0.03);
  assert_drawn_volume(*state, round_shape(CC_SHAPE_CYLINDER, 1, 3), 3 * pi, 0.03);
  assert_drawn_volume(*state, round_shape(CC_SHAPE_CAPSULE, 1, 3), 7 * pi / 3, 0.03);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WORLD_TEST(names_the_bad_field),          WORLD_TEST(refuses_bad_geometry),
      WORLD_TEST(skips_triangles_without_area), WORLD_TEST(makes_up_free_ids),
      WORLD_TEST(holds_its_limit_of_bodies),    WORLD_TEST(draws_closed_outward_surfaces)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
