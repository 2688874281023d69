#include "geometry/batch.h"

inline void cc_drop_on_planes(const cc_batch *batch, int first, const cc_drop *drop, cc_rests *rests) {
  for (int i = first; i < batch->count; i++) {
    vec3s normal = cc_batch_load(batch->normal, i);
    CC_ASSERT(fabsf(normal.y) > CC_UPRIGHT_COSINE);
    float offset = batch->offset[i] - (normal.x * drop->x + normal.z * drop->z);
    float radius = copysignf(drop->radius, normal.y * drop->side);
    float height = (offset + radius) / normal.y;
    rests->level[i] = height * drop->side;
    rests->ranking = cc_ranking_of_both(rests->ranking, (cc_ranking){i, rests->level[i], CC_NO_LEVEL});
    cc_batch_store(
        rests->point, i,
        cc_local(drop->x - normal.x * radius, (height - normal.y * radius) * drop->side, drop->z - normal.z * radius));
  }
}
