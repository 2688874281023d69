/* Where a block touches a piece. The part of the piece that faces the block is cut down to the block's core, which is
 * first moved onto it and widened a little. What is left is a point, a line or a patch, and its middle is taken. */
#include "geometry/clip.h"
#include "geometry/separation.h"

/* The core widens from mere rounding until something is left. This many times take it from any noise past any size. */
enum { WIDENINGS = 56, WIDENING = 4 };

typedef struct patch {
  cc_block core;
  cc_vec3 sum; /* Of the corners that are left. */
  int count;
  cc_convex_polygon last; /* What was left of the last polygon. */
} patch;

static void add_polygon(patch *p, const cc_vec3 *corners, int count) {
  const cc_block *core = &p->core;
  p->last.count = count;
  for (int i = 0; i < count; i++) {
    p->last.corners[i] = cc_unrotate(&core->axes, cc_sub(corners[i], core->centre));
  }
  cc_clip_polygon(&p->last, cc_scale(core->half, -1), core->half);
  for (int i = 0; i < p->last.count; i++) {
    p->last.corners[i] = cc_add(core->centre, cc_rotate(&core->axes, p->last.corners[i]));
    p->sum = cc_add(p->sum, cc_sub(p->last.corners[i], core->centre));
  }
  p->count += p->last.count;
}

/* The face of the box around a solid that looks most along `normal`. */
static void add_bounding_face(patch *p, cc_vec3 half, cc_vec3 normal) {
  const cc_vec3 axes[] = {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}};
  const double parts[] = {normal.x, normal.y, normal.z};
  int most = fabs(parts[1]) > fabs(parts[0]) ? 1 : 0;
  most = fabs(parts[2]) > fabs(parts[most]) ? 2 : most;
  cc_vec3 middle = cc_scale(axes[most], copysign(1, parts[most]));
  cc_vec3 diagonal = cc_add(axes[(most + 1) % 3], axes[(most + 2) % 3]);
  cc_vec3 other = cc_sub(axes[(most + 1) % 3], axes[(most + 2) % 3]);
  const cc_vec3 corners[] = {cc_add(middle, diagonal), cc_add(middle, other), cc_sub(middle, diagonal),
                             cc_sub(middle, other)};
  add_polygon(p, corners, 4);
}

/* The line along a round solid that lies `outward` of its axis. */
static void add_flank(patch *p, const cc_shape *solid, cc_vec3 outward) {
  cc_vec3 middle = cc_scale(outward, solid->radius);
  const cc_vec3 ends[] = {cc_add(middle, cc_vec(0, solid->half_length, 0)),
                          cc_sub(middle, cc_vec(0, solid->half_length, 0))};
  add_polygon(p, ends, 2);
}

static cc_vec3 level_part(cc_vec3 v) {
  return cc_vec(v.x, 0, v.z);
}

/* A rim is part of both a cap and the flank. The one that the normal is nearer to finds its point with less rounding.
 */
static bool is_on_cap(const cc_shape *solid, cc_vec3 normal) {
  return solid && solid->kind == CC_SHAPE_CYLINDER && cc_length(level_part(normal)) < fabs(normal.y);
}

static void add_piece(patch *p, const cc_convex *piece, cc_vec3 normal) {
  const cc_shape *solid = piece->solid;
  if (!solid) {
    add_polygon(p, piece->corners, 3);
  } else if (solid->kind == CC_SHAPE_HULL) {
    for (size_t i = 0; i < solid->triangle_count; i++) {
      cc_convex face = cc_convex_triangle(solid, i);
      add_polygon(p, face.corners, 3);
    }
  } else if (solid->kind == CC_SHAPE_BOX || is_on_cap(solid, normal)) {
    add_bounding_face(p, solid->high, normal);
  } else {
    add_flank(p, solid, solid->kind == CC_SHAPE_CYLINDER ? cc_unit_or(level_part(normal), normal) : normal);
  }
}

/* A cap was cut as a square. Where the patch's middle is off the disc, its point nearest to the axis is on it. */
static cc_vec3 onto_cap(const cc_convex_polygon *polygon, cc_vec3 point, double radius) {
  if (cc_length(level_part(point)) <= radius) {
    return point;
  }
  cc_vec3 best = level_part(point);
  for (int i = 0; i < polygon->count; i++) {
    cc_vec3 nearest =
        cc_nearest_on_edge(level_part(polygon->corners[i]), level_part(polygon->corners[(i + 1) % polygon->count]));
    best = cc_dot(nearest, nearest) < cc_dot(best, best) ? nearest : best;
  }
  best = cc_scale(best, radius / cc_max(cc_length(best), radius));
  return cc_vec(best.x, point.y, best.z);
}

cc_vec3 cc_contact_point(const cc_block *block, const cc_convex *piece, const cc_separation *separation) {
  patch p = {.core = cc_block_moved(*block, separation->normal, -(separation->gap + block->radius))};
  double margin = separation->noise;
  for (int i = 0; i < WIDENINGS && p.count == 0; i++) {
    p.core.half = cc_add(block->half, cc_vec(margin, margin, margin));
    add_piece(&p, piece, separation->normal);
    margin *= WIDENING;
  }
  CC_ASSERT(p.count > 0);
  cc_vec3 point = cc_add_scaled(p.core.centre, p.sum, 1 / cc_max(p.count, 1));
  return is_on_cap(piece->solid, separation->normal) ? onto_cap(&p.last, point, piece->solid->radius) : point;
}
