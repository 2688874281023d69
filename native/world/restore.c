#include "world/restore.h"

#include "world/definition.h"
#include "world/error.h"
#include "world/past.h"
#include "world/pose.h"
#include "world/shared_shape.h"
#include "world/snapshot.h"
#include "world/store.h"

#include <stdlib.h>
#include <string.h>

/* What happens to one id. */
typedef struct step {
  cc_fate fate;
  const cc_body_record *record; /* NULL if the snapshot lacks the id. */
  cc_body *present;             /* NULL if the world lacks it, or a character has it. */
  cc_body *added;
  bool restructures; /* Whether a body with the id may be removed, or exchanged for the snapshot's. */
  bool keeps_traits; /* Only its movement is put back. */
} step;

struct cc_restore {
  cc_snapshot snapshot;
  cc_restore_mode mode;
  cc_lineage lineage;
  bool own; /* Whether the snapshot is this world's. */
  uint64_t world, revision;
  step *steps; /* One for each record, and then one for each other body that is removed or left. */
  size_t step_count;
  cc_shared_shape **shapes; /* For each design, held if a body is to be added from it. */
  cc_packer ids;            /* Of the steps without a record, as their bodies may go before the plan does. */
  size_t *id_offsets;
  uint64_t *strays; /* The sorted origins of the bodies whose made-up ids the snapshot has for others, or lacks. */
  size_t stray_count;
};

static cc_edit edit_of(const cc_restore *plan, const cc_world *world, const char *id) {
  bool counts = plan->own && plan->mode != CC_RESTORE_EXACT;
  return counts ? cc_world_edit_since(world, plan->lineage.edits, id) : CC_UNEDITED;
}

static bool may_restructure(const cc_restore *plan, cc_edit edit) {
  return plan->mode == CC_RESTORE_EXACT || (plan->own && edit == CC_UNEDITED);
}

/* The bodies of another simulation come and go with that. */
static bool comes_and_goes(const cc_body *body) {
  return body->rollback && !body->mirrored;
}

static bool is_same_kind(const cc_design *design, const cc_body *body) {
  const cc_body_def *def = &design->def;
  return def->motion == (body->mirrored ? CC_MOTION_KINEMATIC : body->motion) &&
         cc_def_rolls_back(def) == body->rollback && (design->only_motion || def->sensor == body->sensor);
}

static int compare_record(const void *id, const void *record) {
  return strcmp(id, ((const cc_body_record *)record)->id);
}

static const cc_body_record *find_record(const cc_snapshot *snapshot, const char *id) {
  return bsearch(id, snapshot->records, snapshot->record_count, sizeof *snapshot->records, compare_record);
}

static bool has_origin_of(const cc_body *body, const cc_body_record *record) {
  return record && record->design->made_up_id && body->recipe.made_up_id &&
         body->recipe.first_place == record->first_place && cc_outline_of(&body->shape) == record->design->outline;
}

static uint64_t origin_key(uint32_t first_place, uint32_t outline) {
  return (uint64_t)first_place << 32 | outline;
}

static int compare_origins(const void *a, const void *b) {
  uint64_t first = *(const uint64_t *)a;
  uint64_t second = *(const uint64_t *)b;
  return (first > second) - (first < second);
}

static void list_strays(cc_restore *plan, const cc_world *world) {
  for (size_t i = 0; i < cc_world_changeable_count(world); i++) {
    const cc_body *body = cc_world_changeable_at(world, i);
    if (body->recipe.made_up_id && !has_origin_of(body, find_record(&plan->snapshot, body->id))) {
      plan->strays[plan->stray_count++] = origin_key(body->recipe.first_place, cc_outline_of(&body->shape));
    }
  }
  qsort(plan->strays, plan->stray_count, sizeof *plan->strays, compare_origins);
}

/* Made-up ids count up, so a level that has gained or lost a body gives them to others. That shows in the shape, or in
 * another body that has the saved one's shape and place. A place alone may differ: the restore sets it. */
