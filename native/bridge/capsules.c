/* Shows the world's characters in the simulation. */
#include "character_controller/pushing.h"
#include "character_controller/riding.h"
#include "internal.h"

#include <stdlib.h>
#include <string.h>

/* A link is told to pass through a capsule from this many metres away, and this many seconds of its travel. */
static const double NEAR_DISTANCE = 0.5, NEAR_TIME = 0.1;

static const cc_quat Z_TO_Y = {-0.70710678118654752, 0, 0, 0.70710678118654752};

static ccb_capsule *find_capsule(const cc_bridge *bridge, const char *id) {
  for (size_t i = 0; i < bridge->capsule_count; i++) {
    if (strcmp(bridge->capsules[i].id, id) == 0) {
      return &bridge->capsules[i];
    }
  }
  return NULL;
}

int cc_bridge_capsule(const cc_bridge *bridge, const char *character) {
  const ccb_capsule *capsule = find_capsule(bridge, character);
  return capsule && ccb_has_tag(bridge, capsule->body, bridge->capsule_tag) ? capsule->body : -1;
}

static void set_collision(const cc_bridge *bridge, const ccb_capsule *capsule, cc_link link, bool collides) {
  b3SharedMemoryCommandHandle command = b3CollisionFilterCommandInit(bridge->client);
  b3SetCollisionFilterPair(command, capsule->body, link.body, -1, link.link, collides);
  ccb_run(bridge, command, CMD_CLIENT_COMMAND_COMPLETED);
}

/* The simulation keeps a pair's rule after its bodies have gone, and would apply it to the next with their ids. */
static void hide(const cc_bridge *bridge, ccb_capsule *capsule) {
  for (size_t i = 0; bridge->client && i < capsule->passing_count; i++) {
    set_collision(bridge, capsule, capsule->passing[i], true);
  }
  if (ccb_has_tag(bridge, capsule->body, bridge->capsule_tag)) {
    ccb_run(bridge, b3InitRemoveBodyCommand(bridge->client, capsule->body), CMD_REMOVE_BODY_COMPLETED);
  }
  capsule->passing_count = 0;
  capsule->body = capsule->shape = -1;
}

void ccb_drop_capsule(cc_bridge *bridge, size_t index) {
  hide(bridge, &bridge->capsules[index]);
  free(bridge->capsules[index].passing);
  bridge->capsules[index] = bridge->capsules[--bridge->capsule_count];
}

static int shape_of_size(const cc_bridge *bridge, ccb_capsule *capsule, const cc_shape *wanted) {
  for (size_t i = 0; i < capsule->sizes_made && i < CCB_KEPT_SIZES; i++) {
    if (capsule->sizes[i].radius == wanted->radius && capsule->sizes[i].half_length == wanted->half_length) {
      return capsule->sizes[i].shape;
    }
  }
  b3SharedMemoryCommandHandle command = b3CreateCollisionShapeCommandInit(bridge->client);
  b3CreateCollisionShapeAddCapsule(command, wanted->radius, 2 * wanted->half_length);
  b3SharedMemoryStatusHandle status = ccb_run(bridge, command, CMD_CREATE_COLLISION_SHAPE_COMPLETED);
  if (!status) {
    return -1;
  }
  int shape = b3GetStatusCollisionShapeUniqueId(status);
  capsule->sizes[capsule->sizes_made++ % CCB_KEPT_SIZES] = (ccb_size){wanted->radius, wanted->half_length, shape};
  return shape;
}

/* The API cannot resize a shape, so another size takes another body. */
static bool fit(const cc_bridge *bridge, ccb_capsule *capsule, const cc_body *character, cc_error *error) {
  static const double ORIGIN[] = {0, 0, 0}, UNTURNED[] = {0, 0, 0, 1};
  int shape = shape_of_size(bridge, capsule, &character->shape);
  if (shape < 0) {
    return cc_fail(error, "the simulation refused a capsule for \"%s\"", capsule->id);
  }
  if (shape == capsule->shape) {
    return true;
  }
  hide(bridge, capsule);
  b3SharedMemoryCommandHandle command = b3CreateMultiBodyCommandInit(bridge->client);
  b3CreateMultiBodyBase(command, 0, shape, -1, ORIGIN, UNTURNED, ORIGIN, UNTURNED);
  b3SharedMemoryStatusHandle status = ccb_run(bridge, command, CMD_CREATE_MULTI_BODY_COMPLETED);
  if (!status) {
    return cc_fail(error, "the simulation refused a body for \"%s\"", capsule->id);
  }
  capsule->body = b3GetStatusBodyIndex(status);
  capsule->shape = shape;
  command = b3InitChangeDynamicsInfo(bridge->client);
  b3ChangeDynamicsInfoSetLateralFriction(command, capsule->body, -1, 0);
  ccb_run(bridge, command, CMD_CLIENT_COMMAND_COMPLETED);
  return ccb_tag(bridge, capsule->body, bridge->capsule_tag, error);
}

