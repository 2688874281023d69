/* One character while a tick is resolved: what every pass reads and writes. Points are in the scene's local frame. */
#ifndef CC_RESOLVER_MOVER_H
#define CC_RESOLVER_MOVER_H

#include "character_controller/resolver.h"
#include "resolver/rest.h"
#include "resolver/tolerances.h"

/** The config, in the form that the passes use. */
typedef struct cc_limits {
  float walkable; /* The cosine of the slope limit, */
  float rise;     /* and its tangent. */
  float step, snap, skin;
  float tread;  /* The shallowest ledge that is footing. */
  float stride; /* The longest move between two looks at the world. */
  float noise;  /* CC_NOISE, for a capsule of this size. */
  float grip;   /* The least `min_grip` of a rest. */
  float corner; /* The corner correction. */
  bool flat_base, surface_speed;
} cc_limits;

enum { CC_MOST_CRUSHERS = 4 };

/** The bodies that squeeze the capsule against something. It passes through them, as it may not pass through that. */
typedef struct cc_crush {
  int count;
  const cc_body *bodies[CC_MOST_CRUSHERS];
  cc_hit floor; /* One that it was standing on, and still does. */
} cc_crush;

typedef struct cc_mover {
  cc_limits limits;
  cc_size size; /* Less than the config's while squeezed. */
  cc_vec3 gravity;
  cc_vec3 frame; /* What `velocity` is relative to, in world space. */
  vec3s feet;
  float depth;    /* How far it is in what it touches; 0 when well under CC_TOUCH. */
  cc_rest ground; /* What the foot rests on. With no body, the feet in mid-air. */
  cc_vec3 velocity;
  cc_vec3 walk_velocity; /* What it tries for on the ground, before the walls. */
  bool grounded;
  bool may_step;
  bool began_sliding;
  bool was_one_stride; /* Whether the time left was, when it last gathered. */
  bool guarded;        /* Its strides on the ground stop at drops. */
  bool locked;         /* It cannot move along `across`, */
  cc_vec3 across;      /* which is level and of unit length. */
  double time_left;
  double walked;     /* The horizontal path so far. */
  cc_vec3 travelled; /* From the start to the scene's origin. */
  cc_crush crush;
  cc_result *result;
  cc_scene scene;
} cc_mover;

void cc_limits_init(cc_limits *limits, const cc_config *config);

/** `cc_mover_init` for a mover that has been given its limits. */
void cc_mover_start(cc_mover *mover, const cc_world *world, const cc_config *config, const cc_filter *filter,
                    const cc_move *move, cc_result *result);

/** Sets a mover at the start of a tick, with an empty result. Its vectors are in the local frame from here on. */
static inline void cc_mover_init(cc_mover *mover, const cc_world *world, const cc_config *config,
                                 const cc_filter *filter, const cc_move *move, cc_result *result) {
  cc_limits_init(&mover->limits, config);
  cc_mover_start(mover, world, config, filter, move, result);
}

/** Splits the time left into equal strides, and gives the time of one. */
double cc_mover_stride_time(const cc_mover *mover);

/** Puts the origin at the feet. */
void cc_mover_centre(cc_mover *mover);

/** Puts the origin at the feet and gathers for the next few strides. Returns a solid that holds the capsule's middle.
 */
const cc_body *cc_mover_gather(cc_mover *mover);

/** Whether a stride of `time` stays within what was gathered. */
bool cc_mover_has_gathered(const cc_mover *mover, double time);

/** Gathers again if it does not. */
void cc_mover_gather_if_needed(cc_mover *mover, double time);

/** Gathers again if the scene lacks this region, and keeps what it has. It saves many questions from each gathering. */
void cc_mover_gather_also(cc_mover *mover, cc_region region);

/** Asserts what holds before and after every stride. */
static inline void cc_mover_assert_sound(const cc_mover *mover) {
  CC_ASSERT(cc_is_finite(cc_widen(mover->feet)) && cc_is_finite(mover->travelled));
  CC_ASSERT(cc_is_finite(mover->velocity) && cc_is_finite(mover->walk_velocity));
  CC_ASSERT(mover->time_left >= 0);
  CC_ASSERT(mover->depth >= -mover->limits.noise);
  CC_ASSERT(mover->size.radius > 0 && mover->size.height >= 2 * mover->size.radius);
  CC_ASSERT(mover->grounded || !mover->may_step);
}

/* Queries are filled in place: copying one that was just written stalls the processor. */

/** A query for walkable rests of the foot, or for ceilings over the head, that reach no further than the sphere's
 * centre. */
static inline void cc_firm_query(const cc_mover *mover, vec3s feet, cc_end end, float min_lift, cc_rest_query *query) {
  query->feet = cc_by_parts(&feet);
  query->end = end;
  query->min_lift = min_lift;
  query->max_lift = FLT_MAX;
  query->max_reach = mover->size.radius;
  query->min_flatness = end == CC_FOOT ? mover->limits.walkable : CC_CEILING_COSINE;
  query->max_flatness = FLT_MAX;
  query->min_grip = mover->limits.grip;
}

/** The same for the surfaces that are too steep. */
static inline void cc_steep_query(const cc_mover *mover, vec3s feet, cc_end end, float min_lift, cc_rest_query *query) {
  cc_firm_query(mover, feet, end, min_lift, query);
  query->max_flatness = query->min_flatness;
  query->min_flatness = -FLT_MAX;
  query->min_grip = CC_WALL_COSINE;
}

/** How much further down than a round base a flat one may find the edge that it stands on. */
static inline float cc_flat_base_reach(const cc_mover *mover) {
  return CC_RARELY(mover->limits.flat_base) ? mover->size.radius : 0;
}

/** The character now stands on `ground`. */
void cc_mover_stand(cc_mover *mover, const cc_rest *ground);

/** The foot touches nothing, whether or not the character is still grounded. */
void cc_mover_touch_nothing(cc_mover *mover);

/** The character now stands on nothing. */
void cc_mover_leave_ground(cc_mover *mover);

static inline bool cc_is_walkable(const cc_mover *mover, vec3s normal) {
  return normal.y >= mover->limits.walkable;
}

/** The most that walkable ground rises or falls over `travel`. */
static inline float cc_slope_allowance(const cc_mover *mover, float travel) {
  return travel * mover->limits.rise + CC_HEIGHT_SLACK;
}

/** Whether the foot, on its way to `feet`, sinks round a rest that it leaves within 60 degrees of straight behind. */
static inline bool cc_rolls_off(const cc_mover *mover, vec3s feet, const cc_rest *rest) {
  vec3s way = cc_flat(glms_vec3_sub(feet, mover->feet));
  vec3s away = cc_flat(rest->normal);
  return rest->lift < 0 && 2 * glms_vec3_dot(way, away) > glms_vec3_norm(way) * glms_vec3_norm(away);
}

static inline vec3s cc_mover_middle(const cc_mover *mover) {
  return cc_raised(mover->feet, mover->size.height / 2);
}

static inline cc_vec3 cc_mover_delta(const cc_mover *mover) {
  return cc_add(mover->travelled, cc_widen(mover->feet));
}

static inline cc_vec3 cc_horizontal(cc_vec3 v) {
  return cc_vec(v.x, 0, v.z);
}

/** The part of a vector that lies in the mover's plane, which is all of it if there is none. */
static inline cc_vec3 cc_confine(const cc_mover *mover, cc_vec3 v) {
  return CC_RARELY(mover->locked) ? cc_add_scaled(v, mover->across, -cc_dot(v, mover->across)) : v;
}

#endif
