/* Keeps a mover's scene told of its foot, by which one-way bodies are judged. See world/one_way.h for the rule. */
#ifndef CC_RESOLVER_ONE_WAY_H
#define CC_RESOLVER_ONE_WAY_H

#include "resolver/mover.h"
#include "world/store.h"

static inline bool cc_has_one_ways(const cc_mover *mover) {
  return CC_RARELY(cc_shown_counts(mover->scene.view.world).one_way > 0);
}

/** For a mover that has just been set up. Every top that its foot is clear of is solid, so that it finds its ground. */
void cc_meet_one_ways(cc_mover *mover);

/** For a mover that is about to slide by `move`, and does not know its ground. */
void cc_judge_one_ways(cc_mover *mover, cc_vec3 move);

/** For a stride of `time`. Returns the time that it may take, as one that rises and falls could pass a top unseen. */
double cc_judge_stride(cc_mover *mover, double time);

/** Lifts a mover, which may have been carried already, onto the tops that the last step brought up past its foot. One
 * that a ceiling holds down is left behind, so a one-way body never crushes. */
void cc_be_picked_up(cc_mover *mover, bool stepped);

#endif
