/* Along any direction, the gap between two convex shapes is at most their signed distance, and along the best one it is
 * just that. The best one is the normal of a face, or is fixed by an edge or a corner of each shape. So this file tries
 * the direction for every such pair and keeps the widest gap. It never asks which pair is the nearest: a wrong or
 * badly rounded direction only loses, and so shapes that are parallel or concentric need no cases of their own. */
#include "geometry/separation.h"

#include <float.h>

/* Newton's method needs some 50 steps where it only grazes, as each then halves what is left. */
enum { NEWTON_STEPS = 64 };

/* The rounding in a gap, for each metre of the numbers that it comes from. Smaller: rounding makes an edge beat its own
 * face. Larger: it passes the depth of a touch for the smallest shapes, far from a body's origin. */
static const double ROUNDING = 8 * DBL_EPSILON;

/* A prime. Steps of it visit all of a hull's vertices in a scattered order. */
static const uint32_t SCATTER = 2654435761U;

static const cc_basis UNTURNED = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/* The corners of a block's core, and the directions of its edges. */
typedef struct skeleton {
  int corner_count, edge_count;
  cc_vec3 corners[8], edges[3];
} skeleton;

typedef struct search {
  const cc_block *block;
  const cc_convex *piece;
  skeleton core;
  double enough;
  uint32_t spoiler; /* The vertex of a hull that last ruled a direction out. It is likely to do so again. */
  cc_separation best;
} search;

cc_block cc_block_of(const cc_shape *shape) {
  CC_ASSERT(shape->kind == CC_SHAPE_BOX || shape->kind == CC_SHAPE_SPHERE || shape->kind == CC_SHAPE_CAPSULE);
  return shape->kind == CC_SHAPE_BOX ? (cc_block){{0, 0, 0}, UNTURNED, shape->high, 0}
                                     : (cc_block){{0, 0, 0}, UNTURNED, {0, shape->half_length, 0}, shape->radius};
}

static void extrude(skeleton *core, cc_vec3 axis, double half) {
  if (half > 0) {
    for (int i = 0; i < core->corner_count; i++) {
      core->corners[core->corner_count + i] = cc_add_scaled(core->corners[i], axis, half);
      core->corners[i] = cc_add_scaled(core->corners[i], axis, -half);
    }
    core->corner_count *= 2;
    core->edges[core->edge_count++] = axis;
  }
}

static skeleton skeleton_of(const cc_block *block) {
  skeleton core = {.corner_count = 1, .corners = {block->centre}};
  extrude(&core, block->axes.x, block->half.x);
  extrude(&core, block->axes.y, block->half.y);
  extrude(&core, block->axes.z, block->half.z);
  return core;
}

/* From the nearest point of a block's core to `point`. */
static cc_vec3 offset_from(const cc_block *block, cc_vec3 point) {
  cc_vec3 local = cc_unrotate(&block->axes, cc_sub(point, block->centre));
  cc_vec3 nearest = cc_lowest(cc_highest(local, cc_scale(block->half, -1)), block->half);
  return cc_rotate(&block->axes, cc_sub(local, nearest));
}

/* The part of `v` across a unit axis. Unlike a subtraction, it stays square to the axis however little is left. */
static cc_vec3 across(cc_vec3 axis, cc_vec3 v) {
  return cc_cross(axis, cc_cross(v, axis));
}

static double half_width(const cc_block *block, cc_vec3 normal) {
  return cc_dot(cc_abs(cc_unrotate(&block->axes, normal)), block->half) + block->radius;
}

static double hull_height(search *s, cc_vec3 normal, double ceiling) {
  const cc_shape *hull = s->piece->solid;
  uint32_t count = hull->vertex_count;
  uint32_t step = SCATTER % count;
  double height = -INFINITY;
  for (uint32_t i = 0, vertex = s->spoiler; i < count; i++) {
    height = cc_max(height, cc_dot(normal, cc_shape_vertex(hull, vertex)));
    if (height >= ceiling) {
      s->spoiler = vertex;
      break;
    }
    vertex = vertex + step < count ? vertex + step : vertex + step - count;
  }
  return height;
}

/* How far the piece reaches along a unit normal. From `ceiling` up, the answer may fall short. */
static double piece_height(search *s, cc_vec3 normal, double ceiling) {
  const cc_shape *solid = s->piece->solid;
  const cc_vec3 *corners = s->piece->corners;
  if (!solid) {
    return cc_max(cc_max(cc_dot(normal, corners[0]), cc_dot(normal, corners[1])), cc_dot(normal, corners[2]));
  }
  switch (solid->kind) {
  case CC_SHAPE_BOX:
    return cc_dot(cc_abs(normal), solid->high);
  case CC_SHAPE_HULL:
    return hull_height(s, normal, ceiling);
  case CC_SHAPE_CYLINDER:
    return fabs(normal.y) * solid->half_length + sqrt(normal.x * normal.x + normal.z * normal.z) * solid->radius;
  default:
    return fabs(normal.y) * solid->half_length + solid->radius;
  }
}

