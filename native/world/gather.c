#include "world/gather.h"

#include "world/company.h"
#include "world/pose.h"

/* Up to FEW_TRIANGLES of a body become pieces at once, while there are fewer than MANY_PIECES. Smaller: sifting them
 * costs more than it saves. Larger: the exact tests run on triangles that the capsule is nowhere near. */
enum { FEW_TRIANGLES = 16, MANY_PIECES = CC_BATCH_TRIANGLES / 2 };

/* Upward part of the normal from which a face with no edge near is taken for a whole plane, 60 degrees from level.
 * Smaller: a sphere dropped on so steep a plane rests far outside the region. Larger: ramps take the slower kernel. */
static const float OPEN_FACE_COSINE = 0.499F;

typedef struct collector {
  const cc_view *view;
  cc_gathering *gathering;
  cc_region sought;      /* Where it looks, */
  const cc_reach *reach; /* and the same in the world. */
  cc_filling filling;
  const cc_body *body; /* The one being read. */
  cc_placement placement;
  bool dense; /* Whether its triangles are left to be sifted. */
} collector;

static inline bool is_there(const collector *c, uint32_t face) {
  return cc_view_has_face(c->view, c->body, face);
}

static void collect_triangles(void *context, const uint32_t *numbers, size_t count) {
  collector *c = context;
  cc_filling *filling = &c->filling;
  const cc_lot_of_body lot = {c->body, numbers, (int)count};
  c->dense |= count > FEW_TRIANGLES || filling->pieces->triangles.count >= MANY_PIECES;
  if (!c->dense) {
    cc_add_lot(filling, c->view, &lot, &(cc_sieve){.bounds = c->sought});
  } else if (filling->question) {
    cc_add_lot(filling, c->view, &lot, filling->question->sieve);
    cc_pieces_show(filling->pieces, filling->question); /* That may raise the sieve's level. */
  } else if (!cc_lots_hold(c->gathering->lots, &lot)) {
    filling->overflowed = true;
  }
}

/* A region in the body's own frame. */
static inline cc_reach reach_in_body(const collector *c, cc_vec3 low, cc_vec3 high) {
  cc_reach reach = {
      cc_sub(cc_scale(cc_add(low, high), 0.5), c->placement.position), cc_scale(cc_sub(high, low), 0.5), {0, 0, 0}};
  if (c->placement.rotated) {
    reach.centre = cc_unrotate(&c->placement.basis, reach.centre);
    reach.half = cc_unrotate_extents(&c->placement.basis, reach.half);
  }
  return reach;
}

/* The part of a box that is near the region, in the box's frame. */
typedef struct box_part {
  double low[3], high[3];
  const cc_vec3 *axes[3];
  int near_faces;
} box_part;

static void add_box_face(collector *c, const box_part *part, int axis, bool positive) {
  static const int AFTER[] = {1, 2, 0, 1};
  int u = AFTER[axis + !positive];
  int v = AFTER[axis + positive];
  cc_vec3 corner =
      cc_add_scaled(c->placement.position, *part->axes[axis], positive ? part->high[axis] : part->low[axis]);
  corner = cc_add_scaled(cc_add_scaled(corner, *part->axes[u], part->low[u]), *part->axes[v], part->low[v]);
  cc_vec3 along_u = cc_scale(*part->axes[u], part->high[u] - part->low[u]);
  cc_vec3 along_v = cc_scale(*part->axes[v], part->high[v] - part->low[v]);
  cc_vec3 normal = cc_scale(*part->axes[axis], positive ? 1 : -1);
  cc_source source = {c->body, (uint32_t)(2 * axis + positive), true};
  if (part->near_faces == 1 && fabs(normal.y) > OPEN_FACE_COSINE) {
    /* With no edge near, one triangle that covers the part will do. */
    const cc_vec3 corners[3] = {corner, cc_add_scaled(corner, along_u, 2), cc_add_scaled(corner, along_v, 2)};
    cc_add_triangle(&c->filling, corners, normal, source);
    c->gathering->pieces->open_face_count++;
    return;
  }
  const cc_vec3 corners[4] = {corner, cc_add(corner, along_u), cc_add(cc_add(corner, along_u), along_v),
                              cc_add(corner, along_v)};
  cc_add_fan(&c->filling, corners, 4, normal, source);
}

static void collect_box(collector *c) {
  const cc_body *body = c->body;
  cc_reach reach = reach_in_body(c, c->filling.low, c->filling.high);
  const double centre[3] = {reach.centre.x, reach.centre.y, reach.centre.z};
  const double half[3] = {reach.half.x, reach.half.y, reach.half.z};
  const double extent[3] = {body->shape.high.x, body->shape.high.y, body->shape.high.z};
  box_part part; /* An initialiser would clear what the loop sets. */
  part.axes[0] = &c->placement.basis.x;
  part.axes[1] = &c->placement.basis.y;
  part.axes[2] = &c->placement.basis.z;
  part.near_faces = 0;
  for (int axis = 0; axis < 3; axis++) {
    if (fabs(centre[axis]) > extent[axis] + half[axis]) {
      return;
    }
    part.low[axis] = cc_max(centre[axis] - half[axis] - CC_CUT_MARGIN, -extent[axis]);
    part.high[axis] = cc_min(centre[axis] + half[axis] + CC_CUT_MARGIN, extent[axis]);
    part.near_faces += (part.low[axis] <= -extent[axis]) + (part.high[axis] >= extent[axis]);
  }
  for (int axis = 0; axis < 3; axis++) {
    if (centre[axis] + half[axis] >= extent[axis] && is_there(c, (uint32_t)(2 * axis + 1))) {
      add_box_face(c, &part, axis, true);
    }
    if (centre[axis] - half[axis] <= -extent[axis] && is_there(c, (uint32_t)(2 * axis))) {
      add_box_face(c, &part, axis, false);
    }
  }
}

