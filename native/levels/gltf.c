/* The container and the scene: walks the nodes without recursion and places their meshes in double precision. */
#include "levels/gltf.h"

#include "levels/gltf_document.h"

#include <stdlib.h>
#include <string.h>

enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };

typedef struct node_state {
  cc_placement parent;
  bool is_child, reached;
} node_state;

typedef struct cached_mesh {
  cc_level_mesh mesh;
  bool read;
} cached_mesh;

typedef struct scene {
  cc_gltf gltf;
  const cc_placement *placement;
  const cc_json *node_list;
  node_state *nodes;
  size_t *queue, queued;
  cached_mesh *meshes;
  cc_level_mesh *level;
} scene;

typedef struct pose {
  double translation[3], rotation[4], scale[3];
} pose;

static const pose REST_POSE = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};

static cc_placement compose(const cc_placement *outer, const cc_placement *inner) {
  const cc_basis *basis = &outer->basis;
  return (cc_placement){
      {cc_rotate(basis, inner->basis.x), cc_rotate(basis, inner->basis.y), cc_rotate(basis, inner->basis.z)},
      cc_place(outer, inner->origin)};
}

static cc_vec3 vector_at(const double *values) {
  return cc_vec(values[0], values[1], values[2]);
}

static bool place_pose(const pose *local, cc_placement *placement, cc_error *error) {
  const double *q = local->rotation;
  double length = hypot(cc_length(vector_at(q)), q[3]);
  if (!(length > 0 && isfinite(length))) {
    return cc_fail(error, "rotation: expected a quaternion of length 1, got one of length %g", length);
  }
  cc_basis turn = cc_basis_of((cc_quat){q[0] / length, q[1] / length, q[2] / length, q[3] / length});
  *placement = (cc_placement){
      {cc_scale(turn.x, local->scale[0]), cc_scale(turn.y, local->scale[1]), cc_scale(turn.z, local->scale[2])},
      vector_at(local->translation)};
  return true;
}

static bool read_numbers(const cc_json *node, const char *key, size_t count, double *values, cc_error *error) {
  const cc_json *list = cc_json_get(node, key);
  for (size_t i = 0; list && i < count; i++) {
    const cc_json *item = cc_json_at(list, i);
    if (cc_json_length(list) != count || item->type != CC_JSON_NUMBER || !isfinite(item->number)) {
      return cc_fail(error, "%s: expected %zu finite numbers", key, count);
    }
    values[i] = item->number;
  }
  return true;
}

static bool read_transform(const cc_json *node, cc_placement *placement, cc_error *error) {
  if (cc_json_get(node, "matrix")) {
    double m[16] = {0};
    bool ok = read_numbers(node, "matrix", 16, m, error);
    *placement = (cc_placement){{vector_at(m), vector_at(m + 4), vector_at(m + 8)}, vector_at(m + 12)};
    return ok;
  }
  pose local = REST_POSE;
  return read_numbers(node, "translation", 3, local.translation, error) &&
         read_numbers(node, "rotation", 4, local.rotation, error) &&
         read_numbers(node, "scale", 3, local.scale, error) && place_pose(&local, placement, error);
}

static bool add_instances(scene *walk, const cc_json *attributes, const cc_level_mesh *mesh, const cc_placement *node) {
  static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
  cc_error *error = walk->gltf.error;
  cc_accessor channels[3] = {{0}};
  size_t count = 0;
  for (int k = 0; k < 3; k++) {
    const cc_json *reference = cc_json_get(attributes, names[k]);
    if (reference && !cc_gltf_accessor(&walk->gltf, reference, k == 1 ? 4 : 3, &channels[k])) {
      return false;
    }
    if (reference && count > 0 && channels[k].count != count) {
      return cc_fail(error, "%s: expected %zu instances, got %zu", names[k], count, channels[k].count);
    }
    count = reference ? channels[k].count : count;
  }
  bool ok = count > 0 || cc_level_add_copy(walk->level, mesh, node, error);
  for (size_t i = 0; ok && i < count; i++) {
    pose local = REST_POSE;
    cc_placement instance = {0};
    cc_accessor_read(&channels[0], i, local.translation);
    cc_accessor_read(&channels[1], i, local.rotation);
    cc_accessor_read(&channels[2], i, local.scale);
    ok = place_pose(&local, &instance, error);
    instance = compose(node, &instance);
    ok = ok && cc_level_add_copy(walk->level, mesh, &instance, error);
  }
  return ok;
}

