/* Writing a state in the format of packing.h. */
#include "lua/data/packing.h"

typedef struct writer {
  ccl_room *room;
  size_t size;
  uint64_t waiting; /* The bits that do not yet fill a byte. */
  int waiting_count;
  ccl_recent recent;
  double dt;
} writer;

/* One way to write a number, and how many bits it takes. */
typedef struct choice {
  ccl_form form;
  uint64_t count, detail; /* The second is a distance, or a step's other count. */
  int cost;
} choice;

static void put_byte(writer *w, uint64_t byte) {
  if (w->size < w->room->byte_capacity) {
    w->room->bytes[w->size++] = (unsigned char)byte;
  } else {
    w->room->exhausted = true;
  }
}

/* The lowest `count` bits, at most 32. */
static void put_bits(writer *w, uint64_t bits, int count) {
  w->waiting |= (bits & (((uint64_t)1 << count) - 1)) << w->waiting_count;
  for (w->waiting_count += count; w->waiting_count >= 8; w->waiting_count -= 8) {
    put_byte(w, w->waiting);
    w->waiting >>= 8;
  }
}

static void put_many_bits(writer *w, uint64_t bits, int count) {
  put_bits(w, bits, count / 2);
  put_bits(w, bits >> (count / 2), count - count / 2);
}

static void finish_byte(writer *w) {
  put_bits(w, 0, (8 - w->waiting_count) % 8);
}

static int count_cost(uint64_t count) {
  return 2 * ccl_highest_bit(count) + 1;
}

static void put_count(writer *w, uint64_t count) {
  int top = ccl_highest_bit(count);
  put_many_bits(w, (uint64_t)1 << top, top + 1);
  put_many_bits(w, count, top);
}

static int form_cost(ccl_form form) {
  return form < CCL_GONE ? (int)form + 1 : CCL_GONE + CCL_RARE_FORM_BITS;
}

static void put_form(writer *w, ccl_form form) {
  uint64_t ones = form < CCL_GONE ? form : CCL_GONE;
  put_bits(w, (form - ones) << ones | (((uint64_t)1 << ones) - 1), form_cost(form));
}

static uint64_t size_of_distance(uint64_t distance) {
  return distance >> 63 ? 0 - distance : distance;
}

/* Leaving out the zeros at the low end costs the bits of their count. */
static int zeros_to_skip(uint64_t size) {
  int zeros = ccl_lowest_bit(size);
  return zeros > CCL_PLACE_BITS ? zeros : 0;
}

static bool is_usual(int top, int zeros) {
  return zeros == 0 && top >= CCL_FIRST_USUAL_PLACE && top < CCL_FIRST_USUAL_PLACE + (1 << CCL_USUAL_PLACE_BITS);
}

static inline int distance_cost(uint64_t distance) {
  if (distance == 0) {
    return 2 + CCL_PLACE_BITS;
  }
  uint64_t size = size_of_distance(distance);
  int top = ccl_highest_bit(size);
  int zeros = zeros_to_skip(size);
  int place = is_usual(top, zeros) ? CCL_USUAL_PLACE_BITS : CCL_PLACE_BITS + 1 + (zeros > 0 ? CCL_PLACE_BITS : 0);
  return 2 + place + top - zeros;
}

/* Its sign; whether the place of its highest bit is a usual one, and that place; for any other, whether zeros are
 * skipped and how many; and the bits between. */
static void put_distance(writer *w, uint64_t distance) {
  uint64_t size = size_of_distance(distance);
  int top = size > 0 ? ccl_highest_bit(size) : CCL_NO_DISTANCE;
  int zeros = size > 0 ? zeros_to_skip(size) : top;
  bool usual = is_usual(top, zeros);
  put_bits(w, (uint64_t)usual << 1 | distance >> 63, 2);
  put_bits(w, (uint64_t)(usual ? top - CCL_FIRST_USUAL_PLACE : top), usual ? CCL_USUAL_PLACE_BITS : CCL_PLACE_BITS);
  if (size > 0 && !usual) {
    put_bits(w, (uint64_t)zeros << 1 | (zeros > 0), zeros > 0 ? 1 + CCL_PLACE_BITS : 1);
  }
  put_many_bits(w, size >> zeros, top - zeros);
}

static bool has_distance(ccl_form form) {
  return form == CCL_CHANGED || form == CCL_ALONG;
}

static inline void consider(choice *best, ccl_form form, uint64_t count, uint64_t detail) {
  int cost = form_cost(form) + (count > 0 ? count_cost(count) : 0) + (form == CCL_STEP ? count_cost(detail) : 0) +
             (has_distance(form) ? distance_cost(detail) : 0);
  if (cost < best->cost) {
    *best = (choice){form, count, detail, cost};
  }
}

static void consider_recent(const writer *w, uint64_t bits, uint64_t old, choice *best) {
  uint64_t known = w->recent.count < CCL_RECENT_NUMBERS ? w->recent.count : CCL_RECENT_NUMBERS;
  for (uint64_t back = 1; back <= known && form_cost(CCL_SAME) + count_cost(back) < best->cost; back++) {
    const struct ccl_change *other = ccl_recall(&w->recent, back);
    double step = fabs(other->now - cc_double_of(bits));
    if (cc_bits_of(other->now) == bits) {
      consider(best, CCL_SAME, back, 0);
    } else if (step < 1 && step == (double)(float)step) {
      for (uint64_t speed = back + 1; speed <= known; speed++) {
        if (ccl_step_back(other->now, ccl_recall(&w->recent, speed)->now, w->dt) == bits) {
          consider(best, CCL_STEP, back, speed - back);
        }
      }
    }
    consider(best, CCL_ALONG, back, bits - ccl_move_along(old, other));
  }
}