static bool is_stranger(cc_restore *plan, const cc_world *world, const step *s) {
  if (!s->record->design->made_up_id || !s->present->recipe.made_up_id || has_origin_of(s->present, s->record)) {
    return false;
  }
  if (plan->stray_count == 0) { /* This body is one, so they are listed only once. */
    list_strays(plan, world);
  }
  uint64_t origin = origin_key(s->record->first_place, s->record->design->outline);
  return cc_outline_of(&s->present->shape) != s->record->design->outline ||
         bsearch(&origin, plan->strays, plan->stray_count, sizeof origin, compare_origins);
}

static cc_shared_shape *retain_if_any(cc_shared_shape *shape) {
  return shape ? cc_shape_retain(shape) : NULL;
}

static cc_shared_shape *find_planned_shape(const cc_restore *plan, uint64_t digest) {
  for (size_t i = 0; i < plan->snapshot.design_count; i++) {
    if (plan->shapes[i] && plan->snapshot.designs[i].digest == digest) {
      return plan->shapes[i];
    }
  }
  return NULL;
}

/* The caller holds it. */
static cc_shared_shape *obtain_shape(const cc_restore *plan, const cc_world *world, const cc_design *design,
                                     cc_error *error) {
  bool primitive = !cc_has_lists(design->def.shape);
  if (design->shared || !primitive) {
    cc_shared_shape *known = cc_world_find_shape(world, design->digest, false);
    known = known ? known : find_planned_shape(plan, design->digest);
    if (known) {
      return cc_shape_retain(known);
    }
  }
  if (primitive) {
    cc_body_def geometry = cc_def_geometry(&design->def);
    geometry.scale = cc_vec(1, 1, 1);
    return cc_shape_new(&geometry, error);
  }
  for (size_t i = 0; i < plan->snapshot.carried_count; i++) {
    if (plan->snapshot.carried[i].digest == design->digest) {
      return cc_unpack_geometry(plan->snapshot.carried[i].bytes, error);
    }
  }
  cc_fail(error, "it cannot be added: the snapshot does not carry its %s, and this world does not have it",
          cc_shape_names[design->def.shape]);
  return retain_if_any(cc_world_find_shape(world, design->digest, true));
}

static cc_shared_shape **shape_for(const cc_restore *plan, const cc_design *design) {
  return &plan->shapes[design - plan->snapshot.designs];
}

static cc_body_def definition_of(const cc_design *design, cc_shared_shape *shape) {
  cc_body_def def = design->def;
  def.shared = design->shared ? shape : NULL;
  return def;
}

/* Finds or builds the design's shape, and checks all that adding a body of it would. */
static bool prepare_design(cc_restore *plan, const cc_world *world, const cc_design *design, cc_error *error) {
  if (*shape_for(plan, design)) {
    return true;
  }
  if (design->only_motion) {
    return cc_fail(error, "it cannot be added: a snapshot of format 1 holds no definitions");
  }
  cc_shared_shape *shape = obtain_shape(plan, world, design, error);
  if (!shape) {
    return false;
  }
  const cc_geometry *geometry = cc_shape_geometry(shape);
  cc_body_def def = definition_of(design, shape);
  cc_shape scaled;
  if (!((geometry->digest == design->digest && geometry->shape.kind == def.shape) ||
        cc_fail(error, "its geometry is corrupt")) ||
      !cc_check_def(&def, error) || !cc_geometry_scaled(geometry, def.scale, &scaled, error)) {
    cc_shape_release(shape);
    return false;
  }
  *shape_for(plan, design) = shape;
  return true;
}

static bool is_to_be_added(const cc_restore *plan, const step *s) {
  const cc_design *design = s->record->design;
  if (!cc_def_rolls_back(&design->def) || design->mirrored) {
    return false;
  }
  if (!s->present) {
    return s->restructures || plan->mode == CC_RESTORE_REPLAY;
  }
  return s->restructures && comes_and_goes(s->present) &&
         !(design->only_motion ? is_same_kind(design, s->present) : cc_design_matches(design, s->present));
}

