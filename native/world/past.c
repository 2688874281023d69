#include "world/past.h"

#include "geometry/tree.h"
#include "world/error.h"
#include "world/likeness.h"
#include "world/pose.h"
#include "world/recent.h"

#include <stdlib.h>
#include <string.h>

/* One id in one tick. */
typedef struct entry {
  uint64_t key;
  cc_body *at[CC_PHASES]; /* NULL where the world had no such body. */
  size_t next;            /* In its bucket. Entries are named by their place plus one, and 0 is none. */
  cc_bounds bounds;       /* Around the body all through the tick, once that has ended. */
} entry;

/* What moves read of a world beside its bodies. */
typedef struct conditions {
  cc_vec3 gravity;
  double furthest_step;
} conditions;

/* One tick. A full frame has every body that can change. A partial one has the characters, and the bodies that have
 * changed since an earlier full frame, its base, ended. The rest are as that left them, and so cost a tick nothing. */
typedef struct frame {
  entry *entries;
  size_t *buckets;
  size_t count, capacity; /* The capacity is that of both arrays: 0 or a power of two. */
  struct cc_tree *tree;   /* Over the entries, each with all that it covers since the tick before. */
  cc_muster *crowds[CC_PHASES];
  conditions conditions;
  cc_census counts;
  struct frame *base; /* NULL in a full frame. */
  size_t holders;     /* The ring, and the frames whose base it is. */
  uint64_t mark;      /* The world's `changes` as it ended, */
  size_t body_count;  /* and its `cc_world_changeable_count`. */
  size_t waste;       /* How often a body that lay still has been kept again since the base. */
} frame;

/* Room for each entry of a frame. */
typedef struct scratch {
  size_t capacity;
  cc_bounds *boxes;
  char *blends;      /* Each is made when it is first asked for, */
  uint64_t *made_in; /* and this is the showing in which that was. */
} scratch;

struct cc_past {
  int64_t first, last; /* The whole ticks that are kept. */
  int next_phase;      /* Of the tick after those. */
  bool is_shown;
  cc_moment moment;
  const frame *shown; /* That of the moment. */
  uint64_t replayer_key, showings;
  conditions present;
  scratch scratch;
  size_t length;
  frame *frames[]; /* A ring, with room for the tick that is under way. */
};

/* Frames. */

static frame *frame_of(cc_past *past, int64_t tick) {
  CC_ASSERT(tick >= 0);
  return past->frames[(uint64_t)tick % past->length];
}

static size_t *bucket_of(const frame *tick, uint64_t key) {
  return &tick->buckets[(key ^ (key >> 32)) & (tick->capacity - 1)];
}

static entry *find_entry(const frame *tick, uint64_t key) {
  size_t name = tick->count > 0 ? *bucket_of(tick, key) : 0;
  while (name && tick->entries[name - 1].key != key) {
    name = tick->entries[name - 1].next;
  }
  return name ? &tick->entries[name - 1] : NULL;
}

static entry *append_entry(frame *tick, entry added) {
  CC_ASSERT(tick->count < tick->capacity);
  added.next = *bucket_of(tick, added.key);
  tick->entries[tick->count++] = added;
  *bucket_of(tick, added.key) = tick->count;
  return &tick->entries[tick->count - 1];
}

static bool grow(frame *tick) {
  frame grown = *tick;
  grown.count = 0;
  grown.capacity = tick->capacity ? 2 * tick->capacity : 8;
  grown.entries = calloc(grown.capacity, sizeof(entry) + sizeof(size_t));
  if (!grown.entries) {
    return false;
  }
  grown.buckets = (size_t *)(grown.entries + grown.capacity);
  for (size_t i = 0; i < tick->count; i++) {
    append_entry(&grown, tick->entries[i]);
  }
  free(tick->entries);
  *tick = grown;
  return true;
}

/* What the frames after a base take over from one of its entries, or NULL. */
static cc_body *handed_on(const entry *kept) {
  cc_body *likeness = kept ? kept->at[CC_PHASE_DONE] : NULL;
  return likeness && !likeness->character ? likeness : NULL;
}

static cc_body *inherited(const frame *tick, uint64_t key) {
  return tick->base ? handed_on(find_entry(tick->base, key)) : NULL;
}

/* A body that is first kept in this phase was in the earlier ones as the base has it. NULL when memory ran out. */
static entry *entry_for(frame *tick, uint64_t key, cc_phase phase) {
  entry *found = find_entry(tick, key);
  if (found || (tick->count == tick->capacity && !grow(tick))) {
    return found;
  }
  entry added = {.key = key};
  for (int earlier = 0; earlier < (int)phase; earlier++) {
    added.at[earlier] = cc_likeness_retain(inherited(tick, key));
  }
  return append_entry(tick, added);
}

