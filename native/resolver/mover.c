#include "resolver/mover.h"

#include "resolver/one_way.h"
#include "resolver/passes.h"

/* More would make every look at the world test triangles that are nowhere near. */
enum { STRIDES_PER_GATHER = 3 };

/* How many strides' length a rise or fall may cover in one. Fewer cost time. At 3 it is a whole radius, and a fall
 * could slide through a steep face. */
enum { FALL_STRIDES = 2 };

/* From 0 to a quarter turn, to 1e-9. The C library's takes a twentieth of a resolve, and differs between platforms. */
static double cosine(double angle) {
  double a2 = angle * angle;
  double a4 = a2 * a2;
  double low = (1 - a2 / 2) + a4 * (1.0 / 24 - a2 * (1.0 / 720));
  double high = (1.0 / 40320 - a2 * (1.0 / 3628800)) + a4 * (1.0 / 479001600 - a2 * (1.0 / 87178291200));
  return low + a4 * a4 * high;
}

inline void cc_limits_init(cc_limits *limits, const cc_config *config) {
  double walkable = cosine(cc_min(config->max_slope_angle + CC_SLOPE_SLACK, CC_STEEPEST_SLOPE) * CC_RADIANS_PER_DEGREE);
  float radius = (float)config->radius;
  limits->walkable = (float)walkable;
  limits->rise = sqrtf((float)(1 - walkable * walkable)) / (float)walkable;
  /* A higher step could lift the whole capsule through a ceiling. */
  limits->step = (float)cc_min(config->step_height, config->height);
  limits->snap = (float)config->ground_snap_distance;
  limits->skin = (float)config->skin_width;
  limits->tread = glm_min(CC_MIN_TREAD, radius / CC_TREADS_PER_RADIUS);
  limits->stride = radius * CC_STRIDE;
  /* An edge grips once it is half a touch inside the radius: before it would count as a wall. */
  limits->grip = sqrtf(CC_TOUCH / radius);
  limits->noise = CC_NOISE * glm_max(1, glm_max((float)config->height / CC_NOISE_HEIGHT, 2 * radius));
  limits->corner = (float)config->corner_correction;
  limits->flat_base = config->flat_base;
  limits->surface_speed = config->surface_speed;
  CC_ASSERT(limits->walkable > 0 && limits->walkable <= 1);
  CC_ASSERT(limits->stride > 0 && limits->stride < radius);
}

void cc_mover_start(cc_mover *mover, const cc_world *world, const cc_config *config, const cc_filter *filter,
                    const cc_move *move, cc_result *result) {
  cc_scene_init(&mover->scene, world, filter, move->position, config->up);
  mover->size = (cc_size){(float)config->radius, (float)config->height};
  mover->gravity = cc_view_to_local(&mover->scene.view, config->gravity);
  mover->frame = move->frame ? *move->frame : cc_vec(0, 0, 0);
  mover->feet = glms_vec3_zero();
  mover->depth = 0;
  cc_vec3 velocity = cc_view_to_local(&mover->scene.view, move->velocity);
  mover->velocity = velocity;
  mover->walk_velocity = velocity;
  mover->time_left = move->dt;
  mover->walked = 0;
  mover->began_sliding = mover->guarded = mover->locked = false;
  mover->travelled = cc_vec(0, 0, 0);
  mover->crush.count = 0;
  mover->crush.floor.body = NULL;
  mover->result = result;
  if (CC_RARELY(!cc_is_zero(config->plane.normal))) {
    cc_lock_to_plane(mover, &config->plane);
  }
  cc_mover_leave_ground(mover);
  mover->grounded = mover->may_step =
      move->grounded && mover->gravity.y <= 0 && (mover->velocity.y <= 0 || !cc_is_take_off(mover, config, move->dt));
  result->delta = cc_vec(0, 0, 0);
  result->velocity = move->velocity;
  result->ground = result->wall = result->ceiling = (cc_hit){0};
  result->brushed_count = 0;
  result->sliding = result->blocked = false;
  if (cc_has_one_ways(mover)) {
    cc_meet_one_ways(mover);
  }
}

