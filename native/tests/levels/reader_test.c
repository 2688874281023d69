/* Level files from a host's own reader. */
#include "character_controller/levels.h"
#include "world_fixture.h"

#include <stdio.h>
#include <stdlib.h>

static const char DOCUMENT[] =
    "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"name\":\"floor\",\"mesh\":0}],"
    "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
    "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\",\"count\":3}],"
    "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
    "\"buffers\":[{\"uri\":\"../b%C3%BChne.bin\",\"byteLength\":36},{\"uri\":\"textures.bin\",\"byteLength\":1}]}";
static const float CORNERS[] = {0, 0, 0, 4, 0, 0, 0, 0, 4};

/* It hands out copies, so that the sanitizers see a use after `release`. */
typedef struct archive {
  bool lacks_buffer;
  int reads, unreleased;
} archive;

static cc_error error;

static bool read_entry(void *context, const char *path, const void **data, size_t *size, cc_error *cause) {
  archive *pak = context;
  pak->reads++;
  bool is_document = strcmp(path, "maps/yard.gltf") == 0;
  if (!is_document && (pak->lacks_buffer || strcmp(path, "b\xC3\xBChne.bin") != 0)) {
    (void)snprintf(cause->message, sizeof cause->message, "not in the archive");
    return false;
  }
  *size = is_document ? strlen(DOCUMENT) : sizeof CORNERS;
  void *copy = malloc(*size);
  assert_non_null(copy);
  *data = memcpy(copy, is_document ? (const void *)DOCUMENT : CORNERS, *size);
  pak->unreleased++;
  return true;
}

static void release_entry(void *context, const void *data, size_t size) {
  (void)size;
  ((archive *)context)->unreleased--;
  free((void *)data);
}

static cc_level_file file_in(archive *pak) {
  return (cc_level_file){.path = "maps/yard.gltf", .reader = {read_entry, release_entry, pak}};
}

static void every_call_reads_the_file_and_its_buffer(void **state) {
  (void)state;
  archive pak = {0};
  cc_level_file file = file_in(&pak);
  cc_level *level = cc_level_read(&file, NULL, &error);
  assert_non_null(level);
  assert_string_equal(cc_level_body_at(level, 0)->id, "floor");
  cc_level_release(level);

  cc_triangles triangles;
  assert_true(cc_level_triangles(&file, 2, &triangles, &error));
  assert_true(triangles.triangle_count == 1 && triangles.vertices[3] == 8);
  cc_triangles_free(&triangles);

  cc_shared_shape *shape = cc_shape_load(&file, NULL, &error);
  assert_non_null(shape);
  cc_shape_release(shape);
  assert_int_equal(pak.reads, 6);
  assert_int_equal(pak.unreleased, 0);
}

static void a_shape_on_another_thread_has_its_files_before_it_starts(void **state) {
  (void)state;
  archive pak = {0};
  cc_level_file file = file_in(&pak);
  cc_shared_shape *shape = cc_shape_start_loading(&file, NULL, &error);
  assert_int_equal(pak.reads, 3);
  assert_int_equal(pak.unreleased, 0);
  assert_true(cc_shape_wait(shape, &error));
  assert_int_equal(pak.reads, 3);
  cc_shape_release(shape);
}

static void an_error_has_the_readers_cause(void **state) {
  (void)state;
  archive pak = {.lacks_buffer = true};
  cc_level_file file = file_in(&pak);
  assert_null(cc_level_read(&file, NULL, NULL));
  assert_null(cc_shape_load(&file, NULL, &error));
  assert_non_null(strstr(error.message, "hne.bin: cannot open the file: not in the archive"));

  cc_error later;
  cc_shared_shape *shape = cc_shape_start_loading(&file, NULL, &later);
  assert_false(cc_shape_wait(shape, &later));
  assert_string_equal(later.message, error.message);
  cc_shape_release(shape);
  assert_int_equal(pak.unreleased, 0);
}

static bool give_size_alone(void *context, const char *path, const void **data, size_t *size, cc_error *cause) {
  (void)path;
  (void)data;
  (void)cause;
  *size = *(size_t *)context;
  return true;
}

static void a_reader_that_gives_no_bytes_is_refused(void **state) {
  (void)state;
  size_t size = 0;
  cc_level_file file = {.path = "a.obj", .reader = {.read = give_size_alone, .context = &size}};
  assert_null(cc_level_read(&file, NULL, &error));
  assert_string_equal(error.message, "a.obj: the file is empty");
  size = 9;
  assert_null(cc_level_read(&file, NULL, &error));
  assert_string_equal(error.message, "a.obj: the file reader gave a size and no bytes");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_call_reads_the_file_and_its_buffer),
      cmocka_unit_test(a_shape_on_another_thread_has_its_files_before_it_starts),
      cmocka_unit_test(an_error_has_the_readers_cause),
      cmocka_unit_test(a_reader_that_gives_no_bytes_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
