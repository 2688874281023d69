/* The overlaps and sweeps of a sphere, box or capsule. The engine finds the candidates. Each is taken as convex pieces,
 * a solid whole and a mesh a triangle at a time, and each piece is judged alone, so their order never shows. */
#include "character_controller/queries.h"
#include "geometry/approach.h"
#include "world/definition.h"
#include "world/gather.h"
#include "world/inside.h"
#include "world/pose.h"
#include "world/query.h"
#include "world/shared_shape.h"
#include "world/visit.h"

#include <string.h>

/* Share of a touch's depth within which two pieces tie. Smaller: rounding lets a seam beat the face that it lies in.
 * Larger: a hit may be this much later than the first. */
static const double TIE_SHARE = 1e-4;

/* A piece that the shape meets. The lowest score wins. */
typedef struct meeting {
  cc_source source;
  cc_convex piece;
  cc_block block; /* Where the shape is then, in the body's frame. */
  cc_separation separation;
  double distance, score;
} meeting;

typedef struct query query;

/* Judges the piece of a meeting, and offers it if it is met. */
typedef void piece_test(query *q, meeting *m);

struct query {
  const cc_world *world;
  const cc_filter *filter;
  cc_block block;
  double thickness; /* The radius, or half of a box's least side. */
  double touch;     /* The depth up to which it only touches. */
  cc_vec3 up;       /* Zero unless one-way bodies are met only from above. */
  cc_vec3 direction;
  double length;
  double limit; /* The fraction of the length that still matters. */
  piece_test *test;
  const cc_body *body;         /* The one being tested, */
  cc_block local;              /* and the shape */
  cc_vec3 heading;             /* and its direction in that body's frame. */
  const cc_approach *approach; /* The same, while that body's triangles are visited. */
  meeting best;
  cc_hit_list overlaps;
};

static bool check_shape(const cc_body_def *def, cc_shape *shape, cc_error *error) {
  cc_body_def given = cc_def_geometry(def);
  if (!cc_check_def(&given, error) || !cc_check_query_kind(given.shape, error)) {
    return false;
  }
  if (given.shared) {
    return cc_shape_wait(given.shared, error) &&
           cc_geometry_scaled(cc_shape_geometry(given.shared), given.scale, shape, error);
  }
  cc_geometry geometry; /* These three kinds hold nothing to free. */
  return cc_geometry_build(&geometry, &given, error) && cc_geometry_scaled(&geometry, cc_vec(1, 1, 1), shape, error);
}

static bool start_query(query *q, const cc_body_def *def, cc_vec3 position, cc_quat rotation, cc_error *error) {
  cc_shape shape = {0};
  cc_body_state pose;
  if (!check_shape(def, &shape, error) || !cc_check_pose(position, rotation, &pose, error) ||
      !cc_check_one_way_up(q->filter, &q->up, error)) {
    return false;
  }
  q->block = cc_block_of(&shape);
  q->block.centre = pose.position;
  q->block.axes = cc_basis_of(pose.rotation);
  q->thickness = cc_min(cc_min(shape.high.x, shape.high.y), shape.high.z);
  /* A shape that is thinner than any character would otherwise pass through all that it can only touch. */
  q->touch = CC_DEEPEST_TOUCH * cc_min(q->thickness / CC_MIN_CAPSULE_RADIUS, 1);
  q->limit = 1;
  return true;
}

static void enter_body(query *q, const cc_body *body) {
  const cc_basis *basis = &body->basis;
  const cc_basis *axes = &q->block.axes;
  q->body = body;
  q->local = q->block;
  q->local.centre = cc_point_in_body(body, q->block.centre);
  q->local.axes = (cc_basis){cc_unrotate(basis, axes->x), cc_unrotate(basis, axes->y), cc_unrotate(basis, axes->z)};
  q->heading = cc_unrotate(basis, q->direction);
}

static bool is_met_from_above(const query *q) {
  return q->body->one_way && !cc_is_zero(q->up);
}

static cc_reach reach_of(const cc_block *block, cc_vec3 direction, double length) {
  return (cc_reach){block->centre, cc_block_extents(block), cc_scale(direction, length)};
}

static void test_piece(query *q, cc_convex piece, uint32_t number) {
  meeting m = {.source = {q->body, number, piece.solid != NULL}, .piece = piece, .block = q->local};
  q->test(q, &m);
}

static void test_solid(query *q) {
  test_piece(q, (cc_convex){.solid = &q->body->shape}, 0);
}

static void test_triangles(void *context, const uint32_t *triangles, size_t count) {
  query *q = context;
  for (size_t i = 0; i < count; i++) {
    test_piece(q, cc_convex_triangle(&q->body->shape, triangles[i]), triangles[i]);
  }
}

static void test_triangles_in_the_way(void *context, const uint32_t *triangles, size_t count) {
  query *q = context;
  cc_corners corners;
  float earliest[CC_LOT];
  cc_shape_read_corners(&q->body->shape, triangles, count, &corners);
  cc_earliest_touches_of_lot(q->approach, &corners, count, earliest);
  for (size_t i = 0; i < count; i++) {
    if (earliest[i] <= q->limit) {
      cc_convex piece = {NULL,
                         {cc_corner_of(&corners, i, 0), cc_corner_of(&corners, i, 1), cc_corner_of(&corners, i, 2)}};
      test_piece(q, piece, triangles[i]);
    }
  }
}

