/* Where the members of a crowd stand, with a tree that finds those near a place. */
#ifndef CC_WORLD_LINEUP_H
#define CC_WORLD_LINEUP_H

#include "geometry/reach.h"

/** One member. */
typedef struct cc_spot {
  cc_vec3 centre;
  uint64_t support_key; /* The body that it moves along with, or 0. */
} cc_spot;

/** The tree is over the centres. Its leaves are equal runs of `order`, and the children of node n are 2n and 2n + 1. So
 * sorting the members builds it, and one that is put elsewhere only widens the boxes above it. */
typedef struct cc_lineup {
  size_t count, capacity;
  size_t listed;    /* The length of `order`, which may still name members that have gone. */
  size_t disturbed; /* How many have been put since the last sort. */
  cc_spot *spots;
  cc_bounds *nodes; /* From 1. */
  uint32_t *order;
  uint32_t *turns; /* For each member, a number that changes when it is put elsewhere or another takes its index. */
  uint32_t *slots; /* Each member's place in `order`, and then room for sorting. A copy has none. */
} cc_lineup;

typedef void cc_spot_visitor(void *context, uint32_t index);

/** Makes room for `count` members. Start from all zero. False when memory ran out, and nothing has changed then. */
bool cc_lineup_reserve(cc_lineup *lineup, size_t count);

/** A copy that can only be read, with no spare room. False when memory ran out. */
bool cc_lineup_copy(cc_lineup *copy, const cc_lineup *lineup);

void cc_lineup_free(cc_lineup *lineup);

/** Builds the tree, after the caller has written `count` and the spots. */
void cc_lineup_sort(cc_lineup *lineup);

/** Takes in that the caller has written one spot, which may be a new last one. */
void cc_lineup_note(cc_lineup *lineup, size_t index);

/** Visits at least the members whose centres `reach` touches, with the `limit` of `cc_engine.visit_bodies`. */
void cc_lineup_visit(const cc_lineup *lineup, const cc_reach *reach, const double *limit, cc_spot_visitor *visit,
                     void *context);

#endif
