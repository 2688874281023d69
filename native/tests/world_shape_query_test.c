/* Overlaps and sweeps in seeded worlds, against searches that know a shape only by how far it reaches each way. */
#include "character_controller/queries.h"
#include "character_controller/shapes.h"
#include "world/visit.h"
#include "world_fixture.h"

enum { WORLDS = 16, BODIES = 7, POINTS = 12, MOST_PIECES = BODIES * 8, GOLDEN_STEPS = 52 };

/* The hull of some points, spread by a ball, a disc and a line. It is placed relative to the scene's origin. */
typedef struct solid {
  cc_vec3 points[POINTS];
  int count;
  double ball, disc;
  cc_vec3 axis, travel;
  const cc_body *body;
  uint32_t triangle;
} solid;

typedef struct scene {
  double unit;
  cc_vec3 origin;
  bool aligned; /* On a grid and square to it, so that faces, edges and centres coincide. */
  double tolerance;
  double askew; /* How far from square an aligned turn is. */
  cc_world *world;
  solid pieces[MOST_PIECES];
  int piece_count;
} scene;

typedef struct probe {
  cc_body_def def;
  solid solid;
  double thickness, touch;
} probe;

static double reach(const solid *s, cc_vec3 way) {
  double most = -INFINITY;
  for (int i = 0; i < s->count; i++) {
    most = cc_max(most, cc_dot(way, s->points[i]));
  }
  return most + s->ball * cc_length(way) + s->disc * cc_length(cc_cross(way, s->axis)) +
         cc_max(cc_dot(way, s->travel), 0);
}

static double gap_along(const solid *a, const solid *b, cc_vec3 way) {
  return -reach(a, cc_scale(way, -1)) - reach(b, way);
}

/* The gap is concave in the direction, so a golden section finds its most along each of `spans` in turn. */
static double most_gap(const solid *a, const solid *b, cc_vec3 way, const cc_vec3 *spans, int count) {
  if (count == 0) {
    return gap_along(a, b, way);
  }
  const double share = (sqrt(5) - 1) / 2;
  double low = -1;
  double high = 1;
  double inner = low + share * (high - low);
  double best = most_gap(a, b, cc_add_scaled(way, *spans, inner), spans + 1, count - 1);
  for (int i = 0; i < GOLDEN_STEPS; i++) {
    bool below = inner - low > high - inner;
    double other = below ? high - share * (high - low) : low + share * (high - low);
    double gap = most_gap(a, b, cc_add_scaled(way, *spans, other), spans + 1, count - 1);
    if (gap > best) {
      *(below ? &high : &low) = inner;
      inner = other;
      best = gap;
    } else {
      *(below ? &low : &high) = other;
    }
  }
  return best;
}

/* Whether a direction on the unit cube has a gap of `least`. Such directions are up to the root of 3 long. */
static bool parts(const solid *a, const solid *b, double least) {
  static const cc_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}};
  for (int spans = 0; spans <= 2; spans += 2) {
    for (int face = 0; face < 6; face++) {
      if (most_gap(a, b, cc_scale(axes[face / 2], face % 2 ? 1 : -1), &axes[face / 2 + 1], spans) >= least) {
        return true;
      }
    }
  }
  return false;
}

/* Inside, the gap has many peaks. This climbs from many starts, and so finds a way out that is nearly the shortest. */
static double short_way_out(const solid *a, const solid *b) {
  double best = -INFINITY;
  for (int start = 0; start < 12; start++) {
    cc_vec3 way = down;
    double gap = -INFINITY;
    double step = 4;
    for (int i = 0; i < 430; i++) {
      step *= 0.96;
      cc_vec3 next = cc_unit_or(cc_add_scaled(way, any_vector(-1, 1), step), down);
      double next_gap = gap_along(a, b, next);
      way = next_gap > gap ? next : way;
      gap = cc_max(gap, next_gap);
    }
    best = cc_max(best, gap);
  }
  return -best;
}

static solid moved(solid s, cc_vec3 way, double distance) {
  for (int i = 0; i < s.count; i++) {
    s.points[i] = cc_add_scaled(s.points[i], way, distance);
  }
  return s;
}

static bool holds(const scene *s, const solid *shape, cc_vec3 point) {
  solid spot = {.points = {cc_sub(point, s->origin)}, .count = 1};
  return !parts(&spot, shape, s->tolerance);
}

