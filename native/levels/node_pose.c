#include "levels/node_pose.h"

#include "character_controller/world.h"
#include "world/pose.h"

/* Of an axis's length. Smaller: the rounding of a matrix of floats counts as shear, and its instances share nothing.
 * Larger: a vertex may be off by more than a micrometre for each metre. */
static const double LEAST_SHEAR = 1e-6;

/* What rounding in doubles leaves of a scale of 1, and of the level part of an upright axis. */
static const double ROUNDING = 1e-12;

/* An axis whose level part is shorter than this is upright, as nearly as a file's floats can say. */
static const double UPRIGHT = 1e-6;

static cc_vec3 unit_across(cc_vec3 v, cc_vec3 axis, cc_vec3 fallback) {
  cc_vec3 across = cc_cross(axis, cc_cross(v, axis));
  return cc_length(across) > ROUNDING * cc_length(v) ? cc_unit_or(across, fallback) : fallback;
}

/* An axis that is scaled to nothing is made up from the others. */
static cc_basis rotation_in(const cc_basis *basis) {
  cc_vec3 z = cc_unit_or(basis->z, cc_unit_or(cc_cross(basis->x, basis->y), cc_vec(0, 0, 1)));
  cc_vec3 any = unit_across(cc_vec(0, 1, 0), z, cc_vec(1, 0, 0));
  cc_vec3 y = unit_across(basis->y, z, unit_across(cc_cross(z, basis->x), z, any));
  bool mirrored = cc_dot(cc_cross(y, z), basis->x) < 0;
  if (mirrored && y.y < -UPRIGHT) {
    y = cc_scale(y, -1);
  }
  return (cc_basis){cc_cross(y, z), y, z};
}

/* Each row is the quaternion times one of its own parts. The row of the largest part is the most precise. */
static cc_quat quat_of(const cc_basis *b) {
  const cc_quat rows[] = {
      {b->y.z - b->z.y, b->z.x - b->x.z, b->x.y - b->y.x, 1 + b->x.x + b->y.y + b->z.z},
      {1 + b->x.x - b->y.y - b->z.z, b->x.y + b->y.x, b->z.x + b->x.z, b->y.z - b->z.y},
      {b->x.y + b->y.x, 1 - b->x.x + b->y.y - b->z.z, b->y.z + b->z.y, b->z.x - b->x.z},
      {b->z.x + b->x.z, b->y.z + b->z.y, 1 - b->x.x - b->y.y + b->z.z, b->x.y - b->y.x},
  };
  const double squares[] = {rows[0].w, rows[1].x, rows[2].y, rows[3].z};
  int best = 0;
  for (int i = 1; i < 4; i++) {
    best = squares[i] > squares[best] + ROUNDING ? i : best;
  }
  return cc_quat_unit(rows[best]);
}

cc_node_pose cc_split_placement(const cc_placement *placement) {
  const cc_basis *basis = &placement->basis;
  cc_basis turn = rotation_in(basis);
  return (cc_node_pose){placement->origin,
                        quat_of(&turn),
                        {cc_unrotate(&turn, basis->x), cc_unrotate(&turn, basis->y), cc_unrotate(&turn, basis->z)}};
}

static bool is_scale(double along, double across, double other_across) {
  double size = fabs(along);
  return size >= 1 / CC_MAX_SCALE && size <= CC_MAX_SCALE && fabs(across) + fabs(other_across) <= LEAST_SHEAR * size;
}

static double tidy(double scale) {
  return fabs(fabs(scale) - 1) < ROUNDING ? copysign(1, scale) : scale;
}

bool cc_pose_is_scaled(const cc_node_pose *pose, cc_vec3 *scale) {
  const cc_basis *b = &pose->rest;
  if (!is_scale(b->x.x, b->x.y, b->x.z) || !is_scale(b->y.y, b->y.x, b->y.z) || !is_scale(b->z.z, b->z.x, b->z.y)) {
    return false;
  }
  *scale = cc_vec(tidy(b->x.x), tidy(b->y.y), tidy(b->z.z));
  return true;
}

double cc_yaw_of(cc_quat rotation) {
  cc_basis basis = cc_basis_of(rotation);
  cc_vec3 back = basis.z;
  /* Whoever looks straight down has the top of the head where the face was, and whoever looks up, the chin. */
  if (cc_hypot(back.x, back.z) < UPRIGHT) {
    back = cc_scale(basis.y, -back.y);
  }
  /* Adding 0 turns -0 into 0, and so -180 degrees into 180. */
  return cc_atan2(back.x + 0.0, back.z) / CC_RADIANS_PER_DEGREE;
}
