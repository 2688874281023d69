#include "resolver/contacts.h"

#include "resolver/one_way.h"
#include "resolver/passes.h"
#include "world/error.h"
#include "world/push.h"

/* m. A longer way is swept in pieces, each from an origin of its own. */
static const double SWEEP_PIECE = 2;

typedef struct listing {
  cc_mover *mover;
  const cc_contact_query *query;
  cc_contacts *contacts;
} listing;

/* A body that holds the capsule's middle may have no surface near it. */
static cc_hit find_near(cc_mover *mover, const cc_body *body, float reach) {
  cc_hit hit = body->one_way ? (cc_hit){0} : cc_crush_overlap(mover, body);
  hit.distance = 0;
  cc_size size = {mover->size.radius + reach, mover->size.height + 2 * reach};
  cc_touch touch;
  cc_scene_see(&mover->scene, cc_is_this_body, body);
  if (!hit.body && cc_scene_deepest(&mover->scene, size, cc_raised(mover->feet, -reach), 0, &touch)) {
    hit = cc_touch_hit(&mover->scene, &touch, cc_max(touch.contact.gap + reach, 0));
  }
  return hit;
}

/* The way is followed as the body sees it: that stays where it is now, and the capsule makes both their moves. */
static cc_hit find_on_way(cc_mover *mover, const cc_body *body, const cc_contact_query *query) {
  cc_scene *scene = &mover->scene;
  bool moved = query->stepped && cc_is_stepped(body->motion, body->character);
  cc_vec3 from = moved ? cc_add(*query->from, cc_moved_in_step(body, *query->from)) : *query->from;
  cc_vec3 way = cc_sub(query->position, from);
  int pieces = cc_length(way) <= CC_MAX_TRAVEL ? (int)ceil(cc_length(way) / SWEEP_PIECE) : 0;
  cc_hit hit = {0};
  for (int i = 0; i < pieces && !hit.body; i++) {
    scene->view.origin = cc_add_scaled(from, way, (double)i / pieces);
    vec3s to = cc_narrow(cc_view_to_local(&scene->view, cc_scale(way, 1.0 / pieces)));
    cc_touch touch;
    float share = 0;
    cc_scene_see(scene, cc_is_this_body, body);
    if (cc_scene_sweep(scene, mover->size, mover->feet, to, CC_DEEPEST_TOUCH, &touch, &share)) {
      hit = cc_touch_hit(scene, &touch, 0);
    }
  }
  scene->view.origin = query->position;
  return hit;
}

/* Another character's way is not known, and a one-way body is passed through. */
static void note_if_touched(void *context, const cc_body *body) {
  const listing *list = context;
  const cc_contact_query *query = list->query;
  if (body->one_way && !query->stands) {
    return;
  }
  cc_hit hit = find_near(list->mover, body, (float)query->reach);
  if (query->from && !(hit.body && hit.distance <= CC_TOUCH) && !body->character && !body->one_way) {
    cc_hit met = find_on_way(list->mover, body, query);
    hit = met.body ? met : hit;
  }
  cc_contacts *contacts = list->contacts;
  if (hit.body && contacts->count++ < contacts->capacity) {
    contacts->hits[contacts->count - 1] = hit;
  }
}

bool cc_find_contacts(const cc_world *world, const cc_config *config, const cc_filter *filter,
                      const cc_contact_query *query, cc_contacts *contacts, cc_error *error) {
  cc_move move = {.position = query->position};
  if (!cc_check_move(config, &move, error) || !cc_check_range("reach", query->reach, 0, 1, error) ||
      (query->from && !cc_check_vector("from", *query->from, 2 * CC_MAX_COORDINATE, error))) {
    return false;
  }
  cc_mover mover;
  cc_result unused;
  cc_mover_init(&mover, world, config, filter, &move, &unused);
  if (cc_has_one_ways(&mover)) {
    cc_judge_one_ways(&mover, cc_vec(0, 0, 0));
    mover.scene.view.foot.walks = true;
  }
  double stepped = query->from && query->stepped ? cc_min(world->furthest_step, CC_MAX_TRAVEL) : 0;
  double girth = config->radius + query->reach + stepped;
  cc_vec3 up = cc_view_to_world(&mover.scene.view, cc_vec(0, 1, 0));
  cc_reach reach = {cc_add_scaled(query->position, up, config->height / 2),
                    cc_add_scaled(cc_vec(girth, girth, girth), cc_abs(up), config->height / 2 - config->radius),
                    query->from ? cc_sub(*query->from, query->position) : cc_vec(0, 0, 0)};
  contacts->count = 0;
  cc_world_visit_bodies(world, &reach, filter, note_if_touched, &(listing){&mover, query, contacts});
  return true;
}
