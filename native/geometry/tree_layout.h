/* What a tree holds, for its builder and its kernel alone.
 *
 * A node is the boxes of eight children, on a grid of 16 bits over the tree's extent, and SIMD tests them together. A
 * leaf is four items: triangles, or boxes.
 *
 * Every leaf and node is full but the last of its level, so the tree needs no pointers and is never deep: the children
 * of node n are 8n to 8n + 7 of the level below, and leaf n has the items 4n to 4n + 3 of the tree's order. */
#ifndef CC_GEOMETRY_TREE_LAYOUT_H
#define CC_GEOMETRY_TREE_LAYOUT_H

#include "geometry/packed_list.h"
#include "geometry/reach.h"

#define GRID_START (-32766) /* The cell of the extent's low corner. */

enum { WIDTH_BITS = 3, WIDTH = 1 << WIDTH_BITS, LEAF = 4, MOST_LEVELS = 7 };
enum { LOW, HIGH };

_Static_assert(CC_MAX_TRIANGLES <= LEAF << WIDTH_BITS * MOST_LEVELS, "one node covers any shape");
_Static_assert(CC_PACKED_RUN % (WIDTH * LEAF) == 0, "the leaves of a node lie in one run");

typedef struct node {
  int16_t sides[2][3][WIDTH]; /* LOW or HIGH, then by axis and child. */
} node;

/* After the nodes come the items' numbers, in the tree's order, as a packed list. */
struct cc_tree {
  cc_bounds extent;
  cc_vec3 cells_per_metre;
  uint32_t item_count, node_count;
  int top;                        /* The root's level. The nodes of level 0 have leaves for children. */
  uint32_t starts[MOST_LEVELS];   /* The first node of each level, */
  uint32_t children[MOST_LEVELS]; /* and how many children its nodes have in all. */
  _Alignas(double) node nodes[];  /* That starts them at a multiple of 16, so no load crosses a cache line. */
};

typedef struct cells {
  int16_t sides[2][3];
} cells;

static inline const cc_packed_list *order_of(const struct cc_tree *tree) {
  return (const cc_packed_list *)(const void *)&tree->nodes[tree->node_count];
}

static inline cc_vec3 in_cells(const struct cc_tree *tree, cc_vec3 offset) {
  return cc_times(offset, tree->cells_per_metre);
}

static inline int16_t cell_at(double from_start) {
  return (int16_t)((int32_t)from_start + GRID_START);
}

static inline cells cells_around(const struct cc_tree *tree, cc_bounds bounds) {
  CC_ASSERT(cc_is_ordered(tree->extent.low, bounds.low) && cc_is_ordered(bounds.high, tree->extent.high));
  cc_vec3 low = in_cells(tree, cc_sub(bounds.low, tree->extent.low));
  cc_vec3 high = in_cells(tree, cc_sub(bounds.high, tree->extent.low));
  return (cells){{{cell_at(low.x), cell_at(low.y), cell_at(low.z)},
                  {cell_at(high.x + 1), cell_at(high.y + 1), cell_at(high.z + 1)}}};
}

#endif
