/* Turning the nodes of a file into the bodies and markers of a level. */
#include "levels/extras.h"
#include "levels/level.h"
#include "levels/load.h"
#include "levels/node_names.h"
#include "levels/node_pose.h"
#include "levels/node_shapes.h"
#include "world/definition.h"
#include "world/pose.h"
#include "world/value.h"

#include <stdlib.h>
#include <string.h>

/* No part of a placement may be larger, so that the products of its parts stay finite. */
static const double LARGEST_PLACEMENT = 1e50;

typedef struct reading {
  const cc_level_options *options;
  cc_traits traits; /* The surfaces of the options. */
  cc_level *level;
  cc_contents contents;
  cc_distinct_meshes distinct;
  uint32_t *numbers;     /* See `cc_number_namesakes`. */
  cc_placement to_world; /* From the file's axes and units. */
  cc_placement to_file;  /* From +Y up to the file's axes. */
  cc_level_mesh baked;   /* Only its counts: of all the copies that nodes have needed. */
  size_t one_way_triangles;
} reading;

/* A node on its way to being a body. */
typedef struct draft {
  const cc_file_node *node;
  cc_body_def def;
  cc_extras extras;
  cc_distinct_mesh *source; /* One that the nodes share, or `own`. */
  cc_distinct_mesh own;
  cc_level_mesh own_mesh;
  cc_level_mesh relabelled; /* It owns nothing. */
} draft;

/* With `up`, the node's own axes turn as the file's do, so that a node that the file does not turn stands upright. */
static bool place(const reading *r, const cc_file_node *node, cc_placement *placement, cc_error *error) {
  cc_placement in_file = cc_compose_placements(&node->placement, &r->to_file);
  *placement = cc_compose_placements(&r->to_world, &in_file);
  return cc_check_vector("position", placement->origin, LARGEST_PLACEMENT, error) &&
         cc_check_vector("scale", placement->basis.x, LARGEST_PLACEMENT, error) &&
         cc_check_vector("scale", placement->basis.y, LARGEST_PLACEMENT, error) &&
         cc_check_vector("scale", placement->basis.z, LARGEST_PLACEMENT, error);
}

static bool is_within_world(cc_vec3 reach) {
  return cc_max(reach.x, cc_max(reach.y, reach.z)) <= CC_MAX_COORDINATE;
}

/* Whether the mesh is within the limits at each step from its own frame to the world's. */
static bool fits(const cc_distinct_mesh *source, const cc_node_pose *pose, const cc_placement *placement) {
  return is_within_world(cc_rotate_extents(&pose->rest, source->reach)) &&
         is_within_world(cc_add(cc_abs(pose->position), cc_rotate_extents(&placement->basis, source->reach)));
}

static bool bake(reading *r, draft *d, const cc_placement *placement, cc_error *error) {
  const cc_level_mesh *mesh = d->source->mesh;
  if (!cc_level_has_room(&r->baked, mesh->vertex_count, mesh->triangle_count, error) ||
      !cc_level_add_copy(&d->own_mesh, mesh, placement, error)) {
    return false;
  }
  r->baked.vertex_count += mesh->vertex_count;
  r->baked.triangle_count += mesh->triangle_count;
  d->own = cc_distinct_mesh_of_copy(d->source, &d->own_mesh);
  d->source = &d->own;
  return true;
}

/* Gives the body as much of the placement as a body can take. The rest goes into a copy of the mesh. */
static bool pose_body(reading *r, draft *d, const cc_placement *placement, cc_error *error) {
  cc_node_pose pose = cc_split_placement(placement);
  if (!fits(d->source, &pose, placement)) {
    return bake(r, d, placement, error);
  }
  d->def.position = pose.position;
  d->def.rotation = pose.rotation;
  return (is_within_world(d->source->reach) && cc_pose_is_scaled(&pose, &d->def.scale)) ||
         bake(r, d, &(cc_placement){pose.rest, {0, 0, 0}}, error);
}

static cc_node_verdict ask_editor(const reading *r, draft *d, cc_error *error) {
  const cc_distinct_mesh *source = d->source;
  cc_level_node node = {d->node->name, d->node->extras, source->materials, source->material_count,
                        source->mesh->triangle_count};
  return r->options->body ? r->options->body(r->options->context, &node, &d->def, error) : CC_NODE_KEEP;
}

/* Gives the node's triangles the editor's materials. */
static void relabel(draft *d) {
  d->relabelled = *d->source->mesh;
  d->relabelled.materials = (uint16_t *)d->def.materials;
  d->own = (cc_distinct_mesh){.mesh = &d->relabelled,
                              .materials = (const char **)d->def.material_names,
                              .material_count = d->def.material_count};
  d->source = &d->own;
}

