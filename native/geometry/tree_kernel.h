/* Walks a tree. Each kernels_*.c includes this at its own lane width. */
#ifndef CC_GEOMETRY_TREE_KERNEL_H
#define CC_GEOMETRY_TREE_KERNEL_H

#include "geometry/lanes.h"
#include "geometry/lot.h"
#include "geometry/prefetch.h"
#include "geometry/sieve.h"
#include "geometry/tree_layout.h"

/* The slab test works in floats. It widens a reach by these cells, and its times by this share: several times what
 * rounding can take from either. */
#define SLAB_PADDING (1.0 / 64)
#define SLAB_SLACK 1e-6
#define GREATEST_PACE 1e12 /* Keeps the times finite. */

static inline const node *node_at(const struct cc_tree *tree, int level, uint32_t number) {
  return &tree->nodes[tree->starts[level] + number];
}

/* For a node that has to wait its turn. */
static inline void prefetch_node(const struct cc_tree *tree, int level, uint32_t number) {
  const node *at = node_at(tree, level, number);
  cc_prefetch(at->sides[LOW]);
  cc_prefetch(&at->sides[HIGH][2][WIDTH - 1]);
}

/* The set of a node's children. Only the last node of a level lacks some. */
static inline unsigned children_of(const struct cc_tree *tree, int level, uint32_t number) {
  uint32_t left = tree->children[level] - WIDTH * number;
  return (1U << (left < WIDTH ? left : WIDTH)) - 1;
}

/* Takes the first out of a set of children. */
static inline uint32_t take_child(unsigned *children) {
  uint32_t child = (uint32_t)cc_subset_first(*children);
  *children &= *children - 1;
  return child;
}

/* Where the numbers of a lowest node's items are. */
static inline cc_packed_row items_of(const struct cc_tree *tree, uint32_t number) {
  return cc_packed_list_row(order_of(tree), number, WIDTH * LEAF);
}

/* Adds a set of the leaves of a lowest node. */
static inline void add_leaves(const struct cc_tree *tree, uint32_t number, unsigned leaves, cc_lot *restrict found) {
  const cc_packed_row items = items_of(tree, number);
  const uint32_t item_count = tree->item_count - WIDTH * LEAF * number;
  while (leaves != 0) {
    uint32_t first = LEAF * take_child(&leaves);
    cc_packed_read(items, first, LEAF, &found->numbers[found->count]);
    found->count += CC_USUALLY(first + LEAF <= item_count) ? LEAF : item_count - first;
    cc_lot_end_group(found, LEAF);
  }
}

/* An absent child has a box that no region overlaps. */
static inline unsigned children_meeting(const node *at, const shorts low[3], const shorts high[3]) {
  shorts apart = shorts_of(0);
  for (int axis = 0; axis < 3; axis++) {
    apart = shorts_either(apart, shorts_less(high[axis], shorts_load(at->sides[LOW][axis])));
    apart = shorts_either(apart, shorts_less(shorts_load(at->sides[HIGH][axis]), low[axis]));
  }
  return shorts_bits(apart) ^ ((1U << WIDTH) - 1);
}

/* A node that is still to come. */
typedef struct waiting {
  int level;
  uint32_t number;
} waiting;

/* Depth first. */
static void walk_region(const struct cc_tree *tree, const shorts low[3], const shorts high[3], cc_lot *found) {
  waiting pending[MOST_LEVELS * WIDTH];
  waiting *end = pending;
  for (waiting next = {tree->top, 0};;) {
    unsigned met = children_meeting(node_at(tree, next.level, next.number), low, high);
    CC_ASSERT((met & ~children_of(tree, next.level, next.number)) == 0);
    if (next.level > 0 && met != 0) {
      const uint32_t first = WIDTH * next.number;
      next = (waiting){next.level - 1, first + take_child(&met)};
      while (met != 0) {
        *end = (waiting){next.level, first + take_child(&met)};
        prefetch_node(tree, next.level, end++->number);
      }
      continue;
    }
    if (next.level == 0) {
      add_leaves(tree, next.number, met, found);
    }
    if (end == pending) {
      return;
    }
    next = *--end;
  }
}

static void visit_region(const struct cc_tree *tree, cc_bounds bounds, cc_lot *found) {
  cc_bounds inside = {cc_highest(bounds.low, tree->extent.low), cc_lowest(bounds.high, tree->extent.high)};
  if (!cc_is_ordered(inside.low, inside.high)) {
    return;
  }
  cells region = cells_around(tree, inside);
  shorts low[3];
  shorts high[3];
  for (int axis = 0; axis < 3; axis++) {
    low[axis] = shorts_of(region.sides[LOW][axis]);
    high[axis] = shorts_of(region.sides[HIGH][axis]);
  }
  walk_region(tree, low, high, found);
}

/* How a moving box passes the slabs of one axis. It enters one as its front reaches the near side, and leaves as its
 * back passes the far side. */