static void release(frame *tick);

static void drop_base(frame *tick) {
  release(tick->base);
  tick->base = NULL;
  tick->waste = 0;
}

static void clear(frame *tick) {
  for (size_t i = 0; i < tick->count; i++) {
    *bucket_of(tick, tick->entries[i].key) = 0;
    for (int phase = 0; phase < CC_PHASES; phase++) {
      cc_likeness_release(tick->entries[i].at[phase]);
    }
  }
  for (int phase = 0; phase < CC_PHASES; phase++) {
    cc_muster_free(tick->crowds[phase]);
    tick->crowds[phase] = NULL;
  }
  free(tick->tree);
  tick->tree = NULL;
  tick->count = 0;
  drop_base(tick);
}

static void release(frame *tick) {
  if (tick && --tick->holders == 0) {
    clear(tick);
    free(tick->entries);
    free(tick);
  }
}

/* Empties the tick's place in the ring. NULL when memory ran out. */
static frame *renew(cc_past *past, int64_t tick) {
  frame **place = &past->frames[(uint64_t)tick % past->length];
  if (*place && (*place)->holders == 1) {
    clear(*place);
    return *place;
  }
  release(*place);
  *place = calloc(1, sizeof **place);
  if (*place) {
    (*place)->holders = 1;
  }
  return *place;
}

/* Keeping. */

cc_past *cc_past_new(size_t ticks) {
  CC_ASSERT(ticks > 0);
  cc_past *past = calloc(1, sizeof *past + (ticks + 1) * sizeof(frame *));
  if (past) {
    past->last = -1;
    past->length = ticks + 1;
  }
  return past;
}

void cc_past_free(cc_past *past) {
  if (past) {
    for (size_t i = 0; i < past->length; i++) {
      release(past->frames[i]);
    }
    free(past->scratch.boxes);
    free(past);
  }
}

void cc_past_forget_after(cc_past *past, int64_t tick) {
  CC_ASSERT(!past->is_shown);
  past->last = tick < past->last ? tick : past->last;
  past->next_phase = CC_PHASE_STEPPED;
}

void cc_past_span(const cc_past *past, int64_t *first, int64_t *last) {
  *first = past->first;
  *last = past->last;
}

/* How the tick before this one left a body; NULL if that is not known. */
static cc_body *left_before(cc_past *past, int64_t tick, uint64_t key) {
  if (tick <= past->first) {
    return NULL;
  }
  const frame *before = frame_of(past, tick - 1);
  const entry *found = find_entry(before, key);
  return found ? found->at[CC_PHASE_DONE] : inherited(before, key);
}

/* A frame is full again once the partial ones have wasted as much work as that takes. */
static void choose_base(frame *opened, frame *before) {
  frame *base = before->base ? before->base : before;
  if (before->waste <= base->body_count) {
    base->holders++;
    opened->base = base;
    opened->waste = before->waste;
  }
}

static bool open_frame(cc_past *past, const cc_world *world, int64_t tick) {
  cc_past_forget_after(past, tick - 1);
  if (past->last != tick - 1 || past->last < past->first) {
    past->first = tick;
    past->last = tick - 1;
  }
  frame *opened = renew(past, tick);
  if (!opened) {
    return false;
  }
  opened->conditions = (conditions){world->gravity, world->furthest_step};
  opened->counts = world->counts;
  if (tick > past->first) {
    choose_base(opened, frame_of(past, tick - 1));
  }
  return true;
}

/* Whether a body of the frame's base has left the world. Those that came since have all changed. */
static bool has_lost_a_body(const frame *tick, const cc_world *world) {
  size_t newcomers = 0;
  cc_recent_walk walk = cc_changed_since(world, tick->base->mark);
  for (const cc_body *body; (body = cc_next_changed(&walk)) != NULL;) {
    const cc_body *likeness = inherited(tick, body->key);
    newcomers += cc_is_changeable(body) && !(likeness && likeness->serial == body->serial);
  }
  return cc_world_changeable_count(world) != tick->base->body_count + newcomers;
}

/* Makes a partial frame a full one, as far as the phases before this. */
static bool fill(frame *tick, cc_phase phase) {
  for (size_t i = 0; phase != CC_PHASE_STEPPED && i < tick->base->count; i++) {
    const entry *kept = &tick->base->entries[i];
    if (handed_on(kept) && !entry_for(tick, kept->key, phase)) {
      return false;
    }
  }
  drop_base(tick);
  return true;
}

