/* The inside of a convex body, which its gathered faces do not show. */
#include "world/gather.h"

typedef struct way_out {
  cc_vec3 a, b;
  double distance;
  cc_vec3 direction;
} way_out;

static void try_face(way_out *best, cc_vec3 normal, cc_vec3 point) {
  double distance = cc_dot(normal, point) - cc_min(cc_dot(normal, best->a), cc_dot(normal, best->b));
  if (distance < best->distance) {
    best->distance = distance;
    best->direction = normal;
  }
}

static void try_box(way_out *best, const cc_shape *shape) {
  static const cc_vec3 axes[] = {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}};
  for (int i = 0; i < 3; i++) {
    try_face(best, axes[i], shape->high);
    try_face(best, cc_scale(axes[i], -1), shape->low);
  }
}

static void try_hull(way_out *best, const cc_shape *shape) {
  for (size_t i = 0; i < shape->triangle_count && best->distance > 0; i++) {
    try_face(best, cc_unit_or(cc_shape_normal(shape, i), cc_vec(0, 1, 0)), cc_shape_corner(shape, i, 0));
  }
}

static void try_round(way_out *best, const cc_shape *shape) {
  cc_round round = cc_round_of(shape, cc_vec(0, 0, 0), cc_vec(0, 1, 0));
  cc_vec3 middle = cc_scale(cc_add(best->a, best->b), 0.5);
  cc_round_offset offset = cc_round_offset_of(&round, middle);
  try_face(best, offset.normal, cc_add_scaled(middle, offset.normal, -offset.distance));
}

double cc_solid_exit(const cc_body *body, cc_vec3 a, cc_vec3 b, cc_vec3 *direction) {
  CC_ASSERT(cc_is_convex(body));
  way_out best = {cc_unrotate(&body->basis, cc_sub(a, body->position)),
                  cc_unrotate(&body->basis, cc_sub(b, body->position)),
                  INFINITY,
                  {0, 1, 0}};
  if (body->shape.kind == CC_SHAPE_BOX) {
    try_box(&best, &body->shape);
  } else if (body->shape.kind == CC_SHAPE_HULL) {
    try_hull(&best, &body->shape);
  } else {
    try_round(&best, &body->shape);
  }
  *direction = cc_rotate(&body->basis, best.direction);
  return best.distance;
}
