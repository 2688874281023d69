/* A world of bodies, and the queries on it.
 *
 * A call that returns false or NULL has filled `error` and changed nothing. Calls that take a const world may run on
 * several threads at once; no other call may run beside them. */
#ifndef CHARACTER_CONTROLLER_WORLD_H
#define CHARACTER_CONTROLLER_WORLD_H

#include "character_controller/traits.h"

#ifdef __cplusplus
extern "C" {
#endif

/** More limits, beside those of types.h. A call that would pass one is refused. */
#define CC_MAX_VERTICES 15000000 /**< in one mesh */
#define CC_MAX_HULL_POINTS 4096  /**< given for one hull */
#define CC_MAX_SPEED 1e6         /**< m/s or degrees a second, on each axis; also gravity, in m/s2 */
#define CC_MIN_MASS 1e-6         /**< kg, of a dynamic body; others may have 0 */
#define CC_MAX_MASS 1e12         /**< kg */
#define CC_MAX_FRICTION 1e3
#define CC_MAX_DAMPING 1e3 /**< 1/s */
#define CC_MAX_SCALE 1e6   /**< of a shared shape, on each axis; the least is its inverse */
#define CC_MAX_STEP 60.0   /**< s in one step */

/** The physics engine under a world: see engine.h, and bullet.h for the default one. */
typedef struct cc_engine cc_engine;

typedef enum cc_motion { CC_MOTION_STATIC, CC_MOTION_KINEMATIC, CC_MOTION_DYNAMIC } cc_motion;

/** The material of a triangle that has none. */
#define CC_NO_MATERIAL UINT16_MAX

/** What `cc_world_add` builds. Start from `cc_body_defaults`. Everything it points to is copied. */
typedef struct cc_body_def {
  const char *id; /**< Not empty. NULL makes one up: "#1", "#2" and so on, passing over those in use. */
  int rollback;   /**< A flag: whether a restore puts it back. CC_NO_CHOICE leaves out only a static body. */
  cc_shape_kind shape;
  cc_vec3 size;           /**< Box: full extents. */
  double radius;          /**< Sphere, capsule, cylinder. */
  double height;          /**< Capsule, cylinder: the total, along Y. A capsule's is at least twice its radius. */
  const double *vertices; /**< Hull, mesh: x, y, z of each. */
  size_t vertex_count;
  const uint32_t *indices; /**< Mesh: three to a triangle, from 0. */
  size_t triangle_count;
  const double *heights; /**< Heightfield: rows along +Z of `columns` samples along +X, centred on `position`. */
  size_t height_count, columns;
  double cell_size;
  cc_vec3 position;
  cc_quat rotation; /**< Of any length but zero, here and in every call: it is normalised. */
  uint32_t group, mask;
  bool sensor;
  bool one_way;   /**< To a character, solid only to feet that come from above. No sensor and no character is. */
  bool character; /**< A capsule that `cc_world_place_character` moves. See also pushing.h. */
  bool enabled;   /**< See `cc_world_set_enabled`. */
  cc_motion motion;
  double mass, friction;
  double rolling_friction; /**< Dynamic: the gradient of the steepest slope on which it would not start to roll. */
  double linear_damping, angular_damping; /**< Dynamic: in `t` seconds a velocity shrinks by exp(-damping * t). */
  cc_shared_shape *shared;   /**< Unless NULL, it stands for `shape`, the geometry and the materials. See shapes.h. */
  cc_vec3 scale;             /**< Box, hull, mesh or `shared`: along the body's axes. A negative part mirrors. */
  const uint16_t *materials; /**< Mesh: for each triangle, its place in `material_names`. May be NULL. */
  const char *const *material_names;
  size_t material_count;
  const cc_material_surface *surfaces; /**< Mesh: these come before those of `shared`, and both before `surface`. */
  size_t surface_count;
  const cc_surface *surface; /**< May be NULL, as may the next two. */
  const cc_volume *volume;   /**< Only a sensor has one. */
  const cc_value *user;
  const cc_packed_mesh *packed; /**< Stands for `vertices` and `indices` in the definition of a mesh that was built. */
} cc_body_def;

/** Triangles that the caller owns: release them with `cc_triangles_free`. */
typedef struct cc_triangles {
  double *vertices;
  size_t vertex_count;
  uint32_t *indices;
  size_t triangle_count;
} cc_triangles;

/** An upright capsule. `feet` is its lowest point. */
typedef struct cc_capsule {
  cc_vec3 feet;
  double radius, height;
  cc_vec3 up; /**< Of any length. Zero means +Y. */
} cc_capsule;

/** Makes a world on `engine`, which it then owns, also when it fails. Gravity starts at 20 m/s2 down. */
CC_API cc_world *cc_world_new(const cc_engine *engine, cc_error *error);
CC_API void cc_world_free(cc_world *world);

CC_API cc_vec3 cc_world_gravity(const cc_world *world);
CC_API bool cc_world_set_gravity(cc_world *world, cc_vec3 gravity, cc_error *error);

/** A static body at the origin in group 1 that meets every group, of 1 kg, with friction 0.5, rolling friction 0.02
 * and no damping. */
CC_API cc_body_def cc_body_defaults(cc_shape_kind shape);

/** Adds a body, which queries see at once.
 *
 * - A mesh drops its triangles without area, and is refused when none is left. Triangles are solid from both sides.
 * - A heightfield has at least 2 columns and 2 whole rows. It is centred along X and Z; its heights count from
 *   `position.y`. Each cell is cut along the diagonal from its (+X, -Z) corner to its (-X, +Z) corner.
 * - A hull is the convex hull of 4 or more points, which may repeat or lie inside it. Its corners are points that were
 *   given, unchanged. One whose points all lie in a plane is refused.
 * - A mesh or heightfield cannot be dynamic. A dynamic body is of even density, so a hull's centre of mass need not
 *   be its `position`.
 * - Two bodies collide when one is dynamic, neither is a sensor, and each one's group has a bit of the other's mask.
 *   The friction between them is the product of their own, up to 10. The rolling friction is that of the dynamic
 *   one, or of the smaller of two, and no more than that product. */
CC_API cc_body *cc_world_add(cc_world *world, const cc_body_def *def, cc_error *error);
CC_API void cc_world_remove(cc_world *world, cc_body *body);

/** The body with this id, or NULL. */
CC_API cc_body *cc_world_find(const cc_world *world, const char *id, size_t length);

/** Bodies are numbered from 0 to the count; a removal changes the numbers. */
CC_API size_t cc_world_body_count(const cc_world *world);
CC_API cc_body *cc_world_body_at(const cc_world *world, size_t index);

CC_API const char *cc_body_id(const cc_body *body);
CC_API cc_shape_kind cc_body_shape(const cc_body *body);
CC_API cc_motion cc_body_motion(const cc_body *body);
CC_API bool cc_body_is_sensor(const cc_body *body);
CC_API bool cc_body_is_one_way(const cc_body *body);
CC_API bool cc_body_is_character(const cc_body *body);
CC_API uint32_t cc_body_group(const cc_body *body);
CC_API uint32_t cc_body_mask(const cc_body *body);

CC_API bool cc_body_is_enabled(const cc_body *body);

/** Whether a snapshot holds it. That is false for a character's body, which its character saves. */
CC_API bool cc_body_rolls_back(const cc_body *body);

/** What `cc_world_add` would make the same body from, bit for bit, where it is now. What it points to lasts until the
 * body is changed or removed. A mesh comes as `packed`; `cc_body_local_triangles` gives its triangles as lists. */
CC_API cc_body_def cc_body_definition(const cc_body *body);

/** The surface that applies where the body has this material, which may be NULL for none. These three give NULL for
 * none, and what they give lasts until the body is changed or removed. */
CC_API const cc_surface *cc_body_surface(const cc_body *body, const char *material);
CC_API const cc_volume *cc_body_volume(const cc_body *body);
CC_API const cc_value *cc_body_user(const cc_body *body);

/** The material of the triangle that was hit, or NULL. It lasts as long as the body. */
CC_API const char *cc_hit_material(const cc_hit *hit);

/** These four change a body in place, and refuse a character. A NULL surface or volume takes it away. */
CC_API bool cc_world_set_surface(cc_world *world, cc_body *body, const cc_surface *surface, cc_error *error);
CC_API bool cc_world_set_volume(cc_world *world, cc_body *body, const cc_volume *volume, cc_error *error);
CC_API bool cc_world_set_filter(cc_world *world, cc_body *body, uint32_t group, uint32_t mask, cc_error *error);

/** Nothing meets a body that is not enabled, and no query sees it. A kinematic one goes on along its course. A dynamic
 * one waits where it is, and keeps its velocity for later. */
CC_API bool cc_world_set_enabled(cc_world *world, cc_body *body, bool enabled, cc_error *error);

/** A number that changes whenever the body is teleported, enabled or disabled, and that no other body of its world ever
 * has. */
CC_API uint64_t cc_body_stamp(const cc_body *body);

CC_API cc_vec3 cc_body_position(const cc_body *body);
CC_API cc_quat cc_body_rotation(const cc_body *body);

/** The body's velocity: `linear` is that of a dynamic body's centre of mass, and `angular` is in degrees a second about
 * each world axis. After a step that carried out a `cc_world_move_to` it is the velocity of that move, until the next
 * step. */
CC_API void cc_body_velocity(const cc_body *body, cc_vec3 *linear, cc_vec3 *angular);

/** The velocity at which a support carries a rider whose feet are at `point`. */
CC_API cc_vec3 cc_support_velocity(const cc_body *support, cc_vec3 point);

/** The body's surface in world space, for drawing. Round shapes are approximated, with 24 sides. A solid's triangles
 * run anticlockwise seen from outside, a heightfield's seen from above. */
CC_API bool cc_body_triangles(const cc_body *body, cc_triangles *triangles, cc_error *error);
/** The triangles of a hull, mesh or heightfield in its own frame. Other shapes are refused. */
CC_API bool cc_body_local_triangles(const cc_body *body, cc_triangles *triangles, cc_error *error);
CC_API void cc_triangles_free(cc_triangles *triangles);

/** Teleports a body of any motion. It keeps its velocity; a pending `cc_world_move_to` is dropped. */
CC_API bool cc_world_set_transform(cc_world *world, cc_body *body, cc_vec3 position, cc_quat rotation, cc_error *error);

/** Takes a kinematic body to this pose in the next step, where it stops. It turns the short way round. */
CC_API bool cc_world_move_to(cc_world *world, cc_body *body, cc_vec3 position, cc_quat rotation, cc_error *error);

/** Sets the velocity of a kinematic body, which keeps it, or of a dynamic one. A pending `cc_world_move_to` is
 * dropped. */
CC_API bool cc_world_set_velocity(cc_world *world, cc_body *body, cc_vec3 linear, cc_vec3 angular, cc_error *error);

/** Gives a character's body this place and size. It takes effect at once and pushes nothing. */
CC_API bool cc_world_place_character(cc_world *world, cc_body *body, const cc_capsule *capsule, cc_error *error);

/** What a world holds, so that a caller can skip the work for what it lacks. Characters are not counted. */
typedef struct cc_census {
  size_t moving, dynamic, sensors; /**< `moving` counts the kinematic and the dynamic bodies. */
  uint64_t revision;               /**< Changes when a body is added, removed, teleported or changed in place. */
  uint64_t steps;                  /**< How many steps have moved the world on. */
  size_t one_way;
} cc_census;

CC_API cc_census cc_world_census(const cc_world *world);

/** Advances the kinematic and dynamic bodies by `dt`, from 0 (nothing happens) to CC_MAX_STEP.
 *
 * Kinematic bodies follow their course exactly, pass through everything and push dynamic ones. Dynamic bodies advance
 * in equal parts of at most 1/60 s. A body that reaches CC_MAX_COORDINATE stops there. Should memory run out, the step
 * fails part of the way through. */
CC_API bool cc_world_step(cc_world *world, double dt, cc_error *error);

/** The first surface along a ray. `direction` need not be of unit length; `filter` may be NULL, here and below.
 *
 * `distance` is 0 or more, with no upper limit. The normal faces the ray, and triangles are hit from both sides. A ray
 * that starts inside a box, sphere, capsule, cylinder or hull hits it at distance 0, with the normal opposite to
 * `direction`; one that starts on its surface hits it only when heading in. One that starts on a triangle hits it at
 * 0. Which of two bodies at the same distance is hit depends on their ids alone. A miss leaves `hit->body` NULL. */
CC_API bool cc_world_raycast(const cc_world *world, cc_vec3 origin, cc_vec3 direction, double distance,
                             const cc_filter *filter, cc_hit *hit, cc_error *error);

/** The first body that a moving capsule runs into. One that it touches and slides along or leaves is no hit. */
CC_API bool cc_world_sweep_capsule(const cc_world *world, const cc_capsule *capsule, cc_vec3 direction, double distance,
                                   const cc_filter *filter, cc_hit *hit, cc_error *error);

/** The body that a capsule reaches deepest into, and the way out of it. Touching is no overlap. */
CC_API bool cc_world_overlap_capsule(const cc_world *world, const cc_capsule *capsule, const cc_filter *filter,
                                     cc_hit *hit, cc_error *error);

#ifdef __cplusplus
}
#endif

#endif
