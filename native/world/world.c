/* Making a world, and adding and removing its bodies. */
#include "world/definition.h"
#include "world/disposer.h"
#include "world/error.h"
#include "world/inertia.h"
#include "world/journal.h"
#include "world/ledger.h"
#include "world/likeness.h"
#include "world/members.h"
#include "world/one_way.h"
#include "world/past.h"
#include "world/pose.h"
#include "world/recent.h"
#include "world/shared_shape.h"
#include "world/store.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_complete(const cc_engine *engine) {
  return engine && engine->destroy && engine->add && engine->remove && engine->set_state && engine->step &&
         engine->get_state && engine->visit_bodies && engine->visit_triangles;
}

cc_world *cc_world_new(const cc_engine *engine, cc_error *error) {
  cc_world *world = is_complete(engine) ? malloc(sizeof *world) : NULL;
  cc_disposer *disposer = world ? malloc(sizeof *disposer) : NULL;
  cc_ledger *ledger = disposer ? cc_ledger_new() : NULL;
  if (ledger) {
    cc_disposer_open(disposer);
    *world = (cc_world){.engine = *engine, .gravity = {0, -20, 0}, .disposer = disposer, .ledger = ledger};
    return world;
  }
  free(disposer);
  free(world);
  cc_fail(error, "%s",
          is_complete(engine) ? "out of memory for a world" : "engine: expected every function, got a NULL");
  if (engine && engine->destroy) {
    engine->destroy(engine->self);
  }
  return NULL;
}

static void unlink_observers(cc_world *world) {
  cc_world_show_present(world);
  while (world->journals) {
    cc_journal_close(world->journals);
  }
}

void cc_world_drop_holder(cc_world *world) {
  world->holder = (cc_holder){NULL, NULL};
  unlink_observers(world);
  for (cc_body *crowd = world->store.crowds, *next; crowd; crowd = next) {
    next = crowd->next_in_bucket;
    if (crowd->scripted) {
      cc_members_free(world, crowd);
    }
  }
  for (size_t i = cc_world_body_count(world); i > 0; i--) {
    cc_body *body = cc_world_body_at(world, i - 1);
    if (body->scripted) {
      cc_world_remove(world, body);
    }
  }
}

void cc_world_free(cc_world *world) {
  if (!world) {
    return;
  }
  if (world->holder.self) {
    world->holder.let_go(world);
  }
  unlink_observers(world);
  cc_disposer_close(world->disposer);
  cc_ledger_free(world->ledger);
  world->ledger = NULL;
  while (world->store.crowds) {
    cc_members_free(world, world->store.crowds);
  }
  for (size_t i = cc_world_body_count(world); i > 0; i--) {
    cc_world_remove(world, cc_world_body_at(world, i - 1));
  }
  CC_ASSERT(world->counts.moving == 0 && world->counts.sensors == 0 && world->store.lists[CC_CHARACTERS].count == 0);
  world->engine.destroy(world->engine.self);
  cc_store_free(&world->store);
  free(world->disposer);
  free(world);
}

cc_vec3 cc_world_gravity(const cc_world *world) {
  return world->gravity;
}

bool cc_world_set_gravity(cc_world *world, cc_vec3 gravity, cc_error *error) {
  if (!cc_check_present(world, error) || !cc_check_vector("gravity", gravity, CC_MAX_SPEED, error)) {
    return false;
  }
  world->gravity = gravity;
  cc_note_call(world, CC_CALL_SET_GRAVITY, NULL, (double[]){gravity.x, gravity.y, gravity.z}, 3);
  return true;
}

static bool check_id_is_free(const cc_world *world, const char *id, cc_error *error) {
  return !id || !cc_store_find(&world->store, id, strlen(id)) ||
         cc_fail(error, "id: duplicate id \"%s\": a body already has it", id);
}

static bool check_room(const cc_world *world, cc_error *error) {
  return cc_world_body_count(world) < CC_MAX_BODIES ||
         cc_fail(error, "the world is full: its limit is %d bodies", CC_MAX_BODIES);
}

/* Writes the next free id and returns its number. A body that does not roll back takes none that a restore has freed,
 * as another restore may need that back. */
static uint64_t make_up_id(const cc_world *world, bool rolls_back, char *id, size_t size) {
  uint64_t number = rolls_back ? world->last_made_up_id : world->ledger->highest_made_up_id;
  do {
    (void)snprintf(id, size, "#%llu", (unsigned long long)++number);
  } while (cc_store_find(&world->store, id, strlen(id)));
  return number;
}

void cc_world_count_made_up_ids(cc_world *world, uint64_t count) {
  uint64_t *highest = &world->ledger->highest_made_up_id;
  world->last_made_up_id = count;
  *highest = count > *highest ? count : *highest;
}

/* In a replay, a body that does not roll back counts as one more, so that those after it get the ids that they had. */
static void use_up_id(cc_world *world, bool rolls_back, uint64_t number) {
  uint64_t last = world->last_made_up_id;
  bool is_replay = last < world->ledger->highest_made_up_id;
  cc_world_count_made_up_ids(world, number);
  world->last_made_up_id = is_replay && !rolls_back ? last + 1 : number;
}

