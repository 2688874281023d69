/* Which faces of a one-way body are there for a capsule. A face is there only while the foot is above it, and every
 * other face is left out of the gathering, so the passes that follow need no rule of their own:
 *
 *        ( )
 *     ====o====    ===( )===    ( )=======    =========
 *                                                ( )
 *       holds        passes       passes        passes
 */
#ifndef CC_WORLD_ONE_WAY_H
#define CC_WORLD_ONE_WAY_H

#include "geometry/ray.h"
#include "world/body.h"

/** Upward part of the normal from which a face is a top and not a side, 70 degrees from level. Smaller: the sides of a
 * tilted slab catch a fall. Larger: a fall goes through a steep slope. */
#define CC_TOP_COSINE 0.34

/** A plane that is `height` from the foot's centre along its normal. With a zero normal there is none. */
typedef struct cc_level {
  cc_vec3 normal;
  double height;
} cc_level;

/** The ball of a capsule's foot, in world space, and what decides about the edges near it. */
typedef struct cc_foot {
  double radius; /* 0 for a query that takes one-way bodies as solid. */
  cc_vec3 centre, up;
  double walkable;      /* The cosine of the slope limit. */
  cc_vec3 heading;      /* Where it is going. */
  bool stood;           /* Whether it was on the ground, which it may have yet to find. */
  bool walks;           /* Whether it stands, so that no edge over its sole is in its way. */
  bool slides;          /* Whether steep faces hold it. */
  bool before_step;     /* Whether to judge bodies where they were before the world's last step. */
  const cc_body *floor; /* What it stands on. May be NULL. */
  cc_level sole;        /* It gets onto the edges that are under this. */
  cc_level lid;         /* The lowest top that it is passing through, */
  double lid_height;    /* and how far over the centre it meets that. */
  bool brushes;         /* Whether it touches a top over its sole. */
  cc_level opening;     /* The top that it drops through. */
} cc_foot;

/** A foot in mid-air that goes nowhere. `up` is of unit length. */
cc_foot cc_foot_at(cc_vec3 feet, cc_vec3 up, double radius, double walkable);

/** Finds the foot's lid, what it brushes, and the opening of the filter's `self`. Returns the body of the lid, or NULL.
 */
const cc_body *cc_foot_survey(cc_foot *foot, const cc_world *world, const cc_filter *filter);

/** Whether a face of a one-way body is solid to the foot. `face` is a triangle's number, twice a box's axis plus one
 * for its positive end, or 0 for a round shape. */
bool cc_face_holds(const cc_foot *foot, const cc_body *body, uint32_t face);

/** Whether a ray has come down on a top of a one-way body. The ray, the hit and `up` are in the body's frame. */
bool cc_ray_lands(const cc_body *body, uint32_t face, const cc_ray *ray, const cc_ray_hit *hit, cc_vec3 up);

/** The unit normal of a triangle, as it is wound. */
cc_vec3 cc_wound_normal(const cc_shape *shape, uint32_t face);

/** Fills a mesh's `outward`, as a slab has undersides that no foot may rest on. False when out of memory. */
bool cc_find_outward(const cc_world *world, cc_body *body);

#endif
