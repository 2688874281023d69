#include "geometry/approach.h"

/* Several times the share of a coordinate by which the floats here can be off. The capsule is widened by it. */
static const float ROUNDING = 2e-6F;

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

void cc_approach_start(cc_approach *approach, const cc_moving_capsule *capsule) {
  cc_vec3 half = cc_reach_around(capsule).half;
  spread(approach->axis, capsule->axis);
  spread(approach->travel, capsule->travel);
  spread(approach->half, half);
  for (int axis = 0; axis < 3; axis++) {
    approach->pace[axis] = pace_of(approach->travel[axis]);
  }
  approach->radius = lanes_of((float)capsule->radius);
  approach->size = lanes_of((float)(half.x + half.y + half.z));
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
  lanes half = lanes_add(size_of(dot(normal, approach->axis)), lanes_mul(lanes_add(approach->radius, slack), length));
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
