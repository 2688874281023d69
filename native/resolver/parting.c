/* Making room before a move: from the characters that the capsule overlaps, and among the light bodies at its feet. */
#include "resolver/parting.h"

#include "resolver/passes.h"
#include "world/store.h"

/* Radii a second at which characters part. Smaller: a hundred in a corner take over two seconds. Larger: it looks like
 * a jump from one place to another. */
static const double PARTING_RATE = 19;

/* One with this many overlaps is in a heap. Nobody blocks it, and it rebounds from a wall, or the heap would be pressed
 * into a line along that. Fewer: a few in too small a room never come to rest. More: that line takes long to clear. */
enum { HEAP = 6 };

void cc_meet_characters(cc_mover *mover, cc_manners manners) {
  cc_scene *scene = &mover->scene;
  scene->view.company = (cc_company){manners, cc_scene_to_world(scene, mover->feet), mover->size, mover->grounded};
  scene->gathered = false;
}

const cc_body *cc_gather_in_company(cc_mover *mover) {
  cc_meet_characters(mover, CC_CHARACTERS_MET);
  const cc_body *enclosing = cc_mover_gather(mover);
  if (CC_RARELY(mover->scene.overlaps.count >= HEAP)) {
    cc_overlaps overlaps = mover->scene.overlaps;
    cc_meet_characters(mover, CC_CHARACTERS_PASSED);
    cc_mover_gather(mover);
    mover->scene.overlaps = overlaps;
  }
  return enclosing;
}

/* The walk passes through the other characters: one that it comes to overlap parts in turn, where blocking would cage a
 * heap for good. */
static void walk_apart(cc_mover *mover, cc_parting parting) {
  double reach = PARTING_RATE * mover->size.radius * mover->time_left;
  cc_vec3 move = cc_scale(parting.move, reach / cc_max(cc_length(parting.move), reach));
  cc_vec3 goal = cc_add(cc_mover_delta(mover), move);
  cc_meet_characters(mover, CC_CHARACTERS_PASSED);
  cc_shove(mover, move);
  cc_vec3 rebound = cc_horizontal(cc_sub(cc_mover_delta(mover), goal));
  if (parting.overlaps >= HEAP && cc_length(rebound) > CC_TOUCH) {
    cc_shove(mover, rebound);
  }
}

double cc_parting_reach(double radius, double dt) {
  return 2 * PARTING_RATE * radius * dt; /* There, and back from a wall. */
}

cc_vec3 cc_resolve_parting(const cc_world *world, const cc_config *config, const cc_filter *filter, const cc_move *move,
                           cc_parting parting) {
  cc_mover mover;
  cc_result unused;
  cc_mover_init(&mover, world, config, filter, move, &unused);
  if (config->edge_guard) {
    cc_start_guarding(&mover);
  }
  walk_apart(&mover, parting);
  return cc_view_to_world(&mover.scene.view, cc_mover_delta(&mover));
}

static void move_apart(cc_mover *mover) {
  cc_parting parting = cc_overlaps_parting(&mover->scene.overlaps);
  walk_apart(mover, parting);
  if (parting.overlaps < HEAP) {
    cc_gather_in_company(mover);
    cc_note_depth(mover);
  }
  cc_ground_find_contact(mover);
}

/* A pinned character's copy pushes nothing, so it had better step over what the real one would kick away. */
static void start_kicking(cc_mover *mover) {
  cc_view *view = &mover->scene.view;
  const cc_body *self = view->filter ? view->filter->self : NULL;
  if (self && self->burden->kicks && !self->pinned && mover->grounded) {
    view->kick = (cc_kick){self, cc_scene_to_world(&mover->scene, mover->ground.point),
                           cc_view_to_world(view, cc_widen(mover->ground.surface))};
  }
}

bool cc_make_room(cc_mover *mover) {
  const bool overlaps = mover->scene.overlaps.count > 0;
  if (CC_RARELY(overlaps)) {
    move_apart(mover);
  }
  if (cc_shown_counts(mover->scene.view.world).dynamic > 0) {
    start_kicking(mover);
  }
  return overlaps;
}
