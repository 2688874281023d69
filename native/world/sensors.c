#include "character_controller/sensors.h"

#include <string.h>

#include "world/error.h"
#include "world/inside.h"
#include "world/scene.h"

typedef struct sensing {
  const cc_world *world;
  const cc_filter *filter;
  cc_capsule capsule; /* Its `up` is of unit length. */
  double eye_height;
  cc_immersion *found;
  size_t capacity, count;
} sensing;

static cc_vec3 on_axis(const sensing *s, double height) {
  return cc_add_scaled(s->capsule.feet, s->capsule.up, height);
}

static bool is_body(const void *context, const cc_body *body) {
  return body == context;
}

static bool crosses_surface(const sensing *s, const cc_body *sensor) {
  cc_scene scene;
  cc_scene_init(&scene, s->world, s->filter, s->capsule.feet, s->capsule.up);
  scene.view.sees = is_body;
  scene.view.sees_context = sensor;
  cc_size size = {(float)s->capsule.radius, (float)s->capsule.height};
  cc_touch touch;
  return cc_scene_deepest(&scene, size, cc_local(0, 0, 0), CC_DEEPEST_TOUCH, &touch);
}

/* Whether the sensor holds the point at this height on the axis. If so, it is measured from there. */
static bool measure_from(const sensing *s, double height, cc_immersion *immersion) {
  cc_vec3 point = on_axis(s, height);
  if (!cc_body_holds(s->world, immersion->sensor, point)) {
    return false;
  }
  immersion->top = height + cc_body_way_out(s->world, immersion->sensor, point, s->capsule.up);
  immersion->bottom = height - cc_body_way_out(s->world, immersion->sensor, point, cc_scale(s->capsule.up, -1));
  return true;
}

static void measure_bounds(const sensing *s, cc_immersion *immersion) {
  const cc_body *sensor = immersion->sensor;
  const cc_shape *shape = &sensor->shape;
  cc_vec3 up = cc_unrotate(&sensor->basis, s->capsule.up);
  double middle = cc_dot(cc_sub(sensor->position, s->capsule.feet), s->capsule.up) +
                  cc_dot(cc_add(shape->low, shape->high), up) / 2;
  double half = cc_dot(cc_sub(shape->high, shape->low), cc_abs(up)) / 2;
  immersion->top = middle + half;
  immersion->bottom = middle - half;
}

static cc_immersion measure(const sensing *s, const cc_body *sensor) {
  cc_immersion immersion = {.sensor = sensor, .depth = CC_DEPTH_NONE};
  if (measure_from(s, s->eye_height, &immersion)) {
    immersion.depth = CC_DEPTH_SUBMERGED;
  } else if (measure_from(s, s->capsule.height / 2, &immersion)) {
    immersion.depth = CC_DEPTH_MEDIUM;
  } else if (crosses_surface(s, sensor)) {
    immersion.depth = CC_DEPTH_SHALLOW;
    measure_bounds(s, &immersion);
  }
  return immersion;
}

static double bounds_volume(const cc_body *body) {
  cc_vec3 size = cc_sub(body->shape.high, body->shape.low);
  return size.x * size.y * size.z;
}

static bool comes_before(const cc_body *a, const cc_body *b) {
  return bounds_volume(a) != bounds_volume(b) ? bounds_volume(a) < bounds_volume(b) : strcmp(a->id, b->id) < 0;
}

/* Keeps the list in order. What does not fit falls off its end. */
static void insert(sensing *s, cc_immersion immersion) {
  size_t place = s->count < s->capacity ? s->count : s->capacity;
  for (; place > 0 && comes_before(immersion.sensor, s->found[place - 1].sensor); place--) {
    if (place < s->capacity) {
      s->found[place] = s->found[place - 1];
    }
  }
  if (place < s->capacity) {
    s->found[place] = immersion;
  }
  s->count++;
}

static void try_body(void *context, const cc_body *body) {
  if (body->sensor) {
    cc_immersion immersion = measure(context, body);
    if (immersion.depth != CC_DEPTH_NONE) {
      insert(context, immersion);
    }
  }
}

bool cc_world_find_sensors(const cc_world *world, const cc_capsule *capsule, double eye_height, const cc_filter *filter,
                           cc_immersion *found, size_t capacity, size_t *count, cc_error *error) {
  cc_filter seeing = filter ? *filter : cc_filter_defaults();
  seeing.sensors = true;
  sensing s = {world, &seeing, *capsule, eye_height, found, capacity, 0};
  if (!cc_check_vector("position", capsule->feet, CC_MAX_COORDINATE, error) ||
      !cc_check_direction("up", cc_is_zero(capsule->up) ? cc_vec(0, 1, 0) : capsule->up, &s.capsule.up, error) ||
      !cc_check_capsule("radius", capsule->radius, "height", capsule->height, error) ||
      !cc_check_range("eye_height", eye_height, 0, capsule->height, error)) {
    return false;
  }
  cc_vec3 girth = {capsule->radius, capsule->radius, capsule->radius};
  cc_reach reach = {
      on_axis(&s, capsule->height / 2), cc_add_scaled(girth, cc_abs(s.capsule.up), capsule->height / 2), {0, 0, 0}};
  cc_world_visit_bodies(world, &reach, &seeing, try_body, &s);
  *count = s.count;
  return true;
}
