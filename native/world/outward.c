/* Which side of each triangle of a mesh is the outside. Meshes are wound either way, so that is not asked: a part of
 * the mesh is closed when its edges pair up, and a ray from its outside then crosses it an even number of times. */
#include "world/one_way.h"
#include "world/store.h"

#include <stdlib.h>

/* m. A nearer crossing is the triangle's own, or that of one which lies on it. */
static const double OWN_CROSSING = 1e-6;

/* Off every middle and diagonal, so that a ray does not run through the edges of a modelled shape. */
static const double SHARES[2] = {0.3127, 0.2713};
static const cc_vec3 SKEW = {0.01873, 0.00954, 0.02337};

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
    corners[i] = (corner){hash_of(shape->vertices[i]), i};
  }
  qsort(corners, shape->vertex_count, sizeof *corners, compare_corners);
  for (uint32_t i = 1; i < shape->vertex_count; i++) {
    if (corners[i].hash == corners[i - 1].hash) {
      join(joints, corners[i - 1].vertex, corners[i].vertex);
    }
  }
  size_t count = 3 * (size_t)shape->triangle_count;
  for (size_t i = 0; i < count; i++) {
    join(joints, shape->indices[i - i % 3], shape->indices[i]);
  }
  for (size_t i = 0; i < count; i++) {
    uint64_t from = hash_of(shape->vertices[shape->indices[i]]);
    uint64_t to = hash_of(shape->vertices[shape->indices[i - i % 3 + (i + 1) % 3]]);
    const uint64_t ends[] = {from < to ? from : to, from < to ? to : from};
    joints[root_of(joints, shape->indices[i])].open_edges ^= cc_hash_id((const char *)ends, sizeof ends);
  }
}

typedef struct crossings {
  const cc_shape *shape;
  joint *joints;
  uint32_t part;
  cc_ray ray;
  bool odd;
} crossings;

static void count_crossings(void *context, const uint32_t *numbers, size_t count) {
  crossings *c = context;
  const cc_vec3 *vertices = c->shape->vertices;
  for (size_t i = 0; i < count; i++) {
    const uint32_t *index = &c->shape->indices[3 * (size_t)numbers[i]];
    cc_ray_hit hit;
    c->odd ^= root_of(c->joints, index[0]) == c->part &&
              cc_ray_meets_triangle(&c->ray, vertices[index[0]], vertices[index[1]], vertices[index[2]], &hit) &&
              hit.distance > OWN_CROSSING;
  }
}

/* Whether the side of a triangle that `side` times its normal points to is inside its part. */
static bool faces_inward(const cc_world *world, const cc_body *body, joint *joints, uint32_t number, double side) {
  const cc_shape *shape = &body->shape;
  const uint32_t *index = &shape->indices[3 * (size_t)number];
  cc_vec3 first = shape->vertices[index[0]];
  cc_vec3 u = cc_sub(shape->vertices[index[1]], first);
  cc_vec3 v = cc_sub(shape->vertices[index[2]], first);
  cc_vec3 way = cc_add_scaled(SKEW, cc_unit_or(cc_cross(u, v), SKEW), side);
  cc_ray ray = {cc_add_scaled(cc_add_scaled(first, u, SHARES[0]), v, SHARES[1]), cc_unit_or(way, way)};
  crossings c = {shape, joints, root_of(joints, index[0]), ray, false};
  cc_reach reach = {ray.origin, {0, 0, 0}, cc_scale(ray.direction, cc_length(cc_sub(shape->high, shape->low)) + 1)};
  cc_world_visit_triangles(world, body, &reach, count_crossings, &c);
  return c.odd;
}

bool cc_find_outward(const cc_world *world, cc_body *body) {
  const cc_shape *shape = &body->shape;
  joint *joints = calloc(shape->vertex_count, sizeof *joints);
  corner *corners = malloc(shape->vertex_count * sizeof *corners);
  body->outward = joints && corners ? calloc(shape->triangle_count, sizeof *body->outward) : NULL;
  if (body->outward) {
    find_parts(shape, joints, corners);
    for (uint32_t i = 0; i < shape->triangle_count; i++) {
      /* A sheet that is drawn twice, once for each side, pairs its edges too, and has an inside on neither. */
      if (joints[root_of(joints, shape->indices[3 * (size_t)i])].open_edges == 0) {
        body->outward[i] = (int8_t)(faces_inward(world, body, joints, i, -1) - faces_inward(world, body, joints, i, 1));
      }
    }
  }
  free(joints);
  free(corners);
  return body->outward != NULL;
}
