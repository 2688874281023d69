/* The triangles of a glTF mesh, from lists, strips, fans or Draco, as a viewer shows them at rest. */
#include "levels/gltf_document.h"

#include <stdlib.h>
#include <string.h>

enum { TRIANGLES = 4, STRIP, FAN };
enum { JOINTS_PER_SET = 4, MAX_JOINT_SETS = 8, STEPS_PER_PRIMITIVE = 8, STEPS_PER_DRACO_STREAM = 1000 };

typedef struct morph_target {
  cc_accessor offsets;
  double weight;
} morph_target;

typedef struct joint_set {
  cc_accessor joints, weights;
} joint_set;

typedef struct primitive {
  const cc_json *entry;
  const cc_gltf_pose *pose;
  size_t mode;
  cc_draco_mesh *draco;
  const cc_json *draco_ids; /**< By the name of an attribute. */
  cc_accessor positions, indices;
  bool indexed;
  morph_target *targets; /**< Those with a weight. */
  size_t target_count, target_capacity;
  joint_set *sets;
  size_t set_count, set_capacity;
  uint32_t first_serial, first_vertex;
} primitive;

static const cc_json *attribute_of(const primitive *part, const char *name) {
  return cc_json_get(cc_json_get(part->entry, "attributes"), name);
}

static bool read_count(cc_gltf *gltf, const cc_json *reference, size_t *count) {
  size_t index = 0;
  const cc_json *accessor = cc_gltf_follow(gltf, "accessors", reference, &index);
  return accessor && (cc_gltf_size(gltf, accessor, "count", true, count) || cc_gltf_blame(gltf, "accessors", index));
}

static bool count_triangles(cc_gltf *gltf, size_t mode, size_t corners, size_t *count) {
  *count = mode == TRIANGLES || corners < 3 ? corners / 3 : corners - 2;
  return mode != TRIANGLES || corners % 3 == 0 ||
         cc_fail(gltf->error, "expected a multiple of 3 corners, got %zu", corners);
}

static bool has_room(cc_gltf *gltf, const cc_level_mesh *mesh, size_t vertices, size_t triangles) {
  return cc_level_has_room(mesh, vertices, triangles, gltf->error) &&
         cc_contents_has_room(gltf->contents, 0, 0, mesh->triangle_count + triangles, gltf->error);
}

/** Draco always gives an indexed list. */
static bool decode_draco(cc_gltf *gltf, const cc_json *extension, const cc_level_mesh *mesh, primitive *part) {
  const cc_json *positions = attribute_of(part, "POSITION");
  const cc_json *indices = cc_json_get(part->entry, "indices");
  cc_draco_stream stream = {.spare_bytes = &gltf->spare_decoded_bytes};
  cc_bytes bytes = {0};
  size_t spacing = 0;
  size_t corners = 0;
  if (!cc_gltf_view(gltf, extension, &bytes, &spacing) ||
      !cc_gltf_spend(gltf, STEPS_PER_DRACO_STREAM + bytes.size / 8) ||
      !read_count(gltf, positions, &stream.vertex_count) ||
      !read_count(gltf, indices ? indices : positions, &corners) ||
      !count_triangles(gltf, TRIANGLES, corners, &stream.triangle_count) ||
      !has_room(gltf, mesh, stream.vertex_count, stream.triangle_count)) {
    return false;
  }
  stream.data = bytes.data;
  stream.size = bytes.size;
  part->draco = cc_draco_decode(&stream, gltf->error);
  if (!part->draco) {
    return false;
  }
  if (indices && cc_draco_vertex_count(part->draco) != stream.vertex_count) {
    return cc_fail(gltf->error, "cannot decode the Draco data: it has %zu vertices, but its accessors have %zu",
                   cc_draco_vertex_count(part->draco), stream.vertex_count);
  }
  part->draco_ids = cc_json_get(extension, "attributes");
  part->mode = TRIANGLES;
  part->indexed = true;
  part->indices = (cc_accessor){.data = cc_draco_indices(part->draco),
                                .count = corners,
                                .spacing = sizeof(uint32_t),
                                .components = 1,
                                .component_type = CC_UNSIGNED_INT,
                                .component_size = sizeof(uint32_t)};
  return true;
}

