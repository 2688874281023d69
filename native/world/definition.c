#include "world/definition.h"

#include "geometry/packed_mesh.h"
#include "world/error.h"
#include "world/keys.h"
#include "world/pose.h"
#include "world/shared_shape.h"
#include "world/traits.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

cc_body_def cc_body_defaults(cc_shape_kind shape) {
  return (cc_body_def){.shape = shape,
                       .rotation = {0, 0, 0, 1},
                       .group = 1,
                       .mask = UINT32_MAX,
                       .mass = 1,
                       .friction = 0.5,
                       .rolling_friction = 0.02,
                       .scale = {1, 1, 1},
                       .enabled = true,
                       .rollback = CC_NO_CHOICE};
}

static bool check_id(const char *id, cc_error *error) {
  size_t length = strlen(id);
  return (length > 0 && length <= CC_MAX_ID_LENGTH) ||
         cc_fail(error, "id: expected from 1 to %d bytes, got %zu", CC_MAX_ID_LENGTH, length);
}

static bool check_behaviour(const cc_body_def *def, cc_shape_kind kind, cc_error *error) {
  bool dynamic = def->motion == CC_MOTION_DYNAMIC;
  if (dynamic && (kind == CC_SHAPE_MESH || kind == CC_SHAPE_HEIGHTFIELD)) {
    return cc_fail(error, "motion: a %s cannot be dynamic; make it static or kinematic, or use a hull",
                   cc_shape_names[kind]);
  }
  if (def->character &&
      (kind != CC_SHAPE_CAPSULE || def->motion != CC_MOTION_KINEMATIC || def->sensor || !def->enabled)) {
    return cc_fail(error, "character: expected a kinematic capsule that is no sensor, and is enabled");
  }
  if (def->one_way && (def->sensor || def->character)) {
    return cc_fail(error, "oneWay: expected a solid body, got a %s", def->sensor ? "sensor" : "character");
  }
  return (!dynamic || cc_check_range("mass", def->mass, CC_MIN_MASS, CC_MAX_MASS, error)) &&
         cc_check_keys(cc_behaviour_keys, def, "", error) && cc_check_volume_owner(def->volume, def->sensor, error);
}

static bool check_kind(cc_shape_kind kind, cc_error *error) {
  return (unsigned)kind <= CC_SHAPE_HEIGHTFIELD || cc_fail(error, "shape: expected a cc_shape_kind, got %d", (int)kind);
}

static bool check_scale(const cc_body_def *def, cc_shape_kind kind, cc_error *error) {
  cc_vec3 scale = def->scale;
  if (!cc_check_vector("scale", scale, DBL_MAX, error)) {
    return false;
  }
  if (scale.x == 0 || scale.y == 0 || scale.z == 0) {
    return cc_fail(error, "scale: expected no part that is 0, got (%g, %g, %g)", scale.x, scale.y, scale.z);
  }
  return kind == CC_SHAPE_BOX || kind == CC_SHAPE_HULL || kind == CC_SHAPE_MESH || def->shared ||
         !cc_is_scaled(scale) ||
         cc_fail(error, "scale: expected a mesh, a hull, a box or a shared shape, got a %s", cc_shape_names[kind]);
}

bool cc_check_def(const cc_body_def *def, cc_error *error) {
  cc_shape_kind kind = def->shared ? cc_shape_kind_of(def->shared) : def->shape;
  cc_body_state state;
  return check_kind(kind, error) && (!def->id || check_id(def->id, error)) && check_behaviour(def, kind, error) &&
         cc_check_pose(def->position, def->rotation, &state, error) && check_scale(def, kind, error) &&
         (kind == CC_SHAPE_MESH || def->surface_count == 0 ||
          cc_fail(error, "surfaces: expected a mesh, got a %s", cc_shape_names[kind]));
}

cc_body_def cc_def_geometry(const cc_body_def *def) {
  cc_body_def geometry = cc_body_defaults(def->shape);
  cc_def_set_geometry(&geometry, def);
  geometry.scale = def->scale;
  return geometry;
}

void cc_def_set_geometry(cc_body_def *def, const cc_body_def *from) {
  const cc_body_def none = {0};
  cc_shape_kind kind = from->shared ? cc_shape_kind_of(from->shared) : from->shape;
  const cc_body_def *own = from->shared ? &none : from;
  const cc_body_def *points = kind == CC_SHAPE_HULL || kind == CC_SHAPE_MESH ? own : &none;
  const cc_body_def *mesh = kind == CC_SHAPE_MESH ? own : &none;
  const cc_body_def *painted = mesh->materials ? mesh : &none;
  const cc_body_def *field = kind == CC_SHAPE_HEIGHTFIELD ? own : &none;
  def->shape = kind;
  def->shared = from->shared;
  def->size = own->size;
  def->radius = own->radius;
  def->height = own->height;
  def->vertices = points->vertices;
  def->vertex_count = points->vertex_count;
  def->indices = mesh->indices;
  def->triangle_count = mesh->triangle_count;
  def->packed = mesh->packed;
  def->materials = painted->materials;
  def->material_names = painted->material_names;
  def->material_count = painted->material_count;
  def->heights = field->heights;
  def->height_count = field->height_count;
  def->columns = field->columns;
  def->cell_size = field->cell_size;
}

