#include "world/winding.h"

#include "character_controller/shapes.h"
#include "world_fixture.h"

static const cc_vec3 CORNERS[] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
static const uint32_t OUTWARD[] = {0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2};
static const uint32_t INWARD[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};

static void assert_winding(const cc_world *world, cc_vec3 point, int wanted) {
  for (int i = 0; i < 50; i++) {
    cc_ray ray = {point, cc_unit_or(any_vector(-1, 1), down)};
    assert_int_equal(cc_world_winding(world, ray, NULL), wanted);
  }
}

static void counts_the_closed_meshes_round_a_point(void **state) {
  for (int layers = 1; layers <= 3; layers++) {
    cc_body_def def = mesh(CORNERS, 4, OUTWARD, 4);
    def.rotation = any_rotation();
    add(*state, def);
    assert_winding(*state, zero, layers);
    assert_winding(*state, cc_vec(2, 0, 0), 0);
  }
}

static void counts_a_room_against_them(void **state) {
  add(*state, mesh(CORNERS, 4, INWARD, 4));
  assert_winding(*state, zero, -1);
}

static void takes_no_mirror_for_a_room(void **state) {
  cc_body_def def = mesh(CORNERS, 4, OUTWARD, 4);
  cc_body_def instance = cc_body_defaults(CC_SHAPE_MESH);
  instance.shared = cc_shape_new(&def, NULL);
  instance.scale = cc_vec(-2, 1, 3);
  add(*state, instance);
  cc_shape_release(instance.shared);
  assert_winding(*state, zero, 1);
}

static void leaves_out_solids_and_one_way_meshes(void **state) {
  cc_body_def def = mesh(CORNERS, 4, OUTWARD, 4);
  def.one_way = true;
  add(*state, def);
  add(*state, cube(zero, CC_MOTION_STATIC));
  assert_winding(*state, zero, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WORLD_TEST(counts_the_closed_meshes_round_a_point),
      WORLD_TEST(counts_a_room_against_them),
      WORLD_TEST(takes_no_mirror_for_a_room),
      WORLD_TEST(leaves_out_solids_and_one_way_meshes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
