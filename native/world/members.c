#include "world/members.h"

#include "geometry/round.h"
#include "world/error.h"
#include "world/gather.h"
#include "world/lineup.h"
#include "world/pose.h"
#include "world/store.h"

#include <stdlib.h>
#include <string.h>

/* m. A member that went further in one tick is not shown on its way. Smaller: a fast one jumps from tick to tick.
 * Larger: a query between two ticks tests more members. */
static const double LONGEST_GLIDE = 2;

/* m. How far a member may have gone from a point at which it was met, and still be found by it. */
static const double NEAR = 1;

/* A crowd at one time, which the musters that hold it share. */
typedef struct record {
  size_t holders;
  uint64_t serial; /* Of the crowd's body. */
  cc_uniform uniform;
  cc_lineup lineup;
} record;

/* An array, which C does not allow of a struct that ends as a body does. */
typedef struct body_array {
  char *bytes;
  size_t capacity;
} body_array;

typedef struct cc_members {
  cc_uniform uniform;
  cc_lineup lineup;
  body_array present;
  size_t dressed;  /* How many of those have the uniform. */
  body_array past; /* Each is written when a query of the past comes to it. */
  record *latest;  /* NULL once the crowd has changed. */
} cc_members;

struct cc_muster {
  size_t count;
  record *records[];
};

static cc_body *body_at(const body_array *array, size_t index) {
  CC_ASSERT(index < array->capacity);
  return (cc_body *)(array->bytes + index * sizeof(cc_body));
}

static bool reserve_bodies(body_array *array, size_t capacity) {
  char *bytes = capacity > array->capacity ? realloc(array->bytes, capacity * sizeof(cc_body)) : NULL;
  if (bytes) {
    *array = (body_array){bytes, capacity};
  }
  return capacity <= array->capacity;
}

static void release(record *kept) {
  if (kept && --kept->holders == 0) {
    cc_lineup_free(&kept->lineup);
    free(kept);
  }
}

static cc_members *to_change(cc_body *crowd) {
  cc_members *members = crowd->members;
  release(members->latest);
  members->latest = NULL;
  return members;
}

/* The engine keeps the group and the mask that a body was added with, and with none it leaves this one alone. */
cc_body *cc_members_new(cc_world *world, const char *id, cc_error *error) {
  cc_body_def def = cc_body_defaults(CC_SHAPE_CAPSULE);
  def.id = id;
  def.group = def.mask = 0;
  def.motion = CC_MOTION_KINEMATIC;
  def.character = true;
  def.radius = CC_MIN_CAPSULE_RADIUS;
  def.height = 2 * def.radius;
  cc_members *members = calloc(1, sizeof *members);
  if (!members || !cc_lineup_reserve(&members->lineup, 0)) {
    free(members);
    cc_fail(error, "out of memory for a crowd");
    return NULL;
  }
  cc_body *crowd = cc_world_add(world, &def, error);
  if (!crowd) {
    cc_lineup_free(&members->lineup);
    free(members);
    return NULL;
  }
  cc_store_erase(&world->store, crowd);
  members->uniform = (cc_uniform){def.radius, def.height, {0, 1, 0}, 0, 0};
  crowd->members = members;
  crowd->vicinity = NULL;
  crowd->next_in_bucket = world->store.crowds;
  world->store.crowds = crowd;
  return crowd;
}

void cc_members_free(cc_world *world, cc_body *crowd) {
  cc_body **link = &world->store.crowds;
  while (*link != crowd) {
    link = &(*link)->next_in_bucket;
  }
  *link = crowd->next_in_bucket;
  cc_world_note_character(world, crowd);
  cc_members *members = to_change(crowd);
  cc_lineup_free(&members->lineup);
  free(members->present.bytes);
  free(members->past.bytes);
  free(members);
  cc_world_discard(world, crowd);
}

size_t cc_members_count(const cc_body *crowd) {
  return crowd->members->lineup.count;
}

bool cc_members_reserve(cc_body *crowd, size_t count, cc_error *error) {
  cc_members *members = crowd->members;
  return (cc_lineup_reserve(&members->lineup, count) && reserve_bodies(&members->present, members->lineup.capacity)) ||
         cc_fail(error, "out of memory for the members of \"%s\"", crowd->id);
}

