/* With SSE2 or NEON, whichever the target has. */
#include "geometry/drop_kernel.h"

#if CC_LANE_WIDTH == 4
void cc_drop_four(const cc_batch *batch, const cc_drop *drop, cc_rests *rests) {
  drop_on_batch(batch, drop, rests);
}
#endif
