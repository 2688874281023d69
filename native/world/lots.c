#include "world/lots.h"

#include "geometry/clip.h"
#include "geometry/kernels.h"
#include "world/gather.h"

/* m. A lot is sifted this much lower than was asked. Smaller: it is sifted again for the ground that nearly touches the
 * foot, which is asked for next. Larger: more triangles become pieces. */
static const float SIFT_BELOW = 2e-3F;

static const cc_region ENDLESS = {{{-FLT_MAX, -FLT_MAX, -FLT_MAX}}, {{FLT_MAX, FLT_MAX, FLT_MAX}}};

static void read_corners(cc_open_lot *open, const cc_view *view, const cc_lot_of_body *lot) {
  open->lot = (cc_lot_of_body){lot->body, lot->numbers, lot->count};
  cc_view_place(view, lot->body, &open->placement);
  cc_shape_read_corners(&lot->body->shape, lot->numbers, (size_t)lot->count, &open->corners);
}

static void outline(cc_open_lot *open) {
  cc_fastest_kernels()->outline(&open->corners, open->lot.count, &open->placement, &open->outlines);
}

static inline cc_source source_of(const cc_lot_of_body *lot, size_t index) {
  return (cc_source){lot->body, lot->numbers[index], lot->body->shape.kind == CC_SHAPE_HULL};
}

/* The sieve could not judge it, and floats may not hold it until it is cut down to the region. */
static void add_distant(cc_filling *filling, const cc_open_lot *open, size_t index) {
  const cc_vec3 range = {CC_FLOAT_RANGE, CC_FLOAT_RANGE, CC_FLOAT_RANGE};
  const cc_vec3 margin = {CC_CUT_MARGIN, CC_CUT_MARGIN, CC_CUT_MARGIN};
  cc_vec3 corners[3];
  for (int corner = 0; corner < 3; corner++) {
    corners[corner] = cc_placed(&open->placement, cc_corner_of(&open->corners, index, corner));
  }
  cc_vec3 low = cc_lowest(cc_lowest(corners[0], corners[1]), corners[2]);
  cc_vec3 high = cc_highest(cc_highest(corners[0], corners[1]), corners[2]);
  if (cc_any_above(low, filling->high) || cc_any_above(filling->low, high)) {
    return;
  }
  cc_convex_polygon polygon = {3, {corners[0], corners[1], corners[2]}};
  if (cc_any_above(cc_highest(high, cc_scale(low, -1)), range)) {
    cc_clip_polygon(&polygon, cc_sub(filling->low, margin), cc_add(filling->high, margin));
  }
  cc_vec3 normal = cc_cross(cc_sub(corners[1], corners[0]), cc_sub(corners[2], corners[0]));
  cc_add_fan(filling, polygon.corners, polygon.count, cc_unit_or(normal, cc_vec(1, 0, 0)),
             source_of(&open->lot, index));
}

/* Takes up to `room` triangles out of a subset. */
static inline void pick(cc_subset *restrict subset, int room, cc_picks *restrict picks) {
  for (picks->count = 0; *subset != 0 && picks->count < room; *subset &= *subset - 1) {
    picks->places[picks->count++] = (uint8_t)cc_subset_first(*subset);
  }
  memset(&picks->places[picks->count], 0, CC_WIDEST_LANES);
}

/* Adds triangles as they are. True only if none was distant. */
static inline bool add_uncut(cc_pieces *restrict pieces, const cc_open_lot *open, const cc_picks *picks) {
  const cc_kernels *kernels = cc_fastest_kernels();
  cc_batch *batch = &pieces->triangles;
  const int first = batch->count;
  const bool are_near = kernels->set_up(&open->corners, picks, &open->placement, batch);
  pieces->sealed_count = first + cc_in_whole_lanes(kernels, picks->count);
  for (int i = 0; i < picks->count; i++) {
    cc_note_source(pieces, first + i, source_of(&open->lot, picks->places[i]));
  }
  return are_near;
}

/* Leaves out the faces of a one-way body that are not there for the view's foot. */
static cc_subset faces_there(const cc_view *view, const cc_lot_of_body *lot, cc_subset subset) {
  cc_subset there = 0;
  for (; subset != 0; subset &= subset - 1) {
    int index = cc_subset_first(subset);
    there |= (cc_subset)cc_view_has_face(view, lot->body, lot->numbers[index]) << index;
  }
  return there;
}

static void add_subset(cc_filling *filling, const cc_view *view, const cc_open_lot *open, cc_subset subset) {
  if (cc_view_judges(view, open->lot.body)) {
    subset = faces_there(view, &open->lot, subset);
  }
  for (cc_subset distant = subset & open->outlines.distant; distant != 0; distant &= distant - 1) {
    add_distant(filling, open, (size_t)cc_subset_first(distant));
  }
  for (cc_subset near = subset & ~open->outlines.distant; near != 0 && cc_has_room(filling);) {
    cc_picks picks;
    pick(&near, CC_BATCH_TRIANGLES - filling->pieces->triangles.count, &picks);
    add_uncut(filling->pieces, open, &picks);
  }
}

/* A drop takes as long for one triangle as for all its lanes, so a lot that fits in those is not worth sifting. It goes
 * by the widest, so that every processor has the same pieces. False, with nothing added, for any other lot, and for one
 * with a triangle to leave out or to cut. */