static bool check_count(const char *name, const char *unit, size_t count, size_t least, size_t most, cc_error *error) {
  return (count >= least && count <= most) ||
         cc_fail(error, "%s: expected from %zu to %zu %s, got %zu", name, least, most, unit, count);
}

static bool check_names(const cc_body_def *def, cc_error *error) {
  bool valid = check_count("materials", "names", def->material_count, 0, CC_MAX_MATERIALS, error);
  for (size_t i = 0; valid && i < def->material_count; i++) {
    valid = cc_check_material("materials", def->material_names ? def->material_names[i] : NULL, error);
  }
  return valid;
}

static bool check_grid(const cc_body_def *def, cc_error *error) {
  if (!check_count("heights", "samples", def->heights ? def->height_count : 0, 4, CC_MAX_VERTICES, error)) {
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
  return check_count("heights", "triangles", triangle_count, 2, CC_MAX_TRIANGLES, error) &&
         cc_check_range("cellSize", def->cell_size, CC_MIN_SIZE, 2 * CC_MAX_COORDINATE / longest_side, error);
}

static bool check_packed(const cc_body_def *def, cc_error *error) {
  const cc_packed_mesh *mesh = def->packed;
  return (!def->vertices && !def->indices && def->vertex_count == mesh->vertex_count &&
          def->triangle_count == mesh->kept_count + mesh->dropped_count) ||
         cc_fail(error, "packed: expected its own counts and no vertices or indices; set it to NULL to give others");
}

static bool check_lists(const cc_body_def *def, cc_error *error) {
  size_t points = def->vertices ? def->vertex_count : 0;
  if (def->shared) {
    return true;
  }
  switch (def->shape) {
  case CC_SHAPE_HULL:
    return check_count("vertices", "points", points, 4, CC_MAX_HULL_POINTS, error);
  case CC_SHAPE_MESH:
    if (def->packed) {
      return check_packed(def, error) && check_names(def, error);
    }
    return check_count("indices", "triangles", def->indices ? def->triangle_count : 0, 1, CC_MAX_TRIANGLES, error) &&
           check_count("vertices", "points", points, 3, CC_MAX_VERTICES, error) && check_names(def, error);
  case CC_SHAPE_HEIGHTFIELD:
    return check_grid(def, error);
  default:
    return check_kind(def->shape, error);
  }
}

/* Hands out the parts of one block. Without a block it only adds up their sizes. */
typedef struct packer {
  char *block;
  size_t used;
} packer;

static void *reserve(packer *into, size_t bytes) {
  void *part = into->block ? into->block + into->used : NULL;
  into->used += (bytes + sizeof(double) - 1) / sizeof(double) * sizeof(double);
  return part;
}

static void *pack(packer *into, const void *part, size_t bytes) {
  void *copy = part ? reserve(into, bytes) : NULL;
  return copy ? memcpy(copy, part, bytes) : NULL;
}

/* Gives the copy of a packed mesh's definition lists of its own. */
static void write_out_mesh(packer *into, const cc_body_def *def, cc_body_def *copy) {
  cc_vec3 *vertices = reserve(into, def->vertex_count * sizeof *vertices);
  uint32_t *indices = reserve(into, def->triangle_count * 3 * sizeof *indices);
  for (size_t i = 0; vertices && i < def->vertex_count; i++) {
    vertices[i] = cc_def_vertex(def, i);
  }
  for (size_t i = 0; indices && i < 3 * def->triangle_count; i++) {
    indices[i] = cc_def_index(def, i);
  }
  copy->vertices = (const double *)vertices;
  copy->indices = indices;
  copy->packed = NULL;
}

/* Puts the definition, its id and its lists in one block. */
static cc_body_def *pack_def(packer *into, const cc_body_def *def) {
  cc_body_def *head = pack(into, def, sizeof *def);
  cc_body_def copy = *def;
  copy.id = pack(into, def->id, def->id ? strlen(def->id) + 1 : 0);
  copy.vertices = pack(into, def->vertices, def->vertex_count * 3 * sizeof *def->vertices);
  copy.indices = pack(into, def->indices, def->triangle_count * 3 * sizeof *def->indices);
  if (def->packed) {
    write_out_mesh(into, def, &copy);
  }
  copy.heights = pack(into, def->heights, def->height_count * sizeof *def->heights);
  copy.materials = pack(into, def->materials, def->triangle_count * sizeof *def->materials);
  const char **names =
      (const char **)pack(into, (const void *)def->material_names, def->material_count * sizeof *names);
  copy.material_names = names;
  for (size_t i = 0; i < def->material_count; i++) {
    const char *name = pack(into, def->material_names[i], strlen(def->material_names[i]) + 1);
    if (names) {
      names[i] = name;
    }
  }
  if (head) {
    *head = copy;
  }
  return head;
}

static cc_body_def *copy_checked(cc_body_def def, cc_error *error) {
  cc_traits traits;
  if (!cc_traits_copy(&traits, cc_traits_of(&def), error)) {
    return NULL;
  }
  cc_def_set_traits(&def, traits);
  packer sizes = {NULL, 0};
  pack_def(&sizes, &def);
  packer into = {malloc(sizes.used), 0};
  if (!into.block) {
    cc_traits_free(traits);
    cc_fail(error, "out of memory for a shape of %zu bytes", sizes.used);
    return NULL;
  }
  if (def.shared) {
    cc_shape_retain(def.shared);
  }
  return pack_def(&into, &def);
}

cc_body_def *cc_def_copy(const cc_body_def *def, cc_error *error) {
  cc_body_def trimmed = *def;
  cc_def_set_geometry(&trimmed, def);
  return check_lists(&trimmed, error) ? copy_checked(trimmed, error) : NULL;
}

cc_body_def *cc_def_copy_packed(const cc_body_def *def, const cc_packed_mesh *mesh, cc_error *error) {
  cc_body_def bare = *def;
  bare.vertices = NULL;
  bare.indices = NULL;
  cc_body_def *copy = copy_checked(bare, error);
  if (copy) {
    copy->packed = mesh;
  }
  return copy;
}

void cc_def_free(cc_body_def *def) {
  if (def) {
    cc_shape_release(def->shared);
    cc_traits_free(cc_traits_of(def));
    free(def);
  }
}

cc_vec3 cc_def_vertex(const cc_body_def *def, size_t number) {
  return def->packed ? cc_packed_mesh_vertex(def->packed, number) : ((const cc_vec3 *)def->vertices)[number];
}

uint32_t cc_def_index(const cc_body_def *def, size_t corner) {
  if (!def->packed) {
    return def->indices[corner];
  }
  size_t triangle = cc_packed_mesh_place_of(def->packed, (uint32_t)(corner / 3));
  return cc_packed_mesh_index(def->packed, 3 * triangle + corner % 3);
}

const char *cc_def_material(const cc_body_def *def, size_t triangle) {
  bool has_one = def->materials && triangle < def->triangle_count && def->materials[triangle] < def->material_count;
  return has_one ? def->material_names[def->materials[triangle]] : NULL;
}

static bool same_text(const char *a, const char *b) {
  return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool same_numbers(const double *a, const double *b, size_t count) {
  size_t i = 0;
  while (i < count && a[i] == b[i]) {
    i++;
  }
  return i == count;
}

static bool same_vector(cc_vec3 a, cc_vec3 b) {
  return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool same_vertices(const cc_body_def *a, const cc_body_def *b) {
  bool same = a->vertex_count == b->vertex_count;
  for (size_t i = 0; same && i < a->vertex_count; i++) {
    same = same_vector(cc_def_vertex(a, i), cc_def_vertex(b, i));
  }
  return same;
}

/* Materials count by their names, whatever order those are listed in. */
static bool same_triangles(const cc_body_def *a, const cc_body_def *b) {
  bool same = a->triangle_count == b->triangle_count;
  for (size_t i = 0; same && i < a->triangle_count; i++) {
    same = same_text(cc_def_material(a, i), cc_def_material(b, i));
  }
  for (size_t i = 0; same && i < 3 * a->triangle_count; i++) {
    same = cc_def_index(a, i) == cc_def_index(b, i);
  }
  return same;
}

static bool same_geometry(const cc_body_def *a, const cc_body_def *b) {
  if (a->shared && b->shared) {
    return a->shared == b->shared || cc_def_equal(cc_shape_definition(a->shared), cc_shape_definition(b->shared));
  }
  return a->shared == b->shared && a->shape == b->shape && same_vector(a->size, b->size) && a->radius == b->radius &&
         a->height == b->height && a->columns == b->columns && a->cell_size == b->cell_size &&
         a->height_count == b->height_count && same_vertices(a, b) &&
         same_numbers(a->heights, b->heights, a->height_count) && same_triangles(a, b);
}

bool cc_def_equal(const cc_body_def *a, const cc_body_def *b) {
  return same_text(a->id, b->id) && same_vector(a->position, b->position) && cc_quat_equal(a->rotation, b->rotation) &&
         same_vector(a->scale, b->scale) && a->character == b->character && cc_keys_equal(cc_behaviour_keys, a, b) &&
         cc_traits_equal(cc_traits_of(a), cc_traits_of(b)) && same_geometry(a, b);
}