static void add_round(void *context, const cc_round *round) {
  collector *c = context;
  cc_add_round(&c->filling, round, c->body);
}

static void collect_round(collector *c) {
  cc_round round = cc_round_of(&c->body->shape, c->placement.position, c->placement.basis.y);
  if (is_there(c, 0)) {
    add_round(c, &round);
  }
}

static void collect_extras(collector *c) {
  const cc_view *view = c->view;
  c->body = view->extras->body;
  if (!view->sees || view->sees(view->sees_context, c->body)) {
    view->extras->offer(view->extras->context, view, &c->sought, add_round, c);
  }
}

/* The engine's candidates reach well past the region, which in a throng would fill the buffers. */
static void collect_character(collector *c, const cc_body *body) {
  const cc_view *view = c->view;
  if (cc_company_passes(view, body)) {
    return;
  }
  cc_round round = cc_round_of(&body->shape, cc_view_to_local(view, cc_sub(body->position, view->origin)),
                               cc_view_to_local(view, body->basis.y));
  cc_vec3 girth = {round.rounding, round.rounding, round.rounding};
  cc_vec3 half = cc_add_scaled(girth, cc_abs(round.axis), round.half_length);
  if (cc_any_above(cc_sub(round.centre, half), cc_widen(c->sought.high)) ||
      cc_any_above(cc_widen(c->sought.low), cc_add(round.centre, half))) {
    return;
  }
  round.rounding = cc_company_radius_of(view, body, c->gathering->overlaps);
  if (round.rounding > 0) {
    c->body = body;
    add_round(c, &round);
  }
}

static void note_if_enclosing(collector *c) {
  cc_gathering *gathering = c->gathering;
  const cc_body *body = c->body;
  cc_vec3 core = cc_sub(cc_widen(*gathering->core), c->placement.position);
  core = c->placement.rotated ? cc_unrotate(&c->placement.basis, core) : core;
  if (cc_any_above(core, body->shape.high) || cc_any_above(body->shape.low, core)) {
    return;
  }
  cc_vec3 direction;
  core = cc_add(c->view->origin, cc_view_to_world(c->view, cc_widen(*gathering->core)));
  bool first = !gathering->enclosing || body->key < gathering->enclosing->key;
  if (first && cc_solid_exit(body, core, core, &direction) > 0) {
    gathering->enclosing = body;
  }
}

static void collect_body(void *context, const cc_body *body) {
  collector *c = context;
  const cc_view *view = c->view;
  if (CC_RARELY(view->sees) && !view->sees(view->sees_context, body)) {
    return;
  }
  bool one_way = cc_view_judges(view, body);
  c->gathering->near_one_way |= one_way && cc_body_is_near(body, c->reach->centre, c->reach->half);
  if (body->character && view->company.manners != CC_CHARACTERS_SOLID) {
    collect_character(c, body);
    return;
  }
  c->body = body;
  cc_view_place(view, body, &c->placement);
  if (c->gathering->core && cc_is_convex(body) && !one_way) {
    note_if_enclosing(c);
  }
  if (body->shape.kind == CC_SHAPE_BOX) {
    collect_box(c);
  } else if (body->shape.triangle_count == 0) {
    collect_round(c);
  } else {
    c->dense = false;
    cc_reach reach = reach_in_body(c, cc_widen(c->sought.low), cc_widen(c->sought.high));
    cc_world_visit_triangles(c->view->world, body, &reach, collect_triangles, c);
  }
}

bool cc_gather(const cc_view *view, cc_gathering *gathering) {
  CC_ASSERT(cc_is_ordered(cc_widen(gathering->region.low), cc_widen(gathering->region.high)));
  CC_ASSERT(!gathering->lots != !gathering->question);
  const cc_region *region = &gathering->region;
  const cc_question *question = gathering->question;
  collector c; /* An initialiser would clear what each body sets. */
  c.view = view;
  c.gathering = gathering;
  c.sought = cc_region_by_parts(region);
  if (CC_RARELY(question)) {
    c.sought = cc_region_padded(question->sieve->bounds, CC_TOUCH);
  }
  c.filling = (cc_filling){gathering->pieces, cc_widen(region->low), cc_widen(region->high), question, 0, false};
  cc_vec3 low = cc_widen(c.sought.low);
  cc_vec3 high = cc_widen(c.sought.high);
  cc_vec3 half = cc_scale(cc_sub(high, low), 0.5);
  cc_reach reach = {
      cc_add_scaled(view->origin, cc_view_to_world(view, cc_add(low, high)), 0.5), {half.x, half.y, half.z}, {0, 0, 0}};
  if (CC_RARELY(view->turned)) {
    reach.half = cc_rotate_extents(&view->axes, half);
  }
  c.reach = &reach;
  gathering->enclosing = NULL;
  cc_pieces_clear(gathering->pieces);
  cc_world_visit_bodies(view->world, &reach, view->filter, collect_body, &c);
  if (CC_RARELY(view->extras)) {
    collect_extras(&c);
  }
  if (CC_RARELY(question)) {
    cc_pieces_show(gathering->pieces, question);
  }
  return !c.filling.overflowed;
}
