#include "world/recent.h"

void cc_world_forget_changes(cc_world *world, cc_body *body) {
  const cc_recency *links = &body->recency;
  if (links->change == 0) {
    return;
  }
  if (links->earlier) {
    links->earlier->recency.later = links->later;
  }
  CC_ASSERT(links->later || world->last_changed == body);
  *(links->later ? &links->later->recency.earlier : &world->last_changed) = links->earlier;
  body->recency = (cc_recency){0};
}

void cc_world_note_change(cc_world *world, cc_body *body) {
  if (body->character) {
    return;
  }
  cc_world_forget_changes(world, body);
  body->recency = (cc_recency){.change = ++world->changes, .earlier = world->last_changed};
  if (world->last_changed) {
    world->last_changed->recency.later = body;
  }
  world->last_changed = body;
}
