/* When the best move so far breaks a further plane, the new best lies on that plane. So the search drops from space
 * to a plane to a line, and is exact in one pass. */
#include "geometry/planes.h"

typedef struct problem {
  const cc_plane *planes;
  double slack;
} problem;

static double shortfall(const cc_plane *plane, cc_vec3 move) {
  return -plane->gap - cc_dot(cc_widen(plane->normal), move);
}

static bool solve_on_line(problem p, int count, cc_vec3 direction, cc_vec3 *move) {
  double low = -INFINITY;
  double high = INFINITY;
  for (int i = 0; i < count; i++) {
    double rate = cc_dot(cc_widen(p.planes[i].normal), direction);
    double needed = shortfall(&p.planes[i], *move);
    if (needed <= p.slack) {
      needed = cc_min(needed, 0);
    }
    if (rate * rate < CC_PARALLEL) {
      if (needed > 0) {
        return false;
      }
    } else if (rate > 0) {
      low = cc_max(low, needed / rate);
    } else {
      high = cc_min(high, needed / rate);
    }
  }
  *move = cc_add_scaled(*move, direction, cc_clamp(0, low, high));
  return low <= high + p.slack;
}

static bool solve_on_plane(problem p, int index, cc_vec3 wanted, cc_vec3 *move) {
  cc_vec3 normal = cc_widen(p.planes[index].normal);
  cc_vec3 on_plane = cc_add_scaled(wanted, normal, shortfall(&p.planes[index], wanted) / cc_dot(normal, normal));
  *move = on_plane;
  for (int i = 0; i < index; i++) {
    if (shortfall(&p.planes[i], *move) <= p.slack) {
      continue;
    }
    cc_vec3 other = cc_widen(p.planes[i].normal);
    cc_vec3 crease = cc_unit_or(cc_cross(normal, other), cc_vec(0, 0, 0));
    cc_vec3 inward = cc_cross(crease, normal);
    double rate = cc_dot(inward, other);
    if (rate <= 0) {
      return false;
    }
    *move = cc_add_scaled(on_plane, inward, shortfall(&p.planes[i], on_plane) / rate);
    if (!solve_on_line(p, i, crease, move)) {
      return false;
    }
  }
  return true;
}

bool cc_planes_solve(const cc_plane *planes, int count, cc_vec3 *move) {
  CC_ASSERT(count >= 0);
  CC_ASSERT(cc_is_finite(*move));
  cc_vec3 wanted = *move;
  problem p = {planes, cc_max(CC_PLANE_SLACK * cc_length(wanted), CC_CAST_GAP)};
  for (int i = 0; i < count; i++) {
    CC_ASSERT(cc_is_finite(cc_widen(planes[i].normal)) && !isnan(planes[i].gap));
    if (shortfall(&planes[i], *move) > p.slack && !solve_on_plane(p, i, wanted, move)) {
      return false;
    }
  }
  return true;
}
