/* Sliding along obstacles. The capsule is tried at the end of its move. If it overlaps something there, a plane that
 * touches the obstacle cuts off the ends that lie behind it, and the nearest end that is left is tried next.
 *
 *     start o
 *            \   wanted move
 *     --------\--o------  the cut, and on it the nearest end that is left
 *     #########\#|######
 *               x
 *
 * Every plane leaves the start on its free side, so the result is never longer than the move and never against it.
 * Under a steady input the character therefore only gains ground or rests, which is why it cannot jitter in a corner.
 */
#include "resolver/slide.h"

#include "resolver/passes.h"

/* A plane only touches a curved obstacle, so exact cuts can close in on a gap between two without ever clearing it.
 * After EXACT_CUTS, a cut allows only half of the way to its obstacle, and the last CLOSING_CUTS allow none of it.
 * Fewer exact cuts: the capsule stops short in ordinary corners. More: too few are left to get clear, and it jams. */
enum { EXACT_CUTS = 5, CLOSING_CUTS = 2 };

/* The least share of a move's rise that the slope under its end must account for, to be scaled up to the whole rise.
 * Smaller: a nearly level contact is magnified, sideways lean and all, and turns the cut the wrong way. Larger: going
 * up a rounded edge at an angle, the ground is taken to rise along the move and not toward the edge. */
static const float LEAST_EXPLAINED_RISE = 1.0F / 16;

typedef struct cut {
  cc_obstacle obstacle;
  cc_plane plane;
} cut;

/* The plane through a contact that was measured at `feet`. Its gap is how far the start of the move is from it. */
static cut cut_at(const cc_mover *mover, const cc_touch *touch, vec3s feet) {
  float gap = touch->contact.gap + glms_vec3_dot(touch->contact.normal, glms_vec3_sub(mover->feet, feet));
  return (cut){{touch->source.body, touch->source.number, touch->contact}, {touch->contact.normal, gap}};
}

/* A walker backs out of an edge along the ground, not along the contact's normal, and that normal turns as it does. So
 * the contact is measured again where the capsule comes free: the edge's height over the ground stays the same, and
 * Pythagoras gives the distance along the ground at which it is one radius away. */
static cut cut_at_exit(const cc_mover *mover, cc_touch touch, const cc_stance *stance, bool free_move) {
  vec3s feet = stance->feet;
  vec3s up = stance->follows.body && stance->follows.on_face ? stance->follows.surface : cc_local(0, 1, 0);
  float radius = mover->size.radius;
  float distance = radius + touch.contact.gap;
  float upward = glms_vec3_dot(touch.contact.normal, up);
  vec3s outward = cc_along(touch.contact.normal, up, -upward);
  float sideways = glms_vec3_norm(outward);
  if (!free_move && !touch.contact.on_face && fabsf(upward) > CC_UPRIGHT_COSINE && sideways > CC_WALL_COSINE) {
    float clear = sqrtf(glm_max(radius * radius - distance * distance * upward * upward, 0));
    feet = cc_along(feet, outward, clear / sideways - distance);
    touch.contact = cc_touch_measure(&touch, feet, mover->size);
  }
  return cut_at(mover, &touch, feet);
}

/* The deepest overlap is with the surface itself, never with a seam in it. But if the start is behind that surface's
 * plane, the way came round a corner, and what counts is what it touched first. */
static cut find_cut(cc_mover *mover, const cc_touch *deepest, const cc_stance *stance, float allowed, bool free_move) {
  cut found = cut_at_exit(mover, *deepest, stance, free_move);
  cc_touch first;
  float share = 0;
  if ((deepest->contact.pierced || found.plane.gap < mover->limits.noise / 2 - allowed) &&
      cc_scene_entry(&mover->scene, mover->size, mover->feet, stance->feet, allowed, &first, &share)) {
    found = cut_at(mover, &first, cc_along(mover->feet, glms_vec3_sub(stance->feet, mover->feet), share));
  }
  found.plane.gap = glm_max(found.plane.gap, 0);
  return found;
}

