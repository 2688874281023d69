#include "world/snapshot.h"

#include "world/error.h"
#include "world/pose.h"
#include "world/shared_shape.h"
#include "world/store.h"

#include <stdlib.h>
#include <string.h>

/* The parts of a state that differ from another. */
enum { POSITION = 1, ROTATION = 2, LINEAR = 4, ANGULAR = 8, ALL_PARTS = 15 };

/* What a body has, beside its drive in the two lowest bits. */
enum { DRIVE = 3, HAS_START = 4, HAS_MEMORY = 8, HAS_FIRST_PLACE = 16, ALL_FLAGS = 31 };

/* Beyond this, a count of made-up ids can only be forged. */
static const uint64_t MOST_MADE_UP_IDS = (uint64_t)1 << 53;

static const cc_body_state AT_THE_ORIGIN = {.rotation = {0, 0, 0, 1}};

/* A slot of a hash table. */
struct cc_written_design {
  size_t number;       /* From 1. An empty slot has 0. */
  size_t offset, size; /* In the output. */
};

/* Unlike `==`, it tells 0 from -0. */
static bool differ(const void *a, const void *b, size_t size) {
  return memcmp(a, b, size) != 0;
}

static unsigned parts_that_differ(const cc_body_state *a, const cc_body_state *b) {
  return (differ(&a->position, &b->position, sizeof a->position) ? POSITION : 0U) |
         (differ(&a->rotation, &b->rotation, sizeof a->rotation) ? ROTATION : 0U) |
         (differ(&a->linear, &b->linear, sizeof a->linear) ? LINEAR : 0U) |
         (differ(&a->angular, &b->angular, sizeof a->angular) ? ANGULAR : 0U);
}

static void pack_state(cc_packer *to, const cc_body_state *state, const cc_body_state *base) {
  unsigned parts = parts_that_differ(state, base);
  cc_pack_count(to, parts);
  if (parts & POSITION) {
    cc_pack_vector(to, state->position);
  }
  if (parts & ROTATION) {
    cc_pack_vector(to, cc_vec(state->rotation.x, state->rotation.y, state->rotation.z));
    cc_pack_number(to, state->rotation.w);
  }
  if (parts & LINEAR) {
    cc_pack_vector(to, state->linear);
  }
  if (parts & ANGULAR) {
    cc_pack_vector(to, state->angular);
  }
}

static cc_body_state unpack_state(cc_unpacker *from, cc_body_state state) {
  uint64_t parts = cc_unpack_count(from, ALL_PARTS);
  state.position = parts & POSITION ? cc_unpack_vector(from) : state.position;
  if (parts & ROTATION) {
    cc_vec3 axis = cc_unpack_vector(from);
    state.rotation = (cc_quat){axis.x, axis.y, axis.z, cc_unpack_number(from)};
  }
  state.linear = parts & LINEAR ? cc_unpack_vector(from) : state.linear;
  state.angular = parts & ANGULAR ? cc_unpack_vector(from) : state.angular;
  return state;
}

/* Lua 5.4 has 0 where LuaJIT has -0, as for `-x` of a whole 0, so a hash does not tell them apart. */
static cc_body_state with_unsigned_zeros(cc_body_state state) {
  const cc_vec3 zero = {0, 0, 0};
  cc_quat q = state.rotation;
  return (cc_body_state){cc_add(state.position, zero),
                         {q.x + 0.0, q.y + 0.0, q.z + 0.0, q.w + 0.0},
                         cc_add(state.linear, zero),
                         cc_add(state.angular, zero)};
}

void cc_snapshot_begin(cc_snapshot_writer *writer, size_t body_count, const uint64_t *made_up_ids) {
  writer->out.unsigned_zeros = writer->design.unsigned_zeros = writer->use == CC_FOR_HASH;
  writer->design_capacity = 2 * body_count + 1;
  writer->designs = calloc(writer->design_capacity, sizeof *writer->designs);
  writer->out.failed = !writer->designs;
  cc_pack_count(&writer->out, made_up_ids ? *made_up_ids + 1 : 0);
  cc_pack_count(&writer->out, body_count);
}

static void write_id(cc_snapshot_writer *writer, const char *id) {
  size_t same = 0;
  while (id[same] && id[same] == writer->last_id[same]) {
    same++;
  }
  size_t rest = strlen(id + same);
  cc_pack_count(&writer->out, same);
  cc_pack_text(&writer->out, id + same, rest);
  memcpy(writer->last_id + same, id + same, rest + 1);
}

