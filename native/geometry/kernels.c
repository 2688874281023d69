#include "geometry/kernels.h"

#include "geometry/processor.h"

const cc_kernels *cc_kernels_for(cc_lanes set) {
  switch (set) {
  case CC_LANES_PORTABLE:
    return &cc_portable_kernels;
#if defined(CC_HAS_SSE2) || defined(CC_HAS_NEON)
  case CC_LANES_SSE2_OR_NEON:
    return &cc_four_lane_kernels;
#endif
#ifdef CC_HAS_AVX2
  case CC_LANES_AVX2:
    return __builtin_cpu_supports("avx2") ? &cc_avx2_kernels : NULL;
#endif
  default:
    return NULL;
  }
}

const cc_kernels *cc_fastest_kernels(void) {
  const cc_kernels *kernels = cc_kernels_for(CC_LANES_AVX2);
  kernels = kernels ? kernels : cc_kernels_for(CC_LANES_SSE2_OR_NEON);
  return kernels ? kernels : &cc_portable_kernels;
}
