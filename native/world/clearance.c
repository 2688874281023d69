#include "world/clearance.h"

#include "geometry/mesh.h"
#include "geometry/reach.h"
#include "world/visit.h"

typedef struct search {
  const cc_world *world;
  const cc_moving_capsule *capsule;
  double clear, limit;
  const cc_shape *shape;   /* Of the body being tested, */
  cc_moving_capsule local; /* the capsule in its frame, */
  cc_slabs slabs;          /* and the box around that. */
} search;

static cc_reach reach_of(const cc_moving_capsule *capsule) {
  double radius = capsule->radius;
  return (cc_reach){capsule->centre, cc_add(cc_abs(capsule->axis), cc_vec(radius, radius, radius)), capsule->travel};
}

static void note(search *s, cc_interval near) {
  if (near.low <= cc_min(near.high, s->limit)) {
    s->clear = s->limit = near.low;
  }
}

/* The part of `during` in which no plane along the triangle parts it from the capsule. All three corners are measured,
 * as a sliver's normal is mostly rounding. */
static cc_interval time_in_plane(const cc_moving_capsule *capsule, cc_vec3 a, cc_vec3 b, cc_vec3 c,
                                 cc_interval during) {
  cc_vec3 ab = cc_sub(b, a);
  cc_vec3 ac = cc_sub(c, a);
  cc_vec3 normal = cc_unit_or(cc_cross(ab, ac), cc_vec(0, 1, 0));
  double thickness = cc_max(fabs(cc_dot(normal, ab)), fabs(cc_dot(normal, ac)));
  cc_course across =
      cc_course_of(cc_dot(normal, cc_sub(capsule->centre, a)), fabs(cc_dot(normal, capsule->axis)) + capsule->radius,
                   cc_dot(normal, capsule->travel));
  return cc_time_within(&across, (cc_interval){-thickness, thickness}, during);
}

static void test_triangles(void *context, const uint32_t *numbers, size_t count) {
  search *s = context;
  cc_corners corners;
  cc_shape_read_corners(s->shape, numbers, count, &corners);
  for (size_t i = 0; i < count; i++) {
    cc_vec3 a = cc_corner_of(&corners, i, 0);
    cc_vec3 b = cc_corner_of(&corners, i, 1);
    cc_vec3 c = cc_corner_of(&corners, i, 2);
    cc_interval near = cc_slabs_time(&s->slabs, cc_triangle_bounds(a, b, c));
    if (near.low <= cc_min(near.high, s->limit)) {
      note(s, time_in_plane(&s->local, a, b, c, near));
    }
  }
}

static void test_body(void *context, const cc_body *body) {
  search *s = context;
  const cc_moving_capsule *capsule = s->capsule;
  s->shape = &body->shape;
  s->local = (cc_moving_capsule){cc_point_in_body(body, capsule->centre), cc_unrotate(&body->basis, capsule->axis),
                                 cc_unrotate(&body->basis, capsule->travel), capsule->radius};
  cc_reach reach = reach_of(&s->local);
  s->slabs = cc_slabs_of(reach.centre, reach.half, reach.travel);
  if (cc_is_convex(body)) {
    note(s, cc_slabs_time(&s->slabs, (cc_bounds){body->shape.low, body->shape.high}));
  } else {
    cc_world_visit_triangles_within(s->world, body, &reach, &s->limit, test_triangles, s);
  }
}

double cc_world_clearance(const cc_world *world, const cc_moving_capsule *capsule, const cc_filter *filter) {
  search s = {.world = world, .capsule = capsule, .clear = CC_SLABS_NEVER, .limit = 1};
  cc_reach reach = reach_of(capsule);
  cc_world_visit_bodies_within(world, &reach, &s.limit, filter, test_body, &s);
  return s.clear;
}