static void write_design(cc_snapshot_writer *writer, const cc_design *design) {
  cc_packer *out = &writer->out;
  cc_packer *packed = &writer->design;
  packed->size = 0;
  cc_pack_design(packed, design, writer->use == CC_FOR_HASH);
  out->failed |= packed->failed;
  if (out->failed) {
    return;
  }
  size_t place = (size_t)(cc_hash_id((const char *)packed->bytes, packed->size) % writer->design_capacity);
  struct cc_written_design *slot = &writer->designs[place];
  while (slot->number && (slot->size != packed->size || differ(out->bytes + slot->offset, packed->bytes, slot->size))) {
    place = (place + 1) % writer->design_capacity;
    slot = &writer->designs[place];
  }
  cc_pack_count(out, slot->number);
  if (!slot->number) {
    cc_pack_text(out, packed->bytes, packed->size);
    *slot = (struct cc_written_design){++writer->design_count, out->size - packed->size, packed->size};
  }
}

void cc_snapshot_write(cc_snapshot_writer *writer, const cc_body_record *record, const cc_engine_memory *memory) {
  cc_packer *to = &writer->out;
  const cc_saved_body *saved = &record->saved;
  bool for_hash = writer->use == CC_FOR_HASH;
  bool has_moved = record->design->made_up_id && record->first_place != cc_hash_place(saved->now.position);
  unsigned flags = (unsigned)saved->drive | (cc_states_differ(&saved->start, &saved->now) ? HAS_START : 0U) |
                   (memory->count > 0 ? HAS_MEMORY : 0U) | (has_moved && !for_hash ? HAS_FIRST_PLACE : 0U);
  write_id(writer, record->id);
  write_design(writer, record->design);
  cc_pack_count(to, flags);
  cc_body_state given = saved->now;
  given.rotation = for_hash ? given.rotation : record->given_rotation;
  pack_state(to, &given, &AT_THE_ORIGIN);
  if (flags & HAS_START) {
    pack_state(to, &saved->start, &saved->now);
  }
  if (saved->drive == CC_DRIVE_TARGET) {
    cc_body_state here = {.position = saved->now.position, .rotation = saved->now.rotation};
    pack_state(to, &saved->course, &here);
  }
  if (flags & HAS_FIRST_PLACE) {
    cc_pack_hash(to, record->first_place, sizeof record->first_place);
  }
  if (flags & HAS_MEMORY) {
    cc_pack_count(to, memory->count);
    for (size_t i = 0; i < memory->count; i++) {
      cc_pack_number(to, memory->numbers[i]);
    }
  }
}

static void write_body(cc_snapshot_writer *writer, const cc_world *world, const cc_body *body) {
  cc_design design = cc_design_of(body);
  cc_quat unit = cc_quat_unit(body->recipe.rotation);
  cc_body_record record = {.id = body->id,
                           .design = &design,
                           .saved = cc_body_save(body),
                           .given_rotation =
                               differ(&unit, &body->rotation, sizeof unit) ? body->rotation : body->recipe.rotation,
                           .first_place = body->recipe.first_place};
  if (writer->use == CC_FOR_HASH) {
    record.saved.now = with_unsigned_zeros(record.saved.now);
    record.saved.start = with_unsigned_zeros(record.saved.start);
    record.saved.course = with_unsigned_zeros(record.saved.course);
  }
  cc_engine_memory memory;
  cc_world_save_memory(world, body, &memory);
  cc_snapshot_write(writer, &record, &memory);
}

static const cc_geometry *geometry_of(const cc_body *body) {
  return cc_shape_geometry(body->recipe.shape);
}

/* No shape has fewer than four numbers. */
enum { MOST_CARRIED_SHAPES = (CC_MOST_CARRIED_OF_LEVEL + CC_MOST_CARRIED_OF_PLAY) / 4 };

/* Shapes to carry, within a limit. */
typedef struct cargo {
  const cc_geometry *shapes[MOST_CARRIED_SHAPES];
  size_t count, room;
} cargo;

static bool holds(const cargo *held, const cc_geometry *geometry) {
  for (size_t i = 0; i < held->count; i++) {
    if (held->shapes[i]->digest == geometry->digest) {
      return true;
    }
  }
  return false;
}

