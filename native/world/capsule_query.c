/* The world's capsule sweeps and overlaps. */
#include "world/clearance.h"
#include "world/error.h"
#include "world/query.h"
#include "world/scene.h"
#include "world/store.h"

/* m. A sweep goes this far between gathers, which keeps it well inside CC_FLOAT_RANGE. */
static const double SWEEP_PIECE = 2;

/* m. Each piece starts this far back in the last, as a touch at the end of one only proves to be a hit in the next.
 * Smaller: a glancing hit is reported late. Larger costs time. */
static const double SWEEP_OVERLAP = 0.5;

static bool check_capsule(const cc_capsule *capsule, cc_error *error) {
  return cc_check_vector("position", capsule->feet, CC_MAX_COORDINATE, error) &&
         cc_check_vector("up", capsule->up, DBL_MAX, error) &&
         cc_check_capsule("radius", capsule->radius, "height", capsule->height, error);
}

static cc_size size_of(const cc_capsule *capsule) {
  return (cc_size){(float)capsule->radius, (float)capsule->height};
}

/* Starts a scene at `origin`, for a capsule whose feet are `back` behind that and go along `heading`. */
static void start_scene(cc_scene *scene, const cc_world *world, const cc_filter *filter, const cc_capsule *capsule,
                        cc_vec3 origin, cc_vec3 heading, double back) {
  cc_scene_init(scene, world, filter, origin, capsule->up);
  if (filter && filter->one_way == CC_ONE_WAY_TOP && cc_shown_counts(world).one_way > 0) {
    cc_view *view = &scene->view;
    cc_vec3 up = cc_view_to_world(view, cc_vec(0, 1, 0));
    view->foot = cc_query_foot(world, filter, cc_add_scaled(origin, heading, -back), up, capsule->radius, heading);
  }
}

/* With the axis inside a solid, the way out is through its nearest face, which may not have been gathered. */
static cc_hit exit_from(const cc_scene *scene, const cc_body *solid, const cc_capsule *capsule) {
  cc_vec3 up = cc_view_to_world(&scene->view, cc_vec(0, 1, 0));
  cc_vec3 bottom = cc_add_scaled(capsule->feet, up, capsule->radius);
  cc_vec3 top = cc_add_scaled(capsule->feet, up, capsule->height - capsule->radius);
  cc_hit hit = {.body = solid};
  double depth = cc_solid_exit(solid, bottom, top, &hit.normal);
  hit.point = cc_add_scaled(cc_dot(hit.normal, up) < 0 ? top : bottom, hit.normal, depth);
  hit.distance = depth + capsule->radius;
  return hit;
}

static cc_hit find_overlap(cc_scene *scene, const cc_capsule *capsule) {
  const vec3s feet = {{0, 0, 0}};
  cc_size size = size_of(capsule);
  vec3s middle = cc_raised(feet, size.height / 2);
  const cc_body *solid = cc_scene_gather(scene, cc_capsule_region(feet, size), &middle);
  cc_touch touch;
  if (solid) {
    return exit_from(scene, solid, capsule);
  }
  if (!cc_scene_deepest(scene, size, feet, CC_DEEPEST_TOUCH, &touch)) {
    return (cc_hit){0};
  }
  if (touch.contact.pierced && cc_is_convex(touch.source.body)) {
    return exit_from(scene, touch.source.body, capsule);
  }
  return cc_touch_hit(scene, &touch, -touch.contact.gap);
}

bool cc_world_overlap_capsule(const cc_world *world, const cc_capsule *capsule, const cc_filter *filter, cc_hit *hit,
                              cc_error *error) {
  if (!check_capsule(capsule, error)) {
    return false;
  }
  cc_scene scene;
  start_scene(&scene, world, filter, capsule, capsule->feet, cc_vec(0, 0, 0), 0);
  *hit = find_overlap(&scene, capsule);
  return true;
}

/* One piece of a sweep, from the scene's origin. The hit's distance is measured from there. */
static bool sweep_piece(cc_scene *scene, cc_size size, cc_vec3 direction, double back, double length, cc_hit *hit) {
  vec3s from = cc_narrow(cc_scale(direction, -back));
  cc_touch touch;
  float share = 0;
  if (!cc_scene_sweep(scene, size, from, cc_narrow(cc_scale(direction, length)), CC_DEEPEST_TOUCH, &touch, &share)) {
    return false;
  }
  *hit = cc_touch_hit(scene, &touch, share * (back + length) - back);
  return true;
}

/* A distance along the way, from `start` on, before which the capsule meets nothing; infinite if it never does. A hit
 * is deeper than a touch, so a capsule that is thinner by half of that misses none, and passes over its own floor. */
static double clear_until(const cc_world *world, const cc_filter *filter, const cc_capsule *capsule, cc_vec3 direction,
                          double start, double end) {
  cc_vec3 up = {0, 1, 0};
  if (!cc_is_zero(capsule->up)) {
    (void)cc_check_direction("up", capsule->up, &up, NULL);
  }
  cc_vec3 feet = cc_add_scaled(capsule->feet, direction, start);
  cc_moving_capsule thinner = {cc_add_scaled(feet, up, capsule->height / 2),
                               cc_scale(up, capsule->height / 2 - capsule->radius), cc_scale(direction, end - start),
                               capsule->radius - CC_DEEPEST_TOUCH / 2};
  double share = cc_world_clearance(world, &thinner, filter);
  return share <= 1 ? start + share * (end - start) : INFINITY;
}

static bool starts_buried(const cc_world *world, const cc_filter *filter, const cc_capsule *capsule, cc_hit *hit) {
  cc_scene scene;
  start_scene(&scene, world, filter, capsule, capsule->feet, cc_vec(0, 0, 0), 0);
  *hit = find_overlap(&scene, capsule);
  return hit->body && hit->distance > capsule->radius;
}

bool cc_world_sweep_capsule(const cc_world *world, const cc_capsule *capsule, cc_vec3 direction, double distance,
                            const cc_filter *filter, cc_hit *hit, cc_error *error) {
  if (!check_capsule(capsule, error) || !cc_check_direction("direction", direction, &direction, error) ||
      !cc_check_range("distance", distance, 0, CC_MAX_TRAVEL, error)) {
    return false;
  }
  double clear = clear_until(world, filter, capsule, direction, 0, distance);
  if (clear == 0 && starts_buried(world, filter, capsule, hit)) {
    hit->distance = 0;
    return true;
  }
  *hit = (cc_hit){0};
  /* The pieces lie where they would if none were passed over, so that what is not hit never shows in a result. */
  for (int piece = 0; piece * SWEEP_PIECE < distance && clear < distance; piece++) {
    piece = (int)cc_max(piece, clear / SWEEP_PIECE);
    double gone = piece * SWEEP_PIECE;
    double back = cc_min(gone, SWEEP_OVERLAP);
    cc_scene scene;
    start_scene(&scene, world, filter, capsule, cc_add_scaled(capsule->feet, direction, gone), direction, back);
    if (sweep_piece(&scene, size_of(capsule), cc_view_to_local(&scene.view, direction), back,
                    cc_min(distance - gone, SWEEP_PIECE), hit)) {
      hit->distance = cc_max(hit->distance + gone, 0);
      break;
    }
    if (gone + SWEEP_PIECE < distance) {
      clear = clear_until(world, filter, capsule, direction, gone + SWEEP_PIECE - SWEEP_OVERLAP, distance);
    }
  }
  return true;
}
