#include "levels/contents.h"

#include "world/value.h"

#include <stdlib.h>
#include <string.h>

/* An entry of extras takes two bytes of a file and over 100 here, and each instance's body gets a copy of them all. */
enum { MOST_LABEL_BYTES = 256 << 20 };

_Static_assert(CC_MAX_MATERIALS <= CC_NO_MATERIAL, "a material's place must not read as none");

static char *copy_text(const char *text, cc_error *error) {
  size_t size = strlen(text) + 1;
  char *copy = malloc(size);
  if (!copy) {
    cc_fail(error, "out of memory");
    return NULL;
  }
  return memcpy(copy, text, size);
}

bool cc_contents_has_room(const cc_contents *contents, size_t nodes, size_t vertices, size_t triangles,
                          cc_error *error) {
  if (nodes > CC_MAX_FILE_NODES - contents->node_count) {
    return cc_fail(error, "more than the limit of %d nodes and instances", CC_MAX_FILE_NODES);
  }
  cc_level_mesh all = {.vertex_count = contents->vertex_count, .triangle_count = contents->triangle_count};
  return cc_level_has_room(&all, vertices, triangles, error);
}

static bool append_node(cc_contents *contents, const cc_file_node *node, cc_error *error) {
  if (!cc_contents_has_room(contents, 1, 0, 0, error)) {
    return false;
  }
  cc_file_node *nodes =
      cc_grow(contents->nodes, &contents->node_capacity, contents->node_count + 1, sizeof *nodes, error);
  if (!nodes) {
    return false;
  }
  contents->nodes = nodes;
  nodes[contents->node_count++] = *node;
  return true;
}

static bool count_labels(cc_contents *contents, size_t bytes, cc_error *error) {
  contents->label_bytes += contents->wants_extras ? bytes : 0;
  return contents->label_bytes <= MOST_LABEL_BYTES ||
         cc_fail(error, "more than the limit of %d MiB in names and extras", MOST_LABEL_BYTES >> 20);
}

cc_file_node *cc_contents_add_node(cc_contents *contents, const char *name, size_t number, size_t mesh,
                                   const cc_placement *placement, cc_error *error) {
  contents->last_label_bytes = name ? strlen(name) : 0;
  if (!count_labels(contents, contents->last_label_bytes, error) ||
      !append_node(contents, &(cc_file_node){.number = number, .mesh = mesh, .placement = *placement}, error)) {
    return NULL;
  }
  cc_file_node *node = &contents->nodes[contents->node_count - 1];
  if (!name || !*name) {
    return node;
  }
  node->name = copy_text(name, error);
  return node->name ? node : NULL;
}

bool cc_contents_add_extras(cc_contents *contents, const cc_value *extras, cc_error *error) {
  cc_file_node *node = &contents->nodes[contents->node_count - 1];
  node->extras = cc_value_copy(extras, error);
  if (!node->extras) {
    return false;
  }
  size_t bytes = cc_value_size(node->extras);
  contents->last_label_bytes += bytes;
  return count_labels(contents, bytes, error);
}

bool cc_contents_add_instance(cc_contents *contents, const cc_placement *placement, cc_error *error) {
  cc_file_node instance = contents->nodes[contents->node_count - 1];
  instance.placement = *placement;
  instance.is_instance = true;
  return count_labels(contents, contents->last_label_bytes, error) && append_node(contents, &instance, error);
}

void cc_contents_announce_file(const cc_contents *contents, const char *path) {
  if (contents->on_file) {
    contents->on_file(contents->context, path);
  }
}

bool cc_contents_add_mesh(cc_contents *contents, cc_level_mesh *mesh, size_t *place, cc_error *error) {
  cc_level_mesh *meshes = NULL;
  if (cc_contents_has_room(contents, 0, mesh->vertex_count, mesh->triangle_count, error)) {
    meshes = cc_grow(contents->meshes, &contents->mesh_capacity, contents->mesh_count + 1, sizeof *meshes, error);
  }
  if (!meshes) {
    cc_level_mesh_free(mesh);
    return false;
  }
  contents->meshes = meshes;
  contents->vertex_count += mesh->vertex_count;
  contents->triangle_count += mesh->triangle_count;
  *place = contents->mesh_count++;
  meshes[*place] = *mesh;
  *mesh = (cc_level_mesh){0};
  return true;
}

size_t cc_cut_length(const char *name, size_t most) {
  size_t length = 0;
  while (length < most && name[length]) {
    length++;
  }
  for (int i = 0; i < 3 && (name[length] & 0xC0) == 0x80; i++) {
    length--;
  }
  return length;
}

