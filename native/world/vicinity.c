#include "world/vicinity.h"

#include "world/pose.h"
#include "world/recent.h"
#include "world/sensor_contact.h"

#include <float.h>

/* m by which a box is larger than was asked. Smaller: a runner searches more often. Larger: more changes are in it. */
static const double SLACK = 1;

/* m within which a body that stands still may act on a character. It is more than the reach of a blow. */
static const double MARGIN = 0.05;

/* What a zone holds. `UNKNOWN` is news after which only a search can tell. */
enum { SENSOR = 1, SOLID = 2, LOOSE = 4, UNKNOWN = 8, ALTERATION = 16 };

/* Boxes. */

static inline bool meet(const cc_bounds *a, const cc_bounds *b) {
  return a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.z <= b->high.z && b->low.z <= a->high.z &&
         a->low.y <= b->high.y && b->low.y <= a->high.y;
}

static inline bool holds(const cc_bounds *outer, const cc_bounds *inner) {
  return cc_is_ordered(outer->low, inner->low) && cc_is_ordered(inner->high, outer->high);
}

/* The last place of a full list takes all the rest. */
static void append(cc_zone *list, int *count, int capacity, cc_zone zone) {
  if (*count < capacity) {
    list[(*count)++] = zone;
    return;
  }
  cc_zone *last = &list[capacity - 1];
  *last = (cc_zone){cc_bounds_around(last->bounds, zone.bounds), last->kinds | zone.kinds | UNKNOWN};
}

static void add_zone(cc_zones *zones, cc_bounds bounds, unsigned kinds) {
  append(zones->items, &zones->count, CC_MOST_ZONES, (cc_zone){bounds, kinds});
}

static inline unsigned kinds_in(const cc_zones *zones, const cc_bounds *bounds) {
  unsigned kinds = 0;
  for (int i = 0; i < zones->count; i++) {
    kinds |= meet(&zones->items[i].bounds, bounds) ? zones->items[i].kinds : 0;
  }
  return kinds;
}

/* Bodies. */

/* No point of the body went further than this in the last step. */
static double step_of(const cc_body *body) {
  if (!cc_is_stepped(body->motion, body->character)) {
    return 0;
  }
  const cc_body_state *start = &body->journey->start;
  double turn = cc_quat_equal(start->rotation, body->rotation)
                    ? 0
                    : cc_length(cc_quat_turn_between(start->rotation, body->rotation)) * CC_RADIANS_PER_DEGREE;
  return cc_length(cc_sub(body->position, start->position)) + (turn > 0 ? turn * cc_body_arm(body) : 0);
}

static unsigned kinds_of(const cc_body *body) {
  return body->sensor ? SENSOR : body->motion == CC_MOTION_DYNAMIC ? SOLID | LOOSE : SOLID;
}

/* All that the body covered in its last step. */
static cc_bounds swept_bounds(const cc_body *body) {
  return cc_bounds_padded(cc_body_bounds(body), step_of(body));
}

static cc_vec3 feet_of(const cc_body *character) {
  return cc_add_scaled(character->position, character->basis.y, -character->shape.high.y);
}

/* The box around a capsule. */
static inline cc_bounds bounds_of(const cc_body *character, double margin) {
  double girth = character->shape.radius + margin;
  cc_vec3 half = cc_add_scaled(cc_vec(girth, girth, girth), cc_abs(character->basis.y), character->shape.half_length);
  return (cc_bounds){cc_sub(character->position, half), cc_add(character->position, half)};
}

/* The cube around it, in which the resolver looks for bodies that push. */
static inline cc_bounds cube_of(const cc_body *character) {
  return cc_bounds_padded((cc_bounds){character->position, character->position}, character->shape.high.y + MARGIN);
}

/* Visits at least the bodies that a character can meet, and that were in a box during the last step. */
static void visit_box(const cc_world *world, const cc_body *character, cc_bounds box, cc_body_visitor *visit,
                      void *context) {
  const cc_filter filter = {.group = character->group, .mask = character->mask, .sensors = true};
  box = cc_bounds_padded(box, cc_min(world->furthest_step, CC_MAX_COORDINATE));
  cc_reach reach = {cc_scale(cc_add(box.low, box.high), 0.5), cc_scale(cc_sub(box.high, box.low), 0.5), {0, 0, 0}};
  cc_world_visit_bodies(world, &reach, &filter, visit, context);
}

/* News. */

static void add_news(cc_news *news, cc_bounds bounds, unsigned kinds) {
  if (meet(&bounds, &news->span)) {
    append(news->untold, &news->untold_count, CC_MOST_NEWS, (cc_zone){bounds, kinds});
  }
}

void cc_world_note_alteration(cc_world *world, const cc_body *body) {
  CC_ASSERT(!body->character);
  add_news(&world->news, swept_bounds(body), ALTERATION | UNKNOWN);
}

