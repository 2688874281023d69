/* Steps whose face is bevelled, round or steep. The foot meets such a face before it can reach the top, so rays look up
 * and down the face for its two ends. They find a tread that is too narrow for the foot itself to come down on. */
#include "resolver/passes.h"
#include "resolver/short_ray.h"

enum { SAMPLES = 8 };

/* The gentlest slope that is searched across its whole width. */
static const float GENTLEST = 0.25F;

typedef struct face {
  cc_mover *mover;
  const cc_rest *rest;
  vec3s uphill; /* Horizontal. */
  float width;  /* The most that the face of a step can span. */
} face;

static bool look_down(const face *f, float along, float top, float depth, cc_short_ray_hit *hit) {
  vec3s above = cc_at_height(cc_along(f->rest->point, f->uphill, along), top);
  return cc_short_ray(&f->mover->scene, above, cc_local(0, -1, 0), depth, hit);
}

/* Follows the face down for a step's height, to whatever it ends on. */
static bool find_base(const face *f, cc_short_ray_hit *base) {
  const cc_limits *limits = &f->mover->limits;
  for (int i = 1; i <= SAMPLES; i++) {
    if (!look_down(f, -f->width * (float)i / SAMPLES, f->rest->point.y + CC_HEIGHT_SLACK,
                   limits->step + 3 * CC_HEIGHT_SLACK, base)) {
      return false;
    }
    if (cc_is_walkable(f->mover, base->surface) || glms_vec3_dot(base->surface, f->uphill) >= 0) {
      return cc_is_walkable(f->mover, base->surface);
    }
  }
  return false;
}

static bool is_same_face(const cc_rest *rest, const cc_short_ray_hit *hit) {
  return cc_parallel(rest->surface, hit->surface) &&
         fabsf(glms_vec3_dot(hit->surface, glms_vec3_sub(hit->point, rest->point))) < CC_HEIGHT_SLACK;
}

/* Looks along the height of the limit, and then down from that line: back from where it ends, which does not move as
 * the character does. */
static bool find_top(const face *f, float limit, cc_short_ray_hit *top) {
  const cc_limits *limits = &f->mover->limits;
  float from_axis = f->mover->size.radius * glms_vec3_norm(cc_flat(f->rest->normal));
  vec3s eye = cc_at_height(cc_along(f->rest->point, f->uphill, -from_axis), limit);
  bool met = cc_short_ray(&f->mover->scene, eye, f->uphill, from_axis + f->width, top);
  if (met && (cc_is_walkable(f->mover, top->surface) || is_same_face(f->rest, top))) {
    return cc_is_walkable(f->mover, top->surface);
  }
  float end = top->distance - from_axis - limits->tread;
  float spacing = glm_max(f->width / SAMPLES, limits->tread);
  for (int i = 0; end > (float)i * spacing; i++) {
    if (look_down(f, end - (float)i * spacing, limit, limits->step + limits->snap, top) &&
        cc_is_walkable(f->mover, top->surface)) {
      return true;
    }
  }
  return false;
}

/* Right on top of a point, any direction is downhill. */
static face face_of(cc_mover *mover, const cc_rest *rest) {
  const cc_limits *limits = &mover->limits;
  vec3s downhill = cc_narrow(cc_unit_or(cc_widen(cc_flat(rest->normal)), cc_vec(1, 0, 0)));
  return (face){mover, rest, glms_vec3_negate(downhill),
                limits->step / glm_max(limits->rise, GENTLEST) + 2 * limits->tread};
}

bool cc_bevel_has_way_down(cc_mover *mover, cc_rest *rest) {
  face f = face_of(mover, rest);
  cc_short_ray_hit base;
  if (!find_base(&f, &base)) {
    return false;
  }
  cc_rest_lead_to(rest, base.surface);
  return true;
}

bool cc_bevel_leads_to_step(cc_mover *mover, cc_rest *rest) {
  face f = face_of(mover, rest);
  float limit = cc_step_limit(mover, rest);
  cc_short_ray_hit top;
  if (rest->point.y > limit || !find_top(&f, limit + CC_HEIGHT_SLACK, &top)) {
    return false;
  }
  /* On steep ground the limit rises with the foot, which ground below it must not let climb for ever. */
  if (mover->ground.steep && top.point.y < rest->point.y - CC_HEIGHT_SLACK) {
    return false;
  }
  cc_rest_lead_to(rest, top.surface);
  return true;
}
