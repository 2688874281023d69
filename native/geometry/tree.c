/* The boxes lie on a grid of 16 bits over the shape's bounds, so a node takes 16 bytes. A leaf is a triangle or a box.
 */
#include "geometry/tree.h"

#include "geometry/prefetch.h"

#include <stdlib.h>

#define GRID_CELLS 65534.0   /* Leaves room to round up within 16 bits. */
#define LEAST_GRID_SIZE 1e-3 /* Metres: a flat mesh still needs a grid. */

enum {
  /* A split halves the spread of the centres on one axis, which 17 bits allow 17 times. Triangles that share a centre
   * are then halved by count. */
  MAX_DEPTH = 3 * 17 + 31,
  SMALL_BRANCH_NODES = 128, /* 2 KiB. Fetching larger ones whole gains nothing. */
  BATCH_SIZE = 64
};

typedef struct node {
  uint16_t low[3], high[3];
  int32_t content; /* A leaf's triangle; or, negated, how many nodes a branch spans with itself. */
} node;

struct cc_tree {
  cc_bounds extent;
  cc_vec3 cells_per_metre;
  node nodes[]; /* Depth first. */
};

static bool is_leaf(const node *at) {
  return at->content >= 0;
}

static int span(const node *at) {
  return is_leaf(at) ? 1 : -at->content;
}

static const node *second_child(const node *branch) {
  return branch + 1 + span(branch + 1);
}

static cc_vec3 in_cells(const struct cc_tree *tree, cc_vec3 offset) {
  return cc_times(offset, tree->cells_per_metre);
}

static inline node cells_around(const struct cc_tree *tree, cc_bounds bounds) {
  CC_ASSERT(cc_is_ordered(tree->extent.low, bounds.low) && cc_is_ordered(bounds.high, tree->extent.high));
  cc_vec3 low = in_cells(tree, cc_sub(bounds.low, tree->extent.low));
  cc_vec3 high = in_cells(tree, cc_sub(bounds.high, tree->extent.low));
  return (node){{(uint16_t)low.x, (uint16_t)low.y, (uint16_t)low.z},
                {(uint16_t)(high.x + 1), (uint16_t)(high.y + 1), (uint16_t)(high.z + 1)},
                0};
}

/* Building. */

/* What a tree is built over: the shape's triangles, or else the boxes. */
typedef struct source {
  const cc_shape *shape;
  const cc_bounds *boxes;
  size_t count;
} source;

static inline cc_bounds leaf_bounds(source from, size_t leaf) {
  const cc_shape *shape = from.shape;
  if (!shape) {
    return from.boxes[leaf];
  }
  const uint32_t *corners = &shape->indices[3 * leaf];
  cc_vec3 a = shape->vertices[corners[0]];
  cc_vec3 b = shape->vertices[corners[1]];
  cc_vec3 c = shape->vertices[corners[2]];
  return (cc_bounds){cc_lowest(a, cc_lowest(b, c)), cc_highest(a, cc_highest(b, c))};
}

static void lay_grid(struct cc_tree *tree, source from) {
  cc_bounds extent = cc_no_bounds();
  for (size_t i = 0; i < from.count; i++) {
    extent = cc_bounds_around(extent, leaf_bounds(from, i));
  }
  cc_vec3 size = cc_highest(cc_sub(extent.high, extent.low), cc_vec(LEAST_GRID_SIZE, LEAST_GRID_SIZE, LEAST_GRID_SIZE));
  tree->extent = extent;
  tree->cells_per_metre = cc_vec(GRID_CELLS / size.x, GRID_CELLS / size.y, GRID_CELLS / size.z);
}

/* In half cells. */
static int32_t centre(const node *leaf, int axis) {
  return leaf->low[axis] + leaf->high[axis];
}

/* The least and the greatest of some centres on one axis. */
typedef struct spread {
  int32_t least, most;
} spread;

static spread widened(spread so_far, int32_t value) {
  return (spread){value < so_far.least ? value : so_far.least, value > so_far.most ? value : so_far.most};
}

