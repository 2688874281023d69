/* Where a capsule's foot or head comes to rest. */
#ifndef CC_RESOLVER_REST_H
#define CC_RESOLVER_REST_H

#include "world/scene.h"

/** The end of a capsule. Its value is the direction, along Y, from that end to the middle. */
typedef enum cc_end { CC_HEAD = -1, CC_FOOT = 1 } cc_end;

/** Asks where one end of a capsule rests when it moves straight at the surfaces before it. Heights are measured from
 * the tip of that end toward the capsule's middle, so that a ceiling reads like a floor. */
typedef struct cc_rest_query {
  vec3s feet;
  cc_end end;
  float min_lift, max_lift;         /* How far the capsule moves to rest there; negative across a gap. */
  float max_reach;                  /* The highest point of contact. */
  float min_flatness, max_flatness; /* The cosine of the surface's slope. */
  float min_grip;                   /* The cosine of the contact's slope: 0 where the sphere only grazes. */
} cc_rest_query;

typedef struct cc_rest {
  const cc_body *body;
  uint32_t piece; /* Of the body, as `cc_source` numbers them. */
  float lift;
  vec3s point;
  vec3s normal;  /* From the point to the sphere's centre. */
  vec3s surface; /* The face's own normal. It differs from `normal` on an edge. */
  bool on_face;
  bool steep; /* On ground over the slope limit. As footing, it has the `surface` of the ground that it leads to. */
} cc_rest;

/** Makes a steep rest footing, with the surface of the walkable ground that it leads to. */
static inline void cc_rest_lead_to(cc_rest *steep, vec3s surface) {
  steep->surface = surface;
  steep->on_face = false;
}

static inline cc_hit cc_rest_hit(const cc_scene *scene, const cc_rest *rest, double distance) {
  return cc_scene_hit(scene, rest->body, rest->piece, rest->point, rest->surface, distance);
}

static inline vec3s cc_rest_tip(cc_size size, const cc_rest_query *query) {
  return CC_USUALLY(query->end == CC_FOOT) ? cc_by_parts(&query->feet) : cc_raised(query->feet, size.height);
}

/** All that a query can rest on passes this. */
static inline cc_sieve cc_rest_sieve(cc_size size, const cc_rest_query *query) {
  float side = (float)query->end;
  vec3s tip = cc_rest_tip(size, query);
  float from = tip.y + side * query->min_lift;
  float to = tip.y + side * query->max_reach;
  cc_region axis = {cc_at_height(tip, glm_min(from, to)), cc_at_height(tip, glm_max(from, to))};
  return (cc_sieve){cc_region_widened(axis, size.radius),
                    {tip.x, tip.z, size.radius, side},
                    tip.y * side + size.radius + query->min_lift - CC_TOUCH};
}

/** The highest rest that the query allows. */
bool cc_find_rest(cc_scene *scene, cc_size size, const cc_rest_query *query, cc_rest *rest);

/** The same for steep ground under the foot, which is mostly asked for where there is none. */
static inline bool cc_find_steep_rest(cc_scene *scene, cc_size size, const cc_rest_query *query, cc_rest *rest) {
  CC_ASSERT(query->end == CC_FOOT);
  cc_sieve sieve = cc_rest_sieve(size, query);
  return !(cc_scene_is_in_pieces(scene, &sieve) && scene->pieces.least_flatness >= query->max_flatness) &&
         cc_find_rest(scene, size, query, rest);
}

/** Near a seam, rounding decides which triangle the foot rests on, and a walk along it would have each in turn. Of
 * those that are at least this flat, this names the one whose face the foot is on, or else the first. */
void cc_rest_break_tie(cc_scene *scene, cc_size size, vec3s feet, float min_flatness, cc_rest *rest);

/** The height at which the planes of a steep contact and a walkable one meet, wherever on them the two lie. */
float cc_rest_meeting_height(const cc_rest *steep, const cc_rest *firm);

#endif
