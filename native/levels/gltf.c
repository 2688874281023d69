/* The container and the scene: places the nodes without recursion and in double precision, and then lists them. */
#include "levels/gltf.h"

#include "levels/gltf_document.h"

#include <stdlib.h>
#include <string.h>

enum { GLB_HEADER = 12, CHUNK_HEADER = 8, STEPS_PER_JOINT = 8 };

typedef struct node_state {
  cc_placement placement; /**< Its parent's, until it is placed. */
  bool is_child, reached;
} node_state;

/** A mesh as it was read for some node. */
typedef struct posed_mesh {
  const cc_json *node;
  size_t place; /**< In the contents, or CC_NO_MESH if it has no triangles. */
} posed_mesh;

typedef struct known_mesh {
  posed_mesh plain, last_posed;
} known_mesh;

typedef struct scene {
  cc_gltf gltf;
  const cc_json *node_list;
  node_state *nodes;
  size_t *queue, queued, placed;
  known_mesh *meshes;
} scene;

typedef struct pose {
  double translation[3], rotation[4], scale[3];
} pose;

static const pose REST_POSE = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};

static cc_vec3 vector_at(const double *values) {
  return cc_vec(values[0], values[1], values[2]);
}

static cc_placement matrix_at(const double *m) {
  return (cc_placement){{vector_at(m), vector_at(m + 4), vector_at(m + 8)}, vector_at(m + 12)};
}

static bool place_pose(const pose *local, cc_placement *placement, cc_error *error) {
  const double *q = local->rotation;
  double length = cc_hypot(cc_length(vector_at(q)), q[3]);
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
    values[i] = cc_json_number(cc_json_at(list, i));
    if (cc_json_length(list) != count || !isfinite(values[i])) {
      return cc_fail(error, "%s: expected %zu finite numbers", key, count);
    }
  }
  return true;
}

static bool read_transform(const cc_json *node, cc_placement *placement, cc_error *error) {
  if (cc_json_get(node, "matrix")) {
    double m[16] = {0};
    bool ok = read_numbers(node, "matrix", 16, m, error);
    *placement = matrix_at(m);
    return ok;
  }
  pose local = REST_POSE;
  return read_numbers(node, "translation", 3, local.translation, error) &&
         read_numbers(node, "rotation", 4, local.rotation, error) &&
         read_numbers(node, "scale", 3, local.scale, error) && place_pose(&local, placement, error);
}

static bool enqueue(scene *walk, size_t index, const cc_placement *parent) {
  node_state *state = &walk->nodes[index];
  if (state->reached) {
    return cc_fail(walk->gltf.error, "nodes[%zu] is its own ancestor or has two parents", index);
  }
  state->reached = true;
  state->placement = *parent;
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

/** For a file without scenes, and for joints outside the scene. */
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
    ok = walk->nodes[i].is_child || walk->nodes[i].reached || enqueue(walk, i, &CC_UNMOVED);
  }
  return ok;
}

static bool enqueue_roots(scene *walk) {
  const cc_json *chosen = cc_json_get(walk->gltf.root, "scene");
  const cc_json *entry = cc_json_at(cc_json_get(walk->gltf.root, "scenes"), 0);
  if (!entry) {
    return enqueue_parentless(walk);
  }
  size_t index = 0;
  entry = chosen ? cc_gltf_follow(&walk->gltf, "scenes", chosen, &index) : entry;
  return entry && enqueue_all(walk, cc_json_get(entry, "nodes"), &CC_UNMOVED);
}

static bool place_node(scene *walk, size_t index) {
  const cc_json *node = cc_json_at(walk->node_list, index);
  cc_placement *placement = &walk->nodes[index].placement;
  cc_placement local = {0};
  if (!read_transform(node, &local, walk->gltf.error)) {
    return false;
  }
  *placement = cc_compose_placements(placement, &local);
  return enqueue_all(walk, cc_json_get(node, "children"), placement);
}

static bool place_queued(scene *walk) {
  bool ok = true;
  for (; ok && walk->placed < walk->queued; walk->placed++) {
    size_t index = walk->queue[walk->placed];
    ok = place_node(walk, index) || cc_gltf_blame(&walk->gltf, "nodes", index);
  }
  return ok;
}

static bool place_joint(scene *walk, const cc_json *reference, cc_placement *placement) {
  size_t index = 0;
  if (!cc_gltf_follow(&walk->gltf, "nodes", reference, &index) ||
      !(walk->nodes[index].reached || (enqueue_parentless(walk) && place_queued(walk)))) {
    return false;
  }
  *placement = walk->nodes[index].placement;
  return walk->nodes[index].reached || cc_fail(walk->gltf.error, "nodes[%zu] has no root", index);
}

