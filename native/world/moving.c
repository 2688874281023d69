/* Moving bodies: teleports, kinematic courses, and the step. */
#include "world/error.h"
#include "world/inertia.h"
#include "world/journal.h"
#include "world/past.h"
#include "world/pose.h"
#include "world/recent.h"

static const cc_vec3 zero = {0, 0, 0};

static void place(cc_world *world, cc_body *body, const cc_body_state *state) {
  cc_body_set_state(body, state);
  cc_world_note_change(world, body);
  cc_bounds bounds = cc_body_bounds(body);
  world->engine.set_state(world->engine.self, body->handle, state, &bounds);
}

static void set_velocity(cc_world *world, cc_body *body, cc_vec3 linear, cc_vec3 angular) {
  cc_body_state state = {body->position, body->rotation, linear, angular};
  place(world, body, &state);
}

static bool has_course(const cc_body *body) {
  return body->motion == CC_MOTION_KINEMATIC || body->mirrored;
}

void cc_world_mirror(cc_world *world, cc_body *body, bool dynamic) {
  CC_ASSERT(cc_is_stepped(body->motion, body->character) && !body->mirrored);
  body->mirrored = true;
  body->motion = dynamic ? CC_MOTION_DYNAMIC : CC_MOTION_KINEMATIC;
  world->counts.dynamic += dynamic;
  cc_world_note_change(world, body);
}

static bool check_movable(const cc_world *world, const cc_body *body, cc_error *error) {
  return cc_check_present(world, error) &&
         (!body->character || cc_fail(error, "id: \"%s\" is a character, which moves itself", body->id));
}

bool cc_world_place_character(cc_world *world, cc_body *body, const cc_capsule *capsule, cc_error *error) {
  cc_vec3 up = {0, 1, 0};
  if (!body->character) {
    return cc_fail(error, "id: expected a character, but \"%s\" is none", body->id);
  }
  if (!cc_check_vector("position", capsule->feet, CC_MAX_COORDINATE, error) ||
      !cc_check_capsule("radius", capsule->radius, "height", capsule->height, error) ||
      (!cc_is_zero(capsule->up) && !cc_check_direction("up", capsule->up, &up, error))) {
    return false;
  }
  if (body->pinned) {
    return true;
  }
  cc_quat rotation = up.y == 1 ? (cc_quat){0, 0, 0, 1} : cc_quat_from_up(up);
  cc_vec3 centre = cc_add_scaled(capsule->feet, up, capsule->height / 2);
  bool differs = !cc_is_zero(cc_sub(centre, body->position)) || !cc_quat_equal(rotation, body->rotation) ||
                 capsule->radius != body->shape.radius || capsule->height / 2 != body->shape.high.y;
  cc_size_capsule(&body->shape, capsule->radius, capsule->height);
  place(world, body, &(cc_body_state){centre, rotation, zero, zero});
  if (differs) {
    cc_world_note_character(world, body);
  }
  return true;
}

bool cc_world_set_transform(cc_world *world, cc_body *body, cc_vec3 position, cc_quat rotation, cc_error *error) {
  cc_body_state state = cc_body_get_state(body);
  if (!check_movable(world, body, error) || !cc_check_pose(position, rotation, &state, error)) {
    return false;
  }
  cc_world_note_alteration(world, body);
  if (body->drive != CC_DRIVE_VELOCITY) {
    body->drive = CC_DRIVE_VELOCITY;
    state.linear = state.angular = zero;
  }
  if (body->motion != CC_MOTION_STATIC) {
    body->journey->start = state;
  }
  body->recipe.rotation = rotation;
  body->placement = ++world->last_placement;
  world->counts.revision++;
  place(world, body, &state);
  cc_world_note_alteration(world, body);
  cc_note_pose(world, CC_CALL_SET_TRANSFORM, body, position, rotation);
  return true;
}

bool cc_world_move_to(cc_world *world, cc_body *body, cc_vec3 position, cc_quat rotation, cc_error *error) {
  if (!has_course(body)) {
    return cc_fail(error, "id: expected a kinematic body, but \"%s\" is %s", body->id,
                   body->motion == CC_MOTION_STATIC ? "static" : "dynamic");
  }
  if (!check_movable(world, body, error) || !cc_check_pose(position, rotation, &body->journey->course, error)) {
    return false;
  }
  body->drive = CC_DRIVE_TARGET;
  cc_world_note_change(world, body);
  cc_note_pose(world, CC_CALL_MOVE_TO, body, position, rotation);
  return true;
}

