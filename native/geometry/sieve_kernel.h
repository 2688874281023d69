/* Sifts many triangles at once. Each kernels_*.c includes this at its own lane width. */
#ifndef CC_GEOMETRY_SIEVE_KERNEL_H
#define CC_GEOMETRY_SIEVE_KERNEL_H

#include "geometry/lane_corners.h"
#include "geometry/sieve.h"

static inline points load_outline(const float columns[3][CC_LOT], int index) {
  return (points){lanes_load(&columns[0][index]), lanes_load(&columns[1][index]), lanes_load(&columns[2][index])};
}

static inline void store_outline(float columns[3][CC_LOT], int index, points p) {
  lanes_store(&columns[0][index], p.x);
  lanes_store(&columns[1][index], p.y);
  lanes_store(&columns[2][index], p.z);
}

static inline points turned(const cc_basis *basis, points p) {
  points along_x = scaled(points_of(cc_narrow(basis->x)), p.x);
  points along_y = scaled(points_of(cc_narrow(basis->y)), p.y);
  return sum(sum(along_x, along_y), scaled(points_of(cc_narrow(basis->z)), p.z));
}

/* `origin` is that of the local frame, in the shape's. */
static CC_ALWAYS_INLINE points load_corner(const cc_corners *corners, int first, int corner,
                                           const cc_placement *placement, cc_vec3 origin) {
  points p = corner_offsets(corners, (size_t)first, corner, origin);
  return placement->rotated ? turned(&placement->basis, p) : p;
}

static void outline_lot(const cc_corners *corners, int count, const cc_placement *placement,
                        cc_outlines *restrict outlines) {
  cc_vec3 origin = cc_scale(placement->position, -1);
  origin = placement->rotated ? cc_unrotate(&placement->basis, origin) : origin;
  cc_subset distant = 0;
  for (int i = 0; i < count; i += CC_LANE_WIDTH) {
    points a = load_corner(corners, i, 0, placement, origin);
    points b = load_corner(corners, i, 1, placement, origin);
    points c = load_corner(corners, i, 2, placement, origin);
    points low = lowest(lowest(a, b), c);
    points high = highest(highest(a, b), c);
    store_outline(outlines->corner[0], i, a);
    store_outline(outlines->corner[1], i, b);
    store_outline(outlines->corner[2], i, c);
    store_outline(outlines->low, i, low);
    store_outline(outlines->high, i, high);
    distant |= (cc_subset)distant_lanes(low, high) << i;
  }
  outlines->count = count;
  outlines->distant = distant & cc_subset_of_first(count);
}

static cc_subset sift_within(const cc_outlines *outlines, const cc_region *bounds) {
  const points from = points_of(bounds->low);
  const points to = points_of(bounds->high);
  cc_subset passed = outlines->distant;
  for (int i = 0; i < outlines->count; i += CC_LANE_WIDTH) {
    points beyond = difference(load_outline(outlines->low, i), to);
    points before = difference(from, load_outline(outlines->high, i));
    passed |= (cc_subset)lanes_bits(lanes_less(largest_part(highest(beyond, before)), lanes_of(CC_TOUCH))) << i;
  }
  return passed & cc_subset_of_first(outlines->count);
}

/* A sphere lies inside the paraboloid that fits its tip, and that lies above each of its tangent planes. So the sphere
 * rests on a triangle no higher than such a plane would, and a plane rests on a corner. The tangent over the spot of
 * the triangle's box that is nearest to the sphere's line is a close one, and takes no square root.
 *
 *      \  (    o    )  /
 *       `. `-. | .-' .'  _.-' the plane
 *         `--.`|'.-x'.-'
 *              |.-'|###|      the box
 */
static cc_subset sift_high(const cc_outlines *outlines, const cc_drop *drop, float level) {
  /* Wider by more than this and the exact drop round by. */
  const float radius = drop->radius * (1 + 4 * CC_NOISE) + CC_TOUCH;
  const points line = points_of(cc_local(drop->x, 0, drop->z));
  const lanes side = lanes_of(drop->side);
  cc_subset passed = outlines->distant;
  for (int i = 0; i < outlines->count; i += CC_LANE_WIDTH) {
    points spot = highest(load_outline(outlines->low, i), lowest(load_outline(outlines->high, i), line));
    points slope = scaled(difference(spot, line), lanes_of(1 / radius));
    lanes tip = lanes_of(-FLT_MAX);
    for (int corner = 0; corner < 3; corner++) {
      points at = load_outline(outlines->corner[corner], i);
      tip = lanes_max(tip, lanes_sub(lanes_mul(at.y, side), flat_dot(slope, at)));
    }
    /* The plane is level with the paraboloid's tip half way from the line to the spot. */
    tip = lanes_add(tip, lanes_mul(flat_dot(slope, sum(spot, line)), lanes_of(0.5F)));
    lane_mask under_sphere = lanes_less(flat_dot(slope, slope), lanes_of(1.0F));
    passed |= (cc_subset)lanes_bits(lanes_both(under_sphere, lanes_at_most(lanes_of(level - radius), tip))) << i;
  }
  return passed & cc_subset_of_first(outlines->count);
}

#endif
