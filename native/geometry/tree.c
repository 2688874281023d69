/* A node is the boxes of eight children, on a grid of 16 bits over the tree's extent, and SIMD tests them together. A
 * leaf is four items: triangles, or boxes.
 *
 * Every leaf and node is full but the last of its level, so the tree needs no pointers and is never deep: the children
 * of node n are 8n to 8n + 7 of the level below, and leaf n has the items 4n to 4n + 3 of the tree's order. */
#include "geometry/tree.h"

#include "geometry/lanes.h"
#include "geometry/lot.h"
#include "geometry/packed_list.h"

#include <stdlib.h>

#define GRID_CELLS 65532.0   /* Leaves room to round up within 16 bits. */
#define GRID_START (-32766)  /* The cell of the extent's low corner. */
#define LEAST_GRID_SIZE 1e-3 /* Metres: a flat mesh still needs a grid. */

/* The slab test works in floats. It widens a reach by these cells, and its times by this share: several times what
 * rounding can take from either. */
#define SLAB_PADDING (1.0 / 64)
#define SLAB_SLACK 1e-6
#define GREATEST_PACE 1e12 /* Keeps the times finite. */

enum { WIDTH = 8, LEAF = 4, MOST_LEVELS = 7, SAMPLES = 24 };
enum { LOW, HIGH };

_Static_assert(CC_MAX_TRIANGLES <= LEAF << 3 * MOST_LEVELS, "one node covers any shape");
_Static_assert(CC_PACKED_RUN % LEAF == 0, "a leaf is read from one run");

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
  node nodes[];
};

typedef struct cells {
  int16_t sides[2][3];
} cells;

static const cc_packed_list *order_of(const struct cc_tree *tree) {
  return (const cc_packed_list *)(const void *)&tree->nodes[tree->node_count];
}

static cc_vec3 in_cells(const struct cc_tree *tree, cc_vec3 offset) {
  return cc_times(offset, tree->cells_per_metre);
}

static int16_t cell_at(double from_start) {
  return (int16_t)((int32_t)from_start + GRID_START);
}

static inline cells cells_around(const struct cc_tree *tree, cc_bounds bounds) {
  CC_ASSERT(cc_is_ordered(tree->extent.low, bounds.low) && cc_is_ordered(bounds.high, tree->extent.high));
  cc_vec3 low = in_cells(tree, cc_sub(bounds.low, tree->extent.low));
  cc_vec3 high = in_cells(tree, cc_sub(bounds.high, tree->extent.low));
  return (cells){{{cell_at(low.x), cell_at(low.y), cell_at(low.z)},
                  {cell_at(high.x + 1), cell_at(high.y + 1), cell_at(high.z + 1)}}};
}

/* Building. */

/* What a tree is built over: triangles, or else boxes. */
typedef struct source {
  const cc_vec3 *vertices;
  const uint32_t *indices;
  const cc_bounds *boxes;
  size_t count;
} source;

typedef struct item {
  cells box;
  uint32_t number;
} item;

static inline cc_bounds bounds_of(const source *from, size_t number) {
  if (from->boxes) {
    return from->boxes[number];
  }
  const uint32_t *corners = &from->indices[3 * number];
  return cc_triangle_bounds(from->vertices[corners[0]], from->vertices[corners[1]], from->vertices[corners[2]]);
}

static void lay_out(struct cc_tree *tree, const source *from) {
  cc_bounds extent = cc_no_bounds();
  for (size_t i = 0; i < from->count; i++) {
    extent = cc_bounds_around(extent, bounds_of(from, i));
  }
  cc_vec3 size = cc_highest(cc_sub(extent.high, extent.low), cc_vec(LEAST_GRID_SIZE, LEAST_GRID_SIZE, LEAST_GRID_SIZE));
  *tree = (struct cc_tree){.extent = extent,
                           .cells_per_metre = {GRID_CELLS / size.x, GRID_CELLS / size.y, GRID_CELLS / size.z},
                           .item_count = (uint32_t)from->count,
                           .top = -1};
  uint32_t count = (tree->item_count + LEAF - 1) / LEAF;
  do {
    tree->top++;
    tree->starts[tree->top] = tree->node_count;
    tree->children[tree->top] = count;
    count = (count + WIDTH - 1) / WIDTH;
    tree->node_count += count;
  } while (count > 1);
}

