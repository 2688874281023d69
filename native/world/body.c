/* Reading a body. */
#include "world/body.h"

#include "world/definition.h"
#include "world/pose.h"
#include "world/shared_shape.h"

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
  if (cc_is_convex(body)) {
    return 0;
  }
  CC_ASSERT(piece < body->shape.triangle_count);
  return cc_geometry_given_number(cc_shape_geometry(body->recipe.shape), piece) + 1;
}

static const cc_body_def *given_shape(const cc_body *body) {
  return cc_shape_geometry(body->recipe.shape)->given;
}

const char *cc_hit_material(const cc_hit *hit) {
  return hit->body && hit->triangle > 0 ? cc_def_material(given_shape(hit->body), hit->triangle - 1) : NULL;
}

bool cc_body_is_enabled(const cc_body *body) {
  return body->enabled;
}

bool cc_body_rolls_back(const cc_body *body) {
  return body->rollback;
}

const cc_surface *cc_body_surface(const cc_body *body, const char *material) {
  const cc_surface *surface = cc_traits_find_surface(body->recipe.traits, material);
  if (!surface && material && body->recipe.shared) {
    surface = cc_traits_find_surface(cc_traits_of(given_shape(body)), material);
  }
  return surface ? surface : body->recipe.traits.surface;
}

static bool has_belt(cc_traits traits) {
  bool found = traits.surface && traits.surface->conveyor.x != CC_NO_NUMBER;
  for (size_t i = 0; i < traits.surface_count && !found; i++) {
    found = traits.surfaces[i].surface.conveyor.x != CC_NO_NUMBER;
  }
  return found;
}

bool cc_body_has_belt(const cc_body *body) {
  return has_belt(body->recipe.traits) || (body->recipe.shared && has_belt(cc_traits_of(given_shape(body))));
}

const cc_volume *cc_body_volume(const cc_body *body) {
  return body->recipe.traits.volume;
}

const cc_value *cc_body_user(const cc_body *body) {
  return body->recipe.traits.user;
}

cc_body_def cc_body_definition(const cc_body *body) {
  const cc_recipe *recipe = &body->recipe;
  cc_body_def def = recipe->shared ? cc_body_defaults(body->shape.kind) : cc_def_geometry(given_shape(body));
  if (recipe->shared) {
    def.shared = recipe->shape;
    def.scale = recipe->scale;
  }
  if (body->character) {
    def.radius = body->shape.radius;
    def.height = 2 * body->shape.high.y;
  }
  def.id = body->id;
  def.position = body->position;
  def.rotation = cc_quat_equal(cc_quat_unit(recipe->rotation), body->rotation) ? recipe->rotation : body->rotation;
  def.group = body->group;
  def.mask = body->mask;
  def.sensor = body->sensor;
  def.one_way = body->one_way;
  def.enabled = body->enabled;
  def.character = body->character;
  def.motion = body->mirrored ? CC_MOTION_KINEMATIC : body->motion;
  def.rollback = body->rollback == cc_is_stepped(body->motion, body->character) ? CC_NO_CHOICE : body->rollback;
  def.mass = recipe->mass;
  def.friction = recipe->friction;
  def.rolling_friction = recipe->rolling_friction;
  def.linear_damping = recipe->linear_damping;
  def.angular_damping = recipe->angular_damping;
  cc_def_set_traits(&def, recipe->traits);
  return def;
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