bool cc_world_set_velocity(cc_world *world, cc_body *body, cc_vec3 linear, cc_vec3 angular, cc_error *error) {
  if (body->motion == CC_MOTION_STATIC) {
    return cc_fail(error, "id: expected a kinematic or dynamic body, but \"%s\" is static", body->id);
  }
  if (!check_movable(world, body, error) || !cc_check_vector("linear", linear, CC_MAX_SPEED, error) ||
      !cc_check_vector("angular", angular, CC_MAX_SPEED, error)) {
    return false;
  }
  body->drive = CC_DRIVE_VELOCITY;
  set_velocity(world, body, linear, angular);
  const double given[] = {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
  cc_note_call(world, CC_CALL_SET_VELOCITY, body, given, sizeof given / sizeof *given);
  return true;
}

static cc_vec3 clamped(cc_vec3 v, double limit) {
  return cc_lowest(cc_highest(v, cc_vec(-limit, -limit, -limit)), cc_vec(limit, limit, limit));
}

static cc_vec3 rate_of(cc_vec3 change, double dt) {
  return clamped(cc_vec(change.x / dt, change.y / dt, change.z / dt), CC_MAX_SPEED);
}

static void stop_at_the_limit(cc_body_state *state) {
  if (!cc_check_vector("position", state->position, CC_MAX_COORDINATE, NULL)) {
    state->position = cc_within_world(state->position);
    state->linear = state->angular = zero;
  }
}

static void begin_journey(cc_world *world, cc_body *body) {
  cc_body_state state = cc_body_get_state(body);
  if (cc_states_differ(&body->journey->start, &state)) {
    body->journey->start = state;
    cc_world_note_change(world, body);
  }
}

/* Gives a kinematic body its velocity for this step. */
static void begin_course(cc_world *world, cc_body *body, double dt) {
  CC_ASSERT(cc_is_stepped(body->motion, body->character));
  CC_ASSERT(dt > 0);
  if (body->drive == CC_DRIVE_TARGET) {
    set_velocity(world, body, rate_of(cc_sub(body->journey->course.position, body->position), dt),
                 rate_of(cc_quat_turn_between(body->rotation, body->journey->course.rotation), dt));
    body->drive = CC_DRIVE_ARRIVED;
  } else if (body->drive == CC_DRIVE_ARRIVED) {
    set_velocity(world, body, zero, zero);
    body->drive = CC_DRIVE_VELOCITY;
  }
  begin_journey(world, body);
  /* However far it turns, a point ends no more than two arms from where it began. */
  double turn = cc_min(cc_length(body->angular) * dt * CC_RADIANS_PER_DEGREE, 2);
  world->furthest_step = cc_max(world->furthest_step, cc_length(body->linear) * dt + cc_body_arm(body) * turn);
}

/* Each pose is taken from the start of the step, so the number of its parts does not show in the last. */
static void follow_course(cc_world *world, cc_body *body, double elapsed, bool last) {
  bool arrives = last && body->drive == CC_DRIVE_ARRIVED;
  cc_body_state state = body->journey->start;
  if (!arrives && cc_is_zero(state.linear) && cc_is_zero(state.angular)) {
    return;
  }
  state.position = arrives ? body->journey->course.position : cc_add_scaled(state.position, state.linear, elapsed);
  state.rotation =
      arrives ? body->journey->course.rotation : cc_quat_turned(state.rotation, cc_scale(state.angular, elapsed));
  stop_at_the_limit(&state);
  place(world, body, &state);
}

static void follow_engine(void *context, const cc_body *awake) {
  cc_world *world = context;
  cc_body *body = (cc_body *)awake;
  CC_ASSERT(cc_is_simulated(body));
  cc_body_state state;
  if (!world->engine.get_state(body->handle, &state)) {
    return;
  }
  bool finite = isfinite(cc_length(state.position) + cc_length(state.linear) + cc_length(state.angular));
  stop_at_the_limit(&state);
  if (!finite || !cc_check_pose(state.position, state.rotation, &state, NULL)) {
    /* The simulation blew up: the body stays at its last good pose. */
    set_velocity(world, body, zero, zero);
    return;
  }
  state.linear = clamped(state.linear, CC_MAX_SPEED);
  state.angular = clamped(state.angular, CC_MAX_SPEED);
  place(world, body, &state);
  world->furthest_step = cc_max(world->furthest_step, cc_length(cc_sub(body->position, body->journey->start.position)));
}

static void weigh_on(cc_world *world, const cc_body *rider, const cc_body *support) {
  const cc_burden *burden = rider->burden;
  if (world->engine.apply_force && cc_is_simulated(support) && burden->bearer_key == support->key) {
    cc_vec3 arm = cc_add(cc_sub(support->position, cc_body_centre(support)), burden->arm);
    world->engine.apply_force(support->handle, burden->weight, cc_cross(arm, burden->weight));
  }
}

/* A rider is carried only after the step. The engine sees it move along, or it would stop the cargo beside it. */
static void show_riders(cc_world *world, double elapsed, bool moving_along) {
  const cc_body_list *characters = &world->store.lists[CC_CHARACTERS];
  for (size_t i = 0; i < characters->count; i++) {
    const cc_body *rider = characters->items[i];
    CC_ASSERT(rider->character);
    const cc_body *support = rider->support_key ? cc_store_find_key(&world->store, rider->support_key) : NULL;
    if (support && support->motion != CC_MOTION_STATIC) {
      cc_body_state state = cc_body_get_state(rider);
      cc_bounds bounds = cc_body_bounds(rider);
      state.linear = moving_along ? cc_support_velocity(support, rider->position) : zero;
      state.position = cc_add_scaled(state.position, state.linear, elapsed);
      world->engine.set_state(world->engine.self, rider->handle, &state, &bounds);
      if (moving_along) {
        weigh_on(world, rider, support);
      }
    }
  }
}

static void visit_awake(cc_world *world, cc_body_visitor *visit) {
  if (world->engine.visit_awake) {
    world->engine.visit_awake(world->engine.self, visit, world);
    return;
  }
  const cc_body_list *moving = &world->store.lists[CC_MOVING_BODIES];
  for (size_t i = 0; i < moving->count; i++) {
    if (cc_is_simulated(moving->items[i])) {
      visit(world, moving->items[i]);
    }
  }
}

static bool simulate(cc_world *world, double elapsed, double dt) {
  CC_ASSERT(world->simulated_count > 0);
  show_riders(world, elapsed, true);
  bool stepped = world->engine.step(world->engine.self, world->gravity, dt);
  show_riders(world, elapsed, false);
  if (stepped) {
    visit_awake(world, follow_engine);
  }
  return stepped;
}

/* A body that has not changed since the last step began has no course, and its journey starts where it is. */
static void begin_journeys(cc_world *world, double dt) {
  cc_recent_walk walk = cc_changed_since(world, world->step_mark);
  for (cc_body *body; (body = cc_next_changed(&walk)) != NULL;) {
    if (has_course(body)) {
      begin_course(world, body, dt);
    } else if (body->motion == CC_MOTION_DYNAMIC) {
      begin_journey(world, body);
    }
  }
}

static void follow_courses(cc_world *world, double elapsed, bool last) {
  cc_recent_walk walk = cc_changed_since(world, world->step_mark);
  for (cc_body *body; (body = cc_next_changed(&walk)) != NULL;) {
    if (has_course(body)) {
      follow_course(world, body, elapsed, last);
    }
  }
}

bool cc_world_step(cc_world *world, double dt, cc_error *error) {
  if (!cc_check_present(world, error) || !cc_check_range("dt", dt, 0, CC_MAX_STEP, error)) {
    return false;
  }
  if (dt == 0) {
    return true;
  }
  bool simulated = world->simulated_count > 0;
  uint64_t mark = world->changes;
  world->furthest_step = 0;
  world->counts.steps++;
  cc_note_call(world, CC_CALL_STEP, NULL, &dt, 1);
  begin_journeys(world, dt);
  /* The allowance keeps a rounded 1/60 in one part. */
  int parts = simulated ? (int)cc_max(1, ceil(dt * CC_LEAST_STEP_RATE - 1e-6)) : 1;
  for (int part = 1; part <= parts; part++) {
    if (simulated && !simulate(world, dt * (part - 1) / parts, dt / parts)) {
      return cc_fail(error, "out of memory while stepping the dynamic bodies");
    }
    follow_courses(world, part == parts ? dt : dt * part / parts, part == parts);
  }
  world->step_mark = mark;
  const cc_body_list *characters = &world->store.lists[CC_CHARACTERS];
  for (size_t i = 0; world->counts.dynamic > 0 && i < characters->count; i++) {
    characters->items[i]->pushed_key = 0;
  }
  return true;
}
