#include "world/likeness.h"

#include "world/pose.h"
#include "world/shared_shape.h"

#include <stdlib.h>
#include <string.h>

/* All that a likeness points to. It seldom changes, so the likenesses of one body share it. */
typedef struct belongings {
  size_t holders;
  cc_shared_shape *shape;
  cc_traits traits;
  int8_t *outward;
  char id[];
} belongings;

/* A likeness follows its header in one block. */
typedef struct header {
  _Alignas(cc_body) size_t holders;
  belongings *belongings;
} header;

static header *header_of(cc_body *likeness) {
  CC_ASSERT(cc_is_likeness(likeness));
  return (header *)likeness - 1;
}

static void release_belongings(belongings *kept) {
  if (--kept->holders == 0) {
    cc_shape_release(kept->shape);
    cc_traits_free(kept->traits);
    free(kept->outward);
    free(kept);
  }
}

/* Nobody holds them yet. */
static belongings *copy_belongings(const cc_body *body) {
  belongings *kept = malloc(sizeof *kept + body->id_length + 1);
  int8_t *outward = body->outward ? malloc(body->shape.triangle_count) : NULL;
  cc_traits traits;
  if (!kept || (body->outward && !outward) || !cc_traits_copy(&traits, body->recipe.traits, NULL)) {
    free(kept);
    free(outward);
    return NULL;
  }
  *kept = (belongings){0, cc_shape_retain(body->recipe.shape), traits, outward};
  memcpy(kept->id, body->id, body->id_length + 1);
  if (outward) {
    memcpy(outward, body->outward, body->shape.triangle_count);
  }
  return kept;
}

/* The traits that can change in place. */
static cc_traits settable(const cc_body *body) {
  return (cc_traits){.surface = body->recipe.traits.surface, .volume = body->recipe.traits.volume};
}

static bool has_belongings_of(const cc_body *body, const cc_body *likeness) {
  return likeness && likeness->serial == body->serial && likeness->recipe.shape == body->recipe.shape &&
         cc_traits_equal(settable(likeness), settable(body));
}

static size_t size_of(const cc_body *body) {
  return cc_is_stepped(body->motion, body->character) ? CC_LIKENESS_SIZE : sizeof(cc_body);
}

/* What only a character's own moves read is left out. It is pinned, so that a prediction may run under its id. */
static void draw(cc_body *likeness, const cc_body *body, const belongings *kept) {
  static const cc_burden NO_BURDEN = {0};
  memcpy(likeness, body, size_of(body));
  likeness->id = kept->id;
  likeness->outward = kept->outward;
  likeness->recipe.traits = kept->traits;
  likeness->handle = NULL;
  likeness->pinned = true;
  likeness->burden = &NO_BURDEN;
  likeness->ignored_keys = NULL;
  likeness->ignored_count = 0;
  likeness->next_in_bucket = NULL;
  likeness->recency = (cc_recency){0};
  memset(likeness->slots, 0, sizeof likeness->slots);
}

cc_body *cc_likeness_of(const cc_body *body, cc_body *last) {
  CC_ASSERT(!cc_is_likeness(body));
  header *block = malloc(sizeof *block + size_of(body));
  bool shares = has_belongings_of(body, last);
  belongings *kept = shares ? header_of(last)->belongings : NULL;
  kept = block && !shares ? copy_belongings(body) : kept;
  if (!block || !kept) {
    free(block);
    return NULL;
  }
  cc_body *likeness = (cc_body *)(block + 1);
  draw(likeness, body, kept);
  /* Padding that differs only costs a copy. */
  if (shares && memcmp(likeness, last, size_of(body)) == 0) {
    free(block);
    return cc_likeness_retain(last);
  }
  *block = (header){1, kept};
  kept->holders++;
  return likeness;
}

cc_body *cc_likeness_retain(cc_body *likeness) {
  if (likeness) {
    header_of(likeness)->holders++;
  }
  return likeness;
}

void cc_likeness_release(cc_body *likeness) {
  if (likeness && --header_of(likeness)->holders == 0) {
    release_belongings(header_of(likeness)->belongings);
    free(header_of(likeness));
  }
}

bool cc_likeness_follows(const cc_body *earlier, const cc_body *later) {
  return earlier && later && earlier->placement == later->placement && earlier->leaps == later->leaps;
}

static double between(double later, double earlier, double back) {
  return later + (earlier - later) * back;
}

void cc_likeness_blend(const cc_body *earlier, const cc_body *later, double back, cc_body *blend) {
  CC_ASSERT(cc_likeness_follows(earlier, later));
  memcpy(blend, later, size_of(later));
  cc_body_state state = cc_state_between(cc_body_get_state(later), cc_body_get_state(earlier), back);
  cc_body_set_state(blend, &state);
  if (later->character) {
    cc_size_capsule(&blend->shape, between(later->shape.radius, earlier->shape.radius, back),
                    2 * between(later->shape.high.y, earlier->shape.high.y, back));
  }
}

/* No more than the distance of two unit quaternions, which is about half of the angle between them. */
static double quat_distance(cc_quat a, cc_quat b) {
  return sqrt(cc_max(2 - 2 * fabs(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w), 0));
}

cc_bounds cc_likeness_blend_bounds(const cc_body *earlier, const cc_body *later) {
  cc_bounds bounds = cc_bounds_around(cc_body_bounds(earlier), cc_body_bounds(later));
  /* The ends of a beam that turns swing out of the box around its two poses. */
  double swing =
      2 * cc_max(cc_body_arm(earlier), cc_body_arm(later)) * quat_distance(earlier->rotation, later->rotation);
  cc_vec3 margin = {swing, swing, swing};
  return (cc_bounds){cc_sub(bounds.low, margin), cc_add(bounds.high, margin)};
}
