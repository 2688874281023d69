/* What the rules for characters among other bodies share. */
#ifndef CC_WORLD_PUSH_H
#define CC_WORLD_PUSH_H

#include "world/body.h"
#include "world/burden.h"

/* Bounds on arguments, far beyond any game's, under which no product overflows. */
#define CC_ANY_SIZE 1e30
#define CC_SHORTEST_STEP 1e-9

/* A body of up to this share of a character's mass is light: the feet kick it, and it strikes no blow. Smaller: a
 * walker climbs onto cartons. Larger: it shoves away the low, heavy crate that was meant for a step. */
#define CC_LIGHT_SHARE 0.25

/* A character holds up this many times its own mass. A heavier body can crush it. */
#define CC_STRENGTH 2

bool cc_check_character(const cc_body *body, cc_error *error);

/** Checks a burden and gives it to a character's body, unless that is pinned. */
bool cc_character_set_burden(cc_body *character, const cc_burden *burden, cc_error *error);

/** Whether a body is among those that the character's was last told squeeze it. */
bool cc_was_squeezing(const cc_body *character, const cc_body *body);

/** Whether a body passes through the character: one that it was told to ignore, or a one-way body. */
bool cc_character_ignores(const cc_body *character, const cc_body *body);

/** Whether a dynamic body is light enough for a character to hold it up, or to stop it. */
bool cc_character_can_stop(const cc_body *character, const cc_body *body);

/** Adds to a dynamic body's velocity, within the world's limit, and does not turn it. */
bool cc_add_speed(cc_world *world, cc_body *body, cc_vec3 gain, cc_error *error);

/** The characters that one was pushed into, by the level part of `push`, on its way to where it is. Each hit's `normal`
 * is the way that the other must go, and `distance` how far. Returns the count. */
size_t cc_world_find_shoved(const cc_world *world, const cc_body *character, cc_vec3 push,
                            cc_hit hits[CC_MOST_TOUCHED]);

/** Keeps a list in order of key, so that the order of adding bodies never shows. What does not fit falls off its end.
 */
static inline void cc_insert_by_key(cc_hit *hits, size_t *count, size_t most, cc_hit hit) {
  size_t place = *count < most ? (*count)++ : most;
  for (; place > 0 && hits[place - 1].body->key > hit.body->key; place--) {
    if (place < most) {
      hits[place] = hits[place - 1];
    }
  }
  if (place < most) {
    hits[place] = hit;
  }
}

#endif
