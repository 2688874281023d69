#include "world/gather.h"

#include "geometry/clip.h"
#include "geometry/mesh.h"
#include "world/company.h"
#include "world/pose.h"

/* m. A cut face reaches this far past the region, so that nothing in the region feels the cut. */
static const double CUT_MARGIN = 0.05;

/* Upward part of the normal from which a face with no edge near is taken for a whole plane, 60 degrees from level.
 * Smaller: a sphere dropped on so steep a plane rests far outside the region. Larger: ramps take the slower kernel. */
static const float OPEN_FACE_COSINE = 0.499F;

typedef struct collector {
  const cc_view *view;
  cc_gathering *gathering;
  const cc_reach *reach; /* The region, in the world. */
  cc_vec3 low, high;     /* The region. */
  bool overflowed;
  const cc_body *body; /* The one being read, and its pose in the local frame. */
  cc_vec3 position;
  bool rotated;
  const cc_basis *basis;
  bool one_way; /* Whether the view's foot decides which of its faces are there. */
} collector;

static void clear(cc_pieces *pieces) {
  pieces->triangles.count = 0;
  pieces->open_face_count = 0;
  pieces->round_count = 0;
  pieces->dropped.radius = 0;
}

static bool make_room(collector *c) {
  cc_gathering *gathering = c->gathering;
  if (!gathering->visit) {
    c->overflowed = true;
    return false;
  }
  gathering->visit(gathering->context, gathering->pieces);
  clear(gathering->pieces);
  return true;
}

static inline void add_triangle(collector *c, const cc_vec3 corners[3], cc_vec3 normal, cc_source source) {
  cc_pieces *pieces = c->gathering->pieces;
  if (pieces->triangles.count < CC_BATCH_TRIANGLES || make_room(c)) {
    cc_triangle triangle = {cc_narrow(corners[0]), cc_narrow(corners[1]), cc_narrow(corners[2]), cc_narrow(normal),
                            (float)cc_dot(normal, corners[0])};
    pieces->sources[pieces->triangles.count] = source;
    cc_batch_add(&pieces->triangles, &triangle);
  }
}

static void add_fan(collector *c, const cc_vec3 *corners, int count, cc_vec3 normal, cc_source source) {
  for (int i = 2; i < count; i++) {
    const cc_vec3 triangle[3] = {corners[0], corners[i - 1], corners[i]};
    add_triangle(c, triangle, normal, source);
  }
}

static void add_cut_down(collector *c, const cc_vec3 corners[3], cc_vec3 normal, cc_source source) {
  const cc_vec3 margin = {CUT_MARGIN, CUT_MARGIN, CUT_MARGIN};
  cc_convex_polygon polygon = {3, {corners[0], corners[1], corners[2]}};
  cc_clip_polygon(&polygon, cc_sub(c->low, margin), cc_add(c->high, margin));
  add_fan(c, polygon.corners, polygon.count, normal, source);
}

static inline cc_vec3 placed(const collector *c, cc_vec3 vertex) {
  return cc_add(c->position, c->rotated ? cc_rotate(c->basis, vertex) : vertex);
}

static inline bool any_above(cc_vec3 a, cc_vec3 b) {
  return cc_max(cc_max(a.x - b.x, a.y - b.y), a.z - b.z) > 0;
}

static inline bool is_there(const collector *c, uint32_t face) {
  return !c->one_way || cc_face_holds(&c->view->foot, c->body, face);
}

