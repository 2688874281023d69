/* Reading the format of packing.h from any bytes. */
#include "lua/data/packing.h"

/* Past the end, where the first problem also puts it, every read gives 0. So only loops need to ask. */
typedef struct reader {
  ccl_room *room;
  const unsigned char *bytes;
  size_t size, bit;
  ccl_recent recent;
  double dt;
  uint64_t words;
  const char *problem;
} reader;

enum { BITS_AHEAD = 57 };

static const char CUT_SHORT[] = "it is damaged: its data ends too soon";

static uint64_t refuse(reader *r, const char *problem) {
  if (!r->problem) {
    r->problem = r->bit > 8 * r->size ? CUT_SHORT : problem;
  }
  r->bit = 8 * r->size;
  return 0;
}

/* At least the next `BITS_AHEAD` bits. */
static inline uint64_t peek(const reader *r) {
  size_t first = r->bit / 8;
  uint64_t bits = 0;
  if (first + 8 <= r->size) {
    const unsigned char *b = r->bytes + first;
    bits = (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 | (uint64_t)b[4] << 32 |
           (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 | (uint64_t)b[7] << 56;
  } else if (first < r->size) {
    bits = cc_read_fixed(r->bytes + first, r->size - first);
  }
  return bits >> (r->bit % 8);
}

/* At most `BITS_AHEAD`. */
static inline uint64_t get_bits(reader *r, int count) {
  uint64_t bits = peek(r) & (((uint64_t)1 << count) - 1);
  r->bit += (size_t)count;
  return bits;
}

static inline uint64_t get_many_bits(reader *r, int count) {
  if (count <= BITS_AHEAD) {
    return get_bits(r, count);
  }
  uint64_t low = get_bits(r, 32);
  return low | get_bits(r, count - 32) << 32;
}

/* At least 1. */
static inline uint64_t get_count(reader *r) {
  int top = ccl_lowest_bit(peek(r) | (uint64_t)1 << BITS_AHEAD);
  r->bit += (size_t)top + 1;
  if (top == BITS_AHEAD) {
    return refuse(r, "it is damaged: a count is too high") + 1;
  }
  return (uint64_t)1 << top | get_bits(r, top);
}

static inline uint64_t get_count_up_to(reader *r, uint64_t most) {
  uint64_t count = get_count(r);
  return count <= most ? count : refuse(r, "it is damaged: a count is too high") + 1;
}

static inline ccl_form get_form(reader *r) {
  uint64_t bits = peek(r);
  int ones = ccl_lowest_bit(~bits | 1U << CCL_GONE);
  r->bit += (size_t)(ones < CCL_GONE ? ones + 1 : CCL_GONE + CCL_RARE_FORM_BITS);
  return (ccl_form)(ones < CCL_GONE ? ones : CCL_GONE + (int)((bits >> CCL_GONE) % (1U << CCL_RARE_FORM_BITS)));
}

/* Skips what is left of a byte, and returns how many have been read. */
static size_t finish_byte(reader *r) {
  size_t count = (r->bit + 7) / 8;
  r->bit = 8 * count;
  return count;
}

static uint64_t get_distance(reader *r) {
  bool negative = get_bits(r, 1);
  bool usual = get_bits(r, 1);
  int top = usual ? CCL_FIRST_USUAL_PLACE + (int)get_bits(r, CCL_USUAL_PLACE_BITS) : (int)get_bits(r, CCL_PLACE_BITS);
  if (top == CCL_NO_DISTANCE && !negative) {
    return 0;
  }
  int zeros = !usual && get_bits(r, 1) ? (int)get_bits(r, CCL_PLACE_BITS) : 0;
  if (zeros > top) {
    return refuse(r, "it is damaged: a number has more zeros than bits");
  }
  uint64_t size = (uint64_t)1 << top | get_many_bits(r, top - zeros) << zeros;
  return negative ? 0 - size : size;
}

static uint64_t get_pattern(reader *r, ccl_form form, uint64_t old) {
  if (form == CCL_CHANGED) {
    return old + get_distance(r);
  }
  if (form == CCL_TICKS) {
    return ccl_add_ticks(old, get_count_up_to(r, CCL_MOST_TICKS), r->dt);
  }
  uint64_t back = get_count_up_to(r, CCL_RECENT_NUMBERS);
  const struct ccl_change *other = ccl_recall(&r->recent, back);
  if (form == CCL_STEP) {
    return ccl_step_back(other->now, ccl_recall(&r->recent, back + get_count(r))->now, r->dt);
  }
  return form == CCL_SAME ? cc_bits_of(other->now) : ccl_move_along(old, other) + get_distance(r);
}

static uint64_t get_number(reader *r, ccl_form form, uint64_t old) {
  if (form == CCL_WHOLE) {
    uint64_t signed_size = get_count(r) - 1;
    return cc_bits_of((double)(signed_size >> 1)) | signed_size << 63;
  }
  uint64_t bits = cc_bits_of(cc_double_of(get_pattern(r, form, old))); /* LuaJIT takes some NaNs for pointers. */
  ccl_remember(&r->recent, bits, old);
  return bits;
}

static ccl_value get_text(reader *r) {
  uint64_t word = get_count_up_to(r, r->words + 1) - 1;
  if (word > 0) {
    return (ccl_value){.kind = CCL_WORD, .bits = word};
  }
  uint64_t length = get_count(r) - 1;
  size_t start = finish_byte(r);
  if (start + length > r->size) {
    return (ccl_value){.kind = CCL_BOOLEAN, .bits = refuse(r, CUT_SHORT)};
  }
  r->bit += 8 * (size_t)length;
  return (ccl_value){.kind = CCL_STRING, .bits = length, .text = (const char *)r->bytes + start};
}

static const ccl_node *get_entries(reader *r, const ccl_node *old, int depth);

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded.
static ccl_value get_value(reader *r, ccl_form form, const ccl_value *old, int depth) {
  if (form == CCL_CHANGED && old && old->kind == CCL_TABLE) {
    return (ccl_value){.kind = CCL_TABLE, .entries = get_entries(r, old->entries, depth + 1)};
  }
  switch (form) {
  case CCL_GONE:
    return (ccl_value){.kind = CCL_BOOLEAN, .bits = refuse(r, "it is damaged: an entry has no value")};
  case CCL_FLAG:
    return (ccl_value){.kind = CCL_BOOLEAN, .bits = get_bits(r, 1)};
  case CCL_TEXT:
    return get_text(r);
  case CCL_ENTRIES:
    return (ccl_value){.kind = CCL_TABLE, .entries = get_entries(r, NULL, depth + 1)};
  case CCL_LONG:
    return (ccl_value){.kind = CCL_INTEGER, .bits = get_many_bits(r, 64)};
  default:
    return (ccl_value){.kind = CCL_DOUBLE, .bits = get_number(r, form, ccl_old_number(old))};
  }
}

/* Puts a new node at `*link`, and returns its own link. */
static inline ccl_node **insert(reader *r, ccl_node **link, const ccl_value *key, const ccl_value *value) {
  ccl_node *node = ccl_new_node(r->room);
  if (!node) {
    refuse(r, "it holds too many values");
    return link;
  }
  *node = (ccl_node){*key, *value, *link};
  *link = node;
  return &node->next;
}

static ccl_node *get_changes(reader *r, const ccl_node *old, int depth) { // NOLINT(misc-no-recursion)
  ccl_node *first = NULL;
  for (ccl_node **link = &first; old && !r->problem; old = old->next) {
    ccl_value value = old->value;
    if (get_bits(r, 1)) {
      ccl_form form = get_form(r);
      if (form == CCL_GONE) {
        continue;
      }
      value = get_value(r, form, &old->value, depth);
    }
    link = insert(r, link, &old->key, &value);
  }
  return first;
}

static ccl_value get_key(reader *r, uint64_t code, uint64_t *word, int depth) { // NOLINT(misc-no-recursion)
  if (code > CCL_OTHER_KEY) {
    *word += code - CCL_OTHER_KEY;
    return (ccl_value){.kind = CCL_WORD, .bits = *word};
  }
  ccl_value key = get_value(r, get_form(r), NULL, depth);
  if (key.kind == CCL_TABLE || (key.kind == CCL_DOUBLE && isnan(cc_double_of(key.bits)))) {
    refuse(r, "it is damaged: a key is a table or NaN");
  }
  return key;
}

static const ccl_node *get_entries(reader *r, const ccl_node *old, int depth) { // NOLINT(misc-no-recursion)
  if (depth > CCL_STATE_DEPTH) {
    refuse(r, "it is damaged: tables are nested more than 64 deep");
    return NULL;
  }
  ccl_node *first = get_changes(r, old, depth);
  ccl_node **link = &first;
  ccl_value last = {.kind = CCL_WORD, .bits = 0};
  uint64_t word = 0;
  uint64_t code;
  while (!r->problem && (code = get_count_up_to(r, CCL_OTHER_KEY + r->words - word)) != CCL_NO_MORE_KEYS) {
    ccl_value key = get_key(r, code, &word, depth);
    while (*link && ccl_compare_scalars(&(*link)->key, &key) < 0) {
      link = &(*link)->next;
    }
    if (ccl_compare_scalars(&last, &key) >= 0 || (*link && ccl_compare_scalars(&(*link)->key, &key) == 0)) {
      refuse(r, "it is damaged: keys are repeated or out of order");
    }
    ccl_value value = get_value(r, get_form(r), NULL, depth);
    link = insert(r, link, &key, &value);
    last = key;
  }
  return first;
}

static const char *read_header(reader *r, const ccl_base *base, ccl_base *read) {
  const unsigned char *bytes = r->bytes;
  size_t size = r->size;
  if (size > 0 && bytes[0] != CCL_WHOLE_STATE && bytes[0] != CCL_STATE_DIFFERENCE) {
    return "expected a string from saveState, got another";
  }
  bool is_difference = get_bits(r, 8) == CCL_STATE_DIFFERENCE;
  if (get_bits(r, 8) > CCL_STATE_VERSION) {
    return "it has a newer version of the format, and this release reads version 1";
  }
  read->checksum = (uint32_t)get_bits(r, 32);
  if (size <= CCL_HEADER_BYTES) {
    return "it is truncated: it is too short for a state";
  }
  if (size > CCL_STATE_BYTES) {
    return "it is too long: the limit is 1 MiB";
  }
  if (is_difference && !base) {
    return "it is a difference, and needs the base that it was saved with";
  }
  if (is_difference && get_bits(r, 8) != (base->checksum & 0xff)) {
    return "it is a difference from another base";
  }
  if (bytes[1] == 0 || read->checksum != ccl_state_checksum(bytes, size, is_difference ? base : NULL)) {
    return is_difference ? "it is truncated or damaged: the checksum does not match it and this base"
                         : "it is truncated or damaged: the checksum does not match";
  }
  return NULL;
}

const char *ccl_unpack(ccl_room *room, const unsigned char *bytes, size_t size, const ccl_base *base, double dt,
                       uint64_t words, ccl_base *read) {
  reader r = {.room = room, .bytes = bytes, .size = size, .dt = dt, .words = words};
  const char *problem = read_header(&r, base, read);
  if (problem) {
    return problem;
  }
  read->entries = get_entries(&r, bytes[0] == CCL_STATE_DIFFERENCE ? base->entries : NULL, 1);
  if (finish_byte(&r) != size) {
    refuse(&r, "it is damaged: more follows its data");
  }
  return r.problem;
}
