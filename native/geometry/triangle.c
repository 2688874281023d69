#include "geometry/triangle.h"

#include <float.h>

/* The line between the centres of a capsule's two spheres. */
typedef struct axis {
  vec3s bottom;
  float top;
} axis;

typedef struct nearest {
  vec3s point, offset;
  float distance2;
} nearest;

static bool inside_edge(vec3s from, vec3s to, vec3s normal, vec3s point, float slack) {
  vec3s edge = glms_vec3_sub(to, from);
  float side = glms_vec3_dot(glms_vec3_cross(edge, glms_vec3_sub(point, from)), normal);
  return side >= 0 || side * side <= slack * slack * glms_vec3_norm2(edge);
}

static bool covers(const cc_triangle *t, vec3s point, float slack) {
  return inside_edge(t->a, t->b, t->normal, point, slack) && inside_edge(t->b, t->c, t->normal, point, slack) &&
         inside_edge(t->c, t->a, t->normal, point, slack);
}

/* A sliver's edges are almost one line, and rounding would let it cover all of that line. */
static bool within_bounds(const cc_triangle *t, vec3s point) {
  cc_region bounds = {glms_vec3_subs(glms_vec3_minv(glms_vec3_minv(t->a, t->b), t->c), CC_NOISE),
                      glms_vec3_adds(glms_vec3_maxv(glms_vec3_maxv(t->a, t->b), t->c), CC_NOISE)};
  cc_region spot = {point, point};
  return cc_region_contains(&bounds, &spot);
}

bool cc_triangle_covers(const cc_triangle *triangle, vec3s point) {
  return within_bounds(triangle, point) && covers(triangle, point, CC_NOISE);
}

static float share_along(float projection, float length2) {
  return length2 > FLT_MIN ? glm_clamp(projection / length2, 0, 1) : 0;
}

static void try_edge(nearest *best, axis line, vec3s from, vec3s to) {
  vec3s edge = glms_vec3_sub(to, from);
  vec3s start = glms_vec3_sub(line.bottom, from);
  float share = share_along(glms_vec3_dot(cc_flat(start), edge), glms_vec3_norm2(cc_flat(edge)));
  float y = from.y + share * edge.y;
  if (y < line.bottom.y || y > line.top) {
    start.y = glm_clamp(y, line.bottom.y, line.top) - from.y;
    share = share_along(glms_vec3_dot(start, edge), glms_vec3_norm2(edge));
  }
  vec3s point = cc_along(from, edge, share);
  vec3s offset = glms_vec3_sub(cc_at_height(line.bottom, glm_clamp(point.y, line.bottom.y, line.top)), point);
  float distance2 = glms_vec3_norm2(offset);
  if (distance2 < best->distance2) {
    *best = (nearest){point, offset, distance2};
  }
}

/* `height` is the signed distance of the axis from the plane. */
static cc_contact face_contact(const cc_triangle *t, vec3s point, float height, float radius) {
  return (cc_contact){point, height < 0 ? glms_vec3_negate(t->normal) : t->normal, fabsf(height) - radius, true, false};
}

static cc_contact edge_contact(const cc_triangle *t, axis line, float radius) {
  nearest best = {t->a, t->normal, FLT_MAX};
  try_edge(&best, line, t->a, t->b);
  try_edge(&best, line, t->b, t->c);
  try_edge(&best, line, t->c, t->a);
  float distance = sqrtf(best.distance2);
  if (distance < CC_NOISE) {
    return (cc_contact){best.point, t->normal, -radius, false, true};
  }
  vec3s normal = glms_vec3_scale(best.offset, 1 / distance);
  CC_ASSERT(cc_is_unit(cc_widen(normal)));
  if (cc_parallel(normal, t->normal)) {
    return face_contact(t, best.point, glms_vec3_dot(glms_vec3_add(best.point, best.offset), t->normal) - t->offset,
                        radius);
  }
  return (cc_contact){best.point, normal, distance - radius, false, false};
}

cc_contact cc_triangle_contact(const cc_triangle *triangle, vec3s feet, cc_size size) {
  CC_ASSERT(cc_is_unit(cc_widen(triangle->normal)));
  CC_ASSERT(cc_is_finite(cc_widen(feet)));
  axis line = {cc_raised(feet, size.radius), feet.y + size.height - size.radius};
  line.top = glm_max(line.top, line.bottom.y);
  float below = glms_vec3_dot(triangle->normal, line.bottom) - triangle->offset;
  float above = below + triangle->normal.y * (line.top - line.bottom.y);
  if (below * above < 0) {
    vec3s crossing = cc_raised(line.bottom, -below / triangle->normal.y);
    if (cc_triangle_covers(triangle, crossing)) {
      cc_contact through = face_contact(triangle, crossing, below + above, size.radius);
      through.gap = -size.radius - glm_min(fabsf(below), fabsf(above));
      through.pierced = true;
      return through;
    }
    return edge_contact(triangle, line, size.radius);
  }
  bool by_top = fabsf(above) < fabsf(below);
  float height = by_top ? above : below;
  vec3s point = cc_along(by_top ? cc_at_height(feet, line.top) : line.bottom, triangle->normal, -height);
  if (!covers(triangle, point, 0) || !within_bounds(triangle, point)) {
    return edge_contact(triangle, line, size.radius);
  }
  cc_contact contact = face_contact(triangle, point, height, size.radius);
  contact.pierced = fabsf(height) < CC_NOISE;
  return contact;
}