/* Keys follow the indices, so that of two members that tie the first wins. */
static void dress(cc_body *member, const cc_body *crowd, const cc_uniform *uniform, size_t index) {
  *member = *crowd;
  member->members = NULL;
  member->index = (uint32_t)index + 1;
  member->key += member->index;
  member->group = uniform->group;
  member->mask = uniform->mask;
  cc_size_capsule(&member->shape, uniform->radius, uniform->height);
  cc_body_set_state(member, &(cc_body_state){.rotation = cc_quat_from_up(uniform->up)});
}

static void stand(cc_body *member, cc_spot spot) {
  member->position = spot.centre;
  member->support_key = spot.support_key;
}

static void read_member(cc_body *crowd, size_t index, cc_member_reader *read, const void *context) {
  cc_members *members = crowd->members;
  cc_spot *spot = &members->lineup.spots[index];
  cc_body *member = body_at(&members->present, index);
  CC_ASSERT(index <= members->dressed);
  if (index == members->dressed) {
    dress(member, crowd, &members->uniform, members->dressed++);
  }
  cc_vec3 feet = read(context, index, &spot->support_key);
  spot->centre = cc_add_scaled(feet, members->uniform.up, members->uniform.height / 2);
  stand(member, *spot);
}

static bool is_same_uniform(const cc_uniform *a, const cc_uniform *b) {
  return a->radius == b->radius && a->height == b->height && cc_is_zero(cc_sub(a->up, b->up)) && a->group == b->group &&
         a->mask == b->mask;
}

void cc_members_place(cc_body *crowd, const cc_uniform *uniform, size_t count, cc_member_reader *read,
                      const void *context) {
  cc_members *members = to_change(crowd);
  if (!is_same_uniform(uniform, &members->uniform)) {
    members->uniform = *uniform;
    members->dressed = 0;
    crowd->group = uniform->group;
    crowd->mask = uniform->mask;
  }
  members->lineup.count = count;
  for (size_t i = 0; i < count; i++) {
    read_member(crowd, i, read, context);
  }
  cc_lineup_sort(&members->lineup);
}

void cc_members_put(cc_body *crowd, size_t index, cc_member_reader *read, const void *context) {
  cc_lineup *lineup = &to_change(crowd)->lineup;
  CC_ASSERT(index <= lineup->count);
  lineup->count += index == lineup->count;
  read_member(crowd, index, read, context);
  cc_lineup_note(lineup, index);
}

void cc_members_cut(cc_body *crowd, size_t count) {
  CC_ASSERT(count <= cc_members_count(crowd));
  to_change(crowd)->lineup.count = count;
}

/* The past. */

static record *hold_latest(const cc_body *crowd) {
  cc_members *members = crowd->members;
  if (!members->latest) {
    record *made = malloc(sizeof *made);
    if (!made || !reserve_bodies(&members->past, members->lineup.capacity) ||
        !cc_lineup_copy(&made->lineup, &members->lineup)) {
      free(made);
      return NULL;
    }
    made->holders = 1;
    made->serial = crowd->serial;
    made->uniform = members->uniform;
    members->latest = made;
  }
  members->latest->holders++;
  return members->latest;
}

bool cc_muster_take(cc_muster **muster, const cc_world *world) {
  size_t count = 0;
  for (const cc_body *crowd = world->store.crowds; crowd; crowd = crowd->next_in_bucket) {
    count++;
  }
  cc_muster *taken = *muster = count > 0 ? calloc(1, sizeof *taken + count * sizeof(record *)) : NULL;
  bool whole = taken || count == 0;
  for (const cc_body *crowd = world->store.crowds; crowd && whole; crowd = crowd->next_in_bucket) {
    taken->records[taken->count] = hold_latest(crowd);
    whole = taken->records[taken->count] != NULL;
    taken->count += whole;
  }
  return whole;
}

void cc_muster_free(cc_muster *muster) {
  for (size_t i = 0; muster && i < muster->count; i++) {
    release(muster->records[i]);
  }
  free(muster);
}

