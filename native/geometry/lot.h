/* Handing the triangles that a walk finds to a visitor, many at a time. */
#ifndef CC_GEOMETRY_LOT_H
#define CC_GEOMETRY_LOT_H

#include "character_controller/types.h"
#include "geometry/hints.h"

/** The most triangles that the world hands a visitor at once. */
enum { CC_LOT = 64 };

typedef struct cc_lot {
  cc_triangle_visitor *visit;
  void *context;
  const double *limit; /* As in `cc_engine.visit_triangles`. */
  size_t count;
  uint32_t numbers[CC_LOT];
} cc_lot;

/** An initialiser would clear the numbers too. */
static inline void cc_lot_start(cc_lot *lot, const double *limit, cc_triangle_visitor *visit, void *context) {
  lot->visit = visit;
  lot->context = context;
  lot->limit = limit;
  lot->count = 0;
}

/** The fraction of the travel that still matters. */
static inline double cc_lot_limit(const cc_lot *lot) {
  return lot->limit ? *lot->limit : 1;
}

static inline void cc_lot_hand_over(cc_lot *lot) {
  if (lot->count > 0) {
    lot->visit(lot->context, lot->numbers, lot->count);
    lot->count = 0;
  }
}

/** Ends a group of numbers, and leaves room for `next` more. With a limit each group goes at once, as a hit lowers it.
 */
static inline void cc_lot_end_group(cc_lot *lot, size_t next) {
  if (CC_RARELY(lot->limit || lot->count + next > CC_LOT)) {
    cc_lot_hand_over(lot);
  }
}

#endif
