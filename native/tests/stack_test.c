/* The stack that calls take, read from the marks that they leave on a painted one. */
#include "character_controller/riding.h"
#include "world/threads.h"
#include "world_fixture.h"

enum { PAINTED = CC_THREAD_STACK / 2, PAINT = 0xa5, PROMISED = 256 << 10, GRID = 60 };

typedef struct measurement {
  void (*run)(cc_world *);
  cc_world *world;
  uintptr_t paint;
  size_t taken;
} measurement;

static void paint_stack(measurement *measure) {
  volatile unsigned char area[PAINTED];
  for (size_t i = 0; i < PAINTED; i++) {
    area[i] = PAINT;
  }
  measure->paint = (uintptr_t)area;
}

static CC_THREAD_MAIN run_on_paint(void *argument) {
  measurement *measure = argument;
  void (*volatile paint)(measurement *) = paint_stack; /* Inlined, it would keep the paint out of the calls' way. */
  paint(measure);
  measure->run(measure->world);
  const volatile unsigned char *area = (unsigned char *)measure->paint; /* NOLINT(performance-no-int-to-ptr) */
  size_t untouched = 0;
  while (untouched < PAINTED && area[untouched] == PAINT) {
    untouched++;
  }
  measure->taken = PAINTED - untouched;
  return 0;
}

static size_t stack_taken(void (*run)(cc_world *), cc_world *world) {
  measurement measure = {.run = run, .world = world};
  cc_thread thread = {0};
  assert_true(cc_thread_start(&thread, run_on_paint, &measure));
  cc_thread_join(thread);
  return measure.taken;
}

/* Rubble so fine that a capsule's surroundings overflow the pieces, among solids of each kind that overlap. */
static void build_rubble(cc_world *world) {
  static double heights[GRID * GRID];
  for (size_t i = 0; i < COUNT(heights); i++) {
    heights[i] = between(0, 0.1);
  }
  cc_body_def field = cc_body_defaults(CC_SHAPE_HEIGHTFIELD);
  field.heights = heights;
  field.height_count = COUNT(heights);
  field.columns = GRID;
  field.cell_size = 0.04;
  add(world, field);
  for (int i = 0; i < 30; i++) {
    double points[3 * 12];
    for (size_t k = 0; k < COUNT(points); k++) {
      points[k] = between(-0.5, 0.5);
    }
    cc_body_def def = cc_body_defaults((cc_shape_kind)(i % (CC_SHAPE_HULL + 1)));
    def.size = any_vector(0.2, 1);
    def.radius = 0.3;
    def.height = 0.8;
    def.vertices = points;
    def.vertex_count = COUNT(points) / 3;
    def.position = any_vector(-2, 2);
    def.rotation = any_rotation();
    def.motion = i % 2 ? CC_MOTION_DYNAMIC : CC_MOTION_KINEMATIC;
    cc_body *body = add(world, def);
    assert_true(cc_world_set_velocity(world, body, any_vector(-3, 3), zero, NULL));
  }
}

static void step(cc_world *world) {
  cc_world_step(world, 0.05, NULL);
}

/* A move of no time is the deepest, as it probes the ground from inside the resolve. */
static void move_about(cc_world *world) {
  cc_config config = cc_config_defaults();
  config.corner_correction = 0.2;
  for (int i = 0; i < 200; i++) {
    config.flat_base = i % 3 == 0;
    cc_move move = {any_vector(-1, 1), any_vector(-9, 9), any_vector(-9, 9), i % 2, i % 7 ? 0.03 : 0, NULL};
    cc_result result;
    cc_resolve(world, &config, NULL, &move, &result, NULL);
    cc_rider rider = {.position = move.position};
    cc_ride_result ride;
    cc_ride(world, &config, NULL, &rider, &ride, NULL);
  }
}

static void calls_fit_the_promised_stack(void **state) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  skip(); /* The sanitizers pad and move frames. */
#endif
  build_rubble(*state);
  size_t stepping = stack_taken(step, *state);
  size_t moving = stack_taken(move_about, *state);
  print_message("a step took %d bytes of stack, and moves %d\n", (int)stepping, (int)moving);
  assert_in_range(stepping, 1, PROMISED);
  assert_in_range(moving, 1, PROMISED);
}

int main(void) {
  const struct CMUnitTest tests[] = {WORLD_TEST(calls_fit_the_promised_stack)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
