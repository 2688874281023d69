#include "levels/node_shapes.h"

#include "levels/load.h"
#include "world/shape.h"

#include <stdlib.h>
#include <string.h>

/* The directions in which the corners of a mesh are sought, when it has too many points for a hull. Fewer: a ball's
 * hull is over 0.4% of its radius too small. More cost time, here and in every contact. */
enum { HULL_DIRECTIONS = 1024 };

/* Radians. Steps of this size spread points evenly round a sphere. */
static const double GOLDEN_ANGLE = 2.399963229728653;

typedef cc_level_mesh *mesh_pointer;

static int compare_sizes(size_t a, size_t b) {
  return (a > b) - (a < b);
}

static int compare_meshes(const void *first, const void *second) {
  const cc_level_mesh *a = *(const mesh_pointer *)first;
  const cc_level_mesh *b = *(const mesh_pointer *)second;
  int order = compare_sizes(a->triangle_count, b->triangle_count);
  if (order || a->triangle_count == 0) {
    return order;
  }
  order = compare_sizes(a->vertex_count, b->vertex_count);
  order = order ? order : memcmp(a->vertices, b->vertices, a->vertex_count * sizeof *a->vertices);
  order = order ? order : memcmp(a->triangles, b->triangles, a->triangle_count * sizeof *a->triangles);
  return order ? order : memcmp(a->materials, b->materials, a->triangle_count * sizeof *a->materials);
}

static void measure(cc_distinct_mesh *one) {
  const cc_level_mesh *mesh = one->mesh;
  for (size_t i = 0; i < mesh->vertex_count; i++) {
    one->reach = cc_highest(one->reach, cc_abs(mesh->vertices[i]));
  }
  for (size_t i = 0; i < mesh->triangle_count && !one->has_area; i++) {
    const uint32_t *corners = mesh->triangles[i];
    one->has_area = cc_has_area(mesh->vertices[corners[0]], mesh->vertices[corners[1]], mesh->vertices[corners[2]]);
  }
}

/* The last mesh that used one of the file's materials, and its place for it. */
typedef struct material_use {
  const cc_distinct_mesh *user;
  uint16_t place;
} material_use;

/* Numbers the mesh's materials in the order in which it first uses them. */
static bool take_materials(cc_distinct_mesh *one, cc_level_mesh *mesh, const cc_contents *contents, material_use *uses,
                           cc_error *error) {
  size_t capacity = 0;
  for (size_t i = 0; i < mesh->triangle_count; i++) {
    uint16_t material = mesh->materials[i];
    if (material == CC_NO_MATERIAL) {
      continue;
    }
    if (uses[material].user != one) {
      void *grown = cc_grow((void *)one->materials, &capacity, one->material_count + 1, sizeof(char *), error);
      if (!grown) {
        return false;
      }
      one->materials = (const char **)grown;
      uses[material] = (material_use){one, (uint16_t)one->material_count};
      one->materials[one->material_count++] = contents->materials[material];
    }
    mesh->materials[i] = uses[material].place;
  }
  return true;
}

/* Moves one mesh of each kind to the front of `meshes`, and notes the places. */
static void find_distinct(const cc_contents *contents, mesh_pointer *meshes, cc_distinct_meshes *distinct) {
  for (size_t i = 0; i < contents->mesh_count; i++) {
    meshes[i] = &contents->meshes[i];
  }
  qsort((void *)meshes, contents->mesh_count, sizeof(mesh_pointer), compare_meshes);
  for (size_t i = 0; i < contents->mesh_count; i++) {
    if (i == 0 || compare_meshes((const void *)&meshes[distinct->count - 1], (const void *)&meshes[i]) != 0) {
      meshes[distinct->count++] = meshes[i];
    }
    distinct->places[meshes[i] - contents->meshes] = distinct->count - 1;
  }
}

bool cc_distinct_meshes_gather(cc_contents *contents, const cc_placement *upright, cc_distinct_meshes *distinct,
                               cc_error *error) {
  mesh_pointer *meshes = (mesh_pointer *)calloc(contents->mesh_count + 1, sizeof(mesh_pointer));
  material_use *uses = calloc(contents->material_count + 1, sizeof *uses);
  distinct->items = calloc(contents->mesh_count + 1, sizeof *distinct->items);
  distinct->places = calloc(contents->mesh_count + 1, sizeof *distinct->places);
  bool ok = meshes && uses && distinct->items && distinct->places;
  if (ok) {
    find_distinct(contents, meshes, distinct);
  }
  for (size_t i = 0; ok && i < distinct->count; i++) {
    cc_level_mesh *mesh = meshes[i];
    for (size_t v = 0; v < mesh->vertex_count; v++) {
      mesh->vertices[v] = cc_place(upright, mesh->vertices[v]);
    }
    distinct->items[i].mesh = mesh;
    measure(&distinct->items[i]);
    ok = take_materials(&distinct->items[i], mesh, contents, uses, error);
  }
  free((void *)meshes);
  free(uses);
  return ok || cc_fail(error, "out of memory");
}

void cc_distinct_mesh_release_shapes(cc_distinct_mesh *one) {
  cc_shape_release(one->shape);
  cc_shape_release(one->hull);
}

