/* A likeness is a copy of a body as it once was. Queries read it as they do a body. It never changes, no engine has
 * it, and it may outlive the body and the world. */
#ifndef CC_WORLD_LIKENESS_H
#define CC_WORLD_LIKENESS_H

#include "world/body.h"

/** The bytes that `cc_likeness_blend` writes to. */
#define CC_LIKENESS_SIZE (sizeof(cc_body) + sizeof(cc_journey))

static inline bool cc_is_likeness(const cc_body *body) {
  return body->handle == NULL;
}

/** Returns a likeness of the body as it is now, which the caller holds, or NULL when memory ran out. `last` may be an
 * earlier one under the same id: the two share what has not changed, which may be everything. */
cc_body *cc_likeness_of(const cc_body *body, cc_body *last);

/** In both, `likeness` may be NULL. */
cc_body *cc_likeness_retain(cc_body *likeness);
void cc_likeness_release(cc_body *likeness);

/** Whether the body went from the one to the other by moving, rather than by a teleport or by being replaced. Either
 * may be NULL. */
bool cc_likeness_follows(const cc_body *earlier, const cc_body *later);

/** Writes `later`, taken back towards `earlier` by this share of the way. It lasts as long as `later`, and is not
 * released. */
void cc_likeness_blend(const cc_body *earlier, const cc_body *later, double back, cc_body *blend);

/** A box around every such blend. */
cc_bounds cc_likeness_blend_bounds(const cc_body *earlier, const cc_body *later);

#endif