typedef struct passage {
  lanes front, back, entry_pace, exit_pace;
  size_t near_side, far_side;
} passage;

static inline passage passage_of(double centre, double half, double travel) {
  double pace = cc_clamp(cc_slabs_pace(travel), -GREATEST_PACE, GREATEST_PACE);
  double ahead = copysign(half + SLAB_PADDING, pace);
  return (passage){lanes_of((float)(centre + GRID_START + ahead)),
                   lanes_of((float)(centre + GRID_START - ahead)),
                   lanes_of((float)(pace * (1 - SLAB_SLACK))),
                   lanes_of((float)(pace * (1 + SLAB_SLACK))),
                   pace < 0 ? HIGH : LOW,
                   pace < 0 ? LOW : HIGH};
}

/* The children that the reach enters within the limit, and at what fraction of its travel. */
static inline unsigned enter_children(const passage along[3], const node *at, float limit, float entries[WIDTH]) {
  unsigned met = 0;
  for (int first = 0; first < WIDTH; first += CC_LANE_WIDTH) {
    lanes in = lanes_of(0);
    lanes out = lanes_of(limit);
    for (int axis = 0; axis < 3; axis++) {
      const passage *p = &along[axis];
      lanes near_sides = lanes_of_shorts(&at->sides[p->near_side][axis][first]);
      lanes far_sides = lanes_of_shorts(&at->sides[p->far_side][axis][first]);
      in = lanes_max(in, lanes_mul(lanes_sub(near_sides, p->front), p->entry_pace));
      out = lanes_min(out, lanes_mul(lanes_sub(far_sides, p->back), p->exit_pace));
    }
    lanes_store(&entries[first], in);
    met |= lanes_bits(lanes_at_most(in, out)) << first;
  }
  return met;
}

/* A node, or with a level of -1 a leaf, and the fraction of the travel at which the reach enters it. */
typedef struct entered {
  float entry;
  int level;
  uint32_t number;
} entered;

/* Adds one to those from `first` up to `end`, of which the nearest is last. */
static inline void put_in_order(const entered *first, entered *end, entered one) {
  for (; end > first && end[-1].entry < one.entry; end--) {
    *end = end[-1];
  }
  *end = one;
}

/* Asks for the numbers of a lowest node's items, so that they come while its boxes are tested. */
static inline void prefetch_leaves(const struct cc_tree *tree, uint32_t number) {
  const cc_packed_row items = items_of(tree, number);
  cc_prefetch(items.bytes + items.bit / 8);
  cc_prefetch(items.bytes + (items.bit + WIDTH * LEAF * items.width) / 8);
}

/* Takes the nearest child first, as a hit in it may put the rest beyond the limit. */
static void walk_travel(const struct cc_tree *tree, const passage along[3], cc_lot *found) {
  entered pending[MOST_LEVELS * WIDTH];
  entered *end = pending;
  float limit = (float)cc_lot_limit(found);
  for (entered next = {0, tree->top, 0};;) {
    float entries[WIDTH];
    unsigned met = 0;
    if (next.level < 0) {
      add_leaves(tree, next.number / WIDTH, 1U << next.number % WIDTH, found);
      limit = (float)cc_lot_limit(found);
    } else {
      if (next.level == 0) {
        prefetch_leaves(tree, next.number);
      }
      met = enter_children(along, node_at(tree, next.level, next.number), limit, entries) &
            children_of(tree, next.level, next.number);
    }
    if (met != 0) {
      const entered *siblings = end;
      uint32_t nearest = take_child(&met);
      while (met != 0) {
        uint32_t other = take_child(&met);
        uint32_t further = entries[other] < entries[nearest] ? nearest : other;
        nearest ^= other ^ further;
        if (next.level > 0) {
          prefetch_node(tree, next.level - 1, WIDTH * next.number + further);
        }
        put_in_order(siblings, end++, (entered){entries[further], next.level - 1, WIDTH * next.number + further});
      }
      next = (entered){entries[nearest], next.level - 1, WIDTH * next.number + nearest};
      continue;
    }
    do {
      if (end == pending) {
        return;
      }
      next = *--end;
    } while (next.entry > limit);
  }
}

static void visit_travel(const struct cc_tree *tree, const cc_reach *reach, cc_lot *found) {
  cc_vec3 centre = in_cells(tree, cc_sub(reach->centre, tree->extent.low));
  cc_vec3 half = in_cells(tree, cc_reach_padded_half(reach));
  cc_vec3 travel = in_cells(tree, reach->travel);
  const passage along[3] = {passage_of(centre.x, half.x, travel.x), passage_of(centre.y, half.y, travel.y),
                            passage_of(centre.z, half.z, travel.z)};
  walk_travel(tree, along, found);
}

static void walk_tree(const struct cc_tree *tree, const cc_reach *reach, cc_lot *found) {
  if (!found->limit && cc_reach_is_compact(reach)) {
    visit_region(tree, cc_reach_bounds(reach), found);
  } else {
    visit_travel(tree, reach, found);
  }
}

#endif
