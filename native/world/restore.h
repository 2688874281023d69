/* Putting a world's bodies back as a snapshot has them. It is planned first, so that a refusal changes nothing. */
#ifndef CC_WORLD_RESTORE_H
#define CC_WORLD_RESTORE_H

#include "world/ledger.h"

typedef enum cc_restore_mode {
  CC_RESTORE_USUAL, /* It adds and removes bodies only if the snapshot is this world's own. */
  CC_RESTORE_EXACT, /* The bodies that roll back become the snapshot's, or it is refused. */
  CC_RESTORE_REPLAY /* As usual, but it also adds what it can of another world's, and sets bodies that were edited. */
} cc_restore_mode;

/** What becomes of a body of the snapshot or of the world. */
typedef enum cc_fate {
  CC_FATE_PUT_BACK,
  CC_FATE_ADDED, /* Perhaps in place of another with its id. */
  CC_FATE_REMOVED,
  CC_FATE_LOST, /* The world lacks it: its id is free, or another body's. */
  CC_FATE_LEFT  /* The snapshot lacks this moving body, which stays as it is. */
} cc_fate;

typedef struct cc_restore cc_restore;

/** `bytes` must outlast the plan. `lineage` is the snapshot's, or zeros. An error goes after the name of the bodies. */
cc_restore *cc_restore_plan(const cc_world *world, const void *bytes, size_t size, cc_lineage lineage,
                            cc_restore_mode mode, cc_error *error);

/** The id of each body in the plan, from 0, and its fate. NULL past the last. */
const char *cc_restore_fate(const cc_restore *plan, size_t index, cc_fate *fate);

/** Carries out a plan, once. Only characters may have come or gone since it was made, and none may have the id of a
 * body that is added. `furthest_step` is what `cc_world_furthest_step` was. */
bool cc_restore_run(cc_restore *plan, cc_world *world, double furthest_step, cc_error *error);

/** `plan` may be NULL, and its world may have been freed. */
void cc_restore_free(cc_restore *plan);

#endif
