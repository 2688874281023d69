/* Showing a crowd's characters to the queries of a world. */
#include "crowd/tick.h"
#include "world/error.h"
#include "world/members.h"
#include "world/past.h"

cc_body *cc_world_add_crowd(cc_world *world, const char *id, cc_error *error) {
  if (!id) {
    cc_fail(error, "id: expected a string, got NULL");
    return NULL;
  }
  return cc_check_present(world, error) ? cc_members_new(world, id, error) : NULL;
}

void cc_world_remove_crowd(cc_world *world, cc_body *crowd) {
  if (crowd && crowd->members && !crowd->scripted) {
    cc_members_free(world, crowd);
  }
}

uint32_t cc_body_member_index(const cc_body *body) {
  return body->index;
}

static cc_vec3 read_member(const void *context, size_t index, uint64_t *support_key) {
  const cc_crowd_arrays *arrays = context;
  *support_key = cc_crowd_support_key(arrays, index);
  return arrays->positions[index];
}

static bool check_showing(const cc_world *world, const cc_body *crowd, const cc_crowd_arrays *arrays, cc_error *error) {
  return cc_check_present(world, error) && cc_check_crowd_arrays(arrays, error) &&
         (crowd->members || cc_fail(error, "crowd: expected the body of a crowd, but \"%s\" is none", crowd->id));
}

static bool check_positions(const cc_crowd_arrays *arrays, size_t begin, size_t end, cc_error *error) {
  for (size_t i = begin; i < end && i < arrays->count; i++) {
    if (!cc_check_vector("position", arrays->positions[i], CC_MAX_COORDINATE, error)) {
      return cc_blame(error, "positions[%zu]: ", i);
    }
  }
  return true;
}

bool cc_world_show_crowd(cc_world *world, cc_body *crowd, const cc_config *config, uint32_t group, uint32_t mask,
                         const cc_crowd_arrays *arrays, cc_error *error) {
  cc_uniform uniform = {config->radius, config->height, {0, 1, 0}, group, mask};
  if (!check_showing(world, crowd, arrays, error) || !cc_config_check(config, error) ||
      !(cc_is_zero(config->up) || cc_check_direction("config.up", config->up, &uniform.up, error)) ||
      !check_positions(arrays, 0, arrays->count, error) || !cc_members_reserve(crowd, arrays->count, error)) {
    return false;
  }
  cc_members_place(crowd, &uniform, arrays->count, read_member, arrays);
  return true;
}

bool cc_world_show_member(cc_world *world, cc_body *crowd, const cc_crowd_arrays *arrays, size_t index,
                          cc_error *error) {
  if (!check_showing(world, crowd, arrays, error)) {
    return false;
  }
  size_t known = cc_members_count(crowd) < arrays->count ? cc_members_count(crowd) : arrays->count;
  if (!check_positions(arrays, index, index + 1, error) || !check_positions(arrays, known, arrays->count, error) ||
      !cc_members_reserve(crowd, arrays->count, error)) {
    return false;
  }
  cc_members_cut(crowd, known);
  if (index < known) {
    cc_members_put(crowd, index, read_member, arrays);
  }
  for (size_t i = known; i < arrays->count; i++) {
    cc_members_put(crowd, i, read_member, arrays);
  }
  return true;
}
