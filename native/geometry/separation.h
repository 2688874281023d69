/* Exact tests between a sphere, box or capsule at any rotation and one convex piece of a body. They work in doubles,
 * in the body's frame. */
#ifndef CC_GEOMETRY_SEPARATION_H
#define CC_GEOMETRY_SEPARATION_H

#include "geometry/vector.h"

/** All points within `radius` of a box, which is its core. A capsule's core is a segment, and a sphere's a point. */
typedef struct cc_block {
  cc_vec3 centre;
  cc_basis axes;
  cc_vec3 half;
  double radius;
} cc_block;

/** A box, sphere, capsule, cylinder or hull, or else one triangle. */
typedef struct cc_convex {
  const cc_shape *solid; /* NULL for a triangle. */
  cc_vec3 corners[3];
} cc_convex;

typedef struct cc_separation {
  cc_vec3 normal; /* Out of the piece, toward the block. */
  double gap;     /* Along the normal. Negative when they overlap. */
  double noise;   /* The rounding in the gap. */
  bool on_face;   /* The normal is that of a flat face of the piece. */
} cc_separation;

/** A box, sphere or capsule in its own frame. */
cc_block cc_block_of(const cc_shape *shape);

/** The half extents of the upright box around a block. */
static inline cc_vec3 cc_block_extents(const cc_block *block) {
  return cc_add(cc_rotate_extents(&block->axes, block->half), cc_vec(block->radius, block->radius, block->radius));
}

static inline cc_block cc_block_moved(cc_block block, cc_vec3 direction, double distance) {
  block.centre = cc_add_scaled(block.centre, direction, distance);
  return block;
}

static inline cc_convex cc_convex_triangle(const cc_shape *shape, size_t number) {
  return (cc_convex){
      NULL, {cc_shape_corner(shape, number, 0), cc_shape_corner(shape, number, 1), cc_shape_corner(shape, number, 2)}};
}

/** The plane that parts them best. Where they overlap, it gives the shortest way out. Otherwise its gap is their
 * distance, or less between two polyhedra. The search ends early once a gap is more than `enough`. */
cc_separation cc_separate(const cc_block *block, const cc_convex *piece, double enough);

/** The gap along one unit normal. */
double cc_gap_along(const cc_block *block, const cc_convex *piece, cc_vec3 normal);

/** The better side of a triangle's own plane. */
cc_separation cc_separate_by_face(const cc_block *block, const cc_convex *triangle);

/** Moves a block along a unit direction until the gap is down to `wanted`. `gone` and `at` say how far it has come and
 * how it stands there, before and after. False when that does not happen within `length`. */
bool cc_advance_block(const cc_block *block, const cc_convex *piece, cc_vec3 direction, double length, double wanted,
                      double *gone, cc_separation *at);

/** A point of the piece's surface that the block touches once it is moved along the normal to close the gap. */
cc_vec3 cc_contact_point(const cc_block *block, const cc_convex *piece, const cc_separation *separation);

#endif
