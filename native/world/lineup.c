#include "world/lineup.h"

#include <stdlib.h>
#include <string.h>

/* Members in a leaf. Fewer take more memory in each kept tick. More make a ray test more of them. */
enum { LEAF = 16 };

/* Members are sorted along a curve through cubes of a metre, by this many bits of each coordinate. Two that are a
 * multiple of 1,024 m apart may so share a leaf, which costs only time. */
enum { CURVE_BITS = 10, DIGITS = 1 << CURVE_BITS };

/* They are sorted again once one in this many has been put elsewhere. Smaller: queries slow down until the next step.
 * Larger: each put pays for more of a sort. */
enum { DISTURBED_SHARE = 32 };

static size_t leaves_of(const cc_lineup *lineup) {
  return lineup->capacity / LEAF;
}

static size_t rounded_to_leaves(size_t count) {
  return (count + LEAF - 1) / LEAF * LEAF;
}

/* One block. A copy has `length` members, and the nodes of the original's capacity. */
static bool allocate(cc_lineup *lineup, size_t length, bool is_copy) {
  size_t nodes = 2 * leaves_of(lineup);
  size_t numbers = (is_copy ? 2 : 5) * length;
  lineup->nodes = calloc(1, nodes * sizeof(cc_bounds) + length * sizeof(cc_spot) + numbers * sizeof(uint32_t));
  if (!lineup->nodes) {
    return false;
  }
  lineup->spots = (cc_spot *)(lineup->nodes + nodes);
  lineup->order = (uint32_t *)(lineup->spots + length);
  lineup->turns = lineup->order + length;
  lineup->slots = is_copy ? NULL : lineup->turns + length;
  return true;
}

void cc_lineup_free(cc_lineup *lineup) {
  free(lineup->nodes);
}

bool cc_lineup_reserve(cc_lineup *lineup, size_t count) {
  if (count <= lineup->capacity && lineup->nodes) {
    return true;
  }
  size_t least = lineup->capacity + lineup->capacity / 2 + 1;
  cc_lineup larger = {.count = lineup->count, .capacity = rounded_to_leaves(count > least ? count : least)};
  if (!allocate(&larger, larger.capacity, false)) {
    return false;
  }
  if (lineup->nodes) {
    memcpy(larger.spots, lineup->spots, lineup->count * sizeof(cc_spot));
    memcpy(larger.turns, lineup->turns, lineup->capacity * sizeof(uint32_t));
  }
  cc_lineup_free(lineup);
  *lineup = larger;
  cc_lineup_sort(lineup);
  return true;
}

bool cc_lineup_copy(cc_lineup *copy, const cc_lineup *lineup) {
  *copy = *lineup;
  if (!allocate(copy, lineup->listed, true)) {
    return false;
  }
  memcpy(copy->nodes, lineup->nodes, 2 * leaves_of(lineup) * sizeof(cc_bounds));
  memcpy(copy->spots, lineup->spots, lineup->count * sizeof(cc_spot));
  memcpy(copy->order, lineup->order, lineup->listed * sizeof(uint32_t));
  memcpy(copy->turns, lineup->turns, lineup->count * sizeof(uint32_t));
  return true;
}

/* The low bits of a coordinate's cube, with two zeros after each. */
static uint32_t spread(double coordinate) {
  uint32_t bits = (uint32_t)(coordinate + 2 * CC_MAX_COORDINATE) % DIGITS;
  bits = (bits | bits << 16) & 0x030000FFU;
  bits = (bits | bits << 8) & 0x0300F00FU;
  bits = (bits | bits << 4) & 0x030C30C3U;
  return (bits | bits << 2) & 0x09249249U;
}

/* One pass of a radix sort. */
static void sort_by_digit(const uint32_t *codes, int digit, const uint32_t *from, uint32_t *to, size_t count) {
  uint32_t starts[DIGITS + 1] = {0};
  for (size_t i = 0; i < count; i++) {
    starts[(codes[i] >> digit * CURVE_BITS) % DIGITS + 1]++;
  }
  for (size_t i = 0; i < DIGITS; i++) {
    starts[i + 1] += starts[i];
  }
  for (size_t i = 0; i < count; i++) {
    to[starts[(codes[from[i]] >> digit * CURVE_BITS) % DIGITS]++] = from[i];
  }
}

static void widen(cc_bounds *box, cc_vec3 low, cc_vec3 high) {
  *box = (cc_bounds){cc_lowest(box->low, low), cc_highest(box->high, high)};
}

