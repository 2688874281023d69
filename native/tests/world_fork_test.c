/* The child of a `fork` has its parent's worlds and shapes, but none of their threads. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "world_fixture.h"

#include "world/shared_shape.h"

#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIDE = 100, PATIENCE_SECONDS = 60 };

static const double HEIGHTS[SIDE * SIDE];

/* A cc_shape_maker that works until the flag is set. */
static cc_shared_shape *fail_when_told(void *told, cc_error *error) {
  (void)error;
  while (!atomic_load((atomic_bool *)told)) {
  }
  return NULL;
}

static void assert_in_child(bool (*holds)(cc_world *, cc_shared_shape *), cc_world *world, cc_shared_shape *shape) {
  pid_t child = fork();
  if (child == 0) {
    alarm(PATIENCE_SECONDS);
    _exit(!holds(world, shape));
  }
  int status = -1;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
}

static bool has_failed(cc_world *world, cc_shared_shape *shape) {
  cc_error error;
  cc_body_def def = cc_body_defaults(CC_SHAPE_MESH);
  def.shared = shape;
  bool failed = cc_shape_is_ready(shape) && !cc_shape_definition(shape) && !cc_world_add(world, &def, &error) &&
                strstr(error.message, "forked");
  cc_shape_release(shape);
  return failed;
}

static void an_unfinished_shape_has_failed_in_the_child(void **state) {
  atomic_bool told = false;
  cc_shared_shape *shape = cc_shape_start_making(CC_SHAPE_MESH, fail_when_told, &told, NULL);
  assert_in_child(has_failed, *state, shape);
  atomic_store(&told, true);
  cc_shape_release(shape);
}

/* The child's own threads may get the handles that the parent's had, so joining one of those would never return. */
static bool works_beside_new_threads(cc_world *world, cc_shared_shape *shape) {
  static atomic_bool never;
  cc_shape_start_making(CC_SHAPE_MESH, fail_when_told, &never, NULL);
  cc_shape_start_making(CC_SHAPE_MESH, fail_when_told, &never, NULL);
  cc_body_def def = cc_body_defaults(CC_SHAPE_HEIGHTFIELD);
  def.shared = shape;
  cc_body *body = cc_world_add(world, &def, NULL);
  cc_shape_release(shape);
  cc_world_remove(world, body);
  cc_world_free(world);
  return body != NULL;
}

static void the_child_joins_no_thread_of_its_parent(void **state) {
#ifdef __SANITIZE_THREAD__
  skip(); /* ThreadSanitizer lets no such child start a thread. */
#endif
  cc_body_def def = heightfield(HEIGHTS, COUNT(HEIGHTS), SIDE, 1);
  cc_shared_shape *shape = cc_shape_start(&def, NULL);
  cc_world_remove(*state, add(*state, def));
  while (!cc_shape_is_ready(shape)) {
  }
  assert_in_child(works_beside_new_threads, *state, shape);
  cc_shape_release(shape);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WORLD_TEST(an_unfinished_shape_has_failed_in_the_child),
      WORLD_TEST(the_child_joins_no_thread_of_its_parent),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
