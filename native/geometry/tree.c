/* Building a tree. tree_layout.h says what it holds. */
#include "geometry/tree.h"

#include "geometry/kernels.h"
#include "geometry/tree_layout.h"

#include <stdlib.h>

#define GRID_CELLS 65532.0   /* Leaves room to round up within 16 bits. */
#define LEAST_GRID_SIZE 1e-3 /* Metres: a flat mesh still needs a grid. */

enum { SAMPLES = 24, CENTRE_BITS = 17 };

/* What a tree is built over: triangles, or else boxes. */
typedef struct source {
  const cc_vec3 *vertices;
  const uint32_t *indices;
  const cc_bounds *boxes;
  size_t count;
} source;

/* An item's number, and above those bits its rank in the order in which it is being put. No two are equal. */
typedef uint64_t item;

static uint32_t number_of(item one) {
  return (uint32_t)one & ((1U << CC_PACKED_BITS) - 1);
}

typedef struct builder {
  struct cc_tree *tree;
  const cells *boxes; /* By number. */
} builder;

static inline cc_bounds bounds_of(const source *from, size_t number) {
  if (!from->indices) {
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

/* In half cells, from 0. */
static uint32_t centre(const cells *box, int axis) {
  return (uint32_t)(box->sides[LOW][axis] + box->sides[HIGH][axis] - 2 * GRID_START);
}

/* The places of a sequence of samples, which falls in with no pattern of a grid. */
static size_t scattered(uint32_t turn, size_t count) {
  return (size_t)((uint64_t)(turn * 0x9e3779b9U) * count >> 32);
}

/* Ranks the items along the axis on which a sample of them spreads over the most metres. Where they are level, as a
 * grid's are, the next widest axis decides. */
static void rank_along_widest(const builder *b, item *items, size_t count) {
  cc_bounds centres = cc_no_bounds();
  for (uint32_t i = 0; i < count && i < SAMPLES; i++) {
    const cells *box = &b->boxes[number_of(items[count > SAMPLES ? scattered(i, count) : i])];
    cc_vec3 at = {centre(box, 0), centre(box, 1), centre(box, 2)};
    centres = cc_bounds_around(centres, (cc_bounds){at, at});
  }
  cc_vec3 spread = cc_sub(centres.high, centres.low);
  cc_vec3 per_metre = b->tree->cells_per_metre;
  const double widths[] = {spread.x / per_metre.x, spread.y / per_metre.y, spread.z / per_metre.z};
  int first = widths[1] > widths[0] ? 1 : 0;
  first = widths[2] > widths[first] ? 2 : first;
  int second = (first + (widths[(first + 1) % 3] > widths[(first + 2) % 3] ? 1 : 2)) % 3;
  for (size_t i = 0; i < count; i++) {
    uint32_t number = number_of(items[i]);
    item rank = (item)centre(&b->boxes[number], first) << CENTRE_BITS | centre(&b->boxes[number], second);
    items[i] = rank << CC_PACKED_BITS | number;
  }
}

/* Moves the items that are below `pivot` to the front, and counts them. It has no branch to mispredict. */
static size_t partition(item *items, size_t count, item pivot) {
  size_t front = 0;
  for (size_t i = 0; i < count; i++) {
    item one = items[i];
    items[i] = items[front];
    items[front] = one;
    front += one < pivot;
  }
  return front;
}

/* The middle one of three samples. Of two or more items, it leaves some on either side. */
static item pick_pivot(const item *items, size_t count) {
  item a = items[scattered((uint32_t)count, count / 2)];
  item b = items[count / 2 + scattered((uint32_t)count + 1, count - count / 2)];
  item c = items[scattered((uint32_t)count + 2, count)];
  item least = a < b ? a : b;
  item most = a < b ? b : a;
  return c <= least ? least + 1 : c < most ? c : most;
}

/* Moves the `wanted` lowest items to the front, by quickselect. */
static void select_lowest(item *items, size_t count, size_t wanted) {
  while (wanted > 0 && wanted < count) {
    size_t front = partition(items, count, pick_pivot(items, count));
    CC_ASSERT(front > 0 && front < count);
    if (front > wanted) {
      count = front;
    } else {
      items += front;
      count -= front;
      wanted -= front;
    }
  }
}

/* Puts the items in the tree's order. Each cut falls between whole children. */
static void arrange(const builder *b, item *items, size_t count) {
  if (count <= LEAF) {
    return;
  }
  size_t per_child = LEAF;
  while (per_child * WIDTH < count) {
    per_child *= WIDTH;
  }
  size_t first_count = (count + per_child - 1) / per_child / 2 * per_child;
  rank_along_widest(b, items, count);
  select_lowest(items, count, first_count);
  arrange(b, items, first_count);
  arrange(b, items + first_count, count - first_count);
}

static const cells NO_CELLS = {{{INT16_MAX, INT16_MAX, INT16_MAX}, {INT16_MIN, INT16_MIN, INT16_MIN}}};

static inline void widen(cells *box, const cells *part) {
  for (int axis = 0; axis < 3; axis++) {
    int16_t low = box->sides[LOW][axis];
    int16_t high = box->sides[HIGH][axis];
    box->sides[LOW][axis] = (int16_t)(part->sides[LOW][axis] < low ? part->sides[LOW][axis] : low);
    box->sides[HIGH][axis] = (int16_t)(part->sides[HIGH][axis] > high ? part->sides[HIGH][axis] : high);
  }
}

static void set_child(node *parent, uint32_t child, const cells *box) {
  for (int axis = 0; axis < 3; axis++) {
    parent->sides[LOW][axis][child] = box->sides[LOW][axis];
    parent->sides[HIGH][axis][child] = box->sides[HIGH][axis];
  }
}

/* Fills a node and all that are under it, or with a level of -1 takes a leaf. Returns the box around its items. */
static cells fill(const builder *b, const uint32_t *order, int level, uint32_t number) {
  struct cc_tree *tree = b->tree;
  cells whole = NO_CELLS;
  if (level < 0) {
    for (uint32_t i = LEAF * number; i < LEAF * (number + 1) && i < tree->item_count; i++) {
      widen(&whole, &b->boxes[order[i]]);
    }
    return whole;
  }
  for (uint32_t child = WIDTH * number; child < WIDTH * (number + 1); child++) {
    cells box = child < tree->children[level] ? fill(b, order, level - 1, child) : NO_CELLS;
    set_child(&tree->nodes[tree->starts[level] + number], child % WIDTH, &box);
    widen(&whole, &box);
  }
  return whole;
}

static struct cc_tree *assemble(const struct cc_tree *head, const cells *boxes, const uint32_t *order) {
  struct cc_tree *tree =
      malloc(sizeof *tree + head->node_count * sizeof(node) + cc_packed_list_size(order, head->item_count));
  if (tree) {
    *tree = *head;
    fill(&(builder){tree, boxes}, order, tree->top, 0);
    cc_packed_list_write(&tree->nodes[tree->node_count], order, tree->item_count);
  }
  return tree;
}

static struct cc_tree *build(const source *from) {
  size_t count = from->count;
  CC_ASSERT(count > 0 && count <= CC_MAX_TRIANGLES);
  item *items = malloc(count * (sizeof(item) + sizeof(uint32_t) + sizeof(cells)));
  if (!items) {
    return NULL;
  }
  uint32_t *order = (void *)(items + count);
  cells *boxes = (void *)(order + count);
  struct cc_tree head;
  lay_out(&head, from);
  for (size_t i = 0; i < count; i++) {
    items[i] = i;
    boxes[i] = cells_around(&head, bounds_of(from, i));
  }
  arrange(&(builder){&head, boxes}, items, count);
  for (size_t i = 0; i < count; i++) {
    order[i] = number_of(items[i]);
  }
  struct cc_tree *tree = assemble(&head, boxes, order);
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
