/* Reading a body. */
#include "world/body.h"

const char *cc_body_id(const cc_body *body) {
  return body->id;
}

cc_shape_kind cc_body_shape(const cc_body *body) {
  return body->shape.kind;
}

cc_motion cc_body_motion(const cc_body *body) {
  return body->motion;
}

bool cc_body_is_sensor(const cc_body *body) {
  return body->sensor;
}

bool cc_body_is_one_way(const cc_body *body) {
  return body->one_way;
}

bool cc_body_is_character(const cc_body *body) {
  return body->character;
}

uint64_t cc_body_stamp(const cc_body *body) {
  return body->placement;
}

uint32_t cc_body_group(const cc_body *body) {
  return body->group;
}

uint32_t cc_body_mask(const cc_body *body) {
  return body->mask;
}

uint32_t cc_body_triangle(const cc_body *body, uint32_t piece) {
  return body->shape.kind == CC_SHAPE_MESH || body->shape.kind == CC_SHAPE_HEIGHTFIELD ? piece + 1 : 0;
}

cc_vec3 cc_body_position(const cc_body *body) {
  return body->position;
}

cc_quat cc_body_rotation(const cc_body *body) {
  return body->rotation;
}

void cc_body_velocity(const cc_body *body, cc_vec3 *linear, cc_vec3 *angular) {
  *linear = body->linear;
  *angular = body->angular;
}

cc_vec3 cc_support_velocity(const cc_body *support, cc_vec3 point) {
  cc_vec3 spin = cc_cross(cc_scale(support->angular, CC_RADIANS_PER_DEGREE), cc_sub(point, support->position));
  return support->motion == CC_MOTION_DYNAMIC ? support->linear : cc_add(support->linear, spin);
}
