/* Notes of the calls that have changed a world, whoever made them: a script, a C host or the bridge. A recording is
 * written from these. */
#ifndef CC_WORLD_JOURNAL_H
#define CC_WORLD_JOURNAL_H

#include "character_controller/world.h"

typedef enum cc_call {
  CC_CALL_ADD,
  CC_CALL_ADD_CHARACTER,
  CC_CALL_REMOVE,
  CC_CALL_SET_TRANSFORM,
  CC_CALL_MOVE_TO,
  CC_CALL_SET_VELOCITY,
  CC_CALL_SET_SURFACE,
  CC_CALL_SET_VOLUME,
  CC_CALL_SET_FILTER,
  CC_CALL_SET_ENABLED,
  CC_CALL_SET_GRAVITY,
  CC_CALL_STEP,
  CC_CALL_COUNT
} cc_call;

enum { CC_NOTE_NUMBERS = 7 };

/** One call that succeeded. */
typedef struct cc_note {
  struct cc_note *next;
  cc_call call;
  size_t count;
  double numbers[CC_NOTE_NUMBERS]; /* Its arguments, as they were given. */
  cc_body_def *added;              /* The body, as it was then. */
  bool has_trait;                  /* Whether the body was given a surface or a volume, rather than none. */
  union {
    cc_surface surface;
    cc_volume volume;
  } trait;
  char id[]; /* Empty for a call on the world itself. */
} cc_note;

/** It must stay where it is while it is open. A world may have several. */
typedef struct cc_journal {
  cc_world *world; /* NULL once it or its world has been closed. */
  struct cc_journal *next;
  cc_note *first, *last;
  bool incomplete; /* Memory ran out for a note. The call went ahead, and nothing has been noted since. */
} cc_journal;

void cc_journal_open(cc_journal *journal, cc_world *world);

/** Drops its notes too. It may be closed already, or all zero. */
void cc_journal_close(cc_journal *journal);

/** The oldest note, which the caller then owns, or NULL. */
cc_note *cc_journal_take(cc_journal *journal);

/** `note` may be NULL. */
void cc_note_free(cc_note *note);

/** Notes a call that has just changed the world, in each of its journals. `body` may be NULL. */
void cc_note_call(cc_world *world, cc_call call, const cc_body *body, const double *numbers, size_t count);

void cc_note_pose(cc_world *world, cc_call call, const cc_body *body, cc_vec3 position, cc_quat rotation);

#endif
