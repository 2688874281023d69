#include "world/ledger.h"

#include "world/disposer.h"
#include "world/shared_shape.h"
#include "world/store.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#if defined(__EMSCRIPTEN__)
#include <emscripten.h>
#endif

struct cc_edit_note {
  uint64_t key;
  cc_edit edit;
};

/* All web pages have the same process id and the same addresses, so there it is two draws of 24 bits. */
static uint64_t name_process(void) {
#if defined(__EMSCRIPTEN__)
  return (uint64_t)(emscripten_random() * 0x1p24F) << 32 | (uint64_t)(emscripten_random() * 0x1p24F);
#else
  return (uint64_t)cc_process_id();
#endif
}

/* The count tells apart the worlds of a process, and the rest those of different processes and machines. */
static uint64_t name_world(const cc_ledger *ledger) {
  static atomic_uint count;
  const uint64_t parts[] = {atomic_fetch_add(&count, 1), name_process(),    (uint64_t)time(NULL),
                            (uint64_t)clock(),           (uintptr_t)ledger, (uintptr_t)&ledger};
  return cc_hash_id((const char *)parts, sizeof parts) | 1;
}

cc_ledger *cc_ledger_new(void) {
  cc_ledger *ledger = calloc(1, sizeof *ledger);
  if (ledger) {
    ledger->world = name_world(ledger);
  }
  return ledger;
}

void cc_ledger_free(cc_ledger *ledger) {
  if (ledger) {
    for (size_t i = 0; i < ledger->kept_count; i++) {
      cc_shape_release(ledger->kept[i]);
    }
    free((void *)ledger->kept);
    free(ledger->edits);
    free(ledger);
  }
}

cc_lineage cc_world_lineage(const cc_world *world) {
  return (cc_lineage){world->ledger->world, world->ledger->edit_count};
}

static size_t triangles_of(const cc_shared_shape *shape) {
  return cc_shape_geometry(shape)->shape.triangle_count;
}

/* From the latest, as the same shape tends to come and go. `kept_count` if there is none. */
static size_t place_of_kept(const cc_ledger *ledger, uint64_t digest) {
  for (size_t i = ledger->kept_count; i > 0; i--) {
    if (cc_shape_geometry(ledger->kept[i - 1])->digest == digest) {
      return i - 1;
    }
  }
  return ledger->kept_count;
}

static void drop_kept(cc_world *world, size_t place) {
  cc_ledger *ledger = world->ledger;
  cc_shared_shape **kept = &ledger->kept[place];
  ledger->kept_triangles -= triangles_of(*kept);
  cc_disposer_release(world->disposer, *kept);
  memmove((void *)kept, (const void *)(kept + 1), (--ledger->kept_count - place) * sizeof(cc_shared_shape *));
}

static bool make_room_to_keep(cc_ledger *ledger) {
  if (ledger->kept_count == ledger->kept_capacity) {
    size_t capacity = 2 * ledger->kept_capacity + 16;
    cc_shared_shape **grown = (cc_shared_shape **)realloc((void *)ledger->kept, capacity * sizeof(cc_shared_shape *));
    ledger->kept = grown ? grown : ledger->kept;
    ledger->kept_capacity = grown ? capacity : ledger->kept_capacity;
  }
  return ledger->kept_count < ledger->kept_capacity;
}

/* A snapshot describes a primitive in full. A shared one is kept so that its instances go on sharing it. */
void cc_world_keep_shape(cc_world *world, const cc_body *body) {
  cc_ledger *ledger = world->ledger;
  cc_shared_shape *shape = body->recipe.shape;
  bool needed = body->rollback && !body->mirrored && (body->recipe.shared || cc_has_lists(body->shape.kind));
  if (!needed || triangles_of(shape) > CC_MOST_KEPT_TRIANGLES || !make_room_to_keep(ledger)) {
    return;
  }
  size_t equal = place_of_kept(ledger, cc_shape_geometry(shape)->digest);
  if (equal < ledger->kept_count) {
    drop_kept(world, equal);
  }
  ledger->kept[ledger->kept_count++] = cc_shape_retain(shape);
  ledger->kept_triangles += triangles_of(shape);
  while (ledger->kept_count > CC_MOST_KEPT_SHAPES || ledger->kept_triangles > CC_MOST_KEPT_TRIANGLES) {
    drop_kept(world, 0);
  }
}

static cc_shared_shape *find_among(const cc_body_list *bodies, uint64_t digest) {
  for (size_t i = 0; i < bodies->count; i++) {
    cc_shared_shape *shape = bodies->items[i]->recipe.shape;
    if (cc_shape_geometry(shape)->digest == digest) {
      return shape;
    }
  }
  return NULL;
}

cc_shared_shape *cc_world_find_shape(const cc_world *world, uint64_t digest, bool thorough) {
  const cc_ledger *ledger = world->ledger;
  size_t place = place_of_kept(ledger, digest);
  return place < ledger->kept_count
             ? ledger->kept[place]
             : find_among(&world->store.lists[thorough ? CC_ALL_BODIES : CC_MOVING_BODIES], digest);
}

bool cc_world_reserve_edits(cc_world *world, size_t count) {
  cc_ledger *ledger = world->ledger;
  struct cc_edit_note *grown = realloc(ledger->edits, (ledger->edit_count + count + 1) * sizeof *grown);
  ledger->edits = grown ? grown : ledger->edits;
  return grown != NULL;
}

void cc_world_note_edit(cc_world *world, const char *id, cc_edit edit) {
  world->ledger->edits[world->ledger->edit_count++] = (struct cc_edit_note){cc_hash_id(id, strlen(id)), edit};
}

cc_edit cc_world_edit_since(const cc_world *world, uint64_t edits, const char *id) {
  const cc_ledger *ledger = world->ledger;
  uint64_t key = edits < ledger->edit_count ? cc_hash_id(id, strlen(id)) : 0;
  cc_edit greatest = CC_UNEDITED;
  for (uint64_t i = edits; i < ledger->edit_count; i++) {
    if (ledger->edits[i].key == key && ledger->edits[i].edit > greatest) {
      greatest = ledger->edits[i].edit;
    }
  }
  return greatest;
}