/** glTF reads an accessor without data as zeros, which is of use only to a morph target. */
static bool open_filled(cc_gltf *gltf, const cc_json *reference, size_t components, const char *name,
                        cc_accessor *accessor) {
  return cc_gltf_accessor(gltf, reference, components, accessor) &&
         (accessor->data || accessor->sparse_values ||
          cc_fail(gltf->error, "%s: its accessor has no bufferView", name));
}

static bool open_attribute(cc_gltf *gltf, const primitive *part, const char *name, size_t components,
                           cc_accessor *accessor) {
  const cc_json *reference = attribute_of(part, name);
  if (!reference) {
    return cc_fail(gltf->error, "%s is missing", name);
  }
  if (!cc_json_get(part->draco_ids, name)) {
    return open_filled(gltf, reference, components, name, accessor);
  }
  size_t id = 0;
  return cc_gltf_size(gltf, part->draco_ids, name, true, &id) &&
         cc_gltf_draco_accessor(gltf, reference, components, part->draco, id, accessor);
}

static bool open_geometry(cc_gltf *gltf, const cc_level_mesh *mesh, primitive *part) {
  const cc_json *draco = cc_gltf_extension(part->entry, "KHR_draco_mesh_compression");
  const cc_json *indices = cc_json_get(part->entry, "indices");
  part->indexed = indices != NULL;
  if (draco && !cc_has_draco()) {
    /* The file may hold the same triangles without compression. */
    if (!cc_gltf_accessor(gltf, attribute_of(part, "POSITION"), 3, &part->positions)) {
      return false;
    }
    draco = part->positions.data ? NULL : draco;
  }
  return (!draco || decode_draco(gltf, draco, mesh, part)) &&
         open_attribute(gltf, part, "POSITION", 3, &part->positions) &&
         (draco || !indices || open_filled(gltf, indices, 1, "indices", &part->indices));
}

static bool covers_vertices(cc_gltf *gltf, const primitive *part, const char *name, const cc_accessor *accessor) {
  return accessor->count >= part->positions.count ||
         cc_fail(gltf->error, "%s: expected %zu elements, got %zu", name, part->positions.count, accessor->count);
}

static bool open_target(cc_gltf *gltf, const cc_json *offsets, double weight, primitive *part) {
  morph_target *targets =
      cc_grow(part->targets, &part->target_capacity, part->target_count + 1, sizeof *targets, gltf->error);
  if (!targets) {
    return false;
  }
  part->targets = targets;
  morph_target *target = &targets[part->target_count++];
  target->weight = weight;
  return cc_gltf_accessor(gltf, offsets, 3, &target->offsets) &&
         covers_vertices(gltf, part, "POSITION", &target->offsets);
}

static bool open_targets(cc_gltf *gltf, primitive *part) {
  const cc_json *targets = cc_json_get(part->entry, "targets");
  const cc_json *weights = part->pose->weights;
  for (size_t i = 0; i < cc_json_length(targets) && i < cc_json_length(weights); i++) {
    const cc_json *offsets = cc_json_get(cc_json_at(targets, i), "POSITION");
    double weight = cc_json_number(cc_json_at(weights, i));
    if (!isfinite(weight)) {
      return cc_fail(gltf->error, "weights: expected finite numbers");
    }
    if (offsets && weight != 0 && !open_target(gltf, offsets, weight, part)) {
      return cc_gltf_blame(gltf, "targets", i);
    }
  }
  return cc_gltf_spend(gltf, cc_json_length(targets));
}

static bool open_joint_sets(cc_gltf *gltf, primitive *part) {
  char joints[] = "JOINTS_0";
  char weights[] = "WEIGHTS_0";
  for (; attribute_of(part, joints); joints[sizeof joints - 2]++, weights[sizeof weights - 2]++) {
    if (part->set_count == MAX_JOINT_SETS) {
      return cc_fail(gltf->error, "more than the limit of %d joints for a vertex", MAX_JOINT_SETS * JOINTS_PER_SET);
    }
    joint_set *sets = cc_grow(part->sets, &part->set_capacity, part->set_count + 1, sizeof *sets, gltf->error);
    if (!sets) {
      return false;
    }
    part->sets = sets;
    joint_set *set = &sets[part->set_count++];
    if (!open_attribute(gltf, part, joints, JOINTS_PER_SET, &set->joints) ||
        !open_attribute(gltf, part, weights, JOINTS_PER_SET, &set->weights) ||
        !covers_vertices(gltf, part, joints, &set->joints) || !covers_vertices(gltf, part, weights, &set->weights)) {
      return false;
    }
  }
  return true;
}