static bool add_mesh(scene *walk, const cc_json *node, const cc_placement *placement) {
  size_t index = 0;
  const cc_json *entry = cc_gltf_follow(&walk->gltf, "meshes", cc_json_get(node, "mesh"), &index);
  if (!entry) {
    return false;
  }
  cached_mesh *cached = &walk->meshes[index];
  if (!cached->read && !cc_gltf_read_mesh(&walk->gltf, entry, &cached->mesh)) {
    return cc_gltf_blame(&walk->gltf, "meshes", index);
  }
  cached->read = true;
  const cc_json *instances = cc_json_get(cc_gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
  return cached->mesh.triangle_count == 0 || add_instances(walk, instances, &cached->mesh, placement);
}

static bool enqueue(scene *walk, size_t index, const cc_placement *parent) {
  node_state *state = &walk->nodes[index];
  if (state->reached) {
    return cc_fail(walk->gltf.error, "nodes[%zu] is its own ancestor or has two parents", index);
  }
  state->reached = true;
  state->parent = *parent;
  walk->queue[walk->queued++] = index;
  return true;
}

static bool enqueue_all(scene *walk, const cc_json *references, const cc_placement *parent) {
  if (references && references->type != CC_JSON_ARRAY) {
    return cc_fail(walk->gltf.error, "%s: expected a list of nodes", references->key);
  }
  for (size_t i = 0; i < cc_json_length(references); i++) {
    size_t index = 0;
    if (!cc_gltf_follow(&walk->gltf, "nodes", cc_json_at(references, i), &index) || !enqueue(walk, index, parent)) {
      return false;
    }
  }
  return true;
}

/** For a file without scenes. */
static bool enqueue_parentless(scene *walk) {
  size_t count = cc_json_length(walk->node_list);
  for (size_t i = 0; i < count; i++) {
    const cc_json *children = cc_json_get(cc_json_at(walk->node_list, i), "children");
    for (size_t k = 0; k < cc_json_length(children); k++) {
      size_t child = 0;
      if (!cc_gltf_follow(&walk->gltf, "nodes", cc_json_at(children, k), &child)) {
        return cc_gltf_blame(&walk->gltf, "nodes", i);
      }
      walk->nodes[child].is_child = true;
    }
  }
  bool ok = true;
  for (size_t i = 0; ok && i < count; i++) {
    ok = walk->nodes[i].is_child || enqueue(walk, i, walk->placement);
  }
  return ok;
}

static bool enqueue_roots(scene *walk) {
  const cc_json *chosen = cc_json_get(&walk->gltf.root, "scene");
  const cc_json *entry = cc_json_at(cc_json_get(&walk->gltf.root, "scenes"), 0);
  if (!entry) {
    return enqueue_parentless(walk);
  }
  size_t index = 0;
  entry = chosen ? cc_gltf_follow(&walk->gltf, "scenes", chosen, &index) : entry;
  return entry && enqueue_all(walk, cc_json_get(entry, "nodes"), walk->placement);
}

static bool visit(scene *walk, size_t index) {
  const cc_json *node = cc_json_at(walk->node_list, index);
  cc_placement placement = {0};
  if (!read_transform(node, &placement, walk->gltf.error)) {
    return false;
  }
  placement = compose(&walk->nodes[index].parent, &placement);
  /* glTF has a skinned mesh ignore its node's transform. */
  const cc_placement *mesh_placement = cc_json_get(node, "skin") ? walk->placement : &placement;
  return (!cc_json_get(node, "mesh") || add_mesh(walk, node, mesh_placement)) &&
         enqueue_all(walk, cc_json_get(node, "children"), &placement);
}

static bool walk_nodes(scene *walk) {
  bool ok = enqueue_roots(walk);
  for (size_t i = 0; ok && i < walk->queued; i++) {
    ok = visit(walk, walk->queue[i]) || cc_gltf_blame(&walk->gltf, "nodes", walk->queue[i]);
  }
  return ok;
}

static bool read_scene(scene *walk) {
  cc_gltf *gltf = &walk->gltf;
  size_t mesh_count = cc_json_length(cc_json_get(&gltf->root, "meshes"));
  size_t buffer_count = cc_json_length(cc_json_get(&gltf->root, "buffers"));
  walk->node_list = cc_json_get(&gltf->root, "nodes");
  walk->nodes = calloc(cc_json_length(walk->node_list) + 1, sizeof *walk->nodes);
  walk->queue = calloc(cc_json_length(walk->node_list) + 1, sizeof *walk->queue);
  walk->meshes = calloc(mesh_count + 1, sizeof *walk->meshes);
  gltf->buffers = calloc(buffer_count + 1, sizeof *gltf->buffers);
  bool allocated = walk->nodes && walk->queue && walk->meshes && gltf->buffers;
  bool ok = allocated ? walk_nodes(walk) : cc_fail(gltf->error, "out of memory");
  for (size_t i = 0; allocated && i < mesh_count; i++) {
    cc_level_free(&walk->meshes[i].mesh);
  }
  for (size_t i = 0; allocated && i < buffer_count; i++) {
    free(gltf->buffers[i].owned);
  }
  free(gltf->serials);
  free(gltf->buffers);
  free(walk->meshes);
  free(walk->queue);
  free(walk->nodes);
  return ok;
}

/** Whether a file that requires this extension still gives its true shape here. */
static bool can_honour(const char *extension) {
  static const char *const parts[] = {"KHR_draco_mesh_compression",
                                      "KHR_mesh_quantization",
                                      "EXT_mesh_gpu_instancing",
                                      "material",
                                      "texture",
                                      "light",
                                      "technique",
                                      "visibility",
                                      "audio"};
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
    if (strstr(extension, parts[i])) {
      return true;
    }
  }
  return false;
}

