/* Testing a reach against the boxes of a tree, be it of bodies or of triangles. */
#ifndef CC_GEOMETRY_REACH_H
#define CC_GEOMETRY_REACH_H

#include "character_controller/types.h"
#include "geometry/vector.h"

#include <float.h>

/** Metres added to every reach: more than doubles round by anywhere within the limits. */
#define CC_REACH_PADDING 1e-7

/** Beyond the end of any travel. */
#define CC_SLABS_NEVER 2.0

/** Around nothing, to be widened. */
static inline cc_bounds cc_no_bounds(void) {
  cc_bounds none = {{DBL_MAX, DBL_MAX, DBL_MAX}, {-DBL_MAX, -DBL_MAX, -DBL_MAX}};
  return none;
}

static inline cc_bounds cc_bounds_around(cc_bounds a, cc_bounds b) {
  cc_bounds both = {cc_lowest(a.low, b.low), cc_highest(a.high, b.high)};
  return both;
}

/** Larger by `margin` on either side. */
static inline cc_bounds cc_bounds_widened(cc_bounds bounds, cc_vec3 margin) {
  cc_bounds wide = {cc_sub(bounds.low, margin), cc_add(bounds.high, margin)};
  return wide;
}

static inline cc_bounds cc_bounds_padded(cc_bounds bounds, double margin) {
  return cc_bounds_widened(bounds, cc_vec(margin, margin, margin));
}

static inline cc_bounds cc_triangle_bounds(cc_vec3 a, cc_vec3 b, cc_vec3 c) {
  cc_bounds bounds = {cc_lowest(a, cc_lowest(b, c)), cc_highest(a, cc_highest(b, c))};
  return bounds;
}

/** A reach that was just computed, for copying, for the reason of `cc_by_parts`. */
static inline cc_reach cc_reach_by_parts(const cc_reach *reach) {
  cc_reach copy = {{reach->centre.x, reach->centre.y, reach->centre.z},
                   {reach->half.x, reach->half.y, reach->half.z},
                   {reach->travel.x, reach->travel.y, reach->travel.z}};
  return copy;
}

static inline cc_vec3 cc_reach_padded_half(const cc_reach *reach) {
  return cc_add(reach->half, cc_vec(CC_REACH_PADDING, CC_REACH_PADDING, CC_REACH_PADDING));
}

static inline cc_bounds cc_reach_bounds(const cc_reach *reach) {
  cc_vec3 end = cc_add(reach->centre, reach->travel);
  cc_bounds way = {cc_lowest(reach->centre, end), cc_highest(reach->centre, end)};
  return cc_bounds_widened(way, cc_reach_padded_half(reach));
}

/** Whether the box around a reach holds little more than the reach does, so that the cheaper test serves. */
static inline bool cc_reach_is_compact(const cc_reach *reach) {
  cc_vec3 travel = cc_abs(reach->travel);
  if (CC_USUALLY(travel.x + travel.y + travel.z <= 0)) {
    return true;
  }
  cc_vec3 size = cc_scale(reach->half, 2);
  return (int)(travel.x > size.x) + (int)(travel.y > size.y) + (int)(travel.z > size.z) < 2;
}

/** A moving box, made ready for the slab test against many still ones. */
typedef struct cc_slabs {
  cc_vec3 front, back;
  cc_vec3 pace; /**< The fraction of the travel that a unit of distance takes. */
} cc_slabs;

static inline double cc_slabs_pace(double travel) {
  return fabs(travel) > 1e-100 ? 1 / travel : 1e100;
}

static inline cc_slabs cc_slabs_of(cc_vec3 centre, cc_vec3 half, cc_vec3 travel) {
  cc_slabs slabs = {cc_add(centre, half),
                    cc_sub(centre, half),
                    {cc_slabs_pace(travel.x), cc_slabs_pace(travel.y), cc_slabs_pace(travel.z)}};
  return slabs;
}

/** The fraction of the travel at which the moving box first touches `box`. It is over 1 when it does not. */
static inline double cc_slabs_entry(const cc_slabs *slabs, cc_bounds box) {
  cc_vec3 a = cc_times(cc_sub(box.low, slabs->front), slabs->pace);
  cc_vec3 b = cc_times(cc_sub(box.high, slabs->back), slabs->pace);
  cc_vec3 in = cc_lowest(a, b);
  cc_vec3 out = cc_highest(a, b);
  double first = cc_max(cc_max(in.x, in.y), cc_max(in.z, 0));
  return first <= cc_min(cc_min(out.x, out.y), out.z) ? first : CC_SLABS_NEVER;
}

#endif