static const record *record_of(const cc_muster *muster, const cc_body *crowd) {
  for (size_t i = 0; muster && i < muster->count; i++) {
    if (muster->records[i]->serial == crowd->serial) {
      return muster->records[i];
    }
  }
  return NULL;
}

/* Visiting. */

typedef struct crowd_visit {
  const cc_body *crowd;
  const record *last, *before; /* NULL in the present, and unless it lies between two ticks. */
  double back;
  cc_body_visitor *visit;
  void *context;
} crowd_visit;

static cc_spot spot_then(const crowd_visit *v, uint32_t index) {
  const cc_lineup *last = &v->last->lineup;
  const cc_lineup *before = v->before ? &v->before->lineup : NULL;
  cc_spot spot = last->spots[index];
  if (before && index < before->count && before->turns[index] == last->turns[index]) {
    cc_vec3 way = cc_sub(before->spots[index].centre, spot.centre);
    spot.centre = cc_length(way) <= LONGEST_GLIDE ? cc_add_scaled(spot.centre, way, v->back) : spot.centre;
  }
  return spot;
}

static void visit_member(void *context, uint32_t index) {
  const crowd_visit *v = context;
  const cc_members *members = v->crowd->members;
  cc_body *member = body_at(v->last ? &members->past : &members->present, index);
  if (v->last) {
    dress(member, v->crowd, &v->last->uniform, index);
    stand(member, spot_then(v, index));
  }
  v->visit(v->context, member);
}

static bool is_left_out(const cc_filter *filter, const cc_body *crowd, const cc_uniform *uniform) {
  bool named = filter->self == crowd;
  for (size_t i = 0; i < filter->ignore_count && !named; i++) {
    named = filter->ignore[i] == crowd;
  }
  return named || !(uniform->group & filter->mask);
}

static void visit_crowd(crowd_visit *v, cc_reach reach, const double *limit, const cc_filter *filter) {
  const cc_members *members = v->crowd->members;
  const cc_uniform *uniform = v->last ? &v->last->uniform : &members->uniform;
  if (!is_left_out(filter, v->crowd, uniform)) {
    double girth = uniform->radius + (v->before ? v->back * LONGEST_GLIDE : 0);
    cc_vec3 half =
        cc_add_scaled(cc_vec(girth, girth, girth), cc_abs(uniform->up), uniform->height / 2 - uniform->radius);
    reach.half = cc_add(reach.half, half);
    cc_lineup_visit(v->last ? &v->last->lineup : &members->lineup, &reach, limit, visit_member, v);
  }
}

void cc_visit_members(const cc_world *world, const cc_past_crowds *past, const cc_reach *reach, const double *limit,
                      const cc_filter *filter, cc_body_visitor *visit, void *context) {
  for (const cc_body *crowd = world->store.crowds; crowd; crowd = crowd->next_in_bucket) {
    crowd_visit v = {.crowd = crowd, .visit = visit, .context = context};
    if (past) {
      v.last = record_of(past->last, crowd);
      v.before = past->back > 0 ? record_of(past->before, crowd) : NULL;
      v.back = past->back;
    }
    if (!past || v.last) {
      visit_crowd(&v, *reach, limit, filter);
    }
  }
}

typedef struct nearest {
  const cc_body *crowd, *member;
  cc_vec3 point;
  double distance;
} nearest;

static void note_if_nearer(void *context, const cc_body *body) {
  nearest *best = context;
  if (body->index > 0 && body->serial == best->crowd->serial) {
    cc_round round = cc_round_of(&body->shape, body->position, body->basis.y);
    double distance = fabs(cc_round_offset_of(&round, best->point).distance);
    if (distance < best->distance || (distance == best->distance && best->member && body->key < best->member->key)) {
      best->member = body;
      best->distance = distance;
    }
  }
}

const cc_body *cc_member_near(const cc_world *world, const cc_body *crowd, cc_vec3 point) {
  nearest best = {crowd, NULL, point, NEAR};
  cc_world_visit_bodies(world, &(cc_reach){.centre = point, .half = {NEAR, NEAR, NEAR}}, NULL, note_if_nearer, &best);
  return best.member;
}
