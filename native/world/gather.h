/* Collects the world's surfaces near a character, moved into its local frame. */
#ifndef CC_WORLD_GATHER_H
#define CC_WORLD_GATHER_H

#include "world/lots.h"
#include "world/one_way.h"

/** Narrows a filter further: whether one query sees a body that the filter passed. */
typedef bool cc_body_test(const void *context, const cc_body *body);

struct cc_view;

typedef void cc_round_sink(void *collector, const cc_round *round);

/** Round solids that are in no world, such as the rest of a crowd. */
typedef struct cc_extra_solids {
  const cc_body *body; /* Stands for them all. */
  /* Passes those in the region to `sink`, in the view's local frame and always in the same order. */
  void (*offer)(void *context, const struct cc_view *view, const cc_region *region, cc_round_sink *sink,
                void *collector);
  void *context;
} cc_extra_solids;

typedef enum cc_manners {
  CC_CHARACTERS_SOLID,  /* Like any other body. */
  CC_CHARACTERS_MET,    /* Those that it overlaps already hold it no more than to go no deeper. */
  CC_CHARACTERS_PASSED, /* Only those that it stands on are seen. */
} cc_manners;

/** How a moving capsule sees the characters round it. See company.h. */
typedef struct cc_company {
  cc_manners manners;
  cc_vec3 feet; /* Where it met them, in world space. */
  cc_size size;
  bool walking;
} cc_company;

/** The sum of one character's overlaps with others. Start with `radius` and `key`, and the rest zero. */
typedef struct cc_overlaps {
  double radius;
  uint64_t key;
  int64_t x, z;       /* Of the ways out of each overlap. */
  int64_t xx, xz, zz; /* Of the products of their directions, which tell how fast a move changes them. */
  int64_t depth;
  int count;
} cc_overlaps;

/** What a walker's feet kick. See kick.h. */
typedef struct cc_kick {
  const cc_body *kicker; /* NULL when they kick nothing. */
  cc_vec3 point, normal; /* Of the ground that it stands on, in world space. */
} cc_kick;

/** A world, as one query sees it. */
typedef struct cc_view {
  const cc_world *world;
  const cc_filter *filter;
  cc_body_test *sees; /* May be NULL. */
  const void *sees_context;
  const cc_extra_solids *extras; /* May be NULL. */
  cc_vec3 origin;                /* Of the local frame, */
  bool turned;                   /* and whether it has other axes than the world. */
  cc_basis axes;
  cc_company company;
  cc_kick kick;
  cc_foot foot;
} cc_view;

static inline cc_vec3 cc_view_to_local(const cc_view *view, cc_vec3 direction) {
  return CC_RARELY(view->turned) ? cc_unrotate(&view->axes, direction) : direction;
}

static inline cc_vec3 cc_view_to_world(const cc_view *view, cc_vec3 direction) {
  return CC_RARELY(view->turned) ? cc_rotate(&view->axes, direction) : direction;
}

/** Whether the view's foot decides which of a body's faces are there. */
static inline bool cc_view_judges(const cc_view *view, const cc_body *body) {
  return CC_RARELY(body->one_way) && view->foot.radius > 0;
}

static inline bool cc_view_has_face(const cc_view *view, const cc_body *body, uint32_t face) {
  return !cc_view_judges(view, body) || cc_face_holds(&view->foot, body, face);
}

static inline void cc_view_place(const cc_view *view, const cc_body *body, cc_placement *placement) {
  placement->position = cc_view_to_local(view, cc_sub(body->position, view->origin));
  placement->rotated = view->turned || body->rotated;
  placement->basis = body->basis;
  if (CC_RARELY(view->turned)) {
    placement->basis = (cc_basis){cc_unrotate(&view->axes, body->basis.x), cc_unrotate(&view->axes, body->basis.y),
                                  cc_unrotate(&view->axes, body->basis.z)};
  }
}

/** A gathering either fills `lots`, for the questions to come, or answers one `question`. The other is NULL. */
typedef struct cc_gathering {
  cc_region region; /* Large faces are cut down to it. */
  cc_pieces *pieces;
  cc_lots *lots;
  const cc_question *question;
  const vec3s *core;        /* A point to look for inside solids. May be NULL. */
  const cc_body *enclosing; /* Out: a solid that holds `core`, or NULL. */
  bool near_one_way;        /* Out: whether a one-way body is near the region. */
  cc_overlaps *overlaps;    /* Out: those of the view's company. May be NULL. */
} cc_gathering;

/** Gathers every surface in the region, or with a question those in its bounds. False when they do not fit the buffers
 * all at once. */
bool cc_gather(const cc_view *view, cc_gathering *gathering);

/** How far the segment from `a` to `b`, in world space, must move to leave a convex body through one of its faces,
 * and which way. Negative when it is outside. */
double cc_solid_exit(const cc_body *body, cc_vec3 a, cc_vec3 b, cc_vec3 *direction);

/** A sphere, capsule or cylinder, placed at `centre` and along `axis`. */
static inline cc_round cc_round_of(const cc_shape *shape, cc_vec3 centre, cc_vec3 axis) {
  bool sharp = shape->kind == CC_SHAPE_CYLINDER;
  return (cc_round){centre, axis, shape->half_length, sharp ? shape->radius : 0, sharp ? 0 : shape->radius};
}

#endif
