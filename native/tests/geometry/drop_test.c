/* The SIMD kernel against brute force, and its lane widths against each other. */
#include "geometry/brute.h"
#include "geometry/kernels.h"

static const float TOLERANCE = 2e-5F;

static cc_drop fill(cc_batch *batch, uint64_t *seed) {
  int count = (int)brute_uniform(seed, 1, CC_BATCH_TRIANGLES + 1);
  for (batch->count = 0; batch->count < count;) {
    cc_triangle triangle = brute_triangle(seed);
    cc_batch_add(batch, &triangle);
  }
  cc_batch_seal(batch);
  vec3s line = cc_narrow(brute_point(seed, 0.7));
  return (cc_drop){line.x, line.z, (float)brute_uniform(seed, 0.02, 0.8), line.y > 0 ? 1.0F : -1.0F};
}

/* The distance from a triangle to the way that the sphere's centre came, down to `level`. */
static double clearance(const cc_triangle *triangle, const cc_drop *drop, double level) {
  double from = 10 * drop->side;
  double to = level * drop->side;
  return brute_triangle_distance(triangle, cc_vec(drop->x, cc_min(from, to), drop->z), cc_max(from, to));
}

static void assert_rests(const cc_triangle *triangle, const cc_drop *drop, float level, vec3s point) {
  assert_float_equal(clearance(triangle, drop, level), drop->radius, TOLERANCE);
  assert_float_equal(glms_vec3_distance(point, cc_local(drop->x, level, drop->z)), drop->radius, TOLERANCE);
  point.y *= drop->side;
  assert_float_equal(brute_triangle_distance(triangle, cc_widen(point), point.y), 0, TOLERANCE);
}

static void a_dropped_sphere_rests_at_its_first_touch(void **state) {
  (void)state;
  static cc_batch batch;
  static cc_rests rests;
  uint64_t seed = 4;
  int hits = 0;
  int misses = 0;
  for (int round = 0; round < 60; round++) {
    cc_drop drop = fill(&batch, &seed);
    cc_fastest_kernels()->drop(&batch, 0, &drop, &rests);
    for (int i = 0; i < batch.count; i++) {
      cc_triangle triangle = cc_batch_triangle(&batch, i);
      if (rests.level[i] == CC_NO_LEVEL) {
        assert_true(clearance(&triangle, &drop, -10) > drop.radius - TOLERANCE);
        misses++;
      } else {
        assert_rests(&triangle, &drop, rests.level[i], cc_batch_load(rests.point, i));
        hits++;
      }
    }
  }
  assert_true(hits > 1000 && misses > 1000);
}

static void every_lane_width_gives_the_same_bits(void **state) {
  (void)state;
  static cc_batch batch;
  static cc_rests portable;
  static cc_rests wide;
#if defined(__x86_64__) || defined(__aarch64__)
  assert_true(cc_fastest_kernels() != &cc_portable_kernels);
#endif
  if (cc_fastest_kernels() == &cc_portable_kernels) {
    skip();
  }
  uint64_t seed = 5;
  for (int round = 0; round < 2000; round++) {
    cc_drop drop = fill(&batch, &seed);
    size_t bytes = (size_t)batch.count * sizeof(float);
    cc_portable_kernels.drop(&batch, 0, &drop, &portable);
    for (cc_lanes lanes = CC_LANES_SSE2_OR_NEON; lanes < CC_LANES_COUNT && cc_kernels_for(lanes); lanes++) {
      cc_kernels_for(lanes)->drop(&batch, 0, &drop, &wide);
      assert_memory_equal(wide.level, portable.level, bytes);
      for (int axis = 0; axis < 3; axis++) {
        assert_memory_equal(wide.point[axis], portable.point[axis], bytes);
      }
    }
  }
}

static void assert_ranked(const cc_rests *rests, int count) {
  int highest = 0;
  for (int i = 0; i < count; i++) {
    highest = rests->level[i] > rests->level[highest] ? i : highest;
  }
  float next_level = CC_NO_LEVEL;
  for (int i = 0; i < count; i++) {
    next_level = i == highest ? next_level : glm_max(next_level, rests->level[i]);
  }
  assert_int_equal(rests->ranking.highest, highest);
  assert_true(rests->ranking.level == rests->level[highest]);
  assert_true(rests->ranking.next_level == next_level);
}

/* The drop is made in two parts, so the first has triangles in the lanes past its last. Every other round has ties. */
static void every_lane_width_ranks_the_rests(void **state) {
  (void)state;
  static cc_batch batch;
  static cc_rests rests;
  uint64_t seed = 6;
  for (int round = 0; round < 500; round++) {
    cc_drop drop = fill(&batch, &seed);
    const int part = batch.count = 1 + round % (batch.count < 20 ? batch.count : 20);
    for (int i = 0; i < part && round % 2; i++) {
      cc_triangle copy = cc_batch_triangle(&batch, i);
      cc_batch_add(&batch, &copy);
    }
    const int count = batch.count;
    for (cc_lanes lanes = CC_LANES_PORTABLE; lanes < CC_LANES_COUNT && cc_kernels_for(lanes); lanes++) {
      rests.ranking = cc_no_ranking();
      batch.count = (count + 2) / 3;
      cc_kernels_for(lanes)->drop(&batch, 0, &drop, &rests);
      assert_ranked(&rests, batch.count);
      batch.count = count;
      cc_kernels_for(lanes)->drop(&batch, (count + 2) / 3, &drop, &rests);
      assert_ranked(&rests, count);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_dropped_sphere_rests_at_its_first_touch),
      cmocka_unit_test(every_lane_width_gives_the_same_bits),
      cmocka_unit_test(every_lane_width_ranks_the_rests),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
