#include "world/design.h"

#include "world/definition.h"
#include "world/error.h"
#include "world/shared_shape.h"
#include "world/store.h"
#include "world/value.h"

#include <stdlib.h>
#include <string.h>

/* A design begins with its kind of shape and these, the commonest of which fit in one byte. */
enum {
  KIND = 7,
  SHARED = 1 << 3,
  MADE_UP_ID = 1 << 4,
  ADDED_IN_PLAY = 1 << 5,
  HAS_USER = 1 << 6,
  SCALED = 1 << 7,
  HAS_SURFACE = 1 << 8,
  HAS_VOLUME = 1 << 9,
  HAS_SURFACES = 1 << 10,
  MIRRORED = 1 << 11,
  ONLY_MOTION = 1 << 12,
  ALL_FLAGS = 2 * ONLY_MOTION - 1,
  NOT_HASHED = SHARED | MADE_UP_ID | ADDED_IN_PLAY | MIRRORED
};

uint32_t cc_outline_of(const cc_shape *shape) {
  const float outline[] = {(float)shape->kind, (float)(shape->high.x - shape->low.x),
                           (float)(shape->high.y - shape->low.y), (float)(shape->high.z - shape->low.z)};
  return (uint32_t)cc_hash_id((const char *)outline, sizeof outline);
}

cc_design cc_design_of(const cc_body *body) {
  const cc_recipe *recipe = &body->recipe;
  const cc_geometry *geometry = cc_shape_geometry(recipe->shape);
  const cc_body_def *given = geometry->given;
  cc_design design = {.def = cc_body_definition(body),
                      .digest = geometry->digest,
                      .outline = recipe->made_up_id ? cc_outline_of(&body->shape) : 0,
                      .shared = recipe->shared,
                      .made_up_id = recipe->made_up_id,
                      .added_in_play = recipe->added_in_play,
                      .mirrored = body->mirrored};
  const cc_body_def sizes = {
      .shape = given->shape, .size = given->size, .radius = given->radius, .height = given->height};
  cc_def_set_geometry(&design.def, &sizes);
  design.def.scale = recipe->scale;
  return design;
}

bool cc_design_matches(const cc_design *design, const cc_body *body) {
  cc_design own = cc_design_of(body);
  const cc_body_def *def = &design->def;
  own.def.group = def->group;
  own.def.mask = def->mask;
  own.def.enabled = def->enabled;
  own.def.surface = def->surface;
  own.def.volume = def->volume;
  return own.digest == design->digest && own.shared == design->shared &&
         cc_is_zero(cc_sub(own.def.scale, def->scale)) && cc_keys_equal(cc_behaviour_keys, &own.def, def) &&
         cc_traits_equal(cc_traits_of(&own.def), cc_traits_of(def));
}

/* LuaJIT cannot tell 3.0 from 3, so a hash does not either. */
static void pack_value(cc_packer *to, const cc_value *value, bool for_hash) {
  bool as_number = for_hash && value->kind == CC_VALUE_INTEGER;
  cc_value_kind kind = as_number ? CC_VALUE_NUMBER : value->kind;
  cc_pack_count(to, kind);
  if (kind == CC_VALUE_BOOLEAN) {
    cc_pack_count(to, value->boolean);
  } else if (kind == CC_VALUE_INTEGER) {
    cc_pack_integer(to, value->integer);
  } else if (kind == CC_VALUE_NUMBER) {
    cc_pack_number(to, value->number);
  } else if (kind == CC_VALUE_STRING) {
    cc_pack_text(to, value->text, value->length);
  } else {
    cc_pack_count(to, value->length);
    for (size_t i = 0; i < value->length; i++) {
      pack_value(to, &value->entries[i].key, for_hash);
      pack_value(to, &value->entries[i].value, for_hash);
    }
  }
}

static void pack_surface(cc_packer *to, const cc_surface *surface) {
  const cc_surface usual = cc_surface_defaults();
  cc_pack_keys(to, cc_surface_keys, surface, &usual);
}

/* With its zero, so that it can be used where it lies. */
static void pack_name(cc_packer *to, const char *name) {
  cc_pack_text(to, name, strlen(name) + 1);
}

static void pack_surfaces(cc_packer *to, const cc_body_def *def) {
  cc_pack_count(to, def->surface_count);
  for (size_t i = 0; i < def->surface_count; i++) {
    pack_name(to, def->surfaces[i].material);
    pack_surface(to, &def->surfaces[i].surface);
  }
}

