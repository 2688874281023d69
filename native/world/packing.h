/* Numbers and keys as few bytes, the same on every machine. Snapshots are stored like this, so the forms never change.
 *
 * A count is a varint of bytes.h. A number is a count whose two lowest bits give its form: a whole number, or
 * one of quarters or of thousandths, in the other bits; or a float or a double in the bytes that follow. */
#ifndef CC_WORLD_PACKING_H
#define CC_WORLD_PACKING_H

#include "world/keys.h"

/** Bytes that grow, for `free`. Start with all zeros. Once memory has run out it takes nothing more. */
typedef struct cc_packer {
  unsigned char *bytes;
  size_t size, capacity;
  bool failed;
  bool unsigned_zeros; /* Whether it packs -0 as 0. */
} cc_packer;

/** Any bytes are safe to read. Once they have run out or are found wrong, it gives zeros. */
typedef struct cc_unpacker {
  const unsigned char *at, *end;
  bool failed;
} cc_unpacker;

void cc_pack_bytes(cc_packer *to, const void *bytes, size_t size);
void cc_pack_count(cc_packer *to, uint64_t count);
void cc_pack_integer(cc_packer *to, int64_t integer);
void cc_pack_number(cc_packer *to, double number);
void cc_pack_vector(cc_packer *to, cc_vec3 vector);

/** The lowest `size` bytes of a hash. */
void cc_pack_hash(cc_packer *to, uint64_t hash, size_t size);

/** The size, and then the bytes. */
void cc_pack_text(cc_packer *to, const void *text, size_t size);

/** Those fields of `owner` that differ from `usual`. */
void cc_pack_keys(cc_packer *to, const cc_key *keys, const void *owner, const void *usual);

/** Fails unless the condition holds, and returns whether all is well so far. */
bool cc_unpack_expect(cc_unpacker *from, bool condition);

uint64_t cc_unpack_count(cc_unpacker *from, uint64_t most);
int64_t cc_unpack_integer(cc_unpacker *from);
double cc_unpack_number(cc_unpacker *from);
cc_vec3 cc_unpack_vector(cc_unpacker *from);
uint64_t cc_unpack_hash(cc_unpacker *from, size_t size);
cc_unpacker cc_unpack_text(cc_unpacker *from);

/** A count of things that take a byte or more each, so that no claim costs more memory than the bytes justify. */
size_t cc_unpack_length(cc_unpacker *from, size_t most);

/** `owner` holds the usual values. Their ranges are left to `cc_check_keys`. */
void cc_unpack_keys(cc_unpacker *from, const cc_key *keys, void *owner);

static inline size_t cc_unpack_left(const cc_unpacker *from) {
  return (size_t)(from->end - from->at);
}

#endif
