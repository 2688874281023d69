#include "geometry/approach.h"

#include "geometry/lane_corners.h"

/* Several times the share of a coordinate by which the floats here can be off. What moves is widened by it. */
static const float ROUNDING = 2e-6F;

/* m. No coordinate counts as smaller, so that the widening also covers the gap at which an exact cast ends. */
static const double LEAST_SIZE = 1;

/* A travel under the one is taken for none. The square of a normal's length may vanish under the other. */
static const float LEAST_TRAVEL = 1e-30F;
static const float LEAST_NORMAL = 1e-18F;

/* Of places along an axis, or of fractions of the travel. */
typedef struct spans {
  lanes low, high;
} spans;

static inline lanes negated(lanes a) {
  return lanes_sub(lanes_of(0), a);
}

static inline lanes size_of(lanes a) {
  return lanes_max(a, negated(a));
}

static inline lanes dot(const lanes a[3], const lanes b[3]) {
  return lanes_add(lanes_add(lanes_mul(a[0], b[0]), lanes_mul(a[1], b[1])), lanes_mul(a[2], b[2]));
}

static inline lanes pace_of(lanes travel) {
  lanes least = lanes_of(LEAST_TRAVEL);
  return lanes_div(lanes_of(1), lanes_pick(lanes_less(size_of(travel), least), least, travel));
}

static inline spans span_of(lanes a, lanes b, lanes c) {
  return (spans){lanes_min(lanes_min(a, b), c), lanes_max(lanes_max(a, b), c)};
}

/* The part of `during` in which something that reaches `half` to either side of 0 at the start touches `place`. */
static inline spans time_within(spans place, lanes half, lanes pace, spans during) {
  lanes a = lanes_mul(lanes_sub(place.low, half), pace);
  lanes b = lanes_mul(lanes_add(place.high, half), pace);
  return (spans){lanes_max(lanes_min(a, b), during.low), lanes_min(lanes_max(a, b), during.high)};
}

static void spread(lanes parts[3], cc_vec3 v) {
  parts[0] = lanes_of((float)v.x);
  parts[1] = lanes_of((float)v.y);
  parts[2] = lanes_of((float)v.z);
}

static void start(cc_approach *approach, cc_reach reach, double radius) {
  approach->centre = reach.centre;
  spread(approach->travel, reach.travel);
  spread(approach->half, reach.half);
  for (int axis = 0; axis < 3; axis++) {
    approach->pace[axis] = pace_of(approach->travel[axis]);
  }
  approach->radius = lanes_of((float)radius);
  approach->size = lanes_of((float)(reach.half.x + reach.half.y + reach.half.z + LEAST_SIZE));
}

void cc_approach_start(cc_approach *approach, const cc_moving_capsule *capsule) {
  start(approach, cc_reach_around(capsule), capsule->radius);
  approach->axis_count = 1;
  spread(approach->axes[0], capsule->axis);
}

void cc_approach_start_block(cc_approach *approach, const cc_block *block, cc_vec3 travel) {
  start(approach, (cc_reach){block->centre, cc_block_extents(block), travel}, block->radius);
  approach->axis_count = 3;
  spread(approach->axes[0], cc_scale(block->axes.x, block->half.x));
  spread(approach->axes[1], cc_scale(block->axes.y, block->half.y));
  spread(approach->axes[2], cc_scale(block->axes.z, block->half.z));
}

/* All three corners are measured, as a sliver's normal is mostly rounding. */
static inline spans time_in_plane(const cc_approach *approach, lanes corners[3][3], lanes slack, spans during) {
  lanes ab[3], ac[3], normal[3];
  for (int axis = 0; axis < 3; axis++) {
    ab[axis] = lanes_sub(corners[1][axis], corners[0][axis]);
    ac[axis] = lanes_sub(corners[2][axis], corners[0][axis]);
  }
  for (int axis = 0; axis < 3; axis++) {
    int u = (axis + 1) % 3;
    int v = (axis + 2) % 3;
    normal[axis] = lanes_sub(lanes_mul(ab[u], ac[v]), lanes_mul(ab[v], ac[u]));
  }
  lanes length = lanes_add(lanes_sqrt(dot(normal, normal)), lanes_of(LEAST_NORMAL));
  lanes half = lanes_mul(lanes_add(approach->radius, slack), length);
  for (int i = 0; i < approach->axis_count; i++) {
    half = lanes_add(half, size_of(dot(normal, approach->axes[i])));
  }
  return time_within(span_of(dot(normal, corners[0]), dot(normal, corners[1]), dot(normal, corners[2])), half,
                     pace_of(dot(normal, approach->travel)), during);
}

lanes cc_earliest_touches(const cc_approach *approach, lanes corners[3][3]) {
  spans box[3];
  lanes furthest = lanes_of(0);
  for (int axis = 0; axis < 3; axis++) {
    box[axis] = span_of(corners[0][axis], corners[1][axis], corners[2][axis]);
    furthest = lanes_max(furthest, lanes_max(negated(box[axis].low), box[axis].high));
  }
  lanes slack = lanes_mul(lanes_add(furthest, approach->size), lanes_of(ROUNDING));
  spans time = {lanes_of(0), lanes_of(1)};
  for (int axis = 0; axis < 3; axis++) {
    time = time_within(box[axis], lanes_add(approach->half[axis], slack), approach->pace[axis], time);
  }
  time = time_in_plane(approach, corners, slack, time);
  return lanes_pick(lanes_at_most(time.low, time.high), time.low, lanes_of((float)CC_SLABS_NEVER));
}

void cc_earliest_touches_of_lot(const cc_approach *approach, const cc_corners *corners, size_t count,
                                float earliest[CC_LOT]) {
  for (size_t first = 0; first < count; first += CC_LANE_WIDTH) {
    lanes offsets[3][3];
    for (int corner = 0; corner < 3; corner++) {
      points offset = corner_offsets(corners, first, corner, approach->centre);
      offsets[corner][0] = offset.x;
      offsets[corner][1] = offset.y;
      offsets[corner][2] = offset.z;
    }
    lanes_store(&earliest[first], cc_earliest_touches(approach, offsets));
  }
}
