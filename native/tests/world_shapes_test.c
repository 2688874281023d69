/* Shared shapes, traits and definitions, as a C host uses them. */
#include "world_fixture.h"

#include "character_controller/shapes.h"
#include "world/threads.h"

static const cc_vec3 CORNERS[] = {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {2, 0, 0}, {3, 0, 0}, {2, 0, 1}};
static const uint32_t INDICES[] = {0, 0, 1, 0, 1, 2, 3, 4, 5};
static const uint16_t MATERIALS[] = {CC_NO_MATERIAL, 1, 0};
static const char *const NAMES[] = {"mud", "ice"};

static cc_body_def strip(void) {
  cc_body_def def = mesh(CORNERS, COUNT(CORNERS), INDICES, COUNT(MATERIALS));
  def.materials = MATERIALS;
  def.material_names = NAMES;
  def.material_count = COUNT(NAMES);
  return def;
}

static cc_body_def instance(cc_shared_shape *shape, cc_vec3 scale) {
  cc_body_def def = cc_body_defaults(CC_SHAPE_MESH);
  def.shared = shape;
  def.scale = scale;
  return def;
}

static void assert_refused(cc_world *world, cc_body_def def, const char *cause) {
  cc_error error;
  assert_null(cc_world_add(world, &def, &error));
  if (!strstr(error.message, cause)) {
    fail_msg("expected \"%s\" in: %s", cause, error.message);
  }
  assert_int_equal(cc_world_body_count(world), 0);
}

static void instances_share_triangles_and_tree(void **state) {
  cc_body_def def = strip();
  cc_shared_shape *shape = cc_shape_start(&def, NULL);
  const cc_body *a = add(*state, instance(shape, cc_vec(1, 1, 1)));
  const cc_body *b = add(*state, instance(shape, cc_vec(-2, 1, 1)));
  assert_true(cc_shape_is_ready(shape));
  cc_shape_release(shape);
  assert_non_null(a->shape.mesh);
  assert_ptr_equal(a->shape.mesh, b->shape.mesh);
  assert_ptr_equal(a->shape.tree, b->shape.tree);
  cc_hit hit = cast(*state, cc_vec(-4.5, 1, 0.1), down, 2);
  assert_ptr_equal(hit.body, b);
  assert_int_equal(hit.triangle, 3);
  assert_string_equal(cc_hit_material(&hit), "mud");
}

typedef struct shape_user {
  cc_thread thread;
  cc_shared_shape *shape;
  bool hit_it;
} shape_user;

static CC_THREAD_MAIN use_in_own_world(void *argument) {
  shape_user *user = argument;
  cc_world *world = cc_bullet_world_new(NULL);
  cc_body_def def = instance(user->shape, cc_vec(1, 1, 1));
  cc_hit hit = {0};
  bool used =
      cc_world_add(world, &def, NULL) && cc_world_raycast(world, cc_vec(0.1, 1, 0.1), down, 2, NULL, &hit, NULL);
  cc_world_free(world);
  cc_shape_release(user->shape);
  user->hit_it = used && hit.triangle == 2;
  return 0;
}

static void threads_share_an_unfinished_shape(void **state) {
  (void)state;
  cc_body_def def = strip();
  for (int round = 0; round < 20; round++) {
    cc_shared_shape *shape = cc_shape_start(&def, NULL);
    shape_user users[3];
    for (size_t i = 0; i < COUNT(users); i++) {
      users[i] = (shape_user){.shape = cc_shape_retain(shape)};
      assert_true(cc_thread_start(&users[i].thread, use_in_own_world, &users[i]));
    }
    cc_shape_release(shape);
    for (size_t i = 0; i < COUNT(users); i++) {
      cc_thread_join(users[i].thread);
      assert_true(users[i].hit_it);
    }
  }
}

static void a_shape_that_failed_says_why(void **state) {
  cc_body_def def = mesh(CORNERS, 3, INDICES, 3);
  cc_shared_shape *shape = cc_shape_start(&def, NULL);
  assert_refused(*state, instance(shape, cc_vec(1, 1, 1)), "indices[7]: expected a vertex number from 1 to 3");
  assert_false(cc_shape_wait(shape, NULL));
  assert_null(cc_shape_definition(shape));
  cc_shape_release(shape);
}

