#include "world/shape.h"

#include "geometry/hash.h"
#include "geometry/heightfield.h"
#include "geometry/hull.h"
#include "geometry/packed_mesh.h"
#include "geometry/tree.h"
#include "geometry/vector.h"
#include "world/definition.h"
#include "world/error.h"
#include "world/keys.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const cc_vec3 UNSCALED = {1, 1, 1};

static bool check_size(const char *name, double value, cc_error *error) {
  return cc_check_range(name, value, CC_MIN_SIZE, 2 * CC_MAX_COORDINATE, error);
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

static bool check_materials(const cc_body_def *def, cc_error *error) {
  for (size_t i = 0; def->materials && i < def->triangle_count; i++) {
    if (def->materials[i] >= def->material_count && def->materials[i] != CC_NO_MATERIAL) {
      return cc_fail(error, "materials[%zu]: expected a place below %zu or CC_NO_MATERIAL, got %d", i + 1,
                     def->material_count, def->materials[i]);
    }
  }
  return true;
}

static bool lacks_memory(size_t triangle_count, cc_error *error) {
  return cc_fail(error, "out of memory for %zu triangles", triangle_count);
}

static void set_extents(cc_shape *shape, cc_vec3 half) {
  shape->low = cc_scale(half, -1);
  shape->high = half;
}

bool cc_has_area(cc_vec3 a, cc_vec3 b, cc_vec3 c) {
  cc_vec3 ab = cc_sub(b, a);
  cc_vec3 ac = cc_sub(c, a);
  cc_vec3 normal = cc_cross(ab, ac);
  double longest_squared = cc_max(cc_dot(ab, ab), cc_dot(ac, ac));
  double scale_squared = 1 + cc_dot(a, a) + longest_squared;
  return cc_dot(normal, normal) > 16 * DBL_EPSILON * DBL_EPSILON * scale_squared * longest_squared;
}

/* Closes `indices` up over the triangles without area, and takes the count, the bounds and the tree of the rest. The
 * numbers of those that went go to `dropped`, unless that is NULL. */
static bool keep_triangles(cc_shape *shape, const cc_vec3 *vertices, uint32_t *indices, uint32_t *dropped,
                           const char *name, cc_error *error) {
  uint32_t kept = 0;
  set_extents(shape, cc_vec(-DBL_MAX, -DBL_MAX, -DBL_MAX));
  for (uint32_t i = 0; i < shape->triangle_count; i++) {
    const uint32_t *corners = &indices[3 * (size_t)i];
    cc_vec3 a = vertices[corners[0]];
    cc_vec3 b = vertices[corners[1]];
    cc_vec3 c = vertices[corners[2]];
    if (cc_has_area(a, b, c)) {
      shape->low = cc_lowest(cc_lowest(shape->low, a), cc_lowest(b, c));
      shape->high = cc_highest(cc_highest(shape->high, a), cc_highest(b, c));
      memmove(&indices[3 * (size_t)kept++], corners, 3 * sizeof *corners);
    } else if (dropped) {
      dropped[i - kept] = i;
    }
  }
  if (kept == 0) {
    return cc_fail(error, "%s: expected a triangle with area, got none among %u", name,
                   (unsigned)shape->triangle_count);
  }
  shape->triangle_count = kept;
  shape->tree = cc_tree_of_triangles(vertices, indices, kept);
  return shape->tree || lacks_memory(kept, error);
}

uint32_t cc_geometry_given_number(const cc_geometry *geometry, uint32_t triangle) {
  const cc_packed_mesh *mesh = geometry->shape.mesh;
  return mesh ? cc_packed_mesh_given_number(mesh, triangle) : triangle;
}

static bool check_box(cc_vec3 size, cc_error *error) {
  return check_size("size.x", size.x, error) && check_size("size.y", size.y, error) &&
         check_size("size.z", size.z, error);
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

static bool wind_both_ways(cc_geometry *geometry, cc_error *error) {
  const cc_shape *shape = &geometry->shape;
  size_t count = 3 * (size_t)shape->triangle_count;
  /* NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): a hull without a triangle has been refused. */
  geometry->mirrored_indices = malloc(count * sizeof *shape->hull_indices);
  for (size_t i = 0; geometry->mirrored_indices && i < count; i++) {
    geometry->mirrored_indices[i] = shape->hull_indices[i - i % 3 + (3 - i % 3) % 3];
  }
  return geometry->mirrored_indices || lacks_memory(shape->triangle_count, error);
}

static bool build_hull(cc_geometry *geometry, cc_error *error) {
  const cc_body_def *def = geometry->given;
  cc_shape *shape = &geometry->shape;
  if (!check_coordinates("vertices", def->vertices, 3 * def->vertex_count, error)) {
    return false;
  }
  shape->vertex_count = (uint32_t)def->vertex_count;
  shape->hull_vertices = calloc(def->vertex_count, sizeof *shape->hull_vertices);
  shape->hull_indices = calloc(2 * def->vertex_count, 3 * sizeof *shape->hull_indices);
  if (!shape->hull_vertices || !shape->hull_indices) {
    return lacks_memory(2 * def->vertex_count, error);
  }
  memcpy(shape->hull_vertices, def->vertices, def->vertex_count * sizeof *shape->hull_vertices);
  switch (cc_hull_build(shape)) {
  case CC_HULL_BUILT:
    return keep_triangles(shape, shape->hull_vertices, shape->hull_indices, NULL, "vertices", error) &&
           wind_both_ways(geometry, error);
  case CC_HULL_FLAT:
    return cc_fail(error, "vertices: expected a hull with volume, got flat points that all lie in one plane; "
                          "use a mesh for a flat surface");
  default:
    return cc_fail(error, "out of memory for a hull of %zu points", def->vertex_count);
  }
}

/* `indices` has room for all that were given, and `dropped` for their numbers. */
static bool pack_mesh(cc_shape *shape, const cc_body_def *def, uint32_t *indices, uint32_t *dropped, cc_error *error) {
  const size_t triangle_bytes = 3 * sizeof *indices;
  const cc_vec3 *vertices = (const cc_vec3 *)def->vertices;
  memcpy(indices, def->indices, def->triangle_count * triangle_bytes);
  if (!keep_triangles(shape, vertices, indices, dropped, "indices", error)) {
    return false;
  }
  cc_mesh_lists lists = {vertices,
                         indices,
                         dropped,
                         shape->vertex_count,
                         shape->triangle_count,
                         (uint32_t)def->triangle_count - shape->triangle_count};
  for (size_t i = 0; i < lists.dropped_count; i++) {
    memcpy(&indices[3 * (lists.kept_count + i)], &def->indices[3 * (size_t)dropped[i]], triangle_bytes);
  }
  shape->mesh = cc_packed_mesh_new(&lists);
  return shape->mesh || lacks_memory(def->triangle_count, error);
}

/* The definition then reads its lists from the packed mesh, and lets its own go. */
static bool build_mesh(cc_geometry *geometry, cc_error *error) {
  cc_body_def *def = geometry->given;
  cc_shape *shape = &geometry->shape;
  if (!check_coordinates("vertices", def->vertices, 3 * def->vertex_count, error) || !check_indices(def, error) ||
      !check_materials(def, error)) {
    return false;
  }
  shape->vertex_count = (uint32_t)def->vertex_count;
  shape->triangle_count = (uint32_t)def->triangle_count;
  uint32_t *scratch = malloc(4 * def->triangle_count * sizeof *scratch);
  bool packed = scratch ? pack_mesh(shape, def, scratch, scratch + 3 * def->triangle_count, error)
                        : lacks_memory(def->triangle_count, error);
  free(scratch);
  cc_body_def *slim = packed ? cc_def_copy_packed(def, shape->mesh, error) : NULL;
  if (slim) {
    cc_def_free(def);
    geometry->given = slim;
  }
  return slim != NULL;
}

/* Within the limits, each of its triangles has area. */
static bool build_heightfield(cc_geometry *geometry, cc_error *error) {
  const cc_body_def *def = geometry->given;
  cc_shape *shape = &geometry->shape;
  if (!check_coordinates("heights", def->heights, def->height_count, error)) {
    return false;
  }
  uint32_t columns = (uint32_t)def->columns;
  uint32_t rows = (uint32_t)(def->height_count / columns);
  shape->vertex_count = columns * rows;
  shape->triangle_count = 2 * (rows - 1) * (columns - 1);
  shape->heightfield = cc_heightfield_new(def->heights, columns, rows, def->cell_size);
  if (!shape->heightfield) {
    return lacks_memory(shape->triangle_count, error);
  }
  shape->low = cc_shape_unscaled_vertex(shape, 0);
  shape->high = cc_shape_unscaled_vertex(shape, shape->vertex_count - 1);
  for (size_t i = 0; i < def->height_count; i++) {
    shape->low.y = cc_min(shape->low.y, def->heights[i]);
    shape->high.y = cc_max(shape->high.y, def->heights[i]);
  }
  return true;
}

static bool build(cc_geometry *geometry, cc_error *error) {
  const cc_body_def *def = geometry->given;
  switch (def->shape) {
  case CC_SHAPE_BOX:
    set_extents(&geometry->shape, cc_scale(def->size, 0.5));
    return check_box(def->size, error);
  case CC_SHAPE_HULL:
    return build_hull(geometry, error);
  case CC_SHAPE_MESH:
    return build_mesh(geometry, error);
  case CC_SHAPE_HEIGHTFIELD:
    return build_heightfield(geometry, error);
  default:
    return build_round(&geometry->shape, def, error);
  }
}

/* The limits hold in metres, so the scale goes into the numbers. A mesh keeps its signs, as they tell which way round
 * its triangles are drawn. */
static void multiply_scale_in(cc_body_def *def) {
  cc_vec3 signs = cc_vec(copysign(1, def->scale.x), copysign(1, def->scale.y), copysign(1, def->scale.z));
  cc_vec3 factors = def->shape == CC_SHAPE_HULL ? def->scale : cc_abs(def->scale);
  cc_vec3 *vertices = (cc_vec3 *)def->vertices;
  for (size_t i = 0; i < def->vertex_count; i++) {
    vertices[i] = cc_times(vertices[i], factors);
  }
  def->size = cc_times(def->size, factors);
  def->scale = def->shape == CC_SHAPE_MESH ? signs : UNSCALED;
}

static void free_built(cc_geometry *geometry) {
  free(geometry->shape.hull_vertices);
  free(geometry->shape.hull_indices);
  free((void *)geometry->shape.mesh);
  free((void *)geometry->shape.heightfield);
  free((void *)geometry->shape.tree);
  free(geometry->mirrored_indices);
}

cc_vec3 cc_primitive_sizes(const cc_body_def *def) {
  return def->shape == CC_SHAPE_BOX ? def->size
                                    : cc_vec(def->radius, def->shape == CC_SHAPE_SPHERE ? 0 : def->height, 0);
}

uint64_t cc_primitive_digest(const cc_body_def *def) {
  return cc_hash_mix_vector(cc_hash_mix(1, def->shape), cc_primitive_sizes(def));
}

static uint64_t mix_name(uint64_t hash, const char *name) {
  for (; *name; name++) {
    hash = cc_hash_mix(hash, (unsigned char)*name);
  }
  return hash;
}

/* Materials count by their names, whatever order those are listed in. */
static uint64_t digest_of(const cc_geometry *geometry) {
  const cc_body_def *given = geometry->given;
  if (!cc_has_lists(given->shape)) {
    return cc_primitive_digest(given);
  }
  uint64_t hash = cc_hash_mix_vector(geometry->shape.digest, given->scale);
  const char *last = NULL;
  for (size_t i = 0; given->materials && i < given->triangle_count; i++) {
    const char *name = cc_def_material(given, i);
    if (name != last && !(name && last && strcmp(name, last) == 0)) {
      hash = mix_name(cc_hash_mix(hash, (double)i), name ? name : "");
    }
    last = name;
  }
  for (size_t i = 0; i < given->surface_count; i++) {
    hash = cc_keys_hash(cc_surface_keys, &given->surfaces[i].surface, mix_name(hash, given->surfaces[i].material));
  }
  return hash;
}

bool cc_geometry_build(cc_geometry *geometry, cc_body_def *given, cc_error *error) {
  multiply_scale_in(given);
  cc_geometry built = {.given = given, .shape = {.kind = given->shape, .scale = UNSCALED}};
  if (!build(&built, error)) {
    free_built(&built);
    return false;
  }
  built.shape.digest = cc_shape_digest(&built.shape);
  built.digest = digest_of(&built);
  *geometry = built;
  return true;
}

void cc_geometry_free(cc_geometry *geometry) {
  if (geometry->given) {
    free_built(geometry);
    cc_def_free(geometry->given);
  }
}

/* A round shape stays one only under some scales. */
static bool scale_round(cc_shape *shape, cc_error *error) {
  cc_vec3 scale = cc_abs(shape->scale);
  shape->radius *= scale.x;
  shape->half_length *= scale.y;
  bool may_stretch = shape->kind == CC_SHAPE_CYLINDER;
  return (scale.x == scale.z && (may_stretch || scale.x == scale.y)) ||
         cc_fail(error, "scale: expected the same size along %s for a %s, got (%g, %g, %g)",
                 may_stretch ? "X and Z" : "each axis", cc_shape_names[shape->kind], scale.x, scale.y, scale.z);
}

static bool check_scaled(const cc_shape *shape, cc_vec3 scale, cc_error *error) {
  const double parts[] = {scale.x, scale.y, scale.z};
  for (int axis = 0; axis < 3; axis++) {
    if (fabs(parts[axis]) < 1 / CC_MAX_SCALE || fabs(parts[axis]) > CC_MAX_SCALE) {
      return cc_fail(error, "scale: expected parts of a size from %g to %g for a shared shape, got %g",
                     1 / CC_MAX_SCALE, CC_MAX_SCALE, parts[axis]);
    }
  }
  cc_error cause;
  bool fits =
      shape->triangle_count == 0
          ? check_box(cc_sub(shape->high, shape->low), &cause)
          : cc_check_vector("a vertex", cc_highest(cc_abs(shape->low), cc_abs(shape->high)), CC_MAX_COORDINATE, &cause);
  return fits || cc_fail(error, "scale: it takes the shape out of the limits: %s", cause.message);
}

bool cc_geometry_scaled(const cc_geometry *geometry, cc_vec3 scale, cc_shape *shape, cc_error *error) {
  *shape = geometry->shape;
  shape->scale = cc_times(geometry->given->scale, scale);
  if (!cc_is_scaled(shape->scale)) {
    return true;
  }
  cc_vec3 a = cc_times(shape->low, shape->scale);
  cc_vec3 b = cc_times(shape->high, shape->scale);
  shape->low = cc_lowest(a, b);
  shape->high = cc_highest(a, b);
  shape->digest = cc_hash_mix_vector(shape->digest, shape->scale);
  if (geometry->mirrored_indices && cc_mirrors(shape->scale)) {
    shape->hull_indices = geometry->mirrored_indices;
  }
  return check_scaled(shape, scale, error) && (shape->radius == 0 || scale_round(shape, error));
}