static bool plan_record(cc_restore *plan, const cc_world *world, const cc_body_record *record, cc_error *error) {
  cc_body *present = cc_store_find(&world->store, record->id, strlen(record->id));
  cc_edit edit = edit_of(plan, world, record->id);
  step *s = &plan->steps[plan->step_count++];
  *s = (step){.fate = CC_FATE_LOST,
              .record = record,
              .present = present && !present->character ? present : NULL,
              .restructures = may_restructure(plan, edit)};
  if (is_to_be_added(plan, s)) {
    s->fate = prepare_design(plan, world, record->design, error) ? CC_FATE_ADDED : CC_FATE_LOST;
    return s->fate == CC_FATE_ADDED || !s->restructures;
  }
  edit = plan->mode == CC_RESTORE_REPLAY ? CC_UNEDITED : edit;
  if (s->present && edit != CC_EDITED && is_same_kind(record->design, present) &&
      (s->restructures || !is_stranger(plan, world, s))) {
    s->fate = CC_FATE_PUT_BACK;
    s->keeps_traits = record->design->only_motion || edit == CC_EDITED_IN_PLACE;
  }
  return s->fate == CC_FATE_PUT_BACK || plan->mode != CC_RESTORE_EXACT || record->design->mirrored ||
         cc_fail(error, "it cannot be added: a body that does not roll back has its id");
}

static bool has_record_of_all(const cc_restore *plan, const cc_world *world) {
  size_t count = 0;
  for (size_t i = 0; i < plan->snapshot.record_count; i++) {
    count += plan->steps[i].present && cc_is_changeable(plan->steps[i].present);
  }
  return count == cc_world_changeable_count(world);
}

static void plan_others(cc_restore *plan, const cc_world *world) {
  for (size_t i = 0; i < cc_world_changeable_count(world); i++) {
    cc_body *body = cc_world_changeable_at(world, i);
    if (find_record(&plan->snapshot, body->id)) {
      continue;
    }
    bool goes = comes_and_goes(body) && may_restructure(plan, edit_of(plan, world, body->id));
    if (goes || body->motion != CC_MOTION_STATIC) {
      plan->id_offsets[plan->step_count - plan->snapshot.record_count] = plan->ids.size;
      cc_pack_bytes(&plan->ids, body->id, body->id_length + 1);
      plan->steps[plan->step_count++] = (step){.fate = goes ? CC_FATE_REMOVED : CC_FATE_LEFT, .present = body};
    }
  }
}

static bool is_leaving(const step *s) {
  return s->present && (s->fate == CC_FATE_ADDED || s->fate == CC_FATE_REMOVED);
}

static bool check_room(const cc_restore *plan, const cc_world *world, cc_error *error) {
  size_t count = cc_world_body_count(world);
  for (size_t i = 0; i < plan->step_count; i++) {
    count = count + (plan->steps[i].fate == CC_FATE_ADDED) - is_leaving(&plan->steps[i]);
  }
  return count <= CC_MAX_BODIES || cc_fail(error, ": the world would pass its limit of %d bodies", CC_MAX_BODIES);
}

static bool make_plan(cc_restore *plan, const cc_world *world, cc_error *error) {
  const cc_snapshot *snapshot = &plan->snapshot;
  size_t most_others = cc_world_changeable_count(world) + 1;
  plan->steps = calloc(snapshot->record_count + most_others, sizeof *plan->steps);
  plan->id_offsets = malloc(most_others * sizeof *plan->id_offsets);
  plan->strays = malloc(most_others * sizeof *plan->strays);
  plan->shapes = (cc_shared_shape **)calloc(snapshot->design_count + 1, sizeof(cc_shared_shape *));
  if (!plan->steps || !plan->id_offsets || !plan->strays || !plan->shapes) {
    return cc_fail(error, ": out of memory");
  }
  for (size_t i = 0; i < snapshot->record_count; i++) {
    cc_error cause;
    if (!plan_record(plan, world, &snapshot->records[i], &cause)) {
      return cc_fail(error, ".%.60s: %s", snapshot->records[i].id, cause.message);
    }
  }
  if (!has_record_of_all(plan, world)) {
    plan_others(plan, world);
  }
  return (!plan->ids.failed || cc_fail(error, ": out of memory")) && check_room(plan, world, error);
}

