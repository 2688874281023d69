/* The triangles of dense meshes, as a scene keeps them: by their numbers, in the lots in which the tree gave them.
 *
 * A foot touches only a few of the hundreds that may lie under it. So a question sifts each lot, and only what passes
 * is made into pieces, which then serve the later questions too. */
#ifndef CC_WORLD_LOTS_H
#define CC_WORLD_LOTS_H

#include "world/pieces.h"

enum {
  CC_MOST_LOTS = 96, /* Enough for cells of 15 mm under the default capsule. More cost stack. */
  CC_OPEN_LOTS = 2   /* Fewer are read again more often. More cost stack. */
};

/** Up to CC_LOT of a body's triangles. */
typedef struct cc_lot_of_body {
  const cc_body *body;
  const uint32_t *numbers;
  int count;
} cc_lot_of_body;

/** What has been read of them. */
typedef struct cc_open_lot {
  cc_lot_of_body lot;
  cc_placement placement;
  cc_corners corners;
  cc_outlines outlines;
} cc_open_lot;

typedef struct cc_held_lot {
  const cc_body *body;
  int count;
  cc_region extent; /* Round its triangles. It is endless until they have been measured. */
  cc_subset taken;  /* Those that are among the pieces. */
  cc_subset high;   /* Those on which the last drop may rest */
  float level;      /* this high. */
  uint32_t numbers[CC_LOT];
} cc_held_lot;

typedef struct cc_lots {
  int count;
  int other_pieces;               /* How many of the pieces' triangles came from no lot. */
  cc_drop drop;                   /* The last that a question had. */
  float spent_level;              /* Every triangle on which that drop may rest this high is among the pieces. */
  cc_open_lot open[CC_OPEN_LOTS]; /* The last serves all the lots from there on. */
  cc_held_lot lots[CC_MOST_LOTS];
} cc_lots;

struct cc_view;

/** False when there is no room for it. */
bool cc_lots_hold(cc_lots *lots, const cc_lot_of_body *lot);

/** Whether the lots have nothing to add to the pieces for a sieve. */
static inline bool cc_lots_are_spent(const cc_lots *lots, const cc_sieve *sieve) {
  return CC_USUALLY(lots->count == 0) ||
         (sieve->level >= lots->spent_level && cc_is_same_drop(&lots->drop, &sieve->drop));
}

/** Shows a question what it needs of the lots that were gathered with these pieces, for this region. */
void cc_lots_ask(cc_lots *lots, const struct cc_view *view, cc_pieces *pieces, const cc_region *region,
                 const cc_question *question);

/** Makes pieces of those triangles of a lot that pass a sieve, without holding it. */
void cc_add_lot(cc_filling *filling, const struct cc_view *view, const cc_lot_of_body *lot, const cc_sieve *sieve);

#endif
