/* Which loose bodies a walker's feet kick. Such a body gives them no rest, so it is a wall however low it is, and is
 * pushed as any wall is. */
#ifndef CC_WORLD_KICK_H
#define CC_WORLD_KICK_H

#include "world/gather.h"

bool cc_kick_reaches(const cc_kick *kick, const cc_body *body);

static inline bool cc_view_kicks(const cc_view *view, const cc_body *body) {
  return CC_RARELY(view->kick.kicker) && cc_kick_reaches(&view->kick, body);
}

#endif
