#include "world/shape.h"

#include "geometry/hash.h"
#include "geometry/hull.h"
#include "geometry/tree.h"
#include "geometry/vector.h"
#include "world/error.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool check_size(const char *name, double value, cc_error *error) {
  return cc_check_range(name, value, CC_MIN_SIZE, 2 * CC_MAX_COORDINATE, error);
}

static bool check_count(const char *name, const char *unit, const void *list, size_t count, size_t least, size_t most,
                        cc_error *error) {
  size_t given = list ? count : 0;
  return (given >= least && given <= most) ||
         cc_fail(error, "%s: expected from %zu to %zu %s, got %zu", name, least, most, unit, given);
}

static bool check_coordinates(const char *name, const double *values, size_t count, cc_error *error) {
  for (size_t i = 0; i < count; i++) {
    if (!(fabs(values[i]) <= CC_MAX_COORDINATE)) {
      char field[48];
      (void)snprintf(field, sizeof field, "%s[%zu]", name, i + 1);
      return cc_check_range(field, values[i], -CC_MAX_COORDINATE, CC_MAX_COORDINATE, error);
    }
  }
  return true;
}

static bool check_indices(const cc_body_def *def, cc_error *error) {
  for (size_t i = 0; i < 3 * def->triangle_count; i++) {
    if (def->indices[i] >= def->vertex_count) {
      return cc_fail(error, "indices[%zu]: expected a vertex number from 1 to %zu, got %llu", i + 1, def->vertex_count,
                     def->indices[i] + 1ULL);
    }
  }
  return true;
}

static bool allocate(cc_shape *shape, size_t vertex_count, size_t triangle_count, cc_error *error) {
  shape->vertices = calloc(vertex_count, sizeof *shape->vertices);
  /* NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): every caller has refused a count of 0. */
  shape->indices = calloc(triangle_count, 3 * sizeof *shape->indices);
  shape->vertex_count = (uint32_t)vertex_count;
  shape->triangle_count = (uint32_t)triangle_count;
  return (shape->vertices && shape->indices) || cc_fail(error, "out of memory for %zu triangles", triangle_count);
}

static void set_extents(cc_shape *shape, cc_vec3 half) {
  shape->low = cc_scale(half, -1);
  shape->high = half;
}

/* Whether the triangle is wider than the rounding of its coordinates. */
static bool has_area(cc_vec3 a, cc_vec3 b, cc_vec3 c) {
  cc_vec3 ab = cc_sub(b, a);
  cc_vec3 ac = cc_sub(c, a);
  cc_vec3 normal = cc_cross(ab, ac);
  double longest_squared = cc_max(cc_dot(ab, ab), cc_dot(ac, ac));
  double scale_squared = 1 + cc_dot(a, a) + longest_squared;
  return cc_dot(normal, normal) > 16 * DBL_EPSILON * DBL_EPSILON * scale_squared * longest_squared;
}

/* Drops the triangles without area, and takes the bounds and builds the tree of the rest. */
static bool finish_triangles(cc_shape *shape, const char *name, cc_error *error) {
  size_t kept = 0;
  set_extents(shape, cc_vec(-DBL_MAX, -DBL_MAX, -DBL_MAX));
  for (size_t i = 0; i < shape->triangle_count; i++) {
    const uint32_t *corners = &shape->indices[3 * i];
    CC_ASSERT(corners[0] < shape->vertex_count && corners[1] < shape->vertex_count && corners[2] < shape->vertex_count);
    cc_vec3 a = shape->vertices[corners[0]];
    cc_vec3 b = shape->vertices[corners[1]];
    cc_vec3 c = shape->vertices[corners[2]];
    if (has_area(a, b, c)) {
      shape->low = cc_lowest(cc_lowest(shape->low, a), cc_lowest(b, c));
      shape->high = cc_highest(cc_highest(shape->high, a), cc_highest(b, c));
      memmove(&shape->indices[3 * kept++], corners, 3 * sizeof *corners);
    }
  }
  if (kept == 0) {
    return cc_fail(error, "%s: expected a triangle with area, got none among %u", name,
                   (unsigned)shape->triangle_count);
  }
  shape->triangle_count = (uint32_t)kept;
  shape->tree = cc_tree_build(shape);
  return shape->tree || cc_fail(error, "out of memory for %zu triangles", kept);
}

static bool build_box(cc_shape *shape, const cc_body_def *def, cc_error *error) {
  set_extents(shape, cc_scale(def->size, 0.5));
  return check_size("size.x", def->size.x, error) && check_size("size.y", def->size.y, error) &&
         check_size("size.z", def->size.z, error);
}

static bool build_round(cc_shape *shape, const cc_body_def *def, cc_error *error) {
  double height = def->shape == CC_SHAPE_SPHERE ? 2 * def->radius : def->height;
  if (!cc_check_range("radius", def->radius, CC_MIN_SIZE, CC_MAX_COORDINATE, error) ||
      !check_size("height", height, error)) {
    return false;
  }
  shape->radius = def->radius;
  shape->half_length = def->shape == CC_SHAPE_CYLINDER ? height / 2 : height / 2 - def->radius;
  set_extents(shape, cc_vec(def->radius, height / 2, def->radius));
  return shape->half_length >= 0 ||
         cc_fail(error, "height: expected at least twice the radius (%.10g), got %.10g", 2 * def->radius, height);
}