void cc_world_mark_replayed(cc_world *world, cc_body *body) {
  enum { MOST_DIGITS = 15 };
  size_t digits = body->id[0] == '#' ? strspn(body->id + 1, "0123456789") : 0;
  uint64_t number = digits <= MOST_DIGITS && digits + 1 == body->id_length ? strtoull(body->id + 1, NULL, 10) : 0;
  body->replayed = true;
  if (number > world->last_made_up_id) {
    cc_world_count_made_up_ids(world, number);
  }
}

uint32_t cc_hash_place(cc_vec3 position) {
  return (uint32_t)cc_hash_id((const char *)&position, sizeof position);
}

static void free_recipe(cc_world *world, const cc_recipe *recipe) {
  cc_disposer_release(world->disposer, recipe->shape);
  cc_traits_free(recipe->traits);
}

/* A body that is given its geometry gets a shape that no other shares. The caller frees the recipe if this fails. */
static bool take_recipe(cc_recipe *recipe, cc_shape *shape, const cc_body_def *def, cc_shared_shape *built,
                        cc_error *error) {
  *recipe = (cc_recipe){.shared = def->shared != NULL,
                        .made_up_id = !def->id,
                        .first_place = cc_hash_place(def->position),
                        .scale = def->shared ? def->scale : cc_vec(1, 1, 1),
                        .rotation = def->rotation,
                        .mass = def->mass,
                        .friction = def->friction,
                        .rolling_friction = def->rolling_friction,
                        .linear_damping = def->linear_damping,
                        .angular_damping = def->angular_damping};
  if (!cc_traits_copy(&recipe->traits, cc_traits_of(def), error)) {
    return false;
  }
  if (built) {
    recipe->shape = cc_shape_retain(built);
  } else {
    cc_body_def geometry = cc_def_geometry(def);
    recipe->shape = cc_shape_new(&geometry, error);
  }
  return recipe->shape && cc_shape_wait(recipe->shape, error) &&
         cc_geometry_scaled(cc_shape_geometry(recipe->shape), recipe->scale, shape, error);
}

static const cc_burden NO_BURDEN = {0};

/* What follows a character's body in its block. */
typedef struct character_parts {
  cc_burden burden;
  cc_vicinity vicinity;
} character_parts;

static cc_body *new_body(const cc_body_def *def, const char *id, const cc_recipe *recipe, const cc_shape *shape) {
  const cc_body_state state = {.position = def->position, .rotation = cc_quat_unit(def->rotation)};
  size_t length = strlen(id);
  size_t journeys = cc_is_stepped(def->motion, def->character);
  size_t extra = def->character ? sizeof(character_parts) : journeys * sizeof(cc_journey);
  cc_body *body = malloc(sizeof *body + extra + length + 1);
  if (body) {
    *body = (cc_body){.group = def->group,
                      .mask = def->mask,
                      .sensor = def->sensor,
                      .one_way = def->one_way,
                      .enabled = def->enabled,
                      .key = cc_hash_id(id, length),
                      .shape = *shape,
                      .motion = def->motion,
                      .character = def->character,
                      .rollback = cc_def_rolls_back(def),
                      .mass = def->character ? 0 : def->mass,
                      .recipe = *recipe,
                      .id_length = length};
    character_parts *parts = def->character ? memset(body->journey, 0, extra) : NULL;
    body->burden = parts ? &parts->burden : &NO_BURDEN;
    body->vicinity = parts ? &parts->vicinity : NULL;
    body->id = memcpy((char *)body->journey + extra, id, length + 1);
    if (journeys) {
      *body->journey = (cc_journey){state, state, cc_shape_inertia(shape)};
    }
    cc_body_set_state(body, &state);
  }
  return body;
}

void *cc_world_tell_engine(cc_world *world, const cc_body *body) {
  const cc_recipe *recipe = &body->recipe;
  bool simulated = cc_is_simulated(body);
  cc_engine_body fixed = {.body = body,
                          .shape = &body->shape,
                          .motion =
                              body->motion == CC_MOTION_DYNAMIC && !simulated ? CC_MOTION_KINEMATIC : body->motion,
                          .sensor = body->sensor || body->character || !body->enabled,
                          .group = body->enabled ? body->group : 0,
                          .mask = body->enabled ? body->mask : 0,
                          .mass = recipe->mass,
                          .friction = recipe->friction,
                          .rolling_friction = recipe->rolling_friction,
                          .linear_damping = recipe->linear_damping,
                          .angular_damping = recipe->angular_damping,
                          .inertia = simulated ? &body->journey->inertia : NULL};
  cc_body_state state = cc_body_get_state(body);
  cc_bounds bounds = cc_body_bounds(body);
  return world->engine.add(world->engine.self, &fixed, &state, &bounds);
}