static bool keep_body(cc_past *past, const cc_body *body, int64_t tick, cc_phase phase) {
  entry *kept = entry_for(frame_of(past, tick), body->key, phase);
  if (!kept) {
    return false;
  }
  cc_body *last = phase == CC_PHASE_STEPPED ? left_before(past, tick, body->key) : kept->at[phase - 1];
  kept->at[phase] = cc_likeness_of(body, last);
  return kept->at[phase] != NULL;
}

static bool keep_bodies(cc_past *past, const cc_world *world, int64_t tick, cc_phase phase) {
  frame *open = frame_of(past, tick);
  bool kept = !open->base || !has_lost_a_body(open, world) || fill(open, phase);
  if (open->base) {
    cc_recent_walk walk = cc_changed_since(world, open->base->mark);
    for (const cc_body *body; kept && (body = cc_next_changed(&walk)) != NULL;) {
      kept = !cc_is_changeable(body) || keep_body(past, body, tick, phase);
    }
  } else {
    for (size_t i = 0; kept && i < cc_world_changeable_count(world); i++) {
      kept = keep_body(past, cc_world_changeable_at(world, i), tick, phase);
    }
  }
  const cc_body_list *characters = &world->store.lists[CC_CHARACTERS];
  for (size_t i = 0; kept && i < characters->count; i++) {
    kept = keep_body(past, characters->items[i], tick, phase);
  }
  return kept;
}

static bool reserve_scratch(scratch *room, size_t capacity) {
  if (capacity <= room->capacity) {
    return true;
  }
  cc_bounds *boxes = calloc(capacity, sizeof *room->boxes + sizeof *room->made_in + CC_LIKENESS_SIZE);
  if (boxes) {
    free(room->boxes);
    uint64_t *made_in = (uint64_t *)(boxes + capacity);
    *room = (scratch){capacity, boxes, (char *)(made_in + capacity), made_in};
  }
  return boxes != NULL;
}

static cc_bounds bounds_of(const entry *kept, const cc_body *before) {
  const cc_body *done = kept->at[CC_PHASE_DONE];
  cc_bounds bounds = cc_likeness_follows(before, done) ? cc_likeness_blend_bounds(before, done) : cc_no_bounds();
  for (int phase = 0; phase < CC_PHASES; phase++) {
    bounds = kept->at[phase] ? cc_bounds_around(bounds, cc_body_bounds(kept->at[phase])) : bounds;
  }
  return bounds;
}

static bool close_frame(cc_past *past, const cc_world *world, int64_t tick) {
  frame *closed = frame_of(past, tick);
  closed->mark = world->changes;
  closed->body_count = cc_world_changeable_count(world);
  if (!reserve_scratch(&past->scratch, closed->capacity)) {
    return false;
  }
  for (size_t i = 0; i < closed->count; i++) {
    entry *kept = &closed->entries[i];
    const cc_body *before = left_before(past, tick, kept->key);
    past->scratch.boxes[i] = kept->bounds = bounds_of(kept, before);
    closed->waste += closed->base && before && before == handed_on(kept);
  }
  closed->tree = closed->count > 0 ? cc_tree_of_boxes(past->scratch.boxes, closed->count) : NULL;
  past->last = tick;
  past->first += (uint64_t)(past->last - past->first + 1) == past->length;
  return closed->tree || closed->count == 0;
}

bool cc_past_keep(cc_past *past, const cc_world *world, int64_t tick, cc_phase phase) {
  CC_ASSERT(tick >= 0 && !past->is_shown);
  if (phase != CC_PHASE_STEPPED && (tick != past->last + 1 || (int)phase != past->next_phase)) {
    return false;
  }
  bool kept = (phase != CC_PHASE_STEPPED || open_frame(past, world, tick)) &&
              cc_muster_take(&frame_of(past, tick)->crowds[phase], world) && keep_bodies(past, world, tick, phase);
  past->next_phase = ((int)phase + 1) % CC_PHASES;
  if (!kept || (phase == CC_PHASE_DONE && !close_frame(past, world, tick))) {
    cc_past_forget_after(past, -1);
    return false;
  }
  return true;
}

/* Showing. */

static void set_conditions(cc_world *world, conditions shown, cc_census counts) {
  world->gravity = shown.gravity;
  world->furthest_step = shown.furthest_step;
  world->past_counts = counts;
}

bool cc_world_show(cc_world *world, cc_past *past, cc_moment moment, cc_error *error) {
  CC_ASSERT(moment.back >= 0 && moment.back < 1);
  if (world->past != (past->is_shown ? past : NULL)) {
    return cc_fail(error, "the world is rewound by another simulation");
  }
  if (moment.tick > past->last || moment.tick - (moment.back > 0) < past->first) {
    return cc_fail(error, "tick: the world's past does not reach to it");
  }
  if (!past->is_shown) {
    past->present = (conditions){world->gravity, world->furthest_step};
  }
  past->is_shown = true;
  past->moment = moment;
  past->replayer_key = moment.replayer ? cc_hash_id(moment.replayer, strlen(moment.replayer)) : 0;
  past->shown = frame_of(past, moment.tick);
  past->showings++;
  world->past = past;
  set_conditions(world, past->shown->conditions, past->shown->counts);
  return true;
}