/* Returns whether all of that origin fitted, but for those that never could. */
static bool load_cargo(cargo *held, size_t room, const cc_body **bodies, size_t count, bool added_in_play) {
  bool all_fitted = true;
  held->room = room;
  for (size_t i = 0; i < count; i++) {
    const cc_geometry *geometry = geometry_of(bodies[i]);
    size_t size = cc_geometry_size(geometry->given);
    if (size == 0 || size > room || bodies[i]->recipe.added_in_play != added_in_play || holds(held, geometry)) {
      continue;
    }
    all_fitted = all_fitted && size <= held->room;
    if (size <= held->room) {
      CC_ASSERT(held->count < MOST_CARRIED_SHAPES);
      held->shapes[held->count++] = geometry;
      held->room -= size;
    }
  }
  return all_fitted;
}

static void write_geometry(cc_snapshot_writer *writer, const cc_body **bodies, size_t count) {
  cargo held;
  held.count = 0;
  if (!load_cargo(&held, CC_MOST_CARRIED_OF_LEVEL, bodies, count, false)) {
    held.count = 0;
  }
  (void)load_cargo(&held, CC_MOST_CARRIED_OF_PLAY, bodies, count, true);
  for (size_t i = 0; i < held.count; i++) {
    writer->design.size = 0;
    cc_pack_geometry(&writer->design, held.shapes[i]->given);
    writer->out.failed |= writer->design.failed;
    cc_pack_hash(&writer->out, held.shapes[i]->digest, sizeof held.shapes[i]->digest);
    cc_pack_text(&writer->out, writer->design.bytes, writer->design.size);
  }
}

static int compare_bodies(const void *a, const void *b) {
  return strcmp((*(const cc_body *const *)a)->id, (*(const cc_body *const *)b)->id);
}

void cc_snapshot_write_world(cc_snapshot_writer *writer, const cc_world *world) {
  size_t most = cc_world_changeable_count(world);
  const cc_body **bodies = (const cc_body **)malloc((most + 1) * sizeof(cc_body *));
  if (!bodies) {
    writer->out.failed = true;
    return;
  }
  size_t count = 0;
  for (size_t i = 0; i < most; i++) {
    bodies[count] = cc_world_changeable_at(world, i);
    count += bodies[count]->rollback || writer->use == CC_FOR_RECORDING;
  }
  qsort((void *)bodies, count, sizeof(cc_body *), compare_bodies);
  cc_snapshot_begin(writer, count, writer->use == CC_FOR_HASH ? NULL : &world->last_made_up_id);
  for (size_t i = 0; i < count; i++) {
    write_body(writer, world, bodies[i]);
  }
  if (writer->use != CC_FOR_HASH) {
    write_geometry(writer, bodies, count);
  }
  free((void *)bodies);
}

void cc_snapshot_writer_free(cc_snapshot_writer *writer) {
  free(writer->out.bytes);
  free(writer->design.bytes);
  free(writer->designs);
}

static bool refuse_corrupt(cc_error *error) {
  return cc_fail(error, ": they are corrupt");
}

static bool lack_memory(cc_error *error) {
  return cc_fail(error, ": out of memory");
}

void cc_unpack_memory(cc_unpacker *from, cc_engine_memory *memory) {
  memory->count = cc_unpack_length(from, CC_MAX_ENGINE_MEMORY);
  for (size_t i = 0; i < memory->count; i++) {
    memory->numbers[i] = cc_unpack_number(from);
  }
}

/* Turns the last id into the next, which must come after it. */
static bool read_id(cc_unpacker *from, char id[CC_MAX_ID_LENGTH + 1]) {
  size_t same = (size_t)cc_unpack_count(from, strlen(id));
  cc_unpacker rest = cc_unpack_text(from);
  size_t size = cc_unpack_left(&rest);
  if (!cc_unpack_expect(from, size > 0 && size <= CC_MAX_ID_LENGTH - same && rest.at[0] > (unsigned char)id[same] &&
                                  !memchr(rest.at, 0, size))) {
    return false;
  }
  memcpy(id + same, rest.at, size);
  id[same + size] = '\0';
  return true;
}

static bool read_design(cc_snapshot *snapshot, cc_unpacker *from, cc_body_record *record, cc_error *error) {
  size_t number = (size_t)cc_unpack_count(from, snapshot->design_count);
  if (number == 0) {
    if (!cc_unpack_design(cc_unpack_text(from), &snapshot->designs[snapshot->design_count], error)) {
      return false;
    }
    number = ++snapshot->design_count;
  }
  record->design = &snapshot->designs[number - 1];
  return true;
}

