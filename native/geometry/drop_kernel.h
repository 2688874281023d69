/* Drops a sphere on many triangles at once. Each kernels_*.c includes this at its own lane width. */
#ifndef CC_GEOMETRY_DROP_KERNEL_H
#define CC_GEOMETRY_DROP_KERNEL_H

#include "geometry/batch.h"
#include "geometry/lane_points.h"
#include "geometry/sieve.h"

/* X and Z are measured from the sphere's line. */
typedef struct resting {
  lanes level;
  points point;
} resting;

static inline resting either(lane_mask first, resting a, resting b) {
  return (resting){lanes_pick(first, a.level, b.level),
                   {lanes_pick(first, a.point.x, b.point.x), lanes_pick(first, a.point.y, b.point.y),
                    lanes_pick(first, a.point.z, b.point.z)}};
}

/* The first, on a tie. */
static inline resting higher(resting a, resting b) {
  resting best = either(lanes_less(a.level, b.level), b, a);
  best.level = lanes_max(b.level, a.level);
  return best;
}

/* An edge's vertical plane cuts a circle from the sphere, and that circle rests on the edge or on one of its ends. */
typedef struct edge_cut {
  points from, edge;
  lanes run2, run, per_run; /* The edge's horizontal length: squared, itself, and inverted. */
  lanes ahead;              /* How far the edge starts past the circle's centre. */
  lanes circle2;            /* The circle's squared radius; negative if there is none. */
  lanes circle_per_length;
} edge_cut;

static inline void measure_edge(edge_cut *cut, points from, points to) {
  points edge = difference(to, from);
  lane_mask upright = lanes_less(flat_dot(edge, edge), lanes_of((float)(CC_CAST_GAP * CC_CAST_GAP)));
  edge.x = lanes_pick(upright, lanes_of((float)(2 * CC_CAST_GAP)), edge.x);
  cut->from = from;
  cut->edge = edge;
  cut->run2 = flat_dot(edge, edge);
  cut->run = lanes_sqrt(cut->run2);
  cut->per_run = lanes_div(lanes_of(1.0F), cut->run);
}

static inline void cut_circle(edge_cut *cut, lanes radius) {
  lanes aside = lanes_mul(flat_cross(cut->edge, cut->from), cut->per_run);
  lanes length2 = lanes_add(cut->run2, lanes_mul(cut->edge.y, cut->edge.y));
  cut->ahead = lanes_mul(flat_dot(cut->edge, cut->from), cut->per_run);
  cut->circle2 = lanes_sub(lanes_mul(radius, radius), lanes_mul(aside, aside));
  cut->circle_per_length = lanes_sqrt(lanes_div(lanes_max(cut->circle2, lanes_of(0.0F)), length2));
}

static inline resting rest_on_edge(const edge_cut *cut) {
  const lanes zero = lanes_of(0.0F);
  lanes tangent = lanes_sub(lanes_mul(cut->circle_per_length, cut->edge.y), cut->ahead);
  lanes along = lanes_min(lanes_max(tangent, zero), cut->run);
  lanes to_end = lanes_add(along, cut->ahead);
  lanes above_end2 = lanes_sub(cut->circle2, lanes_mul(to_end, to_end));
  lane_mask between = lanes_both(lanes_at_most(zero, tangent), lanes_at_most(tangent, cut->run));
  lanes above =
      lanes_pick(between, lanes_mul(cut->circle_per_length, cut->run), lanes_sqrt(lanes_max(above_end2, zero)));
  lane_mask valid = lanes_at_most(zero, lanes_pick(between, cut->circle2, above_end2));
  points point = sum(cut->from, scaled(cut->edge, lanes_mul(along, cut->per_run)));
  return (resting){lanes_pick(valid, lanes_add(point.y, above), lanes_of(CC_NO_LEVEL)), point};
}

/* Each step waits for a square root and a division, so the three edges take it together. */
static inline resting rest_on_edges(const points corner[3], lanes radius) {
  edge_cut cuts[3];
  measure_edge(&cuts[0], corner[0], corner[1]);
  measure_edge(&cuts[1], corner[1], corner[2]);
  measure_edge(&cuts[2], corner[2], corner[0]);
  cut_circle(&cuts[0], radius);
  cut_circle(&cuts[1], radius);
  cut_circle(&cuts[2], radius);
  return higher(higher(rest_on_edge(&cuts[0]), rest_on_edge(&cuts[1])), rest_on_edge(&cuts[2]));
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
  return either(valid, (resting){level, point}, edges);
}

static inline points load_points(const cc_column columns[3], int index, lanes side) {
  return (points){lanes_load(&columns[0][index]), lanes_mul(lanes_load(&columns[1][index]), side),
                  lanes_load(&columns[2][index])};
}

/* Of the lanes from the triangle `first` on, of which no more than `count` hold one. */
static inline cc_ranking rank_lanes(lanes level, int first, int count) {
  static const float PLACES[CC_WIDEST_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
  const lanes none = lanes_of(CC_NO_LEVEL);
  level = lanes_pick(lanes_less(lanes_load(PLACES), lanes_of((float)count)), level, none);
  float most = lanes_most(level);
  lane_mask is_highest = lanes_at_most(lanes_of(most), level);
  unsigned highest = lanes_bits(is_highest);
  bool is_tied = (highest & (highest - 1)) != 0;
  float next = lanes_most(lanes_pick(is_highest, none, level));
  return (cc_ranking){first + cc_subset_first(highest), most, is_tied ? most : next};
}

static void drop_on_batch(const cc_batch *batch, int first, const cc_drop *drop, cc_rests *rests) {
  CC_ASSERT(batch->count <= CC_BATCH_TRIANGLES);
  const points line = {lanes_of(drop->x), lanes_of(0.0F), lanes_of(drop->z)};
  const lanes radius = lanes_of(drop->radius);
  const lanes side = lanes_of(drop->side);
  for (int i = first; i < batch->count; i += CC_LANE_WIDTH) {
    const points corner[3] = {difference(load_points(batch->corner[0], i, side), line),
                              difference(load_points(batch->corner[1], i, side), line),
                              difference(load_points(batch->corner[2], i, side), line)};
    points normal = load_points(batch->normal, i, side);
    resting best = rest_on_edges(corner, radius);
    best = rest_on_face(best, corner, normal, lanes_sub(lanes_load(&batch->offset[i]), flat_dot(normal, line)), radius);
    lanes_store(&rests->level[i], best.level);
    lanes_store(&rests->point[0][i], lanes_add(best.point.x, line.x));
    lanes_store(&rests->point[1][i], best.point.y);
    lanes_store(&rests->point[2][i], lanes_add(best.point.z, line.z));
    rests->ranking = cc_ranking_of_both(rests->ranking, rank_lanes(best.level, i, batch->count - i));
  }
}

#endif
