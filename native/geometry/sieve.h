/* Cheap tests that tell which of a lot of triangles may matter to a question. They pass some that do not, and hold back
 * none that do, so they never show in a result. */
#ifndef CC_GEOMETRY_SIEVE_H
#define CC_GEOMETRY_SIEVE_H

#include "geometry/batch.h"
#include "geometry/mesh.h"

/** Some of a lot's triangles, with a bit for each. */
typedef uint64_t cc_subset;

_Static_assert(CC_LOT <= 64 && CC_LOT % CC_WIDEST_LANES == 0, "a lot must fit a subset, in whole lanes");

/** Where a shape is in the local frame. */
typedef struct cc_placement {
  cc_vec3 position;
  bool rotated;
  cc_basis basis;
} cc_placement;

/** A lot's triangles in the local frame, to within rounding, and the box round each. */
typedef struct cc_outlines {
  int count;
  cc_subset distant; /* Those that may reach past CC_FLOAT_RANGE. They round too much, and so pass every test. */
  CC_LANE_ALIGNED float corner[3][3][CC_LOT];
  float low[3][CC_LOT], high[3][CC_LOT];
} cc_outlines;

/** Lets through the triangles that reach into `bounds`, and on which `drop` would rest at `level` or higher. */
typedef struct cc_sieve {
  cc_region bounds;
  cc_drop drop; /* With no radius, only the bounds count. */
  float level;
} cc_sieve;

typedef void cc_outline_kernel(const cc_corners *corners, int count, const cc_placement *placement,
                               cc_outlines *outlines);
typedef cc_subset cc_within_kernel(const cc_outlines *outlines, const cc_region *bounds);
typedef cc_subset cc_high_kernel(const cc_outlines *outlines, const cc_drop *drop, float level);

/** Some of a lot's triangles, by their places in it. A whole lane past the last must hold places too. */
typedef struct cc_picks {
  int count;
  uint8_t places[CC_LOT + CC_WIDEST_LANES];
} cc_picks;

/** Adds them to a batch that has room, in the local frame, and fills whole lanes. True only if none of those is
 * distant.
 */
typedef bool cc_set_up_kernel(const cc_corners *corners, const cc_picks *picks, const cc_placement *placement,
                              cc_batch *batch);

/** A region round all of the triangles, if none is distant. */
cc_region cc_outlines_extent(const cc_outlines *outlines);

static inline cc_subset cc_subset_of_first(int count) {
  CC_ASSERT(count > 0 && count <= CC_LOT);
  return UINT64_MAX >> (64 - count);
}

static inline int cc_subset_first(cc_subset subset) {
  CC_ASSERT(subset != 0);
#ifdef __GNUC__
  return __builtin_ctzll(subset);
#else
  int first = 0;
  while (!(subset >> first & 1)) {
    first++;
  }
  return first;
#endif
}

/** It sums the bits in pairs, in fours and in bytes, as not every processor can count them. */
static inline int cc_subset_count(cc_subset subset) {
  subset -= subset >> 1 & UINT64_MAX / 3;
  subset = (subset & UINT64_MAX / 5) + (subset >> 2 & UINT64_MAX / 5);
  subset = (subset + (subset >> 4)) & UINT64_MAX / 17;
  return (int)(subset * (UINT64_MAX / 255) >> 56);
}

static inline cc_vec3 cc_placed(const cc_placement *placement, cc_vec3 vertex) {
  return cc_add(placement->position, placement->rotated ? cc_rotate(&placement->basis, vertex) : vertex);
}

#endif