static void collect_triangles(void *context, const uint32_t *numbers, size_t count) {
  const cc_vec3 range = {CC_FLOAT_RANGE, CC_FLOAT_RANGE, CC_FLOAT_RANGE};
  collector *c = context;
  const cc_shape *shape = &c->body->shape;
  cc_corners lot;
  cc_shape_read_corners(shape, numbers, count, &lot);
  for (size_t i = 0; i < count && !c->overflowed; i++) {
    const cc_vec3 corners[3] = {placed(c, cc_corner_of(&lot, i, 0)), placed(c, cc_corner_of(&lot, i, 1)),
                                placed(c, cc_corner_of(&lot, i, 2))};
    cc_vec3 low = cc_lowest(cc_lowest(corners[0], corners[1]), corners[2]);
    cc_vec3 high = cc_highest(cc_highest(corners[0], corners[1]), corners[2]);
    if (any_above(low, c->high) || any_above(c->low, high) || !is_there(c, numbers[i])) {
      continue;
    }
    cc_vec3 normal = cc_cross(cc_sub(corners[1], corners[0]), cc_sub(corners[2], corners[0]));
    normal = cc_unit_or(normal, cc_vec(1, 0, 0));
    cc_source source = {c->body, numbers[i], shape->kind == CC_SHAPE_HULL};
    if (any_above(cc_highest(high, cc_scale(low, -1)), range)) {
      add_cut_down(c, corners, normal, source);
    } else {
      add_triangle(c, corners, normal, source);
    }
  }
}

/* The region in the body's own frame. */
static cc_reach reach_in_body(const collector *c) {
  cc_reach reach = {
      cc_sub(cc_scale(cc_add(c->low, c->high), 0.5), c->position), cc_scale(cc_sub(c->high, c->low), 0.5), {0, 0, 0}};
  if (c->rotated) {
    reach.centre = cc_unrotate(c->basis, reach.centre);
    reach.half = cc_unrotate_extents(c->basis, reach.half);
  }
  return reach;
}

/* The part of a box that is near the region, in the box's frame. */
typedef struct box_part {
  double low[3], high[3];
  cc_vec3 axes[3];
  int near_faces;
} box_part;

static void add_box_face(collector *c, const box_part *part, int axis, bool positive) {
  int u = (axis + (positive ? 1 : 2)) % 3;
  int v = 3 - axis - u;
  cc_vec3 corner = cc_add_scaled(c->position, part->axes[axis], positive ? part->high[axis] : part->low[axis]);
  corner = cc_add_scaled(cc_add_scaled(corner, part->axes[u], part->low[u]), part->axes[v], part->low[v]);
  cc_vec3 along_u = cc_scale(part->axes[u], part->high[u] - part->low[u]);
  cc_vec3 along_v = cc_scale(part->axes[v], part->high[v] - part->low[v]);
  cc_vec3 normal = cc_scale(part->axes[axis], positive ? 1 : -1);
  cc_source source = {c->body, (uint32_t)(2 * axis + positive), true};
  if (part->near_faces == 1 && fabs(normal.y) > OPEN_FACE_COSINE) {
    /* With no edge near, one triangle that covers the part will do. */
    const cc_vec3 corners[3] = {corner, cc_add_scaled(corner, along_u, 2), cc_add_scaled(corner, along_v, 2)};
    add_triangle(c, corners, normal, source);
    c->gathering->pieces->open_face_count++;
    return;
  }
  const cc_vec3 corners[4] = {corner, cc_add(corner, along_u), cc_add(cc_add(corner, along_u), along_v),
                              cc_add(corner, along_v)};
  add_fan(c, corners, 4, normal, source);
}

