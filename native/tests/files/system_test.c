/* The system's files, in the current folder, and how they get on with other programs' handles on Windows. */
#include "files/platform.h"
#include "world_fixture.h"

#include <stdlib.h>

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#endif

#define PATH "gr\xC3\xBCn \xE5\x9C\xB0.txt"
#define WIDE_PATH L"gr\u00FCn \u5730.txt"

static cc_error error;

static void assert_holds(const char *text) {
  cc_bytes bytes;
  assert_int_equal(cc_file_read(PATH, 100, false, &bytes, &error), CC_FILE_DONE);
  assert_string_equal(bytes.data, text);
  free(bytes.data);
}

static int make_file(void **state) {
  (void)state;
  return !cc_file_replace(PATH, "old", 3, &error);
}

static int remove_file(void **state) {
  (void)state;
#if defined(_WIN32)
  return !DeleteFileW(WIDE_PATH);
#else
  return remove(PATH);
#endif
}

static void a_save_replaces_the_file_and_changes_its_version(void **state) {
  (void)state;
  cc_file_status before, after;
  assert_true(cc_file_describe(PATH, &before, &error));
  assert_true(cc_file_replace(PATH, "new", 3, &error));
  assert_true(cc_file_describe(PATH, &after, &error));
  assert_holds("new");
  assert_true(after.kind == CC_FILE_REGULAR && after.version.size == 3);
  assert_memory_not_equal(&before.version, &after.version, sizeof after.version);
}

static void a_new_file_takes_no_others_name(void **state) {
  (void)state;
  bool taken = false;
  assert_false(cc_file_create(PATH, "absent", "new", 3, &taken, &error));
  assert_true(taken);
  assert_holds("old");
}

#if defined(_WIN32)
static HANDLE open_as_editor(DWORD access, DWORD sharing) {
  HANDLE handle = CreateFileW(WIDE_PATH, access, sharing, NULL, OPEN_EXISTING, 0, NULL);
  assert_true(handle != INVALID_HANDLE_VALUE);
  return handle;
}

static void assert_refuses_save(const char *cause) {
  assert_false(cc_file_replace(PATH, "new", 3, &error));
  assert_string_equal(error.message, cause);
  assert_holds("old");
  WIN32_FIND_DATAW found;
  assert_true(FindFirstFileW(L"saving-*.tmp", &found) == INVALID_HANDLE_VALUE);
}

static void a_file_that_is_being_read_can_be_written_and_renamed(void **state) {
  (void)state;
  cc_open_file file;
  cc_file_status status;
  assert_int_equal(cc_file_open(PATH, false, &file, &status, &error), CC_FILE_DONE);
  CloseHandle(open_as_editor(GENERIC_WRITE, FILE_SHARE_READ));
  assert_true(MoveFileW(WIDE_PATH, L"aside.txt") && MoveFileW(L"aside.txt", WIDE_PATH));
  cc_file_close(file);
}

static void an_editors_lock_is_told_from_a_fault(void **state) {
  (void)state;
  HANDLE editor = open_as_editor(GENERIC_WRITE, 0);
  cc_bytes bytes;
  cc_file_status status;
  assert_int_equal(cc_file_read(PATH, 100, false, &bytes, &error), CC_FILE_LOCKED);
  assert_true(cc_file_describe(PATH, &status, &error));
  assert_true(cc_file_has_writer(PATH));
  CloseHandle(editor);
  assert_false(cc_file_has_writer(PATH));
}

static void a_file_that_is_held_or_read_only_stays_whole(void **state) {
  (void)state;
  HANDLE viewer = open_as_editor(GENERIC_READ, FILE_SHARE_READ);
  assert_refuses_save("another program is using the file");
  CloseHandle(viewer);
  assert_true(SetFileAttributesW(WIDE_PATH, FILE_ATTRIBUTE_READONLY));
  assert_refuses_save("Permission denied");
  assert_true(SetFileAttributesW(WIDE_PATH, FILE_ATTRIBUTE_NORMAL));
}

static void a_path_in_a_code_page_is_refused(void **state) {
  (void)state;
  assert_false(cc_file_replace("gr\xFCn.txt", "new", 3, &error));
  assert_string_equal(error.message, "the path is not UTF-8");
}
#endif

#define FILE_TEST(test) cmocka_unit_test_setup_teardown(test, make_file, remove_file)

int main(void) {
  const struct CMUnitTest tests[] = {
    FILE_TEST(a_save_replaces_the_file_and_changes_its_version),
    FILE_TEST(a_new_file_takes_no_others_name),
#if defined(_WIN32)
    FILE_TEST(a_file_that_is_being_read_can_be_written_and_renamed),
    FILE_TEST(an_editors_lock_is_told_from_a_fault),
    FILE_TEST(a_file_that_is_held_or_read_only_stays_whole),
    FILE_TEST(a_path_in_a_code_page_is_refused),
#endif
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
