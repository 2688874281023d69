/* Recovery from overlap. It moves the capsule and never touches its velocity.
 *
 * A shallow overlap is pushed out of. From a deep one, the nearest way out is searched for. Where there is none, as in
 * a crawlspace, the largest capsule that fits moves in its place, so the character can still walk out. */
#include "resolver/passes.h"
#include "resolver/wedge.h"
#include "world/inside.h"

enum { LATTICE_DIRECTIONS = 27, SEARCH_STEPS = 96, FIT_BISECTIONS = 20, ATTEMPTS = 3 + CC_MOST_CRUSHERS };

/* A way out through another solid counts this many times its length. */
static const float CROSSING_COST = 4;

/* The share of its radius that a squeezed capsule keeps. Smaller: its strides shrink with it and cost time, and it fits
 * through cracks. Larger: it is stuck fast in a narrow slot. */
static const float THINNEST = 1.0F / 8;

/* A surface that lies within 30 degrees of a character's plane may put it out of that plane, if there is no way out
 * within it. Smaller: it is thinned to fit beside a wall. Larger: it leaves by the side of a crawlspace. */
static const float ALONG_PLANE_SINE = 0.5F;

typedef struct escape {
  cc_mover *mover;
  bool may_cross; /* The middle is inside a static solid, which must be left whatever is in the way. */
  float cost;
  vec3s feet;
} escape;

/* How deep the capsule's middle is in a solid at `feet`, and the way out; 0 when it is in none. */
static float enclosed_depth(cc_mover *mover, vec3s feet, vec3s *way_out) {
  vec3s middle = cc_raised(feet, mover->size.height / 2);
  const cc_body *solid = cc_scene_gather(&mover->scene, cc_capsule_region(feet, mover->size), &middle);
  if (!solid) {
    return 0;
  }
  cc_vec3 direction;
  cc_vec3 point = cc_scene_to_world(&mover->scene, middle);
  double depth = cc_solid_exit(solid, point, point, &direction);
  *way_out = cc_narrow(cc_view_to_local(&mover->scene.view, direction));
  return (float)cc_max(depth, CC_NOISE);
}

static void search_along(escape *best, vec3s direction, float depth) {
  cc_mover *mover = best->mover;
  cc_plane way = {direction, 0};
  if (!cc_confine_cut(mover, &way)) {
    return;
  }
  float gone = 0;
  float weight = 1;
  for (int i = 0; i < SEARCH_STEPS && gone * weight < best->cost; i++) {
    gone += glm_max(depth, mover->size.radius / 2);
    vec3s next = cc_along(mover->feet, way.normal, gone);
    /* From the start each time: a surface that lay just where two rays meet could be missed by both. */
    if (cc_crosses_surface(mover, (cc_size){0, mover->size.height}, mover->feet, next)) {
      if (!best->may_cross) {
        return;
      }
      weight = CROSSING_COST;
    }
    vec3s unused;
    depth = enclosed_depth(mover, next, &unused);
    if (depth == 0 && cc_push_out(mover, mover->size, &next)) {
      float cost = glms_vec3_distance(next, mover->feet) * weight;
      best->feet = cost < best->cost ? next : best->feet;
      best->cost = glm_min(cost, best->cost);
      return;
    }
  }
}

static bool search_way_out(cc_mover *mover, vec3s likeliest, float limit, bool may_cross) {
  float depth = enclosed_depth(mover, mover->feet, &likeliest);
  escape best = {mover, may_cross, limit, mover->feet};
  search_along(&best, likeliest, depth);
  /* Toward each face, edge and corner of a cube round the capsule, the upper ones first. */
  for (int i = 0; i < LATTICE_DIRECTIONS; i++) {
    int layer = i / 9;
    int row = i / 3 % 3;
    vec3s direction = cc_local((float)(i % 3 - 1), (float)(1 - layer), (float)(row - 1));
    if (glms_vec3_norm2(direction) > 0) {
      search_along(&best, glms_vec3_normalize(direction), depth);
    }
  }
  mover->feet = best.feet;
  return best.cost < limit;
}

/* The largest capsule between `small` and the mover's own that can be pushed clear. */
static bool shrink_toward(cc_mover *mover, cc_size small) {
  cc_size large = mover->size;
  vec3s best = mover->feet;
  if (!cc_push_out(mover, small, &best)) {
    return false;
  }
  for (int i = 0; i < FIT_BISECTIONS; i++) {
    cc_size middle = {(small.radius + large.radius) / 2, (small.height + large.height) / 2};
    vec3s feet = mover->feet;
    if (cc_push_out(mover, middle, &feet)) {
      small = middle;
      best = feet;
    } else {
      large = middle;
    }
  }
  mover->feet = best;
  CC_ASSERT(small.radius <= mover->size.radius && small.height <= mover->size.height);
  mover->size = small;
  mover->limits.stride = small.radius * CC_STRIDE;
  return true;
}

/* Height goes first, as a thinner capsule could be walked further into the walls. */
static bool shrink_to_fit(cc_mover *mover) {
  cc_size size = mover->size;
  float thin = glm_max(size.radius * THINNEST, (float)CC_MIN_CAPSULE_RADIUS / 2);
  return shrink_toward(mover, (cc_size){size.radius, 2 * size.radius}) ||
         shrink_toward(mover, (cc_size){thin, size.height}) || shrink_toward(mover, (cc_size){thin, 2 * thin});
}

typedef struct all_but {
  const cc_crush *crush;
  const cc_body *body;
} all_but;

static bool is_another(const void *context, const cc_body *body) {
  const all_but *seen = context;
  return body != seen->body && cc_is_no_crusher(seen->crush, body);
}

