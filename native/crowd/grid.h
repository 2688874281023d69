/* Characters sorted into square cells, each too wide for two characters to meet across it in one step.
 *
 * The cells have four colours, in a pattern of two by two. So while the cells of one colour move, on any threads, all
 * that they can touch outside themselves stands still. */
#ifndef CC_CROWD_GRID_H
#define CC_CROWD_GRID_H

#include "geometry/vector.h"

enum { CC_COLOURS = 4 };

typedef struct cc_cell {
  int32_t x, z;
} cc_cell;

typedef struct cc_member {
  cc_vec3 feet;  /* Along the crowd's axes, where Y is up. Others read it while the members move. */
  double travel; /* The furthest that it can get in this step. */
  cc_cell cell;  /* Where it began. */
  uint32_t index;
  bool overlapped; /* As its turn began. */
} cc_member;

typedef struct cc_grid {
  size_t count, capacity;
  cc_member *unsorted;
  cc_member *members; /* By colour, then bucket, then index. */
  uint32_t *starts;   /* Of each bucket in `members`, and the end of the last. */
  uint32_t buckets;   /* Of one colour: a power of two. */
  uint32_t row;       /* Buckets from one row of cells to the next. Odd, so that a file along Z spreads too. */
  double travel;      /* What the cells allow for. The few members that go further must move alone. */
} cc_grid;

/** Makes room for `count` members in `unsorted`. False when memory runs out. */
bool cc_grid_resize(cc_grid *grid, size_t count);
void cc_grid_free(cc_grid *grid);

/** Sorts the members, whose `feet` and `travel` are filled in. */
void cc_grid_sort(cc_grid *grid, double radius);

/** Cells that share a bucket have the same colour. Near cells have near buckets, which keeps their ground in cache. */
static inline uint32_t cc_grid_bucket(const cc_grid *grid, cc_cell cell) {
  CC_ASSERT(grid->buckets > 0 && (grid->buckets & (grid->buckets - 1)) == 0);
  uint32_t x = (uint32_t)cell.x;
  uint32_t z = (uint32_t)cell.z;
  uint32_t colour = (x & 1U) + 2 * (z & 1U);
  return colour * grid->buckets + ((x / 2 + z / 2 * grid->row) & (grid->buckets - 1));
}

#endif