/* In half cells. */
static int32_t centre(const item *one, int axis) {
  return one->box.sides[LOW][axis] + one->box.sides[HIGH][axis];
}

/* The places of a sequence of samples, which falls in with no pattern of a grid. */
static size_t scattered(uint32_t turn, size_t count) {
  return (size_t)((uint64_t)(turn * 0x9e3779b9U) * count >> 32);
}

/* An order of items: along one axis, and where they are level, as a grid's are, along another. */
typedef struct axes {
  int first, second;
} axes;

static int64_t rank(const item *one, axes by) {
  return (int64_t)centre(one, by.first) * (1 << 18) + centre(one, by.second);
}

/* The axes on which the centres of a sample of the items spread over the most metres. */
static axes widest_axes(const struct cc_tree *tree, const item *items, size_t count) {
  cc_bounds centres = cc_no_bounds();
  for (uint32_t i = 0; i < count && i < SAMPLES; i++) {
    const item *one = &items[count > SAMPLES ? scattered(i, count) : i];
    cc_vec3 at = {centre(one, 0), centre(one, 1), centre(one, 2)};
    centres = cc_bounds_around(centres, (cc_bounds){at, at});
  }
  cc_vec3 spread = cc_sub(centres.high, centres.low);
  const double widths[] = {spread.x / tree->cells_per_metre.x, spread.y / tree->cells_per_metre.y,
                           spread.z / tree->cells_per_metre.z};
  int first = widths[1] > widths[0] ? 1 : 0;
  first = widths[2] > widths[first] ? 2 : first;
  return (axes){first, (first + (widths[(first + 1) % 3] > widths[(first + 2) % 3] ? 1 : 2)) % 3};
}

/* Moves the items that rank below `bound` to the front, and counts them. It has no branch to mispredict. */
static size_t partition(item *items, size_t count, axes by, int64_t bound) {
  size_t front = 0;
  for (size_t i = 0; i < count; i++) {
    bool is_before = rank(&items[i], by) < bound;
    item one = items[i];
    items[i] = items[front];
    items[front] = one;
    front += is_before;
  }
  return front;
}

static int64_t middle_of(int64_t a, int64_t b, int64_t c) {
  return (a < b) == (b < c) ? b : (b < a) == (a < c) ? a : c;
}

/* Moves the `wanted` items of the lowest ranks to the front, by quickselect. */
static void select_lowest(item *items, size_t count, size_t wanted, axes by) {
  for (uint32_t turn = (uint32_t)count; wanted > 0 && wanted < count; turn += 3) {
    int64_t pivot = middle_of(rank(&items[scattered(turn, count)], by), rank(&items[scattered(turn + 1, count)], by),
                              rank(&items[scattered(turn + 2, count)], by));
    size_t front = partition(items, count, by, pivot);
    if (front > wanted) {
      count = front;
      continue;
    }
    if (front == 0) { /* The pivot is the lowest, and those that tie with it may come in any order. */
      front = partition(items, count, by, pivot + 1);
      front = front < wanted ? front : wanted;
    }
    items += front;
    count -= front;
    wanted -= front;
  }
}

/* Puts the items in the tree's order. Each cut across the widest axis falls between whole children. */
static void arrange(const struct cc_tree *tree, item *items, size_t count) {
  if (count <= LEAF) {
    return;
  }
  size_t per_child = LEAF;
  while (per_child * WIDTH < count) {
    per_child *= WIDTH;
  }
  size_t first_count = (count + per_child - 1) / per_child / 2 * per_child;
  select_lowest(items, count, first_count, widest_axes(tree, items, count));
  arrange(tree, items, first_count);
  arrange(tree, items + first_count, count - first_count);
}

