/* What a world keeps of a mesh or a heightfield: that it is little, and that nothing is lost. */
#include "world_fixture.h"

#include "geometry/mesh.h"
#include "geometry/packed_mesh.h"
#include "world/definition.h"

#include <stdlib.h>

#if defined(__GLIBC__)
#include <malloc.h>
#if __GLIBC_PREREQ(2, 33)
#define HAS_MALLINFO2
#endif
#endif

enum { MOST_SAMPLES = 150 * 150, MOST_CORNERS = 6 * MOST_SAMPLES };

static double heights[MOST_SAMPLES];
static cc_vec3 points[MOST_CORNERS];
static uint32_t indices[MOST_CORNERS];

/* Rough ground, as a mesh with the vertices and triangles that a heightfield of `heights` has. */
static cc_body_def ground(uint32_t columns, uint32_t rows, double cell_size) {
  size_t corners = 0;
  for (uint32_t row = 0, i = 0; row < rows; row++) {
    for (uint32_t column = 0; column < columns; column++, i++) {
      heights[i] = cell_size * (3 * cc_sin(0.2 * column) * cc_cos(0.1 * row) + between(0, 0.5));
      points[i] = cc_vec((column - (columns - 1) / 2.0) * cell_size, heights[i], (row - (rows - 1) / 2.0) * cell_size);
      const uint32_t cell[] = {i, i + columns, i + 1, i + 1, i + columns, i + columns + 1};
      for (size_t k = 0; row + 1 < rows && column + 1 < columns && k < COUNT(cell); k++) {
        indices[corners++] = cell[k];
      }
    }
  }
  return mesh(points, (size_t)columns * rows, indices, corners / 3);
}

/* Gives each corner a vertex of its own, as an exporter of flat shading does. */
static cc_body_def as_soup(cc_body_def def) {
  static cc_vec3 shared[MOST_SAMPLES];
  memcpy(shared, points, def.vertex_count * sizeof *points);
  def.vertex_count = 3 * def.triangle_count;
  for (uint32_t i = 0; i < def.vertex_count; i++) {
    points[i] = shared[indices[i]];
    indices[i] = i;
  }
  return def;
}

static cc_body_def in_floats(cc_body_def def) {
  for (size_t i = 0; i < def.vertex_count; i++) {
    points[i] = cc_vec((float)points[i].x, (float)points[i].y, (float)points[i].z);
  }
  return def;
}

static cc_body_def shuffled(cc_body_def def) {
  for (size_t left = def.triangle_count; left > 1; left--) {
    uint32_t *last = &indices[3 * (left - 1)];
    uint32_t *other = &indices[3 * (size_t)between(0, (double)left - 1)];
    const uint32_t turned[] = {other[1], other[2], other[0]};
    memcpy(other, last, sizeof turned);
    memcpy(last, turned, sizeof turned);
  }
  return def;
}

static void assert_gives_back(cc_world *world, cc_body_def def) {
  cc_body *body = add(world, def);
  cc_body_def kept = cc_body_definition(body);
  cc_body_def *copy = cc_def_copy(&kept, NULL);
  assert_int_equal(copy->vertex_count, def.vertex_count);
  assert_int_equal(copy->triangle_count, def.triangle_count);
  assert_memory_equal(copy->vertices, def.vertices, def.vertex_count * sizeof(cc_vec3));
  assert_memory_equal(copy->indices, def.indices, 3 * def.triangle_count * sizeof(uint32_t));
  assert_true(cc_def_equal(copy, &kept));
  cc_def_free(copy);
  for (uint32_t i = 0; i < body->shape.triangle_count; i++) {
    cc_corners corners;
    cc_shape_read_corners(&body->shape, &i, 1, &corners);
    const uint32_t *given = &def.indices[3 * (size_t)(cc_body_triangle(body, i) - 1)];
    for (int corner = 0; corner < 3; corner++) {
      const cc_vec3 read[] = {cc_corner_of(&corners, 0, corner), cc_shape_corner(&body->shape, i, corner)};
      assert_memory_equal(&read[0], &points[given[corner]], sizeof(cc_vec3));
      assert_memory_equal(&read[1], &points[given[corner]], sizeof(cc_vec3));
    }
  }
  kept.id = NULL;
  assert_int_equal(add(world, kept)->shape.digest, body->shape.digest);
}

