/* A node's placement as the position, rotation and scale that a body takes. */
#ifndef CC_LEVELS_NODE_POSE_H
#define CC_LEVELS_NODE_POSE_H

#include "levels/mesh.h"

typedef struct cc_node_pose {
  cc_vec3 position;
  cc_quat rotation; /**< Its Z is the placement's, and under a mirror its Y points up rather than down. */
  cc_basis rest;    /**< What comes before the rotation: scale, mirror and shear. */
} cc_node_pose;

cc_node_pose cc_split_placement(const cc_placement *placement);

/** Whether the rest is only a scale, and one that a shared shape can take. If so, `scale` gets it. */
bool cc_pose_is_scaled(const cc_node_pose *pose, cc_vec3 *scale);

/** The yaw of a rotation's -Z, in degrees. */
double cc_yaw_of(cc_quat rotation);

#endif
