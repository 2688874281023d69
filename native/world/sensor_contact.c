/* The way is followed as the sensor sees it: the sensor stays where it is now, and the capsule makes both their moves.
 * A turn of the sensor or the carrier bends that way, so it is cut into legs that are nearly straight. */
#include "world/sensor_contact.h"

#include "world/inside.h"
#include "world/pose.h"
#include "world/scene.h"
#include "world/store.h"

/* The most legs in a way, and sweeps in a leg. They bound the cost of an absurd speed. */
enum { MOST_LEGS = 256, MOST_SWEEPS = 1024 };

/* Degrees of turn in one leg. Smaller costs time. Larger: a leg cuts its bend by over 0.2 mm for each metre of arm. */
static const double LEG_TURN = 2;

/* m. The length of one sweep, which keeps it well inside CC_FLOAT_RANGE. */
static const double SWEEP_LENGTH = 2;

/* m. A way starts where the last one ended, give or take rounding. Were this no more than CC_DEEPEST_TOUCH, a sensor
 * that was only touched there could count as met. */
static const float LEAST_OVERLAP = 2 * CC_DEEPEST_TOUCH;

/* m. An overlap of this much is beyond LEAST_OVERLAP, and beyond any rounding of the exact test. */
static const double PLAIN = 0.01;

/* How a body moved while the capsule went its way. */
typedef struct drift {
  cc_vec3 origin; /* Where it is now. */
  cc_vec3 move, turn;
} drift;

typedef struct pass {
  const cc_world *world;
  const cc_body *sensor;
  const cc_capsule *capsule;
  drift of_sensor, of_carrier;
  cc_vec3 start; /* Where the feet would be now had they only been carried. */
} pass;

static void look_at(cc_scene *scene, const cc_world *world, const cc_body *sensor, const cc_capsule *capsule) {
  static const cc_filter everything = {.group = UINT32_MAX, .mask = UINT32_MAX, .sensors = true};
  cc_scene_init(scene, world, &everything, capsule->feet, capsule->up);
  cc_scene_see(scene, cc_is_this_body, sensor);
}

static cc_size size_of(const cc_capsule *capsule) {
  return (cc_size){(float)capsule->radius, (float)capsule->height};
}

static cc_vec3 middle_of(const cc_capsule *capsule) {
  return cc_add_scaled(capsule->feet, capsule->up, capsule->height / 2);
}

/* A range of shares of a leg. */
typedef struct stretch {
  double first, last;
} stretch;

static void keep_between(stretch *s, double from, double move, double low, double high) {
  if (move == 0) {
    s->last = from < low || from > high ? -1 : s->last;
    return;
  }
  double a = (low - from) / move;
  double b = (high - from) / move;
  s->first = cc_max(s->first, cc_min(a, b));
  s->last = cc_min(s->last, cc_max(a, b));
}

/* The part of a move in which the capsule is within reach of the sensor's bounds. */
static stretch near_bounds(const cc_body *sensor, const cc_capsule *capsule, cc_vec3 move) {
  cc_vec3 from = cc_unrotate(&sensor->basis, cc_sub(middle_of(capsule), sensor->position));
  cc_vec3 half = cc_add_scaled(cc_vec(capsule->radius, capsule->radius, capsule->radius),
                               cc_abs(cc_unrotate(&sensor->basis, capsule->up)), capsule->height / 2);
  cc_vec3 low = cc_sub(sensor->shape.low, half);
  cc_vec3 high = cc_add(sensor->shape.high, half);
  stretch s = {0, 1};
  move = cc_unrotate(&sensor->basis, move);
  keep_between(&s, from.x, move.x, low.x, high.x);
  keep_between(&s, from.y, move.y, low.y, high.y);
  keep_between(&s, from.z, move.z, low.z, high.z);
  return s;
}

/* Whether a box is plainly nearer to the axis than the radius, by the point of the axis that is nearest to its centre.
 * That spares the exact test for most who walk along a box's side. */
static bool plainly_crosses(const cc_body *box, const cc_capsule *capsule) {
  double half_length = capsule->height / 2 - capsule->radius;
  double along = cc_clamp(cc_dot(cc_sub(box->position, middle_of(capsule)), capsule->up), -half_length, half_length);
  cc_vec3 point = cc_point_in_body(box, cc_add_scaled(middle_of(capsule), capsule->up, along));
  double distance = cc_length(cc_sub(point, cc_lowest(cc_highest(point, box->shape.low), box->shape.high)));
  return distance > PLAIN && distance < capsule->radius - PLAIN;
}

static bool crosses(const cc_world *world, const cc_body *sensor, const cc_capsule *capsule, float allowed) {
  if (near_bounds(sensor, capsule, cc_vec(0, 0, 0)).last < 0) {
    return false;
  }
  if (sensor->shape.kind == CC_SHAPE_BOX && plainly_crosses(sensor, capsule)) {
    return true;
  }
  cc_scene scene;
  cc_touch touch;
  look_at(&scene, world, sensor, capsule);
  return cc_scene_deepest(&scene, size_of(capsule), cc_local(0, 0, 0), allowed, &touch);
}