static bool read_movement(cc_unpacker *from, cc_body_record *record, cc_error *error) {
  cc_saved_body *saved = &record->saved;
  uint64_t flags = cc_unpack_count(from, ALL_FLAGS);
  saved->drive = (int)(flags & DRIVE);
  saved->now = unpack_state(from, AT_THE_ORIGIN);
  record->given_rotation = saved->now.rotation;
  if (!cc_check_pose(saved->now.position, record->given_rotation, &saved->now, error)) {
    return false;
  }
  saved->start = flags & HAS_START ? unpack_state(from, saved->now) : saved->now;
  cc_body_state here = {.position = saved->now.position, .rotation = saved->now.rotation};
  saved->course = saved->drive == CC_DRIVE_TARGET ? unpack_state(from, here) : AT_THE_ORIGIN;
  record->first_place = flags & HAS_FIRST_PLACE ? (uint32_t)cc_unpack_hash(from, sizeof record->first_place)
                                                : cc_hash_place(saved->now.position);
  cc_engine_memory memory;
  memory.count = 0;
  record->memory.at = from->at;
  if (flags & HAS_MEMORY) {
    cc_unpack_memory(from, &memory);
  }
  record->memory.end = from->at;
  return cc_check_saved(saved, record->design->def.motion == CC_MOTION_KINEMATIC, error) &&
         cc_check_memory(&memory, error);
}

static bool read_records(cc_snapshot *snapshot, cc_unpacker *from, cc_error *error) {
  char id[CC_MAX_ID_LENGTH + 1] = "";
  for (size_t i = 0; i < snapshot->record_count; i++) {
    cc_body_record *record = &snapshot->records[i];
    *record = (cc_body_record){0};
    if (!read_id(from, id)) {
      return refuse_corrupt(error);
    }
    cc_error cause;
    if (!read_design(snapshot, from, record, &cause) || !read_movement(from, record, &cause)) {
      return cc_fail(error, ".%.60s: %s", id, cause.message);
    }
    cc_pack_bytes(&snapshot->ids, id, strlen(id) + 1);
  }
  if (snapshot->ids.failed) {
    return lack_memory(error);
  }
  const char *next = (const char *)snapshot->ids.bytes;
  for (size_t i = 0; i < snapshot->record_count; i++) {
    snapshot->records[i].id = next;
    next += strlen(next) + 1;
  }
  return true;
}

static void read_carried(cc_snapshot *snapshot, cc_unpacker *from) {
  while (cc_unpack_left(from) > 0 && cc_unpack_expect(from, snapshot->carried_count < snapshot->design_count)) {
    cc_carried_geometry *carried = &snapshot->carried[snapshot->carried_count++];
    carried->digest = cc_unpack_hash(from, sizeof carried->digest);
    carried->bytes = cc_unpack_text(from);
  }
}

bool cc_snapshot_read(cc_snapshot *snapshot, const void *bytes, size_t size, cc_error *error) {
  cc_unpacker from = {bytes, (const unsigned char *)bytes + size, false};
  uint64_t made_up_ids = cc_unpack_count(&from, MOST_MADE_UP_IDS);
  size_t count = cc_unpack_length(&from, CC_MAX_BODIES);
  *snapshot = (cc_snapshot){.records = malloc((count + 1) * sizeof *snapshot->records),
                            .designs = malloc((count + 1) * sizeof *snapshot->designs),
                            .carried = malloc((count + 1) * sizeof *snapshot->carried),
                            .record_count = count,
                            .counts_made_up_ids = made_up_ids > 0,
                            .made_up_ids = made_up_ids > 0 ? made_up_ids - 1 : 0};
  if (!snapshot->records || !snapshot->designs || !snapshot->carried) {
    return lack_memory(error);
  }
  if (!read_records(snapshot, &from, error)) {
    return false;
  }
  read_carried(snapshot, &from);
  return !from.failed || refuse_corrupt(error);
}

void cc_snapshot_free(cc_snapshot *snapshot) {
  for (size_t i = 0; i < snapshot->design_count; i++) {
    cc_design_free(&snapshot->designs[i]);
  }
  free(snapshot->records);
  free(snapshot->designs);
  free(snapshot->carried);
  free(snapshot->ids.bytes);
}
