/* A body's surface as triangles, for drawing. */
#include "world/body.h"
#include "world/error.h"
#include "world/shape.h"

#include <stdlib.h>
#include <string.h>

enum { SEGMENTS = 24, RINGS_PER_CAP = SEGMENTS / 4 };

/* A circle around the Y axis. */
typedef struct ring {
  double radius, y;
} ring;

static bool allocate(cc_triangles *out, size_t vertex_count, size_t triangle_count) {
  *out = (cc_triangles){calloc(vertex_count, 3 * sizeof(double)), 0, calloc(triangle_count, 3 * sizeof(uint32_t)), 0};
  return out->vertices && out->indices;
}

static void add_vertex(cc_triangles *out, const cc_body *body, cc_vec3 local) {
  cc_vec3 point = cc_add(body->position, cc_rotate(&body->basis, local));
  memcpy(&out->vertices[3 * out->vertex_count++], &point, sizeof point);
}

static void add_triangle(cc_triangles *out, uint32_t a, uint32_t b, uint32_t c) {
  const uint32_t corners[] = {a, b, c};
  memcpy(&out->indices[3 * out->triangle_count++], corners, sizeof corners);
}

static bool copy_triangles(cc_triangles *out, const cc_body *body) {
  const cc_shape *shape = &body->shape;
  if (!allocate(out, shape->vertex_count, shape->triangle_count)) {
    return false;
  }
  for (uint32_t i = 0; i < shape->vertex_count; i++) {
    add_vertex(out, body, cc_shape_vertex(shape, i));
  }
  /* A hull's triangles have been turned already, and a heightfield's face up even when its heights are mirrored. */
  bool inside_out = shape->kind == CC_SHAPE_HEIGHTFIELD ? (shape->scale.x < 0) != (shape->scale.z < 0)
                                                        : shape->kind == CC_SHAPE_MESH && cc_mirrors(shape->scale);
  for (size_t i = 0; i < shape->triangle_count; i++) {
    add_triangle(out, cc_shape_index(shape, 3 * i), cc_shape_index(shape, 3 * i + (inside_out ? 2 : 1)),
                 cc_shape_index(shape, 3 * i + (inside_out ? 1 : 2)));
  }
  return true;
}

static bool make_box(cc_triangles *out, const cc_body *body) {
  /* Bits 0, 1 and 2 of a corner's number pick the high side of X, Y and Z. */
  static const uint32_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                       {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
  if (!allocate(out, 8, 12)) {
    return false;
  }
  cc_vec3 half = body->shape.high;
  for (int i = 0; i < 8; i++) {
    add_vertex(out, body, cc_vec(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z));
  }
  for (int i = 0; i < 6; i++) {
    add_triangle(out, faces[i][0], faces[i][1], faces[i][2]);
    add_triangle(out, faces[i][0], faces[i][2], faces[i][3]);
  }
  return true;
}

/* Writes a round shape's rings from the top down, without its poles, and returns how many there are. */
static uint32_t outline(const cc_shape *shape, ring *rings) {
  uint32_t upper = 0;
  for (int i = 1; shape->kind != CC_SHAPE_CYLINDER && i < RINGS_PER_CAP; i++) {
    double angle = 90 * CC_RADIANS_PER_DEGREE * i / RINGS_PER_CAP;
    rings[upper++] = (ring){shape->radius * cc_sin(angle), shape->half_length + shape->radius * cc_cos(angle)};
  }
  rings[upper++] = (ring){shape->radius, shape->half_length};
  uint32_t count = upper;
  for (uint32_t i = shape->half_length > 0 ? upper : upper - 1; i > 0; i--) {
    rings[count++] = (ring){rings[i - 1].radius, -rings[i - 1].y};
  }
  return count;
}

static bool make_round(cc_triangles *out, const cc_body *body) {
  ring rings[2 * RINGS_PER_CAP];
  uint32_t ring_count = outline(&body->shape, rings);
  CC_ASSERT(ring_count <= 2 * RINGS_PER_CAP);
  uint32_t top = ring_count * SEGMENTS;
  if (!allocate(out, top + 2, (size_t)2 * top)) {
    return false;
  }
  for (uint32_t row = 0; row < ring_count; row++) {
    for (uint32_t i = 0; i < SEGMENTS; i++) {
      double angle = 360 * CC_RADIANS_PER_DEGREE * i / SEGMENTS;
      add_vertex(out, body, cc_vec(rings[row].radius * cc_sin(angle), rings[row].y, rings[row].radius * cc_cos(angle)));
      uint32_t here = row * SEGMENTS + i;
      uint32_t next = row * SEGMENTS + (i + 1) % SEGMENTS;
      add_triangle(out, here, next, row == 0 ? top : next - SEGMENTS);
      add_triangle(out, next, here, row + 1 == ring_count ? top + 1 : here + SEGMENTS);
    }
  }
  CC_ASSERT(out->vertex_count == top && out->triangle_count == (size_t)2 * top);
  add_vertex(out, body, cc_vec(0, body->shape.high.y, 0));
  add_vertex(out, body, cc_vec(0, body->shape.low.y, 0));
  return true;
}

static bool make_triangles(cc_triangles *out, const cc_body *body) {
  if (body->shape.triangle_count > 0) {
    return copy_triangles(out, body);
  }
  return body->shape.kind == CC_SHAPE_BOX ? make_box(out, body) : make_round(out, body);
}

bool cc_body_triangles(const cc_body *body, cc_triangles *triangles, cc_error *error) {
  cc_triangles made;
  if (!make_triangles(&made, body)) {
    cc_triangles_free(&made);
    return cc_fail(error, "out of memory for the triangles of \"%s\"", body->id);
  }
  *triangles = made;
  return true;
}

void cc_triangles_free(cc_triangles *triangles) {
  free(triangles->vertices);
  free(triangles->indices);
  *triangles = (cc_triangles){0};
}

bool cc_body_local_triangles(const cc_body *body, cc_triangles *triangles, cc_error *error) {
  const cc_shape *shape = &body->shape;
  if (shape->triangle_count == 0) {
    return cc_fail(error, "id: expected a hull, mesh or heightfield, but \"%s\" is none", body->id);
  }
  size_t vertex_bytes = shape->vertex_count * sizeof(cc_vec3);
  size_t index_bytes = sizeof(uint32_t) * 3 * shape->triangle_count;
  *triangles = (cc_triangles){malloc(vertex_bytes), shape->vertex_count, malloc(index_bytes), shape->triangle_count};
  if (!triangles->vertices || !triangles->indices) {
    cc_triangles_free(triangles);
    return cc_fail(error, "out of memory for the triangles of \"%s\"", body->id);
  }
  for (uint32_t i = 0; i < shape->vertex_count; i++) {
    cc_vec3 vertex = cc_shape_vertex(shape, i);
    memcpy(&triangles->vertices[3 * (size_t)i], &vertex, sizeof vertex);
  }
  for (size_t i = 0; i < 3 * (size_t)shape->triangle_count; i++) {
    triangles->indices[i] = cc_shape_index(shape, i);
  }
  return true;
}
