#include "geometry/batch.h"

#include "geometry/processor.h"

cc_drop_kernel *cc_drop_kernel_for(cc_lanes lanes) {
  switch (lanes) {
  case CC_LANES_PORTABLE:
    return cc_drop_portable;
#if defined(CC_HAS_SSE2) || defined(CC_HAS_NEON)
  case CC_LANES_SSE2_OR_NEON:
    return cc_drop_four;
#endif
#ifdef CC_HAS_AVX2
  case CC_LANES_AVX2:
    return __builtin_cpu_supports("avx2") ? cc_drop_avx2 : NULL;
#endif
  default:
    return NULL;
  }
}

cc_drop_kernel *cc_fastest_drop_kernel(void) {
  cc_drop_kernel *kernel = cc_drop_kernel_for(CC_LANES_AVX2);
  kernel = kernel ? kernel : cc_drop_kernel_for(CC_LANES_SSE2_OR_NEON);
  return kernel ? kernel : cc_drop_portable;
}

void cc_drop_on_planes(const cc_batch *batch, const cc_drop *drop, cc_rests *rests) {
  for (int i = 0; i < batch->count; i++) {
    vec3s normal = cc_batch_load(batch->normal, i);
    CC_ASSERT(fabsf(normal.y) > CC_UPRIGHT_COSINE);
    float offset = batch->offset[i] - (normal.x * drop->x + normal.z * drop->z);
    float radius = copysignf(drop->radius, normal.y * drop->side);
    float height = (offset + radius) / normal.y;
    rests->level[i] = height * drop->side;
    cc_batch_store(
        rests->point, i,
        cc_local(drop->x - normal.x * radius, (height - normal.y * radius) * drop->side, drop->z - normal.z * radius));
  }
}