/* Moves the leaves with a centre up to `middle` to the front, and counts them. It has no branch to mispredict. */
static size_t partition(node *leaves, size_t count, int axis, int32_t middle) {
  size_t front = 0;
  for (size_t i = 0; i < count; i++) {
    bool is_before = centre(&leaves[i], axis) <= middle;
    node leaf = leaves[i];
    leaves[i] = leaves[front];
    leaves[front] = leaf;
    front += is_before;
  }
  return front;
}

/* Parts the leaves at the middle of the axis on which their centres spread over the most metres. Returns how many the
 * first part has. */
static size_t split(const struct cc_tree *tree, node *leaves, size_t count) {
  spread x = {INT32_MAX, 0}, y = x, z = x;
  for (size_t i = 0; i < count; i++) {
    x = widened(x, centre(&leaves[i], 0));
    y = widened(y, centre(&leaves[i], 1));
    z = widened(z, centre(&leaves[i], 2));
  }
  const spread spreads[] = {x, y, z};
  const double widths[] = {(x.most - x.least) / tree->cells_per_metre.x, (y.most - y.least) / tree->cells_per_metre.y,
                           (z.most - z.least) / tree->cells_per_metre.z};
  int axis = widths[1] > widths[0] ? 1 : 0;
  axis = widths[2] > widths[axis] ? 2 : axis;
  return widths[axis] > 0 ? partition(leaves, count, axis, (spreads[axis].least + spreads[axis].most) / 2) : count / 2;
}

/* Writes the 2 * count - 1 nodes over `leaves` from `top` on. The leaves wait at the end of the same array, at least
 * count - 1 nodes further on, so none is overwritten before its turn. */
static void assemble(const struct cc_tree *tree, node *top, node *leaves, size_t count, int depth) {
  CC_ASSERT(count > 0 && top + count - 1 <= leaves && depth <= MAX_DEPTH);
  if (count == 1) {
    *top = *leaves;
    return;
  }
  size_t first_count = count == 2 ? 1 : split(tree, leaves, count);
  node *first = top + 1;
  node *second = top + 2 * first_count;
  assemble(tree, first, leaves, first_count, depth + 1);
  assemble(tree, second, leaves + first_count, count - first_count, depth + 1);
  for (int axis = 0; axis < 3; axis++) {
    top->low[axis] = first->low[axis] < second->low[axis] ? first->low[axis] : second->low[axis];
    top->high[axis] = first->high[axis] > second->high[axis] ? first->high[axis] : second->high[axis];
  }
  top->content = -(int32_t)(2 * count - 1);
}

static struct cc_tree *build(source from) {
  size_t count = from.count;
  CC_ASSERT(count > 0 && count <= CC_MAX_TRIANGLES);
  struct cc_tree *tree = malloc(sizeof *tree + (2 * count - 1) * sizeof(node));
  if (!tree) {
    return NULL;
  }
  lay_grid(tree, from);
  node *leaves = tree->nodes + count - 1;
  for (size_t i = 0; i < count; i++) {
    leaves[i] = cells_around(tree, leaf_bounds(from, i));
    leaves[i].content = (int32_t)i;
  }
  assemble(tree, tree->nodes, leaves, count, 0);
  return tree;
}

struct cc_tree *cc_tree_build(const cc_shape *shape) {
  return build((source){.shape = shape, .count = shape->triangle_count});
}

struct cc_tree *cc_tree_of_boxes(const cc_bounds *boxes, size_t count) {
  return build((source){.boxes = boxes, .count = count});
}

/* Visiting. */

/* Hands triangles to a visitor several at a time. */
typedef struct batch {
  cc_triangle_visitor *visit;
  void *context;
  size_t count;
  uint32_t triangles[BATCH_SIZE];
} batch;

static void flush(batch *found) {
  if (found->count > 0) {
    found->visit(found->context, found->triangles, found->count);
    found->count = 0;
  }
}

static void add(batch *found, const node *leaf) {
  CC_ASSERT(is_leaf(leaf) && found->count < BATCH_SIZE);
  found->triangles[found->count++] = (uint32_t)leaf->content;
  if (found->count == BATCH_SIZE) {
    flush(found);
  }
}

