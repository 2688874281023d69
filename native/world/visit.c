#include "world/visit.h"

#include "geometry/mesh.h"
#include "geometry/tree.h"
#include "world/likeness.h"
#include "world/past.h"
#include "world/store.h"

typedef struct filtered_visit {
  const cc_filter *filter;
  cc_body_visitor *visit;
  void *context;
  const cc_past *past;
} filtered_visit;

cc_body *cc_world_shown(const cc_world *world, uint64_t key, cc_body *present) {
  if (!world->past || (present && present->members)) {
    return present;
  }
  cc_body *likeness = cc_past_find(world->past, key);
  return likeness || !present || cc_past_hides(world->past, present) ? likeness : present;
}

cc_body *cc_world_find_key(const cc_world *world, uint64_t key) {
  return key ? cc_world_shown(world, key, cc_store_find_key(&world->store, key)) : NULL;
}

bool cc_filter_passes(const cc_filter *filter, const cc_body *body) {
  if (!body->enabled || !(body->group & filter->mask) || !(body->mask & filter->group) ||
      (body->sensor && !filter->sensors) || (body->one_way && filter->one_way == CC_ONE_WAY_NONE) ||
      body == filter->self) {
    return false;
  }
  for (size_t i = 0; i < filter->ignore_count; i++) {
    if (filter->ignore[i] == body) {
      return false;
    }
  }
  return true;
}

static void visit_if_it_passes(void *context, const cc_body *body) {
  const filtered_visit *filtered = context;
  if (cc_filter_passes(filtered->filter, body) && !body->members) {
    filtered->visit(filtered->context, body);
  }
}

static void visit_unless_hidden(void *context, const cc_body *body) {
  const filtered_visit *filtered = context;
  if (!cc_past_hides(filtered->past, body)) {
    visit_if_it_passes(context, body);
  }
}

void cc_world_visit_bodies_within(const cc_world *world, const cc_reach *reach, const double *limit,
                                  const cc_filter *filter, cc_body_visitor *visit, void *context) {
  CC_ASSERT(cc_is_finite(reach->centre) && cc_is_finite(reach->travel));
  CC_ASSERT(cc_is_ordered(cc_vec(0, 0, 0), reach->half));
  cc_filter defaults = cc_filter_defaults();
  filtered_visit filtered = {filter ? filter : &defaults, visit, context, world->past};
  world->engine.visit_bodies(world->engine.self, reach, limit, filtered.filter->mask,
                             world->past ? visit_unless_hidden : visit_if_it_passes, &filtered);
  if (CC_RARELY(world->past)) {
    cc_past_visit(world->past, reach, limit, visit_if_it_passes, &filtered);
  }
  if (CC_RARELY(world->store.crowds)) {
    cc_past_crowds then = world->past ? cc_past_shown_crowds(world->past) : (cc_past_crowds){0};
    cc_visit_members(world, world->past ? &then : NULL, reach, limit, filtered.filter, visit_if_it_passes, &filtered);
  }
}

void cc_world_visit_bodies(const cc_world *world, const cc_reach *reach, const cc_filter *filter,
                           cc_body_visitor *visit, void *context) {
  cc_world_visit_bodies_within(world, reach, NULL, filter, visit, context);
}

typedef struct triangle_visit {
  cc_triangle_visitor *visit;
  void *context;
} triangle_visit;

/* A host's engine may report any number of triangles at once, or none. */
static void visit_in_lots(void *context, const uint32_t *triangles, size_t count) {
  const triangle_visit *to = context;
  for (; count > CC_LOT; count -= CC_LOT, triangles += CC_LOT) {
    to->visit(to->context, triangles, CC_LOT);
  }
  if (count > 0) {
    to->visit(to->context, triangles, count);
  }
}

void cc_world_visit_triangles_within(const cc_world *world, const cc_body *body, const cc_reach *reach,
                                     const double *limit, cc_triangle_visitor *visit, void *context) {
  CC_ASSERT(body->shape.triangle_count > 0);
  cc_reach unscaled = cc_reach_unscaled(&body->shape, reach);
  if (cc_is_likeness(body)) {
    cc_shape_visit_triangles(&body->shape, &unscaled, limit, visit, context);
  } else {
    world->engine.visit_triangles(body->handle, &unscaled, limit, visit_in_lots, &(triangle_visit){visit, context});
  }
}

void cc_world_visit_triangles(const cc_world *world, const cc_body *body, const cc_reach *reach,
                              cc_triangle_visitor *visit, void *context) {
  cc_world_visit_triangles_within(world, body, reach, NULL, visit, context);
}