static void a_mesh_keeps_every_bit_that_it_was_given(void **state) {
  assert_gives_back(*state, ground(30, 20, 0.3));
  assert_gives_back(*state, in_floats(ground(30, 20, 0.3)));
  assert_gives_back(*state, in_floats(as_soup(ground(30, 20, 0.3))));
  cc_body_def def = as_soup(ground(31, 21, 0.3));
  for (size_t i = 0; i < def.vertex_count; i += 2) {
    points[i].x = points[i].x == 0 ? -0.0 : points[i].x;
  }
  assert_gives_back(*state, def);
  def = in_floats(ground(30, 20, 0.3));
  points[def.vertex_count - 1].z += 1e-12;
  assert_gives_back(*state, def);
}

static void triangles_without_area_keep_their_numbers(void **state) {
  cc_body_def def = ground(30, 20, 1);
  uint32_t kept = 0;
  for (size_t i = 0; i < def.triangle_count; i++) {
    bool flat = i < 2 || i + 1 == def.triangle_count || between(0, 1) < 0.3;
    indices[3 * i + 1] = flat ? indices[3 * i] : indices[3 * i + 1];
    kept += !flat;
  }
  assert_int_equal(add(*state, def)->shape.triangle_count, kept);
  assert_gives_back(*state, def);
}

static void triangles_in_no_order_are_kept_as_steps(void **state) {
  assert_null(add(*state, ground(100, 200, 0.3))->shape.mesh->steps);
  cc_body_def def = shuffled(ground(100, 200, 0.3));
  indices[1] = indices[0];
  indices[4] = 0;
  indices[8] = (uint32_t)def.vertex_count - 1;
  assert_non_null(add(*state, def)->shape.mesh->steps);
  assert_gives_back(*state, def);
}

static void a_packed_definition_takes_no_other_lists_or_counts(void **state) {
  cc_body_def def = cc_body_definition(add(*state, ground(3, 3, 1)));
  def.id = NULL;
  cc_body_def changed[] = {def, def, def};
  changed[0].vertex_count++;
  changed[1].triangle_count++;
  changed[2].indices = indices;
  for (size_t i = 0; i < COUNT(changed); i++) {
    cc_error error;
    assert_null(cc_world_add(*state, &changed[i], &error));
    assert_non_null(strstr(error.message, "packed: expected"));
  }
}

static double heap_bytes(void) {
#ifdef HAS_MALLINFO2
  const struct mallinfo2 heap = mallinfo2();
  return (double)(heap.uordblks + heap.hblkhd);
#else
  return 0;
#endif
}

static double bytes_for(cc_world *world, cc_body_def def) {
  double before = heap_bytes();
  const cc_body *body = add(world, def);
  return (heap_bytes() - before) / body->shape.triangle_count;
}

static void a_triangle_takes_few_bytes(void **state) {
  double bytes = bytes_for(*state, ground(150, 150, 0.3));
  if (bytes == 0) {
    skip(); /* Only glibc's own allocator tells. */
  }
  assert_true(bytes < 22);
  assert_true(bytes_for(*state, heightfield(heights, MOST_SAMPLES, 150, 0.3)) < 4.5);
  assert_true(bytes_for(*state, in_floats(ground(150, 150, 0.3))) < 16);
  assert_true(bytes_for(*state, as_soup(ground(150, 150, 0.3))) < 24);
  assert_true(bytes_for(*state, shuffled(ground(150, 150, 0.3))) < 22.5);
}

static void assert_same_hit(const cc_hit hits[2]) {
  assert_int_equal(!hits[0].body, !hits[1].body);
  assert_int_equal(hits[0].triangle, hits[1].triangle);
  assert_memory_equal(&hits[0].distance, &hits[1].distance, sizeof(double));
  assert_memory_equal(&hits[0].normal, &hits[1].normal, sizeof(cc_vec3));
}