static void pack_shape(cc_packer *to, const cc_design *design) {
  const cc_body_def *def = &design->def;
  if (cc_has_lists(def->shape)) {
    cc_pack_hash(to, design->digest, sizeof design->digest);
  } else {
    cc_pack_vector(to, cc_primitive_sizes(def));
  }
}

static unsigned flags_of(const cc_design *design) {
  const cc_body_def *def = &design->def;
  return (unsigned)def->shape | (design->shared ? SHARED : 0) | (design->made_up_id ? MADE_UP_ID : 0) |
         (design->added_in_play ? ADDED_IN_PLAY : 0) | (def->user ? HAS_USER : 0) |
         (cc_is_scaled(def->scale) ? SCALED : 0) | (def->surface ? HAS_SURFACE : 0) | (def->volume ? HAS_VOLUME : 0) |
         (def->surface_count > 0 ? HAS_SURFACES : 0) | (design->mirrored ? MIRRORED : 0) |
         (design->only_motion ? ONLY_MOTION : 0);
}

void cc_pack_design(cc_packer *to, const cc_design *design, bool for_hash) {
  const cc_body_def *def = &design->def;
  const cc_body_def usual = cc_body_defaults(def->shape);
  unsigned flags = flags_of(design) & ~(for_hash ? (unsigned)NOT_HASHED : 0);
  cc_pack_count(to, flags);
  cc_pack_keys(to, cc_behaviour_keys, def, &usual);
  pack_shape(to, design);
  if (flags & MADE_UP_ID) {
    cc_pack_hash(to, design->outline, sizeof design->outline);
  }
  if (flags & SCALED) {
    cc_pack_vector(to, def->scale);
  }
  if (flags & HAS_SURFACE) {
    pack_surface(to, def->surface);
  }
  if (flags & HAS_VOLUME) {
    const cc_volume no_volume = cc_volume_defaults();
    cc_pack_keys(to, cc_volume_keys, def->volume, &no_volume);
  }
  if (flags & HAS_SURFACES) {
    pack_surfaces(to, def);
  }
  if (flags & HAS_USER) {
    pack_value(to, def->user, for_hash);
  }
}

/* Reads a definition. What that points to lasts until `finish_reading`, and its names as long as the bytes. */
typedef struct reading {
  cc_unpacker from;
  union block *blocks;
  size_t user_entries;
  bool out_of_memory;
} reading;

/* It comes before the memory that it stands for. */
typedef union block {
  union block *next;
  max_align_t alignment;
} block;

/* Zeros; or NULL, and then the reading has failed. */
static void *borrow(reading *r, size_t count, size_t size) {
  block *made = r->from.failed ? NULL : calloc(1, sizeof *made + count * size);
  if (!made) {
    r->out_of_memory |= !r->from.failed;
    cc_unpack_expect(&r->from, false);
    return NULL;
  }
  made->next = r->blocks;
  r->blocks = made;
  return made + 1;
}

static bool check_read(reading *r, cc_error *error) {
  return cc_unpack_expect(&r->from, cc_unpack_left(&r->from) == 0) ||
         cc_fail(error, "%s", r->out_of_memory ? "out of memory for a definition" : "a definition is corrupt");
}

static void finish_reading(reading *r) {
  while (r->blocks) {
    block *next = r->blocks->next;
    free(r->blocks);
    r->blocks = next;
  }
}

static void unpack_value(reading *r, cc_value *value, int depth) {
  cc_unpacker *from = &r->from;
  value->kind = (cc_value_kind)cc_unpack_count(from, depth < CC_MAX_USER_DEPTH ? CC_VALUE_TABLE : CC_VALUE_STRING);
  if (value->kind == CC_VALUE_BOOLEAN) {
    value->boolean = cc_unpack_count(from, 1) == 1;
  } else if (value->kind == CC_VALUE_INTEGER) {
    value->integer = cc_unpack_integer(from);
  } else if (value->kind == CC_VALUE_NUMBER) {
    value->number = cc_unpack_number(from);
  } else if (value->kind == CC_VALUE_STRING) {
    cc_unpacker text = cc_unpack_text(from);
    value->text = (const char *)text.at;
    value->length = cc_unpack_left(&text);
  } else {
    value->length = cc_unpack_length(from, CC_MAX_USER_ENTRIES - r->user_entries);
    r->user_entries += value->length;
    cc_entry *entries = borrow(r, value->length, sizeof *entries);
    value->entries = entries;
    for (size_t i = 0; entries && i < value->length; i++) {
      unpack_value(r, &entries[i].key, depth + 1);
      unpack_value(r, &entries[i].value, depth + 1);
    }
  }
}

