#include "world/company.h"

#include "world/store.h"

/* m. Deeper than a slide leaves a capsule, and not so deep that the resolver would start to recover. */
static const float OVERLAP = 2.5F * CC_TOUCH;

/* Upward part of the normal from which one character is on top of another, not beside it. Smaller: one that slides off
 * a shoulder is thrown up again. Larger: one that stands off the middle of a head sinks into it. */
static const float STACKED_COSINE = 0.5F;

/* Radii of overlap beyond which a character no longer blocks. Smaller: a jostled one can be walked through. Larger: a
 * heap fills the buffers, and costs time. */
static const float BLOCKING_DEPTH = 1.0F / 3;

/* Radii. Axes nearer than this have no side to leave by. */
static const double SAME_SPOT = 1.0 / 16;

/* A character goes further than would balance its overlaps, or the last millimetres of a heap would take seconds, as
 * each who gives way overlaps the next. This is how many times further, for one overlap and for several that are all on
 * one side. Smaller: a hundred in a corner take over two seconds. Larger: it shows as a hop. */
static const double PAIR_OVERSHOOT = 0.6, HEAP_OVERSHOOT = 4;

/* Sums are kept in whole units of this, so that the order in which bodies are visited cannot show in them. */
static const double GRAIN = 1.0 / (1 << 30);

/* How the capsule that met the company stands to another. */
typedef struct nearness {
  cc_vec3 apart; /* From the other's axis to its own, where they are nearest. */
  double distance, gap;
} nearness;

/* A heap of a hundred asks this ten thousand times a tick, so two with the same up are spared the general test. */
static inline nearness nearness_of(const cc_view *view, const cc_company *company, const cc_body *other) {
  double radius = company->size.radius;
  double width = radius + other->shape.radius;
  cc_vec3 feet = cc_view_to_local(view, cc_sub(company->feet, other->position));
  cc_vec3 axis = cc_view_to_local(view, other->basis.y);
  if (axis.y < 1.0 - CC_PARALLEL) {
    cc_round round = cc_round_of(&other->shape, cc_scale(feet, -1), axis);
    cc_contact contact = cc_round_contact(&round, cc_local(0, 0, 0), company->size);
    return (nearness){cc_scale(cc_widen(contact.normal), contact.gap + width), contact.gap + width, contact.gap};
  }
  double above = feet.y + company->size.height / 2;
  double level = company->size.height / 2 - radius + other->shape.half_length;
  cc_vec3 apart = {feet.x, above - cc_clamp(above, -level, level), feet.z};
  double distance = cc_length(apart);
  return (nearness){apart, distance, distance - width};
}

static bool stands_on_a_character(const cc_world *world, const cc_body *body) {
  const cc_body *support = cc_world_find_key(world, body->support_key);
  return support && support->character;
}

/* The sum is started here, so that one who is alone does not pay for it. A crowd parts the same with an id or none. */
static void note_overlap(const cc_view *view, cc_overlaps *sum, nearness near, const cc_body *other) {
  if (sum->count == 0) {
    const cc_body *self = view->filter ? view->filter->self : NULL;
    *sum = (cc_overlaps){.radius = view->company.size.radius, .key = self && !self->members ? self->key : 0};
  }
  cc_overlaps_add(sum, near.apart, near.gap, other->key);
}

/* One that is overlapped already holds the capsule no more than to go no deeper. `rest` is how deep in that smaller
 * one the capsule is left. */
static double yielding_radius(const cc_company *company, const cc_body *other, nearness near, double rest) {
  if (near.gap >= -OVERLAP) {
    return other->shape.radius;
  }
  return near.gap > -BLOCKING_DEPTH * company->size.radius ? other->shape.radius + near.gap + rest : 0;
}

double cc_company_radius_of(const cc_view *view, const cc_body *other, cc_overlaps *overlaps) {
  const cc_company *company = &view->company;
  nearness near = nearness_of(view, company, other);
  if (near.apart.y > STACKED_COSINE * near.distance) {
    /* A proxy that rises into the feet lifts nobody. They rest on ground with no overlap. */
    return other->proxy ? yielding_radius(company, other, near, 0) : other->shape.radius;
  }
  bool overhead = near.apart.y < -STACKED_COSINE * near.distance;
  /* Whoever stands on a head rises and sinks as that moves under it. */
  if (company->manners == CC_CHARACTERS_PASSED ||
      (overhead && company->walking && stands_on_a_character(view->world, other))) {
    return 0;
  }
  if (overlaps && near.gap < -OVERLAP && !other->proxy) {
    note_overlap(view, overlaps, near, other);
  }
  return yielding_radius(company, other, near, CC_TOUCH);
}

bool cc_is_in_proxy(const cc_view *view, cc_vec3 feet, cc_size size, const cc_body *other) {
  return other->proxy && nearness_of(view, &(cc_company){.feet = feet, .size = size}, other).gap < -OVERLAP;
}

static int64_t grains(double value) {
  return (int64_t)(value / GRAIN);
}

/* A level direction that is a pair's own, and opposite for the two. */
static cc_vec3 side_of(uint64_t key, uint64_t other_key) {
  uint64_t mixed = (key + other_key) * UINT64_C(0x9E3779B97F4A7C15);
  cc_vec3 side = {(double)(mixed >> 48) - 32767.5, 0, (double)(mixed >> 32 & 0xFFFF) - 32767.5};
  return cc_scale(side, (key < other_key ? 1 : -1) / cc_length(side));
}

void cc_overlaps_add(cc_overlaps *sum, cc_vec3 apart, double gap, uint64_t other_key) {
  if (gap >= -OVERLAP) {
    return;
  }
  double distance = cc_length(apart);
  if (fabs(apart.y) > STACKED_COSINE * distance) {
    return;
  }
  cc_vec3 away = distance < SAME_SPOT * sum->radius ? side_of(sum->key, other_key) : cc_scale(apart, 1 / distance);
  sum->x += grains(-gap * away.x);
  sum->z += grains(-gap * away.z);
  sum->xx += grains(away.x * away.x);
  sum->xz += grains(away.x * away.z);
  sum->zz += grains(away.z * away.z);
  sum->depth += grains(-gap);
  sum->count++;
}

cc_parting cc_overlaps_parting(const cc_overlaps *sum) {
  cc_vec3 pressure = {(double)sum->x * GRAIN, 0, (double)sum->z * GRAIN};
  cc_vec3 way = cc_unit_or(pressure, pressure);
  double stiffness =
      (double)sum->xx * way.x * way.x + 2 * (double)sum->xz * way.x * way.z + (double)sum->zz * way.z * way.z;
  /* One that is pressed from all sides has no room to overshoot into, and would only shake. */
  double one_sidedness = cc_length(pressure) / cc_max((double)sum->depth * GRAIN, GRAIN);
  double overshoot = one_sidedness * (sum->count > 1 ? HEAP_OVERSHOOT : PAIR_OVERSHOOT);
  return (cc_parting){cc_scale(pressure, (1 + overshoot) / cc_max(stiffness * GRAIN, 1)), sum->count};
}