bool cc_sensor_is_crossed(const cc_world *world, const cc_body *sensor, const cc_capsule *capsule) {
  return crosses(world, sensor, capsule, CC_DEEPEST_TOUCH);
}

/* A carrier bends the way by no more than it moves. */
double cc_way_drift(const cc_world *world, double steps, bool is_carried) {
  return cc_min(world->furthest_step * steps * (is_carried ? 2 : 1), CC_MAX_COORDINATE);
}

static drift drift_of(const cc_body *body, double steps) {
  if (!body || !cc_is_stepped(body->motion, body->character)) {
    return (drift){{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
  }
  const cc_body_state *start = &body->journey->start;
  return (drift){body->position, cc_scale(cc_sub(body->position, start->position), steps),
                 cc_scale(cc_quat_turn_between(start->rotation, body->rotation), steps)};
}

static cc_vec3 turned(cc_vec3 v, cc_vec3 turn, double share) {
  if (cc_is_zero(turn)) {
    return v;
  }
  cc_basis basis = cc_basis_of(cc_quat_turned((cc_quat){0, 0, 0, 1}, cc_scale(turn, share)));
  return cc_rotate(&basis, v);
}

/* Where a point is now that has moved with the body for this last share of its drift. */
static cc_vec3 brought_forward(const drift *d, cc_vec3 point, double share) {
  return cc_add(d->origin, turned(cc_add_scaled(cc_sub(point, d->origin), d->move, share), d->turn, share));
}

static cc_vec3 taken_back(const drift *d, cc_vec3 point, double share) {
  return cc_add_scaled(cc_add(d->origin, turned(cc_sub(point, d->origin), d->turn, -share)), d->move, -share);
}

/* The capsule at a share of its way, placed against the present sensor as it was against the sensor then. */
static cc_capsule seen_at(const pass *p, double share) {
  cc_capsule seen = *p->capsule;
  cc_vec3 aboard = cc_add_scaled(p->start, cc_sub(seen.feet, p->start), share);
  seen.feet = brought_forward(&p->of_sensor, taken_back(&p->of_carrier, aboard, 1 - share), 1 - share);
  seen.up = turned(seen.up, p->of_sensor.turn, 1 - share);
  return seen;
}

static bool sweep(const pass *p, const cc_capsule *capsule, cc_vec3 move, float *share) {
  *share = 0;
  if (cc_body_holds(p->world, p->sensor, middle_of(capsule)) || crosses(p->world, p->sensor, capsule, LEAST_OVERLAP)) {
    return true;
  }
  cc_scene scene;
  cc_touch touch;
  look_at(&scene, p->world, p->sensor, capsule);
  vec3s to = cc_narrow(cc_view_to_local(&scene.view, move));
  return cc_scene_sweep(&scene, size_of(capsule), cc_local(0, 0, 0), to, LEAST_OVERLAP, &touch, share);
}

static bool meets_on_leg(const pass *p, cc_capsule capsule, cc_vec3 to, double *share) {
  cc_vec3 from = capsule.feet;
  cc_vec3 move = cc_sub(to, from);
  stretch near = near_bounds(p->sensor, &capsule, move);
  if (near.first > near.last) {
    return false;
  }
  int sweeps = (int)cc_clamp(ceil((near.last - near.first) * cc_length(move) / SWEEP_LENGTH), 1, MOST_SWEEPS);
  double each = (near.last - near.first) / sweeps;
  for (int i = 0; i < sweeps; i++) {
    float part = 0;
    capsule.feet = cc_add_scaled(from, move, near.first + i * each);
    if (sweep(p, &capsule, cc_scale(move, each), &part)) {
      *share = near.first + (i + (double)part) * each;
      return true;
    }
  }
  return false;
}

bool cc_sensor_is_met(const cc_world *world, const cc_body *sensor, const cc_capsule *capsule, const cc_way *way,
                      double *share) {
  /* A loose body carries without turning, so it bends no way. */
  const cc_body *carrier = way->carrier && way->carrier->motion == CC_MOTION_KINEMATIC ? way->carrier : NULL;
  pass p = {world, sensor, capsule, drift_of(sensor, way->steps), drift_of(carrier, way->steps), {0, 0, 0}};
  p.start = brought_forward(&p.of_carrier, way->from, 1);
  double turn = cc_length(p.of_sensor.turn) + cc_length(p.of_carrier.turn);
  int legs = (int)cc_clamp(ceil(turn / LEG_TURN), 1, MOST_LEGS);
  for (int i = 0; i < legs; i++) {
    double part = 0;
    if (meets_on_leg(&p, seen_at(&p, (double)i / legs), seen_at(&p, (i + 1.0) / legs).feet, &part)) {
      *share = cc_min((i + part) / legs, 1);
      return true;
    }
  }
  *share = 1;
  return false;
}
