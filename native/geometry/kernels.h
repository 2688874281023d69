/* The routines that are compiled once for each instruction set, and the choice between those. */
#ifndef CC_GEOMETRY_KERNELS_H
#define CC_GEOMETRY_KERNELS_H

#include "geometry/sieve.h"
#include "geometry/tree.h"

typedef struct cc_kernels {
  int lane_width;
  cc_drop_kernel *drop;
  cc_outline_kernel *outline;
  cc_within_kernel *within;
  cc_high_kernel *high;
  cc_set_up_kernel *set_up;
  cc_tree_kernel *walk;
} cc_kernels;

/** How many triangles these kernels read or write for `count` of them. */
static inline int cc_in_whole_lanes(const cc_kernels *kernels, int count) {
  return (count + kernels->lane_width - 1) & -kernels->lane_width;
}

typedef enum cc_lanes { CC_LANES_PORTABLE, CC_LANES_SSE2_OR_NEON, CC_LANES_AVX2, CC_LANES_COUNT } cc_lanes;

/** The kernels for an instruction set; NULL if this build or processor lacks it. All give bit-equal results. */
const cc_kernels *cc_kernels_for(cc_lanes set);
const cc_kernels *cc_fastest_kernels(void);

extern const cc_kernels cc_portable_kernels, cc_four_lane_kernels, cc_avx2_kernels;

#endif
