/* What a world needs from a physics engine. bullet.h has the default one; a host with another fills in `cc_engine`
 * and passes it to `cc_world_new`.
 *
 * The world checks every argument, owns the geometry, moves the kinematic bodies and does every exact test. The
 * engine finds candidates and simulates the dynamic bodies. */
#ifndef CHARACTER_CONTROLLER_ENGINE_H
#define CHARACTER_CONTROLLER_ENGINE_H

#include "character_controller/world.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CC_LEAST_STEP_RATE 60.0  /**< Dynamic bodies take this many steps a second, or more. */
#define CC_MAX_ENGINE_MEMORY 327 /**< Numbers for one body in a snapshot. */

/** Where a body is and how it moves, in world space. */
typedef struct cc_body_state {
  cc_vec3 position;
  cc_quat rotation;
  cc_vec3 linear, angular; /**< Metres and degrees a second. A dynamic body's `linear` is its centre of mass's. */
} cc_body_state;

/** How a body's mass is spread, in its own frame. */
typedef struct cc_inertia {
  cc_vec3 centre;    /**< Of mass. */
  cc_vec3 tensor[3]; /**< The rows of the inertia tensor about that centre, for each kilogram. */
} cc_inertia;

/** What never changes about a body: to change it, the world adds the body anew and then removes the old handle. Two
 * bodies collide when each one's group has a bit of the other's mask, neither is a sensor and at least one is dynamic.
 * A character comes as a kinematic sensor whose capsule may change size in `set_state`; an engine should make it
 * collide where `cc_character_stops` (pushing.h) says so. */
typedef struct cc_engine_body {
  const cc_body *body;   /**< What `visit_bodies` reports. */
  const cc_shape *shape; /**< Good until `remove` returns, so it need not be copied. */
  cc_motion motion;
  bool sensor;
  uint32_t group, mask;
  double mass, friction;
  double rolling_friction, linear_damping, angular_damping; /**< As in `cc_body_def`. */
  const cc_inertia *inertia;                                /**< A dynamic body's. It lasts as `shape` does. */
} cc_engine_body;

/** What an engine carries from step to step for one dynamic body, such as its sleep. The numbers are finite. */
typedef struct cc_engine_memory {
  size_t count;
  double numbers[CC_MAX_ENGINE_MEMORY];
} cc_engine_memory;

typedef void cc_body_visitor(void *context, const cc_body *body);

/** The functions before `restart` are required, and any other that is left out must be NULL. None may throw or jump
 * out. */
struct cc_engine {
  void *self;

  /** Frees `self`, once every body has been removed. */
  void (*destroy)(void *self);

  /** Returns the engine's handle for a new body, or NULL when memory ran out. */
  void *(*add)(void *self, const cc_engine_body *body, const cc_body_state *state, const cc_bounds *bounds);
  void (*remove)(void *self, void *handle);

  /** The world moved a body or changed its velocity. The next visit must see it. */
  void (*set_state)(void *self, void *handle, const cc_body_state *state, const cc_bounds *bounds);

  /** Advances the dynamic bodies by `dt`, at most 1/60 s. Kinematic bodies push at their velocity but stay where they
   * are. Called only while there is a dynamic body; returns false when memory ran out. */
  bool (*step)(void *self, cc_vec3 gravity, double dt);

  /** Reads a dynamic body after a step. Returns false, and need not write, when it slept through the step. */
  bool (*get_state)(const void *handle, cc_body_state *state);

  /** Reports, once each and in any order, at least the bodies whose bounds `reach` touches. Those whose group has no
   * bit of `mask` may be left out.
   *
   * For a ray or a sweep, `*limit` is the fraction of the travel that still matters: the visitor lowers it with each
   * hit, and what lies wholly beyond may be skipped. Otherwise `limit` is NULL.
   *
   * Visits run inside one another and on several threads at once, and should not allocate. */
  void (*visit_bodies)(const void *self, const cc_reach *reach, const double *limit, uint32_t mask,
                       cc_body_visitor *visit, void *context);

  /** The same for the triangles of a hull, mesh or heightfield, by number. `reach` is in the frame of the shape's
   * unscaled vertices. `cc_shape_visit_triangles` does this with what the shape already has. */
  void (*visit_triangles)(const void *handle, const cc_reach *reach, const double *limit, cc_triangle_visitor *visit,
                          void *context);

  /** Saved bodies were loaded: forgets all that earlier steps left behind and `load_memory` has not replaced. Returns
   * false when memory ran out. May be NULL. */
  bool (*restart)(void *self);

  /** Gives a dynamic body's memory for a snapshot. With it a restored world can go on exactly. May be NULL. */
  void (*save_memory)(const void *handle, cc_engine_memory *memory);

  /** Takes it back, after `set_state`. It may be empty, or come from another engine, so any numbers must be safe.
   * Returns false when memory ran out. May be NULL. */
  bool (*load_memory)(void *handle, const cc_engine_memory *memory);

  /** Adds a force at a dynamic body's centre of mass, and a torque, for the next step alone. This is how a character
   * weighs on it. A body may sleep under a steady load, and must wake when that changes. May be NULL. */
  void (*apply_force)(void *handle, cc_vec3 force, cc_vec3 torque);

  /** Reports, once each, at least the dynamic bodies that were awake in the step that has just been taken. The visitor
   * calls `get_state` and `set_state` for each. May be NULL, and the world then asks every dynamic body. */
  void (*visit_awake)(const void *self, cc_body_visitor *visit, void *context);
};

#ifdef __cplusplus
}
#endif

#endif
