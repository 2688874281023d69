#include "walker.h"

#include <character_controller/pushing.h>

#include <stdio.h>
#include <string.h>

static const double PUSH_MASS = 80, PUSH_FORCE = 500;

static cc_vec3 sum(cc_vec3 a, cc_vec3 b) {
  return (cc_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static cc_body *find(const walker *self, const char *id) {
  return cc_world_find(self->world, id, strlen(id));
}

static bool place(walker *self, cc_error *error) {
  cc_capsule capsule = {self->rider.position, self->config.radius, self->config.height, self->config.up};
  return cc_world_place_character(self->world, self->body, &capsule, error);
}

bool walker_spawn(walker *self, cc_world *world, const char *id, cc_vec3 feet, cc_error *error) {
  *self = (walker){.world = world, .config = cc_config_defaults(), .rider.position = feet};
  self->config.up = (cc_vec3){0, 0, 1};
  self->config.gravity = (cc_vec3){0, 0, -20};
  cc_body_def def = cc_body_defaults(CC_SHAPE_CAPSULE);
  def.id = id;
  def.character = true;
  def.motion = CC_MOTION_KINEMATIC;
  def.radius = self->config.radius;
  def.height = self->config.height;
  self->body = cc_world_add(world, &def, error);
  return self->body && cc_world_brace_character(world, self->body, PUSH_MASS, NULL, 0, error) && place(self, error);
}

static bool ride(walker *self, const cc_filter *filter, cc_error *error) {
  const cc_body *support = find(self, self->support);
  self->rider.support = support && cc_body_stamp(support) == self->support_stamp ? support : NULL;
  cc_ride_result carried;
  if (!cc_ride(self->world, &self->config, filter, &self->rider, &carried, error)) {
    return false;
  }
  self->rider.position = sum(self->rider.position, carried.delta);
  return cc_world_squeeze_character(self->world, self->body, &carried.squeezes, error);
}

static bool stand_on(walker *self, const cc_body *support, cc_error *error) {
  (void)snprintf(self->support, sizeof self->support, "%s", support ? cc_body_id(support) : "");
  self->rider.support = support;
  if (support) {
    self->support_stamp = cc_body_stamp(support);
    self->rider.support_position = cc_body_position(support);
    self->rider.support_rotation = cc_body_rotation(support);
  }
  return cc_world_support_character(self->world, self->body, support ? self->support : NULL, error);
}

static bool push(walker *self, const cc_hit *wall, cc_vec3 wanted, double dt, cc_error *error) {
  cc_push shove = {wall->normal, self->config.up, wanted, {0, 0, 0}, PUSH_MASS, PUSH_FORCE, dt, self->body};
  if (self->rider.support) {
    shove.ground_velocity = cc_support_velocity(self->rider.support, self->rider.position);
  }
  cc_push_result result;
  return cc_world_push(self->world, find(self, cc_body_id(wall->body)), &shove, &result, error);
}

bool walker_move(walker *self, cc_vec3 wanted, double dt, cc_error *error) {
  cc_filter filter = cc_filter_defaults();
  filter.self = self->body;
  if (!ride(self, &filter, error)) {
    return false;
  }
  cc_move move = {self->rider.position, self->velocity, wanted, self->support[0] != '\0', dt, NULL};
  cc_result result;
  if (!cc_resolve(self->world, &self->config, &filter, &move, &result, error)) {
    return false;
  }
  self->rider.position = sum(self->rider.position, result.delta);
  self->velocity = result.velocity;
  return stand_on(self, result.sliding ? NULL : result.ground.body, error) && place(self, error) &&
         (!result.wall.body || push(self, &result.wall, wanted, dt, error));
}
