/* Moving the capsule by one stride without entering anything. */
#ifndef CC_RESOLVER_SLIDE_H
#define CC_RESOLVER_SLIDE_H

#include "geometry/planes.h"
#include "resolver/mover.h"

/* Fewer: the capsule jams among rubble. More: a slide that will jam anyway takes longer to. */
enum { CC_SLIDE_CUTS = 12 };

/** The capsule at one place. */
typedef struct cc_stance {
  vec3s feet;
  cc_rest follows; /* What decided its height. With no body, it kept the height that it had. */
  float depth;
  bool known_clear; /* Its placer has found that it touches nothing. */
} cc_stance;

static inline void cc_mover_take_stance(cc_mover *mover, const cc_stance *stance) {
  mover->feet = stance->feet;
  mover->ground = stance->follows;
  mover->depth = stance->depth;
}

/** Chooses the height of the capsule at `stance->feet`, where a horizontal move has taken it. */
typedef void cc_placer(cc_mover *mover, cc_stance *stance);

/** Something that a slide ran into. */
typedef struct cc_obstacle {
  const cc_body *body;
  uint32_t piece;
  cc_contact contact;
} cc_obstacle;

typedef struct cc_slide {
  cc_stance end;
  bool jammed; /* It found no way, and ends where it began. */
  int count;
  cc_plane planes[CC_SLIDE_CUTS]; /* Relative to the start, and horizontal if there was a placer. */
  cc_obstacle obstacles[CC_SLIDE_CUTS];
} cc_slide;

/** Finds the nearest end to `move` that is clear. With a placer the move is horizontal and the placer sets the height;
 * without one it is free in all three axes. The mover stays where it is. */
void cc_slide_by(cc_mover *mover, const vec3s *asked, cc_placer *place, cc_slide *slide);

/** The same for a move that was just computed: see `cc_by_parts`. */
static inline void cc_slide_from(cc_mover *mover, vec3s move, cc_placer *place, cc_slide *slide) {
  cc_slide_by(mover, &move, place, slide);
}

/** Moves the mover freely by any distance, a stride at a time. It stops where it is pinned. */
void cc_slide_far(cc_mover *mover, vec3s move);

/** Keeps only the obstacles that a slide from `start` ended against. */
void cc_slide_keep_touching(cc_slide *slide, vec3s start, float slack);

/** Takes the mover to the end of a slide, and keeps only the obstacles that it ended against. */
void cc_slide_apply(cc_mover *mover, cc_slide *slide);

/** Removes the horizontal velocity into the slide's obstacles, which is never turned upward. */
void cc_slide_clip_horizontal(const cc_slide *slide, cc_vec3 *velocity);

/** Writes the wall hit, if a horizontal slide of `move` met one. `walked` is the path before that move. */
void cc_report_wall(cc_mover *mover, const cc_slide *slide, vec3s move, double walked);

/** Applies a horizontal slide of `move`, clips the velocity and reports the wall. */
void cc_wall_slide(cc_mover *mover, vec3s move, cc_slide *slide);

#endif