/* It moves with its support during the simulation's step, or it would stop the cargo beside it. */
static bool place(const cc_bridge *bridge, const ccb_capsule *capsule, const cc_body *character, cc_error *error) {
  const cc_body *support =
      character->support_key ? cc_store_find_key(&bridge->world->store, character->support_key) : NULL;
  cc_vec3 velocity = support ? cc_support_velocity(support, character->position) : cc_vec(0, 0, 0);
  cc_quat rotation = cc_quat_product(character->rotation, Z_TO_Y);
  b3SharedMemoryCommandHandle command = b3CreatePoseCommandInit(bridge->client, capsule->body);
  b3CreatePoseCommandSetBasePosition(command, character->position.x, character->position.y, character->position.z);
  b3CreatePoseCommandSetBaseOrientation(command, rotation.x, rotation.y, rotation.z, rotation.w);
  b3CreatePoseCommandSetBaseLinearVelocity(command, (double[]){velocity.x, velocity.y, velocity.z});
  return ccb_run(bridge, command, CMD_CLIENT_COMMAND_COMPLETED) ||
         cc_fail(error, "the simulation refused to move \"%s\"", capsule->id);
}

static bool is_near(const cc_body *character, const cc_body *body) {
  cc_bounds a = cc_body_bounds(character);
  cc_bounds b = cc_body_bounds(body);
  cc_vec3 gap = cc_highest(cc_sub(a.low, b.high), cc_sub(b.low, a.high));
  return cc_max(gap.x, cc_max(gap.y, gap.z)) < NEAR_DISTANCE + NEAR_TIME * cc_length(body->linear);
}

static bool must_pass(const cc_body *character, const cc_body *body, int link) {
  bool fixed = link < 0 && body->motion != CC_MOTION_DYNAMIC;
  bool meets = (character->group & body->mask) && (body->group & character->mask);
  /* The other simulation would push a body out of a proxy. */
  bool stops = meets && !character->proxy && cc_character_stops(character, body);
  return !fixed && !stops && is_near(character, body);
}

static bool contains(const cc_link *links, size_t count, cc_link link) {
  for (size_t i = 0; i < count; i++) {
    if (links[i].body == link.body && links[i].link == link.link) {
      return true;
    }
  }
  return false;
}

static bool list_passing(const cc_bridge *bridge, const cc_body *character, cc_link **links, size_t *count,
                         cc_error *error) {
  for (size_t m = 0; m < bridge->mirror_count; m++) {
    const ccb_mirror *mirror = &bridge->mirrors[m];
    for (size_t p = 0; p < mirror->part_count; p++) {
      const cc_body *body = ccb_part_body(bridge, &mirror->parts[p]);
      cc_link link = {mirror->body, mirror->parts[p].link};
      if (body && must_pass(character, body, link.link) && !contains(*links, *count, link)) {
        cc_link *grown = ccb_grow(*links, *count, sizeof link, error);
        if (!grown) {
          return false;
        }
        *links = grown;
        grown[(*count)++] = link;
      }
    }
  }
  return true;
}

/* A capsule has no mass, so it would stop anything: a lift under it, or a truck. */
static bool let_pass(const cc_bridge *bridge, ccb_capsule *capsule, const cc_body *character, cc_error *error) {
  cc_link *links = NULL;
  size_t count = 0;
  if (!list_passing(bridge, character, &links, &count, error)) {
    free(links);
    return false;
  }
  for (size_t i = 0; i < capsule->passing_count; i++) {
    if (!contains(links, count, capsule->passing[i])) {
      set_collision(bridge, capsule, capsule->passing[i], true);
    }
  }
  for (size_t i = 0; i < count; i++) {
    if (!contains(capsule->passing, capsule->passing_count, links[i])) {
      set_collision(bridge, capsule, links[i], false);
    }
  }
  free(capsule->passing);
  capsule->passing = links;
  capsule->passing_count = count;
  return true;
}

static ccb_capsule *add_capsule(cc_bridge *bridge, const cc_body *character, cc_error *error) {
  ccb_capsule *capsules = ccb_grow(bridge->capsules, bridge->capsule_count, sizeof *capsules, error);
  if (!capsules) {
    return NULL;
  }
  bridge->capsules = capsules;
  ccb_capsule *capsule = &capsules[bridge->capsule_count++];
  *capsule = (ccb_capsule){.body = -1, .shape = -1};
  memcpy(capsule->id, character->id, character->id_length + 1);
  return capsule;
}

bool ccb_show_characters(cc_bridge *bridge, cc_error *error) {
  for (size_t i = bridge->capsule_count; i > 0; i--) {
    const ccb_capsule *capsule = &bridge->capsules[i - 1];
    const cc_body *character = cc_world_find(bridge->world, capsule->id, strlen(capsule->id));
    if (!character || !character->character || !ccb_has_tag(bridge, capsule->body, bridge->capsule_tag)) {
      ccb_drop_capsule(bridge, i - 1);
    }
  }
  const cc_body_list *characters = &bridge->world->store.lists[CC_CHARACTERS];
  for (size_t i = 0; i < characters->count; i++) {
    const cc_body *character = characters->items[i];
    ccb_capsule *capsule = find_capsule(bridge, character->id);
    capsule = capsule ? capsule : add_capsule(bridge, character, error);
    if (!capsule || !fit(bridge, capsule, character, error) || !place(bridge, capsule, character, error) ||
        !let_pass(bridge, capsule, character, error)) {
      return false;
    }
  }
  return true;
}
