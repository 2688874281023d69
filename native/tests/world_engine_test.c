/* A world on a host's own engine: here one that holds a single body. */
#include "world_fixture.h"

typedef struct single {
  const cc_body *body;
  cc_body_state state;
  int destroyed;
} single;

static void destroy(void *self) {
  ((single *)self)->destroyed++;
}

static void set_state(void *self, void *handle, const cc_body_state *state, const cc_bounds *bounds) {
  (void)self, (void)bounds;
  ((single *)handle)->state = *state;
}

static void *add_body(void *self, const cc_engine_body *body, const cc_body_state *state, const cc_bounds *bounds) {
  if (((single *)self)->body) {
    return NULL;
  }
  ((single *)self)->body = body->body;
  set_state(self, self, state, bounds);
  return self;
}

static void remove_body(void *self, void *handle) {
  (void)self;
  ((single *)handle)->body = NULL;
}

static bool blow_up(void *self, cc_vec3 gravity, double dt) {
  (void)gravity, (void)dt;
  ((single *)self)->state.position.y = NAN;
  return true;
}

static bool get_state(const void *handle, cc_body_state *state) {
  *state = ((const single *)handle)->state;
  return true;
}

static void visit_bodies(const void *self, const cc_reach *reach, const double *limit, uint32_t mask,
                         cc_body_visitor *visit, void *context) {
  (void)reach, (void)limit, (void)mask;
  visit(context, ((const single *)self)->body);
}

static void visit_triangles(const void *handle, const cc_reach *reach, const double *limit, cc_triangle_visitor *visit,
                            void *context) {
  (void)reach, (void)limit;
  for (uint32_t i = 0; i < ((const single *)handle)->body->shape.triangle_count; i++) {
    visit(context, &i, 1);
  }
}

static cc_engine engine_of(single *self) {
  return (cc_engine){.self = self,
                     .destroy = destroy,
                     .add = add_body,
                     .remove = remove_body,
                     .set_state = set_state,
                     .step = blow_up,
                     .get_state = get_state,
                     .visit_bodies = visit_bodies,
                     .visit_triangles = visit_triangles};
}

static void queries_and_survives_a_failed_add(void **state) {
  (void)state;
  single self = {0};
  cc_engine engine = engine_of(&self);
  cc_world *world = cc_world_new(&engine, NULL);
  const double heights[] = {1, 1, 1, 1};
  cc_body_def def = heightfield(heights, 4, 2, 1);
  add(world, def);
  cc_error error;
  assert_null(cc_world_add(world, &def, &error));
  assert_string_equal(error.message, "out of memory for a body");
  assert_int_equal(cc_world_body_count(world), 1);
  assert_within(cast(world, cc_vec(0, 3, 0), down, 9).distance, 2, 0);
  cc_world_free(world);
  assert_null(self.body);
  assert_int_equal(self.destroyed, 1);
}

static void keeps_the_last_good_pose(void **state) {
  (void)state;
  single self = {0};
  cc_engine engine = engine_of(&self);
  cc_world *world = cc_world_new(&engine, NULL);
  const cc_body *body = add(world, cube(down, CC_MOTION_DYNAMIC));
  assert_true(cc_world_step(world, 0.01, NULL));
  assert_at(cc_body_position(body), down, 0);
  assert_at(self.state.position, down, 0);
  cc_world_free(world);
}

static void refuses_and_destroys_an_incomplete_engine(void **state) {
  (void)state;
  single self = {0};
  cc_engine engine = engine_of(&self);
  engine.step = NULL;
  cc_error error;
  assert_null(cc_world_new(&engine, &error));
  assert_string_equal(error.message, "engine: expected every function, got a NULL");
  assert_int_equal(self.destroyed, 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(queries_and_survives_a_failed_add),
                                     cmocka_unit_test(keeps_the_last_good_pose),
                                     cmocka_unit_test(refuses_and_destroys_an_incomplete_engine)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
