/* Levels and shapes from files, through levels.h. */
#include "character_controller/levels.h"
#include "world_fixture.h"

#include <stdio.h>

#define VERTICES "v 0 0 0\nv 4 0 0\nv 0 0 4\nv 0 1 0\nv 4 1 0\nv 0 1 4\n"
#define FLOOR "o floor\nusemtl ice\nf 1 2 3\n"
#define ROOF "o roof\nusemtl tin\nf 4 5 6\n"
#define WALL "o wall\nusemtl tin\nf 1 2 4\n"

static cc_error error;

static cc_level_file file_of(const char *path, const char *text) {
  return (cc_level_file){.path = path, .data = text, .size = strlen(text)};
}

static cc_level *read_obj(const char *text, const cc_level_options *options) {
  cc_level_file file = file_of("a.obj", text);
  cc_level *level = cc_level_read(&file, options, &error);
  if (!level) {
    fail_msg("%s", error.message);
  }
  return level;
}

static cc_body *find(const cc_world *world, const char *id) {
  return cc_world_find(world, id, strlen(id));
}

static void a_level_comes_and_goes(void **state) {
  cc_material_surface ice = {"ice", cc_surface_defaults()};
  ice.surface.traction = 0.25;
  cc_level_options options = cc_level_defaults();
  options.scale = 2;
  options.position.y = 3;
  options.prefix = "a/";
  options.surfaces = &ice;
  options.surface_count = 1;
  cc_level *level = read_obj(VERTICES ROOF FLOOR, &options);
  assert_int_equal(cc_level_body_count(level), 2);
  assert_string_equal(cc_level_body_at(level, 0)->id, "a/floor");
  assert_null(cc_level_body_at(level, 2));

  assert_true(cc_world_add_level(*state, level, &error));
  assert_false(cc_world_add_level(*state, level, NULL));
  cc_hit hit = cast(*state, cc_vec(1, 9, 1), down, 9);
  assert_within(hit.point.y, 5, 1e-12);
  assert_string_equal(cc_hit_material(&hit), "tin");
  assert_within(cc_body_surface(find(*state, "a/floor"), "ice")->traction, 0.25, 0);

  cc_world_remove_level(*state, level);
  assert_int_equal(cc_world_body_count(*state), 0);
  assert_true(cc_world_add_level(*state, level, &error));
  cc_level_release(level);
  assert_int_equal(cc_world_body_count(*state), 2);
}

static void a_newer_level_takes_the_place_of_an_older(void **state) {
  cc_level *older = read_obj(VERTICES FLOOR ROOF "o step\nf 1 2 6\n", NULL);
  cc_level *newer = read_obj(VERTICES FLOOR WALL "o step\nf 1 2 5\n", NULL);
  assert_false(cc_world_replace_level(*state, older, newer, NULL));
  assert_true(cc_world_add_level(*state, older, &error));
  uint64_t stamp = cc_body_stamp(find(*state, "floor"));

  cc_body_def squatter = cube(zero, CC_MOTION_STATIC);
  squatter.id = "wall";
  cc_body *in_the_way = add(*state, squatter);
  assert_false(cc_world_replace_level(*state, older, newer, &error));
  assert_non_null(strstr(error.message, "a.obj: node \"wall\": id: duplicate id"));
  assert_non_null(find(*state, "roof"));
  cc_world_remove(*state, in_the_way);

  assert_true(cc_world_replace_level(*state, older, newer, &error));
  assert_int_equal(cc_level_change_at(newer, 0), CC_LEVEL_UNTOUCHED);
  assert_int_equal(cc_level_change_at(newer, 1), CC_LEVEL_CHANGED);
  assert_int_equal(cc_level_change_at(newer, 2), CC_LEVEL_ADDED);
  assert_int_equal(cc_level_change_at(older, 1), CC_LEVEL_REMOVED);
  assert_int_equal(cc_body_stamp(find(*state, "floor")), stamp);
  cc_world_remove_level(*state, older);
  assert_int_equal(cc_world_body_count(*state), 3);
  cc_level_release(older);
  cc_level_release(newer);
}

static cc_node_verdict edit(void *context, const cc_level_node *node, cc_body_def *def, cc_error *cause) {
  ++*(int *)context;
  if (strcmp(node->name, "wall") == 0) {
    (void)snprintf(cause->message, sizeof cause->message, "no %s", node->materials[0]);
    return CC_NODE_FAIL;
  }
  def->sensor = true;
  return strcmp(node->name, "roof") == 0 ? CC_NODE_LEAVE_OUT : CC_NODE_KEEP;
}

