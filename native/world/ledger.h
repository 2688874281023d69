/* What a world remembers so that a restore can undo what it has done. */
#ifndef CC_WORLD_LEDGER_H
#define CC_WORLD_LEDGER_H

#include "world/body.h"

/** Of removed bodies that roll back, a world keeps the latest distinct shapes up to both of these limits. */
enum { CC_MOST_KEPT_SHAPES = 4096, CC_MOST_KEPT_TRIANGLES = 1000000 };

/** Which world a snapshot is of, and how far the reloads of its levels had got. */
typedef struct cc_lineage {
  uint64_t world; /* Never 0. */
  uint64_t edits;
} cc_lineage;

/** What reloading a level did to a body that rolls back. A restore undoes play, and leaves the designer's work. */
typedef enum cc_edit { CC_UNEDITED, CC_EDITED_IN_PLACE, CC_EDITED } cc_edit;

typedef struct cc_ledger {
  uint64_t world;
  uint64_t highest_made_up_id; /* A restore takes `last_made_up_id` back, and leaves this. */
  cc_shared_shape **kept;      /* Oldest first. */
  size_t kept_count, kept_capacity, kept_triangles;
  struct cc_edit_note *edits;
  size_t edit_count;
} cc_ledger;

/** NULL when memory ran out. */
cc_ledger *cc_ledger_new(void);
void cc_ledger_free(cc_ledger *ledger);

cc_lineage cc_world_lineage(const cc_world *world);

/** For a body that is being removed. It keeps nothing when memory runs out. */
void cc_world_keep_shape(cc_world *world, const cc_body *body);

/** A shape with this digest that was kept, or that a body has. With `thorough`, that may be any static body. */
cc_shared_shape *cc_world_find_shape(const cc_world *world, uint64_t digest, bool thorough);

/** Makes room for so many edits, so that noting them cannot fail. */
bool cc_world_reserve_edits(cc_world *world, size_t count);
void cc_world_note_edit(cc_world *world, const char *id, cc_edit edit);

/** The greatest edit of the body with this id, after the world's first `edits`. */
cc_edit cc_world_edit_since(const cc_world *world, uint64_t edits, const char *id);

#endif
