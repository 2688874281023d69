/* The triangle tree against a test of every triangle. */
#include "character_controller/world.h"
#include "geometry/brute.h"
#include "geometry/hash.h"
#include "geometry/kernels.h"
#include "geometry/tree.h"

#include <stdlib.h>

enum { MOST_TRIANGLES = 700, REACHES = 150, LEAF = 4 };

typedef struct soup {
  cc_shape shape;
  cc_vec3 vertices[3 * MOST_TRIANGLES];
  uint32_t indices[3 * MOST_TRIANGLES];
} soup;

typedef cc_vec3 corner_maker(uint32_t triangle, int corner);

static soup *soup_new(corner_maker *make, uint32_t count, cc_vec3 scale) {
  soup *made = calloc(1, sizeof *made);
  assert_non_null(made);
  for (uint32_t i = 0; i < 3 * count; i++) {
    made->vertices[i] = make(i / 3, (int)(i % 3));
    made->indices[i] = i;
  }
  made->shape = (cc_shape){.kind = CC_SHAPE_MESH,
                           .hull_vertices = made->vertices,
                           .hull_indices = made->indices,
                           .vertex_count = 3 * count,
                           .triangle_count = count,
                           .scale = scale};
  made->shape.tree = cc_tree_of_triangles(made->vertices, made->indices, count);
  assert_non_null(made->shape.tree);
  return made;
}

static void soup_free(soup *made) {
  free((void *)made->shape.tree);
  free(made);
}

static cc_vec3 unit_corner(int corner) {
  return cc_vec(corner == 1, 0, corner == 2);
}

static cc_vec3 scattered(uint32_t triangle, int corner) {
  uint64_t place = 77 + 1000003 * (uint64_t)triangle;
  uint64_t spread = 7919 * place + 104729 * (uint64_t)corner;
  return cc_add(brute_point(&place, 0.8), brute_point(&spread, triangle % 50 ? 0.03 : 0.2));
}

static cc_vec3 flat(uint32_t triangle, int corner) {
  uint32_t row = triangle / 26;
  return cc_add(cc_vec(triangle % 26, 0, row), unit_corner(corner));
}

static cc_vec3 all_the_same(uint32_t triangle, int corner) {
  (void)triangle;
  return unit_corner(corner);
}

/* Each is half as far out as the one before on its axis, so most share a cell of the grid. */
static cc_vec3 halving(uint32_t triangle, int corner) {
  double out = ldexp(CC_MAX_COORDINATE - 1, -(int)(triangle / 3));
  return cc_add_scaled(cc_scale(unit_corner((int)(triangle % 3)), out), cc_vec(0, corner == 1, corner == 2), 1);
}

static cc_vec3 far_out(uint32_t triangle, int corner) {
  return cc_add(cc_vec(999990, -999990, 999990), scattered(triangle, corner));
}