static void collect_box(collector *c) {
  const cc_body *body = c->body;
  cc_reach reach = reach_in_body(c);
  const double centre[3] = {reach.centre.x, reach.centre.y, reach.centre.z};
  const double half[3] = {reach.half.x, reach.half.y, reach.half.z};
  const double extent[3] = {body->shape.high.x, body->shape.high.y, body->shape.high.z};
  box_part part = {.axes = {c->basis->x, c->basis->y, c->basis->z}};
  for (int axis = 0; axis < 3; axis++) {
    if (fabs(centre[axis]) > extent[axis] + half[axis]) {
      return;
    }
    part.low[axis] = cc_max(centre[axis] - half[axis] - CUT_MARGIN, -extent[axis]);
    part.high[axis] = cc_min(centre[axis] + half[axis] + CUT_MARGIN, extent[axis]);
    part.near_faces += (part.low[axis] == -extent[axis]) + (part.high[axis] == extent[axis]);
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
  cc_pieces *pieces = c->gathering->pieces;
  if (pieces->round_count < CC_PIECES_ROUNDS || make_room(c)) {
    CC_ASSERT(pieces->round_count < CC_PIECES_ROUNDS);
    pieces->rounds[pieces->round_count] = *round;
    pieces->round_bodies[pieces->round_count++] = c->body;
  }
}

static void collect_round(collector *c) {
  cc_round round = cc_round_of(&c->body->shape, c->position, c->basis->y);
  if (is_there(c, 0)) {
    add_round(c, &round);
  }
}

static void collect_extras(collector *c) {
  const cc_view *view = c->view;
  c->body = view->extras->body;
  if (!view->sees || view->sees(view->sees_context, c->body)) {
    view->extras->offer(view->extras->context, view, &c->gathering->region, add_round, c);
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
  if (any_above(cc_sub(round.centre, half), c->high) || any_above(c->low, cc_add(round.centre, half))) {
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
  cc_vec3 core = cc_sub(cc_widen(*gathering->core), c->position);
  core = c->rotated ? cc_unrotate(c->basis, core) : core;
  if (any_above(core, body->shape.high) || any_above(body->shape.low, core)) {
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
  if (view->sees && !view->sees(view->sees_context, body)) {
    return;
  }
  c->one_way = body->one_way && view->foot.radius > 0;
  c->gathering->near_one_way |= c->one_way && cc_body_is_near(body, c->reach->centre, c->reach->half);
  if (body->character && view->company.manners != CC_CHARACTERS_SOLID) {
    collect_character(c, body);
    return;
  }
  cc_basis turned;
  if (view->turned) {
    turned = (cc_basis){cc_unrotate(&view->axes, body->basis.x), cc_unrotate(&view->axes, body->basis.y),
                        cc_unrotate(&view->axes, body->basis.z)};
  }
  c->body = body;
  c->position = cc_view_to_local(view, cc_sub(body->position, view->origin));
  c->rotated = view->turned || body->rotated;
  c->basis = view->turned ? &turned : &body->basis;
  if (c->gathering->core && cc_is_convex(body) && !c->one_way) {
    note_if_enclosing(c);
  }
  if (body->shape.kind == CC_SHAPE_BOX) {
    collect_box(c);
  } else if (body->shape.triangle_count == 0) {
    collect_round(c);
  } else if (!c->overflowed) {
    cc_reach reach = reach_in_body(c);
    cc_world_visit_triangles(c->view->world, body, &reach, collect_triangles, c);
  }
  c->basis = NULL;
}

bool cc_gather(const cc_view *view, cc_gathering *gathering) {
  CC_ASSERT(cc_is_ordered(cc_widen(gathering->region.low), cc_widen(gathering->region.high)));
  collector c = {.view = view,
                 .gathering = gathering,
                 .low = cc_widen(gathering->region.low),
                 .high = cc_widen(gathering->region.high)};
  cc_vec3 half = cc_scale(cc_sub(c.high, c.low), 0.5);
  cc_reach reach = {cc_add_scaled(view->origin, cc_view_to_world(view, cc_add(c.low, c.high)), 0.5),
                    view->turned ? cc_rotate_extents(&view->axes, half) : half,
                    {0, 0, 0}};
  c.reach = &reach;
  gathering->enclosing = NULL;
  clear(gathering->pieces);
  cc_world_visit_bodies(view->world, &reach, view->filter, collect_body, &c);
  if (view->extras) {
    collect_extras(&c);
  }
  if (gathering->visit) {
    gathering->visit(gathering->context, gathering->pieces);
  }
  CC_ASSERT(!c.overflowed || !gathering->visit);
  return !c.overflowed;
}