/* A one-way body finds the outside of each of its triangles as it is added, so its instances do not come free. */
static bool count_one_way(reading *r, const draft *d, cc_error *error) {
  r->one_way_triangles += d->def.one_way ? d->source->mesh->triangle_count : 0;
  return r->one_way_triangles <= CC_MAX_TRIANGLES ||
         cc_fail(error, "oneWay: more than the limit of %d triangles in one-way bodies", CC_MAX_TRIANGLES);
}

/* Fills in the node's own shape, unless the editor has given another. Each mesh has a slot for each of its two. */
static bool give_shape(reading *r, draft *d, size_t *slot, cc_error *error) {
  cc_body_def *def = &d->def;
  *slot = CC_NO_SLOT;
  if (def->shared) {
    return cc_shape_wait(def->shared, error);
  }
  if (def->vertices || (def->shape != CC_SHAPE_MESH && def->shape != CC_SHAPE_HULL)) {
    return true;
  }
  bool convex = def->shape == CC_SHAPE_HULL || def->motion == CC_MOTION_DYNAMIC;
  if (def->materials && def->material_names) {
    relabel(d);
  }
  if (d->source != &d->own) {
    *slot = 2 * (size_t)(d->source - r->distinct.items) + convex;
  }
  if (!convex) {
    return count_one_way(r, d, error) && cc_distinct_mesh_give_mesh(d->source, r->traits, def, error);
  }
  const char *key = def->shape == CC_SHAPE_HULL ? "shape" : "motion";
  return cc_distinct_mesh_give_hull(d->source, r->traits, def, error) ||
         cc_blame(error, "%s: it needs the convex hull of the node's mesh: ", key);
}

static bool keep_body(reading *r, draft *d, cc_error *error) {
  cc_level *level = r->level;
  cc_level_body entry = {0};
  if (level->body_count == CC_MAX_BODIES) {
    return cc_fail(error, "more than the limit of %d bodies", CC_MAX_BODIES);
  }
  if (!d->def.id) {
    return cc_fail(error, "id: expected one for each body of a level, got none");
  }
  cc_level_body *bodies = cc_grow(level->bodies, &level->body_capacity, level->body_count + 1, sizeof entry, error);
  if (!bodies) {
    return false;
  }
  level->bodies = bodies;
  if (!give_shape(r, d, &entry.slot, error) || !cc_check_def(&d->def, error)) {
    return false;
  }
  entry.def = cc_def_copy(&d->def, error);
  if (entry.def) {
    bodies[level->body_count++] = entry;
  }
  return entry.def != NULL;
}

static bool finish_draft(reading *r, draft *d, cc_error *error) {
  cc_placement placement;
  if (!cc_extras_apply(d->node->extras, &d->def, &d->extras, error)) {
    return false;
  }
  if (d->extras.left_out) {
    return true;
  }
  if (!place(r, d->node, &placement, error) || !pose_body(r, d, &placement, error)) {
    return false;
  }
  cc_node_verdict verdict = d->source->has_area ? ask_editor(r, d, error) : CC_NODE_LEAVE_OUT;
  return verdict == CC_NODE_LEAVE_OUT || (verdict == CC_NODE_KEEP && keep_body(r, d, error));
}

static bool read_body(reading *r, const cc_file_node *node, uint32_t number, cc_error *error) {
  char *id = cc_node_name(node, r->options->prefix ? r->options->prefix : "", number, error);
  if (!id) {
    return false;
  }
  cc_fit_id(id);
  draft d = {.node = node,
             .def = cc_body_defaults(CC_SHAPE_MESH),
             .source = &r->distinct.items[r->distinct.places[node->mesh]]};
  d.def.id = id;
  bool ok = finish_draft(r, &d, error) || cc_blame_node(id, error);
  cc_distinct_mesh_release_shapes(&d.own);
  cc_level_mesh_free(&d.own_mesh);
  cc_extras_free(&d.extras);
  free(id);
  return ok;
}

static bool read_marker(const reading *r, const cc_file_node *node, uint32_t number, cc_error *error) {
  cc_level *level = r->level;
  cc_marker *markers =
      cc_grow(level->markers, &level->marker_capacity, level->marker_count + 1, sizeof *markers, error);
  if (!markers) {
    return false;
  }
  level->markers = markers;
  cc_marker *marker = &markers[level->marker_count++];
  *marker = (cc_marker){.name = cc_node_name(node, "", number, error)};
  cc_placement placement;
  if (!marker->name) {
    return false;
  }
  if (!place(r, node, &placement, error)) {
    return cc_blame_node(marker->name, error);
  }
  cc_node_pose pose = cc_split_placement(&placement);
  marker->position = pose.position;
  marker->rotation = pose.rotation;
  marker->yaw = cc_yaw_of(pose.rotation);
  marker->user = node->extras ? cc_value_copy(node->extras, error) : NULL;
  return marker->user || !node->extras;
}

