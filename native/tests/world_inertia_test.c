/* How mass is spread, and impulses. */
#include "world/inertia.h"
#include "world_fixture.h"

static cc_inertia inertia_of(cc_world *world, cc_body_def def) {
  return cc_shape_inertia(&add(world, def)->shape);
}

static void a_hull_off_its_origin_matches_the_box(void **state) {
  const cc_basis turn = cc_basis_of(cc_quat_from_up(cc_vec(0.6, 0.8, 0)));
  const cc_vec3 centre = {100, -3, 7};
  cc_vec3 corners[8];
  for (int i = 0; i < 8; i++) {
    corners[i] = cc_add(centre, cc_rotate(&turn, cc_vec(i & 1 ? 0.5 : -0.5, i & 2 ? 1 : -1, i & 4 ? 2 : -2)));
  }
  cc_body_def def = cc_body_defaults(CC_SHAPE_HULL);
  def.vertices = (const double *)corners;
  def.vertex_count = COUNT(corners);
  cc_inertia hull = inertia_of(*state, def);
  cc_basis tensor = {hull.tensor[0], hull.tensor[1], hull.tensor[2]};
  assert_at(hull.centre, centre, 1e-12);
  assert_at(cc_rotate(&tensor, turn.x), cc_scale(turn.x, (4 + 16) / 12.0), 1e-12);
  assert_at(cc_rotate(&tensor, turn.y), cc_scale(turn.y, (1 + 16) / 12.0), 1e-12);
  assert_at(cc_rotate(&tensor, turn.z), cc_scale(turn.z, (1 + 4) / 12.0), 1e-12);
}

static void round_shapes_match_hulls_of_their_surfaces(void **state) {
  for (cc_shape_kind kind = CC_SHAPE_SPHERE; kind <= CC_SHAPE_CYLINDER; kind++) {
    cc_body_def def = cc_body_defaults(kind);
    def.radius = 0.5;
    def.height = 2.5;
    const cc_body *body = add(*state, def);
    cc_triangles surface;
    assert_true(cc_body_triangles(body, &surface, NULL));
    def = cc_body_defaults(CC_SHAPE_HULL);
    def.vertices = surface.vertices;
    def.vertex_count = surface.vertex_count;
    cc_inertia exact = cc_shape_inertia(&body->shape);
    cc_inertia faceted = inertia_of(*state, def);
    cc_triangles_free(&surface);
    for (int i = 0; i < 3; i++) {
      assert_at(faceted.tensor[i], exact.tensor[i], 0.025 * cc_length(exact.tensor[i]));
    }
  }
}

static void an_impulse_off_the_centre_gives_a_spin(void **state) {
  cc_body *body = add(*state, cube(zero, CC_MOTION_DYNAMIC));
  const cc_vec3 edge = {0.5, 0, 0};
  assert_within(cc_body_response(body, edge, down), 1 + 0.5 * 0.5 * 6, 1e-12);
  assert_true(cc_world_apply_impulse(*state, body, edge, down, NULL));
  assert_at(body->linear, down, 0);
  assert_at(body->angular, cc_vec(0, 0, -3 / CC_RADIANS_PER_DEGREE), 1e-9);
}

int main(void) {
  const struct CMUnitTest tests[] = {WORLD_TEST(a_hull_off_its_origin_matches_the_box),
                                     WORLD_TEST(round_shapes_match_hulls_of_their_surfaces),
                                     WORLD_TEST(an_impulse_off_the_centre_gives_a_spin)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
