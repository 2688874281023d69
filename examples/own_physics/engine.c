#include "engine.h"

#include "bounds.h"

#include <stdio.h>
#include <stdlib.h>

/* Metres. Bodies that overlap by less than this only touch, so one can slide along another. */
#define TOUCH 1e-7

typedef struct body {
  cc_engine_body fixed;
  cc_body_state state;
  cc_bounds bounds;
  struct body *next, **link; /* `link` is the pointer that leads here. */
} body;

typedef struct engine {
  body *first;
} engine;

static void *add_body(void *self, const cc_engine_body *fixed, const cc_body_state *state, const cc_bounds *bounds) {
  body **first = &((engine *)self)->first;
  body *added = malloc(sizeof *added);
  if (!added) {
    return NULL;
  }
  *added = (body){*fixed, *state, *bounds, *first, first};
  if (added->next) {
    added->next->link = &added->next;
  }
  *first = added;
  return added;
}

static void remove_body(void *self, void *handle) {
  (void)self;
  body *removed = handle;
  *removed->link = removed->next;
  if (removed->next) {
    removed->next->link = removed->link;
  }
  free(removed);
}

static void set_state(void *self, void *handle, const cc_body_state *state, const cc_bounds *bounds) {
  (void)self;
  body *moved = handle;
  moved->state = *state;
  moved->bounds = *bounds;
}

static bool get_state(const void *handle, cc_body_state *state) {
  *state = ((const body *)handle)->state;
  return true;
}

static bool collide(const cc_engine_body *a, const cc_engine_body *b) {
  return a != b && !a->sensor && !b->sensor && (a->group & b->mask) && (b->group & a->mask);
}

static bool overlap(const cc_bounds *a, const cc_bounds *b, int axis) {
  return along(a->low, axis) + TOUCH < along(b->high, axis) && along(b->low, axis) + TOUCH < along(a->high, axis);
}

/* Moves a body along one axis, as far as the first body in its way. */
static void advance(const engine *self, body *mover, int axis, double dt) {
  double *speed = component(&mover->state.linear, axis);
  double travel = *speed * dt;
  for (const body *other = self->first; other; other = other->next) {
    const cc_bounds *a = &mover->bounds, *b = &other->bounds;
    if (collide(&mover->fixed, &other->fixed) && overlap(a, b, (axis + 1) % AXES) && overlap(a, b, (axis + 2) % AXES)) {
      double ahead = along(b->low, axis) - along(a->high, axis), behind = along(b->high, axis) - along(a->low, axis);
      if ((ahead > -TOUCH && travel > ahead) || (behind < TOUCH && travel < behind)) {
        travel = ahead > -TOUCH ? ahead : behind;
        *speed = 0;
      }
    }
  }
  *component(&mover->state.position, axis) += travel;
  *component(&mover->bounds.low, axis) += travel;
  *component(&mover->bounds.high, axis) += travel;
}

static bool step(void *self, cc_vec3 gravity, double dt) {
  for (body *each = ((engine *)self)->first; each; each = each->next) {
    for (int axis = 0; axis < AXES && each->fixed.motion == CC_MOTION_DYNAMIC; axis++) {
      *component(&each->state.linear, axis) += along(gravity, axis) * dt;
      *component(&each->state.angular, axis) = 0;
      advance(self, each, axis, dt);
    }
  }
  return true;
}

/* A real engine asks its broad phase here. */
static void visit_bodies(const void *self, const cc_reach *reach, const double *limit, uint32_t mask,
                         cc_body_visitor *visit, void *context) {
  for (const body *each = ((const engine *)self)->first; each; each = each->next) {
    if ((each->fixed.group & mask) && bounds_reached(&each->bounds, reach, limit)) {
      visit(context, each->fixed.body);
    }
  }
}

/* The shape has a tree of its triangles, which all its bodies share. */
static void visit_triangles(const void *handle, const cc_reach *reach, const double *limit, cc_triangle_visitor *visit,
                            void *context) {
  cc_shape_visit_triangles(((const body *)handle)->fixed.shape, reach, limit, visit, context);
}

cc_world *own_world_new(void *host, cc_error *error) {
  (void)host;
  cc_engine table = {.self = calloc(1, sizeof(engine)),
                     .destroy = free,
                     .add = add_body,
                     .remove = remove_body,
                     .set_state = set_state,
                     .step = step,
                     .get_state = get_state,
                     .visit_bodies = visit_bodies,
                     .visit_triangles = visit_triangles};
  if (!table.self) {
    (void)snprintf(error->message, sizeof error->message, "out of memory for an engine");
    return NULL;
  }
  return cc_world_new(&table, error);
}