/** Gives each joint's map from the mesh's frame to the scene's. The caller frees them, after a failure too. */
static bool read_skin(scene *walk, const cc_json *skin, cc_placement **joints, size_t *count) {
  cc_gltf *gltf = &walk->gltf;
  const cc_json *references = cc_json_get(skin, "joints");
  const cc_json *matrices = cc_json_get(skin, "inverseBindMatrices");
  cc_accessor inverse_binds = {0};
  *count = cc_json_length(references);
  if (!cc_gltf_spend(gltf, (uint64_t)*count * STEPS_PER_JOINT) ||
      (matrices && !cc_gltf_accessor(gltf, matrices, 16, &inverse_binds))) {
    return false;
  }
  if (matrices && inverse_binds.count < *count) {
    return cc_fail(gltf->error, "inverseBindMatrices: expected %zu, got %zu", *count, inverse_binds.count);
  }
  *joints = calloc(*count + 1, sizeof **joints);
  if (!*joints) {
    return cc_fail(gltf->error, "out of memory");
  }
  for (size_t i = 0; i < *count; i++) {
    cc_placement joint = {0};
    double matrix[16] = {0};
    if (!place_joint(walk, cc_json_at(references, i), &joint)) {
      return cc_gltf_blame(gltf, "joints", i);
    }
    cc_accessor_read(&inverse_binds, i, matrix);
    cc_placement inverse_bind = matrices ? matrix_at(matrix) : CC_UNMOVED;
    (*joints)[i] = cc_compose_placements(&joint, &inverse_bind);
  }
  return true;
}

static bool read_posed_mesh(scene *walk, const cc_json *node, const cc_json *entry, size_t number, size_t *place) {
  cc_gltf *gltf = &walk->gltf;
  const cc_json *weights = cc_json_get(node, "weights");
  const cc_json *reference = cc_json_get(node, "skin");
  cc_gltf_pose rest = {.weights = weights ? weights : cc_json_get(entry, "weights")};
  cc_placement *joints = NULL;
  cc_level_mesh mesh = {0};
  bool ok = true;
  if (reference) {
    size_t index = 0;
    const cc_json *skin = cc_gltf_follow(gltf, "skins", reference, &index);
    ok = skin && (read_skin(walk, skin, &joints, &rest.joint_count) || cc_gltf_blame(gltf, "skins", index));
    rest.joints = joints;
  }
  *place = CC_NO_MESH;
  ok = ok && (cc_gltf_read_mesh(gltf, entry, &rest, &mesh) || cc_gltf_blame(gltf, "meshes", number)) &&
       (mesh.triangle_count == 0 || cc_contents_add_mesh(gltf->contents, &mesh, place, gltf->error));
  cc_level_mesh_free(&mesh);
  free(joints);
  return ok;
}

static bool same_number(const cc_json *a, const cc_json *b) {
  return a == b || cc_json_number(a) == cc_json_number(b);
}

static bool same_pose(const cc_json *node, const cc_json *other) {
  const cc_json *weights = cc_json_get(node, "weights");
  const cc_json *others = cc_json_get(other, "weights");
  bool same = same_number(cc_json_get(node, "skin"), cc_json_get(other, "skin")) && !weights == !others &&
              cc_json_length(weights) == cc_json_length(others);
  for (size_t i = 0; same && i < cc_json_length(weights); i++) {
    same = same_number(cc_json_at(weights, i), cc_json_at(others, i));
  }
  return same;
}

/** A mesh is read again only for a node that poses it in another way than the last one did. */
static bool find_mesh(scene *walk, const cc_json *node, size_t *place) {
  size_t index = 0;
  const cc_json *entry = cc_gltf_follow(&walk->gltf, "meshes", cc_json_get(node, "mesh"), &index);
  if (!entry) {
    return false;
  }
  posed_mesh *known = same_pose(node, NULL) ? &walk->meshes[index].plain : &walk->meshes[index].last_posed;
  if (!(known->node && same_pose(node, known->node)) && !read_posed_mesh(walk, node, entry, index, &known->place)) {
    return false;
  }
  known->node = node;
  *place = known->place;
  return true;
}

/** Turns the last node of the contents into the instances of EXT_mesh_gpu_instancing, if it has any. */
static bool add_instances(cc_gltf *gltf, const cc_json *attributes, cc_file_node *first) {
  static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
  cc_accessor channels[3] = {{0}};
  size_t count = 0;
  for (int k = 0; k < 3; k++) {
    const cc_json *reference = cc_json_get(attributes, names[k]);
    if (reference && !cc_gltf_accessor(gltf, reference, k == 1 ? 4 : 3, &channels[k])) {
      return false;
    }
    if (reference && count > 0 && channels[k].count != count) {
      return cc_fail(gltf->error, "%s: expected %zu instances, got %zu", names[k], count, channels[k].count);
    }
    count = reference ? channels[k].count : count;
  }
  cc_placement node = first->placement;
  bool ok = count == 0 || cc_contents_has_room(gltf->contents, count - 1, 0, 0, gltf->error);
  for (size_t i = 0; ok && i < count; i++) {
    pose local = REST_POSE;
    cc_placement instance = {0};
    cc_accessor_read(&channels[0], i, local.translation);
    cc_accessor_read(&channels[1], i, local.rotation);
    cc_accessor_read(&channels[2], i, local.scale);
    ok = place_pose(&local, &instance, gltf->error);
    instance = cc_compose_placements(&node, &instance);
    if (i == 0) {
      first->placement = instance;
    } else {
      ok = ok && cc_contents_add_instance(gltf->contents, &instance, gltf->error);
    }
  }
  return ok;
}