/* Tests those of the body's triangles that the shape may touch on its way. */
static void test_surface(query *q, const double *limit) {
  cc_reach reach = reach_of(&q->local, q->heading, q->length);
  cc_approach approach;
  cc_approach_start_block(&approach, &q->local, reach.travel);
  q->approach = &approach;
  cc_world_visit_triangles_within(q->world, q->body, &reach, limit, test_triangles_in_the_way, q);
  q->approach = NULL;
}

/* Of pieces that tie, a face wins: an edge that ties with it is its own, or a seam in it. So does the one that is
 * more in the way, as when a box comes down on a tile just as it reaches the side of the next. */
static void offer(query *q, meeting *m) {
  double tie = TIE_SHARE * q->touch;
  m->score -= tie * ((m->separation.on_face ? 1 : 0) - cc_dot(m->separation.normal, q->heading));
  const meeting *best = &q->best;
  if (!best->source.body || m->score < best->score ||
      (m->score == best->score && cc_source_before(m->source, best->source))) {
    q->best = *m;
    q->limit = q->length > 0 ? cc_min((m->distance + 3 * tie) / q->length, 1) : 1;
  }
}

static cc_hit hit_of(const meeting *m) {
  const cc_body *body = m->source.body;
  cc_vec3 point = cc_contact_point(&m->block, &m->piece, &m->separation);
  return (cc_hit){body, cc_add(body->position, cc_rotate(&body->basis, point)),
                  cc_rotate(&body->basis, m->separation.normal), m->distance, cc_body_triangle(body, m->source.number)};
}

/* Whether a sphere's centre or a capsule's axis has reached the piece, or the like for a box. If so, the way out of a
 * triangle becomes that through its plane, as the shortest one would lead into the next triangle. */
static bool note_if_buried(const query *q, meeting *m) {
  bool buried = -m->separation.gap >= q->thickness - m->separation.noise;
  if (buried && !m->piece.solid) {
    m->separation = cc_separate_by_face(&m->block, &m->piece);
  }
  return buried;
}

static void overlap_piece(query *q, meeting *m) {
  m->separation = cc_separate(&m->block, &m->piece, -q->touch);
  if (m->separation.gap < -q->touch) {
    note_if_buried(q, m);
    m->score = m->separation.gap;
    m->distance = -m->separation.gap;
    offer(q, m);
  }
}

/* For a shape that is wholly inside a mesh. The triangle nearest to its centre wins. */
static void leave_by_piece(query *q, meeting *m) {
  m->block = (cc_block){.centre = q->local.centre, .axes = q->local.axes, .radius = q->thickness};
  m->separation = cc_separate(&m->block, &m->piece, INFINITY);
  double to_centre = m->separation.gap + q->thickness;
  double to_near_side = cc_gap_along(&q->local, &m->piece, m->separation.normal);
  m->score = to_centre;
  m->distance = to_centre + (to_centre - to_near_side); /* The far side is as far behind the centre. */
  offer(q, m);
}

static cc_hit way_out_of_mesh(query *q) {
  double furthest = cc_body_way_out(q->world, q->body, q->block.centre, q->block.axes.y);
  /* Where that ray leaves by a hole, only the mesh's size bounds the search. */
  furthest = furthest > 0 ? furthest + q->touch : cc_length(cc_sub(q->body->shape.high, q->body->shape.low));
  cc_reach reach = {.centre = q->local.centre, .half = {furthest, furthest, furthest}};
  q->test = leave_by_piece;
  cc_world_visit_triangles(q->world, q->body, &reach, test_triangles, q);
  cc_hit hit = hit_of(&q->best);
  hit.normal = cc_scale(hit.normal, -1);
  return hit;
}

static void overlap_body(void *context, const cc_body *body) {
  query *q = context;
  enter_body(q, body);
  if (is_met_from_above(q)) {
    return;
  }
  q->best.source.body = NULL;
  q->test = overlap_piece;
  if (cc_is_convex(body)) {
    test_solid(q);
  } else {
    test_surface(q, NULL);
  }
  if (q->best.source.body) {
    cc_hit hit = hit_of(&q->best);
    cc_hit_list_add(&q->overlaps, &hit);
  } else if (body->sensor && !cc_is_convex(body) && cc_body_holds(q->world, body, q->block.centre)) {
    cc_hit hit = way_out_of_mesh(q);
    cc_hit_list_add(&q->overlaps, &hit);
  }
}

static bool has_earlier_id(const cc_hit *a, const cc_hit *b) {
  int order = strcmp(a->body->id, b->body->id);
  return order != 0 ? order < 0 : a->body->index < b->body->index;
}

