/* What the tests of crowds share. */
#ifndef CC_TESTS_CROWD_FIXTURE_H
#define CC_TESTS_CROWD_FIXTURE_H

#include "character_controller/crowd.h"
#include "world_fixture.h"

enum { ROOM = 200 };

static const double TICK = 1.0 / 60;

typedef struct people {
  size_t count;
  cc_vec3 positions[ROOM], velocities[ROOM], inputs[ROOM];
  uint8_t flags[ROOM];
  cc_crowd_ride rides[ROOM];
} people;

static inline cc_crowd_arrays arrays_of(people *p) {
  return (cc_crowd_arrays){p->count, p->positions, p->velocities, p->inputs, p->flags, p->rides};
}

static inline cc_crowd *with_threads(unsigned threads) {
  cc_crowd_options options = cc_crowd_defaults();
  options.threads = threads;
  cc_crowd *crowd = cc_crowd_new(&options, NULL);
  assert_non_null(crowd);
  return crowd;
}

static inline void step(cc_crowd *crowd, const cc_world *world, people *p, bool blocking) {
  cc_config config = cc_config_defaults();
  cc_crowd_arrays arrays = arrays_of(p);
  assert_true(cc_crowd_step(crowd, world, &config, NULL, &arrays, blocking, TICK, NULL));
}

static inline void add_floor(cc_world *world) {
  add(world, box(cc_vec(0, -0.5, 0), cc_vec(400, 1, 400), CC_MOTION_STATIC));
}

/** A floor with ramps, some too steep, and a low roof. */
static inline void add_rough_ground(cc_world *world) {
  add_floor(world);
  add(world, box(cc_vec(3, 2.6, 3), cc_vec(4, 1, 4), CC_MOTION_STATIC));
  for (int i = 0; i < 6; i++) {
    cc_body_def ramp = box(cc_vec(2.0 * i - 6, -0.6, -2), cc_vec(2, 2, 3), CC_MOTION_STATIC);
    ramp.rotation = (cc_quat){0.1 * (i + 1), 0, 0, 1};
    add(world, ramp);
  }
}

/** Rows of ten, a metre apart, round `middle`. */
static inline void line_up(people *p, size_t count, cc_vec3 middle) {
  memset(p, 0, sizeof *p);
  p->count = count;
  for (size_t i = 0; i < count; i++) {
    size_t row = i / 10;
    p->positions[i] = cc_add(middle, cc_vec((double)(i % 10) - 4.5, 0, (double)row - (double)count / 20));
  }
}

static inline void head_for(people *p, cc_vec3 goal, double speed) {
  for (size_t i = 0; i < p->count; i++) {
    cc_vec3 way = cc_vec(goal.x - p->positions[i].x, 0, goal.z - p->positions[i].z);
    p->inputs[i] = cc_scale(cc_unit_or(way, zero), speed);
  }
}

static inline void jump_in_turns(people *p, size_t tick, double speed) {
  for (size_t i = 0; i < p->count; i++) {
    if ((p->flags[i] & CC_CROWD_GROUNDED) && (tick + 7 * i) % 90 == 0) {
      p->velocities[i].y = speed;
    }
  }
}

#endif