/* The slope of a plane through both ends of `way`. On curved ground the slope under the end does not give the true
 * rise, so it is scaled until it does. Where it gives too little of it, the rest is added along the way instead. */
static vec3s followed_gradient(const cc_stance *stance, vec3s way) {
  vec3s gradient = stance->follows.body ? cc_gradient(stance->follows.normal) : glms_vec3_zero();
  float explained = glms_vec3_dot(gradient, way);
  if (explained * way.y > way.y * way.y * LEAST_EXPLAINED_RISE) {
    return glms_vec3_scale(gradient, way.y / explained);
  }
  return cc_along(gradient, cc_flat(way), (way.y - explained) / glms_vec3_norm2(cc_flat(way)));
}

/* The upright plane through the line where `plane` meets ground of this slope. Its normal is zero if they are parallel,
 * and so never meet. */
static cc_plane on_gradient(cc_plane plane, vec3s gradient) {
  vec3s normal = cc_along(cc_flat(plane.normal), gradient, plane.normal.y);
  float length = glms_vec3_norm(normal);
  return length < CC_UPRIGHT_COSINE ? (cc_plane){{{0, 0, 0}}, 0}
                                    : (cc_plane){glms_vec3_scale(normal, 1 / length), plane.gap / length};
}

/* Turns a cut into an upright one, for a capsule whose height follows from its horizontal place. Even a level ceiling
 * is a wall to someone who walks uphill: it stands where the rising head would meet the ceiling.
 *
 * An obstacle that the capsule touches already is cut on the slope where it stands, as the end of the move lies on
 * ground behind the obstacle, which it will never reach. If no slope meets the cut, the way ahead is simply closed. */
static cc_plane upright_cut(const cc_mover *mover, cc_plane plane, const cc_stance *stance) {
  vec3s way = glms_vec3_sub(stance->feet, mover->feet);
  if (plane.gap <= CC_HOLD_GAP && stance->follows.body && way.y != 0) {
    cc_plane here = on_gradient(plane, cc_gradient(mover->ground.normal));
    if (here.gap + glms_vec3_dot(here.normal, way) < -CC_TOUCH) {
      return here;
    }
  }
  plane = on_gradient(plane, followed_gradient(stance, way));
  return glms_vec3_norm2(plane.normal) > 0 ? plane : (cc_plane){glms_vec3_normalize(glms_vec3_negate(cc_flat(way))), 0};
}

static void add_cut(cc_mover *mover, cc_slide *slide, const cc_touch *deepest, float allowed, bool free_move) {
  CC_ASSERT(slide->count < CC_SLIDE_CUTS);
  cut found = find_cut(mover, deepest, &slide->end, allowed, free_move);
  cc_plane plane = free_move ? found.plane : upright_cut(mover, found.plane, &slide->end);
  if (!cc_confine_cut(mover, &plane)) {
    vec3s way = glms_vec3_sub(mover->feet, slide->end.feet);
    plane = (cc_plane){glms_vec3_normalize(free_move ? way : cc_flat(way)), 0};
  }
  if (slide->count >= EXACT_CUTS) {
    plane.gap = slide->count + CLOSING_CUTS < CC_SLIDE_CUTS ? plane.gap / 2 : 0;
  }
  CC_ASSERT(plane.gap >= 0); /* Standing still is allowed. */
  CC_ASSERT(free_move || plane.normal.y == 0);
  /* A move that is lost in rounding has no direction to close. */
  CC_ASSERT(free_move || cc_is_unit(cc_widen(plane.normal)) ||
            cc_flat_distance(slide->end.feet, mover->feet) < CC_NOISE);
  CC_ASSERT(found.obstacle.body != NULL);
  slide->obstacles[slide->count] = found.obstacle;
  slide->planes[slide->count++] = plane;
}

