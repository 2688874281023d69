#include "world/value.h"

#include "world/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct needs {
  size_t entries, bytes;
} needs;

/* The parts of a copy's block that are still free. */
typedef struct room {
  cc_entry *entries;
  char *text;
} room;

static bool measure(const cc_value *value, int depth, needs *total, cc_error *error);

static bool measure_table(const cc_value *table, int depth, needs *total, cc_error *error) {
  if (depth == CC_MAX_USER_DEPTH) {
    return cc_fail(error, "user: expected at most %d tables inside one another", CC_MAX_USER_DEPTH);
  }
  if (table->length > CC_MAX_USER_ENTRIES - total->entries) {
    return cc_fail(error, "user: expected at most %d entries in all", CC_MAX_USER_ENTRIES);
  }
  total->entries += table->length;
  for (size_t i = 0; i < table->length; i++) {
    const cc_entry *entry = &table->entries[i];
    if (entry->key.kind == CC_VALUE_TABLE || (entry->key.kind == CC_VALUE_NUMBER && isnan(entry->key.number))) {
      return cc_fail(error, "user: expected a key that is a string, a number or a boolean");
    }
    if (!measure(&entry->key, depth, total, error) || !measure(&entry->value, depth + 1, total, error)) {
      return false;
    }
  }
  return true;
}

static bool measure(const cc_value *value, int depth, needs *total, cc_error *error) {
  switch (value->kind) {
  case CC_VALUE_BOOLEAN:
  case CC_VALUE_INTEGER:
  case CC_VALUE_NUMBER:
    return true;
  case CC_VALUE_STRING:
    if (value->length >= CC_MAX_USER_BYTES - total->bytes) {
      return cc_fail(error, "user: expected less than %d bytes of strings in all", CC_MAX_USER_BYTES);
    }
    total->bytes += value->length + 1;
    return value->text || value->length == 0 || cc_fail(error, "user: expected a string's text, got NULL");
  case CC_VALUE_TABLE:
    return value->entries || value->length == 0 ? measure_table(value, depth, total, error)
                                                : cc_fail(error, "user: expected a table's entries, got NULL");
  default:
    return cc_fail(error, "user: expected a cc_value_kind, got %d", (int)value->kind);
  }
}

/* The order of two copies that are no tables. */
static int compare_plain(const cc_value *a, const cc_value *b) {
  if (a->kind != b->kind) {
    return a->kind < b->kind ? -1 : 1;
  }
  switch (a->kind) {
  case CC_VALUE_BOOLEAN:
    return a->boolean - b->boolean;
  case CC_VALUE_INTEGER:
    return (a->integer > b->integer) - (a->integer < b->integer);
  case CC_VALUE_NUMBER:
    return isnan(a->number) != isnan(b->number) ? 1 : (a->number > b->number) - (a->number < b->number);
  default: {
    int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
    return order != 0 ? order : (a->length > b->length) - (a->length < b->length);
  }
  }
}

static int compare_entries(const void *a, const void *b) {
  return compare_plain(&((const cc_entry *)a)->key, &((const cc_entry *)b)->key);
}

static bool copy_into(cc_value *copy, const cc_value *value, room *left);

/* False when a key repeats. */
static bool copy_table(cc_value *copy, const cc_value *table, room *left) {
  cc_entry *entries = left->entries;
  left->entries += table->length;
  copy->entries = entries;
  copy->length = table->length;
  for (size_t i = 0; i < table->length; i++) {
    if (!copy_into(&entries[i].key, &table->entries[i].key, left) ||
        !copy_into(&entries[i].value, &table->entries[i].value, left)) {
      return false;
    }
  }
  qsort(entries, table->length, sizeof *entries, compare_entries);
  for (size_t i = 1; i < table->length; i++) {
    if (compare_entries(&entries[i - 1], &entries[i]) == 0) {
      return false;
    }
  }
  return true;
}

static bool copy_into(cc_value *copy, const cc_value *value, room *left) {
  *copy = (cc_value){.kind = value->kind};
  switch (value->kind) {
  case CC_VALUE_BOOLEAN:
    copy->boolean = value->boolean;
    return true;
  case CC_VALUE_INTEGER:
    copy->integer = value->integer;
    copy->number = (double)value->integer;
    return true;
  case CC_VALUE_NUMBER:
    copy->number = value->number;
    return true;
  case CC_VALUE_STRING:
    copy->text = memcpy(left->text, value->text ? value->text : "", value->length);
    copy->length = value->length;
    left->text[value->length] = '\0';
    left->text += value->length + 1;
    return true;
  default:
    return copy_table(copy, value, left);
  }
}

static size_t block_size(needs total) {
  return sizeof(cc_value) + total.entries * sizeof(cc_entry) + total.bytes;
}

cc_value *cc_value_copy(const cc_value *value, cc_error *error) {
  needs total = {0, 0};
  if (!measure(value, 0, &total, error)) {
    return NULL;
  }
  cc_value *copy = malloc(block_size(total));
  if (!copy) {
    cc_fail(error, "out of memory for a body's user data");
    return NULL;
  }
  cc_entry *entries = (cc_entry *)(copy + 1);
  if (!copy_into(copy, value, &(room){entries, (char *)(entries + total.entries)})) {
    free(copy);
    cc_fail(error, "user: expected each key of a table once, got one twice");
    return NULL;
  }
  return copy;
}

size_t cc_value_size(const cc_value *copy) {
  needs total = {0, 0};
  (void)measure(copy, 0, &total, NULL);
  return block_size(total);
}

bool cc_value_has_key(const cc_value *table, const cc_value *key) {
  return bsearch(&(cc_entry){.key = *key}, table->entries, table->length, sizeof(cc_entry), compare_entries) != NULL;
}

bool cc_value_equal(const cc_value *a, const cc_value *b) {
  if (!a || !b) {
    return a == b;
  }
  if (a->kind != CC_VALUE_TABLE || b->kind != CC_VALUE_TABLE) {
    return compare_plain(a, b) == 0;
  }
  bool equal = a->length == b->length;
  for (size_t i = 0; equal && i < a->length; i++) {
    equal = compare_entries(&a->entries[i], &b->entries[i]) == 0 &&
            cc_value_equal(&a->entries[i].value, &b->entries[i].value);
  }
  return equal;
}

const cc_value *cc_value_field(const cc_value *table, const char *key) {
  const cc_value wanted = {.kind = CC_VALUE_STRING, .text = key, .length = strlen(key)};
  for (size_t i = 0; table && table->kind == CC_VALUE_TABLE && i < table->length; i++) {
    if (compare_plain(&table->entries[i].key, &wanted) == 0) {
      return &table->entries[i].value;
    }
  }
  return NULL;
}
