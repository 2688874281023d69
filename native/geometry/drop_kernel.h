/* Drops a sphere on many triangles at once. Each drop_*.c includes this at its own lane width. */
#ifndef CC_GEOMETRY_DROP_KERNEL_H
#define CC_GEOMETRY_DROP_KERNEL_H

#include "geometry/batch.h"
#include "geometry/lanes.h"

/* X and Z are measured from the sphere's line. */
typedef struct points {
  lanes x, y, z;
} points;

typedef struct resting {
  lanes level;
  points point;
} resting;

static inline lanes flat_dot(points a, points b) {
  return lanes_add(lanes_mul(a.x, b.x), lanes_mul(a.z, b.z));
}

static inline lanes flat_cross(points a, points b) {
  return lanes_sub(lanes_mul(a.x, b.z), lanes_mul(a.z, b.x));
}

static inline points difference(points a, points b) {
  return (points){lanes_sub(a.x, b.x), lanes_sub(a.y, b.y), lanes_sub(a.z, b.z)};
}

static inline points scaled(points a, lanes factor) {
  return (points){lanes_mul(a.x, factor), lanes_mul(a.y, factor), lanes_mul(a.z, factor)};
}

static inline resting higher(resting best, lane_mask valid, lanes level, points point) {
  lane_mask wins = lanes_both(valid, lanes_less(best.level, level));
  return (resting){lanes_pick(wins, level, best.level),
                   {lanes_pick(wins, point.x, best.point.x), lanes_pick(wins, point.y, best.point.y),
                    lanes_pick(wins, point.z, best.point.z)}};
}

/* The edge's vertical plane cuts a circle from the sphere, and that circle rests on the edge or on one of its ends. */
static inline resting rest_on_edge(resting best, points from, points to, lanes radius) {
  const lanes zero = lanes_of(0.0F);
  points edge = difference(to, from);
  lane_mask upright = lanes_less(flat_dot(edge, edge), lanes_of((float)(CC_CAST_GAP * CC_CAST_GAP)));
  edge.x = lanes_pick(upright, lanes_of((float)(2 * CC_CAST_GAP)), edge.x);
  lanes run2 = flat_dot(edge, edge);
  lanes run = lanes_sqrt(run2);
  lanes per_run = lanes_div(lanes_of(1.0F), run);
  lanes aside = lanes_mul(flat_cross(edge, from), per_run);
  lanes ahead = lanes_mul(flat_dot(edge, from), per_run);
  lanes circle2 = lanes_sub(lanes_mul(radius, radius), lanes_mul(aside, aside));
  lanes circle_per_length = lanes_sqrt(lanes_div(lanes_max(circle2, zero), lanes_add(run2, lanes_mul(edge.y, edge.y))));
  lanes tangent = lanes_sub(lanes_mul(circle_per_length, edge.y), ahead);
  lanes along = lanes_min(lanes_max(tangent, zero), run);
  lanes to_end = lanes_add(along, ahead);
  lanes above_end2 = lanes_sub(circle2, lanes_mul(to_end, to_end));
  lane_mask between = lanes_both(lanes_at_most(zero, tangent), lanes_at_most(tangent, run));
  lanes above = lanes_pick(between, lanes_mul(circle_per_length, run), lanes_sqrt(lanes_max(above_end2, zero)));
  lane_mask valid = lanes_at_most(zero, lanes_pick(between, circle2, above_end2));
  points step = scaled(edge, lanes_mul(along, per_run));
  points point = {lanes_add(from.x, step.x), lanes_add(from.y, step.y), lanes_add(from.z, step.z)};
  return higher(best, valid, lanes_add(point.y, above), point);
}

static inline lane_mask over_triangle(const points corner[3], points point) {
  const lanes zero = lanes_of(0.0F);
  lanes ab = flat_cross(difference(corner[1], corner[0]), difference(point, corner[0]));
  lanes bc = flat_cross(difference(corner[2], corner[1]), difference(point, corner[1]));
  lanes ca = flat_cross(difference(corner[0], corner[2]), difference(point, corner[2]));
  lanes least = lanes_min(lanes_min(ab, bc), ca);
  lanes most = lanes_max(lanes_max(ab, bc), ca);
  return lanes_either(lanes_less(zero, least), lanes_less(most, zero));
}

/* A rest inside the face is the triangle's highest, so it replaces the edges' outright: their rounding cannot win. */
static inline resting rest_on_face(resting edges, const points corner[3], points normal, lanes offset, lanes radius) {
  lanes sign = lanes_pick(lanes_less(normal.y, lanes_of(0.0F)), lanes_of(-1.0F), lanes_of(1.0F));
  normal = scaled(normal, sign);
  lanes upward = lanes_max(normal.y, lanes_of(CC_UPRIGHT_COSINE));
  lanes level = lanes_div(lanes_add(lanes_mul(offset, sign), radius), upward);
  points point = difference((points){lanes_of(0.0F), level, lanes_of(0.0F)}, scaled(normal, radius));
  lane_mask valid = lanes_both(lanes_less(lanes_of(CC_UPRIGHT_COSINE), normal.y), over_triangle(corner, point));
  edges.level = lanes_pick(valid, lanes_of(CC_NO_LEVEL), edges.level);
  return higher(edges, valid, level, point);
}

static inline points load_points(const cc_column columns[3], int index, lanes side) {
  return (points){lanes_load(&columns[0][index]), lanes_mul(lanes_load(&columns[1][index]), side),
                  lanes_load(&columns[2][index])};
}

static inline void drop_on_batch(const cc_batch *batch, const cc_drop *drop, cc_rests *rests) {
  CC_ASSERT(batch->count <= CC_BATCH_TRIANGLES);
  const points line = {lanes_of(drop->x), lanes_of(0.0F), lanes_of(drop->z)};
  const lanes radius = lanes_of(drop->radius);
  const lanes side = lanes_of(drop->side);
  for (int i = 0; i < batch->count; i += CC_LANE_WIDTH) {
    const points corner[3] = {difference(load_points(batch->corner[0], i, side), line),
                              difference(load_points(batch->corner[1], i, side), line),
                              difference(load_points(batch->corner[2], i, side), line)};
    points normal = load_points(batch->normal, i, side);
    resting best = {lanes_of(CC_NO_LEVEL), line};
    for (int edge = 0; edge < 3; edge++) {
      best = rest_on_edge(best, corner[edge], corner[edge == 2 ? 0 : edge + 1], radius);
    }
    best = rest_on_face(best, corner, normal, lanes_sub(lanes_load(&batch->offset[i]), flat_dot(normal, line)), radius);
    lanes_store(&rests->level[i], best.level);
    lanes_store(&rests->point[0][i], lanes_add(best.point.x, line.x));
    lanes_store(&rests->point[1][i], best.point.y);
    lanes_store(&rests->point[2][i], lanes_add(best.point.z, line.z));
  }
}

#endif
