#include "world/clearance.h"

#include "world/visit.h"

typedef struct search {
  const cc_world *world;
  const cc_moving_capsule *capsule;
  double clear, limit;
  const cc_shape *shape; /* Of the body being tested, */
  cc_approach approach;  /* and the capsule in its frame. */
} search;

static void note(search *s, double earliest) {
  if (earliest <= s->limit) {
    s->clear = s->limit = earliest;
  }
}

static void test_triangles(void *context, const uint32_t *numbers, size_t count) {
  search *s = context;
  cc_corners corners;
  cc_shape_read_corners(s->shape, numbers, count, &corners);
  float earliest[CC_LOT];
  cc_earliest_touches_of_lot(&s->approach, &corners, count, earliest);
  for (size_t i = 0; i < count; i++) {
    note(s, earliest[i]);
  }
}

static void test_body(void *context, const cc_body *body) {
  search *s = context;
  const cc_moving_capsule *capsule = s->capsule;
  cc_moving_capsule local = {cc_point_in_body(body, capsule->centre), cc_unrotate(&body->basis, capsule->axis),
                             cc_unrotate(&body->basis, capsule->travel), capsule->radius};
  cc_reach reach = cc_reach_around(&local);
  if (cc_is_convex(body)) {
    cc_slabs slabs = cc_slabs_of(reach.centre, reach.half, reach.travel);
    note(s, cc_slabs_entry(&slabs, (cc_bounds){body->shape.low, body->shape.high}));
    return;
  }
  s->shape = &body->shape;
  cc_approach_start(&s->approach, &local);
  cc_world_visit_triangles_within(s->world, body, &reach, &s->limit, test_triangles, s);
}

double cc_world_clearance(const cc_world *world, const cc_moving_capsule *capsule, const cc_filter *filter) {
  search s; /* An initialiser would clear the rest too. */
  s.world = world;
  s.capsule = capsule;
  s.clear = CC_SLABS_NEVER;
  s.limit = 1;
  cc_reach reach = cc_reach_around(capsule);
  cc_world_visit_bodies_within(world, &reach, &s.limit, filter, test_body, &s);
  return s.clear;
}
