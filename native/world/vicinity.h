/* What is near a character, so that what is far from it costs it nothing.
 *
 * A character's vicinity is a box somewhat larger than the character, with the places of the sensors and movable bodies
 * in it. The bodies that move bring their own places up to date, so the world is searched again only when the character
 * leaves the box, or a body in it comes to rest or is altered. Every answer errs toward "near", so it may only spare
 * work whose result is known, and is never part of a result. */
#ifndef CC_WORLD_VICINITY_H
#define CC_WORLD_VICINITY_H

#include "character_controller/world.h"

/* A vicinity merges more zones of one list than this. Smaller: more counts as near. Larger costs memory. */
enum { CC_MOST_ZONES = 4 };

/* The same for a world's news. Smaller: a busy level makes everybody search. Larger: holding a character against them
 * all costs more than that search. */
enum { CC_MOST_NEWS = 128 };

/** A box, with a bit for each kind of thing that is in it. */
typedef struct cc_zone {
  cc_bounds bounds;
  unsigned kinds;
} cc_zone;

typedef struct cc_zones {
  int count;
  cc_zone items[CC_MOST_ZONES];
} cc_zones;

/** What `cc_vicinity_stamp` saw when it last looked. */
typedef struct cc_sighting {
  uint64_t stamp;
  uint64_t updates, changes, character_changes; /* The vicinity's and the world's counts then. */
  size_t bodies;
  cc_vec3 gravity;
} cc_sighting;

/** All zeros is that of a new character. */
typedef struct cc_vicinity {
  bool is_known; /* Whether `resting` and `moving` hold for `box`. */
  cc_bounds box;
  uint64_t updates;    /* How often they have changed. */
  uint64_t altered_at; /* The world's revision when an alteration was last found in the box. */
  uint64_t change;     /* The number of the character's own last change. */
  cc_bounds covered;   /* Its cube after that change. */
  cc_vec3 way_from;    /* Where its feet were when its way began, */
  double way_steps;    /* and how many steps the world took for that way. */
  cc_sighting sighting;
  cc_zones resting, moving; /* In the last step. */
} cc_vicinity;

/* The changes of characters whose places are kept. Smaller: fewer walkers make every sleeper search the world. Larger:
 * reading them all costs more than that search. */
enum { CC_TRAIL_LENGTH = 64 };

/** A world's news for the vicinities of its characters. */
typedef struct cc_news {
  uint64_t mark, steps; /* The world's `changes` and its count of steps when they were last told. */
  uint64_t character_changes, stamps;
  uint64_t characters_removed;
  cc_bounds span; /* Around all their boxes. What happens outside is no news. */
  int untold_count;
  cc_zone untold[CC_MOST_NEWS];
  cc_bounds trail[CC_TRAIL_LENGTH]; /* A ring: around where each of the last changes took a character from and to. */
} cc_news;

/** For the place at which a body is altered: added, removed or changed in place. A teleport has two. */
void cc_world_note_alteration(cc_world *world, const cc_body *body);

/** For a character that has been added or removed, or that others will find changed. It comes after the change. */
void cc_world_note_character(cc_world *world, const cc_body *character);

/** Whether the world's last step, or a body that can move, may carry, push or strike a character that is bound to
 * none. */
bool cc_is_near_moving_body(cc_world *world, const cc_body *character);

/** Whether it may touch a dynamic body. */
bool cc_is_near_loose_body(cc_world *world, const cc_body *character);

/** Whether a body near it may have been altered since the world had this revision. */
bool cc_is_near_alteration(cc_world *world, const cc_body *character, uint64_t revision);

/** The character sets out from where it is, in a tick for which the world has taken this many steps. */
void cc_begin_way(const cc_body *character, double steps);

/** Whether it may be in a sensor, or have met one on a straight way from there. */
bool cc_is_near_sensor(cc_world *world, const cc_body *character, bool is_carried);

/** The same with no search, for a caller that cannot tell whether a way has begun. It is true if only one could tell.
 */
bool cc_may_be_near_sensor(cc_world *world, const cc_body *character, bool is_carried);

/** A number that is the same as at the last call with this `reach` only if nothing within it has come, gone, moved or
 * changed, the character included, and gravity is the same. For NULL it is always new. */
uint64_t cc_vicinity_stamp(cc_world *world, const cc_body *character, double reach);

#endif
