/* Grows a tetrahedron, one corner at a time. Rounded arithmetic picks the corners, so that a point which is on an edge
 * or a face but for rounding makes no slivers. Exact arithmetic joins them, so that the result is closed and convex. */
#include "geometry/hull.h"

#include "geometry/orientation.h"
#include "geometry/vector.h"

#include <stdlib.h>
#include <string.h>

/* Share of a point's distance from the origin that is put down to rounding. Smaller: points in one face make slivers.
 * Larger: true corners are lost. */
static const double ROUNDING = 2.5e-13;

typedef enum face_state { FACE_UNUSED, FACE_OPEN, FACE_FINAL, FACE_COVERED } face_state;

/* Edge i runs from corner i to the next, and has neighbour i across it. */
typedef struct face {
  uint32_t corners[3], neighbours[3];
  face_state state;
} face;

typedef struct builder {
  cc_vec3 *points; /* The corners so far, then the rest. */
  uint32_t point_count, corner_count;
  double tolerance;
  double *scores; /* For each point. */
  face *faces;
  uint32_t face_count;
  uint32_t *spare, spare_count; /* Faces to use again. */
  uint32_t *covered;            /* The faces that the newest corner sees. */
  uint32_t *face_from;          /* For each corner on their rim, the new face whose first edge starts there. */
} builder;

/* The unused point with the best score. Of several that tie, it takes the furthest from the first point: that is a
 * corner of the edge or face that they lie on. */
static uint32_t best_point(const builder *self) {
  double best_score = -INFINITY;
  for (uint32_t i = self->corner_count; i < self->point_count; i++) {
    best_score = cc_max(best_score, self->scores[i]);
  }
  uint32_t best = self->corner_count;
  double furthest = -1;
  for (uint32_t i = self->corner_count; i < self->point_count; i++) {
    if (self->scores[i] >= best_score - self->tolerance) {
      double distance = cc_length(cc_sub(self->points[i], self->points[0]));
      best = distance > furthest ? i : best;
      furthest = cc_max(furthest, distance);
    }
  }
  return best;
}

static uint32_t make_corner(builder *self, uint32_t point) {
  CC_ASSERT(point >= self->corner_count && point < self->point_count);
  cc_vec3 corner = self->points[point];
  self->points[point] = self->points[self->corner_count];
  self->points[self->corner_count] = corner;
  return self->corner_count++;
}

static cc_vec3 normal_of(cc_vec3 a, cc_vec3 b, cc_vec3 c) {
  return cc_unit_or(cc_cross(cc_sub(b, a), cc_sub(c, a)), cc_vec(0, 0, 0));
}

/* From the point, line or plane through the corners so far; before there is one, from any point. */
static double distance_from_corners(const builder *self, cc_vec3 point) {
  const cc_vec3 *p = self->points;
  cc_vec3 offset = cc_sub(point, p[0]);
  if (self->corner_count < 2) {
    return cc_length(offset);
  }
  if (self->corner_count == 2) {
    return cc_length(cc_cross(offset, cc_unit_or(cc_sub(p[1], p[0]), offset)));
  }
  return fabs(cc_dot(offset, normal_of(p[0], p[1], p[2])));
}

static bool start_tetrahedron(builder *self) {
  static const face faces[] = {{{0, 1, 2}, {1, 2, 3}, FACE_OPEN},
                               {{1, 0, 3}, {0, 3, 2}, FACE_OPEN},
                               {{2, 1, 3}, {0, 1, 3}, FACE_OPEN},
                               {{0, 2, 3}, {0, 2, 1}, FACE_OPEN}};
  while (self->corner_count < 4) {
    for (uint32_t i = self->corner_count; i < self->point_count; i++) {
      self->scores[i] = distance_from_corners(self, self->points[i]);
    }
    uint32_t best = best_point(self);
    if (self->scores[best] < cc_max(CC_MIN_SIZE / 2, 4 * self->tolerance)) {
      return false;
    }
    make_corner(self, best);
  }
  cc_vec3 *p = self->points;
  if (cc_is_above_plane(p[0], p[1], p[2], p[3])) {
    cc_vec3 second = p[1];
    p[1] = p[2];
    p[2] = second;
  }
  memcpy(self->faces, faces, sizeof faces);
  self->face_count = 4;
  return true;
}

static bool sees(const builder *self, uint32_t point, const face *side) {
  const cc_vec3 *p = self->points;
  return cc_is_above_plane(p[side->corners[0]], p[side->corners[1]], p[side->corners[2]], p[point]);
}

/* Joins `apex` to an edge of a covered face, in place of that face. */
static void add_face(builder *self, const face *covered, int edge, uint32_t apex) {
  uint32_t index = self->spare_count > 0 ? self->spare[--self->spare_count] : self->face_count++;
  CC_ASSERT(index < 3 * self->point_count);
  uint32_t from = covered->corners[edge];
  uint32_t to = covered->corners[(edge + 1) % 3];
  self->faces[index] = (face){{from, to, apex}, {covered->neighbours[edge], 0, 0}, FACE_OPEN};
  self->face_from[from] = index;
  face *across = &self->faces[covered->neighbours[edge]];
  for (int i = 0; i < 3; i++) {
    across->neighbours[i] = across->corners[i] == to ? index : across->neighbours[i];
  }
}