static const char *unpack_name(cc_unpacker *from) {
  cc_unpacker name = cc_unpack_text(from);
  return cc_unpack_expect(from, name.at < name.end && name.end[-1] == 0) ? (const char *)name.at : "";
}

static cc_surface unpack_surface(cc_unpacker *from) {
  cc_surface surface = cc_surface_defaults();
  cc_unpack_keys(from, cc_surface_keys, &surface);
  return surface;
}

static void unpack_surfaces(reading *r, cc_body_def *def) {
  def->surface_count = cc_unpack_length(&r->from, CC_MAX_MATERIALS);
  cc_material_surface *surfaces = borrow(r, def->surface_count, sizeof *surfaces);
  def->surfaces = surfaces;
  for (size_t i = 0; surfaces && i < def->surface_count; i++) {
    surfaces[i].material = unpack_name(&r->from);
    surfaces[i].surface = unpack_surface(&r->from);
  }
}

static void unpack_shape(cc_unpacker *from, cc_design *design) {
  cc_body_def *def = &design->def;
  if (cc_has_lists(def->shape)) {
    design->digest = cc_unpack_hash(from, sizeof design->digest);
  } else {
    def->size = cc_unpack_vector(from);
    def->radius = def->size.x;
    def->height = def->size.y;
    design->digest = cc_primitive_digest(def);
  }
}

/* The parts of a design that its definition points to, while it is read. */
typedef struct traits_read {
  cc_surface surface;
  cc_volume volume;
  cc_value user;
} traits_read;

static void unpack_traits(reading *r, uint64_t flags, cc_body_def *def, traits_read *traits) {
  if (flags & HAS_SURFACE) {
    traits->surface = unpack_surface(&r->from);
    def->surface = &traits->surface;
  }
  if (flags & HAS_VOLUME) {
    traits->volume = cc_volume_defaults();
    cc_unpack_keys(&r->from, cc_volume_keys, &traits->volume);
    def->volume = &traits->volume;
  }
  if (flags & HAS_SURFACES) {
    unpack_surfaces(r, def);
  }
  if (flags & HAS_USER) {
    unpack_value(r, &traits->user, 0);
    def->user = &traits->user;
  }
}

bool cc_unpack_design(cc_unpacker from, cc_design *design, cc_error *error) {
  reading r = {.from = from};
  uint64_t flags = cc_unpack_count(&r.from, ALL_FLAGS);
  *design = (cc_design){.def = cc_body_defaults((cc_shape_kind)(flags & KIND)),
                        .shared = flags & SHARED,
                        .made_up_id = flags & MADE_UP_ID,
                        .added_in_play = flags & ADDED_IN_PLAY,
                        .mirrored = flags & MIRRORED,
                        .only_motion = flags & ONLY_MOTION};
  cc_body_def *def = &design->def;
  cc_unpack_keys(&r.from, cc_behaviour_keys, def);
  unpack_shape(&r.from, design);
  design->outline = design->made_up_id ? (uint32_t)cc_unpack_hash(&r.from, sizeof design->outline) : 0;
  cc_vec3 scale = flags & SCALED && cc_unpack_expect(&r.from, design->shared) ? cc_unpack_vector(&r.from) : def->scale;
  traits_read parts = {0};
  unpack_traits(&r, flags, def, &parts);
  cc_traits traits = {0};
  /* An instance's scale is checked against its shape, once that is known. */
  bool valid = check_read(&r, error) && cc_check_def(def, error) && cc_traits_copy(&traits, cc_traits_of(def), error);
  def->scale = scale;
  cc_def_set_traits(def, traits);
  finish_reading(&r);
  return valid;
}

void cc_design_free(cc_design *design) {
  cc_traits_free(cc_traits_of(&design->def));
}

size_t cc_geometry_size(const cc_body_def *given) {
  return 3 * given->vertex_count + (given->materials ? 4 : 3) * given->triangle_count + given->height_count;
}

