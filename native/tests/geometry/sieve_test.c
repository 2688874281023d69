/* The sieve against the exact drop, the set-up against plain C, and their lane widths against each other. */
#include "geometry/brute.h"
#include "geometry/kernels.h"

typedef struct sample {
  cc_placement placement;
  cc_corners corners;
  float floats[3 * CC_LOT][3];
  cc_batch batch; /* The same triangles, placed. */
  cc_drop drop;
  cc_rests rests;
} sample;

static void add_triangle(sample *s, const cc_vec3 local[3]) {
  const cc_placement *placement = &s->placement;
  cc_vec3 placed[3];
  for (int corner = 0; corner < 3; corner++) {
    cc_vec3 given = cc_sub(local[corner], placement->position);
    given = placement->rotated ? cc_unrotate(&placement->basis, given) : given;
    uint32_t point = (uint32_t)(3 * s->batch.count + corner);
    memcpy(s->floats[point], cc_narrow(given).raw, sizeof s->floats[point]);
    given = s->corners.floats ? cc_vec_of_floats(s->floats[point]) : given;
    s->corners.worked_out[point] = given;
    for (int later = s->batch.count; later < CC_LOT; later++) {
      s->corners.points[corner][later] = point;
    }
    placed[corner] = cc_placed(placement, given);
  }
  cc_vec3 normal = cc_unit_or(cc_cross(cc_sub(placed[1], placed[0]), cc_sub(placed[2], placed[0])), cc_vec(1, 0, 0));
  cc_batch_add(&s->batch, &(cc_triangle){cc_narrow(placed[0]), cc_narrow(placed[1]), cc_narrow(placed[2]),
                                         cc_narrow(normal), (float)cc_dot(normal, placed[0])});
}

/* Triangles of about one size round the drop's line, in a shape that is far from its own origin. */
static const sample *any_sample(uint64_t *seed, double size, double radius) {
  static sample s;
  s.placement = (cc_placement){brute_point(seed, 1e4), brute_uniform(seed, 0, 1) < 0.5,
                               cc_basis_of(cc_quat_from_up(brute_direction(seed)))};
  bool in_floats = brute_uniform(seed, 0, 1) < 0.3;
  s.corners.floats = in_floats ? s.floats[0] : NULL;
  s.corners.doubles = in_floats ? NULL : s.corners.worked_out;
  cc_vec3 line = brute_point(seed, 2);
  s.drop = (cc_drop){(float)line.x, (float)line.z, (float)radius, line.y > 0 ? 1.0F : -1.0F};
  int count = (int)brute_uniform(seed, 1, CC_LOT + 1);
  for (s.batch.count = 0; s.batch.count < count;) {
    cc_vec3 middle = cc_add(line, brute_point(seed, radius));
    cc_vec3 local[3];
    for (int corner = 0; corner < 3; corner++) {
      cc_vec3 offset = brute_point(seed, size);
      offset.y *= s.batch.count % 4 != 0; /* Some are level, */
      offset.x *= s.batch.count % 4 != 1; /* and some upright. */
      local[corner] = cc_add(middle, offset);
    }
    add_triangle(&s, local);
  }
  cc_batch_seal(&s.batch);
  cc_fastest_kernels()->drop(&s.batch, 0, &s.drop, &s.rests);
  return &s;
}

static const cc_outlines *outline(const cc_kernels *kernels, const sample *s) {
  static cc_outlines outlines;
  kernels->outline(&s->corners, s->batch.count, &s->placement, &outlines);
  return &outlines;
}

static void a_triangle_passes_at_the_level_of_its_rest_and_at_its_corners(void **state) {
  (void)state;
  const cc_kernels *kernels = cc_fastest_kernels();
  const double sizes[] = {1e-3, 0.02, 0.3, 3, 500};
  const double radii[] = {0.01, 0.3, 4};
  uint64_t seed = 6;
  int rests = 0;
  for (int round = 0; round < 3000; round++) {
    const sample *s = any_sample(&seed, sizes[round % 5], radii[round % 3]);
    const cc_outlines *outlines = outline(kernels, s);
    for (int i = 0; i < s->batch.count; i++) {
      vec3s corner = cc_batch_load(s->batch.corner[i % 3], i);
      cc_region spot = {corner, corner};
      assert_true(kernels->within(outlines, &spot) >> i & 1);
      if (!outlines->distant) {
        cc_region extent = cc_outlines_extent(outlines);
        assert_true(cc_region_contains(&extent, &spot));
      }
      if (s->rests.level[i] != CC_NO_LEVEL) {
        assert_true(kernels->high(outlines, &s->drop, s->rests.level[i]) >> i & 1);
        rests++;
      }
    }
  }
  assert_true(rests > 50000);
}

