/* Changing a body in place. */
#include "world/error.h"
#include "world/journal.h"
#include "world/past.h"
#include "world/recent.h"

static bool check_changeable(const cc_world *world, const cc_body *body, cc_error *error) {
  return cc_check_present(world, error) &&
         (!body->character || cc_fail(error, "id: \"%s\" is a character, which its tuning changes", body->id));
}

/* Exchanges the body's surface or volume for the one in `given`. */
static bool set_trait(cc_world *world, cc_body *body, cc_traits given, bool is_volume, cc_error *error) {
  cc_traits *own = &body->recipe.traits;
  cc_traits copy;
  if (!check_changeable(world, body, error) || !cc_traits_copy(&copy, given, error)) {
    return false;
  }
  if (is_volume) {
    cc_traits_free((cc_traits){.volume = own->volume});
    own->volume = copy.volume;
  } else {
    cc_traits_free((cc_traits){.surface = own->surface});
    own->surface = copy.surface;
    world->may_have_belts |= cc_body_has_belt(body);
  }
  world->counts.revision++;
  cc_world_note_alteration(world, body);
  cc_world_note_change(world, body);
  cc_note_call(world, is_volume ? CC_CALL_SET_VOLUME : CC_CALL_SET_SURFACE, body, NULL, 0);
  return true;
}

bool cc_world_set_surface(cc_world *world, cc_body *body, const cc_surface *surface, cc_error *error) {
  return set_trait(world, body, (cc_traits){.surface = surface}, false, error);
}

bool cc_world_set_volume(cc_world *world, cc_body *body, const cc_volume *volume, cc_error *error) {
  return cc_check_volume_owner(volume, body->sensor, error) &&
         set_trait(world, body, (cc_traits){.volume = volume}, true, error);
}

/* Who meets a body. */
typedef struct presence {
  uint32_t group, mask;
  bool enabled;
} presence;

static presence exchange_presence(cc_body *body, presence next) {
  presence last = {body->group, body->mask, body->enabled};
  body->group = next.group;
  body->mask = next.mask;
  body->enabled = next.enabled;
  return last;
}

/* An engine cannot change these, so it gets the body anew. */
static bool set_presence(cc_world *world, cc_body *body, presence next, cc_error *error) {
  if (!check_changeable(world, body, error)) {
    return false;
  }
  size_t others_simulated = world->simulated_count - cc_is_simulated(body);
  presence last = exchange_presence(body, next);
  if (last.group == next.group && last.mask == next.mask && last.enabled == next.enabled) {
    return true;
  }
  void *handle = cc_world_tell_engine(world, body);
  if (!handle) {
    exchange_presence(body, last);
    return cc_fail(error, "out of memory while changing \"%s\"", body->id);
  }
  world->engine.remove(world->engine.self, body->handle);
  body->handle = handle;
  body->placement = last.enabled == next.enabled ? body->placement : ++world->last_placement;
  world->simulated_count = others_simulated + cc_is_simulated(body);
  world->counts.revision++;
  cc_world_note_alteration(world, body);
  cc_world_note_change(world, body);
  return true;
}

bool cc_world_set_filter(cc_world *world, cc_body *body, uint32_t group, uint32_t mask, cc_error *error) {
  bool done = set_presence(world, body, (presence){group, mask, body->enabled}, error);
  if (done) {
    cc_note_call(world, CC_CALL_SET_FILTER, body, (double[]){group, mask}, 2);
  }
  return done;
}

bool cc_world_set_enabled(cc_world *world, cc_body *body, bool enabled, cc_error *error) {
  bool done = set_presence(world, body, (presence){body->group, body->mask, enabled}, error);
  if (done) {
    cc_note_call(world, CC_CALL_SET_ENABLED, body, &(double){enabled}, 1);
  }
  return done;
}
