/* A world's last ticks, and showing one of them to every query in place of the present.
 *
 * A past keeps likenesses of the bodies that can change (`cc_is_changeable`). Showing a moment moves nothing: finding
 * and visiting give the likenesses in place of those bodies. So it takes the same time however many there are. While
 * it lasts, only one thread may use the world. */
#ifndef CC_WORLD_PAST_H
#define CC_WORLD_PAST_H

#include "world/members.h"

typedef struct cc_past cc_past;

/** The points of a tick at which the world is kept. A character that runs a tick again meets each in turn. */
typedef enum cc_phase {
  CC_PHASE_STEPPED, /**< The world has stepped. */
  CC_PHASE_CARRIED, /**< The characters have been carried and pushed. */
  CC_PHASE_DONE,    /**< They have moved, and the tick is over. */
  CC_PHASES
} cc_phase;

typedef struct cc_moment {
  int64_t tick;
  cc_phase phase;
  double back; /**< From 0 up to 1: the share of the way from the end of this tick back to the end of the one before. */
  /** The id of a character that runs the tick again, or NULL. It is the one body that stays as it is now. Those whose
   * turn came before its own are seen a phase later. */
  const char *replayer;
} cc_moment;

/** A past that keeps this many ticks, 1 or more. NULL when memory ran out. */
cc_past *cc_past_new(size_t ticks);

/** `past` may be NULL, and must not be shown. */
void cc_past_free(cc_past *past);

/** Keeps the world as it is in a phase of a tick. The phases must come in order. Kept ticks that do not lead up to this
 * one are forgotten, and when memory runs out all are. Returns whether it was kept. */
bool cc_past_keep(cc_past *past, const cc_world *world, int64_t tick, cc_phase phase);

void cc_past_forget_after(cc_past *past, int64_t tick);

/** The first and the last whole tick that is kept. The last is less than the first when there is none. */
void cc_past_span(const cc_past *past, int64_t *first, int64_t *last);

/** Shows a moment, whose `replayer` must last as long. The world must be showing the present or this past. Freeing the
 * world ends it too. */
bool cc_world_show(cc_world *world, cc_past *past, cc_moment moment, cc_error *error);
void cc_world_show_present(cc_world *world);

/** The moment that a past is showing, or NULL. */
const cc_moment *cc_past_moment(const cc_past *past);

/** Fails while the world shows its past. Whatever changes a world asks this first. */
bool cc_check_present(const cc_world *world, cc_error *error);

/* For visit.c. The past is being shown. */

/** Whether this body of the present is left out. */
bool cc_past_hides(const cc_past *past, const cc_body *body);

/** The likeness with this key, or NULL. It is good until another moment is shown. */
cc_body *cc_past_find(cc_past *past, uint64_t key);

cc_past_crowds cc_past_shown_crowds(cc_past *past);

/** Visits at least the likenesses that `reach` touches, as `cc_engine.visit_bodies` does. */
void cc_past_visit(cc_past *past, const cc_reach *reach, const double *limit, cc_body_visitor *visit, void *context);

#endif
