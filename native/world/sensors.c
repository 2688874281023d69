#include "character_controller/sensors.h"

#include <string.h>

#include "world/error.h"
#include "world/inside.h"
#include "world/sensor_contact.h"
#include "world/store.h"

/* m. Rounding may leave a crack between stacked sensors, so a point counts as in one that ends this far under it. */
static const double CRACK = 1e-6;

typedef struct sensing {
  const cc_world *world;
  cc_capsule capsule; /* Its `up` is of unit length. */
  const cc_way *way;
  double eye_height;
  cc_immersion *found;
  size_t capacity, count;
} sensing;

static cc_vec3 on_axis(const sensing *s, double height) {
  return cc_add_scaled(s->capsule.feet, s->capsule.up, height);
}

/* Whether the sensor holds the point at this height on the axis. If so, it is measured from there. */
static bool measure_from(const sensing *s, double height, cc_immersion *immersion) {
  cc_vec3 point = on_axis(s, height);
  if (!cc_body_holds(s->world, immersion->sensor, point)) {
    height -= CRACK;
    point = on_axis(s, height);
    if (!cc_body_holds(s->world, immersion->sensor, point)) {
      return false;
    }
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
  } else if (cc_sensor_is_crossed(s->world, sensor, &s->capsule)) {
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
  sensing *s = context;
  if (!body->sensor) {
    return;
  }
  cc_immersion immersion = measure(s, body);
  bool traces = s->way && !(s->way->only_passed && immersion.depth != CC_DEPTH_NONE);
  bool met = traces && cc_sensor_is_met(s->world, body, &s->capsule, s->way, &immersion.met);
  if (met || immersion.depth != CC_DEPTH_NONE) {
    insert(s, immersion);
  }
}

/* It holds the capsule all along its way, and wherever a sensor that met it may have gone since. */
static cc_reach reach_of(const sensing *s) {
  const cc_way *way = s->way;
  double girth = s->capsule.radius + (way ? cc_way_drift(s->world, way->steps, way->carrier != NULL) : 0);
  return (cc_reach){on_axis(s, s->capsule.height / 2),
                    cc_add_scaled(cc_vec(girth, girth, girth), cc_abs(s->capsule.up), s->capsule.height / 2),
                    way ? cc_sub(way->from, s->capsule.feet) : cc_vec(0, 0, 0)};
}

static bool check_way(const cc_way *way, cc_error *error) {
  return !way || (cc_check_vector("way.from", way->from, CC_MAX_COORDINATE, error) &&
                  cc_check_range("way.steps", way->steps, 0, (double)UINT64_MAX, error));
}

bool cc_world_find_sensors(const cc_world *world, const cc_capsule *capsule, double eye_height, const cc_filter *filter,
                           cc_immersion *found, size_t capacity, size_t *count, cc_error *error) {
  return cc_world_trace_sensors(world, capsule, eye_height, NULL, filter, found, capacity, count, error);
}

bool cc_world_trace_sensors(const cc_world *world, const cc_capsule *capsule, double eye_height, const cc_way *way,
                            const cc_filter *filter, cc_immersion *found, size_t capacity, size_t *count,
                            cc_error *error) {
  cc_filter seeing = filter ? *filter : cc_filter_defaults();
  seeing.sensors = true;
  sensing s = {world, *capsule, way, eye_height, found, capacity, 0};
  if (!cc_check_vector("position", capsule->feet, CC_MAX_COORDINATE, error) ||
      !cc_check_direction("up", cc_is_zero(capsule->up) ? cc_vec(0, 1, 0) : capsule->up, &s.capsule.up, error) ||
      !cc_check_capsule("radius", capsule->radius, "height", capsule->height, error) ||
      !cc_check_range("eye_height", eye_height, 0, capsule->height, error) || !check_way(way, error)) {
    return false;
  }
  cc_reach reach = reach_of(&s);
  cc_world_visit_bodies(world, &reach, &seeing, try_body, &s);
  *count = s.count;
  return true;
}
