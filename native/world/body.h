/* The inside of a body, and how queries find the bodies and triangles near them. */
#ifndef CC_WORLD_BODY_H
#define CC_WORLD_BODY_H

#include "character_controller/engine.h"
#include "geometry/ray.h"
#include "geometry/vector.h"
#include "world/burden.h"
#include "world/traits.h"

/** What moves a kinematic body. */
typedef enum cc_drive {
  CC_DRIVE_VELOCITY, /* Its velocity, until that is changed. */
  CC_DRIVE_TARGET,   /* The next step takes it to `course`. */
  CC_DRIVE_ARRIVED   /* The last step did; its velocity is that step's, and the next one clears it. */
} cc_drive;

/** What only a body that the step moves has. */
typedef struct cc_journey {
  cc_body_state course; /* Kinematic: the pose at which the coming step ends. */
  cc_body_state start;  /* The pose at which the last step began. */
  cc_inertia inertia;
} cc_journey;

/** The plane of the one-way top that a character drops through, in the frame of the body with this key. */
typedef struct cc_opening {
  uint64_t key; /* 0 for none. */
  cc_vec3 point, normal;
} cc_opening;

/** What a body was made from, beyond what queries read. */
typedef struct cc_recipe {
  cc_shared_shape *shape; /* The body holds it. */
  bool shared;            /* It was given that shape, rather than the geometry. */
  bool made_up_id;
  bool added_in_play;   /* Its world had taken a step by then. */
  uint32_t first_place; /* `cc_hash_place` of the position at which it was added. */
  cc_vec3 scale;        /* Of a shape that it was given. */
  cc_quat rotation;     /* As it was last given, before it was brought to unit length. */
  double mass, friction, rolling_friction, linear_damping, angular_damping;
  cc_traits traits;
} cc_recipe;

/** A body's place in the order of change: see recent.h. */
typedef struct cc_recency {
  uint64_t change; /* The number of its last one in its world. 0 while it is not in the chain. */
  cc_body *earlier, *later;
} cc_recency;

struct cc_body {
  uint32_t group, mask;
  bool sensor, one_way, enabled;
  bool rotated; /* False when `basis` is the identity. */
  uint64_t key; /* A hash of the id. It breaks ties, so that the order of adding bodies never shows. */
  cc_vec3 position;
  cc_basis basis;
  cc_shape shape;

  /* The rest is the world's own. */
  void *handle; /* The engine's. */
  cc_motion motion;
  bool character;
  bool proxy;    /* Character: it is placed from outside, so it blocks but moves nothing that it is put into. */
  bool rollback; /* A snapshot holds it. Never a character. */
  bool pinned;   /* Character: placing it and naming its support do nothing. */
  bool replayed; /* A replay or a restore added it, to stand for a body that had its id. */
  bool scripted; /* It stands for a character, a crowd or a link that Lua keeps, and leaves the world when Lua does. */
  bool mirrored; /* Another simulation moves it. Even when dynamic it follows a course, and is kinematic to the engine.
                  */
  uint64_t placement; /* The number, in its world, of the add or teleport that last placed it: `cc_body_stamp`. */
  uint64_t serial;    /* Its first `placement`, which tells it from every other body that its world ever had. */
  uint64_t leaps;     /* Character: how often it has been teleported. */
  cc_quat rotation;
  cc_vec3 linear, angular;                         /* Metres and degrees a second. */
  double mass;                                     /* A character's is that of the heaviest body that it stops. */
  uint64_t support_key, pushed_key, *ignored_keys; /* Character: the bodies that it does not stop. */
  size_t ignored_count;
  /* A character's weight on its support, and what squeezes it or is stuck in its way. It is large, so all other bodies
   * share an empty one. */
  const cc_burden *burden;
  struct cc_vicinity *vicinity; /* Character, unless of a crowd. A likeness must not follow it. */
  cc_opening opening;           /* Character. */
  int8_t *outward; /* One-way mesh: what turns each triangle's normal to the outside, 1 or -1; 0 in a sheet. */
  cc_drive drive;
  uint32_t index;             /* A crowd's member: which one it is, from 1. Otherwise 0. */
  struct cc_members *members; /* The character that stands for a whole crowd: see members.h. */
  cc_recipe recipe;
  size_t slots[2]; /* Its place in each list that it is in. */
  cc_body *next_in_bucket;
  cc_recency recency;
  size_t id_length;
  const char *id;       /* Stored after the body and its journey, or its burden and vicinity. */
  cc_journey journey[]; /* One, if the world's step moves the body. */
};

static inline bool cc_is_stepped(cc_motion motion, bool character) {
  return motion != CC_MOTION_STATIC && !character;
}

static inline cc_burden *cc_own_burden(cc_body *character) {
  CC_ASSERT(character->character);
  return (cc_burden *)character->burden;
}

/** The `cc_hit.triangle` of the piece of a body that has this number: a triangle of its shape, a box's face, or 0. */
uint32_t cc_body_triangle(const cc_body *body, uint32_t piece);

/** Whether any of its surfaces has a conveyor. */
bool cc_body_has_belt(const cc_body *body);

static inline bool cc_is_convex(const cc_body *body) {
  return body->shape.kind != CC_SHAPE_MESH && body->shape.kind != CC_SHAPE_HEIGHTFIELD;
}

/** A point of the world, in the body's frame. */
static inline cc_vec3 cc_point_in_body(const cc_body *body, cc_vec3 point) {
  return cc_unrotate(&body->basis, cc_sub(point, body->position));
}

static inline cc_ray cc_ray_in_body(const cc_body *body, cc_ray ray) {
  cc_ray local = {cc_point_in_body(body, ray.origin), cc_unrotate(&body->basis, ray.direction)};
  return local;
}

/** Whether the engine moves it. */
static inline bool cc_is_simulated(const cc_body *body) {
  return body->motion == CC_MOTION_DYNAMIC && !body->mirrored && body->enabled;
}

/** `cc_world_add` with the shape that the geometry of `def` would give, which it then need not have. */
cc_body *cc_world_add_built(cc_world *world, const cc_body_def *def, cc_shared_shape *built, cc_error *error);

/** The bodies that move or roll back, but for characters, numbered from 0. A removal changes the numbers. */
size_t cc_world_changeable_count(const cc_world *world);
cc_body *cc_world_changeable_at(const cc_world *world, size_t index);

/** The next id to be made up comes after this number. */
void cc_world_count_made_up_ids(cc_world *world, uint64_t count);

/** For a body that a replay has added. An id such as "#7" counts as made up, so that the next are those that were. */
void cc_world_mark_replayed(cc_world *world, cc_body *body);

uint32_t cc_hash_place(cc_vec3 position);

/** Visits, once each and in any order, at least the bodies that pass `filter` and whose bounds `reach` touches.
 * Allocates nothing, and a visitor may start another visit. */
void cc_world_visit_bodies(const cc_world *world, const cc_reach *reach, const cc_filter *filter,
                           cc_body_visitor *visit, void *context);

/** The same for the triangles of a hull, mesh or heightfield, by number. `reach` is in the body's frame. */
void cc_world_visit_triangles(const cc_world *world, const cc_body *body, const cc_reach *reach,
                              cc_triangle_visitor *visit, void *context);

#endif
