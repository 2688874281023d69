/* The bodies that have changed lately, so that work on them costs nothing for those that lie still.
 *
 * A world counts the changes of its bodies, characters apart, and chains those bodies in the order of their last
 * change. Whoever keeps that count as a mark can later walk just what has changed since. */
#ifndef CC_WORLD_RECENT_H
#define CC_WORLD_RECENT_H

#include "world/store.h"

/** For a body that has been added, or whose pose, velocity, journey, traits or filter have changed. */
void cc_world_note_change(cc_world *world, cc_body *body);

/** Takes a body out of the chain, as when it leaves the world. */
void cc_world_forget_changes(cc_world *world, cc_body *body);

/** A walk from the latest change back to a mark. The body in hand may be changed, and is not met again. */
typedef struct cc_recent_walk {
  cc_body *next;
  uint64_t mark;
} cc_recent_walk;

/** `mark` is an earlier `world->changes`. */
static inline cc_recent_walk cc_changed_since(const cc_world *world, uint64_t mark) {
  return (cc_recent_walk){world->last_changed, mark};
}

/** NULL at the end. */
static inline cc_body *cc_next_changed(cc_recent_walk *walk) {
  cc_body *body = walk->next;
  if (!body || body->recency.change <= walk->mark) {
    return NULL;
  }
  walk->next = body->recency.earlier;
  return body;
}

#endif