static choice choose_form(const writer *w, uint64_t bits, uint64_t old) {
  choice best = {.cost = INT16_MAX};
  double number = cc_double_of(bits);
  consider(&best, CCL_CHANGED, 0, bits - old);
  if (fabs(number) <= 0x1p53 && number == (double)(int64_t)number) {
    consider(&best, CCL_WHOLE, ((uint64_t)fabs(number) << 1 | bits >> 63) + 1, 0);
  }
  /* Not in a whole state, whose tick rate must read the same at any other. */
  double ticks = old != 0 ? (number - cc_double_of(old)) / w->dt + 0.5 : 0;
  if (ticks >= 1 && ticks <= CCL_MOST_TICKS && ccl_add_ticks(old, (uint64_t)ticks, w->dt) == bits) {
    consider(&best, CCL_TICKS, (uint64_t)ticks, 0);
  }
  consider_recent(w, bits, old, &best);
  return best;
}

static void put_number(writer *w, uint64_t bits, uint64_t old) {
  choice best = choose_form(w, bits, old);
  put_form(w, best.form);
  if (best.count > 0) {
    put_count(w, best.count);
  }
  if (best.form == CCL_STEP) {
    put_count(w, best.detail);
  } else if (has_distance(best.form)) {
    put_distance(w, best.detail);
  }
  if (best.form != CCL_WHOLE) {
    ccl_remember(&w->recent, bits, old);
  }
}

static void put_text(writer *w, const ccl_value *value) {
  put_form(w, CCL_TEXT);
  put_count(w, value->kind == CCL_WORD ? value->bits + 1 : 1);
  if (value->kind == CCL_STRING) {
    put_count(w, value->bits + 1);
    finish_byte(w);
    for (size_t i = 0; i < value->bits && !w->room->exhausted; i++) {
      put_byte(w, (unsigned char)value->text[i]);
    }
  }
}

static bool are_equal(const ccl_value *a, const ccl_value *b) { // NOLINT(misc-no-recursion): the depth is bounded.
  if (a->kind != CCL_TABLE || b->kind != CCL_TABLE) {
    return ccl_compare_scalars(a, b) == 0;
  }
  const ccl_node *x = a->entries;
  const ccl_node *y = b->entries;
  while (x && y && ccl_compare_scalars(&x->key, &y->key) == 0 && are_equal(&x->value, &y->value)) {
    x = x->next;
    y = y->next;
  }
  return !x && !y;
}

/* Moves `*list` on to where an entry's key would be, and returns the value there. A table and a scalar are never taken
 * for each other: one goes, and the other is new. */
static const ccl_value *seek(const ccl_node **list, const ccl_node *entry) {
  for (; *list; *list = (*list)->next) {
    int order = ccl_compare_scalars(&(*list)->key, &entry->key);
    if (order >= 0) {
      bool matches = order == 0 && ((*list)->value.kind == CCL_TABLE) == (entry->value.kind == CCL_TABLE);
      return matches ? &(*list)->value : NULL;
    }
  }
  return NULL;
}

static void put_value(writer *w, const ccl_value *value, const ccl_value *old);

static void put_changes(writer *w, const ccl_node *entries, const ccl_node *old) { // NOLINT(misc-no-recursion)
  for (; old; old = old->next) {
    const ccl_value *value = seek(&entries, old);
    bool changed = !value || !are_equal(value, &old->value);
    put_bits(w, changed, 1);
    if (!value) {
      put_form(w, CCL_GONE);
    } else if (changed) {
      put_value(w, value, &old->value);
    }
  }
}

static void put_entries(writer *w, const ccl_node *entries, const ccl_node *old) { // NOLINT(misc-no-recursion)
  put_changes(w, entries, old);
  uint64_t word = 0;
  for (; entries; entries = entries->next) {
    if (seek(&old, entries)) {
      continue;
    }
    if (entries->key.kind == CCL_WORD) {
      put_count(w, CCL_OTHER_KEY + entries->key.bits - word);
      word = entries->key.bits;
    } else {
      put_count(w, CCL_OTHER_KEY);
      put_value(w, &entries->key, NULL);
    }
    put_value(w, &entries->value, NULL);
  }
  put_count(w, CCL_NO_MORE_KEYS);
}

static void put_value(writer *w, const ccl_value *value, const ccl_value *old) { // NOLINT(misc-no-recursion)
  switch (value->kind) {
  case CCL_WORD:
  case CCL_STRING:
    put_text(w, value);
    break;
  case CCL_BOOLEAN:
    put_form(w, CCL_FLAG);
    put_bits(w, value->bits, 1);
    break;
  case CCL_DOUBLE:
    put_number(w, value->bits, ccl_old_number(old));
    break;
  case CCL_INTEGER:
    put_form(w, CCL_LONG);
    put_many_bits(w, value->bits, 64);
    break;
  case CCL_TABLE:
    put_form(w, old ? CCL_CHANGED : CCL_ENTRIES);
    put_entries(w, value->entries, old ? old->entries : NULL);
    break;
  }
}

size_t ccl_pack(ccl_room *room, const ccl_node *entries, const ccl_base *base, double dt) {
  writer w = {.room = room, .dt = dt};
  put_byte(&w, base ? CCL_STATE_DIFFERENCE : CCL_WHOLE_STATE);
  put_byte(&w, CCL_STATE_VERSION);
  w.size = CCL_HEADER_BYTES;
  if (base) {
    put_byte(&w, base->checksum);
  }
  put_entries(&w, entries, base ? base->entries : NULL);
  finish_byte(&w);
  if (room->exhausted) {
    return 0;
  }
  size_t size = w.size;
  w.size = CCL_CHECKSUM_PLACE;
  put_bits(&w, ccl_state_checksum(room->bytes, size, base), 32);
  return size;
}