static void pack_numbers(cc_packer *to, const double *numbers, size_t count) {
  cc_pack_count(to, count);
  for (size_t i = 0; i < count; i++) {
    cc_pack_number(to, numbers[i]);
  }
}

static void pack_vertices(cc_packer *to, const cc_body_def *given) {
  cc_pack_count(to, 3 * given->vertex_count);
  for (size_t i = 0; i < given->vertex_count; i++) {
    cc_vec3 vertex = cc_def_vertex(given, i);
    cc_pack_number(to, vertex.x);
    cc_pack_number(to, vertex.y);
    cc_pack_number(to, vertex.z);
  }
}

static void pack_triangles(cc_packer *to, const cc_body_def *given) {
  cc_pack_count(to, given->triangle_count);
  for (size_t i = 0; i < 3 * given->triangle_count; i++) {
    cc_pack_count(to, cc_def_index(given, i));
  }
  cc_pack_count(to, given->material_count);
  for (size_t i = 0; i < given->material_count; i++) {
    pack_name(to, given->material_names[i]);
  }
  for (size_t i = 0; given->material_count > 0 && i < given->triangle_count; i++) {
    cc_pack_count(to, given->materials[i]);
  }
}

void cc_pack_geometry(cc_packer *to, const cc_body_def *given) {
  cc_pack_count(to, given->shape);
  if (given->shape == CC_SHAPE_HEIGHTFIELD) {
    pack_numbers(to, given->heights, given->height_count);
    cc_pack_count(to, given->columns);
    cc_pack_number(to, given->cell_size);
    return;
  }
  pack_vertices(to, given);
  if (given->shape == CC_SHAPE_MESH) {
    pack_triangles(to, given);
    cc_pack_vector(to, given->scale);
    pack_surfaces(to, given);
  }
}

static const double *unpack_numbers(reading *r, size_t *count) {
  *count = cc_unpack_length(&r->from, (size_t)3 * CC_MAX_VERTICES);
  double *numbers = borrow(r, *count, sizeof *numbers);
  for (size_t i = 0; numbers && i < *count; i++) {
    numbers[i] = cc_unpack_number(&r->from);
  }
  return numbers;
}

static void unpack_materials(reading *r, cc_body_def *def) {
  def->material_count = cc_unpack_length(&r->from, CC_MAX_MATERIALS);
  if (def->material_count == 0) {
    return;
  }
  const char **names = (const char **)borrow(r, def->material_count, sizeof *names);
  for (size_t i = 0; names && i < def->material_count; i++) {
    names[i] = unpack_name(&r->from);
  }
  uint16_t *materials = borrow(r, def->triangle_count, sizeof *materials);
  for (size_t i = 0; materials && i < def->triangle_count; i++) {
    materials[i] = (uint16_t)cc_unpack_count(&r->from, UINT16_MAX);
  }
  def->material_names = names;
  def->materials = materials;
}

static void unpack_mesh(reading *r, cc_body_def *def) {
  def->triangle_count = cc_unpack_length(&r->from, CC_MAX_TRIANGLES);
  uint32_t *indices = borrow(r, 3 * def->triangle_count, sizeof *indices);
  for (size_t i = 0; indices && i < 3 * def->triangle_count; i++) {
    indices[i] = (uint32_t)cc_unpack_count(&r->from, UINT32_MAX);
  }
  def->indices = indices;
  unpack_materials(r, def);
  def->scale = cc_unpack_vector(&r->from);
  unpack_surfaces(r, def);
}

cc_shared_shape *cc_unpack_geometry(cc_unpacker from, cc_error *error) {
  reading r = {.from = from};
  cc_body_def def = cc_body_defaults((cc_shape_kind)cc_unpack_count(&r.from, CC_SHAPE_HEIGHTFIELD));
  if (def.shape == CC_SHAPE_HEIGHTFIELD) {
    def.heights = unpack_numbers(&r, &def.height_count);
    def.columns = (size_t)cc_unpack_count(&r.from, CC_MAX_VERTICES);
    def.cell_size = cc_unpack_number(&r.from);
  } else {
    def.vertices = unpack_numbers(&r, &def.vertex_count);
    def.vertex_count /= 3;
  }
  if (def.shape == CC_SHAPE_MESH) {
    unpack_mesh(&r, &def);
  }
  cc_shared_shape *shape = check_read(&r, error) ? cc_shape_new(&def, error) : NULL;
  finish_reading(&r);
  return shape;
}