static double along(cc_vec3 v, int axis) {
  return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

/* The fraction of the travel at which the reach, grown by `slack`, meets a scaled triangle's box; or infinity. */
static double entry_of(const cc_shape *shape, uint32_t triangle, const cc_reach *reach, cc_vec3 slack) {
  cc_vec3 a = cc_shape_corner(shape, triangle, 0), b = cc_shape_corner(shape, triangle, 1);
  cc_vec3 c = cc_shape_corner(shape, triangle, 2), half = cc_add(reach->half, slack);
  cc_vec3 low = cc_sub(cc_sub(cc_lowest(a, cc_lowest(b, c)), reach->centre), half);
  cc_vec3 high = cc_add(cc_sub(cc_highest(a, cc_highest(b, c)), reach->centre), half);
  double enter = 0, leave = 1;
  for (int axis = 0; axis < 3; axis++) {
    double travel = along(reach->travel, axis), from = along(low, axis), to = along(high, axis);
    if (travel != 0) {
      enter = fmax(enter, fmin(from / travel, to / travel));
      leave = fmin(leave, fmax(from / travel, to / travel));
    } else if (from > 0 || to < 0) {
      return INFINITY;
    }
  }
  return enter <= leave ? enter : INFINITY;
}

typedef struct tally {
  const cc_shape *shape;
  cc_reach reach;
  bool is_ray;
  double limit;
  size_t total;
  int visits[MOST_TRIANGLES];
} tally;

/* A ray takes the box of each odd triangle for a hit. */
static void count_visits(void *context, const uint32_t *triangles, size_t count) {
  tally *seen = context;
  for (size_t i = 0; i < count; i++) {
    assert_in_range(triangles[i], 0, seen->shape->triangle_count - 1);
    assert_int_equal(seen->visits[triangles[i]]++, 0);
    if (seen->is_ray && triangles[i] % 2) {
      seen->limit = fmin(seen->limit, entry_of(seen->shape, triangles[i], &seen->reach, cc_vec(0, 0, 0)));
    }
  }
  seen->total += count;
}

static tally visit(const cc_shape *shape, cc_reach reach, bool is_ray) {
  tally seen = {.shape = shape, .reach = reach, .is_ray = is_ray, .limit = 1};
  cc_reach unscaled = cc_reach_unscaled(shape, &reach);
  cc_shape_visit_triangles(shape, &unscaled, is_ray ? &seen.limit : NULL, count_visits, &seen);
  return seen;
}

/* A point, a region, a sweep or a ray, in turn, that only just touches a corner or passes through it. */
static cc_reach any_reach(const cc_shape *shape, int kind, uint64_t *seed) {
  uint32_t vertex = (uint32_t)brute_uniform(seed, 0, shape->vertex_count - 0.5);
  double size = cc_length(shape->scale) * pow(10, brute_uniform(seed, -3, 0.5));
  cc_vec3 half = kind == 1 || kind == 2 ? cc_abs(brute_point(seed, size / 4)) : cc_vec(0, 0, 0);
  cc_vec3 travel = kind >= 2 ? brute_point(seed, size) : cc_vec(0, 0, 0);
  travel.x = vertex % 2 ? travel.x : 0;
  travel.z = vertex % 3 ? travel.z : 0;
  cc_vec3 centre = cc_add_scaled(cc_add(cc_shape_vertex(shape, vertex), half), travel, -0.5 * (vertex % 5 % 3));
  return (cc_reach){centre, half, travel};
}

static void assert_misses_nothing(corner_maker *make, uint32_t count, cc_vec3 scale) {
  uint64_t seed = count;
  soup *made = soup_new(make, count, scale);
  const cc_vec3 rounding = {1e-8, 1e-8, 1e-8};
  for (int i = 0; i < REACHES; i++) {
    cc_reach reach = any_reach(&made->shape, i % 4, &seed);
    tally seen = visit(&made->shape, reach, i % 4 == 3);
    assert_true(seen.total > 0);
    for (uint32_t triangle = 0; triangle < count; triangle++) {
      assert_true(seen.visits[triangle] || entry_of(&made->shape, triangle, &reach, rounding) > seen.limit);
    }
  }
  soup_free(made);
}

static void reports_once_each_triangle_that_is_reached(void **state) {
  (void)state;
  corner_maker *const makers[] = {scattered, flat, all_the_same, halving, far_out};
  const uint32_t counts[] = {1, 2, 3, 4, 5, 32, 33, 256, 257, MOST_TRIANGLES};
  for (size_t i = 0; i < sizeof makers / sizeof *makers; i++) {
    for (size_t j = 0; j < sizeof counts / sizeof *counts; j++) {
      assert_misses_nothing(makers[i], counts[j], cc_vec(1, 1, 1));
    }
  }
}

static void misses_nothing_under_any_scale(void **state) {
  (void)state;
  const double most = CC_MAX_SCALE, least = 1 / CC_MAX_SCALE;
  const cc_vec3 scales[] = {{-1, 1, 1}, {3, -0.7, 0.1}, {least, least, least}, {-most, most, most}, {most, -least, 1}};
  for (size_t i = 0; i < sizeof scales / sizeof *scales; i++) {
    assert_misses_nothing(scattered, 300, scales[i]);
  }
  assert_misses_nothing(far_out, 300, cc_vec(least, -least, 0.3));
}

/* A hash of the triangles in the order in which they come. Each lowers the limit. */
typedef struct trace {
  uint64_t hash;
  double limit;
} trace;

static void add_to_trace(void *context, const uint32_t *triangles, size_t count) {
  trace *so_far = context;
  for (size_t i = 0; i < count; i++) {
    so_far->hash = cc_hash_mix(so_far->hash, triangles[i] + 0.5);
    so_far->limit *= 0.99;
  }
}

static uint64_t trace_of(const cc_kernels *kernels, const cc_shape *shape, const cc_reach *reach, bool has_limit) {
  trace made = {0, 1};
  cc_lot found;
  cc_lot_start(&found, has_limit ? &made.limit : NULL, add_to_trace, &made);
  kernels->walk(shape->tree, reach, &found);
  cc_lot_hand_over(&found);
  return made.hash;
}

static void every_instruction_set_finds_the_same_in_the_same_order(void **state) {
  (void)state;
  corner_maker *const makers[] = {scattered, flat, all_the_same, halving, far_out};
  uint64_t seed = 3;
  for (size_t i = 0; i < sizeof makers / sizeof *makers; i++) {
    soup *made = soup_new(makers[i], MOST_TRIANGLES - (uint32_t)i, cc_vec(1, 1, 1));
    for (int trial = 0; trial < REACHES; trial++) {
      cc_reach reach = any_reach(&made->shape, trial % 4, &seed);
      uint64_t wanted = trace_of(cc_kernels_for(CC_LANES_PORTABLE), &made->shape, &reach, trial % 3 == 0);
      assert_int_not_equal(wanted, 0);
      for (int set = 0; set < CC_LANES_COUNT; set++) {
        const cc_kernels *kernels = cc_kernels_for((cc_lanes)set);
        assert_true(!kernels || trace_of(kernels, &made->shape, &reach, trial % 3 == 0) == wanted);
      }
    }
    soup_free(made);
  }
}

static void a_reach_larger_than_the_tree_finds_each_triangle_once(void **state) {
  (void)state;
  soup *made = soup_new(flat, 257, cc_vec(1, 1, 1));
  const cc_reach reach = {{-1e6, 1e6, 0}, {1e7, 1e7, 1e7}, {1e7, 0, -1}};
  assert_int_equal(visit(&made->shape, reach, false).total, 257);
  assert_int_equal(visit(&made->shape, reach, true).total, 257);
  soup_free(made);
}

static void reports_little_that_is_not_reached(void **state) {
  (void)state;
  soup *made = soup_new(flat, MOST_TRIANGLES, cc_vec(-2, 1, 0.5));
  const cc_shape *shape = &made->shape;
  assert_in_range(visit(shape, (cc_reach){{-7, 0, 2.25}, {0.5, 1, 0.1}, {0, 0, 0}}, false).total, 1, 3 * LEAF);
  assert_in_range(visit(shape, (cc_reach){{-7, 1, 2.25}, {0, 0, 0}, {0, -2, 0}}, true).total, 1, 3 * LEAF);
  assert_int_equal(visit(shape, (cc_reach){{7, 0, 2.25}, {1, 1, 1}, {0, 0, 0}}, false).total, 0);
  assert_in_range(visit(shape, (cc_reach){{0, 0, 0}, {0.01, 0.01, 0.01}, {-50, 0, 12.5}}, false).total, 26, 6 * 26);
  /* Along a row, the second triangle is a hit and ends the ray. */
  assert_in_range(visit(shape, (cc_reach){{1, 0, 0.25}, {0, 0, 0}, {-60, 0, 0}}, true).total, 1, 3 * LEAF);
  soup_free(made);
}

static void a_shape_without_triangles_has_none_to_visit(void **state) {
  (void)state;
  const cc_shape box = {.kind = CC_SHAPE_BOX, .low = {-1, -1, -1}, .high = {1, 1, 1}, .scale = {1, 1, 1}};
  assert_int_equal(visit(&box, (cc_reach){{0, 0, 0}, {2, 2, 2}, {0, 0, 0}}, false).total, 0);
}

/* Snapshots hold it for their sleeping bodies. */
static void the_digest_is_that_of_format_1(void **state) {
  (void)state;
  soup *made = soup_new(flat, 2, cc_vec(1, 1, 1));
  assert_int_equal(cc_shape_digest(&made->shape), 0xea6d8bb9332363aaU);
  soup_free(made);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(reports_once_each_triangle_that_is_reached),
      cmocka_unit_test(misses_nothing_under_any_scale),
      cmocka_unit_test(every_instruction_set_finds_the_same_in_the_same_order),
      cmocka_unit_test(a_reach_larger_than_the_tree_finds_each_triangle_once),
      cmocka_unit_test(reports_little_that_is_not_reached),
      cmocka_unit_test(a_shape_without_triangles_has_none_to_visit),
      cmocka_unit_test(the_digest_is_that_of_format_1),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