/* The planes of the contacts know nothing of a kerb that can be stepped up, or of an edge that the head rounds. */
static bool step_clear(cc_mover *mover, const cc_touch *touch, float limit) {
  vec3s across = cc_flat(touch->contact.normal);
  if (!mover->grounded || touch->contact.pierced || glms_vec3_norm(across) < CC_WALL_COSINE) {
    return false;
  }
  float distance = glm_min(-touch->contact.gap / glms_vec3_norm(across), limit + touch->contact.gap);
  cc_vec3 start = cc_mover_delta(mover);
  cc_scene_see(&mover->scene, is_another, &(all_but){&mover->crush, touch->source.body});
  cc_shove(mover, cc_widen(glms_vec3_scale(glms_vec3_normalize(across), distance)));
  cc_crush_look_past(mover);
  if (cc_push_out_within(mover, -touch->contact.gap)) {
    return true;
  }
  cc_mover_shift(mover, cc_sub(start, cc_mover_delta(mover)));
  return false;
}

static bool give_way(cc_mover *mover, const cc_touch *touch) {
  if (cc_crush_holds_against(mover, touch->source.body)) {
    return false;
  }
  float depth = -touch->contact.gap;
  float limit = depth * (float)cc_wedge_leverage(mover, touch->source.body, depth);
  return cc_push_out_within(mover, limit) || step_clear(mover, touch, limit) ||
         cc_crush_push_into_loose(mover, touch->source.body, limit);
}

/* A capsule that was put into a body is taken out of it. One that a body has come at stays where it is. */
static bool has_come_at(const cc_mover *mover, const cc_body *body, bool deep) {
  return !(cc_is_zero(body->linear) && cc_is_zero(body->angular)) && (mover->grounded || !deep);
}

/* The way out is longer within a plane that meets the surface at a slant. */
static bool search_past(cc_mover *mover, const cc_contact *contact) {
  float limit = cc_push_limit(mover->size, contact);
  float slanted = limit / glm_max(cc_share_in_plane(mover, contact->normal), ALONG_PLANE_SINE);
  return -contact->gap > mover->limits.skin && search_way_out(mover, contact->normal, slanted, false);
}

static bool leave_plane(cc_mover *mover, const cc_contact *contact) {
  if (cc_share_in_plane(mover, contact->normal) >= ALONG_PLANE_SINE) {
    return false;
  }
  mover->locked = false;
  bool freed = cc_push_out(mover, mover->size, &mover->feet) || search_past(mover, contact);
  mover->locked = true;
  return freed;
}

/* A mesh has no inside, as it may be a room. But one that is thinner than the capsule is none: it is a door that has
 * shut on it, whose two faces would hold a shrunken capsule for ever. */
static bool leave_thin_mesh(cc_mover *mover, const cc_touch *touch) {
  const cc_body *body = touch->source.body;
  cc_vec3 size = cc_sub(body->shape.high, body->shape.low);
  return body->shape.kind == CC_SHAPE_MESH && cc_min(cc_min(size.x, size.y), size.z) < 2 * mover->size.radius &&
         cc_body_holds(mover->scene.view.world, body, cc_scene_to_world(&mover->scene, cc_mover_middle(mover))) &&
         search_way_out(mover, glms_vec3_negate(touch->contact.normal), CROSSING_COST * mover->size.height, true);
}

/* Static geometry comes first: what squeezes the capsule against it is set aside before the capsule is shrunk. */
static bool get_clear(cc_mover *mover, const cc_body *enclosing, const cc_touch *touch) {
  const cc_contact *deepest = &touch->contact;
  const vec3s up = {{0, 1, 0}};
  if (enclosing && enclosing->motion == CC_MOTION_STATIC) {
    return search_way_out(mover, up, (float)CC_MAX_TRAVEL, true);
  }
  if (enclosing) {
    return (!has_come_at(mover, enclosing, true) && search_way_out(mover, up, 2 * mover->size.height, false)) ||
           cc_crush_set_aside(mover, enclosing);
  }
  if (has_come_at(mover, touch->source.body, deepest->pierced)) {
    return give_way(mover, touch) || cc_crush_set_aside(mover, NULL) || shrink_to_fit(mover);
  }
  return cc_push_out(mover, mover->size, &mover->feet) || search_past(mover, deepest) || leave_plane(mover, deepest) ||
         leave_thin_mesh(mover, touch) || cc_crush_set_aside(mover, NULL) || shrink_to_fit(mover);
}

bool cc_recover(cc_mover *mover) {
  if (cc_was_squeezed(mover)) {
    cc_crush_recall(mover, &(cc_squeezes){0});
  }
  return cc_free_capsule(mover);
}

/* Characters hold nobody in a solid: those that the way out runs into part afterwards. */
bool cc_free_capsule(cc_mover *mover) {
  /* A long way out is rounded coarsely, so it is checked from where it ends. */
  for (int i = 0; i < ATTEMPTS; i++) {
    const cc_body *enclosing = cc_gather_in_company(mover);
    cc_touch touch;
    bool touches = cc_scene_deepest(&mover->scene, mover->size, mover->feet, CC_TOUCH - mover->limits.noise, &touch);
    mover->depth = touches ? -touch.contact.gap : 0;
    if (CC_USUALLY(!enclosing && mover->depth <= CC_OVERLAP)) {
      mover->ground.point = mover->feet;
      return true;
    }
    cc_meet_characters(mover, CC_CHARACTERS_PASSED);
    if (!get_clear(mover, enclosing, &touch)) {
      return false;
    }
  }
  return false;
}
