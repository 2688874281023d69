#include "levels/load.h"

#include "world/definition.h"
#include "world/shared_shape.h"
#include "world/traits.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* Bytes of an error. They leave room for its cause. */
enum { LONGEST_PATH = 200, LONGEST_NAME = 80 };

_Static_assert(sizeof(cc_vec3) == 3 * sizeof(double), "a mesh's vertices serve as a list of numbers");

bool cc_blame_file(const char *path, cc_error *error) {
  size_t length = strlen(path);
  size_t skipped = length > LONGEST_PATH ? length - LONGEST_PATH : 0;
  while (skipped > 0 && (path[skipped] & 0xC0) == 0x80) { /* Inside a character of UTF-8. */
    skipped++;
  }
  return cc_blame(error, "%s%s: ", skipped ? "..." : "", path + skipped);
}

bool cc_blame_node(const char *name, cc_error *error) {
  return cc_blame(error, "node \"%.*s%s\": ", LONGEST_NAME, name, strlen(name) > LONGEST_NAME ? "..." : "");
}

bool cc_check_level_file(const cc_level_file *file, cc_error *error) {
  return (file && file->path && *file->path) || cc_fail(error, "path: expected a file name, got none");
}

bool cc_check_level_scale(double scale, cc_error *error) {
  return (scale > 0 && scale <= DBL_MAX) || cc_fail(error, "scale: expected a finite number above 0, got %g", scale);
}

bool cc_file_mesh_read(const cc_level_file *file, cc_vec3 scale, cc_file_mesh *loaded, cc_error *error) {
  cc_placement upright = cc_file_placement(1, file->z_up);
  cc_placement scaled = {{{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}}, {0, 0, 0}};
  cc_placement placement = cc_compose_placements(&scaled, &upright);
  loaded->contents.source.reader = file->reader;
  return cc_contents_read(file->path, file->data, file->size, &loaded->contents, error) &&
         cc_contents_flatten(&loaded->contents, &placement, &loaded->mesh, error);
}

void cc_file_mesh_free(cc_file_mesh *loaded) {
  cc_contents_free(&loaded->contents);
  cc_level_mesh_free(&loaded->mesh);
}

void cc_def_use_mesh(cc_body_def *def, const cc_level_mesh *mesh, const char *const *names, size_t name_count) {
  def->vertices = (const double *)mesh->vertices;
  def->vertex_count = mesh->vertex_count;
  def->indices = (const uint32_t *)mesh->triangles;
  def->triangle_count = mesh->triangle_count;
  def->materials = name_count > 0 ? mesh->materials : NULL;
  def->material_names = name_count > 0 ? names : NULL;
  def->material_count = name_count;
}

bool cc_check_materials_kept(const cc_contents *contents, cc_error *error) {
  return !contents->has_too_many_materials || cc_fail(error, "more than the limit of %d materials", CC_MAX_MATERIALS);
}

bool cc_def_use_file(cc_body_def *def, const cc_file_mesh *loaded, cc_error *error) {
  const cc_contents *contents = &loaded->contents;
  cc_def_use_mesh(def, &loaded->mesh, (const char *const *)contents->materials, contents->material_count);
  def->scale = cc_vec(1, 1, 1);
  return cc_check_materials_kept(contents, error);
}

bool cc_level_triangles(const cc_level_file *file, double scale, cc_triangles *triangles, cc_error *error) {
  if (!cc_check_level_file(file, error) || !cc_check_level_scale(scale, error)) {
    return false;
  }
  cc_file_mesh loaded = {0};
  cc_level_mesh *mesh = &loaded.mesh;
  bool ok = cc_file_mesh_read(file, cc_vec(scale, scale, scale), &loaded, error);
  if (ok) {
    *triangles =
        (cc_triangles){(double *)mesh->vertices, mesh->vertex_count, (uint32_t *)mesh->triangles, mesh->triangle_count};
    mesh->vertices = NULL;
    mesh->triangles = NULL;
  }
  cc_file_mesh_free(&loaded);
  return ok || cc_blame_file(file->path, error);
}

/* A mesh without geometry, and with what a file's shape takes from `given`. */
static cc_body_def settings_of(const cc_body_def *given) {
  cc_body_def def = cc_body_defaults(CC_SHAPE_MESH);
  if (given) {
    def.scale = given->scale;
    def.surfaces = given->surfaces;
    def.surface_count = given->surface_count;
  }
  return def;
}

static cc_shared_shape *load_shape(const cc_level_file *file, cc_fetched_file **fetched, const cc_body_def *def,
                                   cc_error *error) {
  cc_body_def whole = settings_of(def);
  if (!cc_check_level_file(file, error) || !cc_check_def(&whole, error)) {
    return NULL;
  }
  cc_file_mesh loaded = {.contents.source.fetched = fetched};
  cc_shared_shape *shape = NULL;
  if (cc_file_mesh_read(file, whole.scale, &loaded, error) && cc_def_use_file(&whole, &loaded, error)) {
    shape = cc_shape_new(&whole, error);
  }
  cc_file_mesh_free(&loaded);
  if (!shape) {
    cc_blame_file(file->path, error);
  }
  return shape;
}

cc_shared_shape *cc_shape_load(const cc_level_file *file, const cc_body_def *def, cc_error *error) {
  return load_shape(file, NULL, def, error);
}

/* The arguments of `cc_shape_load`, for the other thread. */
typedef struct order {
  cc_level_file file;
  cc_fetched_file *fetched; /* What its reader gave, if it has one. */
  cc_vec3 scale;
  cc_traits traits;
  char bytes[]; /* The path, and then the data. */
} order;

static void free_order(order *wanted) {
  cc_free_fetched_files(wanted->fetched);
  cc_traits_free(wanted->traits);
  free(wanted);
}

static order *new_order(const cc_level_file *file, const cc_body_def *def, cc_error *error) {
  size_t path_size = strlen(file->path) + 1;
  size_t data_size = file->data ? file->size : 0;
  order *wanted = data_size < SIZE_MAX / 2 ? malloc(sizeof *wanted + path_size + data_size) : NULL;
  if (!wanted) {
    cc_fail(error, "out of memory");
    return NULL;
  }
  wanted->file = *file;
  wanted->file.path = memcpy(wanted->bytes, file->path, path_size);
  wanted->file.data = file->data ? memcpy(wanted->bytes + path_size, file->data, data_size) : NULL;
  wanted->scale = def->scale;
  if (!cc_traits_copy(&wanted->traits, cc_traits_of(def), error)) {
    free(wanted);
    return NULL;
  }
  wanted->fetched = file->reader.read ? cc_contents_fetch(&wanted->file) : NULL;
  return wanted;
}

static cc_shared_shape *carry_out(void *context, cc_error *error) {
  order *wanted = context;
  cc_body_def def = {.scale = wanted->scale};
  cc_def_set_traits(&def, wanted->traits);
  cc_shared_shape *shape = load_shape(&wanted->file, wanted->file.reader.read ? &wanted->fetched : NULL, &def, error);
  free_order(wanted);
  return shape;
}

cc_shared_shape *cc_shape_start_loading(const cc_level_file *file, const cc_body_def *def, cc_error *error) {
  cc_body_def settings = settings_of(def);
  if (!cc_check_level_file(file, error) || !cc_check_def(&settings, error)) {
    return NULL;
  }
  order *wanted = new_order(file, &settings, error);
  cc_shared_shape *shape = wanted ? cc_shape_start_making(CC_SHAPE_MESH, carry_out, wanted, error) : NULL;
  if (wanted && !shape) {
    free_order(wanted);
  }
  return shape;
}
