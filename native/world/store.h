/* The inside of a world: its bodies, in lists and by id. */
#ifndef CC_WORLD_STORE_H
#define CC_WORLD_STORE_H

#include "world/body.h"
#include "world/vicinity.h"

/* Each body is in the first list, and a changeable one in one more: that of the kinematic and dynamic bodies, of the
 * characters, or of the static bodies that roll back. */
enum { CC_ALL_BODIES, CC_MOVING_BODIES, CC_CHARACTERS, CC_STATIC_ROLLBACK_BODIES, CC_BODY_LISTS };

/** Whether a body is expected to differ from tick to tick. */
static inline bool cc_is_changeable(const cc_body *body) {
  return body->motion != CC_MOTION_STATIC || body->rollback;
}

typedef struct cc_body_list {
  cc_body **items;
  size_t count;
} cc_body_list;

typedef struct cc_store {
  cc_body_list lists[CC_BODY_LISTS];
  cc_body **buckets;
  cc_body *crowds; /* Those that stand for crowds, chained as a bucket is. They are found, but are in no list. */
  size_t capacity; /* Of each list, and the number of buckets: 0 or a power of two. */
} cc_store;

/** The Lua value that points to a world. The world calls `let_go` before it is freed, whoever frees it. */
typedef struct cc_holder {
  void *self; /* NULL for none. */
  void (*let_go)(cc_world *world);
} cc_holder;

struct cc_world {
  cc_engine engine;
  cc_store store;
  cc_vec3 gravity;
  uint64_t last_made_up_id, last_placement;
  uint64_t loaded_placement; /* `last_placement` as the last load ended. What a load places is not teleported. */
  bool may_have_belts;       /* False spares crowds the search for them. */
  cc_census counts;
  size_t simulated_count; /* Of the bodies that the engine moves. */
  uint64_t changes;       /* Of bodies, so far: see recent.h. */
  uint64_t step_mark;     /* `changes` as the last step began. */
  cc_body *last_changed;
  struct cc_disposer *disposer; /* For the shapes of removed bodies. */
  struct cc_ledger *ledger;     /* What it remembers for restores. */
  struct cc_journal *journals;  /* Those that are open. */
  double furthest_step;  /* No point of a kinematic body, or centre of a dynamic one, moved further in the last step. */
  struct cc_past *past;  /* While that is shown in place of the present, */
  cc_census past_counts; /* and what the world held then. */
  cc_holder holder;
  cc_news news;
};

/** At least as many of each kind of body as queries can meet, for skipping the work for a kind that is not there. */
static inline cc_census cc_shown_counts(const cc_world *world) {
  const cc_census *now = &world->counts, *then = &world->past_counts;
  return (cc_census){.moving = now->moving + then->moving,
                     .dynamic = now->dynamic + then->dynamic,
                     .one_way = now->one_way + then->one_way};
}

/** Takes out all that depends on the holder's Lua state: scripted bodies, journals, and a past that is being shown. */
void cc_world_drop_holder(cc_world *world);

/** The body that the world shows under this key, or NULL. No body has the key 0. */
cc_body *cc_world_find_key(const cc_world *world, uint64_t key);

/** What the world shows in place of `present`, the body that has this key now. Both may be NULL. */
cc_body *cc_world_shown(const cc_world *world, uint64_t key, cc_body *present);

/** Hands a new kinematic body to another simulation. Characters push it if that one calls it `dynamic`. */
void cc_world_mirror(cc_world *world, cc_body *body, bool dynamic);

/** Adds the body to the engine as it is now, and returns the new handle, or NULL when memory ran out. */
void *cc_world_tell_engine(cc_world *world, const cc_body *body);

/** A removal in two steps, for a caller that may have to undo it. A body that is set aside frees its id, but is still
 * in the engine, so nothing may query the world until it is put back or discarded. Putting it back cannot fail. */
void cc_world_set_aside(cc_world *world, cc_body *body);
void cc_world_put_back(cc_world *world, cc_body *body);
void cc_world_discard(cc_world *world, cc_body *body);

uint64_t cc_hash_id(const char *id, size_t length);

/** Makes room for one more body, so that inserting it cannot fail. */
bool cc_store_reserve(cc_store *store);
void cc_store_insert(cc_store *store, cc_body *body);
void cc_store_erase(cc_store *store, cc_body *body);
cc_body *cc_store_find(const cc_store *store, const char *id, size_t length);
cc_body *cc_store_find_key(const cc_store *store, uint64_t key);

/** Frees the lists, not the bodies. */
void cc_store_free(cc_store *store);

#endif
