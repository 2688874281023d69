/* The surfaces around a capsule, and what it overlaps or runs into among them, all in its local frame.
 *
 * A scene keeps one gathered region: boxes, round solids and sparse meshes as pieces, and dense meshes as lots. A
 * question that reaches outside it, or a region that overflowed the buffers, is answered by gathering again a buffer at
 * a time. So the region decides the cost, and no candidate is ever dropped.
 *
 * The order of gathering must never show in a result. So ties go by body key and triangle number, and as that order
 * decides whether a region fits, one that does not gives the same answers. */
#ifndef CC_WORLD_SCENE_H
#define CC_WORLD_SCENE_H

#include "world/gather.h"

typedef struct cc_scene {
  cc_view view;
  cc_region region;
  bool gathered;        /* `region` is in force. */
  bool fits;            /* `pieces` and `lots` hold everything in it. */
  bool near_one_way;    /* What it holds depends on the view's foot. */
  cc_overlaps overlaps; /* Those that its gathering found. */
  cc_pieces pieces;
  cc_lots lots;
} cc_scene;

/** A contact, with the piece it is on, so that it can be measured again from elsewhere. */
typedef struct cc_touch {
  cc_source source;
  cc_contact contact;
  bool is_round;
  union {
    cc_triangle triangle;
    cc_round round;
  } piece;
} cc_touch;

/** Starts a scene that holds no region. `up` is the local +Y, of any length; zero means the world's. */
void cc_scene_init(cc_scene *scene, const cc_world *world, const cc_filter *filter, cc_vec3 origin, cc_vec3 up);

/** Gathers `region`. Returns the solid that holds the point `core`, if that is given and there is one. */
const cc_body *cc_scene_gather(cc_scene *scene, cc_region region, const vec3s *core);

/** Narrows the scene to the bodies that pass a test, which may be NULL, and forgets the region. */
static inline void cc_scene_see(cc_scene *scene, cc_body_test *sees, const void *context) {
  scene->view.sees = sees;
  scene->view.sees_context = context;
  scene->gathered = false;
}

/** The test that only the body which is its context passes. */
bool cc_is_this_body(const void *context, const cc_body *body);

/** Moves the origin to a local point, and forgets the region. */
void cc_scene_move_origin(cc_scene *scene, vec3s point);

/** Answers a question with a gathering of its own. */
void cc_scene_ask_afresh(const cc_scene *scene, const cc_question *question);

static inline bool cc_scene_covers(const cc_scene *scene, const cc_region *bounds) {
  return CC_USUALLY(scene->gathered) && cc_region_contains(&scene->region, bounds);
}

static inline bool cc_scene_holds(const cc_scene *scene, const cc_region *bounds) {
  return cc_scene_covers(scene, bounds) && CC_USUALLY(scene->fits);
}

/** Whether all that passes a sieve is among the pieces, so that what is true of them all can answer a question. */
static inline bool cc_scene_is_in_pieces(const cc_scene *scene, const cc_sieve *sieve) {
  return cc_scene_holds(scene, &sieve->bounds) && cc_lots_are_spent(&scene->lots, sieve);
}

/** Visits at least the pieces that pass a sieve, as a `cc_question` says. */
static CC_ALWAYS_INLINE void cc_scene_ask(cc_scene *scene, const cc_sieve *sieve, cc_pieces_visitor *visit,
                                          void *context) {
  if (!cc_scene_holds(scene, &sieve->bounds)) {
    cc_scene_ask_afresh(scene, &(cc_question){sieve, visit, context});
  } else if (cc_lots_are_spent(&scene->lots, sieve)) {
    visit(context, &scene->pieces);
  } else {
    cc_lots_ask(&scene->lots, &scene->view, &scene->pieces, &scene->region, &(cc_question){sieve, visit, context});
  }
}

/** `cc_scene_ask` for all the pieces in `bounds`. */
static inline void cc_scene_visit(cc_scene *scene, cc_region bounds, cc_pieces_visitor *visit, void *context) {
  cc_scene_ask(scene, &(cc_sieve){.bounds = bounds}, visit, context);
}

/** The piece that the capsule reaches deepest into, if that is more than `allowed`. */
bool cc_scene_deepest_at(cc_scene *scene, cc_size size, const vec3s *feet, float allowed, cc_touch *touch);

/** The same for feet that were just computed: see `cc_by_parts`. */
static inline bool cc_scene_deepest(cc_scene *scene, cc_size size, vec3s feet, float allowed, cc_touch *touch) {
  const vec3s place = cc_by_parts(&feet);
  return cc_scene_deepest_at(scene, size, &place, allowed, touch);
}

/** Of the pieces that the capsule overlaps by more than `allowed` at `to`, the one it touched first on the way there.
 * `share` is how much of the way it had gone. */
bool cc_scene_entry(cc_scene *scene, cc_size size, vec3s from, vec3s to, float allowed, cc_touch *touch, float *share);

/** The same, of the pieces that it overlaps by more than `allowed` anywhere on the way. */
bool cc_scene_sweep(cc_scene *scene, cc_size size, vec3s from, vec3s to, float allowed, cc_touch *touch, float *share);

static inline cc_contact cc_touch_measure(const cc_touch *touch, vec3s feet, cc_size size) {
  return touch->is_round ? cc_round_contact(&touch->piece.round, feet, size)
                         : cc_triangle_contact(&touch->piece.triangle, feet, size);
}

static inline cc_vec3 cc_scene_to_world(const cc_scene *scene, vec3s point) {
  return cc_add(scene->view.origin, cc_view_to_world(&scene->view, cc_widen(point)));
}

/** `piece` is the number of a `cc_source`. */
static inline cc_hit cc_scene_hit(const cc_scene *scene, const cc_body *body, uint32_t piece, vec3s point, vec3s normal,
                                  double distance) {
  CC_ASSERT(body != NULL);
  CC_ASSERT(cc_is_finite(cc_widen(point)) && cc_is_finite(cc_widen(normal)));
  CC_ASSERT(isfinite(distance));
  return (cc_hit){body, cc_scene_to_world(scene, point), cc_view_to_world(&scene->view, cc_widen(normal)), distance,
                  cc_is_convex(body) ? 0 : cc_body_triangle(body, piece)};
}

static inline cc_hit cc_touch_hit(const cc_scene *scene, const cc_touch *touch, double distance) {
  return cc_scene_hit(scene, touch->source.body, touch->source.number, touch->contact.point, touch->contact.normal,
                      distance);
}

#endif