cc_restore *cc_restore_plan(const cc_world *world, const void *bytes, size_t size, cc_lineage lineage,
                            cc_restore_mode mode, cc_error *error) {
  cc_restore *plan = malloc(sizeof *plan);
  if (!plan) {
    cc_fail(error, ": out of memory");
    return NULL;
  }
  *plan = (cc_restore){.mode = mode,
                       .lineage = lineage,
                       .own = lineage.world == world->ledger->world,
                       .world = world->ledger->world,
                       .revision = world->counts.revision};
  if (!cc_snapshot_read(&plan->snapshot, bytes, size, error) || !make_plan(plan, world, error)) {
    cc_restore_free(plan);
    return NULL;
  }
  return plan;
}

const char *cc_restore_fate(const cc_restore *plan, size_t index, cc_fate *fate) {
  if (index >= plan->step_count) {
    return NULL;
  }
  const step *s = &plan->steps[index];
  *fate = s->fate;
  return s->record ? s->record->id
                   : (const char *)plan->ids.bytes + plan->id_offsets[index - plan->snapshot.record_count];
}

static void for_each_leaving(const cc_restore *plan, cc_world *world, void (*act)(cc_world *world, cc_body *body)) {
  for (size_t i = 0; i < plan->step_count; i++) {
    if (is_leaving(&plan->steps[i])) {
      act(world, plan->steps[i].present);
    }
  }
}

static bool add_body(const cc_restore *plan, cc_world *world, step *s, cc_error *error) {
  cc_shared_shape *shape = *shape_for(plan, s->record->design);
  cc_body_def def = definition_of(s->record->design, shape);
  def.id = s->record->id;
  def.position = s->record->saved.now.position;
  def.rotation = s->record->given_rotation;
  s->added = cc_world_add_built(world, &def, shape, error);
  if (s->added) {
    s->added->replayed = true;
  }
  return s->added != NULL;
}

/* The bodies that go are only set aside until all that come are in, since adding them again could fail. */
static bool exchange_bodies(cc_restore *plan, cc_world *world, cc_error *error) {
  for_each_leaving(plan, world, cc_world_set_aside);
  for (size_t i = 0; i < plan->step_count; i++) {
    if (plan->steps[i].fate == CC_FATE_ADDED && !add_body(plan, world, &plan->steps[i], error)) {
      while (i > 0) {
        cc_world_remove(world, plan->steps[--i].added);
      }
      for_each_leaving(plan, world, cc_world_put_back);
      return false;
    }
  }
  for_each_leaving(plan, world, cc_world_discard);
  return true;
}

/* A setter counts as a change even when it sets what was there. */
static bool put_back_traits(cc_world *world, cc_body *body, const cc_body_def *def, cc_error *error) {
  const cc_traits *traits = &body->recipe.traits;
  return (cc_keys_equal(cc_surface_keys, traits->surface, def->surface) ||
          cc_world_set_surface(world, body, def->surface, error)) &&
         (cc_keys_equal(cc_volume_keys, traits->volume, def->volume) ||
          cc_world_set_volume(world, body, def->volume, error)) &&
         ((body->group == def->group && body->mask == def->mask) ||
          cc_world_set_filter(world, body, def->group, def->mask, error)) &&
         (body->enabled == def->enabled || cc_world_set_enabled(world, body, def->enabled, error));
}

