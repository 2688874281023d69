#include "character_controller/saving.h"

#include "world/error.h"
#include "world/past.h"
#include "world/pose.h"
#include "world/recent.h"

#include <float.h>

/* How far the square of a saved rotation's length may be from 1. It is not normalised again: that would change bits. */
static const double UNIT_TOLERANCE = 1e-6;

cc_body *cc_world_moving_body_at(const cc_world *world, size_t index) {
  const cc_body_list *moving = &world->store.lists[CC_MOVING_BODIES];
  return index < moving->count ? moving->items[index] : NULL;
}

cc_saved_body cc_body_save(const cc_body *body) {
  cc_body_state now = cc_body_get_state(body);
  cc_saved_body saved = {now,
                         cc_is_stepped(body->motion, body->character) ? body->journey->start : now,
                         {.rotation = {0, 0, 0, 1}},
                         (int)body->drive};
  if (body->drive == CC_DRIVE_TARGET) {
    saved.course.position = body->journey->course.position;
    saved.course.rotation = body->journey->course.rotation;
  }
  return saved;
}

void cc_world_save_memory(const cc_world *world, const cc_body *body, cc_engine_memory *memory) {
  memory->count = 0;
  if (cc_is_simulated(body) && world->engine.save_memory) {
    world->engine.save_memory(body->handle, memory);
  }
}

bool cc_check_memory(const cc_engine_memory *memory, cc_error *error) {
  bool valid = cc_check_range("the length of its memory", (double)memory->count, 0, CC_MAX_ENGINE_MEMORY, error);
  for (size_t i = 0; valid && i < memory->count; i++) {
    valid = cc_check_range("memory", memory->numbers[i], -DBL_MAX, DBL_MAX, error);
  }
  return valid;
}

bool cc_world_load_memory(cc_world *world, cc_body *body, const cc_engine_memory *memory, cc_error *error) {
  if (!cc_check_memory(memory, error)) {
    return false;
  }
  return !cc_is_simulated(body) || !world->engine.load_memory || world->engine.load_memory(body->handle, memory) ||
         cc_fail(error, "out of memory while loading a dynamic body");
}

static bool check_state(const cc_body_state *state, cc_error *error) {
  cc_quat q = state->rotation;
  return cc_check_vector("position", state->position, CC_MAX_COORDINATE, error) &&
         cc_check_vector("linear", state->linear, CC_MAX_SPEED, error) &&
         cc_check_vector("angular", state->angular, CC_MAX_SPEED, error) &&
         (fabs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) <= UNIT_TOLERANCE ||
          cc_fail(error, "rotation: expected a quaternion of length 1"));
}

bool cc_check_saved(const cc_saved_body *saved, bool kinematic, cc_error *error) {
  return cc_check_range("drive", saved->drive, 0, kinematic ? CC_DRIVE_ARRIVED : 0, error) &&
         check_state(&saved->now, error) && check_state(&saved->start, error) && check_state(&saved->course, error);
}

bool cc_body_check_saved(const cc_body *body, const cc_saved_body *saved, cc_error *error) {
  if (!cc_is_stepped(body->motion, body->character)) {
    return cc_fail(error, "expected a kinematic or dynamic body, got %s",
                   body->character ? "a character" : "a static one");
  }
  return cc_check_saved(saved, body->motion == CC_MOTION_KINEMATIC || body->mirrored, error);
}

bool cc_world_load_body(cc_world *world, cc_body *body, const cc_saved_body *saved, cc_error *error) {
  if (!cc_check_present(world, error) || !cc_body_check_saved(body, saved, error)) {
    return false;
  }
  cc_world_note_alteration(world, body);
  body->journey->start = saved->start;
  body->journey->course = saved->course;
  body->drive = (cc_drive)saved->drive;
  cc_body_set_state(body, &saved->now);
  cc_world_note_change(world, body);
  cc_bounds bounds = cc_body_bounds(body);
  world->engine.set_state(world->engine.self, body->handle, &saved->now, &bounds);
  static const cc_engine_memory EMPTY = {0};
  return cc_world_load_memory(world, body, &EMPTY, error);
}

const cc_body *cc_world_pushed_by(const cc_world *world, const cc_body *character) {
  return cc_world_find_key(world, character->pushed_key);
}

void cc_character_set_pushed(cc_body *character, const cc_body *pushed) {
  character->pushed_key = pushed ? pushed->key : 0;
}

bool cc_character_pin(cc_body *character, bool pinned) {
  bool was_pinned = character->pinned;
  character->pinned = pinned;
  return was_pinned;
}

double cc_world_furthest_step(const cc_world *world) {
  return world->furthest_step;
}

bool cc_world_finish_load(cc_world *world, double furthest_step, cc_error *error) {
  if (!cc_check_range("furthest_step", furthest_step, 0, DBL_MAX, error)) {
    return false;
  }
  world->furthest_step = furthest_step;
  world->loaded_placement = world->last_placement;
  return !world->engine.restart || world->engine.restart(world->engine.self) ||
         cc_fail(error, "out of memory while restarting the dynamic bodies");
}
