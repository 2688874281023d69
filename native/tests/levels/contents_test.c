/* The contents of a level file, the OBJ reader that fills them, and their flattening. */
#include "levels/contents.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define VERTICES "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"

static cc_error error;

static cc_contents read_obj(const char *text) {
  cc_contents contents = {0};
  if (!cc_contents_read("a.obj", text, strlen(text), &contents, &error)) {
    fail_msg("%s", error.message);
  }
  return contents;
}

/** Compares with a text such as `floor:stone,-;-:ice;`: each node's name and its triangles' materials, or `-`. */
static void assert_nodes(const char *text, const char *expected) {
  cc_contents contents = read_obj(text);
  char found[512] = "";
  int at = 0;
  for (size_t i = 0; i < contents.node_count; i++) {
    const cc_file_node *node = &contents.nodes[i];
    const cc_level_mesh *mesh = &contents.meshes[node->mesh];
    assert_int_equal(node->number, i);
    at += snprintf(found + at, sizeof found - (size_t)at, "%s:", node->name ? node->name : "-");
    for (size_t k = 0; k < mesh->triangle_count; k++) {
      const char *material = mesh->materials[k] == CC_NO_MATERIAL ? "-" : contents.materials[mesh->materials[k]];
      at += snprintf(found + at, sizeof found - (size_t)at, "%s%c", material, k + 1 < mesh->triangle_count ? ',' : ';');
    }
  }
  cc_contents_free(&contents);
  assert_string_equal(found, expected);
}

static void each_object_with_faces_is_a_node(void **state) {
  (void)state;
  assert_nodes(VERTICES "f 1 2 3\no a\nf 1 2 3\ng part\nf 1 2 4\no wire\nl 1 2\no a\nf 1 2 3\no\nf 1 2 3\no last",
               "-:-;a:-,-;a:-;-:-;");
}

static void groups_are_nodes_only_where_there_is_no_object(void **state) {
  (void)state;
  assert_nodes("g default\n" VERTICES "g a\nf 1 2 3\ng a\nf 1 2 3\ng b c\nf 1 2 3\ng a\nf 1 2 3", "a:-,-;b c:-;a:-;");
  assert_nodes(VERTICES "g a\nf 1 2 3\ng b\nf 1 2 3\no c\nf 1 2 3", "-:-,-;c:-;");
}

static void a_name_is_the_rest_of_its_line(void **state) {
  (void)state;
  assert_nodes(VERTICES "o \t H\xC3\xB6hle  2 \xC2\xA0\r\nusemtl Material #25\nf 1 2 3\nusemtl #lava # hot\nf 1 2 3\n"
                        "o caf\xE9 #\nusemtl walls\\\nf 1 2 3\no # none\nusemtl \nf 1 2 3",
               "H\xC3\xB6hle  2:Material #25,#lava;caf\xE9:walls\\;-:-;");
}

static void a_material_lasts_across_objects_unless_blender_wrote_them(void **state) {
  (void)state;
#define TWO_OBJECTS VERTICES "o a\nusemtl ice\nf 1 2 3 4\no b\nf 1 2 3\n"
  assert_nodes(TWO_OBJECTS, "a:ice,ice;b:ice;");
  assert_nodes("# Blender 3.4.1\n" TWO_OBJECTS, "a:ice,ice;b:-;");
}

static void a_mesh_has_only_its_own_vertices_in_the_order_of_the_file(void **state) {
  (void)state;
  cc_contents contents = read_obj(VERTICES "v 9 9 9\no a\nf 1 2 3\no b\nf 4 -4 3");
  const cc_level_mesh *mesh = &contents.meshes[1];
  assert_int_equal(contents.vertex_count, 6);
  assert_memory_equal(mesh->vertices, ((cc_vec3[]){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}), 3 * sizeof(cc_vec3));
  assert_memory_equal(mesh->triangles, ((uint32_t[]){2, 0, 1}), sizeof *mesh->triangles);
  cc_contents_free(&contents);
}

static void utf16_names_become_utf8(void **state) {
  (void)state;
  const uint16_t text[] = u"\xFEFFo \x6D1E\xD83E\xDDD7\nv 0 0 0\nf 1 1 1";
  cc_contents contents = {0};
  assert_true(cc_contents_read("a.obj", text, sizeof text, &contents, &error));
  assert_string_equal(contents.nodes[0].name, "\xE6\xB4\x9E\xF0\x9F\xA7\x97");
  cc_contents_free(&contents);
  assert_false(cc_contents_read("a.obj", text, 5 * sizeof *text, &contents, &error));
  assert_non_null(strstr(error.message, "half of a surrogate pair"));
  cc_contents_free(&contents);
}

