/* The keys of a body, a surface and a volume, by the names that scripts and level files give them. Whatever reads,
 * writes, checks or compares them goes through these lists, each of which ends with a NULL name. A snapshot
 * knows a key by its place in its list, so a new one goes last. */
#ifndef CC_WORLD_KEYS_H
#define CC_WORLD_KEYS_H

#include "character_controller/world.h"

typedef enum cc_key_kind {
  CC_KEY_NUMBER,  /* A double. */
  CC_KEY_VECTOR,  /* A cc_vec3. */
  CC_KEY_BITS,    /* A uint32_t. */
  CC_KEY_BOOLEAN, /* A bool. */
  CC_KEY_FLAG,    /* An int: 0, 1 or CC_NO_CHOICE. */
  CC_KEY_CHOICE   /* An int or an enum: a place in `choices`. */
} cc_key_kind;

typedef struct cc_key {
  const char *name;
  cc_key_kind kind;
  bool optional;              /* It may hold CC_NO_NUMBER or CC_NO_CHOICE. */
  size_t offset;              /* Of its field. */
  double least, most;         /* Of a number. */
  const char *const *choices; /* With a NULL after the last. */
} cc_key;

/** Of cc_surface, of cc_volume, and those of cc_body_def that are plain values and no part of its shape or pose. */
extern const cc_key cc_surface_keys[], cc_volume_keys[], cc_behaviour_keys[];

/** In the order of cc_shape_kind, with a NULL after the last. */
extern const char *const cc_shape_names[];

/** Writes `"a", "b" or "c"` for an error, and returns `text`. */
const char *cc_list_choices(const char *const *choices, char *text, size_t size);

/** Whether the key's field of `owner` holds a value, rather than CC_NO_NUMBER or CC_NO_CHOICE. */
bool cc_key_is_given(const cc_key *key, const void *owner);

/** Checks each given field of `owner`. An error puts `prefix` before the key's name. */
bool cc_check_keys(const cc_key *keys, const void *owner, const char *prefix, cc_error *error);

bool cc_key_equal(const cc_key *key, const void *a, const void *b);

/** Whether two owners, either of which may be NULL, hold the same. */
bool cc_keys_equal(const cc_key *keys, const void *a, const void *b);

/** Mixes all the fields of `owner` into a hash. */
uint64_t cc_keys_hash(const cc_key *keys, const void *owner, uint64_t hash);

#endif