void cc_world_note_character(cc_world *world, const cc_body *character) {
  static const cc_bounds EVERYWHERE = {{-DBL_MAX, -DBL_MAX, -DBL_MAX}, {DBL_MAX, DBL_MAX, DBL_MAX}};
  cc_vicinity *vicinity = character->vicinity;
  cc_bounds *place = &world->news.trail[world->news.character_changes++ % CC_TRAIL_LENGTH];
  if (!vicinity) {
    *place = EVERYWHERE;
    return;
  }
  const cc_bounds cube = cube_of(character);
  *place = cc_bounds_around(vicinity->covered, cube);
  vicinity->covered = cube;
  vicinity->change = world->news.character_changes;
}

/* A body that begins to move leaves its resting zone behind, which only a search can take out. */
static void tell(cc_vicinity *vicinity, const cc_zone *zone, uint64_t revision) {
  vicinity->updates++;
  vicinity->altered_at = zone->kinds & ALTERATION ? revision : vicinity->altered_at;
  if (zone->kinds & UNKNOWN || zone->kinds & kinds_in(&vicinity->resting, &zone->bounds)) {
    vicinity->is_known = false;
  } else {
    add_zone(&vicinity->moving, zone->bounds, zone->kinds);
  }
}

static void tell_news(cc_world *world) {
  cc_news *news = &world->news;
  cc_recent_walk walk = cc_changed_since(world, news->mark);
  for (const cc_body *body = cc_next_changed(&walk); body; body = cc_next_changed(&walk)) {
    double step = step_of(body);
    add_news(news, cc_bounds_padded(cc_body_bounds(body), step), step > 0 ? kinds_of(body) : UNKNOWN);
  }
  cc_bounds span = cc_no_bounds();
  const cc_body_list *characters = &world->store.lists[CC_CHARACTERS];
  for (size_t i = 0; i < characters->count; i++) {
    cc_vicinity *vicinity = characters->items[i]->vicinity;
    if (news->steps != world->counts.steps && vicinity->moving.count > 0) {
      vicinity->moving.count = 0; /* Each is in the news again, if only for having stopped. */
      vicinity->updates++;
    }
    const cc_bounds box = vicinity->box;
    span = box.low.x < box.high.x ? cc_bounds_around(span, box) : span; /* A proxy never gets one. */
    for (const cc_zone *zone = news->untold, *end = zone + news->untold_count; zone < end; zone++) {
      if (meet(&zone->bounds, &box)) {
        tell(vicinity, zone, world->counts.revision);
      }
    }
  }
  news->span = span;
  news->mark = world->changes;
  news->steps = world->counts.steps;
  news->untold_count = 0;
}

/* Vicinities. */

static void list_body(void *context, const cc_body *body) {
  cc_vicinity *vicinity = context;
  if (!body->sensor && !cc_is_stepped(body->motion, body->character)) {
    return;
  }
  double step = step_of(body);
  cc_bounds bounds = cc_bounds_padded(cc_body_bounds(body), step);
  if (meet(&bounds, &vicinity->box)) {
    add_zone(step > 0 ? &vicinity->moving : &vicinity->resting, bounds, kinds_of(body));
  }
}

static void search(const cc_world *world, const cc_body *character, cc_bounds box, cc_vicinity *vicinity) {
  vicinity->box = box;
  vicinity->resting.count = vicinity->moving.count = 0;
  visit_box(world, character, box, list_body, vicinity);
}

/* The past has no news, and the body of a character that is predicted is not where its copy is. */
static bool is_followed(const cc_world *world, const cc_body *character) {
  return !world->past && character->vicinity && !character->pinned;
}

static void renew(cc_world *world, const cc_body *character, const cc_bounds *wanted) {
  cc_vicinity *vicinity = character->vicinity;
  const cc_bounds own = bounds_of(character, MARGIN);
  if (!holds(&vicinity->box, &own)) {
    vicinity->altered_at = world->counts.revision; /* It has not been told of the alterations outside its box. */
  }
  search(world, character, cc_bounds_padded(cc_bounds_around(*wanted, cube_of(character)), SLACK), vicinity);
  world->news.span = cc_bounds_around(world->news.span, vicinity->box);
  vicinity->is_known = true;
  vicinity->updates++;
}

/* Whether the character's vicinity can answer for `wanted` with no search. It takes in the news. */
static inline bool is_ready(cc_world *world, const cc_body *character, const cc_bounds *wanted) {
  CC_ASSERT(is_followed(world, character));
  if (world->news.mark != world->changes || world->news.untold_count > 0) {
    tell_news(world);
  }
  return character->vicinity->is_known && holds(&character->vicinity->box, wanted);
}

/* The character's vicinity, up to date and large enough for `wanted`. */
static inline const cc_vicinity *vicinity_for(cc_world *world, const cc_body *character, const cc_bounds *wanted) {
  if (!is_ready(world, character, wanted)) {
    renew(world, character, wanted);
  }
  return character->vicinity;
}