/** How many of the materials come before this name. */
static size_t rank_material(const cc_contents *contents, const char *name) {
  size_t low = 0;
  for (size_t high = contents->material_count; low < high;) {
    size_t middle = (low + high) / 2;
    if (strcmp(contents->materials[contents->materials_by_name[middle]], name) < 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

static bool insert_material(cc_contents *contents, const char *name, size_t rank, cc_error *error) {
  size_t count = contents->material_count;
  size_t capacity = contents->material_capacity;
  uint16_t *by_name = cc_grow(contents->materials_by_name, &capacity, count + 1, sizeof *by_name, error);
  if (!by_name) {
    return false;
  }
  contents->materials_by_name = by_name;
  char **materials = cc_grow(contents->materials, &contents->material_capacity, count + 1, sizeof *materials, error);
  if (!materials) {
    return false;
  }
  contents->materials = materials;
  materials[count] = copy_text(name, error);
  if (!materials[count]) {
    return false;
  }
  memmove(by_name + rank + 1, by_name + rank, (count - rank) * sizeof *by_name);
  by_name[rank] = (uint16_t)contents->material_count++;
  return true;
}

bool cc_contents_add_material(cc_contents *contents, const char *name, uint16_t *place, cc_error *error) {
  *place = CC_NO_MATERIAL;
  if (!name || !*name) {
    return true;
  }
  char kept[CC_MAX_ID_LENGTH + 1] = {0};
  memcpy(kept, name, cc_cut_length(name, CC_MAX_ID_LENGTH));
  size_t rank = rank_material(contents, kept);
  bool known =
      rank < contents->material_count && strcmp(contents->materials[contents->materials_by_name[rank]], kept) == 0;
  if (!known && contents->material_count == CC_MAX_MATERIALS) {
    contents->has_too_many_materials = true;
    return true;
  }
  if (!known && !insert_material(contents, kept, rank, error)) {
    return false;
  }
  *place = contents->materials_by_name[rank];
  return true;
}

cc_placement cc_file_placement(double scale, bool z_up) {
  cc_placement placement = {{{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}}, {0, 0, 0}};
  if (z_up) {
    placement.basis.y = cc_vec(0, 0, -scale);
    placement.basis.z = cc_vec(0, scale, 0);
  }
  return placement;
}

/** A small file can place one mesh so often that the copies would fill the memory. */
static bool check_total(const cc_contents *contents, cc_error *error) {
  cc_level_mesh all = {0};
  for (size_t i = 0; i < contents->node_count; i++) {
    if (contents->nodes[i].mesh == CC_NO_MESH) {
      continue;
    }
    const cc_level_mesh *part = &contents->meshes[contents->nodes[i].mesh];
    if (!cc_level_has_room(&all, part->vertex_count, part->triangle_count, error)) {
      return false;
    }
    all.vertex_count += part->vertex_count;
    all.triangle_count += part->triangle_count;
  }
  return all.triangle_count > 0 || cc_fail(error, "the file has no faces");
}

static bool check_farthest(const cc_contents *contents, const cc_placement *placement, cc_error *error) {
  return contents->farthest_line == 0 ||
         cc_check_vector("vertex", cc_place(placement, contents->farthest_vertex), CC_MAX_COORDINATE, error) ||
         cc_blame(error, "line %zu: ", contents->farthest_line);
}

bool cc_contents_flatten(const cc_contents *contents, const cc_placement *placement, cc_level_mesh *mesh,
                         cc_error *error) {
  bool ok = check_farthest(contents, placement, error) && check_total(contents, error);
  for (size_t i = 0; ok && i < contents->node_count; i++) {
    const cc_file_node *node = &contents->nodes[i];
    if (node->mesh != CC_NO_MESH) {
      cc_placement placed = cc_compose_placements(placement, &node->placement);
      ok = cc_level_add_copy(mesh, &contents->meshes[node->mesh], &placed, error) ||
           cc_blame(error, "nodes[%zu]: ", node->number);
    }
  }
  return ok;
}

void cc_contents_free(cc_contents *contents) {
  for (size_t i = 0; i < contents->node_count; i++) {
    const cc_file_node *node = &contents->nodes[i];
    if (!node->is_instance) {
      free(node->name);
      free(node->extras);
    }
  }
  for (size_t i = 0; i < contents->mesh_count; i++) {
    cc_level_mesh_free(&contents->meshes[i]);
  }
  for (size_t i = 0; i < contents->material_count; i++) {
    free(contents->materials[i]);
  }
  free(contents->nodes);
  free(contents->meshes);
  free(contents->materials);
  free(contents->materials_by_name);
  *contents = (cc_contents){0};
}
