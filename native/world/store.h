/* The inside of a world: its bodies, in lists and by id. */
#ifndef CC_WORLD_STORE_H
#define CC_WORLD_STORE_H

#include "world/body.h"

enum { CC_ALL_BODIES, CC_MOVING_BODIES, CC_CHARACTERS };

typedef struct cc_body_list {
  cc_body **items;
  size_t count;
} cc_body_list;

typedef struct cc_store {
  cc_body_list lists[3]; /* All bodies, the kinematic and dynamic ones, and apart from those the characters. */
  cc_body **buckets;
  size_t capacity; /* Of each list, and the number of buckets: 0 or a power of two. */
} cc_store;

struct cc_world {
  cc_engine engine;
  cc_store store;
  cc_vec3 gravity;
  uint64_t last_made_up_id, last_placement;
  cc_census counts;
  struct cc_disposer *disposer; /* For the shapes of removed bodies. */
  struct cc_journal *journals;  /* Those that are open. */
  double furthest_step; /* No point of a kinematic body, or centre of a dynamic one, moved further in the last step. */
};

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