static void close_the_cone(builder *self, uint32_t rim_corner) {
  uint32_t index = self->face_from[rim_corner];
  do {
    uint32_t next = self->face_from[self->faces[index].corners[1]];
    CC_ASSERT(self->faces[next].corners[0] == self->faces[index].corners[1]);
    self->faces[index].neighbours[1] = next;
    self->faces[next].neighbours[2] = index;
    index = next;
  } while (index != self->face_from[rim_corner]);
}

/* Replaces the faces that `apex` sees, of which `seen` is one, with a cone from their rim. */
static void raise_cone(builder *self, uint32_t seen, uint32_t apex) {
  uint32_t count = 1;
  uint32_t rim_corner = 0;
  self->covered[0] = seen;
  self->faces[seen].state = FACE_COVERED;
  for (uint32_t i = 0; i < count; i++) {
    const face *covered = &self->faces[self->covered[i]];
    for (int edge = 0; edge < 3; edge++) {
      face *across = &self->faces[covered->neighbours[edge]];
      if (across->state == FACE_COVERED) {
        continue;
      }
      if (sees(self, apex, across)) {
        across->state = FACE_COVERED;
        CC_ASSERT(count < 2 * self->point_count);
        self->covered[count++] = covered->neighbours[edge];
      } else {
        add_face(self, covered, edge, apex);
        rim_corner = covered->corners[edge];
      }
    }
  }
  close_the_cone(self, rim_corner);
  for (uint32_t i = 0; i < count; i++) {
    self->faces[self->covered[i]].state = FACE_UNUSED;
    self->spare[self->spare_count++] = self->covered[i];
  }
}

/* Pushes a face out to the point furthest above it, or finds that there is none. Returns whether the hull grew. */
static bool push_out(builder *self, uint32_t index) {
  face *side = &self->faces[index];
  cc_vec3 a = self->points[side->corners[0]];
  cc_vec3 normal = normal_of(a, self->points[side->corners[1]], self->points[side->corners[2]]);
  bool any = false;
  for (uint32_t i = self->corner_count; i < self->point_count; i++) {
    self->scores[i] = cc_dot(normal, cc_sub(self->points[i], a));
    any |= self->scores[i] > 2 * self->tolerance;
  }
  uint32_t best = any ? best_point(self) : 0;
  if (!any || !sees(self, best, side)) {
    side->state = FACE_FINAL;
    return false;
  }
  raise_cone(self, index, make_corner(self, best));
  return true;
}

static void grow(builder *self) {
  for (bool grew = true; grew;) {
    grew = false;
    for (uint32_t i = 0; i < self->face_count; i++) {
      grew |= self->faces[i].state == FACE_OPEN && push_out(self, i);
    }
  }
}

static void write_triangles(const builder *self, cc_shape *shape) {
  shape->vertex_count = self->corner_count;
  shape->triangle_count = 0;
  for (uint32_t i = 0; i < self->face_count; i++) {
    if (self->faces[i].state == FACE_FINAL) {
      memcpy(&shape->hull_indices[3 * (size_t)shape->triangle_count++], self->faces[i].corners, 3 * sizeof(uint32_t));
    }
  }
  CC_ASSERT(shape->triangle_count <= 2 * shape->vertex_count - 4); /* Euler's formula; a corner may have been buried. */
}

/* The exact test would underflow on these. */
static double tiny_as_zero(double coordinate) {
  return fabs(coordinate) < 1e-60 ? 0 : coordinate;
}

cc_hull_result cc_hull_build(cc_shape *shape) {
  CC_ASSERT(shape->vertex_count >= 4);
  size_t count = shape->vertex_count;
  builder self = {.points = shape->hull_vertices, .point_count = shape->vertex_count};
  /* Two faces a corner, and a cone of up to one more each before those it covers are let go. */
  self.faces = calloc(3 * count, sizeof *self.faces);
  self.scores = calloc(count, sizeof *self.scores);
  self.spare = calloc(6 * count, sizeof *self.spare);
  cc_hull_result result = CC_HULL_OUT_OF_MEMORY;
  if (self.faces && self.scores && self.spare) {
    self.covered = self.spare + 3 * count;
    self.face_from = self.spare + 5 * count;
    for (cc_vec3 *p = self.points; p < self.points + count; p++) {
      *p = cc_vec(tiny_as_zero(p->x), tiny_as_zero(p->y), tiny_as_zero(p->z));
      self.tolerance = cc_max(self.tolerance, ROUNDING * cc_length(*p));
    }
    result = start_tetrahedron(&self) ? CC_HULL_BUILT : CC_HULL_FLAT;
  }
  if (result == CC_HULL_BUILT) {
    grow(&self);
    write_triangles(&self, shape);
  }
  free(self.faces);
  free(self.scores);
  free(self.spare);
  return result;
}