static void a_small_triangle_is_held_back_a_little_above_its_rest_and_beside_its_box(void **state) {
  (void)state;
  const cc_kernels *kernels = cc_fastest_kernels();
  uint64_t seed = 7;
  int gentle = 0;
  for (int round = 0; round < 200; round++) {
    const sample *s = any_sample(&seed, 0.02, 0.3);
    const cc_outlines *outlines = outline(kernels, s);
    for (int i = 0; i < s->batch.count; i++) {
      vec3s beside = cc_batch_load(s->batch.corner[0], i);
      beside.raw[i % 3] += i % 2 ? 0.05F : -0.05F;
      assert_false(kernels->within(outlines, &(cc_region){beside, beside}) >> i & 1);
      if (s->rests.level[i] - s->rests.point[1][i] > 0.9F * s->drop.radius) {
        assert_false(kernels->high(outlines, &s->drop, s->rests.level[i] + 0.01F) >> i & 1);
        gentle++;
      }
    }
  }
  assert_true(gentle > 500);
}

static void every_lane_width_passes_the_same_triangles(void **state) {
  (void)state;
  uint64_t seed = 8;
  for (int round = 0; round < 1000; round++) {
    const sample *s = any_sample(&seed, round % 2 ? 0.1 : 7, 0.5);
    float level = s->batch.corner[0][1][0] * s->drop.side + s->drop.radius;
    cc_region bounds = cc_region_between(cc_batch_load(s->batch.corner[0], 0), cc_narrow(brute_point(&seed, 2)));
    cc_subset within = cc_portable_kernels.within(outline(&cc_portable_kernels, s), &bounds);
    cc_subset high = cc_portable_kernels.high(outline(&cc_portable_kernels, s), &s->drop, level);
    assert_true(((within | high) & ~cc_subset_of_first(s->batch.count)) == 0);
    for (cc_lanes set = CC_LANES_SSE2_OR_NEON; set < CC_LANES_COUNT && cc_kernels_for(set); set++) {
      const cc_kernels *wide = cc_kernels_for(set);
      assert_true(wide->within(outline(wide, s), &bounds) == within);
      assert_true(wide->high(outline(wide, s), &s->drop, level) == high);
    }
  }
}

/* Some have no area, as their corners were rounded to floats or were one point from the start. */
static void every_lane_width_sets_triangles_up_as_plain_c_does(void **state) {
  (void)state;
  const double sizes[] = {0, 1e-3, 0.3, 3};
  uint64_t seed = 9;
  for (int round = 0; round < 400; round++) {
    const sample *s = any_sample(&seed, sizes[round % 4], 0.5);
    cc_picks picks = {0};
    for (int i = s->batch.count - 1; i >= 0; i -= 1 + round % 3) {
      picks.places[picks.count++] = (uint8_t)i;
    }
    for (cc_lanes set = CC_LANES_PORTABLE; set < CC_LANES_COUNT && cc_kernels_for(set); set++) {
      static cc_batch batch;
      const int first = batch.count = round % 2 ? CC_BATCH_TRIANGLES - picks.count : round % 7;
      cc_kernels_for(set)->set_up(&s->corners, &picks, &s->placement, &batch);
      assert_int_equal(batch.count, first + picks.count);
      for (int i = 0; i < picks.count; i++) {
        const cc_triangle got = cc_batch_triangle(&batch, first + i);
        const cc_triangle wanted = cc_batch_triangle(&s->batch, picks.places[i]);
        assert_memory_equal(&got, &wanted, sizeof got);
      }
    }
  }
}

static void a_set_up_tells_of_a_distant_triangle(void **state) {
  (void)state;
  const cc_placement placement = {.position = {0, 1, 0}};
  const cc_picks picks = {.count = 1};
  const double heights[] = {CC_FLOAT_RANGE - 1.1, CC_FLOAT_RANGE - 1, -CC_FLOAT_RANGE - 1};
  for (cc_lanes set = CC_LANES_PORTABLE; set < CC_LANES_COUNT && cc_kernels_for(set); set++) {
    for (int i = 0; i < 3; i++) {
      static cc_batch batch;
      const cc_vec3 triangle[] = {{0, 0, 0}, {1, 0, 0}, {0, heights[i], 1}};
      const cc_corners corners = {.doubles = triangle, .points = {{0}, {1}, {2}}};
      assert_int_equal(cc_kernels_for(set)->set_up(&corners, &picks, &placement, &batch), i == 0);
    }
  }
}

static void a_subset_is_counted(void **state) {
  (void)state;
  assert_int_equal(cc_subset_count(0), 0);
  for (int count = 1; count <= CC_LOT; count++) {
    assert_int_equal(cc_subset_count(cc_subset_of_first(count)), count);
    assert_int_equal(cc_subset_count(cc_subset_of_first(count) & UINT64_MAX / 3), (count + 1) / 2);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_triangle_passes_at_the_level_of_its_rest_and_at_its_corners),
      cmocka_unit_test(a_small_triangle_is_held_back_a_little_above_its_rest_and_beside_its_box),
      cmocka_unit_test(every_lane_width_passes_the_same_triangles),
      cmocka_unit_test(every_lane_width_sets_triangles_up_as_plain_c_does),
      cmocka_unit_test(a_set_up_tells_of_a_distant_triangle),
      cmocka_unit_test(a_subset_is_counted),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