/* The kinds of solids that are in reach of the character. */
static unsigned solids_near(cc_world *world, const cc_body *character) {
  const cc_bounds cube = cube_of(character);
  cc_vicinity once;
  const cc_vicinity *vicinity = &once;
  if (is_followed(world, character)) {
    vicinity = vicinity_for(world, character, &cube);
  } else {
    search(world, character, cube, &once);
  }
  if (vicinity->resting.count + vicinity->moving.count == 0) {
    return 0;
  }
  const cc_bounds own = bounds_of(character, MARGIN);
  return kinds_in(&vicinity->resting, &own) | kinds_in(&vicinity->moving, &cube);
}

bool cc_is_near_moving_body(cc_world *world, const cc_body *character) {
  return solids_near(world, character) & SOLID;
}

bool cc_is_near_loose_body(cc_world *world, const cc_body *character) {
  return solids_near(world, character) & LOOSE;
}

bool cc_is_near_alteration(cc_world *world, const cc_body *character, uint64_t revision) {
  const cc_bounds cube = cube_of(character);
  return !is_followed(world, character) || vicinity_for(world, character, &cube)->altered_at > revision;
}

void cc_begin_way(const cc_body *character, double steps) {
  character->vicinity->way_from = feet_of(character);
  character->vicinity->way_steps = steps;
}

static inline cc_bounds way_of(const cc_world *world, const cc_body *character, bool is_carried) {
  /* A zone allows for one step of its sensor. */
  double steps = character->vicinity->way_steps;
  double drift = steps > 1 || is_carried ? cc_way_drift(world, steps, is_carried) : 0;
  cc_vec3 back = cc_sub(character->vicinity->way_from, feet_of(character));
  cc_bounds way = bounds_of(character, MARGIN + drift);
  return cc_bounds_around(way, (cc_bounds){cc_add(way.low, back), cc_add(way.high, back)});
}

static inline bool has_sensor(const cc_vicinity *vicinity, const cc_bounds *bounds) {
  return (kinds_in(&vicinity->resting, bounds) | kinds_in(&vicinity->moving, bounds)) & SENSOR;
}

bool cc_is_near_sensor(cc_world *world, const cc_body *character, bool is_carried) {
  if (!is_followed(world, character)) {
    return true;
  }
  const cc_bounds way = way_of(world, character, is_carried);
  return has_sensor(vicinity_for(world, character, &way), &way);
}

bool cc_may_be_near_sensor(cc_world *world, const cc_body *character, bool is_carried) {
  if (!is_followed(world, character)) {
    return true;
  }
  const cc_bounds way = way_of(world, character, is_carried);
  return !is_ready(world, character, &way) || has_sensor(character->vicinity, &way);
}

/* Stamps. A body that comes or changes is newer than the last sighting. If none is, one that has gone shows in the
 * count. */

typedef struct lookout {
  const cc_sighting *last;
  cc_bounds bounds;
  size_t bodies;
  bool sees_change;
} lookout;

static bool is_newer(const cc_body *body, const cc_sighting *last) {
  if (!body->character) {
    return body->recency.change > last->changes;
  }
  return !body->vicinity || body->vicinity->change > last->character_changes; /* A crowd's member keeps no count. */
}

static void sight_body(void *context, const cc_body *body) {
  lookout *look = context;
  const cc_bounds bounds = swept_bounds(body);
  if (meet(&bounds, &look->bounds)) {
    look->bodies++;
    look->sees_change |= is_newer(body, look->last);
  }
}

/* Whether a character may have changed in these bounds after the change with this number. */
static bool is_on_trail(const cc_news *news, uint64_t since, const cc_bounds *bounds) {
  if (news->character_changes - since > CC_TRAIL_LENGTH) {
    return true;
  }
  for (uint64_t change = since; change < news->character_changes; change++) {
    if (meet(&news->trail[change % CC_TRAIL_LENGTH], bounds)) {
      return true;
    }
  }
  return false;
}

uint64_t cc_vicinity_stamp(cc_world *world, const cc_body *character, double reach) {
  if (!character || !is_followed(world, character)) {
    return ++world->news.stamps;
  }
  cc_sighting *last = &character->vicinity->sighting;
  lookout look = {.last = last, .bounds = bounds_of(character, reach)};
  uint64_t updates = vicinity_for(world, character, &look.bounds)->updates;
  look.sees_change = is_newer(character, last) || !cc_is_zero(cc_sub(world->gravity, last->gravity));
  if (!look.sees_change && updates == last->updates && !world->store.crowds &&
      !is_on_trail(&world->news, last->character_changes, &look.bounds)) {
    last->character_changes = world->news.character_changes;
    return last->stamp;
  }
  visit_box(world, character, look.bounds, sight_body, &look);
  *last = (cc_sighting){.stamp = look.sees_change || look.bodies != last->bodies ? ++world->news.stamps : last->stamp,
                        .updates = updates,
                        .changes = world->changes,
                        .character_changes = world->news.character_changes,
                        .bodies = look.bodies,
                        .gravity = world->gravity};
  return last->stamp;
}
