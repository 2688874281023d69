/* On the ground a steady input only ever gains ground (slide.c), so a cycle needs a fall that gives some back:
 *
 *                   /
 *        .--> o    /      walks up the spur and off its end,
 *       /     |  /
 *      o <----'/          slides down the bank beside it, and walks up again
 *
 * So a fall is tried before it is taken. One that would soon bring the walker back is a wall. */
#include "resolver/brink.h"

#include "resolver/passes.h"

#include <stddef.h>
#include <string.h>

/* s. How long a fall is followed. Shorter: a slow slide is cut off before it turns back. Longer only costs time. */
static const double TRIAL_TIME = 1;

/* s. The trial's own tick, so that its answer is the same at every tick rate. */
static const double TRIAL_TICK = 1.0 / 60;

/* A fall that is still ahead after this many strides is well away. */
enum { TRIAL_STRIDES = 200 };

static bool falls_back(cc_mover *mover, cc_vec3 start, cc_vec3 heading) {
  /* A longer drop is a way down, such as a chute under the ledge, whichever way it leads. */
  double deepest = 2 * mover->size.radius + mover->limits.step;
  mover->time_left = 0;
  double time = 0;
  for (int i = 0; i < TRIAL_STRIDES && time < TRIAL_TIME; i++) {
    if (mover->time_left == 0) {
      mover->time_left = TRIAL_TICK;
      time += TRIAL_TICK;
    }
    cc_take_stride(mover);
    cc_vec3 way = cc_sub(cc_mover_delta(mover), start);
    double gained = cc_dot(way, heading);
    if (gained < -CC_HOLD_GAP || mover->grounded || way.y < -deepest) {
      return gained < (mover->grounded ? CC_HOLD_GAP : -CC_HOLD_GAP);
    }
  }
  return false;
}

bool cc_brink_leads_back(cc_mover *mover, const cc_slide *slide) {
  cc_vec3 heading = cc_unit_or(mover->walk_velocity, cc_vec(0, 0, 0));
  if (cc_is_zero(heading) || !mover->ground.body) {
    return false;
  }
  unsigned char before[offsetof(cc_mover, scene)];
  memcpy(before, mover, sizeof before);
  cc_vec3 origin = mover->scene.view.origin;
  cc_vec3 start = cc_mover_delta(mover);
  cc_result unused = *mover->result;
  cc_slide taken = *slide;
  mover->result = &unused;
  cc_slide_apply(mover, &taken);
  cc_slide_clip_horizontal(&taken, &mover->velocity);
  cc_mover_leave_ground(mover);
  bool back = falls_back(mover, start, heading);
  memcpy(mover, before, sizeof before);
  mover->scene.view.origin = origin;
  mover->scene.whole = false;
  return back;
}

void cc_brink_hold(cc_mover *mover, vec3s move) {
  vec3s back = glms_vec3_normalize(glms_vec3_negate(move));
  mover->velocity = cc_vec(0, 0, 0);
  mover->time_left = 0;
  mover->result->wall = cc_scene_hit(&mover->scene, mover->ground.body, mover->ground.point, back, mover->walked);
  mover->result->blocked = true;
  mover->ground.surface = cc_is_walkable(mover, mover->ground.surface) ? mover->ground.surface : cc_local(0, 1, 0);
}