static bool has_movement(const cc_world *world, const cc_body *body, const cc_saved_body *saved,
                         const cc_engine_memory *memory) {
  cc_saved_body own = cc_body_save(body);
  if (own.drive != saved->drive || cc_states_differ(&own.now, &saved->now) ||
      cc_states_differ(&own.start, &saved->start) || cc_states_differ(&own.course, &saved->course)) {
    return false;
  }
  cc_engine_memory own_memory;
  cc_world_save_memory(world, body, &own_memory);
  return own_memory.count == memory->count &&
         memcmp(own_memory.numbers, memory->numbers, memory->count * sizeof *memory->numbers) == 0;
}

/* A body that is as it was is left alone, so that the next step need not look at it or its neighbours. */
static bool put_back_movement(cc_world *world, cc_body *body, const cc_body_record *record, cc_error *error) {
  const cc_body_state *now = &record->saved.now;
  body->recipe.rotation = record->given_rotation;
  if (body->motion == CC_MOTION_STATIC) {
    cc_body_state state = cc_body_get_state(body);
    return !cc_states_differ(&state, now) ||
           cc_world_set_transform(world, body, now->position, record->given_rotation, error);
  }
  cc_engine_memory memory;
  cc_unpacker from = record->memory;
  memory.count = 0;
  if (cc_unpack_left(&from) > 0) {
    cc_unpack_memory(&from, &memory);
  }
  return has_movement(world, body, &record->saved, &memory) ||
         (cc_world_load_body(world, body, &record->saved, error) && cc_world_load_memory(world, body, &memory, error));
}

static bool put_back(cc_world *world, const step *s, cc_error *error) {
  const cc_design *design = s->record->design;
  cc_body *body = s->added ? s->added : s->present;
  if (s->added || (s->restructures && !design->only_motion)) {
    body->recipe.made_up_id = design->made_up_id;
    body->recipe.added_in_play = design->added_in_play;
    body->recipe.first_place = s->record->first_place;
  }
  return (s->keeps_traits || put_back_traits(world, body, &design->def, error)) &&
         put_back_movement(world, body, s->record, error);
}

static bool keeps_its_last_step(const step *s) {
  if (!s->present || (s->fate != CC_FATE_LEFT && s->fate != CC_FATE_LOST)) {
    return false;
  }
  cc_saved_body state = cc_body_save(s->present);
  return cc_states_differ(&state.start, &state.now);
}

/* After a saved game, new bodies must not take the ids that its characters remember. */
static void put_back_made_up_ids(const cc_restore *plan, cc_world *world) {
  const cc_snapshot *snapshot = &plan->snapshot;
  bool goes_back = snapshot->counts_made_up_ids && (plan->own || plan->mode != CC_RESTORE_USUAL);
  if (goes_back || snapshot->made_up_ids > world->last_made_up_id) {
    cc_world_count_made_up_ids(world, snapshot->made_up_ids);
  }
}

bool cc_restore_run(cc_restore *plan, cc_world *world, double furthest_step, cc_error *error) {
  if (!cc_check_present(world, error)) {
    return false;
  }
  if (plan->world != world->ledger->world || plan->revision != world->counts.revision) {
    return cc_fail(error, "the world has changed in the middle of a restore");
  }
  plan->world = 0;
  if (!exchange_bodies(plan, world, error)) {
    return false;
  }
  for (size_t i = 0; i < plan->step_count; i++) {
    const step *s = &plan->steps[i];
    if ((s->fate == CC_FATE_PUT_BACK || s->fate == CC_FATE_ADDED) && !put_back(world, s, error)) {
      return false;
    }
    furthest_step = keeps_its_last_step(s) ? cc_max(furthest_step, world->furthest_step) : furthest_step;
  }
  put_back_made_up_ids(plan, world);
  return cc_world_finish_load(world, furthest_step, error);
}

void cc_restore_free(cc_restore *plan) {
  if (!plan) {
    return;
  }
  for (size_t i = 0; plan->shapes && i < plan->snapshot.design_count; i++) {
    cc_shape_release(plan->shapes[i]);
  }
  cc_snapshot_free(&plan->snapshot);
  free(plan->steps);
  free((void *)plan->shapes);
  free(plan->ids.bytes);
  free(plan->id_offsets);
  free(plan->strays);
  free(plan);
}