static bool build_hull(cc_shape *shape, const cc_body_def *def, cc_error *error) {
  if (!check_count("vertices", "points", def->vertices, def->vertex_count, 4, CC_MAX_HULL_POINTS, error) ||
      !check_coordinates("vertices", def->vertices, 3 * def->vertex_count, error) ||
      !allocate(shape, def->vertex_count, 2 * def->vertex_count, error)) {
    return false;
  }
  memcpy(shape->vertices, def->vertices, def->vertex_count * sizeof *shape->vertices);
  switch (cc_hull_build(shape)) {
  case CC_HULL_BUILT:
    return finish_triangles(shape, "vertices", error);
  case CC_HULL_FLAT:
    return cc_fail(error, "vertices: expected a hull with volume, got flat points that all lie in one plane; "
                          "use a mesh for a flat surface");
  default:
    return cc_fail(error, "out of memory for a hull of %zu points", def->vertex_count);
  }
}

static bool build_mesh(cc_shape *shape, const cc_body_def *def, cc_error *error) {
  if (!check_count("indices", "triangles", def->indices, def->triangle_count, 1, CC_MAX_TRIANGLES, error) ||
      !check_count("vertices", "points", def->vertices, def->vertex_count, 3, CC_MAX_VERTICES, error) ||
      !check_coordinates("vertices", def->vertices, 3 * def->vertex_count, error) || !check_indices(def, error) ||
      !allocate(shape, def->vertex_count, def->triangle_count, error)) {
    return false;
  }
  memcpy(shape->vertices, def->vertices, def->vertex_count * sizeof *shape->vertices);
  memcpy(shape->indices, def->indices, def->triangle_count * 3 * sizeof *shape->indices);
  return finish_triangles(shape, "indices", error);
}

static bool check_heightfield(const cc_body_def *def, cc_error *error) {
  if (!check_count("heights", "samples", def->heights, def->height_count, 4, CC_MAX_VERTICES, error)) {
    return false;
  }
  if (def->columns < 2) {
    return cc_fail(error, "columns: expected 2 or more, got %zu", def->columns);
  }
  size_t rows = def->height_count / def->columns;
  if (rows < 2 || rows * def->columns != def->height_count) {
    return cc_fail(error, "heights: expected 2 or more whole rows of %zu columns, got %zu samples", def->columns,
                   def->height_count);
  }
  size_t triangle_count = 2 * (rows - 1) * (def->columns - 1);
  double longest_side = (double)(rows > def->columns ? rows : def->columns) - 1;
  return check_count("heights", "triangles", def->heights, triangle_count, 2, CC_MAX_TRIANGLES, error) &&
         cc_check_range("cellSize", def->cell_size, CC_MIN_SIZE, 2 * CC_MAX_COORDINATE / longest_side, error) &&
         check_coordinates("heights", def->heights, def->height_count, error);
}

static bool build_heightfield(cc_shape *shape, const cc_body_def *def, cc_error *error) {
  if (!check_heightfield(def, error)) {
    return false;
  }
  uint32_t columns = (uint32_t)def->columns;
  uint32_t rows = (uint32_t)(def->height_count / columns);
  if (!allocate(shape, def->height_count, (size_t)2 * (rows - 1) * (columns - 1), error)) {
    return false;
  }
  uint32_t *next = shape->indices;
  for (uint32_t row = 0, i = 0; row < rows; row++) {
    for (uint32_t column = 0; column < columns; column++, i++) {
      shape->vertices[i] = cc_vec((column - (columns - 1) / 2.0) * def->cell_size, def->heights[i],
                                  (row - (rows - 1) / 2.0) * def->cell_size);
      if (row + 1 < rows && column + 1 < columns) {
        const uint32_t cell[] = {i, i + columns, i + 1, i + 1, i + columns, i + columns + 1};
        memcpy(next, cell, sizeof cell);
        next += 6;
      }
    }
  }
  CC_ASSERT(next == shape->indices + 3 * (size_t)shape->triangle_count);
  return finish_triangles(shape, "heights", error);
}

static bool build(cc_shape *shape, const cc_body_def *def, cc_error *error) {
  switch (def->shape) {
  case CC_SHAPE_BOX:
    return build_box(shape, def, error);
  case CC_SHAPE_SPHERE:
  case CC_SHAPE_CAPSULE:
  case CC_SHAPE_CYLINDER:
    return build_round(shape, def, error);
  case CC_SHAPE_HULL:
    return build_hull(shape, def, error);
  case CC_SHAPE_MESH:
    return build_mesh(shape, def, error);
  case CC_SHAPE_HEIGHTFIELD:
    return build_heightfield(shape, def, error);
  default:
    return cc_fail(error, "shape: expected a cc_shape_kind, got %d", (int)def->shape);
  }
}

bool cc_shape_build(cc_shape *shape, const cc_body_def *def, cc_error *error) {
  *shape = (cc_shape){.kind = def->shape, .scale = {1, 1, 1}};
  if (!build(shape, def, error)) {
    cc_shape_free(shape);
    return false;
  }
  shape->digest = cc_shape_digest(shape);
  return true;
}

void cc_shape_free(cc_shape *shape) {
  free(shape->vertices);
  free(shape->indices);
  free((void *)shape->tree);
}