static bool add_node(scene *walk, size_t index) {
  cc_gltf *gltf = &walk->gltf;
  const cc_json *node = cc_json_at(walk->node_list, index);
  size_t mesh = CC_NO_MESH;
  if (cc_json_get(node, "mesh") && !find_mesh(walk, node, &mesh)) {
    return false;
  }
  /* glTF has a skinned mesh ignore its node's transform. */
  cc_placement placement = mesh != CC_NO_MESH && cc_json_get(node, "skin") ? CC_UNMOVED : walk->nodes[index].placement;
  const char *name = cc_json_text(cc_json_get(node, "name"));
  const cc_json *instances = cc_json_get(cc_gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
  cc_file_node *added = cc_contents_add_node(gltf->contents, name, index, mesh, &placement, gltf->error);
  return added && cc_gltf_add_extras(gltf, node) && (mesh == CC_NO_MESH || add_instances(gltf, instances, added));
}

static bool walk_nodes(scene *walk) {
  bool ok = enqueue_roots(walk) && place_queued(walk);
  size_t count = walk->queued; /* Joints from outside the scene may follow. */
  for (size_t i = 0; ok && i < count; i++) {
    ok = add_node(walk, walk->queue[i]) || cc_gltf_blame(&walk->gltf, "nodes", walk->queue[i]);
  }
  return ok;
}

static void free_buffers(cc_gltf_buffer *buffers, size_t count) {
  for (size_t i = 0; buffers && i < count; i++) {
    free(buffers[i].owned);
  }
  free(buffers);
}

static bool read_scene(scene *walk) {
  cc_gltf *gltf = &walk->gltf;
  walk->node_list = cc_json_get(gltf->root, "nodes");
  size_t node_count = cc_json_length(walk->node_list);
  size_t buffer_count = cc_json_length(cc_json_get(gltf->root, "buffers"));
  size_t view_count = cc_json_length(cc_json_get(gltf->root, "bufferViews"));
  if (!cc_contents_has_room(gltf->contents, node_count, 0, 0, gltf->error)) {
    return false;
  }
  walk->nodes = calloc(node_count + 1, sizeof *walk->nodes);
  walk->queue = calloc(node_count + 1, sizeof *walk->queue);
  walk->meshes = calloc(cc_json_length(cc_json_get(gltf->root, "meshes")) + 1, sizeof *walk->meshes);
  gltf->buffers = calloc(buffer_count + 1, sizeof *gltf->buffers);
  gltf->decoded_views = calloc(view_count + 1, sizeof *gltf->decoded_views);
  bool allocated = walk->nodes && walk->queue && walk->meshes && gltf->buffers && gltf->decoded_views;
  bool ok = allocated ? walk_nodes(walk) : cc_fail(gltf->error, "out of memory");
  free_buffers(gltf->decoded_views, view_count);
  free_buffers(gltf->buffers, buffer_count);
  free(gltf->serials);
  free(walk->meshes);
  free(walk->queue);
  free(walk->nodes);
  return ok;
}

/** Whether a file that requires this extension still gives its true shape here. */
static bool can_honour(const char *extension) {
  static const char *const parts[] = {"KHR_draco_mesh_compression",
                                      "EXT_meshopt_compression",
                                      "KHR_meshopt_compression",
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

bool cc_read_gltf(const char *path, char *json, cc_bytes binary, cc_contents *contents, cc_error *error) {
  cc_json root;
  bool ok = cc_json_parse(json, &root, error) && check_requirements(&root, error);
  scene walk = {.gltf = {.root = &root,
                         .path = path,
                         .binary = binary,
                         .spare_file_bytes = CC_MAX_LEVEL_BYTES,
                         .spare_decoded_bytes = CC_MAX_LEVEL_BYTES,
                         .contents = contents,
                         .error = error}};
  if (ok && contents->wanted_files) {
    cc_gltf_fetch_buffers(&walk.gltf);
  } else {
    ok = ok && read_scene(&walk);
  }
  cc_json_free(&root);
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

bool cc_read_glb(const char *path, cc_bytes file, cc_contents *contents, cc_error *error) {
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
  return cc_read_gltf(path, json.data, binary, contents, error);
}
