/* A character's state as bits. These go over networks, so a change of the format needs a new version.
 *
 * The header is a byte for the kind, a byte for the version, and four bytes of a checksum of the rest. That of a
 * difference is mixed with its base's, whose lowest byte follows it to tell a wrong base from damage. Then comes one
 * table, in bits, lowest first.
 *
 * A table is written against the one that the base has in its place, or else against an empty one. For each entry of
 * that there is a bit, and if that is set, what the value has become. Then come the new entries, each a key and a
 * value. Both parts are in the order of `ccl_compare_scalars`. A count is in Elias's gamma code.
 *
 * Most of a state is doubles, and most of those are near one that the reader knows. So a double is written as the
 * difference between two patterns of bits, without the zeros at its ends. */
#ifndef CCL_PACKING_H
#define CCL_PACKING_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "world/bytes.h"
#include "world/store.h"

enum { CCL_WHOLE_STATE = 0xD3, CCL_STATE_DIFFERENCE = 0xD4, CCL_STATE_VERSION = 1 };
enum { CCL_CHECKSUM_PLACE = 2, CCL_HEADER_BYTES = 6 };
enum { CCL_STATE_DEPTH = 64, CCL_STATE_VALUES = 1 << 14, CCL_STATE_BYTES = 1 << 20 };

/** How a value is written. The first three take one, two and three bits, and the others six. */
typedef enum ccl_form {
  CCL_CHANGED, /* The base's table with changes; or the distance from the base's number, which is 0 if it has none. */
  CCL_ALONG,   /* How many numbers back another was written, and the distance from `ccl_move_along`. */
  CCL_SAME,    /* How many numbers back the same was written. */
  CCL_GONE,
  CCL_FLAG,    /* A boolean's bit. */
  CCL_STEP,    /* How many numbers back a coordinate and a speed were written: `ccl_step_back`. */
  CCL_WHOLE,   /* A count, with the sign in its lowest bit. */
  CCL_TICKS,   /* How often a tick's length has been added to the base's number. */
  CCL_TEXT,    /* One more than a word's number; or 1, one more than a length, and bytes from the next boundary on. */
  CCL_ENTRIES, /* A new table. */
  CCL_LONG     /* The 64 bits of an integer that a double cannot hold. */
} ccl_form;

enum { CCL_RARE_FORM_BITS = 3, CCL_PLACE_BITS = 6, CCL_RECENT_NUMBERS = 32, CCL_MOST_TICKS = 255 };

/** Places of a distance's highest bit. Eight have a short code: those of a change by a few hundredths. No distance is
 * as great upward as the last, so that stands for one of 0. */
enum { CCL_FIRST_USUAL_PLACE = 44, CCL_USUAL_PLACE_BITS = 3, CCL_NO_DISTANCE = 63 };

/** The count before a new entry. A higher one is a word: so many after the last, plus `CCL_OTHER_KEY`. */
enum { CCL_NO_MORE_KEYS = 1, CCL_OTHER_KEY };

/** A word is a string that both ends know by its number, which starts at 1. */
typedef enum ccl_kind { CCL_WORD, CCL_STRING, CCL_BOOLEAN, CCL_DOUBLE, CCL_INTEGER, CCL_TABLE } ccl_kind;

typedef struct ccl_node ccl_node;

typedef struct ccl_value {
  ccl_kind kind;
  uint64_t bits; /* A word's number, a string's length, a boolean, or a number's pattern. */
  union {
    const char *text;
    const ccl_node *entries; /* In order. */
  };
} ccl_value;

struct ccl_node {
  ccl_value key, value;
  ccl_node *next;
};

/** The memory of one call. Whatever runs out of it sets `exhausted` and fails, and is run again with more. */
typedef struct ccl_room {
  ccl_node *nodes;
  unsigned char *bytes;
  size_t node_count, node_capacity, byte_capacity;
  bool exhausted;
} ccl_room;

/** A whole state that has been read, for a difference to be written or read against. */
typedef struct ccl_base {
  const ccl_node *entries;
  uint32_t checksum;
} ccl_base;

/** The numbers that were last written. */
typedef struct ccl_recent {
  struct ccl_change {
    double now, by; /* The second is the change since the base. */
  } changes[CCL_RECENT_NUMBERS];
  size_t count;
} ccl_recent;

/** The place of the highest bit that is set, in a number that is not 0. */
static inline int ccl_highest_bit(uint64_t n) {
#if defined(__GNUC__)
  return 63 - __builtin_clzll(n);
#else
  int place = 0;
  while (n >>= 1) {
    place++;
  }
  return place;
#endif
}

static inline int ccl_lowest_bit(uint64_t n) {
  return ccl_highest_bit(n & (0 - n));
}

static inline ccl_node *ccl_new_node(ccl_room *room) {
  room->exhausted = room->node_count == room->node_capacity;
  return room->exhausted ? NULL : &room->nodes[room->node_count++];
}

static inline uint64_t ccl_old_number(const ccl_value *old) {
  return old && old->kind == CCL_DOUBLE ? old->bits : 0;
}

static inline void ccl_remember(ccl_recent *recent, uint64_t bits, uint64_t old) {
  double now = cc_double_of(bits);
  recent->changes[recent->count++ % CCL_RECENT_NUMBERS] = (struct ccl_change){now, now - cc_double_of(old)};
}

static inline const struct ccl_change *ccl_recall(const ccl_recent *recent, uint64_t back) {
  return &recent->changes[(recent->count - back) % CCL_RECENT_NUMBERS];
}

/** The base's number, changed by as much as another has. */
static inline uint64_t ccl_move_along(uint64_t old, const struct ccl_change *other) {
  return cc_bits_of(cc_double_of(old) + other->by);
}

/** Where a coordinate was a tick ago. The resolver's moves are floats. */
static inline uint64_t ccl_step_back(double coordinate, double speed, double dt) {
  return cc_bits_of(fabs(speed * dt) <= FLT_MAX ? coordinate - (double)(float)(speed * dt) : 0);
}

/** Rounded after each, as a clock is. */
static inline uint64_t ccl_add_ticks(uint64_t bits, uint64_t ticks, double dt) {
  double time = cc_double_of(bits);
  for (; ticks > 0; ticks--) {
    time += dt;
  }
  return cc_bits_of(time);
}

static inline int ccl_compare_scalars(const ccl_value *a, const ccl_value *b) {
  if (a->kind != b->kind) {
    return a->kind < b->kind ? -1 : 1;
  }
  if (a->bits != b->bits) {
    return a->bits < b->bits ? -1 : 1;
  }
  return a->kind == CCL_STRING ? memcmp(a->text, b->text, (size_t)a->bits) : 0;
}

static inline uint32_t ccl_state_checksum(const unsigned char *bytes, size_t size, const ccl_base *base) {
  uint64_t hash = cc_hash_id((const char *)bytes + CCL_HEADER_BYTES, size - CCL_HEADER_BYTES);
  return (uint32_t)(hash ^ (hash >> 32)) ^ (base ? base->checksum : 0);
}

/** Writes a table into the room's bytes, as a difference if there is a base. Returns their count, or 0. */
size_t ccl_pack(ccl_room *room, const ccl_node *entries, const ccl_base *base, double dt);

/** Reads any bytes into nodes that point into them and into the base. Returns what is wrong with them, or NULL. */
const char *ccl_unpack(ccl_room *room, const unsigned char *bytes, size_t size, const ccl_base *base, double dt,
                       uint64_t words, ccl_base *read);

#endif