static void widen_child(struct cc_tree *tree, int level, uint32_t child, const cells *box) {
  node *parent = &tree->nodes[tree->starts[level] + child / WIDTH];
  for (int axis = 0; axis < 3; axis++) {
    int16_t *low = &parent->sides[LOW][axis][child % WIDTH];
    int16_t *high = &parent->sides[HIGH][axis][child % WIDTH];
    *low = (int16_t)(box->sides[LOW][axis] < *low ? box->sides[LOW][axis] : *low);
    *high = (int16_t)(box->sides[HIGH][axis] > *high ? box->sides[HIGH][axis] : *high);
  }
}

static cells box_of_child(const struct cc_tree *tree, int level, uint32_t child) {
  const node *parent = &tree->nodes[tree->starts[level] + child / WIDTH];
  cells box;
  for (int axis = 0; axis < 3; axis++) {
    box.sides[LOW][axis] = parent->sides[LOW][axis][child % WIDTH];
    box.sides[HIGH][axis] = parent->sides[HIGH][axis][child % WIDTH];
  }
  return box;
}

static void fill_nodes(struct cc_tree *tree, const item *items) {
  node empty;
  for (int i = 0; i < 3 * WIDTH; i++) {
    empty.sides[LOW][i / WIDTH][i % WIDTH] = INT16_MAX;
    empty.sides[HIGH][i / WIDTH][i % WIDTH] = INT16_MIN;
  }
  for (uint32_t i = 0; i < tree->node_count; i++) {
    tree->nodes[i] = empty;
  }
  for (uint32_t i = 0; i < tree->item_count; i++) {
    widen_child(tree, 0, i / LEAF, &items[i].box);
  }
  for (int level = 0; level < tree->top; level++) {
    for (uint32_t child = 0; child < tree->children[level]; child++) {
      cells box = box_of_child(tree, level, child);
      widen_child(tree, level + 1, child / WIDTH, &box);
    }
  }
}

static struct cc_tree *assemble(const struct cc_tree *head, const item *items, uint32_t *order) {
  for (uint32_t i = 0; i < head->item_count; i++) {
    order[i] = items[i].number;
  }
  struct cc_tree *tree =
      malloc(sizeof *tree + head->node_count * sizeof(node) + cc_packed_list_size(order, head->item_count));
  if (tree) {
    *tree = *head;
    fill_nodes(tree, items);
    cc_packed_list_write(&tree->nodes[tree->node_count], order, tree->item_count);
  }
  return tree;
}

static struct cc_tree *build(const source *from) {
  CC_ASSERT(from->count > 0 && from->count <= CC_MAX_TRIANGLES);
  item *items = malloc(from->count * (sizeof *items + sizeof(uint32_t))); /* Their numbers follow. */
  if (!items) {
    return NULL;
  }
  struct cc_tree head;
  lay_out(&head, from);
  for (size_t i = 0; i < from->count; i++) {
    items[i] = (item){cells_around(&head, bounds_of(from, i)), (uint32_t)i};
  }
  arrange(&head, items, from->count);
  struct cc_tree *tree = assemble(&head, items, (uint32_t *)(void *)(items + from->count));
  free(items);
  return tree;
}

struct cc_tree *cc_tree_of_triangles(const cc_vec3 *vertices, const uint32_t *indices, size_t count) {
  return build(&(source){.vertices = vertices, .indices = indices, .count = count});
}

struct cc_tree *cc_tree_of_boxes(const cc_bounds *boxes, size_t count) {
  return build(&(source){.boxes = boxes, .count = count});
}

/* Visiting. */

static inline const node *node_at(const struct cc_tree *tree, int level, uint32_t number) {
  return &tree->nodes[tree->starts[level] + number];
}

