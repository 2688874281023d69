/* Characters among characters. They are solid to each other, but an overlap between two is never recovered from at
 * once: there may be no free place for metres around. They walk apart instead. */
#ifndef CC_WORLD_COMPANY_H
#define CC_WORLD_COMPANY_H

#include "world/gather.h"

/** The radius that another character has for the view's company; 0 or less if that does not see it. Sets `crowded` if
 * the two overlap and must part. */
double cc_company_radius_of(const cc_view *view, const cc_body *other, bool *crowded);

typedef struct cc_parting {
  cc_vec3 move; /* Level, and in the local frame. */
  int overlaps;
} cc_parting;

/** The sum of one character's overlaps with others. Start with `radius` and `key`, and the rest zero. */
typedef struct cc_overlaps {
  double radius;
  uint64_t key;
  int64_t x, z;       /* Of the ways out of each overlap. */
  int64_t xx, xz, zz; /* Of the products of their directions, which tell how fast a move changes them. */
  int count;
} cc_overlaps;

/** Counts another character, if the two must part. `apart` runs from the other's axis to its own, in the local frame.
 */
void cc_overlaps_add(cc_overlaps *sum, cc_vec3 apart, double gap, uint64_t other_key);
cc_parting cc_overlaps_parting(const cc_overlaps *sum);

/** How the view's company best gets out of the characters that it overlaps. */
cc_parting cc_company_parting(const cc_view *view);

#endif
