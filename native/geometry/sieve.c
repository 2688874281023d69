#include "geometry/sieve.h"

#include "geometry/lanes.h"

cc_region cc_outlines_extent(const cc_outlines *outlines) {
  CC_ASSERT(!outlines->distant);
  cc_region extent;
  for (int axis = 0; axis < 3; axis++) {
    lanes depth = lanes_of(-FLT_MAX); /* The low side, negated. */
    lanes high = lanes_of(-FLT_MAX);
    for (int i = 0; i < outlines->count; i += CC_LANE_WIDTH) {
      depth = lanes_max(depth, lanes_sub(lanes_of(0.0F), lanes_load(&outlines->low[axis][i])));
      high = lanes_max(high, lanes_load(&outlines->high[axis][i]));
    }
    extent.low.raw[axis] = -lanes_most(depth);
    extent.high.raw[axis] = lanes_most(high);
  }
  return cc_region_padded(extent, CC_TOUCH);
}
