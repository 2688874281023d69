/* Steep slide: ground above the slope limit gives no footing, unless several faces hold the capsule between them. */
#include "resolver/passes.h"

/* How hard a walk along a trough is pressed into it, as a share of the move. Less lets it ride up a side. */
static const float TROUGH_PRESSURE = 1.5F;

/* A trough that changes a move by more than this share is a wall. Smaller: a level one that is walked along is. */
static const float TURNED_SHARE = 0.05F;

static int flattest(const cc_slide *slide) {
  CC_ASSERT(slide->count > 0);
  int best = 0;
  for (int i = 1; i < slide->count; i++) {
    best = slide->planes[i].normal.y > slide->planes[best].normal.y ? i : best;
  }
  return best;
}

static cc_rest rest_on(const cc_obstacle *obstacle, vec3s normal) {
  return (cc_rest){obstacle->body,           obstacle->piece, 0,     obstacle->contact.point,
                   obstacle->contact.normal, normal,          false, true};
}

/* Tries a fall, to learn which faces the capsule leans on. */
cc_steep_hold cc_steep_test_hold(cc_mover *mover, cc_rest *faces, cc_vec3 *downhill) {
  const cc_vec3 down = {0, -1, 0};
  cc_slide slide;
  cc_slide_from(mover, cc_local(0, -mover->limits.stride, 0), NULL, &slide);
  slide.end.feet = mover->feet;
  cc_slide_keep_touching(&slide, mover->feet, CC_HOLD_GAP);
  if (slide.count == 0) {
    return CC_STEEP_NONE;
  }
  for (int i = 0; i < slide.count; i++) {
    slide.planes[i].gap = 0;
  }
  *downhill = down;
  if (slide.jammed || !cc_planes_solve(slide.planes, slide.count, downhill)) {
    *downhill = cc_vec(0, 0, 0);
  }
  vec3s normal = cc_narrow(cc_unit_or(cc_sub(*downhill, down), cc_vec(0, 1, 0)));
  *faces = rest_on(&slide.obstacles[flattest(&slide)], normal);
  return cc_length(*downhill) <= CC_HOLD_SINE && cc_is_walkable(mover, normal) ? CC_STEEP_HELD : CC_STEEP_SLIDING;
}

bool cc_steep_cancel_control(cc_mover *mover, cc_vec3 control) {
  cc_rest faces;
  cc_vec3 downhill;
  if (CC_USUALLY(mover->grounded || !mover->ground.body) ||
      cc_steep_test_hold(mover, &faces, &downhill) != CC_STEEP_SLIDING) {
    return false;
  }
  mover->began_sliding = true;
  downhill = cc_unit_or(cc_horizontal(downhill), cc_vec(0, 0, 0));
  cc_vec3 steered = cc_horizontal(mover->velocity);
  cc_vec3 sliding = cc_add_scaled(steered, downhill, cc_max(-cc_dot(control, downhill), 0));
  /* Steering across the slope turns the slide, and must not add to it. */
  double most = cc_max(cc_length(steered), cc_length(cc_sub(steered, control)));
  double speed = cc_length(sliding);
  sliding = speed > most ? cc_scale(sliding, most / speed) : sliding;
  mover->velocity = cc_vec(sliding.x, mover->velocity.y, sliding.z);
  return true;
}

/* A short tick can sink less than a touch into the slope, and so end without having slid. */
void cc_steep_report(cc_mover *mover) {
  if (CC_USUALLY(!mover->began_sliding) || mover->grounded || mover->result->ground.body || mover->velocity.y > 0) {
    return;
  }
  cc_rest_query query;
  cc_steep_query(mover, mover->feet, CC_FOOT, -CC_CONTACT_REACH, &query);
  cc_rest steep;
  if (cc_find_rest(&mover->scene, mover->size, &query, &steep)) {
    mover->result->ground = cc_rest_hit(&mover->scene, &steep, 0);
  }
}

void cc_steep_settle(cc_mover *mover, const cc_slide *fall) {
  cc_rest faces;
  cc_vec3 downhill;
  cc_steep_hold hold = cc_steep_test_hold(mover, &faces, &downhill);
  if (hold != CC_STEEP_HELD && fall->count > 0) {
    const cc_obstacle *obstacle = &fall->obstacles[flattest(fall)];
    faces = rest_on(obstacle, fall->jammed ? cc_local(0, 1, 0) : obstacle->contact.normal);
  } else if (hold == CC_STEEP_NONE) {
    return;
  }
  if (hold == CC_STEEP_HELD || fall->jammed) {
    cc_mover_stand(mover, &faces);
    mover->walk_velocity = mover->velocity;
  } else if (faces.surface.y >= CC_WALL_COSINE) {
    mover->result->ground = cc_rest_hit(&mover->scene, &faces, 0);
  }
}

/* Moves the mover along the crease under it, if it is held at the far end too. */
static bool follow_crease(cc_mover *mover, vec3s move, cc_rest *faces) {
  float length = glms_vec3_norm(move);
  cc_slide slide;
  cc_slide_from(mover, cc_along(move, faces->surface, -TROUGH_PRESSURE * length), NULL, &slide);
  cc_stance start = {.feet = mover->feet, .depth = mover->depth};
  vec3s way = cc_flat(glms_vec3_sub(slide.end.feet, start.feet));
  cc_vec3 downhill;
  if (glms_vec3_norm(way) > length * (1 + (float)CC_BLOCKED_SHARE) || glms_vec3_dot(way, move) < 0) {
    return false;
  }
  mover->feet = slide.end.feet;
  mover->depth = slide.end.depth;
  cc_rest held;
  if (cc_steep_test_hold(mover, &held, &downhill) == CC_STEEP_HELD) {
    *faces = held;
    return true;
  }
  mover->feet = start.feet;
  mover->depth = start.depth;
  return false;
}

/* The side of a trough turns a walk as a wall does, also where the walk did not run into it. */
static void report_side(cc_mover *mover, const cc_rest *faces, vec3s turn, float length) {
  if (!mover->result->wall.body && glms_vec3_norm(turn) > TURNED_SHARE * length) {
    mover->result->wall =
        cc_scene_hit(&mover->scene, faces->body, faces->piece, faces->point, glms_vec3_normalize(turn), mover->walked);
  }
}

bool cc_steep_walk(cc_mover *mover, vec3s move, const cc_slide *walls) {
  cc_rest faces;
  cc_vec3 downhill;
  vec3s start = mover->feet;
  float length = glms_vec3_norm(move);
  if (cc_is_walkable(mover, mover->ground.normal) && mover->ground.on_face) {
    return false;
  }
  if (cc_steep_test_hold(mover, &faces, &downhill) != CC_STEEP_HELD) {
    return false;
  }
  bool pinned = cc_flat_distance(walls->end.feet, start) <= CC_HOLD_GAP;
  if (length > 0 && !follow_crease(mover, move, &faces) && !pinned) {
    return false;
  }
  if (length > 0) {
    vec3s way = cc_flat(glms_vec3_sub(mover->feet, start));
    mover->velocity = cc_scale(cc_widen(way), cc_length(mover->walk_velocity) / length);
    mover->walked += glms_vec3_norm(way);
    cc_report_wall(mover, walls, move, mover->walked);
    report_side(mover, &faces, glms_vec3_sub(way, move), length);
  }
  cc_mover_stand(mover, &faces);
  return true;
}