static uint16_t add_material(cc_contents *contents, const char *name) {
  uint16_t place = 0;
  assert_true(cc_contents_add_material(contents, name, &place, &error));
  return place;
}

static void each_material_is_kept_once_up_to_the_limit(void **state) {
  (void)state;
  cc_contents contents = {0};
  for (int i = 0; i < 2 * CC_MAX_MATERIALS; i++) {
    char name[16];
    (void)snprintf(name, sizeof name, "m%d", i % CC_MAX_MATERIALS);
    assert_int_equal(add_material(&contents, name), i % CC_MAX_MATERIALS);
  }
  assert_false(contents.has_too_many_materials);
  assert_int_equal(add_material(&contents, "one more"), CC_NO_MATERIAL);
  assert_true(contents.has_too_many_materials);
  cc_contents_free(&contents);
}

static void a_long_material_name_is_cut_between_characters(void **state) {
  (void)state;
  char name[301] = "";
  for (size_t i = 0; i < 300; i++) {
    name[i] = "\xC3\xB6"[i % 2];
  }
  cc_contents contents = {0};
  uint16_t place = add_material(&contents, name);
  assert_int_equal(strlen(contents.materials[place]), CC_MAX_ID_LENGTH - 1);
  cc_contents_free(&contents);
}

static void flattening_places_each_instance_and_keeps_materials_and_outer_sides(void **state) {
  (void)state;
  cc_contents contents = read_obj(VERTICES "o a\nusemtl ice\nf 1 2 3");
  cc_placement mirrored = {{{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 5}};
  assert_true(cc_contents_add_instance(&contents, &mirrored, &error));
  assert_ptr_equal(contents.nodes[1].name, contents.nodes[0].name);
  assert_non_null(cc_contents_add_node(&contents, "marker", 1, CC_NO_MESH, &CC_UNMOVED, &error));
  cc_placement placement = cc_file_placement(2, true);
  cc_level_mesh mesh = {0};
  assert_true(cc_contents_flatten(&contents, &placement, &mesh, &error));
  assert_int_equal(mesh.triangle_count, 2);
  assert_memory_equal(mesh.triangles[1], ((uint32_t[]){3, 5, 4}), sizeof *mesh.triangles);
  assert_true(mesh.vertices[4].x == -2 && mesh.vertices[4].y == 10 && mesh.vertices[5].z == -2);
  assert_string_equal(contents.materials[mesh.materials[1]], "ice");
  cc_level_mesh_free(&mesh);
  cc_contents_free(&contents);
}

static void instances_count_toward_the_limits_before_any_is_copied(void **state) {
  (void)state;
  cc_contents contents = read_obj(VERTICES "f 1 2 3 4 1 2 3 4");
  while (cc_contents_add_instance(&contents, &CC_UNMOVED, &error)) {
  }
  assert_int_equal(contents.node_count, CC_MAX_FILE_NODES);
  assert_string_equal(error.message, "more than the limit of 1000000 nodes and instances");
  cc_level_mesh mesh = {0};
  assert_false(cc_contents_flatten(&contents, &CC_UNMOVED, &mesh, &error));
  assert_string_equal(error.message, "more than the limit of 5000000 triangles");
  assert_null(mesh.vertices);
  cc_contents_free(&contents);
}

static void keep_path(void *context, const char *path) {
  *(const char **)context = path;
}

static void a_file_is_announced_even_if_it_is_missing(void **state) {
  (void)state;
  const char *announced = NULL;
  cc_contents contents = {.on_file = keep_path, .context = (void *)&announced};
  assert_true(cc_contents_read("given.obj", VERTICES, strlen(VERTICES), &contents, &error));
  assert_null(announced);
  assert_false(cc_contents_read("absent.obj", NULL, 0, &contents, &error));
  assert_string_equal(announced, "absent.obj");
  cc_contents_free(&contents);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_object_with_faces_is_a_node),
      cmocka_unit_test(groups_are_nodes_only_where_there_is_no_object),
      cmocka_unit_test(a_name_is_the_rest_of_its_line),
      cmocka_unit_test(a_material_lasts_across_objects_unless_blender_wrote_them),
      cmocka_unit_test(a_mesh_has_only_its_own_vertices_in_the_order_of_the_file),
      cmocka_unit_test(utf16_names_become_utf8),
      cmocka_unit_test(each_material_is_kept_once_up_to_the_limit),
      cmocka_unit_test(a_long_material_name_is_cut_between_characters),
      cmocka_unit_test(flattening_places_each_instance_and_keeps_materials_and_outer_sides),
      cmocka_unit_test(instances_count_toward_the_limits_before_any_is_copied),
      cmocka_unit_test(a_file_is_announced_even_if_it_is_missing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
