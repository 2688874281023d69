/* Putting a level into a world, swapping it for another, and taking it out. */
#include "levels/level.h"

#include "levels/load.h"
#include "world/definition.h"
#include "world/ledger.h"
#include "world/past.h"
#include "world/pose.h"
#include "world/store.h"

#include <stdlib.h>
#include <string.h>

/* Shapes of the older level that one of the newer has been compared with. Either may be NULL. */
typedef struct comparison {
  cc_shared_shape *equal, *unequal;
} comparison;

/* One level taking the place of another. */
typedef struct exchange {
  cc_world *world;
  cc_level *older, *newer;
  bool is_reload;          /* False when `newer` is only added. */
  comparison *comparisons; /* For each slot of `newer`. */
  cc_body **leaving;       /* For each body of `older`, the world's, if that is to go. */
} exchange;

static cc_body *find_by_id(const cc_world *world, const cc_level_body *entry) {
  return cc_store_find(&world->store, entry->def->id, strlen(entry->def->id));
}

/* A replay removes bodies and adds them again, and what it adds is new to the world. */
static bool stands_in(const cc_body *body, const cc_level_body *entry) {
  if (!body->replayed || entry->serial == 0) {
    return false;
  }
  const cc_body_def *def = entry->def;
  cc_body_def now = cc_body_definition(body);
  return now.shared && def->shared ? cc_def_equal(cc_shape_definition(now.shared), cc_shape_definition(def->shared))
                                   : now.shared == def->shared && now.shape == def->shape;
}

/* NULL if the game has removed it, even when another body has its id by now. */
static cc_body *find_own(const cc_world *world, const cc_level_body *entry) {
  cc_body *body = find_by_id(world, entry);
  return body && (body->serial == entry->serial || stands_in(body, entry)) ? body : NULL;
}

static int compare_id(const void *id, const void *entry) {
  return strcmp(id, ((const cc_level_body *)entry)->def->id);
}

static cc_level_body *namesake_in(const cc_level *level, const cc_level_body *entry) {
  return level->body_count == 0 ? NULL
                                : bsearch(entry->def->id, level->bodies, level->body_count, sizeof *entry, compare_id);
}

/* Instances go on sharing one shape, however many reads they come from. */
static void use_kept_shape(const exchange *x, cc_level_body *entry) {
  cc_shared_shape *kept = entry->slot == CC_NO_SLOT ? NULL : x->comparisons[entry->slot].equal;
  if (kept) {
    cc_shape_retain(kept);
    cc_shape_release(entry->def->shared);
    entry->def->shared = kept;
  }
}

/* Compares two shapes once, and not again for each of their instances. */
static bool is_unchanged(const exchange *x, const cc_level_body *old, cc_level_body *entry) {
  cc_shared_shape *shape = old->def->shared;
  if (shape && entry->slot != CC_NO_SLOT) {
    comparison *known = &x->comparisons[entry->slot];
    if (shape != known->equal && (shape == known->unequal ||
                                  !cc_def_equal(cc_shape_definition(shape), cc_shape_definition(entry->def->shared)))) {
      known->unequal = shape;
      return false;
    }
    known->equal = shape;
    use_kept_shape(x, entry);
  }
  return cc_def_equal(old->def, entry->def);
}

/* Decides what becomes of a body of the newer level, and of the older one's with its id. */
static void plan_body(const exchange *x, cc_level_body *entry) {
  cc_level_body *old = namesake_in(x->older, entry);
  entry->change = CC_LEVEL_ADDED;
  entry->serial = 0;
  if (!old) {
    return;
  }
  cc_body **leaving = &x->leaving[old - x->older->bodies];
  if (is_unchanged(x, old, entry)) {
    entry->change = CC_LEVEL_UNTOUCHED;
    entry->serial = old->serial;
    *leaving = NULL;
  } else if (*leaving) {
    entry->change = CC_LEVEL_CHANGED;
  } else if (find_by_id(x->world, entry)) {
    entry->change = CC_LEVEL_UNTOUCHED;
  }
}

static void plan(const exchange *x) {
  for (size_t i = 0; i < x->older->body_count; i++) {
    x->leaving[i] = find_own(x->world, &x->older->bodies[i]);
  }
  for (size_t i = 0; i < x->newer->body_count; i++) {
    plan_body(x, &x->newer->bodies[i]);
  }
  for (size_t i = 0; i < x->newer->body_count; i++) {
    use_kept_shape(x, &x->newer->bodies[i]);
  }
}

static void for_each_leaving(const exchange *x, void (*act)(cc_world *world, cc_body *body)) {
  for (size_t i = 0; i < x->older->body_count; i++) {
    if (x->leaving[i]) {
      act(x->world, x->leaving[i]);
    }
  }
}

static bool add_arrivals(const exchange *x, cc_error *error) {
  for (size_t i = 0; i < x->newer->body_count; i++) {
    cc_level_body *entry = &x->newer->bodies[i];
    if (entry->change != CC_LEVEL_UNTOUCHED) {
      const cc_body *body = cc_world_add(x->world, entry->def, error);
      if (!body) {
        return cc_blame_node(entry->def->id, error);
      }
      entry->serial = body->serial;
    }
  }
  return true;
}

static void remove_arrivals(const exchange *x) {
  for (size_t i = x->newer->body_count; i > 0; i--) {
    cc_level_body *entry = &x->newer->bodies[i - 1];
    if (entry->change != CC_LEVEL_UNTOUCHED) {
      cc_world_remove(x->world, find_own(x->world, entry));
    }
    entry->change = CC_LEVEL_UNTOUCHED;
  }
}