static bool enter_engine(cc_world *world, cc_body *body) {
  body->handle = cc_world_tell_engine(world, body);
  if (body->handle && body->one_way && body->shape.kind == CC_SHAPE_MESH && !cc_find_outward(world, body)) {
    world->engine.remove(world->engine.self, body->handle);
    return false;
  }
  return body->handle != NULL;
}

static void update_counts(cc_world *world, const cc_body *body, size_t change) {
  cc_census *counts = &world->counts;
  if (!body->character) {
    counts->moving += body->motion != CC_MOTION_STATIC ? change : 0;
    counts->dynamic += body->motion == CC_MOTION_DYNAMIC ? change : 0;
    counts->sensors += body->sensor ? change : 0;
    counts->one_way += body->one_way ? change : 0;
    world->simulated_count += cc_is_simulated(body) ? change : 0;
    world->counts.revision++;
    cc_world_note_alteration(world, body);
  } else {
    cc_world_note_character(world, body);
  }
}

static void assert_counts_match(const cc_world *world) {
  CC_ASSERT(world->counts.moving == world->store.lists[CC_MOVING_BODIES].count);
  CC_ASSERT(world->simulated_count <= world->counts.dynamic && world->counts.dynamic <= world->counts.moving);
  CC_ASSERT(world->counts.sensors <= cc_world_body_count(world));
}

cc_census cc_world_census(const cc_world *world) {
  return world->counts;
}

cc_body *cc_world_add(cc_world *world, const cc_body_def *def, cc_error *error) {
  return cc_world_add_built(world, def, def->shared, error);
}

cc_body *cc_world_add_built(cc_world *world, const cc_body_def *def, cc_shared_shape *built, cc_error *error) {
  if (!(def->character || cc_check_present(world, error)) || !check_room(world, error) || !cc_check_def(def, error) ||
      !check_id_is_free(world, def->id, error)) {
    return NULL;
  }
  cc_recipe recipe;
  cc_shape shape;
  if (!take_recipe(&recipe, &shape, def, built, error)) {
    free_recipe(world, &recipe);
    return NULL;
  }
  recipe.added_in_play = world->counts.steps > 0;
  char made_up[24];
  uint64_t id_number = def->id ? 0 : make_up_id(world, cc_def_rolls_back(def), made_up, sizeof made_up);
  cc_body *body = new_body(def, def->id ? def->id : made_up, &recipe, &shape);
  if (!body || !cc_store_reserve(&world->store) || !enter_engine(world, body)) {
    free_recipe(world, &recipe);
    free(body);
    cc_fail(error, "out of memory for a body");
    return NULL;
  }
  cc_world_put_back(world, body);
  body->serial = body->placement = ++world->last_placement;
  if (!def->id) {
    use_up_id(world, body->rollback, id_number);
  }
  return body;
}

void cc_world_put_back(cc_world *world, cc_body *body) {
  cc_store_insert(&world->store, body);
  update_counts(world, body, 1);
  cc_world_note_change(world, body);
  world->may_have_belts |= cc_body_has_belt(body);
  assert_counts_match(world);
  cc_note_call(world, CC_CALL_ADD, body, NULL, 0);
}

void cc_world_set_aside(cc_world *world, cc_body *body) {
  cc_store_erase(&world->store, body);
  world->news.characters_removed += body->character;
  update_counts(world, body, (size_t)-1);
  cc_world_forget_changes(world, body);
  assert_counts_match(world);
  cc_note_call(world, CC_CALL_REMOVE, body, NULL, 0);
}

void cc_world_discard(cc_world *world, cc_body *body) {
  world->engine.remove(world->engine.self, body->handle);
  if (world->ledger) {
    cc_world_keep_shape(world, body);
  }
  free_recipe(world, &body->recipe);
  free(body->ignored_keys);
  free(body->outward);
  free(body);
}

void cc_world_remove(cc_world *world, cc_body *body) {
  if (body && !cc_is_likeness(body) && !body->members && body->index == 0) {
    cc_world_set_aside(world, body);
    cc_world_discard(world, body);
  }
}

cc_body *cc_world_find(const cc_world *world, const char *id, size_t length) {
  cc_body *body = cc_store_find(&world->store, id, length);
  return world->past ? cc_world_shown(world, body ? body->key : cc_hash_id(id, length), body) : body;
}

size_t cc_world_body_count(const cc_world *world) {
  return world->store.lists[CC_ALL_BODIES].count;
}

cc_body *cc_world_body_at(const cc_world *world, size_t index) {
  return index < cc_world_body_count(world) ? world->store.lists[CC_ALL_BODIES].items[index] : NULL;
}

size_t cc_world_changeable_count(const cc_world *world) {
  return world->store.lists[CC_MOVING_BODIES].count + world->store.lists[CC_STATIC_ROLLBACK_BODIES].count;
}

cc_body *cc_world_changeable_at(const cc_world *world, size_t index) {
  CC_ASSERT(index < cc_world_changeable_count(world));
  const cc_body_list *moving = &world->store.lists[CC_MOVING_BODIES];
  return index < moving->count ? moving->items[index]
                               : world->store.lists[CC_STATIC_ROLLBACK_BODIES].items[index - moving->count];
}