static inline bool add_unsifted(cc_pieces *pieces, const cc_view *view, const cc_open_lot *open) {
  const int before = pieces->triangles.count;
  if (before + open->lot.count > CC_WIDEST_LANES || cc_view_judges(view, open->lot.body)) {
    return false;
  }
  _Static_assert(CC_WIDEST_LANES == 8, "every lane has its place");
  const cc_picks all = {open->lot.count, {0, 1, 2, 3, 4, 5, 6, 7}};
  if (add_uncut(pieces, open, &all)) {
    return true;
  }
  pieces->triangles.count = before;
  return false;
}

void cc_add_lot(cc_filling *filling, const cc_view *view, const cc_lot_of_body *lot, const cc_sieve *sieve) {
  const cc_kernels *kernels = cc_fastest_kernels();
  cc_open_lot open;
  read_corners(&open, view, lot);
  if (add_unsifted(filling->pieces, view, &open)) {
    return;
  }
  outline(&open);
  cc_subset wanted = kernels->within(&open.outlines, &sieve->bounds);
  if (sieve->drop.radius > 0) {
    wanted &= kernels->high(&open.outlines, &sieve->drop, sieve->level);
  }
  add_subset(filling, view, &open, wanted);
}

bool cc_lots_hold(cc_lots *lots, const cc_lot_of_body *lot) {
  CC_ASSERT(lot->count > 0 && lot->count <= CC_LOT);
  if (lots->count == CC_MOST_LOTS) {
    return false;
  }
  lots->drop = (cc_drop){0};
  lots->spent_level = FLT_MAX;
  if (lots->count < CC_OPEN_LOTS) {
    lots->open[lots->count].lot.numbers = NULL;
  }
  cc_held_lot *held = &lots->lots[lots->count++];
  held->body = lot->body;
  held->count = lot->count;
  held->extent = ENDLESS;
  held->taken = held->high = 0;
  held->level = FLT_MAX;
  memcpy(held->numbers, lot->numbers, (size_t)lot->count * sizeof *lot->numbers);
  return true;
}

static void read_held(const cc_lots *lots, cc_held_lot *held, const cc_view *view, cc_open_lot *open) {
  read_corners(open, view, &(cc_lot_of_body){held->body, held->numbers, held->count});
  outline(open);
  if (lots->count > CC_OPEN_LOTS && !open->outlines.distant) {
    held->extent = cc_outlines_extent(&open->outlines);
  }
}

static inline const cc_open_lot *open_lot(cc_lots *lots, int index, const cc_view *view) {
  cc_held_lot *held = &lots->lots[index];
  cc_open_lot *open = &lots->open[index < CC_OPEN_LOTS ? index : CC_OPEN_LOTS - 1];
  if (open->lot.numbers != held->numbers) {
    read_held(lots, held, view, open);
  }
  return open;
}

/* Those that are not pieces yet, and that may be high enough. */
static cc_subset high_ones_left(cc_lots *lots, int index, const cc_view *view, const cc_sieve *sieve) {
  cc_held_lot *held = &lots->lots[index];
  if (sieve->drop.radius == 0) {
    return cc_subset_of_first(held->count) & ~held->taken;
  }
  if (sieve->level < held->level || (held->high & ~held->taken) != 0) {
    held->level = sieve->level - SIFT_BELOW;
    held->high = cc_fastest_kernels()->high(&open_lot(lots, index, view)->outlines, &sieve->drop, held->level);
  }
  return held->high & ~held->taken;
}

static void ask_held(cc_lots *lots, int index, const cc_view *view, cc_filling *filling) {
  const cc_sieve *sieve = filling->question->sieve;
  cc_subset wanted = high_ones_left(lots, index, view, sieve);
  if (wanted == 0) {
    return;
  }
  const cc_open_lot *open = open_lot(lots, index, view);
  if (cc_subset_count(wanted) > CC_WIDEST_LANES) { /* Fewer cost no more to test than to sift. */
    wanted &= cc_fastest_kernels()->within(&open->outlines, &sieve->bounds);
  }
  if (wanted != 0) {
    lots->lots[index].taken |= wanted;
    add_subset(filling, view, open, wanted);
    cc_pieces_show(filling->pieces, filling->question);
  }
}

static float spent_level(const cc_lots *lots) {
  float level = -FLT_MAX;
  for (const cc_held_lot *held = lots->lots; held < lots->lots + lots->count; held++) {
    level = glm_max(level, (held->high & ~held->taken) != 0 ? FLT_MAX : held->level);
  }
  return level;
}

void cc_lots_ask(cc_lots *lots, const cc_view *view, cc_pieces *pieces, const cc_region *region,
                 const cc_question *question) {
  const cc_sieve *sieve = question->sieve;
  if (sieve->drop.radius > 0 && !cc_is_same_drop(&lots->drop, &sieve->drop)) {
    lots->drop = sieve->drop;
    for (int i = 0; i < lots->count; i++) {
      lots->lots[i].level = FLT_MAX;
    }
  }
  /* What is there already comes first, as it may raise the sieve's level. */
  cc_pieces_show(pieces, question);
  cc_filling filling = {pieces, cc_widen(region->low), cc_widen(region->high), question, lots->other_pieces, false};
  for (int i = 0; i < lots->count; i++) {
    if (cc_regions_meet(&lots->lots[i].extent, &sieve->bounds)) {
      ask_held(lots, i, view, &filling);
    }
  }
  if (filling.overflowed) {
    cc_pieces_keep(pieces, lots->other_pieces);
    for (int i = 0; i < lots->count; i++) {
      lots->lots[i].taken = 0;
    }
  }
  lots->spent_level = spent_level(lots);
  pieces->first_triangle = pieces->first_round = 0;
}