/* Places the capsule, and says whether it is clear there. */
static bool try_stance(cc_mover *mover, vec3s move, cc_placer *place, float allowed, cc_stance *stance,
                       cc_touch *deepest) {
  stance->feet = glms_vec3_add(mover->feet, move);
  stance->follows.body = NULL;
  stance->known_clear = false;
  if (place) {
    place(mover, stance);
  }
  bool touches = !stance->known_clear &&
                 cc_scene_deepest(&mover->scene, mover->size, stance->feet, CC_TOUCH - mover->limits.noise, deepest);
  stance->depth = touches ? -deepest->contact.gap : 0;
  return stance->depth <= allowed;
}

/* Ends a slide where it began. The placer still has its say, as the ground may have moved. */
static void stay(cc_mover *mover, cc_placer *place, float allowed, cc_slide *slide) {
  cc_touch deepest;
  if (!place || !try_stance(mover, glms_vec3_zero(), place, allowed, &slide->end, &deepest)) {
    slide->end = (cc_stance){.feet = mover->feet, .follows = mover->ground, .depth = mover->depth};
    slide->end.follows.body = cc_is_walkable(mover, mover->ground.surface) ? mover->ground.body : NULL;
  }
}

void cc_slide_by(cc_mover *mover, const vec3s *asked, cc_placer *place, cc_slide *slide) {
  CC_ASSERT(cc_is_finite(cc_widen(*asked)));
  CC_ASSERT(!place || asked->y == 0);
  /* A slide along what it already overlaps a little must not be refused for rounding. */
  float allowed = glm_clamp(mover->depth + mover->limits.noise, CC_TOUCH, CC_DEEPEST_TOUCH + mover->limits.noise);
  cc_vec3 wanted = cc_confine(mover, cc_widen(*asked));
  vec3s move = cc_narrow(wanted);
  slide->count = 0;
  slide->jammed = false;
  float least = 0; /* Any move that was asked for is tried; one that the cuts leave must be more than rounding. */
  while (glms_vec3_norm2(move) > least) {
    cc_touch deepest;
    if (CC_USUALLY(try_stance(mover, move, place, allowed, &slide->end, &deepest))) {
      return;
    }
    cc_vec3 solved = wanted;
    slide->jammed = slide->count == CC_SLIDE_CUTS;
    if (!slide->jammed) {
      add_cut(mover, slide, &deepest, allowed, !place);
      slide->jammed = !cc_planes_solve(slide->planes, slide->count, &solved);
    }
    move = slide->jammed ? glms_vec3_zero() : cc_narrow(solved);
    least = mover->limits.noise * mover->limits.noise;
  }
  stay(mover, place, allowed, slide);
}

void cc_slide_keep_touching(cc_slide *slide, vec3s start, float slack) {
  vec3s way = glms_vec3_sub(slide->end.feet, start);
  int kept = 0;
  for (int i = 0; i < slide->count; i++) {
    if (slide->jammed || slide->planes[i].gap + glms_vec3_dot(slide->planes[i].normal, way) <= slack) {
      slide->planes[kept] = slide->planes[i];
      slide->obstacles[kept++] = slide->obstacles[i];
    }
  }
  slide->count = kept;
}

inline void cc_slide_apply(cc_mover *mover, cc_slide *slide) {
  CC_ASSERT(cc_is_finite(cc_widen(slide->end.feet)));
  cc_slide_keep_touching(slide, mover->feet, CC_TOUCH);
  mover->walked += cc_flat_distance(slide->end.feet, mover->feet);
  mover->feet = cc_by_parts(&slide->end.feet);
  mover->depth = slide->end.depth;
}

void cc_slide_far(cc_mover *mover, vec3s move) {
  int strides = (int)ceilf(glms_vec3_norm(move) / mover->limits.stride);
  for (int i = 0; i < strides; i++) {
    vec3s start = mover->feet;
    cc_slide slide;
    cc_slide_from(mover, glms_vec3_scale(move, 1 / (float)strides), NULL, &slide);
    cc_slide_apply(mover, &slide);
    if (glms_vec3_distance2(start, mover->feet) == 0) {
      break;
    }
  }
}