static inline double top_speed_squared(const cc_mover *mover) {
  if (CC_USUALLY(mover->grounded)) {
    return cc_dot(mover->walk_velocity, mover->walk_velocity);
  }
  cc_vec3 fastest = cc_add_scaled(cc_abs(mover->velocity), cc_abs(mover->gravity), mover->time_left);
  /* A fall is swept exactly, and only what it slides on limits its stride. */
  double fall = fastest.y / FALL_STRIDES;
  return cc_max(fastest.x * fastest.x + fastest.z * fastest.z, fall * fall);
}

inline double cc_mover_stride_time(const cc_mover *mover) {
  double speed2 = top_speed_squared(mover);
  double time = mover->time_left;
  double stride = mover->limits.stride;
  /* Most ticks are plainly one stride, and need not wait for a root and a quotient to say so. */
  if (CC_USUALLY(speed2 * (time * time) < stride * stride * (1 - CC_PLANE_SLACK))) {
    return time;
  }
  double strides = sqrt(speed2) * time / stride;
  return strides > 1 ? time / ceil(strides) : time;
}

/* Walls can turn a move anywhere within the circle that has it for a diameter. */
static inline cc_region region_for(const cc_mover *mover, double time) {
  vec3s move = cc_narrow(mover->grounded ? cc_scale(mover->walk_velocity, time) : cc_ballistic_move(mover, time));
  float travel = sqrtf(move.x * move.x + move.z * move.z);
  float slope = glm_min(cc_slope_allowance(mover, travel), mover->size.height) + 2 * CC_HEIGHT_SLACK;
  vec3s middle = cc_local(mover->feet.x + move.x / 2, mover->feet.y, mover->feet.z + move.z / 2);
  cc_region region = cc_capsule_region(middle, mover->size);
  region.low.y += glm_min(move.y, 0) - slope - (mover->grounded ? mover->limits.snap : mover->limits.stride);
  region.high.y += glm_max(move.y, 0) + slope + (mover->grounded ? mover->limits.step : 0);
  return cc_region_widened(region, travel / 2 + mover->limits.tread);
}

inline void cc_mover_centre(cc_mover *mover) {
  mover->travelled = cc_mover_delta(mover);
  mover->ground.point = glms_vec3_sub(mover->ground.point, mover->feet);
  cc_scene_move_origin(&mover->scene, mover->feet);
  mover->feet = glms_vec3_zero();
}

const cc_body *cc_mover_gather(cc_mover *mover) {
  cc_mover_centre(mover);
  double stride_time = cc_mover_stride_time(mover);
  mover->was_one_stride = stride_time >= mover->time_left;
  cc_region region = region_for(mover, cc_min(mover->time_left, STRIDES_PER_GATHER * stride_time));
  vec3s middle = cc_local(0, mover->size.height / 2, 0);
  return cc_scene_gather(&mover->scene, cc_region_widened(region, CC_TOUCH), &middle);
}

inline bool cc_mover_has_gathered(const cc_mover *mover, double time) {
  cc_region needed = region_for(mover, time);
  return cc_region_contains(&mover->scene.region, &needed);
}

void cc_mover_gather_if_needed(cc_mover *mover, double time) {
  if (!cc_mover_has_gathered(mover, time)) {
    cc_mover_gather(mover);
  }
}

void cc_mover_gather_also(cc_mover *mover, cc_region region) {
  const cc_region *held = &mover->scene.region;
  if (mover->scene.gathered && !cc_region_contains(held, &region)) {
    region = cc_region_widened(region, mover->limits.stride);
    cc_region both = {glms_vec3_minv(region.low, held->low), glms_vec3_maxv(region.high, held->high)};
    cc_scene_gather(&mover->scene, both, NULL);
  }
}

void cc_mover_stand(cc_mover *mover, const cc_rest *ground) {
  CC_ASSERT(ground->body != NULL);
  CC_ASSERT(cc_is_walkable(mover, ground->surface));
  mover->ground = *ground;
  mover->grounded = true;
  mover->velocity.y = 0;
}

void cc_mover_touch_nothing(cc_mover *mover) {
  cc_rest *ground = &mover->ground;
  ground->body = NULL;
  ground->piece = 0;
  ground->lift = 0;
  ground->point = mover->feet;
  ground->normal = ground->surface = cc_local(0, 1, 0);
  ground->on_face = ground->steep = false;
}

void cc_mover_leave_ground(cc_mover *mover) {
  cc_mover_touch_nothing(mover);
  mover->grounded = mover->may_step = false;
}