static bool is_index(double index, size_t count) {
  return index >= 0 && index < (double)count && index == floor(index);
}

static cc_vec3 read_vector(const cc_accessor *accessor, size_t index) {
  double xyz[3] = {0};
  cc_accessor_read(accessor, index, xyz);
  return cc_vec(xyz[0], xyz[1], xyz[2]);
}

static bool add_joint(cc_gltf *gltf, const cc_gltf_pose *pose, double index, double weight, cc_placement *sum) {
  if (!is_index(index, pose->joint_count)) {
    return cc_fail(gltf->error, "joint %.10g is out of range: the skin has %zu joints", index, pose->joint_count);
  }
  const cc_placement *joint = &pose->joints[(size_t)index];
  sum->basis.x = cc_add(sum->basis.x, cc_scale(joint->basis.x, weight));
  sum->basis.y = cc_add(sum->basis.y, cc_scale(joint->basis.y, weight));
  sum->basis.z = cc_add(sum->basis.z, cc_scale(joint->basis.z, weight));
  sum->origin = cc_add(sum->origin, cc_scale(joint->origin, weight));
  return true;
}

/** Quantised weights do not add up to 1, so they are scaled. A vertex with none follows its first joint. */
static bool blend_joints(cc_gltf *gltf, const primitive *part, size_t index, cc_placement *blend) {
  double joints[MAX_JOINT_SETS * JOINTS_PER_SET] = {0};
  double weights[MAX_JOINT_SETS * JOINTS_PER_SET] = {0};
  size_t count = part->set_count * JOINTS_PER_SET;
  double total = 0;
  for (size_t i = 0; i < part->set_count; i++) {
    cc_accessor_read(&part->sets[i].joints, index, joints + i * JOINTS_PER_SET);
    cc_accessor_read(&part->sets[i].weights, index, weights + i * JOINTS_PER_SET);
  }
  for (size_t i = 0; i < count; i++) {
    total += weights[i];
  }
  *blend = (cc_placement){0};
  if (total == 0) {
    return add_joint(gltf, part->pose, joints[0], 1, blend);
  }
  bool ok = true;
  for (size_t i = 0; ok && i < count; i++) {
    ok = weights[i] == 0 || add_joint(gltf, part->pose, joints[i], weights[i] / total, blend);
  }
  return ok;
}

static bool add_vertex(cc_gltf *gltf, const primitive *part, size_t index, cc_level_mesh *mesh) {
  cc_vec3 vertex = read_vector(&part->positions, index);
  for (size_t i = 0; i < part->target_count; i++) {
    vertex = cc_add(vertex, cc_scale(read_vector(&part->targets[i].offsets, index), part->targets[i].weight));
  }
  if (part->set_count > 0) {
    cc_placement blend;
    if (!blend_joints(gltf, part, index, &blend)) {
      return false;
    }
    vertex = cc_place(&blend, vertex);
  }
  return cc_level_add_vertex(mesh, vertex, gltf->error);
}

static bool reserve_serials(cc_gltf *gltf, size_t count) {
  size_t had = gltf->serial_capacity;
  uint32_t *serials = cc_grow(gltf->serials, &gltf->serial_capacity, count + 1, sizeof *serials, gltf->error);
  if (!serials) {
    return false;
  }
  memset(serials + had, 0, (gltf->serial_capacity - had) * sizeof *serials);
  gltf->serials = serials;
  return true;
}

/** Adds a vertex on its first use only: many primitives may each use a little of one large accessor. */
static bool read_corner(cc_gltf *gltf, const primitive *part, size_t corner, cc_level_mesh *mesh, size_t *index) {
  double number = (double)corner;
  if (part->indexed) {
    cc_accessor_read(&part->indices, corner, &number);
  }
  if (!is_index(number, part->positions.count)) {
    return cc_fail(gltf->error, "vertex index %.10g is out of range: there are %zu vertices", number,
                   part->positions.count);
  }
  *index = (size_t)number;
  if (gltf->serials[*index] >= part->first_serial) {
    return true;
  }
  gltf->serials[*index] = ++gltf->serial;
  return add_vertex(gltf, part, *index, mesh);
}