/* The set of a node's children. Only the last node of a level lacks some. */
static inline unsigned children_of(const struct cc_tree *tree, int level, uint32_t number) {
  uint32_t left = tree->children[level] - WIDTH * number;
  return (1U << (left < WIDTH ? left : WIDTH)) - 1;
}

static inline void add_leaf(const struct cc_tree *tree, uint32_t leaf, cc_lot *found) {
  cc_packed_reader order = cc_packed_list_row(order_of(tree), leaf, LEAF);
  uint32_t *numbers = &found->numbers[found->count];
  for (int i = 0; i < LEAF; i++) {
    numbers[i] = cc_packed_next(&order);
  }
  uint32_t left = tree->item_count - LEAF * leaf;
  found->count += left < LEAF ? left : LEAF;
  cc_lot_end_group(found, LEAF);
}

/* Takes the lowest bit out of a set of children. */
static inline uint32_t take_child(unsigned *children) {
  CC_ASSERT(*children != 0);
#if defined(__GNUC__)
  uint32_t child = (uint32_t)__builtin_ctz(*children);
#else
  uint32_t child = 0;
  while (!(*children >> child & 1)) {
    child++;
  }
#endif
  *children &= *children - 1;
  return child;
}

typedef struct region_walk {
  shorts sides[2][3];
  const struct cc_tree *tree;
  cc_lot *found;
} region_walk;

/* An absent child has a box that no region overlaps. */
static void walk_region(const region_walk *w, int level, uint32_t number) {
  const node *at = node_at(w->tree, level, number);
  shorts apart = shorts_of(0);
  for (int axis = 0; axis < 3; axis++) {
    apart = shorts_either(apart, shorts_less(w->sides[HIGH][axis], shorts_load(at->sides[LOW][axis])));
    apart = shorts_either(apart, shorts_less(shorts_load(at->sides[HIGH][axis]), w->sides[LOW][axis]));
  }
  for (unsigned met = shorts_bits(apart) ^ ((1U << WIDTH) - 1); met != 0;) {
    uint32_t child = WIDTH * number + take_child(&met);
    CC_ASSERT(child < w->tree->children[level]);
    if (level > 0) {
      walk_region(w, level - 1, child);
    } else {
      add_leaf(w->tree, child, w->found);
    }
  }
}

static void visit_region(const struct cc_tree *tree, cc_bounds bounds, cc_lot *found) {
  cc_bounds inside = {cc_highest(bounds.low, tree->extent.low), cc_lowest(bounds.high, tree->extent.high)};
  if (!cc_is_ordered(inside.low, inside.high)) {
    return;
  }
  cells region = cells_around(tree, inside);
  region_walk w;
  w.tree = tree;
  w.found = found;
  for (int axis = 0; axis < 3; axis++) {
    w.sides[LOW][axis] = shorts_of(region.sides[LOW][axis]);
    w.sides[HIGH][axis] = shorts_of(region.sides[HIGH][axis]);
  }
  walk_region(&w, tree->top, 0);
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

/* Takes the nearest child first, as a hit in it may put the rest beyond the limit. */
static void walk_travel(const struct cc_tree *tree, const passage along[3], cc_lot *found) {
  entered pending[MOST_LEVELS * WIDTH];
  entered *end = pending;
  float limit = (float)cc_lot_limit(found);
  for (entered next = {0, tree->top, 0};;) {
    float entries[WIDTH];
    unsigned met = 0;
    if (next.level < 0) {
      add_leaf(tree, next.number, found);
      limit = (float)cc_lot_limit(found);
    } else {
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

void cc_tree_visit(const struct cc_tree *tree, const cc_reach *reach, const double *limit, cc_triangle_visitor *visit,
                   void *context) {
  if (!tree) {
    return;
  }
  cc_lot found;
  cc_lot_start(&found, limit, visit, context);
  if (!limit && cc_reach_is_compact(reach)) {
    visit_region(tree, cc_reach_bounds(reach), &found);
  } else {
    visit_travel(tree, reach, &found);
  }
  cc_lot_hand_over(&found);
}
