/* Which side of each triangle of a mesh is the outside. Meshes are wound either way, so that is not asked: a part of
 * the mesh is closed when its edges pair up, and a ray from its outside then crosses it an even number of times. Any
 * other part is a sheet, except where it folds back round a hollow, as a slab with a face missing does:
 *
 *     +---------+       ---------       ----------+
 *     |         |                                /
 *     +---------+       ---------       --------+
 *      an inside         storeys          a fold
 */
#include "world/one_way.h"
#include "world/store.h"

#include <stdlib.h>

/* m. A nearer crossing is the triangle's own, or that of one which lies on it. */
static const double OWN_CROSSING = 1e-6;

/* Off every middle and diagonal, so that a ray does not run through the edges of a modelled shape. */
static const double SHARES[2] = {0.3127, 0.2713};
static const cc_vec3 SKEW = {0.01873, 0.00954, 0.02337};

/* The cosine between two faces under which they turn their backs on each other. Larger: the sides of a pit that are
 * flat enough to be tops enclose it. */
static const double OPPOSED = 2 * CC_TOP_COSINE * CC_TOP_COSINE - 1;

/* A vertex, as a member of the part that it is joined to. */
typedef struct joint {
  uint32_t parent;
  uint64_t open_edges; /* Of a root: its part's edges, hashed so that pairs cancel. */
} joint;

typedef struct corner {
  uint64_t hash;
  uint32_t vertex;
} corner;

static uint64_t hash_of(cc_vec3 v) {
  const double coordinates[] = {v.x + 0.0, v.y + 0.0, v.z + 0.0};
  return cc_hash_id((const char *)coordinates, sizeof coordinates);
}

static int compare_corners(const void *a, const void *b) {
  uint64_t first = ((const corner *)a)->hash;
  uint64_t second = ((const corner *)b)->hash;
  return (first > second) - (first < second);
}

static uint32_t root_of(joint *joints, uint32_t vertex) {
  while (joints[vertex].parent != vertex) {
    vertex = joints[vertex].parent = joints[joints[vertex].parent].parent;
  }
  return vertex;
}

static void join(joint *joints, uint32_t a, uint32_t b) {
  uint32_t root = root_of(joints, a);
  joints[root_of(joints, b)].parent = root;
}

/* Exporters repeat a vertex for each face that it is in, so vertices in one place are joined too. */
static void find_parts(const cc_shape *shape, joint *joints, corner *corners) {
  for (uint32_t i = 0; i < shape->vertex_count; i++) {
    joints[i] = (joint){i, 0};
    corners[i] = (corner){hash_of(cc_shape_unscaled_vertex(shape, i)), i};
  }
  qsort(corners, shape->vertex_count, sizeof *corners, compare_corners);
  for (uint32_t i = 1; i < shape->vertex_count; i++) {
    if (corners[i].hash == corners[i - 1].hash) {
      join(joints, corners[i - 1].vertex, corners[i].vertex);
    }
  }
  size_t count = 3 * (size_t)shape->triangle_count;
  for (size_t i = 0; i < count; i++) {
    join(joints, cc_shape_index(shape, i - i % 3), cc_shape_index(shape, i));
  }
  for (size_t i = 0; i < count; i++) {
    uint64_t from = hash_of(cc_shape_unscaled_vertex(shape, cc_shape_index(shape, i)));
    uint64_t to = hash_of(cc_shape_unscaled_vertex(shape, cc_shape_index(shape, i - i % 3 + (i + 1) % 3)));
    const uint64_t ends[] = {from < to ? from : to, from < to ? to : from};
    joints[root_of(joints, cc_shape_index(shape, i))].open_edges ^= cc_hash_id((const char *)ends, sizeof ends);
  }
}

/* One connected part of a mesh. */
typedef struct part {
  const cc_world *world;
  const cc_body *body;
  joint *joints;
  uint32_t root;
} part;