bool cc_world_overlap(const cc_world *world, const cc_body_def *shape, cc_vec3 position, cc_quat rotation,
                      const cc_filter *filter, cc_hit *hits, size_t capacity, size_t *count, cc_error *error) {
  query q = {.world = world, .filter = filter, .overlaps = {hits, capacity, 0, has_earlier_id}};
  if (!start_query(&q, shape, position, rotation, error)) {
    return false;
  }
  cc_reach reach = reach_of(&q.block, q.direction, 0);
  cc_world_visit_bodies(world, &reach, filter, overlap_body, &q);
  *count = cc_hit_list_finish(&q.overlaps);
  return true;
}

/* Whether a one-way body holds the shape where they meet. It is asked about a foot that touches it just there. */
static bool lands(const query *q, const meeting *m) {
  cc_hit hit = hit_of(m);
  double radius = cc_max(q->thickness, CC_MIN_CAPSULE_RADIUS);
  cc_vec3 feet = cc_add_scaled(hit.point, cc_sub(hit.normal, q->up), radius);
  cc_foot foot = cc_query_foot(q->world, q->filter, feet, q->up, radius, q->direction);
  if (q->body->shape.kind != CC_SHAPE_BOX) {
    return cc_face_holds(&foot, q->body, m->source.number);
  }
  const double parts[] = {m->separation.normal.x, m->separation.normal.y, m->separation.normal.z};
  for (uint32_t axis = 0; axis < 3; axis++) {
    if (fabs(parts[axis]) > CC_PLANE_SLACK && cc_face_holds(&foot, q->body, 2 * axis + (parts[axis] > 0))) {
      return true;
    }
  }
  return false;
}

/* Takes the meeting to the first touch. False unless the shape then goes on to do more than touch the piece, or, if it
 * starts in the piece, to get deeper. */
static bool runs_into(const query *q, meeting *m) {
  cc_separation *at = &m->separation;
  bool starts_in = at->gap < -q->touch;
  double deeper = starts_in ? at->gap - cc_min(CC_PLANE_SLACK * q->length, q->touch) - 2 * at->noise : -q->touch;
  if (!cc_advance_block(&q->local, &m->piece, q->heading, q->length, 0, &m->distance, at)) {
    return false;
  }
  double further = m->distance;
  cc_separation later = *at;
  if (!cc_advance_block(&q->local, &m->piece, q->heading, q->length, deeper, &further, &later)) {
    return false;
  }
  m->block = cc_block_moved(q->local, q->heading, m->distance);
  /* A box that lies a hair deep in a floor first touches the next face by its edge, but it is the face that stops it.
   */
  if (!starts_in && q->block.radius == 0 && later.on_face) {
    at->normal = later.normal;
    at->on_face = true;
  }
  return true;
}

static void sweep_piece(query *q, meeting *m) {
  m->separation = cc_separate(&m->block, &m->piece, INFINITY);
  bool from_above = is_met_from_above(q);
  if (from_above && m->separation.gap < -q->touch) {
    return;
  }
  if ((note_if_buried(q, m) || runs_into(q, m)) && (!from_above || lands(q, m))) {
    /* Of the pieces that are touched from the start, the deepest has the true normal. */
    m->score = m->distance > 0 ? m->distance : m->separation.gap;
    offer(q, m);
  }
}

/* From outside, a hull is only its triangles, and its tree finds the few that matter. */
static bool is_swept_whole(const query *q) {
  const cc_shape *shape = &q->body->shape;
  if (shape->kind != CC_SHAPE_HULL) {
    return cc_is_convex(q->body);
  }
  cc_convex hull = {.solid = shape};
  return cc_separate(&q->local, &hull, -q->touch).gap < -q->touch;
}

static void sweep_body(void *context, const cc_body *body) {
  query *q = context;
  enter_body(q, body);
  if (is_swept_whole(q)) {
    test_solid(q);
  } else {
    test_surface(q, &q->limit);
  }
}

/* At an edge, a plane that parts the shape from one triangle of a hull may cut through the rest. */
static void mend_hull_normal(const query *q, meeting *m) {
  cc_convex hull = {.solid = &m->source.body->shape};
  if (hull.solid->kind == CC_SHAPE_HULL && !m->piece.solid &&
      cc_gap_along(&m->block, &hull, m->separation.normal) < -q->touch) {
    m->piece = hull;
    m->separation = cc_separate(&m->block, &hull, INFINITY);
  }
}

bool cc_world_sweep(const cc_world *world, const cc_body_def *shape, cc_vec3 position, cc_quat rotation,
                    cc_vec3 direction, double distance, const cc_filter *filter, cc_hit *hit, cc_error *error) {
  query q = {.world = world, .filter = filter, .direction = direction, .length = distance, .test = sweep_piece};
  if (!start_query(&q, shape, position, rotation, error) || !cc_check_course(&q.direction, &q.length, error)) {
    return false;
  }
  cc_reach reach = reach_of(&q.block, q.direction, q.length);
  cc_world_visit_bodies_within(world, &reach, &q.limit, filter, sweep_body, &q);
  *hit = (cc_hit){0};
  if (q.best.source.body) {
    mend_hull_normal(&q, &q.best);
    *hit = hit_of(&q.best);
  }
  return true;
}