void cc_world_show_present(cc_world *world) {
  if (world->past) {
    set_conditions(world, world->past->present, (cc_census){0});
    world->past->is_shown = false;
    world->past = NULL;
  }
}

const cc_moment *cc_past_moment(const cc_past *past) {
  return past->is_shown ? &past->moment : NULL;
}

bool cc_check_present(const cc_world *world, cc_error *error) {
  return !world->past || cc_fail(error, "the world is rewound: change it once sim:rewind has returned");
}

bool cc_past_hides(const cc_past *past, const cc_body *body) {
  return cc_is_changeable(body) && body->key != past->replayer_key;
}

static cc_body *blended(cc_past *past, const entry *kept) {
  const cc_moment *moment = &past->moment;
  const cc_body *before = left_before(past, moment->tick, kept->key);
  if (!cc_likeness_follows(before, kept->at[CC_PHASE_DONE])) {
    return kept->at[CC_PHASE_DONE];
  }
  size_t place = (size_t)(kept - past->shown->entries);
  cc_body *blend = (cc_body *)(past->scratch.blends + place * CC_LIKENESS_SIZE);
  if (past->scratch.made_in[place] != past->showings) {
    past->scratch.made_in[place] = past->showings;
    cc_likeness_blend(before, kept->at[CC_PHASE_DONE], moment->back, blend);
  }
  return blend;
}

/* An entry's likeness in the moment that is shown, or NULL. */
static cc_body *likeness_shown(cc_past *past, const entry *kept) {
  const cc_moment *moment = &past->moment;
  if (kept->key == past->replayer_key) {
    return NULL;
  }
  if (moment->back > 0) {
    return blended(past, kept);
  }
  cc_body *likeness = kept->at[moment->phase];
  bool has_had_its_turn = likeness && likeness->character && moment->replayer && moment->phase != CC_PHASE_DONE &&
                          strcmp(likeness->id, moment->replayer) < 0;
  return has_had_its_turn && kept->at[moment->phase + 1] ? kept->at[moment->phase + 1] : likeness;
}

cc_body *cc_past_find(cc_past *past, uint64_t key) {
  const entry *kept = find_entry(past->shown, key);
  return kept ? likeness_shown(past, kept) : inherited(past->shown, key);
}

cc_past_crowds cc_past_shown_crowds(cc_past *past) {
  const cc_moment *moment = &past->moment;
  return (cc_past_crowds){past->shown->crowds[moment->phase],
                          moment->back > 0 ? frame_of(past, moment->tick - 1)->crowds[CC_PHASE_DONE] : NULL,
                          moment->back};
}

typedef struct past_visit {
  cc_past *past;
  cc_slabs slabs;
  cc_body_visitor *visit;
  void *context;
} past_visit;

/* The tree hands over whole leaves, and a likeness may have to be blended before its visitor can turn it down. */
static bool is_reached(const past_visit *self, const entry *kept) {
  return cc_slabs_entry(&self->slabs, kept->bounds) <= 1;
}

static void visit_entries(void *context, const uint32_t *places, size_t count) {
  const past_visit *self = context;
  for (size_t i = 0; i < count; i++) {
    const entry *kept = &self->past->shown->entries[places[i]];
    const cc_body *likeness = is_reached(self, kept) ? likeness_shown(self->past, kept) : NULL;
    if (likeness) {
      self->visit(self->context, likeness);
    }
  }
}

static void visit_inherited(void *context, const uint32_t *places, size_t count) {
  const past_visit *self = context;
  const frame *tick = self->past->shown;
  for (size_t i = 0; i < count; i++) {
    const entry *kept = &tick->base->entries[places[i]];
    if (handed_on(kept) && is_reached(self, kept) && !find_entry(tick, kept->key)) {
      self->visit(self->context, handed_on(kept));
    }
  }
}

void cc_past_visit(cc_past *past, const cc_reach *reach, const double *limit, cc_body_visitor *visit, void *context) {
  const frame *tick = past->shown;
  past_visit self = {past, cc_slabs_of(reach->centre, cc_reach_padded_half(reach), reach->travel), visit, context};
  cc_tree_visit(tick->tree, reach, limit, visit_entries, &self);
  if (tick->base && tick->base->body_count > 0) {
    cc_tree_visit(tick->base->tree, reach, limit, visit_inherited, &self);
  }
}