static void a_new_body_inherits_nothing(void **state) {
  cc_surface belt = cc_surface_defaults();
  belt.conveyor = cc_vec(1, 0, 0);
  cc_body_def def = cube(zero, CC_MOTION_STATIC);
  def.surface = &belt;
  cc_body *body = add(*state, def);
  assert_at(cc_body_surface(body, NULL)->conveyor, belt.conveyor, 0);
  assert_true(cc_body_surface(body, NULL)->traction == CC_NO_NUMBER);
  cc_world_remove(*state, body);
  assert_null(cc_body_surface(add(*state, cube(zero, CC_MOTION_STATIC)), NULL));
}

static void a_definition_makes_the_same_body(void **state) {
  char team[] = "red";
  const cc_entry entries[] = {
      {{.kind = CC_VALUE_STRING, .text = "worth", .length = 5}, {.kind = CC_VALUE_INTEGER, .integer = 5}},
      {{.kind = CC_VALUE_STRING, .text = "team", .length = 4}, {.kind = CC_VALUE_STRING, .text = team, .length = 3}}};
  cc_material_surface ice = {"ice", cc_surface_defaults()};
  ice.surface.traction = 0.1;
  cc_body_def def = strip();
  def.user = &(cc_value){.kind = CC_VALUE_TABLE, .entries = entries, .length = COUNT(entries)};
  def.surfaces = &ice;
  def.surface_count = 1;
  def.scale = cc_vec(2, 2, -2);
  cc_body *first = add(*state, def);
  team[0] = 'b';
  def = cc_body_definition(first);
  def.id = "again";
  const cc_body *second = add(*state, def);
  cc_world_remove(*state, first);
  cc_hit hit = cast(*state, cc_vec(1.5, 1, -0.1), down, 2);
  assert_within(cc_body_surface(second, cc_hit_material(&hit))->traction, 0.1, 0);
  assert_null(cc_body_surface(second, "mud"));
  assert_string_equal(cc_value_field(cc_body_user(second), "team")->text, "red");
  assert_within(cc_value_field(cc_body_user(second), "worth")->number, 5, 0);
  assert_null(cc_value_field(cc_body_user(second), "wort"));
}

static void setters_change_a_body_in_place(void **state) {
  cc_body_def def = cube(zero, CC_MOTION_STATIC);
  cc_body *solid = add(*state, def);
  def.sensor = true;
  cc_body *sensor = add(*state, def);
  cc_volume water = cc_volume_defaults();
  water.swim = true;
  assert_true(cc_world_set_volume(*state, sensor, &water, NULL));
  assert_true(cc_world_set_volume(*state, sensor, cc_body_volume(sensor), NULL));
  assert_int_equal(cc_body_volume(sensor)->swim, true);
  assert_false(cc_world_set_volume(*state, solid, &water, NULL));
  assert_true(cc_world_set_enabled(*state, solid, false, NULL));
  assert_true(cc_world_set_filter(*state, solid, 2, 4, NULL));
  assert_null(cast(*state, cc_vec(0, 2, 0), down, 2).body);
  assert_true(cc_world_set_enabled(*state, solid, true, NULL));
  assert_ptr_equal(cast(*state, cc_vec(0, 2, 0), down, 2).body, solid);
  assert_int_equal(cc_body_definition(solid).mask, 4);
}

static void bad_traits_are_refused(void **state) {
  cc_surface surface = cc_surface_defaults();
  cc_body_def def = strip();
  def.surface = &surface;
  surface.traction = NAN;
  assert_refused(*state, def, "surface.traction: expected a finite number");
  surface = cc_surface_defaults();
  surface.inherit_rotation = 2;
  assert_refused(*state, def, "surface.inheritRotation: expected a number from 0 to 1");

  const cc_material_surface twice[] = {{"ice", cc_surface_defaults()}, {"ice", cc_surface_defaults()}};
  def = strip();
  def.surfaces = twice;
  def.surface_count = COUNT(twice);
  assert_refused(*state, def, "\"ice\" twice");

  def = strip();
  def.material_count = 1;
  assert_refused(*state, def, "materials[2]: expected a place below 1");
  def.material_names = NULL;
  assert_refused(*state, def, "materials: expected a material's name");

  cc_entry loop = {{.kind = CC_VALUE_INTEGER}, {.kind = CC_VALUE_TABLE, .entries = &loop, .length = 1}};
  def = strip();
  def.user = &loop.value;
  assert_refused(*state, def, "user: expected at most 32 tables");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WORLD_TEST(instances_share_triangles_and_tree),
      WORLD_TEST(threads_share_an_unfinished_shape),
      WORLD_TEST(a_shape_that_failed_says_why),
      WORLD_TEST(a_new_body_inherits_nothing),
      WORLD_TEST(a_definition_makes_the_same_body),
      WORLD_TEST(setters_change_a_body_in_place),
      WORLD_TEST(bad_traits_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
