#include "geometry/sieve.h"

#include "geometry/lanes.h"

cc_region cc_outlines_extent(const cc_outlines *outlines) {
  CC_ASSERT(!outlines->distant);
  cc_region extent;
  for (int axis = 0; axis < 3; axis++) {
    lanes low = lanes_of(FLT_MAX);
    lanes high = lanes_of(-FLT_MAX);
    for (int i = 0; i < outlines->count; i += CC_LANE_WIDTH) {
      low = lanes_min(low, lanes_load(&outlines->low[axis][i]));
      high = lanes_max(high, lanes_load(&outlines->high[axis][i]));
    }
    float lows[CC_LANE_WIDTH];
    float highs[CC_LANE_WIDTH];
    lanes_store(lows, low);
    lanes_store(highs, high);
    for (int i = 1; i < CC_LANE_WIDTH; i++) {
      lows[0] = glm_min(lows[0], lows[i]);
      highs[0] = glm_max(highs[0], highs[i]);
    }
    extent.low.raw[axis] = lows[0];
    extent.high.raw[axis] = highs[0];
  }
  return cc_region_padded(extent, CC_TOUCH);
}