static size_t corner_of(size_t mode, size_t triangle, size_t corner) {
  if (mode == TRIANGLES) {
    return 3 * triangle + corner;
  }
  if (mode == FAN) {
    return corner == 0 ? 0 : triangle + corner;
  }
  return triangle + (triangle % 2 == 1 && corner > 0 ? 3 - corner : corner);
}

/** A face keeps its outer side where its joints mirror it. */
static bool add_triangle(cc_gltf *gltf, const primitive *part, size_t triangle, cc_level_mesh *mesh) {
  uint32_t vertices[3] = {0};
  size_t index = 0;
  for (size_t k = 0; k < 3; k++) {
    if (!read_corner(gltf, part, corner_of(part->mode, triangle, k), mesh, &index)) {
      return false;
    }
    vertices[k] = part->first_vertex + (gltf->serials[index] - part->first_serial);
  }
  cc_placement blend;
  bool mirrored = part->set_count > 0 && blend_joints(gltf, part, index, &blend) && cc_placement_mirrors(&blend);
  return cc_level_add_triangle(mesh, vertices[0], vertices[mirrored ? 2 : 1], vertices[mirrored ? 1 : 2], gltf->error);
}

static bool read_triangles(cc_gltf *gltf, const primitive *part, cc_level_mesh *mesh) {
  size_t corners = part->indexed ? part->indices.count : part->positions.count;
  uint64_t used = corners < part->positions.count ? corners : part->positions.count;
  size_t count = 0;
  bool ok = count_triangles(gltf, part->mode, corners, &count) && has_room(gltf, mesh, part->positions.count, count) &&
            cc_gltf_spend(gltf, used * (part->target_count + part->set_count * JOINTS_PER_SET)) &&
            reserve_serials(gltf, part->positions.count);
  for (size_t i = 0; ok && i < count; i++) {
    ok = add_triangle(gltf, part, i, mesh);
  }
  return ok;
}

/** A material that does not exist is none, as it has no bearing on the shape. */
static bool name_material(cc_gltf *gltf, const cc_json *entry, cc_level_mesh *mesh, size_t first_triangle) {
  const cc_json *materials = cc_json_get(gltf->root, "materials");
  double index = cc_json_number(cc_json_get(entry, "material"));
  const cc_json *material = is_index(index, cc_json_length(materials)) ? cc_json_at(materials, (size_t)index) : NULL;
  uint16_t place = CC_NO_MATERIAL;
  if (!cc_contents_add_material(gltf->contents, cc_json_text(cc_json_get(material, "name")), &place, gltf->error)) {
    return false;
  }
  cc_level_set_material(mesh, first_triangle, place);
  return true;
}

static bool read_primitive(cc_gltf *gltf, const cc_json *entry, const cc_gltf_pose *pose, cc_level_mesh *mesh) {
  size_t first_triangle = mesh->triangle_count;
  primitive part = {.entry = entry,
                    .pose = pose,
                    .mode = TRIANGLES,
                    .first_serial = gltf->serial + 1,
                    .first_vertex = (uint32_t)mesh->vertex_count};
  if (!cc_gltf_spend(gltf, STEPS_PER_PRIMITIVE) || !cc_gltf_size(gltf, entry, "mode", false, &part.mode) ||
      !cc_check_range("mode", (double)part.mode, 0, FAN, gltf->error)) {
    return false;
  }
  if (part.mode < TRIANGLES || !attribute_of(&part, "POSITION")) {
    return true;
  }
  bool ok = open_geometry(gltf, mesh, &part) && open_targets(gltf, &part) &&
            (!pose->joints || open_joint_sets(gltf, &part)) && read_triangles(gltf, &part, mesh) &&
            name_material(gltf, entry, mesh, first_triangle);
  cc_draco_free(part.draco);
  free(part.targets);
  free(part.sets);
  return ok;
}

bool cc_gltf_read_mesh(cc_gltf *gltf, const cc_json *entry, const cc_gltf_pose *pose, cc_level_mesh *mesh) {
  const cc_json *primitives = cc_json_get(entry, "primitives");
  for (size_t i = 0; i < cc_json_length(primitives); i++) {
    if (!read_primitive(gltf, cc_json_at(primitives, i), pose, mesh)) {
      return cc_gltf_blame(gltf, "primitives", i);
    }
  }
  return true;
}
