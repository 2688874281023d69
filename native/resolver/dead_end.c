/* A stride on the ground never goes against the input (slide.c). That leaves two ways to jitter: a fall that gives
 * ground back, and strides that go from side to side.
 *
 *                   /
 *        .--> o    /      walks up the spur and off its end,
 *       /     |  /
 *      o <----'/          slides down the bank beside it, and walks up again
 *
 * So what follows such a stride is tried before the stride is taken. The answer is the same on the next tick, so a
 * walker that is stopped stays at rest. */
#include "resolver/passes.h"

#include <stddef.h>
#include <string.h>

/* s. How long a fall is followed. Shorter: a slow slide is cut off before it turns back. Longer only costs time. */
static const double TRIAL_TIME = 1;

/* s. The trial's own tick, so that its answer is the same at every tick rate. */
static const double TRIAL_TICK = 1.0 / 60;

/* A fall that is still ahead after this many strides is well away. */
enum { TRIAL_STRIDES = 200 };

/* A fall that slides must keep this share of the walk's speed, or gain a tread. Smaller: the real fall, which air
 * control bends, comes back after all. Larger: a slow walker is held where it could drop into a hollow. */
static const double LEAST_GAIN = 0.25;

/* Only a stride that walls have turned by over 60 degrees is checked for a zigzag, as the check costs another. */
static const float SIDEWAYS_COSINE = 0.5F;

/* On steep ground, a slide that keeps less of the move than this is a stop. Smaller: it creeps to and fro between cuts
 * that nearly agree. Larger: it is held by what it could slide past. */
static const float CREEP_SHARE = 0.05F;

/* How far from walkable ground a bump may have led. Smaller: a walker falls back from where it was stopped. */
static const float BUMP_RADII = 4;

static bool gains_nothing(cc_mover *mover, cc_vec3 start) {
  double speed = cc_length(mover->walk_velocity);
  cc_vec3 heading = cc_scale(mover->walk_velocity, 1 / speed);
  /* A longer drop is a way down, such as a chute under the ledge, whichever way it leads. */
  double deepest = 2 * mover->size.radius + mover->limits.step;
  double time = 0;
  bool slid = false;
  mover->time_left = 0;
  for (int i = 0; i < TRIAL_STRIDES && time < TRIAL_TIME; i++) {
    if (mover->time_left == 0) {
      mover->time_left = TRIAL_TICK;
      time += TRIAL_TICK;
    }
    cc_take_stride(mover);
    cc_vec3 way = cc_sub(cc_mover_delta(mover), start);
    double gained = cc_dot(way, heading);
    slid = slid || mover->result->ground.body;
    if (slid && (gained < -CC_HOLD_GAP || mover->grounded || way.y < -deepest)) {
      return gained < cc_min(mover->limits.tread, LEAST_GAIN * speed * time);
    }
    /* A wall takes the speed of a fall beside it, but gives no ground back. */
    if (mover->grounded || way.y < -deepest) {
      return mover->grounded && gained < CC_HOLD_GAP;
    }
  }
  return false;
}

/* The trial runs on the mover itself, as a second scene would double the stack. */
static bool falls_back(cc_mover *mover, cc_slide slide) {
  unsigned char before[offsetof(cc_mover, scene)];
  memcpy(before, mover, sizeof before);
  cc_vec3 origin = mover->scene.view.origin;
  cc_vec3 start = cc_mover_delta(mover);
  cc_result unused = *mover->result;
  mover->result = &unused;
  cc_slide_apply(mover, &slide);
  cc_slide_clip_horizontal(&slide, &mover->velocity);
  cc_mover_leave_ground(mover);
  bool back = gains_nothing(mover, start);
  memcpy(mover, before, sizeof before);
  mover->scene.view.origin = origin;
  mover->scene.gathered = false;
  return back;
}

static bool zigzags(cc_mover *mover, vec3s move, const cc_slide *slide) {
  vec3s way = cc_flat(glms_vec3_sub(slide->end.feet, mover->feet));
  float length = glms_vec3_norm(way);
  if (glms_vec3_dot(way, move) >= SIDEWAYS_COSINE * length * glms_vec3_norm(move)) {
    return false;
  }
  if (mover->ground.steep && length < CREEP_SHARE * glms_vec3_norm(move)) {
    return true;
  }
  cc_stance start = {.feet = mover->feet, .follows = mover->ground, .depth = mover->depth};
  cc_mover_take_stance(mover, &slide->end);
  cc_slide next;
  cc_slide_from(mover, move, cc_ground_place, &next);
  cc_mover_take_stance(mover, &start);
  return glms_vec3_dot(way, glms_vec3_sub(next.end.feet, slide->end.feet)) < -CC_TOUCH * length;
}

/* Steep ground holds a walker only where it could have walked to: in a trough, or a bump's width from walkable ground.
 * Pushing uphill must not hold one that has been put on a cliff, or whose ground has tilted. */
static bool can_stay(cc_mover *mover, cc_rest *ground) {
  *ground = mover->ground;
  if (!ground->body || cc_is_walkable(mover, ground->surface)) {
    return ground->body != NULL;
  }
  cc_rest_query query;
  cc_firm_query(mover, mover->feet, CC_FOOT, -mover->limits.step - mover->size.radius, &query);
  cc_size wide = {BUMP_RADII * mover->size.radius, 2 * BUMP_RADII * mover->size.radius};
  query.max_reach = wide.radius;
  cc_rest near;
  cc_vec3 downhill;
  if (cc_find_rest(&mover->scene, wide, &query, &near) ||
      cc_steep_test_hold(mover, &near, &downhill) == CC_STEEP_HELD) {
    ground->surface = near.surface;
    return true;
  }
  return false;
}

/* The trial of a fall costs the most, so it comes last. */
static bool is_dead_end(cc_mover *mover, vec3s move, const cc_slide *slide, cc_rest *ground) {
  if (slide->end.follows.body) {
    return slide->count > 0 && zigzags(mover, move, slide) && can_stay(mover, ground);
  }
  return can_stay(mover, ground) && falls_back(mover, *slide);
}

bool cc_stop_at_dead_end(cc_mover *mover, vec3s move, const cc_slide *slide) {
  cc_rest ground;
  if (glms_vec3_norm2(move) == 0 || !is_dead_end(mover, move, slide, &ground)) {
    return false;
  }
  cc_mover_stand(mover, &ground);
  mover->velocity = cc_vec(0, 0, 0);
  mover->time_left = 0;
  cc_obstacle obstacle =
      slide->count > 0 ? slide->obstacles[0] : (cc_obstacle){ground.body, ground.piece, {.point = ground.point}};
  vec3s back = cc_narrow(cc_unit_or(cc_scale(cc_widen(move), -1), cc_vec(0, 0, 0)));
  mover->result->wall =
      cc_scene_hit(&mover->scene, obstacle.body, obstacle.piece, obstacle.contact.point, back, mover->walked);
  mover->result->blocked = true;
  return true;
}
