#include "geometry/round.h"

enum { CAST_STEPS = 64, BISECTIONS = 40 };

static cc_vec3 across(const cc_round *round, cc_vec3 v) {
  return cc_add_scaled(v, round->axis, -cc_dot(v, round->axis));
}

static cc_vec3 any_way_across(const cc_round *round) {
  return cc_unit_or(across(round, fabs(round->axis.x) < 0.9 ? cc_vec(1, 0, 0) : cc_vec(0, 0, 1)), round->axis);
}

cc_round_offset cc_round_offset_of(const cc_round *round, cc_vec3 point) {
  CC_ASSERT(cc_is_unit(round->axis));
  CC_ASSERT(round->half_length >= 0 && round->radius >= 0);
  cc_vec3 from_centre = cc_sub(point, round->centre);
  double along = cc_dot(from_centre, round->axis);
  cc_vec3 radial = across(round, from_centre);
  double width = cc_length(radial);
  cc_vec3 side = width > CC_CAST_GAP ? cc_scale(radial, 1 / width) : any_way_across(round);
  cc_vec3 cap = along < 0 ? cc_scale(round->axis, -1) : round->axis;
  double past_cap = fabs(along) - round->half_length;
  double past_side = width - round->radius;
  if (past_cap > 0 && past_side > 0) {
    double distance = sqrt(past_cap * past_cap + past_side * past_side);
    cc_vec3 normal = cc_add_scaled(cc_scale(cap, past_cap / distance), side, past_side / distance);
    return (cc_round_offset){distance - round->rounding, normal, round->radius > 0};
  }
  return (cc_round_offset){cc_max(past_cap, past_side) - round->rounding, past_cap > past_side ? cap : side, false};
}

/* The height at which the vertical line through `point` comes nearest to the shape's own axis. */
static double height_nearest_axis(const cc_round *round, cc_vec3 point, double bottom, double top) {
  cc_vec3 from_centre = cc_sub(point, round->centre);
  double lean2 = round->axis.x * round->axis.x + round->axis.z * round->axis.z;
  double along = lean2 > CC_PARALLEL ? (from_centre.x * round->axis.x + from_centre.z * round->axis.z) / lean2 : 0;
  along = cc_clamp(along, -round->half_length, round->half_length);
  return cc_clamp(round->centre.y + along * round->axis.y, bottom, top);
}

/* Distance to a convex shape is convex along the capsule's axis, and the normal's Y is its slope. */
cc_contact cc_round_contact(const cc_round *round, vec3s feet, cc_size size) {
  double bottom = (double)feet.y + size.radius;
  double top = cc_max(bottom, (double)feet.y + size.height - size.radius);
  cc_vec3 point = cc_widen(feet);
  point.y = height_nearest_axis(round, point, bottom, top);
  cc_round_offset offset = cc_round_offset_of(round, point);
  for (int i = 0; i < BISECTIONS && fabs(offset.normal.y) > CC_CAST_GAP; i++) {
    *(offset.normal.y > 0 ? &top : &bottom) = point.y;
    if (top - bottom < CC_CAST_GAP) {
      break;
    }
    point.y = (bottom + top) / 2;
    offset = cc_round_offset_of(round, point);
  }
  return (cc_contact){cc_narrow(cc_add_scaled(point, offset.normal, -offset.distance)), cc_narrow(offset.normal),
                      (float)(offset.distance - size.radius), !offset.on_rim, offset.distance < CC_NOISE};
}

/* Newton's method. The shape lies behind every tangent plane, so no step goes too far. */
bool cc_round_cast(const cc_round *round, cc_vec3 origin, cc_vec3 direction, double radius, double *distance,
                   cc_round_offset *offset) {
  CC_ASSERT(cc_is_unit(direction));
  CC_ASSERT(radius >= 0);
  double gone = 0;
  for (int i = 0; i < CAST_STEPS && gone <= *distance; i++) {
    *offset = cc_round_offset_of(round, cc_add_scaled(origin, direction, gone));
    double gap = offset->distance - radius;
    double approach = -cc_dot(offset->normal, direction);
    if (approach <= 0 || gap < -CC_NOISE) {
      return false;
    }
    if (gap < CC_CAST_GAP) {
      *distance = gone;
      return true;
    }
    gone += gap / approach;
  }
  return false;
}

cc_vec3 cc_round_rim_face(const cc_round *round, cc_vec3 normal, cc_vec3 wanted) {
  cc_vec3 cap = cc_dot(normal, round->axis) < 0 ? cc_scale(round->axis, -1) : round->axis;
  cc_vec3 side = cc_unit_or(across(round, normal), cap);
  return cc_dot(cap, wanted) >= cc_dot(side, wanted) ? cap : side;
}
