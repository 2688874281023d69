/* Building a tree. tree_layout.h says what it holds. */
#include "geometry/tree.h"

#include "geometry/kernels.h"
#include "geometry/tree_layout.h"

#include <stdlib.h>

#define GRID_CELLS 65532.0   /* Leaves room to round up within 16 bits. */
#define LEAST_GRID_SIZE 1e-3 /* Metres: a flat mesh still needs a grid. */

enum { SAMPLES = 24 };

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

void cc_tree_visit(const struct cc_tree *tree, const cc_reach *reach, const double *limit, cc_triangle_visitor *visit,
                   void *context) {
  if (!tree) {
    return;
  }
  cc_lot found;
  cc_lot_start(&found, limit, visit, context);
  cc_fastest_kernels()->walk(tree, reach, &found);
  cc_lot_hand_over(&found);
}
