/* Reading the format of packing.h from any bytes. */
#include "lua/data/packing.h"

/* After the first problem every read gives 0, so only loops need to ask. */
typedef struct reader {
  ccl_room *room;
  const unsigned char *at, *end;
  uint64_t waiting; /* What is left of the last byte. */
  int waiting_count;
  ccl_recent recent;
  double dt;
  uint64_t words;
  const char *problem;
} reader;

static const char CUT_SHORT[] = "it is damaged: its data ends too soon";

static uint64_t refuse(reader *r, const char *problem) {
  r->problem = r->problem ? r->problem : problem;
  r->at = r->end;
  r->waiting = 0;
  r->waiting_count = 0;
  return 0;
}

/* At most 32. */
static inline uint64_t get_bits(reader *r, int count) {
  for (; r->waiting_count < count; r->waiting_count += 8) {
    if (r->at == r->end) {
      return refuse(r, CUT_SHORT);
    }
    r->waiting |= (uint64_t)*r->at++ << r->waiting_count;
  }
  uint64_t bits = r->waiting & (((uint64_t)1 << count) - 1);
  r->waiting >>= count;
  r->waiting_count -= count;
  return bits;
}

static uint64_t get_many_bits(reader *r, int count) {
  uint64_t low = get_bits(r, count / 2);
  return low | get_bits(r, count - count / 2) << (count / 2);
}

/* At least 1. */
static uint64_t get_count(reader *r) {
  int top = 0;
  while (!get_bits(r, 1)) {
    if (++top == 64) {
      return refuse(r, "it is damaged: a count has more than 64 bits") + 1;
    }
  }
  return (uint64_t)1 << top | (top <= 32 ? get_bits(r, top) : get_many_bits(r, top));
}

static uint64_t get_count_up_to(reader *r, uint64_t most) {
  uint64_t count = get_count(r);
  return count <= most ? count : refuse(r, "it is damaged: a count is too high") + 1;
}

static ccl_form get_form(reader *r) {
  uint64_t form = 0;
  while (form < CCL_GONE && get_bits(r, 1)) {
    form++;
  }
  return (ccl_form)(form < CCL_GONE ? form : form + get_bits(r, CCL_RARE_FORM_BITS));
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
  return form == CCL_SAME ? ccl_bits_of(other->now) : ccl_move_along(old, other) + get_distance(r);
}

static uint64_t get_number(reader *r, ccl_form form, uint64_t old) {
  if (form == CCL_WHOLE) {
    uint64_t signed_size = get_count(r) - 1;
    return ccl_bits_of((double)(signed_size >> 1)) | signed_size << 63;
  }
  uint64_t bits = ccl_bits_of(ccl_double_of(get_pattern(r, form, old))); /* LuaJIT takes some NaNs for pointers. */
  ccl_remember(&r->recent, bits, old);
  return bits;
}

static ccl_value get_text(reader *r) {
  uint64_t word = get_count_up_to(r, r->words + 1) - 1;
  if (word > 0) {
    return (ccl_value){.kind = CCL_WORD, .bits = word};
  }
  uint64_t length = get_count(r) - 1;
  ccl_value text = {.kind = CCL_STRING, .text = (const char *)r->at};
  text.bits = length <= (uint64_t)(r->end - r->at) ? length : refuse(r, CUT_SHORT);
  r->at += text.bits;
  r->waiting = 0;
  r->waiting_count = 0;
  return text;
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
static ccl_node **insert(reader *r, ccl_node **link, const ccl_value *key, const ccl_value *value) {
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
  if (key.kind == CCL_TABLE || (key.kind == CCL_DOUBLE && isnan(ccl_double_of(key.bits)))) {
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
  const unsigned char *bytes = r->at;
  size_t size = (size_t)(r->end - r->at);
  if (size > 0 && bytes[0] != CCL_WHOLE_STATE && bytes[0] != CCL_STATE_DIFFERENCE) {
    return "expected a string from saveState, got another";
  }
  bool is_difference = get_bits(r, 8) == CCL_STATE_DIFFERENCE;
  if (get_bits(r, 8) > CCL_STATE_VERSION) {
    return "it has a newer version of the format, and this release reads version 1";
  }
  read->checksum = (uint32_t)get_bits(r, 32);
  if (r->at == r->end) {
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
  reader r = {.room = room, .at = bytes, .end = bytes + size, .dt = dt, .words = words};
  const char *problem = read_header(&r, base, read);
  if (problem) {
    return problem;
  }
  read->entries = get_entries(&r, bytes[0] == CCL_STATE_DIFFERENCE ? base->entries : NULL, 1);
  return r.at == r.end ? r.problem : "it is damaged: more follows its data";
}