static bool is_settled(const search *s) {
  return s->best.gap > s->enough;
}

/* A later direction must win by more than rounding, so the faces come first. */
static void try_normal(search *s, cc_vec3 normal, double lowest, bool on_face) {
  double ceiling = lowest - s->best.gap - s->best.noise;
  double height = piece_height(s, normal, ceiling);
  if (height < ceiling) {
    s->best = (cc_separation){normal, lowest - height, s->best.noise, on_face};
  }
}

/* Tries both ways along `axis`, which may have any length, or none. */
static void try_axis(search *s, cc_vec3 axis, bool on_face) {
  double length = is_settled(s) ? 0 : cc_length(axis);
  if (length > 1e-150) {
    cc_vec3 normal = {axis.x / length, axis.y / length, axis.z / length};
    double middle = cc_dot(normal, s->block->centre);
    double half = half_width(s->block, normal);
    try_normal(s, normal, middle - half, on_face);
    try_normal(s, cc_sub(cc_vec(0, 0, 0), normal), -middle - half, on_face);
  }
}

/* Y is first, so that the way out of the very middle is up. */
static void try_basis(search *s, const cc_basis *axes, bool on_face) {
  try_axis(s, axes->y, on_face);
  try_axis(s, axes->x, on_face);
  try_axis(s, axes->z, on_face);
}

/* An edge of the piece, by its unit direction, against those of the block. */
static void try_crossings(search *s, cc_vec3 edge) {
  for (int i = 0; i < s->core.edge_count; i++) {
    try_axis(s, cc_cross(edge, across(edge, s->core.edges[i])), false);
  }
}

/* The line of an edge of the piece against the corners of the block. */
static void try_line(search *s, cc_vec3 point, cc_vec3 edge) {
  for (int i = 0; i < s->core.corner_count; i++) {
    try_axis(s, across(edge, cc_sub(s->core.corners[i], point)), false);
  }
}

static void try_face(search *s, const cc_vec3 *corners) {
  cc_vec3 normal = cc_cross(cc_sub(corners[1], corners[0]), cc_sub(corners[2], corners[0]));
  try_axis(s, normal.y < 0 ? cc_sub(cc_vec(0, 0, 0), normal) : normal, true);
}

/* An edge of a polyhedron. Two of those touch across a face or two edges, so only a round block needs more. */
static void try_edge(search *s, cc_vec3 from, cc_vec3 to) {
  cc_vec3 edge = cc_unit_or(cc_sub(to, from), UNTURNED.x);
  try_crossings(s, edge);
  if (s->block->radius > 0) {
    try_line(s, from, edge);
  }
}

static void try_corner(search *s, cc_vec3 corner) {
  try_axis(s, offset_from(s->block, corner), false);
}

static void search_triangle(search *s) {
  const cc_vec3 *corners = s->piece->corners;
  try_face(s, corners);
  if (s->block->radius == 0) {
    try_basis(s, &s->block->axes, false);
  }
  for (int i = 0; i < 3 && !is_settled(s); i++) {
    try_edge(s, corners[i], corners[(i + 1) % 3]);
    if (s->block->radius > 0) {
      try_corner(s, corners[i]);
    }
  }
}

static void search_hull(search *s) {
  const cc_shape *hull = s->piece->solid;
  for (size_t i = 0; i < hull->triangle_count && !is_settled(s); i++) {
    cc_convex face = cc_convex_triangle(hull, i);
    try_face(s, face.corners);
  }
  try_basis(s, &s->block->axes, false);
  for (size_t i = 0; i < 3 * (size_t)hull->triangle_count && !is_settled(s); i++) {
    try_edge(s, cc_shape_vertex(hull, hull->hull_indices[i]), cc_shape_corner(hull, i / 3, (int)((i + 1) % 3)));
  }
  for (uint32_t i = 0; s->block->radius > 0 && i < hull->vertex_count && !is_settled(s); i++) {
    try_corner(s, cc_shape_vertex(hull, i));
  }
}

static void search_block(search *s) {
  cc_block other = cc_block_of(s->piece->solid);
  skeleton core = skeleton_of(&other);
  try_basis(s, &other.axes, other.radius == 0);
  try_basis(s, &s->block->axes, false);
  for (int i = 0; i < core.edge_count; i++) {
    try_crossings(s, core.edges[i]);
  }
  if (s->block->radius + other.radius > 0) {
    for (int i = 0; i < s->core.corner_count; i++) {
      try_axis(s, offset_from(&other, s->core.corners[i]), false);
    }
    for (int i = 0; i < core.corner_count; i++) {
      try_corner(s, core.corners[i]);
    }
  }
}

/* The normal of an ellipse with half axes `a` >= `b` where its upper half is nearest to (x, y), for x >= 0. It is
 * (slope, 1), and the slope is the first root of a concave function, which Newton's method climbs to from below. */
