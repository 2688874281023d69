/* A body's position and rotation, and what follows from them. */
#ifndef CC_WORLD_POSE_H
#define CC_WORLD_POSE_H

#include "geometry/reach.h"
#include "world/body.h"

/** Checks a pose from outside and writes it to `state`, with the rotation at unit length. */
bool cc_check_pose(cc_vec3 position, cc_quat rotation, cc_body_state *state, cc_error *error);

/** The nearest position that the world holds. Whatever leaves the world stops at its edge. */
static inline cc_vec3 cc_within_world(cc_vec3 position) {
  const cc_vec3 edge = {CC_MAX_COORDINATE, CC_MAX_COORDINATE, CC_MAX_COORDINATE};
  return cc_lowest(cc_highest(position, cc_scale(edge, -1)), edge);
}

cc_body_state cc_body_get_state(const cc_body *body);

/** Whether any bit of them does. */
bool cc_states_differ(const cc_body_state *a, const cc_body_state *b);

/** Changes the body alone: the engine is not told. */
void cc_body_set_state(cc_body *body, const cc_body_state *state);

/** `from` with its pose taken this share of the way to that of `to`. At 0 and at 1 it is the very same pose. */
cc_body_state cc_state_between(cc_body_state from, cc_body_state to, double share);

/** Gives a character's shape this size. */
void cc_size_capsule(cc_shape *shape, double radius, double height);

/** No point of the body is further than this from its position. */
static inline double cc_body_arm(const cc_body *body) {
  return cc_length(cc_highest(cc_abs(body->shape.low), cc_abs(body->shape.high)));
}

/** The upright box around a body, in world space. */
cc_bounds cc_body_bounds(const cc_body *body);

/** Whether those bounds meet a box. A visit also offers bodies beyond its reach, and which ones differs between the
 * present and the past, so a result must not depend on having been offered one. */
bool cc_body_is_near(const cc_body *body, cc_vec3 centre, cc_vec3 half);

static inline bool cc_quat_equal(cc_quat a, cc_quat b) {
  return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

/** The rotation `b`, and then `a`. */
cc_quat cc_quat_product(cc_quat a, cc_quat b);

/** `q`, which is finite and not zero, at unit length. */
cc_quat cc_quat_unit(cc_quat q);

/** `q` turned further by `turn`: degrees about each world axis. */
cc_quat cc_quat_turned(cc_quat q, cc_vec3 turn);

/** The shortest such turn from one rotation to another. */
cc_vec3 cc_quat_turn_between(cc_quat from, cc_quat to);

#endif