static double any_length(const scene *s, double low, double high) {
  double length = between(low, high);
  return s->unit * (s->aligned ? ceil(length * 2) / 2 : length);
}

static cc_vec3 any_lengths(const scene *s, double low, double high) {
  cc_vec3 v;
  v.x = any_length(s, low, high);
  v.y = any_length(s, low, high);
  v.z = any_length(s, low, high);
  return v;
}

static cc_quat any_turn(const scene *s) {
  static const cc_quat square[] = {{0, 0, 0, 1}, {0, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 1, 1}};
  if (!s->aligned) {
    return any_rotation();
  }
  cc_quat turn = square[(int)between(0, 6)];
  cc_vec3 slip = cc_scale(any_vector(-1, 1), s->askew);
  return (cc_quat){turn.x + slip.x, turn.y + slip.y, turn.z + slip.z, turn.w};
}

static cc_vec3 turned(cc_quat q, cc_vec3 v) {
  cc_vec3 axis = {q.x, q.y, q.z};
  cc_vec3 twice = cc_scale(cc_cross(axis, v), 2 / (cc_dot(axis, axis) + q.w * q.w));
  return cc_add(cc_add_scaled(v, twice, q.w), cc_cross(axis, twice));
}

static cc_body_def any_def(const scene *s, cc_shape_kind kind) {
  static cc_vec3 points[POINTS];
  static double heights[9];
  static const uint32_t strip[] = {0, 1, 2, 1, 2, 3, 2, 3, 4, 5, 6, 7};
  static const cc_vec3 stout[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
  for (int i = 0; i < POINTS; i++) {
    points[i] = i < 4 ? cc_scale(stout[i], s->unit) : any_lengths(s, -1.5, 1);
    heights[i % 9] = any_length(s, -0.6, 0.2);
  }
  cc_body_def def = kind == CC_SHAPE_HULL          ? hull(points, POINTS)
                    : kind == CC_SHAPE_MESH        ? mesh(points, POINTS, strip, COUNT(strip) / 3)
                    : kind == CC_SHAPE_HEIGHTFIELD ? heightfield(heights, 9, 3, s->unit)
                                                   : cc_body_defaults(kind);
  def.size = any_lengths(s, 0.05, 2);
  def.radius = any_length(s, 0.05, 1);
  def.height = (kind == CC_SHAPE_CAPSULE ? 2 * def.radius : 0) + any_length(s, 0.01, 2);
  if (kind == CC_SHAPE_BOX || kind == CC_SHAPE_HULL || kind == CC_SHAPE_MESH) {
    def.scale = cc_vec(between(0, 1) < 0.5 ? -1 : 1, between(0, 1) < 0.5 ? 2 : 1, between(0, 1) < 0.5 ? -0.5 : 1);
  }
  def.position = cc_add(s->origin, any_lengths(s, -2, 1.5));
  def.rotation = any_turn(s);
  return def;
}

static solid solid_of(const scene *s, const cc_body_def *def) {
  solid made = {.axis = turned(def->rotation, cc_vec(0, 1, 0))};
  made.count = def->shape == CC_SHAPE_HULL ? POINTS : def->shape == CC_SHAPE_BOX ? 8 : 2;
  made.ball = def->shape == CC_SHAPE_SPHERE || def->shape == CC_SHAPE_CAPSULE ? def->radius : 0;
  made.disc = def->shape == CC_SHAPE_CYLINDER ? def->radius : 0;
  double length = def->shape == CC_SHAPE_SPHERE ? 0 : def->height - 2 * made.ball;
  cc_vec3 size = def->shape == CC_SHAPE_BOX ? def->size : cc_vec(0, length, 0);
  for (int i = 0; i < made.count; i++) {
    cc_vec3 p = {size.x * (i & 2 ? 0.5 : -0.5), size.y * (i & 1 ? 0.5 : -0.5), size.z * (i & 4 ? 0.5 : -0.5)};
    p = def->shape == CC_SHAPE_HULL ? ((const cc_vec3 *)def->vertices)[i] : p;
    p = turned(def->rotation, cc_vec(p.x * def->scale.x, p.y * def->scale.y, p.z * def->scale.z));
    made.points[i] = cc_add(cc_sub(def->position, s->origin), p);
  }
  return made;
}

static void note_triangles(scene *s, const cc_body *body) {
  cc_triangles drawn;
  assert_true(cc_body_triangles(body, &drawn, NULL));
  const cc_vec3 *vertices = (const cc_vec3 *)drawn.vertices;
  for (size_t i = 0; i < drawn.triangle_count; i++) {
    solid *piece = &s->pieces[s->piece_count++];
    *piece = (solid){.count = 3, .body = body, .triangle = cc_body_triangle(body, (uint32_t)i)};
    for (size_t k = 0; k < 3; k++) {
      piece->points[k] = cc_sub(vertices[drawn.indices[3 * i + k]], s->origin);
    }
  }
  cc_triangles_free(&drawn);
}

/* Half of the bodies are scaled instances of a shared shape. */
static void add_any(scene *s, cc_shape_kind kind) {
  cc_body_def def = any_def(s, kind);
  cc_body_def unscaled = def;
  unscaled.scale = cc_vec(1, 1, 1);
  def.shared = between(0, 1) < 0.5 ? cc_shape_new(&unscaled, NULL) : NULL;
  const cc_body *body = add(s->world, def);
  cc_shape_release(def.shared);
  if (kind == CC_SHAPE_MESH || kind == CC_SHAPE_HEIGHTFIELD) {
    note_triangles(s, body);
  } else {
    s->pieces[s->piece_count] = solid_of(s, &def);
    s->pieces[s->piece_count++].body = body;
  }
}

static probe any_probe(const scene *s, cc_shape_kind kind) {
  probe p = {.def = any_def(s, kind)};
  p.solid = solid_of(s, &p.def);
  cc_vec3 size = {p.def.size.x, p.def.size.y * p.def.scale.y, p.def.size.z * fabs(p.def.scale.z)};
  p.thickness = kind == CC_SHAPE_BOX ? cc_min(cc_min(size.x, size.y), size.z) / 2 : p.def.radius;
  p.touch = cc_min(6e-4, 0.06 * p.thickness) * 1.000001;
  return p;
}

static const solid *piece_of(const scene *s, const cc_hit *hit) {
  for (int i = 0; i < s->piece_count; i++) {
    if (s->pieces[i].body == hit->body && s->pieces[i].triangle == hit->triangle) {
      return &s->pieces[i];
    }
  }
  fail_msg("no triangle %u in %s", hit->triangle, cc_body_id(hit->body));
  abort();
}

static bool only_touches(const scene *s, const solid *a, const solid *b, double touch) {
  return parts(a, b, -sqrt(3) * touch - s->tolerance);
}

static void check_overlap(const scene *s, const probe *p, const cc_hit *hit) {
  const solid *piece = piece_of(s, hit);
  assert_within(cc_length(hit->normal), 1, 1e-12);
  assert_true(hit->distance > p->touch * 0.99);
  assert_within(-gap_along(&p->solid, piece, hit->normal), hit->distance, s->tolerance);
  assert_true(holds(s, piece, hit->point));
  assert_within(cc_dot(hit->normal, cc_sub(hit->point, s->origin)), reach(piece, hit->normal), s->tolerance);
  if (hit->triangle && hit->distance > p->thickness + s->tolerance) {
    /* Through the plane of the triangle. */
    assert_within(reach(piece, hit->normal), -reach(piece, cc_scale(hit->normal, -1)), s->tolerance);
    assert_true(short_way_out(&p->solid, piece) >= p->thickness - s->tolerance);
    return;
  }
  solid freed = moved(p->solid, hit->normal, hit->distance);
  assert_true(holds(s, &freed, hit->point));
  assert_true(short_way_out(&p->solid, piece) >= hit->distance - s->tolerance);
}

static size_t check_overlaps(const scene *s, const probe *p, cc_hit *hits) {
  size_t count = 0;
  assert_true(cc_world_overlap(s->world, &p->def, p->def.position, p->def.rotation, NULL, hits, BODIES, &count, NULL));
  for (size_t i = 0; i < count; i++) {
    assert_true(i == 0 || strcmp(cc_body_id(hits[i - 1].body), cc_body_id(hits[i].body)) < 0);
    check_overlap(s, p, &hits[i]);
  }
  for (int k = 0; k < s->piece_count; k++) {
    double depth = p->touch;
    for (size_t i = 0; i < count; i++) {
      depth = hits[i].body == s->pieces[k].body ? hits[i].distance : depth;
    }
    assert_true(only_touches(s, &p->solid, &s->pieces[k], depth));
  }
  return count;
}

/* Leaves out the bodies that it starts in, and returns whether it hit another. */
static bool check_sweep(const scene *s, const probe *p, const cc_hit *overlaps, size_t overlap_count) {
  const cc_body *ignored[BODIES];
  cc_filter filter = cc_filter_defaults();
  filter.ignore = ignored;
  for (; filter.ignore_count < overlap_count; filter.ignore_count++) {
    ignored[filter.ignore_count] = overlaps[filter.ignore_count].body;
  }
  cc_vec3 way = cc_unit_or(cc_scale(any_lengths(s, -1, 0.7), 1 / s->unit), down);
  double length = any_length(s, 0, 6);
  cc_hit hit;
  assert_true(cc_world_sweep(s->world, &p->def, p->def.position, p->def.rotation, way, length, &filter, &hit, NULL));
  solid swept = p->solid;
  swept.travel = cc_scale(way, hit.body ? hit.distance : length);
  for (int k = 0; k < s->piece_count; k++) {
    assert_true(!cc_filter_passes(&filter, s->pieces[k].body) || only_touches(s, &swept, &s->pieces[k], p->touch));
  }
  if (!hit.body) {
    return false;
  }
  const solid *piece = piece_of(s, &hit);
  solid stopped = moved(p->solid, way, hit.distance);
  assert_true(hit.distance >= 0 && hit.distance <= length && cc_dot(hit.normal, way) < 0);
  assert_true(holds(s, piece, hit.point));
  /* A box may be given the normal of a face that it is a hair deep in. */
  bool exact = hit.distance > 0 && p->def.shape != CC_SHAPE_BOX;
  assert_within(gap_along(&stopped, piece, hit.normal), 0, s->tolerance + (exact ? 0 : p->touch));
  stopped.ball += hit.distance > 0 ? 0 : p->touch;
  assert_true(holds(s, &stopped, hit.point));
  /* It may have grazed another triangle of a hull first. */
  assert_true(hit.distance == 0 || cc_body_shape(hit.body) == CC_SHAPE_HULL || parts(&swept, piece, -s->tolerance));
  swept.travel = cc_scale(way, length);
  assert_false(parts(&swept, piece, -p->touch * 0.99));
  return true;
}

static void check_worlds(double unit, cc_vec3 origin, bool aligned) {
  static const cc_shape_kind kinds[] = {CC_SHAPE_BOX, CC_SHAPE_SPHERE, CC_SHAPE_CAPSULE};
  static scene s;
  size_t overlaps = 0;
  size_t sweeps = 0;
  for (int i = 0; i < WORLDS; i++) {
    seed = (uint64_t)i + 1;
    s = (scene){unit, origin, aligned, 5e-7 * unit + 1e-14 * cc_length(origin), .world = cc_bullet_world_new(NULL)};
    s.askew = i % 2 ? pow(10, between(-15, -3)) : 0;
    for (int kind = 0; kind < BODIES; kind++) {
      add_any(&s, (cc_shape_kind)kind);
    }
    for (size_t k = 0; k < 2 * COUNT(kinds); k++) {
      probe p = any_probe(&s, kinds[k / 2]);
      cc_hit hits[BODIES];
      size_t count = check_overlaps(&s, &p, hits);
      overlaps += count;
      sweeps += check_sweep(&s, &p, hits, count);
    }
    cc_world_free(s.world);
  }
  assert_true(overlaps / 3 > WORLDS && sweeps > WORLDS);
}

static void agree_with_a_search(void **state) {
  (void)state;
  check_worlds(1, zero, false);
}

static void agree_where_faces_edges_and_centres_coincide(void **state) {
  (void)state;
  check_worlds(1, zero, true);
}

static void agree_far_from_the_origin(void **state) {
  (void)state;
  check_worlds(1, cc_vec(9e5, -8e5, 7e5), false);
  check_worlds(1, cc_vec(9e5, -8e5, 7e5), true);
}

static void agree_for_tiny_shapes(void **state) {
  (void)state;
  check_worlds(1e-4, zero, false);
  check_worlds(1e-4, zero, true);
}

static void agree_for_huge_shapes(void **state) {
  (void)state;
  check_worlds(1e5, zero, false);
  check_worlds(1e5, zero, true);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(agree_with_a_search),       cmocka_unit_test(agree_where_faces_edges_and_centres_coincide),
      cmocka_unit_test(agree_far_from_the_origin), cmocka_unit_test(agree_for_tiny_shapes),
      cmocka_unit_test(agree_for_huge_shapes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