/* Any gap on any axis sets the sign bit. */
static bool overlap(const node *a, const node *b) {
  return ((a->high[0] - b->low[0]) | (b->high[0] - a->low[0]) | (a->high[1] - b->low[1]) | (b->high[1] - a->low[1]) |
          (a->high[2] - b->low[2]) | (b->high[2] - a->low[2])) >= 0;
}

/* Asks for the nodes that follow a branch: all of a small one, or else its far child. Returns the end of those that
 * have all been asked for. */
static const node *prefetch_under(const node *branch) {
  const int nodes_per_line = CC_CACHE_LINE / sizeof(node);
  if (span(branch) > SMALL_BRANCH_NODES) {
    cc_prefetch(second_child(branch));
    return branch;
  }
  for (int i = nodes_per_line; i < span(branch); i += nodes_per_line) {
    cc_prefetch(branch + i);
  }
  return branch + span(branch);
}

static void walk_overlapping(const node *root, node cells, batch *found) {
  const node *fetched = root;
  for (const node *at = root, *end = root + span(root); at < end;) {
    if (!overlap(at, &cells)) {
      at += span(at);
      continue;
    }
    if (is_leaf(at)) {
      add(found, at);
    } else if (at >= fetched) {
      fetched = prefetch_under(at);
    }
    at++;
  }
}

/* A node, and the fraction of the travel at which the reach enters it. */
typedef struct entered {
  const node *at;
  double entry;
} entered;

static inline entered enter(const cc_slabs *slabs, const node *at) {
  cc_bounds box = {{at->low[0], at->low[1], at->low[2]}, {at->high[0], at->high[1], at->high[2]}};
  return (entered){at, cc_slabs_entry(slabs, box)};
}

/* Takes the nearer child first, and hands a ray each triangle at once, as a hit lowers `*limit`. */
static void walk_along(const node *root, cc_slabs slabs, const double *limit, batch *found) {
  entered pending[MAX_DEPTH + 1];
  int count = 0;
  pending[count++] = enter(&slabs, root);
  while (count > 0) {
    double end = limit ? *limit : 1;
    entered next = pending[--count];
    while (next.entry <= end && !is_leaf(next.at)) {
      entered first = enter(&slabs, next.at + 1);
      entered second = enter(&slabs, second_child(next.at));
      entered further = second.entry < first.entry ? first : second;
      next = second.entry < first.entry ? second : first;
      if (further.entry <= end) {
        CC_ASSERT(count <= MAX_DEPTH);
        pending[count++] = further;
      }
    }
    if (next.entry <= end) {
      add(found, next.at);
      if (limit) {
        flush(found);
      }
    }
  }
}

void cc_tree_visit(const struct cc_tree *tree, const cc_reach *reach, const double *limit, cc_triangle_visitor *visit,
                   void *context) {
  if (!tree) {
    return;
  }
  cc_bounds whole = cc_reach_bounds(reach);
  cc_bounds region = {cc_highest(whole.low, tree->extent.low), cc_lowest(whole.high, tree->extent.high)};
  if (!cc_is_ordered(region.low, region.high)) {
    return;
  }
  batch found; /* An initialiser would clear the triangles too. */
  found.visit = visit;
  found.context = context;
  found.count = 0;
  if (!limit && cc_reach_is_compact(reach)) {
    walk_overlapping(tree->nodes, cells_around(tree, region), &found);
  } else {
    cc_slabs slabs = cc_slabs_of(in_cells(tree, cc_sub(reach->centre, tree->extent.low)),
                                 in_cells(tree, cc_reach_padded_half(reach)), in_cells(tree, reach->travel));
    walk_along(tree->nodes, slabs, limit, &found);
  }
  flush(&found);
}

void cc_shape_visit_triangles(const cc_shape *shape, const cc_reach *reach, const double *limit,
                              cc_triangle_visitor *visit, void *context) {
  cc_tree_visit(shape->tree, reach, limit, visit, context);
}