static int compare_bodies(const void *a, const void *b) {
  return strcmp(((const cc_level_body *)a)->def->id, ((const cc_level_body *)b)->def->id);
}

static int compare_markers(const void *a, const void *b) {
  return strcmp(((const cc_marker *)a)->name, ((const cc_marker *)b)->name);
}

/* Only an editor can have given two bodies one id. */
static bool sort(cc_level *level, cc_error *error) {
  if (level->marker_count > 0) {
    qsort(level->markers, level->marker_count, sizeof *level->markers, compare_markers);
  }
  if (level->body_count > 0) {
    qsort(level->bodies, level->body_count, sizeof *level->bodies, compare_bodies);
  }
  for (size_t i = 1; i < level->body_count; i++) {
    if (compare_bodies(&level->bodies[i - 1], &level->bodies[i]) == 0) {
      return cc_fail(error, "id: duplicate id \"%s\": two nodes were given it", level->bodies[i].def->id);
    }
  }
  return true;
}

/* A file with neither a face nor a named marker is a failed export, not an empty level. */
static bool check_not_empty(const cc_contents *contents, cc_error *error) {
  for (size_t i = 0; i < contents->node_count; i++) {
    const cc_file_node *node = &contents->nodes[i];
    if (node->mesh == CC_NO_MESH ? node->name != NULL : contents->meshes[node->mesh].triangle_count > 0) {
      return true;
    }
  }
  return cc_fail(error, "the file has no faces");
}

static bool read_nodes(reading *r, const cc_level_file *file, cc_error *error) {
  cc_placement upright = cc_file_placement(1, file->z_up);
  r->contents.source.reader = file->reader;
  if (!cc_contents_read(file->path, file->data, file->size, &r->contents, error) ||
      !cc_check_materials_kept(&r->contents, error) || !check_not_empty(&r->contents, error) ||
      !cc_distinct_meshes_gather(&r->contents, &upright, &r->distinct, error)) {
    return false;
  }
  r->level->slot_count = 2 * r->distinct.count;
  r->numbers = cc_number_namesakes(&r->contents, error);
  bool ok = r->numbers != NULL;
  for (size_t i = 0; ok && i < r->contents.node_count; i++) {
    const cc_file_node *node = &r->contents.nodes[i];
    ok = node->mesh == CC_NO_MESH ? read_marker(r, node, r->numbers[i], error)
                                  : read_body(r, node, r->numbers[i], error);
  }
  return ok && sort(r->level, error);
}

static bool take_options(reading *r, bool z_up, cc_error *error) {
  const cc_level_options *options = r->options;
  cc_body_state state = {0};
  if (!cc_check_level_scale(options->scale, error) ||
      !cc_check_pose(options->position, options->rotation, &state, error) ||
      !cc_traits_copy(&r->traits, (cc_traits){.surfaces = options->surfaces, .surface_count = options->surface_count},
                      error)) {
    return false;
  }
  cc_placement placed = {cc_basis_of(state.rotation), state.position};
  cc_placement scaled = cc_file_placement(options->scale, z_up);
  r->to_world = cc_compose_placements(&placed, &scaled);
  cc_basis turn = cc_file_placement(1, z_up).basis;
  r->to_file.basis = (cc_basis){cc_unrotate(&turn, cc_vec(1, 0, 0)), cc_unrotate(&turn, cc_vec(0, 1, 0)),
                                cc_unrotate(&turn, cc_vec(0, 0, 1))};
  r->contents.wants_extras = true;
  r->contents.on_file = options->on_file;
  r->contents.context = options->context;
  return true;
}

cc_level_options cc_level_defaults(void) {
  return (cc_level_options){.scale = 1, .rotation = {0, 0, 0, 1}};
}

cc_level *cc_level_read(const cc_level_file *file, const cc_level_options *options, cc_error *error) {
  cc_error unwanted = {{0}};
  error = error ? error : &unwanted; /* An editor may count on one. */
  cc_level_options defaults = cc_level_defaults();
  reading r = {.options = options ? options : &defaults};
  if (!cc_check_level_file(file, error) || !take_options(&r, file->z_up, error)) {
    return NULL;
  }
  size_t path_size = strlen(file->path) + 1;
  r.level = calloc(1, sizeof *r.level + path_size);
  bool ok = r.level ? read_nodes(&r, file, error) : cc_fail(error, "out of memory");
  cc_traits_free(r.traits);
  free(r.numbers);
  cc_distinct_meshes_free(&r.distinct);
  cc_contents_free(&r.contents);
  if (!ok) {
    cc_level_release(r.level);
    cc_blame_file(file->path, error);
    return NULL;
  }
  memcpy(r.level->path, file->path, path_size);
  return r.level;
}