static void fit_nodes(cc_lineup *lineup) {
  const cc_bounds empty = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
  size_t leaves = leaves_of(lineup);
  for (size_t node = 1; node < 2 * leaves; node++) {
    lineup->nodes[node] = empty;
  }
  for (size_t slot = 0; slot < lineup->count; slot++) {
    cc_vec3 centre = lineup->spots[lineup->order[slot]].centre;
    lineup->slots[lineup->order[slot]] = (uint32_t)slot;
    widen(&lineup->nodes[leaves + slot / LEAF], centre, centre);
  }
  for (size_t node = 2 * leaves - 1; node > 1; node--) {
    widen(&lineup->nodes[node / 2], lineup->nodes[node].low, lineup->nodes[node].high);
  }
}

void cc_lineup_sort(cc_lineup *lineup) {
  CC_ASSERT(lineup->slots && lineup->count <= lineup->capacity);
  size_t count = lineup->count;
  uint32_t *codes = lineup->slots + lineup->capacity;
  uint32_t *spare = codes + lineup->capacity;
  for (size_t i = 0; i < count; i++) {
    cc_vec3 centre = lineup->spots[i].centre;
    codes[i] = spread(centre.x) | spread(centre.y) << 1 | spread(centre.z) << 2;
    spare[i] = (uint32_t)i;
  }
  sort_by_digit(codes, 0, spare, lineup->order, count);
  sort_by_digit(codes, 1, lineup->order, spare, count);
  sort_by_digit(codes, 2, spare, lineup->order, count);
  lineup->listed = count;
  lineup->disturbed = 0;
  fit_nodes(lineup);
}

void cc_lineup_note(cc_lineup *lineup, size_t index) {
  CC_ASSERT(index < lineup->count && index <= lineup->listed);
  lineup->turns[index]++;
  if (++lineup->disturbed > LEAF + lineup->count / DISTURBED_SHARE) {
    cc_lineup_sort(lineup);
    return;
  }
  if (index == lineup->listed) {
    lineup->order[index] = lineup->slots[index] = (uint32_t)lineup->listed++;
  }
  cc_vec3 centre = lineup->spots[index].centre;
  for (size_t node = leaves_of(lineup) + lineup->slots[index] / LEAF; node > 0; node /= 2) {
    widen(&lineup->nodes[node], centre, centre);
  }
}

typedef struct search {
  const cc_lineup *lineup;
  cc_slabs slabs;
  const double *limit;
  cc_spot_visitor *visit;
  void *context;
} search;

static double entry_of(const search *s, size_t node) {
  const cc_bounds *box = &s->lineup->nodes[node];
  return box->low.x <= box->high.x ? cc_slabs_entry(&s->slabs, *box) : CC_SLABS_NEVER;
}

static void search_leaf(const search *s, size_t first) {
  const cc_lineup *lineup = s->lineup;
  for (size_t slot = first; slot < first + LEAF && slot < lineup->listed; slot++) {
    uint32_t index = lineup->order[slot];
    if (index < lineup->count) {
      cc_vec3 centre = lineup->spots[index].centre;
      if (cc_slabs_entry(&s->slabs, (cc_bounds){centre, centre}) <= *s->limit) {
        s->visit(s->context, index);
      }
    }
  }
}

/* The nearer child goes first, as a hit in it may spare the other. */
static void search_node(const search *s, size_t node, double entry) { /* NOLINT(misc-no-recursion): 17 deep at most. */
  size_t leaves = leaves_of(s->lineup);
  if (entry > *s->limit) {
    return;
  }
  if (node >= leaves) {
    search_leaf(s, (node - leaves) * LEAF);
    return;
  }
  const double entries[2] = {entry_of(s, 2 * node), entry_of(s, 2 * node + 1)};
  size_t nearer = entries[1] < entries[0];
  search_node(s, 2 * node + nearer, entries[nearer]);
  search_node(s, 2 * node + 1 - nearer, entries[1 - nearer]);
}

void cc_lineup_visit(const cc_lineup *lineup, const cc_reach *reach, const double *limit, cc_spot_visitor *visit,
                     void *context) {
  static const double WHOLE_WAY = 1;
  const search s = {lineup, cc_slabs_of(reach->centre, cc_reach_padded_half(reach), reach->travel),
                    limit ? limit : &WHOLE_WAY, visit, context};
  if (lineup->count > 0) {
    search_node(&s, 1, entry_of(&s, 1));
  }
}