static double ellipse_slope(double a, double b, double x, double y) {
  double stretch = a * a - b * b;
  double slope = y > 1e-100 ? cc_max((x - stretch / a) / y, 0) : 0;
  for (int i = 0; i < NEWTON_STEPS; i++) {
    double length = sqrt(a * a * slope * slope + b * b) + 1e-100;
    double lack = x - slope * (y + stretch / length);
    double climb = y + stretch * b * b / (length * length * length);
    if (lack <= DBL_EPSILON * x || climb < 1e-100) {
      break;
    }
    slope += lack / climb;
  }
  return slope;
}

/* A rim against an edge of the block. Seen along the edge, the rim is an ellipse and the edge a point. `offset` leads
 * from the rim's centre to the edge, and `cap` is the normal of the rim's flat face. */
static void try_rim_edge(search *s, cc_vec3 offset, cc_vec3 cap, cc_vec3 edge) {
  double radius = s->piece->solid->radius;
  cc_vec3 major = cc_unit_or(cc_cross(cap, edge), UNTURNED.x);
  cc_vec3 minor = cc_cross(edge, major);
  double x = cc_dot(offset, major);
  double slope = ellipse_slope(radius, radius * cc_min(fabs(edge.y), 1), fabs(x), cc_dot(offset, minor));
  try_axis(s, cc_add_scaled(minor, major, copysign(slope, x)), false);
}

static void try_rim(search *s, cc_vec3 cap) {
  const cc_shape *cylinder = s->piece->solid;
  for (int i = 0; i < s->core.corner_count && !is_settled(s); i++) {
    cc_vec3 offset = cc_add_scaled(s->core.corners[i], cap, -cylinder->half_length);
    try_axis(s, cc_add_scaled(offset, cc_unit_or(across(cap, offset), UNTURNED.x), -cylinder->radius), false);
    /* Each edge once, from its lower end: see `extrude`. */
    for (int j = 0; j < s->core.edge_count; j++) {
      if (!(i & (1 << j))) {
        try_rim_edge(s, offset, cap, s->core.edges[j]);
      }
    }
  }
}

static void search_cylinder(search *s) {
  try_axis(s, UNTURNED.y, true);
  try_axis(s, UNTURNED.x, false);
  try_basis(s, &s->block->axes, false);
  try_crossings(s, UNTURNED.y);
  try_line(s, cc_vec(0, 0, 0), UNTURNED.y);
  try_rim(s, UNTURNED.y);
  try_rim(s, cc_vec(0, -1, 0));
}

static double noise_between(const cc_block *block, const cc_convex *piece) {
  const cc_vec3 *corners = piece->corners;
  cc_vec3 furthest = piece->solid ? cc_highest(cc_abs(piece->solid->low), cc_abs(piece->solid->high))
                                  : cc_highest(cc_highest(cc_abs(corners[0]), cc_abs(corners[1])), cc_abs(corners[2]));
  return ROUNDING * (cc_length(cc_add(cc_add(furthest, cc_abs(block->centre)), block->half)) + block->radius);
}

static search start_search(const cc_block *block, const cc_convex *piece, double enough) {
  cc_separation none = {UNTURNED.y, -INFINITY, noise_between(block, piece), false};
  return (search){block, piece, skeleton_of(block), enough, 0, none};
}

cc_separation cc_separate(const cc_block *block, const cc_convex *piece, double enough) {
  search s = start_search(block, piece, enough);
  if (!piece->solid) {
    search_triangle(&s);
  } else if (piece->solid->kind == CC_SHAPE_HULL) {
    search_hull(&s);
  } else if (piece->solid->kind == CC_SHAPE_CYLINDER) {
    search_cylinder(&s);
  } else {
    search_block(&s);
  }
  CC_ASSERT(isfinite(s.best.gap) && cc_is_unit(s.best.normal));
  return s.best;
}

double cc_gap_along(const cc_block *block, const cc_convex *piece, cc_vec3 normal) {
  search s = start_search(block, piece, INFINITY);
  return cc_dot(normal, block->centre) - half_width(block, normal) - piece_height(&s, normal, INFINITY);
}

cc_separation cc_separate_by_face(const cc_block *block, const cc_convex *triangle) {
  CC_ASSERT(!triangle->solid);
  search s = start_search(block, triangle, INFINITY);
  try_face(&s, triangle->corners);
  return s.best;
}

/* Newton's method. The piece lies behind every plane that parts them, so no step goes too far. */
bool cc_advance_block(const cc_block *block, const cc_convex *piece, cc_vec3 direction, double length, double wanted,
                      double *gone, cc_separation *at) {
  CC_ASSERT(cc_is_unit(direction));
  for (int i = 0; i < NEWTON_STEPS && at->gap - wanted > at->noise + ROUNDING * *gone; i++) {
    double approach = -cc_dot(at->normal, direction);
    if (approach * (length - *gone) < at->gap - wanted) {
      return false;
    }
    *gone = cc_min(*gone + (at->gap - wanted) / approach, length);
    cc_block moved = cc_block_moved(*block, direction, *gone);
    *at = cc_separate(&moved, piece, INFINITY);
  }
  return true;
}