static void note_departures(const exchange *x) {
  for (size_t i = 0; i < x->older->body_count; i++) {
    cc_level_body *old = &x->older->bodies[i];
    old->change = CC_LEVEL_UNTOUCHED;
    if (x->leaving[i]) {
      old->change = namesake_in(x->newer, old) ? CC_LEVEL_CHANGED : CC_LEVEL_REMOVED;
    }
  }
}

static size_t count_edits(const exchange *x) {
  return x->is_reload ? x->older->body_count + x->newer->body_count : 0;
}

static bool is_in_place(const cc_body_def *old, const cc_body_def *def) {
  return cc_is_zero(cc_sub(old->position, def->position)) && cc_quat_equal(old->rotation, def->rotation);
}

/* Tells the world what the file has changed, so that no restore brings an older version back. That counts a body that
 * the game has removed, which a restore may add again. */
static void note_edits(const exchange *x) {
  for (size_t i = 0; i < x->older->body_count; i++) {
    const cc_level_body *old = &x->older->bodies[i];
    const cc_level_body *entry = namesake_in(x->newer, old);
    if (cc_def_rolls_back(old->def) && (!entry || entry->change != CC_LEVEL_UNTOUCHED)) {
      cc_world_note_edit(x->world, old->def->id,
                         entry && is_in_place(old->def, entry->def) ? CC_EDITED_IN_PLACE : CC_EDITED);
    }
  }
  for (size_t i = 0; i < x->newer->body_count; i++) {
    const cc_level_body *entry = &x->newer->bodies[i];
    const cc_level_body *old = namesake_in(x->older, entry);
    if (cc_def_rolls_back(entry->def) && entry->change != CC_LEVEL_UNTOUCHED && !(old && cc_def_rolls_back(old->def))) {
      cc_world_note_edit(x->world, entry->def->id, CC_EDITED);
    }
  }
}

/* The bodies that go are only set aside until all that come are in, since adding them again could fail. */
static bool carry_out(const exchange *x, cc_error *error) {
  plan(x);
  for_each_leaving(x, cc_world_set_aside);
  if (!add_arrivals(x, error)) {
    remove_arrivals(x);
    for_each_leaving(x, cc_world_put_back);
    return false;
  }
  note_departures(x);
  if (x->is_reload) {
    note_edits(x);
  }
  for_each_leaving(x, cc_world_discard);
  x->older->world = NULL;
  x->newer->world = x->world;
  return true;
}

static bool exchange_levels(cc_world *world, cc_level *older, cc_level *newer, bool is_reload, cc_error *error) {
  if (!cc_check_present(world, error)) {
    return false;
  }
  if (!older || older->world != world) {
    return cc_fail(error, "older: expected a level that is in this world");
  }
  if (!newer || newer->world) {
    return cc_fail(error, "level: expected a level that is in no world");
  }
  exchange x = {world,
                older,
                newer,
                is_reload,
                calloc(newer->slot_count + 1, sizeof(comparison)),
                (cc_body **)calloc(older->body_count + 1, sizeof(cc_body *))};
  bool has_room = x.comparisons && x.leaving && cc_world_reserve_edits(world, count_edits(&x));
  bool ok = has_room ? carry_out(&x, error) : cc_fail(error, "out of memory");
  free(x.comparisons);
  free((void *)x.leaving);
  return ok || cc_blame_file(newer->path, error);
}

bool cc_world_replace_level(cc_world *world, cc_level *older, cc_level *newer, cc_error *error) {
  return exchange_levels(world, older, newer, true, error);
}

bool cc_world_add_level(cc_world *world, cc_level *level, cc_error *error) {
  cc_level empty = {.world = world};
  return exchange_levels(world, &empty, level, false, error);
}

void cc_world_remove_level(cc_world *world, cc_level *level) {
  if (!level || level->world != world) {
    return;
  }
  for (size_t i = 0; i < level->body_count; i++) {
    cc_body *body = find_own(world, &level->bodies[i]);
    level->bodies[i].change = body ? CC_LEVEL_REMOVED : CC_LEVEL_UNTOUCHED;
    cc_world_remove(world, body);
  }
  level->world = NULL;
}

void cc_level_release(cc_level *level) {
  if (!level) {
    return;
  }
  for (size_t i = 0; i < level->body_count; i++) {
    cc_def_free(level->bodies[i].def);
  }
  for (size_t i = 0; i < level->marker_count; i++) {
    free((void *)level->markers[i].name);
    free((void *)level->markers[i].user);
  }
  free(level->bodies);
  free(level->markers);
  free(level);
}

size_t cc_level_body_count(const cc_level *level) {
  return level->body_count;
}

const cc_body_def *cc_level_body_at(const cc_level *level, size_t index) {
  return index < level->body_count ? level->bodies[index].def : NULL;
}

cc_level_change cc_level_change_at(const cc_level *level, size_t index) {
  return index < level->body_count ? level->bodies[index].change : CC_LEVEL_UNTOUCHED;
}

size_t cc_level_marker_count(const cc_level *level) {
  return level->marker_count;
}

const cc_marker *cc_level_marker_at(const cc_level *level, size_t index) {
  return index < level->marker_count ? &level->markers[index] : NULL;
}

static int compare_name(const void *name, const void *marker) {
  return strcmp(name, ((const cc_marker *)marker)->name);
}

const cc_marker *cc_level_find_marker(const cc_level *level, const char *name) {
  return level->marker_count == 0 ? NULL
                                  : bsearch(name, level->markers, level->marker_count, sizeof(cc_marker), compare_name);
}