/* Where a ray crosses a part. */
typedef struct crossings {
  const part *part;
  cc_ray ray;
  size_t count;
  double distance; /* To the first, */
  uint32_t first;  /* which is of this triangle. */
} crossings;

static void count_crossings(void *context, const uint32_t *numbers, size_t count) {
  crossings *c = context;
  const cc_shape *shape = &c->part->body->shape;
  cc_ray_crossing found[CC_LOT];
  size_t crossed = cc_ray_cross_triangles(&c->ray, shape, numbers, count, found);
  for (size_t i = 0; i < crossed; i++) {
    uint32_t number = found[i].triangle;
    double distance = found[i].hit.distance;
    if (root_of(c->part->joints, cc_shape_index(shape, 3 * (size_t)number)) != c->part->root ||
        distance <= OWN_CROSSING) {
      continue;
    }
    if (c->count++ == 0 || distance < c->distance || (distance == c->distance && number < c->first)) {
      c->distance = distance;
      c->first = number;
    }
  }
}

static crossings cast(const part *p, cc_vec3 origin, cc_vec3 way) {
  const cc_shape *shape = &p->body->shape;
  crossings c = {.part = p, .ray = {origin, cc_unit_or(way, SKEW)}};
  cc_reach reach = {origin, {0, 0, 0}, cc_scale(c.ray.direction, cc_length(cc_sub(shape->high, shape->low)) + 1)};
  cc_world_visit_triangles(p->world, p->body, &reach, count_crossings, &c);
  return c;
}

/* Whether the gap that a ray from a triangle has crossed lies under a lid, and between two walls. */
static bool is_hollow(const part *p, uint32_t number, const crossings *gap) {
  const cc_shape *shape = &p->body->shape;
  if (cc_dot(cc_wound_normal(shape, number), cc_wound_normal(shape, gap->first)) > OPPOSED) {
    return false;
  }
  cc_vec3 middle = cc_add_scaled(gap->ray.origin, gap->ray.direction, gap->distance / 2);
  for (int i = 0; i < 3; i++) {
    cc_vec3 edge = cc_sub(cc_shape_corner(shape, number, i), cc_shape_corner(shape, number, (i + 1) % 3));
    if (cast(p, middle, edge).count > 0 && cast(p, middle, cc_scale(edge, -1)).count > 0) {
      return true;
    }
  }
  return false;
}

/* Whether the side of a triangle that `side` times its normal points to is inside its part. */
static bool faces_inward(const part *p, uint32_t number, double side) {
  const cc_shape *shape = &p->body->shape;
  cc_vec3 first = cc_shape_corner(shape, number, 0);
  cc_vec3 u = cc_sub(cc_shape_corner(shape, number, 1), first);
  cc_vec3 v = cc_sub(cc_shape_corner(shape, number, 2), first);
  crossings c = cast(p, cc_add_scaled(cc_add_scaled(first, u, SHARES[0]), v, SHARES[1]),
                     cc_add_scaled(SKEW, cc_wound_normal(shape, number), side));
  return c.count % 2 == 1 && (p->joints[p->root].open_edges == 0 || is_hollow(p, number, &c));
}

bool cc_find_outward(const cc_world *world, cc_body *body) {
  const cc_shape *shape = &body->shape;
  joint *joints = calloc(shape->vertex_count, sizeof *joints);
  corner *corners = malloc(shape->vertex_count * sizeof *corners);
  body->outward = joints && corners ? calloc(shape->triangle_count, sizeof *body->outward) : NULL;
  if (body->outward) {
    find_parts(shape, joints, corners);
    for (uint32_t i = 0; i < shape->triangle_count; i++) {
      part p = {world, body, joints, root_of(joints, cc_shape_index(shape, 3 * (size_t)i))};
      /* A sheet that is drawn twice, once for each side, pairs its edges too, and has an inside on neither. */
      body->outward[i] = (int8_t)(faces_inward(&p, i, -1) - faces_inward(&p, i, 1));
    }
  }
  free(joints);
  free(corners);
  return body->outward != NULL;
}