void cc_distinct_meshes_free(cc_distinct_meshes *distinct) {
  for (size_t i = 0; i < distinct->count; i++) {
    cc_distinct_mesh_release_shapes(&distinct->items[i]);
    free((void *)distinct->items[i].materials);
  }
  free(distinct->items);
  free(distinct->places);
}

cc_distinct_mesh cc_distinct_mesh_of_copy(const cc_distinct_mesh *source, const cc_level_mesh *copy) {
  cc_distinct_mesh one = {.mesh = copy, .materials = source->materials, .material_count = source->material_count};
  measure(&one);
  return one;
}

static cc_shared_shape *build_mesh(const cc_distinct_mesh *one, cc_traits level, cc_error *error) {
  cc_material_surface *surfaces = calloc(one->material_count + 1, sizeof *surfaces);
  if (!surfaces) {
    cc_fail(error, "out of memory");
    return NULL;
  }
  cc_body_def def = cc_body_defaults(CC_SHAPE_MESH);
  cc_def_use_mesh(&def, one->mesh, one->materials, one->material_count);
  def.surfaces = surfaces;
  for (size_t i = 0; i < one->material_count; i++) {
    const cc_surface *surface = cc_traits_find_surface(level, one->materials[i]);
    if (surface) {
      surfaces[def.surface_count++] = (cc_material_surface){one->materials[i], *surface};
    }
  }
  cc_shared_shape *shape = cc_shape_new(&def, error);
  free(surfaces);
  return shape;
}

bool cc_distinct_mesh_give_mesh(cc_distinct_mesh *one, cc_traits level, cc_body_def *def, cc_error *error) {
  if (!one->shape) {
    one->shape = build_mesh(one, level, error);
  }
  def->shared = one->shape;
  return def->shared != NULL;
}

static int compare_points(const void *a, const void *b) {
  return memcmp(a, b, sizeof(cc_vec3));
}

/* Writes the distinct corners of the triangles, and returns their number. */
static size_t gather_corners(const cc_level_mesh *mesh, cc_vec3 *points) {
  size_t count = 0;
  for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
    points[i] = mesh->vertices[mesh->triangles[i / 3][i % 3]];
  }
  qsort(points, 3 * mesh->triangle_count, sizeof *points, compare_points);
  for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
    if (i == 0 || compare_points(&points[count - 1], &points[i]) != 0) {
      points[count++] = points[i];
    }
  }
  return count;
}

/* Moves the point that lies furthest in each direction to the front, and returns the number of those. */
static size_t keep_outermost(cc_vec3 *points, size_t count) {
  cc_vec3 low = points[0];
  cc_vec3 high = points[0];
  for (size_t i = 1; i < count; i++) {
    low = cc_lowest(low, points[i]);
    high = cc_highest(high, points[i]);
  }
  /* The directions are spread over the shape as if it were as wide as long. */
  cc_vec3 size = cc_highest(cc_sub(high, low), cc_vec(CC_MIN_SIZE, CC_MIN_SIZE, CC_MIN_SIZE));
  size_t kept = 0;
  for (int d = 0; d < HULL_DIRECTIONS; d++) {
    double y = 1 - (2 * d + 1.0) / HULL_DIRECTIONS;
    double ring = sqrt(1 - y * y);
    cc_vec3 direction = {ring * cc_cos(d * GOLDEN_ANGLE) / size.x, y / size.y,
                         ring * cc_sin(d * GOLDEN_ANGLE) / size.z};
    size_t best = 0;
    double furthest = cc_dot(points[0], direction);
    for (size_t i = 1; i < count; i++) {
      double distance = cc_dot(points[i], direction);
      best = distance > furthest ? i : best;
      furthest = cc_max(furthest, distance);
    }
    if (best >= kept) {
      cc_vec3 corner = points[best];
      points[best] = points[kept];
      points[kept++] = corner;
    }
  }
  return kept;
}

static cc_shared_shape *build_hull(const cc_level_mesh *mesh, cc_error *error) {
  cc_vec3 *points = calloc(mesh->triangle_count, 3 * sizeof *points);
  if (!points) {
    cc_fail(error, "out of memory");
    return NULL;
  }
  size_t count = gather_corners(mesh, points);
  cc_body_def def = cc_body_defaults(CC_SHAPE_HULL);
  def.vertices = (const double *)points;
  def.vertex_count = count > CC_MAX_HULL_POINTS ? keep_outermost(points, count) : count;
  cc_shared_shape *hull = cc_shape_new(&def, error);
  free(points);
  return hull;
}

bool cc_distinct_mesh_give_hull(cc_distinct_mesh *one, cc_traits level, cc_body_def *def, cc_error *error) {
  if (one->material_count == 1) {
    const cc_surface *surface = cc_traits_find_surface(level, one->materials[0]);
    for (size_t i = 0; def->surfaces && i < def->surface_count; i++) {
      const cc_material_surface *own = &def->surfaces[i];
      surface = own->material && strcmp(own->material, one->materials[0]) == 0 ? &own->surface : surface;
    }
    def->surface = surface ? surface : def->surface;
  }
  def->surfaces = NULL;
  def->surface_count = 0;
  if (!one->hull) {
    one->hull = build_hull(one->mesh, error);
  }
  def->shape = CC_SHAPE_HULL;
  def->shared = one->hull;
  return def->shared != NULL;
}
