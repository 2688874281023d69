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

/** How the view's company best gets out of the characters that it overlaps. */
cc_parting cc_company_parting(const cc_view *view);

#endif
