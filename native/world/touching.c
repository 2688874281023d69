/* The bodies that a character's own body touches. */
#include "world/error.h"
#include "world/push.h"
#include "world/scene.h"
#include "world/store.h"

/* Radii of overlap from which two characters are in a heap, and part by themselves. */
static const double HEAPED = 1;

typedef struct listing {
  const cc_world *world;
  const cc_body *character;
  cc_filter filter;
  double reach;
  cc_vec3 push;
  cc_hit *hits;
  size_t count;
} listing;

static size_t list_around(listing *list, cc_body_visitor *visit) {
  const cc_body *character = list->character;
  double girth = character->shape.radius + list->reach;
  cc_reach reach = {
      character->position,
      cc_add_scaled(cc_vec(girth, girth, girth), cc_abs(character->basis.y), character->shape.half_length),
      cc_scale(list->push, -1)};
  list->filter = (cc_filter){.group = character->group, .mask = character->mask, .self = character};
  cc_world_visit_bodies(list->world, &reach, &list->filter, visit, list);
  return list->count;
}

static void note_if_touched(void *context, const cc_body *body) {
  listing *list = context;
  const cc_body *character = list->character;
  if (body->motion != CC_MOTION_DYNAMIC || body->key == character->support_key ||
      cc_character_ignores(character, body)) {
    return;
  }
  double radius = character->shape.radius + list->reach;
  double half = character->shape.half_length + radius;
  cc_scene scene;
  cc_scene_init(&scene, list->world, &list->filter, cc_add_scaled(character->position, character->basis.y, -half),
                character->basis.y);
  cc_scene_see(&scene, cc_is_this_body, body);
  cc_touch touch;
  if (cc_scene_deepest(&scene, (cc_size){(float)radius, (float)(2 * half)}, cc_local(0, 0, 0), 0, &touch)) {
    cc_insert_by_key(list->hits, &list->count, CC_MOST_TOUCHED,
                     cc_touch_hit(&scene, &touch, touch.contact.gap + list->reach));
  }
}

bool cc_world_find_touched(const cc_world *world, const cc_body *character, double reach, cc_hit hits[CC_MOST_TOUCHED],
                           size_t *count, cc_error *error) {
  if (!cc_check_character(character, error) || !cc_check_range("reach", reach, 0, 1, error)) {
    return false;
  }
  *count =
      list_around(&(listing){.world = world, .character = character, .reach = reach, .hits = hits}, note_if_touched);
  return true;
}

static cc_vec3 across(cc_vec3 v, cc_vec3 up) {
  return cc_add_scaled(v, up, -cc_dot(v, up));
}

/* Seen from above, two discs: the pushed one goes on from where they first touch, and the other gives way along the
 * line between them. */
static void note_if_shoved(void *context, const cc_body *other) {
  listing *list = context;
  const cc_body *self = list->character;
  if (!other->character || other->proxy || cc_character_ignores(other, self)) {
    return;
  }
  cc_vec3 up = self->basis.y;
  cc_vec3 apart = cc_add(cc_sub(other->position, self->position), list->push);
  double width = self->shape.radius + other->shape.radius;
  double above = cc_max(fabs(cc_dot(apart, up)) - self->shape.half_length - other->shape.half_length, 0);
  apart = across(apart, up);
  double length = cc_length(list->push);
  double ahead = cc_dot(apart, list->push) / length;
  double room = width * width - above * above - (cc_dot(apart, apart) - ahead * ahead);
  if (ahead <= 0 || room <= 0 || above > width / 2 || cc_length(apart) < width - HEAPED * self->shape.radius) {
    return;
  }
  double clear_way = cc_max(ahead - sqrt(room), 0);
  cc_vec3 way = cc_unit_or(cc_add_scaled(apart, list->push, -clear_way / length), up);
  double distance = cc_dot(list->push, way) * (1 - clear_way / length);
  if (distance > CC_TOUCH) {
    cc_insert_by_key(list->hits, &list->count, CC_MOST_TOUCHED, (cc_hit){other, other->position, way, distance, 0});
  }
}

size_t cc_world_find_shoved(const cc_world *world, const cc_body *character, cc_vec3 push,
                            cc_hit hits[CC_MOST_TOUCHED]) {
  listing list = {.world = world, .character = character, .push = across(push, character->basis.y), .hits = hits};
  return cc_length(list.push) > CC_TOUCH ? list_around(&list, note_if_shoved) : 0;
}
