#include "world/packing.h"

#include "world/bytes.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WHOLE, QUARTERS, THOUSANDTHS, BITS, FORMS };
enum { FLOAT_BITS = BITS, DOUBLE_BITS = FORMS + BITS };

static const double PARTS[] = {[WHOLE] = 1, [QUARTERS] = 4, [THOUSANDTHS] = 1000};

/* More parts than this would take as many bytes as a double. */
static const double MOST_PARTS = 0x1p50;

static bool make_room(cc_packer *to, size_t size) {
  if (!to->failed && to->capacity - to->size < size) {
    size_t capacity = 2 * (to->size + size) + 256;
    unsigned char *grown = realloc(to->bytes, capacity);
    to->failed = !grown;
    to->bytes = grown ? grown : to->bytes;
    to->capacity = grown ? capacity : to->capacity;
  }
  return !to->failed;
}

void cc_pack_bytes(cc_packer *to, const void *bytes, size_t size) {
  if (size > 0 && make_room(to, size)) {
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
  }
}

void cc_pack_count(cc_packer *to, uint64_t count) {
  if (make_room(to, CC_LONGEST_VARINT)) {
    to->size += cc_write_varint(to->bytes + to->size, count);
  }
}

void cc_pack_hash(cc_packer *to, uint64_t hash, size_t size) {
  if (make_room(to, size)) {
    cc_write_fixed(to->bytes + to->size, hash, size);
    to->size += size;
  }
}

void cc_pack_text(cc_packer *to, const void *text, size_t size) {
  cc_pack_count(to, size);
  cc_pack_bytes(to, text, size);
}

void cc_pack_integer(cc_packer *to, int64_t integer) {
  cc_pack_count(to, cc_zigzag(integer));
}

static bool pack_round_number(cc_packer *to, double number) {
  if (number == 0 && signbit(number) && !to->unsigned_zeros) {
    return false;
  }
  for (unsigned form = WHOLE; form < BITS && fabs(number * PARTS[form]) < MOST_PARTS; form++) {
    int64_t parts = (int64_t)(number * PARTS[form] + copysign(0.5, number));
    if ((double)parts / PARTS[form] == number) {
      cc_pack_count(to, cc_zigzag(parts) * FORMS + form);
      return true;
    }
  }
  return false;
}

void cc_pack_number(cc_packer *to, double number) {
  if (pack_round_number(to, number)) {
    return;
  }
  if (fabs(number) <= FLT_MAX && (double)(float)number == number) {
    uint32_t bits = 0;
    memcpy(&bits, &(float){(float)number}, sizeof bits);
    cc_pack_count(to, FLOAT_BITS);
    cc_pack_hash(to, bits, sizeof bits);
    return;
  }
  cc_pack_count(to, DOUBLE_BITS);
  cc_pack_hash(to, cc_bits_of(number), sizeof number);
}

void cc_pack_vector(cc_packer *to, cc_vec3 vector) {
  cc_pack_number(to, vector.x);
  cc_pack_number(to, vector.y);
  cc_pack_number(to, vector.z);
}

static void pack_field(cc_packer *to, cc_key_kind kind, const void *field) {
  switch (kind) {
  case CC_KEY_NUMBER:
    cc_pack_number(to, *(const double *)field);
    break;
  case CC_KEY_VECTOR:
    cc_pack_vector(to, *(const cc_vec3 *)field);
    break;
  case CC_KEY_BITS:
    cc_pack_count(to, *(const uint32_t *)field);
    break;
  case CC_KEY_BOOLEAN:
    cc_pack_count(to, *(const bool *)field);
    break;
  default:
    cc_pack_count(to, (uint64_t) * (const int *)field);
  }
}

void cc_pack_keys(cc_packer *to, const cc_key *keys, const void *owner, const void *usual) {
  uint64_t unusual = 0;
  for (unsigned i = 0; keys[i].name; i++) {
    unusual |= (uint64_t)!cc_key_equal(&keys[i], owner, usual) << i;
  }
  cc_pack_count(to, unusual);
  for (; unusual; keys++, unusual >>= 1) {
    if (unusual & 1) {
      pack_field(to, keys->kind, (const char *)owner + keys->offset);
    }
  }
}

bool cc_unpack_expect(cc_unpacker *from, bool condition) {
  if (!condition) {
    from->failed = true;
    from->at = from->end;
  }
  return !from->failed;
}

uint64_t cc_unpack_count(cc_unpacker *from, uint64_t most) {
  uint64_t count = 0;
  size_t size = cc_read_varint(from->at, cc_unpack_left(from), &count);
  from->at += size;
  return cc_unpack_expect(from, size > 0 && count <= most) ? count : 0;
}

size_t cc_unpack_length(cc_unpacker *from, size_t most) {
  size_t length = (size_t)cc_unpack_count(from, most);
  return cc_unpack_expect(from, length <= cc_unpack_left(from)) ? length : 0;
}

int64_t cc_unpack_integer(cc_unpacker *from) {
  return cc_unzigzag(cc_unpack_count(from, UINT64_MAX));
}

uint64_t cc_unpack_hash(cc_unpacker *from, size_t size) {
  if (!cc_unpack_expect(from, size <= cc_unpack_left(from))) {
    return 0;
  }
  from->at += size;
  return cc_read_fixed(from->at - size, size);
}

cc_unpacker cc_unpack_text(cc_unpacker *from) {
  size_t size = cc_unpack_length(from, SIZE_MAX);
  from->at += size;
  return (cc_unpacker){from->at - size, from->at, from->failed};
}

double cc_unpack_number(cc_unpacker *from) {
  uint64_t count = cc_unpack_count(from, UINT64_MAX);
  if (count % FORMS != BITS) {
    return (double)cc_unzigzag(count / FORMS) / PARTS[count % FORMS];
  }
  if (count == FLOAT_BITS) {
    float single = 0;
    memcpy(&single, &(uint32_t){(uint32_t)cc_unpack_hash(from, sizeof single)}, sizeof single);
    return single;
  }
  cc_unpack_expect(from, count == DOUBLE_BITS);
  return cc_double_of(cc_unpack_hash(from, sizeof(double)));
}

cc_vec3 cc_unpack_vector(cc_unpacker *from) {
  cc_vec3 vector;
  vector.x = cc_unpack_number(from);
  vector.y = cc_unpack_number(from);
  vector.z = cc_unpack_number(from);
  return vector;
}

static void unpack_field(cc_unpacker *from, cc_key_kind kind, void *field) {
  switch (kind) {
  case CC_KEY_NUMBER:
    *(double *)field = cc_unpack_number(from);
    break;
  case CC_KEY_VECTOR:
    *(cc_vec3 *)field = cc_unpack_vector(from);
    break;
  case CC_KEY_BITS:
    *(uint32_t *)field = (uint32_t)cc_unpack_count(from, UINT32_MAX);
    break;
  case CC_KEY_BOOLEAN:
    *(bool *)field = cc_unpack_count(from, 1) == 1;
    break;
  default:
    *(int *)field = (int)cc_unpack_count(from, INT_MAX);
  }
}

void cc_unpack_keys(cc_unpacker *from, const cc_key *keys, void *owner) {
  uint64_t unusual = cc_unpack_count(from, UINT64_MAX);
  for (; unusual && cc_unpack_expect(from, keys->name != NULL); keys++, unusual >>= 1) {
    if (unusual & 1) {
      unpack_field(from, keys->kind, (char *)owner + keys->offset);
    }
  }
}
