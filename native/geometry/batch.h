/* Triangles laid out for SIMD, one array to a coordinate, and the kernel that runs over them. */
#ifndef CC_GEOMETRY_BATCH_H
#define CC_GEOMETRY_BATCH_H

#include "geometry/processor.h"
#include "geometry/triangle.h"

#include <float.h>
#include <string.h>

enum { CC_BATCH_TRIANGLES = 256, CC_BATCH_ROOM = CC_BATCH_TRIANGLES + CC_WIDEST_LANES };

/** The level of a triangle that a sphere falls past. */
#define CC_NO_LEVEL (-FLT_MAX)

typedef float cc_column[CC_BATCH_ROOM];

typedef struct cc_batch {
  CC_LANE_ALIGNED cc_column corner[3][3]; /* By corner, then axis. */
  cc_column normal[3], offset;
  int count;
} cc_batch;

/** A sphere that comes down the vertical line through x and z; or up it, when `side` is -1 instead of 1. */
typedef struct cc_drop {
  float x, z, radius, side;
} cc_drop;

/** The top of some rests, which is all that most questions need of them. */
typedef struct cc_ranking {
  int highest; /* The first triangle with the highest rest. */
  float level, next_level;
} cc_ranking;

/** Where that sphere comes to rest on each triangle. Heights are multiplied by the drop's side. */
typedef struct cc_rests {
  CC_LANE_ALIGNED cc_column level; /* The height of its centre. */
  cc_column point[3];
  cc_ranking ranking;
} cc_rests;

static inline cc_ranking cc_no_ranking(void) {
  cc_ranking none = {0, CC_NO_LEVEL, CC_NO_LEVEL};
  return none;
}

/** The ranking of some rests together with some later ones. */
static inline cc_ranking cc_ranking_of_both(cc_ranking a, cc_ranking b) {
  cc_ranking both = {b.level > a.level ? b.highest : a.highest, glm_max(a.level, b.level),
                     glm_max(glm_max(a.next_level, b.next_level), glm_min(a.level, b.level))};
  return both;
}

static inline bool cc_is_same_drop(const cc_drop *a, const cc_drop *b) {
  return a->x == b->x && CC_USUALLY(a->z == b->z && a->radius == b->radius && a->side == b->side);
}

/** Writes the rests on the triangles from `first` on, and adds them to the ranking. */
typedef void cc_drop_kernel(const cc_batch *batch, int first, const cc_drop *drop, cc_rests *rests);

/** For triangles that are far from upright and whose edges the sphere cannot reach: it rests on their planes. */
cc_drop_kernel cc_drop_on_planes;

static inline void cc_batch_store(cc_column columns[3], int index, vec3s v) {
  columns[0][index] = v.x;
  columns[1][index] = v.y;
  columns[2][index] = v.z;
}

static inline vec3s cc_batch_load(const cc_column columns[3], int index) {
  return cc_local(columns[0][index], columns[1][index], columns[2][index]);
}

static inline void cc_batch_add(cc_batch *batch, const cc_triangle *triangle) {
  CC_ASSERT(batch->count < CC_BATCH_TRIANGLES);
  CC_ASSERT(cc_is_unit(cc_widen(triangle->normal)));
  int index = batch->count++;
  cc_batch_store(batch->corner[0], index, triangle->a);
  cc_batch_store(batch->corner[1], index, triangle->b);
  cc_batch_store(batch->corner[2], index, triangle->c);
  cc_batch_store(batch->normal, index, triangle->normal);
  batch->offset[index] = triangle->offset;
}

static inline cc_triangle cc_batch_triangle(const cc_batch *batch, int index) {
  CC_ASSERT(index >= 0 && index < batch->count);
  return (cc_triangle){cc_batch_load(batch->corner[0], index), cc_batch_load(batch->corner[1], index),
                       cc_batch_load(batch->corner[2], index), cc_batch_load(batch->normal, index),
                       batch->offset[index]};
}

/** Clears the lanes past the last triangle. Call it before a kernel. */
static inline void cc_batch_seal(cc_batch *batch) {
  CC_ASSERT(batch->count + CC_WIDEST_LANES <= CC_BATCH_ROOM);
  const size_t bytes = CC_WIDEST_LANES * sizeof(float);
  for (int axis = 0; axis < 3; axis++) {
    for (int corner = 0; corner < 3; corner++) {
      memset(&batch->corner[corner][axis][batch->count], 0, bytes);
    }
    memset(&batch->normal[axis][batch->count], 0, bytes);
  }
  memset(&batch->offset[batch->count], 0, bytes);
}

#endif