static bool check_requirements(const cc_json *root, cc_error *error) {
  const char *version = cc_json_text(cc_json_get(cc_json_get(root, "asset"), "version"));
  if (version[0] != '2') {
    return cc_fail(error, "asset.version: expected glTF 2, got '%.20s'", version);
  }
  const cc_json *required = cc_json_get(root, "extensionsRequired");
  for (size_t i = 0; i < cc_json_length(required); i++) {
    const char *name = cc_json_text(cc_json_at(required, i));
    if (!can_honour(name)) {
      return cc_fail(error, "the extension '%.80s' is not supported: export the level without it", name);
    }
  }
  return true;
}

bool cc_read_gltf(const char *path, char *json, cc_bytes binary, const cc_placement *placement, cc_level_mesh *mesh,
                  cc_error *error) {
  scene walk = {.gltf = {.path = path, .binary = binary, .error = error}, .placement = placement, .level = mesh};
  bool ok =
      cc_json_parse(json, &walk.gltf.root, error) && check_requirements(&walk.gltf.root, error) && read_scene(&walk);
  cc_json_free(&walk.gltf.root);
  return ok;
}

/** Takes the chunk at the front of `rest`, if it is whole and of this type. */
static cc_bytes take_chunk(cc_bytes *rest, const char type[4]) {
  cc_bytes chunk = {0};
  if (rest->size >= CHUNK_HEADER && memcmp(rest->data + 4, type, 4) == 0 &&
      cc_little_endian(rest->data, 4) <= rest->size - CHUNK_HEADER) {
    chunk = (cc_bytes){rest->data + CHUNK_HEADER, cc_little_endian(rest->data, 4)};
    *rest = (cc_bytes){chunk.data + chunk.size, rest->size - CHUNK_HEADER - chunk.size};
  }
  return chunk;
}

bool cc_read_glb(const char *path, cc_bytes file, const cc_placement *placement, cc_level_mesh *mesh, cc_error *error) {
  if (file.size < GLB_HEADER || cc_little_endian(file.data + 8, 4) > file.size) {
    return cc_fail(error, "the GLB is cut short at %zu bytes", file.size);
  }
  if (cc_little_endian(file.data + 4, 4) != 2) {
    return cc_fail(error, "expected GLB version 2, got %lu", (unsigned long)cc_little_endian(file.data + 4, 4));
  }
  cc_bytes rest = {file.data + GLB_HEADER, file.size - GLB_HEADER};
  cc_bytes json = take_chunk(&rest, "JSON");
  cc_bytes binary = take_chunk(&rest, "BIN");
  if (!json.data) {
    return cc_fail(error, "the GLB has no whole JSON chunk");
  }
  /* This lands on the next chunk's header, which has been read, or on the file's own NUL. */
  json.data[json.size] = '\0';
  return cc_read_gltf(path, json.data, binary, placement, mesh, error);
}
