/* Characters as solids. They take turns in an order that the grid fixes, and each meets the others' capsules where they
 * are by then. No two that could touch ever move at once, so none can step into another. */
#include "crowd/riding.h"
#include "resolver/mover.h"
#include "resolver/parting.h"
#include "world/pose.h"

/* s. A longer step parts no further, so that the cells need not grow. */
static const double LONGEST_PARTING = 0.1;
/* m. Deeper than a slide leaves a capsule, and not so deep that the resolver would start to recover. */
static const double OVERLAP = 2.0 * CC_TOUCH;
/* Radii. Axes nearer than this have no side to block on. */
static const double SAME_SPOT = 1.0 / 16;

/* In a heap, only so many of those that a character overlaps block it. */
enum { MOST_OVERLAPS = 8 };

/* What the resolver takes every neighbour for. */
static const cc_body NEIGHBOUR = {.motion = CC_MOTION_KINEMATIC, .enabled = true, .character = true, .id = ""};

typedef struct turn turn;

/* What the turns of one tick share. */
typedef struct turns {
  const cc_crowd_tick *tick;
  cc_grid *grid;
  cc_view view; /* For its axes. */
  double radius, axis_length;
  void (*take)(turn *t); /* What each does in its turn. */
  size_t first_bucket;   /* Of the colour that is moving. */
} turns;

/* One character's turn. */
struct turn {
  const turns *all;
  cc_member *self;
  bool has_neighbours;
  const cc_member *below; /* The nearest of those whose heads it could stand on, while anything may carry them. */
  cc_overlaps overlaps;
  int overlaps_left;
  cc_vec3 origin; /* Of the gathering, along the crowd's axes. */
  const cc_region *region;
  cc_round_sink *sink;
  void *collector;
};

typedef void neighbour_visitor(turn *t, const cc_member *other);

static bool is_runaway(const cc_grid *grid, const cc_member *member) {
  return member->travel > grid->travel;
}

/* Another cell in the bucket may be moving on another thread, so its members' feet must not be read. */
static inline void visit_cell(turn *t, cc_cell cell, neighbour_visitor *visit) {
  const cc_grid *grid = t->all->grid;
  const uint32_t *start = &grid->starts[cc_grid_bucket(grid, cell)];
  CC_ASSERT(start[0] <= start[1] && start[1] <= grid->count);
  for (uint32_t i = start[0]; i < start[1]; i++) {
    const cc_member *other = &grid->members[i];
    if (other->cell.x == cell.x && other->cell.z == cell.z && other != t->self) {
      visit(t, other);
    }
  }
}

static inline void visit_neighbours(turn *t, neighbour_visitor *visit) {
  const cc_grid *grid = t->all->grid;
  if (is_runaway(grid, t->self)) {
    for (size_t i = 0; i < grid->count; i++) {
      if (&grid->members[i] != t->self) {
        visit(t, &grid->members[i]);
      }
    }
    return;
  }
  for (int z = -1; z <= 1; z++) {
    for (int x = -1; x <= 1; x++) {
      visit_cell(t, (cc_cell){t->self->cell.x + x, t->self->cell.z + z}, visit);
    }
  }
}

/* From the other's axis to its own, where they are nearest. */
static cc_vec3 apart_from(const turn *t, const cc_member *other) {
  cc_vec3 apart = cc_sub(t->self->feet, other->feet);
  apart.y -= cc_clamp(apart.y, -t->all->axis_length, t->all->axis_length);
  return apart;
}

static void note_if_below(turn *t, const cc_member *other) {
  cc_vec3 apart = apart_from(t, other);
  if (apart.y > 0 && (!t->below || cc_length(apart) < cc_length(apart_from(t, t->below)))) {
    t->below = other;
  }
}

static void note_neighbour(turn *t, const cc_member *other) {
  double width = 2 * t->all->radius;
  cc_vec3 away = cc_horizontal(cc_sub(t->self->feet, other->feet));
  double reach = width + t->self->travel;
  if (cc_dot(away, away) <= reach * reach) {
    cc_vec3 apart = apart_from(t, other);
    t->has_neighbours = true;
    cc_overlaps_add(&t->overlaps, apart, cc_length(apart) - width, other->index);
  }
}

/* One that is overlapped already is made thin enough to only touch: it blocks, but starts no recovery. */
static void offer(turn *t, const cc_member *other) {
  CC_ASSERT(other != t->self);
  double radius = t->all->radius;
  double length = t->all->axis_length;
  cc_vec3 feet = cc_sub(other->feet, t->origin);
  const cc_region *region = t->region;
  if (feet.x + radius < region->low.x || feet.x - radius > region->high.x || feet.z + radius < region->low.z ||
      feet.z - radius > region->high.z || feet.y + length + 2 * radius < region->low.y || feet.y > region->high.y) {
    return;
  }
  cc_round capsule = {cc_vec(feet.x, feet.y + radius + length / 2, feet.z), cc_vec(0, 1, 0), length / 2, 0, radius};
  double distance = cc_length(apart_from(t, other));
  if (2 * radius - distance > OVERLAP) {
    if (distance < SAME_SPOT * radius || t->overlaps_left == 0) {
      return;
    }
    t->overlaps_left--;
    capsule.rounding = distance - radius + CC_TOUCH;
  }
  t->sink(t->collector, &capsule);
}

static void offer_neighbours(void *context, const cc_view *view, const cc_region *region, cc_round_sink *sink,
                             void *collector) {
  turn *t = context;
  t->origin = cc_view_to_local(view, view->origin);
  t->region = region;
  t->sink = sink;
  t->collector = collector;
  t->overlaps_left = MOST_OVERLAPS;
  visit_neighbours(t, offer);
}