static void assert_field_is_its_mesh(cc_world *world, uint32_t columns, uint32_t rows, double cell_size) {
  cc_body_def def = ground(columns, rows, cell_size);
  cc_body *bodies[] = {add(world, def), add(world, heightfield(heights, def.vertex_count, columns, cell_size))};
  assert_memory_equal(&bodies[0]->shape.low, &bodies[1]->shape.low, sizeof(cc_vec3));
  assert_memory_equal(&bodies[0]->shape.high, &bodies[1]->shape.high, sizeof(cc_vec3));
  for (size_t i = 0; i < 3 * def.triangle_count; i++) {
    assert_int_equal(cc_shape_index(&bodies[1]->shape, i), indices[i]);
  }
  int met = 0;
  for (int trial = 0; trial < 600; trial++) {
    /* Many go straight at a vertex, along the grid's lines. */
    cc_vec3 way = any_vector(-1, 1);
    way = cc_vec(trial % 2 ? way.x : 0, trial % 5 ? way.y : way.y / 50, trial % 3 ? way.z : 0);
    cc_vec3 target = points[(size_t)between(0, (double)def.vertex_count - 0.5)];
    target = trial % 4 ? target : cc_add_scaled(target, any_vector(-3, 3), cell_size);
    cc_capsule capsule = {cc_add_scaled(target, way, -between(0, 100) * cell_size), 0.3, 1.8, zero};
    cc_hit rays[2], sweeps[2];
    for (int i = 0; i < 2; i++) {
      cc_filter filter = cc_filter_defaults();
      filter.self = bodies[1 - i];
      assert_true(cc_world_raycast(world, capsule.feet, way, trial % 7 ? 1e9 : 30, &filter, &rays[i], NULL));
      assert_true(cc_world_sweep_capsule(world, &capsule, way, 60, &filter, &sweeps[i], NULL));
    }
    assert_same_hit(rays);
    assert_same_hit(sweeps);
    met += rays[0].body != NULL;
  }
  assert_true(met > 100);
  cc_world_remove(world, bodies[0]);
  cc_world_remove(world, bodies[1]);
}

static void a_heightfield_is_met_as_the_mesh_of_its_cells_is(void **state) {
  assert_field_is_its_mesh(*state, 2, 2, 7);
  assert_field_is_its_mesh(*state, 5, 17, 1);
  assert_field_is_its_mesh(*state, 66, 130, 0.7);
  assert_field_is_its_mesh(*state, 3000, 2, 1);
}

static void a_capsule_passes_over_its_floor_with_one_look(void **state) {
  cc_world *world = *state;
  const double level_then_rising[] = {0, 0, 9, 0, 0, 9};
  add(world, heightfield(level_then_rising, 6, 3, 200));
  const cc_body *wall = add(world, box(cc_vec(-18.7, 0, 0), cc_vec(2, 9, 9), CC_MOTION_STATIC));
  count_triangle_visits(world);
  const cc_capsule capsule = {{-100, 0, 0}, 0.3, 1.8, zero};
  cc_hit hit;
  assert_true(cc_world_sweep_capsule(world, &capsule, cc_vec(-1, 0, 0), 30, NULL, &hit, NULL));
  assert_null(hit.body);
  assert_int_equal(triangle_visits, 1);
  assert_true(cc_world_sweep_capsule(world, &capsule, cc_vec(1, 0, 0), 90, NULL, &hit, NULL));
  assert_ptr_equal(hit.body, wall);
  assert_within(hit.distance, 80, 1e-4);
  assert_in_range(triangle_visits, 2, 6);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WORLD_TEST(a_mesh_keeps_every_bit_that_it_was_given),
      WORLD_TEST(triangles_without_area_keep_their_numbers),
      WORLD_TEST(triangles_in_no_order_are_kept_as_steps),
      WORLD_TEST(a_packed_definition_takes_no_other_lists_or_counts),
      WORLD_TEST(a_triangle_takes_few_bytes),
      WORLD_TEST(a_heightfield_is_met_as_the_mesh_of_its_cells_is),
      WORLD_TEST(a_capsule_passes_over_its_floor_with_one_look),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
