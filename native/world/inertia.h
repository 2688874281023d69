/* How a body's mass is spread, and what an impulse does to it. The bodies here are kinematic or dynamic. */
#ifndef CC_WORLD_INERTIA_H
#define CC_WORLD_INERTIA_H

#include "world/body.h"

/** Of a solid of even density. A mesh or a heightfield counts as the box around it. */
cc_inertia cc_shape_inertia(const cc_shape *shape);

/** The point, in world space, whose velocity is `body->linear`: a dynamic body's centre of mass. Any body will do. */
cc_vec3 cc_body_centre(const cc_body *body);

/** The speed that `point` of a dynamic body gains along the unit `direction` from an impulse of 1 N s along that. */
double cc_body_response(const cc_body *body, cc_vec3 point, cc_vec3 direction);

/** Strikes a dynamic body at `point`, which wakes it. `impulse` is in N s. */
bool cc_world_apply_impulse(cc_world *world, cc_body *body, cc_vec3 point, cc_vec3 impulse, cc_error *error);

#endif