static void note_position(const turn *t) {
  t->self->feet = cc_view_to_local(&t->all->view, t->all->tick->arrays.positions[t->self->index]);
}

static void move(turn *t) {
  cc_extra_solids extras = {&NEIGHBOUR, offer_neighbours, t};
  cc_body bearer;
  if (t->has_neighbours && t->all->tick->riding) {
    visit_neighbours(t, note_if_below);
  }
  if (t->below) {
    bearer = NEIGHBOUR;
    bearer.support_key = cc_crowd_support_key(&t->all->tick->arrays, t->below->index);
    extras.body = &bearer;
  }
  cc_crowd_move_one(t->all->tick, t->self->index, t->has_neighbours ? &extras : NULL);
}

/* A walk of its own, so that no input can cancel it and it never becomes velocity. */
static void part(turn *t) {
  const cc_crowd_tick *tick = t->all->tick;
  if (t->overlaps.count > 0) {
    cc_move from = cc_crowd_move_of(tick, t->self->index);
    from.dt = cc_min(from.dt, LONGEST_PARTING);
    cc_vec3 delta =
        cc_resolve_parting(tick->world, tick->config, tick->filter, &from, cc_overlaps_parting(&t->overlaps));
    tick->arrays.positions[t->self->index] = cc_within_world(cc_add(from.position, delta));
  }
}

static void take_turn(const turns *all, cc_member *member) {
  turn t = {.all = all, .self = member, .overlaps = {.radius = all->radius, .key = member->index}};
  visit_neighbours(&t, note_neighbour);
  member->overlapped = t.overlaps.count > 0;
  all->take(&t);
  note_position(&t);
}

static void move_buckets(void *context, size_t begin, size_t end) {
  const turns *all = context;
  const uint32_t *starts = &all->grid->starts[all->first_bucket];
  for (uint32_t i = starts[begin]; i < starts[end]; i++) {
    CC_ASSERT(cc_grid_bucket(all->grid, all->grid->members[i].cell) / all->grid->buckets ==
              all->first_bucket / all->grid->buckets);
    if (!is_runaway(all->grid, &all->grid->members[i])) {
      take_turn(all, &all->grid->members[i]);
    }
  }
}

/* A steep face can turn a fall sideways, so the vertical speed counts too. */
static void fill_grid_for_moves(const turns *all) {
  const cc_crowd_tick *tick = all->tick;
  double gained = cc_length(tick->config->gravity) * tick->dt;
  double aside = cc_min(tick->config->corner_correction, all->radius) + CC_HOLD_GAP;
  for (size_t i = 0; i < tick->arrays.count; i++) {
    cc_vec3 velocity = cc_view_to_local(&all->view, tick->arrays.velocities[i]);
    cc_vec3 wanted = cc_view_to_local(&all->view, tick->arrays.move_inputs[i]);
    wanted.y = velocity.y;
    double speed = sqrt(cc_max(cc_dot(velocity, velocity), cc_dot(wanted, wanted))) + gained;
    speed += tick->riding ? cc_length(cc_crowd_belt_of(tick, i)) : 0;
    all->grid->unsorted[i].feet = cc_view_to_local(&all->view, tick->arrays.positions[i]);
    all->grid->unsorted[i].travel = cc_min(speed * tick->dt, 2 * CC_MAX_TRAVEL) + aside;
  }
}

static void fill_grid_for_parting(const turns *all) {
  const cc_crowd_tick *tick = all->tick;
  for (size_t i = 0; i < tick->arrays.count; i++) {
    all->grid->unsorted[i].feet = cc_view_to_local(&all->view, tick->arrays.positions[i]);
    all->grid->unsorted[i].travel = cc_parting_reach(all->radius, cc_min(tick->dt, LONGEST_PARTING)) + CC_HOLD_GAP;
  }
}

/* Returns whether anyone overlapped another as its turn began. */
static bool take_turns(turns *all, cc_parallel_for *parallel_for, void *host) {
  cc_grid *grid = all->grid;
  cc_grid_sort(grid, all->radius);
  for (size_t colour = 0; colour < CC_COLOURS; colour++) {
    all->first_bucket = colour * grid->buckets;
    parallel_for(host, move_buckets, all, grid->buckets);
  }
  bool overlapped = false;
  for (size_t i = 0; i < grid->count; i++) {
    if (is_runaway(grid, &grid->members[i])) {
      take_turn(all, &grid->members[i]);
    }
    overlapped = overlapped || grid->members[i].overlapped;
  }
  return overlapped;
}

static cc_view view_of(const cc_crowd_tick *tick) {
  cc_scene scene;
  scene.view = (cc_view){0};
  cc_scene_init(&scene, tick->world, tick->filter, cc_vec(0, 0, 0), tick->config->up);
  return scene.view;
}

void cc_crowd_move_blocking(const cc_crowd_tick *tick, cc_grid *grid, cc_parallel_for *parallel_for, void *host) {
  CC_ASSERT(grid->count == tick->arrays.count);
  CC_ASSERT(tick->dt > 0);
  const cc_config *config = tick->config;
  turns all = {tick, grid, view_of(tick), config->radius, config->height - 2 * config->radius, move, 0};
  fill_grid_for_moves(&all);
  /* Parting needs wider cells, which a crowd without overlaps must not pay for. */
  if (take_turns(&all, parallel_for, host)) {
    all.take = part;
    fill_grid_for_parting(&all);
    take_turns(&all, parallel_for, host);
  }
}
