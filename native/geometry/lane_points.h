/* A point in each lane, for the kernels. */
#ifndef CC_GEOMETRY_LANE_POINTS_H
#define CC_GEOMETRY_LANE_POINTS_H

#include "geometry/lanes.h"
#include "geometry/local.h"

typedef struct points {
  lanes x, y, z;
} points;

static inline points points_of(vec3s v) {
  return (points){lanes_of(v.x), lanes_of(v.y), lanes_of(v.z)};
}

static inline points sum(points a, points b) {
  return (points){lanes_add(a.x, b.x), lanes_add(a.y, b.y), lanes_add(a.z, b.z)};
}

static inline points difference(points a, points b) {
  return (points){lanes_sub(a.x, b.x), lanes_sub(a.y, b.y), lanes_sub(a.z, b.z)};
}

static inline points scaled(points a, lanes factor) {
  return (points){lanes_mul(a.x, factor), lanes_mul(a.y, factor), lanes_mul(a.z, factor)};
}

static inline points lowest(points a, points b) {
  return (points){lanes_min(a.x, b.x), lanes_min(a.y, b.y), lanes_min(a.z, b.z)};
}

static inline points highest(points a, points b) {
  return (points){lanes_max(a.x, b.x), lanes_max(a.y, b.y), lanes_max(a.z, b.z)};
}

static inline lanes largest_part(points p) {
  return lanes_max(lanes_max(p.x, p.y), p.z);
}

static inline lanes flat_dot(points a, points b) {
  return lanes_add(lanes_mul(a.x, b.x), lanes_mul(a.z, b.z));
}

static inline lanes flat_cross(points a, points b) {
  return lanes_sub(lanes_mul(a.x, b.z), lanes_mul(a.z, b.x));
}

#endif
