/* Characters among characters. They are solid to each other, but an overlap between two is never recovered from at
 * once: there may be no free place for metres around. They walk apart instead. Nobody parts from a proxy. */
#ifndef CC_WORLD_COMPANY_H
#define CC_WORLD_COMPANY_H

#include "world/gather.h"

/** A quick test for most of those that `cc_company_radius_of` would leave out: only a lower one can be stood on. */
static inline bool cc_company_passes(const cc_view *view, const cc_body *other) {
  return view->company.manners == CC_CHARACTERS_PASSED &&
         cc_view_to_local(view, cc_sub(other->position, view->company.feet)).y > view->company.size.radius;
}

/** The radius that another character has for the view's company; 0 or less if that does not see it. If the two must
 * part, it is added to `overlaps`, which may be NULL. */
double cc_company_radius_of(const cc_view *view, const cc_body *other, cc_overlaps *overlaps);

/** Whether `other` is a proxy that has been put into a capsule whose feet are at this world point. */
bool cc_is_in_proxy(const cc_view *view, cc_vec3 feet, cc_size size, const cc_body *other);

typedef struct cc_parting {
  cc_vec3 move; /* Level, and in the local frame. */
  int overlaps;
} cc_parting;

/** Counts another character, if the two must part. `apart` runs from the other's axis to its own, in the local frame.
 */
void cc_overlaps_add(cc_overlaps *sum, cc_vec3 apart, double gap, uint64_t other_key);

/** How the character best gets out of them. */
cc_parting cc_overlaps_parting(const cc_overlaps *sum);

#endif