static void an_editor_changes_drops_or_refuses_a_node(void **state) {
  (void)state;
  int calls = 0;
  cc_level_options options = cc_level_defaults();
  options.body = edit;
  options.context = &calls;
  cc_level *level = read_obj(VERTICES FLOOR ROOF, &options);
  assert_int_equal(calls, 2);
  assert_int_equal(cc_level_body_count(level), 1);
  assert_true(cc_level_body_at(level, 0)->sensor);
  cc_level_release(level);

  cc_level_file file = file_of("a.obj", VERTICES FLOOR WALL);
  assert_null(cc_level_read(&file, &options, NULL));
  assert_null(cc_level_read(&file, &options, &error));
  assert_string_equal(error.message, "a.obj: node \"wall\": no tin");
}

static void markers_are_found_by_name(void **state) {
  (void)state;
  cc_level_file file = file_of("a.gltf", "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0,1]}],\"nodes\":["
                                         "{\"name\":\"start\",\"rotation\":[0,1,0,0],\"extras\":{\"lap\":2}},"
                                         "{\"name\":\"goal\",\"translation\":[1,2,3]}]}");
  cc_level *level = cc_level_read(&file, NULL, &error);
  assert_non_null(level);
  assert_int_equal(cc_level_marker_count(level), 2);
  assert_at(cc_level_marker_at(level, 0)->position, cc_vec(1, 2, 3), 0);
  assert_null(cc_level_marker_at(level, 2));
  const cc_marker *start = cc_level_find_marker(level, "start");
  assert_within(start->yaw, 180, 1e-12);
  assert_within(cc_value_field(start->user, "lap")->number, 2, 0);
  assert_null(cc_level_find_marker(level, "middle"));
  cc_level_release(level);
}

static void a_file_is_one_mesh_at_once_or_later(void **state) {
  cc_level_file file = file_of("a.obj", VERTICES FLOOR ROOF);
  cc_triangles triangles;
  assert_true(cc_level_triangles(&file, 2, &triangles, &error));
  assert_int_equal(triangles.triangle_count, 2);
  assert_within(triangles.vertices[3], 8, 0);
  cc_triangles_free(&triangles);

  cc_body_def scaled = cc_body_defaults(CC_SHAPE_MESH);
  scaled.scale.y = 3;
  cc_shared_shape *shapes[] = {cc_shape_load(&file, &scaled, &error), cc_shape_start_loading(&file, &scaled, &error)};
  for (size_t i = 0; i < COUNT(shapes); i++) {
    cc_body_def def = cc_body_defaults(CC_SHAPE_MESH);
    def.shared = shapes[i];
    cc_body *body = add(*state, def);
    cc_shape_release(shapes[i]);
    cc_hit hit = cast(*state, cc_vec(1, 9, 1), down, 9);
    assert_within(hit.point.y, 3, 1e-12);
    assert_string_equal(cc_hit_material(&hit), "tin");
    cc_world_remove(*state, body);
  }
}

static void errors_name_the_file_and_keep_their_cause(void **state) {
  (void)state;
  char path[1000] = {0};
  memset(path, 'a', sizeof path - 5);
  memcpy(path + sizeof path - 5, ".obj", 5);
  cc_level_file file = file_of(path, VERTICES);
  cc_shared_shape *shape = cc_shape_start_loading(&file, NULL, &error);
  assert_false(cc_shape_wait(shape, &error));
  assert_non_null(strstr(error.message, "aaa.obj: the file has no faces"));
  cc_shape_release(shape);

  cc_triangles triangles;
  assert_false(cc_level_triangles(&file, 0, &triangles, &error));
  assert_non_null(strstr(error.message, "scale: "));
  assert_null(cc_level_read(NULL, NULL, &error));
  assert_non_null(strstr(error.message, "path: "));
}

static void no_call_needs_an_error(void **state) {
  (void)state;
  const cc_level_file files[] = {
      file_of("a.gltf", "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0}]}"),
      file_of("a.gltf", "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":-1}]}"),
      file_of("a.obj", "f 1 2 3"),
  };
  for (size_t i = 0; i < COUNT(files); i++) {
    cc_triangles triangles;
    assert_false(cc_level_triangles(&files[i], 1, &triangles, NULL));
    assert_null(cc_shape_load(&files[i], NULL, NULL));
    assert_null(cc_level_read(&files[i], NULL, NULL));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WORLD_TEST(a_level_comes_and_goes),
      WORLD_TEST(a_newer_level_takes_the_place_of_an_older),
      WORLD_TEST(an_editor_changes_drops_or_refuses_a_node),
      WORLD_TEST(markers_are_found_by_name),
      WORLD_TEST(no_call_needs_an_error),
      WORLD_TEST(a_file_is_one_mesh_at_once_or_later),
      WORLD_TEST(errors_name_the_file_and_keep_their_cause),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
