/* The library's asserts stop a debug build, and are not in a release. CMake says which of the two this is. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "geometry/round.h"
#include "world_fixture.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Calls the library in a child process, and gives the signal that ended it, or 0. */
static int signal_from_round_with(cc_vec3 axis) {
  pid_t child = fork();
  assert_true(child >= 0);
  if (child == 0) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    cc_round_offset_of(&(cc_round){.axis = axis, .rounding = 1}, cc_vec(3, 0, 0));
    _exit(0);
  }
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

static void a_broken_invariant_aborts_only_a_debug_build(void **state) {
  (void)state;
  assert_int_equal(signal_from_round_with(cc_vec(0, 1, 0)), 0);
  assert_int_equal(signal_from_round_with(cc_vec(0, 2, 0)), IS_RELEASE ? 0 : SIGABRT);
}

static void a_release_does_not_evaluate_the_condition(void **state) {
  (void)state;
  int evaluations = 0;
  CC_ASSERT(++evaluations > 0); /* NOLINT(bugprone-assert-side-effect) */
  assert_int_equal(evaluations, IS_RELEASE ? 0 : 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_broken_invariant_aborts_only_a_debug_build),
                                     cmocka_unit_test(a_release_does_not_evaluate_the_condition)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
