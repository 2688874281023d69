/* cJSON parses. It has no limits, reads numbers by the host's locale and keeps linked lists, so a survey of the text
 * comes before it and an index after it. */
#include "levels/json.h"

#include "levels/mesh.h"
#include "levels/number.h"
#include "world/value.h"

#include <cjson/cJSON.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 128, MAX_VALUES = 20000000, ESCAPE_LENGTH = 6 };

/** cJSON stops at this wherever a value or an escape should be. */
static const char INVALID = '?';

typedef struct survey {
  size_t value_count; /**< No fewer than there are. */
  cc_json *numbers;   /**< In the order of the text. */
  size_t number_count, number_capacity;
} survey;

static long escaped_unit(const char *at) {
  return at[0] == '\\' && at[1] == 'u' ? cc_parse_hex(at + 2, 4) : -1;
}

/** cJSON ends a string at a zero and refuses half a surrogate pair, which a name that was cut short may hold. */
static char *mend_escape(char *at) {
  long unit = escaped_unit(at);
  if (unit < 0) {
    if (at[1] == 'u') {
      at[1] = INVALID;
    }
    return at + (at[1] ? 2 : 1);
  }
  if ((unit & 0xFC00) == 0xD800 && (escaped_unit(at + ESCAPE_LENGTH) & 0xFC00) == 0xDC00) {
    return at + ESCAPE_LENGTH + ESCAPE_LENGTH;
  }
  if (unit == 0 || (unit & 0xF800) == 0xD800) {
    static const char replacement[] = {'F', 'F', 'F', 'D'};
    memcpy(at + 2, replacement, sizeof replacement);
  }
  return at + ESCAPE_LENGTH;
}

/** Starts after the opening quote. */
static char *skip_string(char *at) {
  for (at += strcspn(at, "\"\\"); *at == '\\'; at += strcspn(at, "\"\\")) {
    at = mend_escape(at);
  }
  return at + (*at == '"');
}

/** Reads a number, and leaves cJSON a 0 in its place. */
static bool take_number(survey *found, char *at, size_t length, cc_error *error) {
  cc_json number = {.type = CC_JSON_REAL};
  if (cc_parse_number(at, &number.real) != length) {
    *at = INVALID;
    return true;
  }
  char *end = NULL;
  errno = 0;
  long long integer = strtoll(at, &end, 10);
  if (end == at + length && errno == 0) {
    number = (cc_json){.type = CC_JSON_INTEGER, .integer = integer};
  }
  cc_json *numbers = cc_grow(found->numbers, &found->number_capacity, found->number_count + 1, sizeof number, error);
  if (!numbers) {
    return false;
  }
  found->numbers = numbers;
  numbers[found->number_count++] = number;
  memset(at, ' ', length);
  *at = '0';
  return true;
}

static bool survey_text(char *at, survey *found, cc_error *error) {
  long depth = 0;
  bool is_first_item = true;
  while (*at) {
    char first = *at;
    if ((unsigned char)first <= ' ') {
      at++;
      continue;
    }
    bool opens = first == '[' || first == '{';
    bool closes = first == ']' || first == '}';
    found->value_count += first == ',' || (is_first_item && !closes);
    is_first_item = opens;
    depth += opens - closes;
    if (depth > MAX_DEPTH || found->value_count > MAX_VALUES || found->number_count > MAX_VALUES) {
      return cc_fail(error, "the JSON passes the limit of %d levels or %d values", MAX_DEPTH, MAX_VALUES);
    }
    size_t length = strchr("0123456789+-.", first) ? strspn(at, "0123456789+-.eE") : 0;
    if (length > 0 && !take_number(found, at, length, error)) {
      return false;
    }
    at = first == '"' ? skip_string(at + 1) : at + (length > 0 ? length : 1);
  }
  return true;
}

static bool refuse_text(const char *text, const char *stop, cc_error *error) {
  size_t line = 1;
  const char *line_start = text;
  for (const char *at = text; at < stop; at++) {
    if (*at == '\n') {
      line++;
      line_start = at + 1;
    }
  }
  if (!*stop) {
    return cc_fail(error, "line %zu: invalid JSON: the text ends too soon", line);
  }
  return cc_fail(error, "line %zu: invalid JSON: unexpected text at column %zu", line, (size_t)(stop - line_start) + 1);
}

static int compare_keys(const void *a, const void *b) {
  return strcmp(((const cc_json *)a)->key, ((const cc_json *)b)->key);
}

/** A member beside its place in the text, as `qsort` is not stable. */
typedef struct ranked {
  cc_json member;
  size_t place;
} ranked;

static int compare_ranked(const void *a, const void *b) {
  int order = compare_keys(a, b);
  return order != 0 ? order : ((const ranked *)a)->place < ((const ranked *)b)->place ? -1 : 1;
}

/** Sorts an object's members and keeps the last of each key. */
static bool sort_members(cc_json *object) {
  size_t count = object->count;
  ranked *sorted = calloc(count + 1, sizeof *sorted);
  if (!sorted) {
    return false;
  }
  for (size_t i = 0; i < count; i++) {
    sorted[i] = (ranked){object->items[i], i};
  }
  qsort(sorted, count, sizeof *sorted, compare_ranked);
  object->count = 0;
  for (size_t i = 0; i < count; i++) {
    if (i + 1 == count || compare_keys(&sorted[i], &sorted[i + 1]) != 0) {
      object->items[object->count++] = sorted[i].member;
    }
  }
  free(sorted);
  return true;
}

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it. */

/** Takes its items' places from `spare` and its numbers from `numbers`. False when memory runs out. */
static bool index_value(const cJSON *source, cc_json *value, cc_json **spare, const cc_json **numbers) {
  if (cJSON_IsNumber(source)) {
    *value = *(*numbers)++; /* NOLINT(clang-analyzer-core.NullDereference): the survey saw this number. */
  } else if (cJSON_IsBool(source)) {
    *value = (cc_json){.type = CC_JSON_BOOLEAN, .boolean = cJSON_IsTrue(source)};
  } else if (cJSON_IsString(source)) {
    *value = (cc_json){.type = CC_JSON_STRING, .string = source->valuestring};
  } else if (!cJSON_IsNull(source)) {
    cc_json_type type = cJSON_IsArray(source) ? CC_JSON_ARRAY : CC_JSON_OBJECT;
    *value = (cc_json){.type = type, .count = (uint32_t)cJSON_GetArraySize(source), .items = *spare};
    *spare += value->count;
    cc_json *item = value->items;
    for (const cJSON *child = source->child; child; child = child->next) {
      if (!index_value(child, item++, spare, numbers)) {
        return false;
      }
    }
  }
  value->key = source->string;
  return value->type != CC_JSON_OBJECT || sort_members(value);
}

/** How many entries its tables hold, nested ones included. */
static size_t count_entries(const cc_json *json) {
  size_t count = 0;
  for (size_t i = 0; i < json->count; i++) {
    count += (json->items[i].type != CC_JSON_NULL) + count_entries(&json->items[i]);
  }
  return count;
}

static cc_value string_value(const char *text) {
  return (cc_value){.kind = CC_VALUE_STRING, .text = text, .length = strlen(text)};
}

/** Stacks its tables' entries downwards from `top`. */
static cc_value view_as_value(const cc_json *json, cc_entry **top) {
  switch (json->type) {
  case CC_JSON_BOOLEAN:
    return (cc_value){.kind = CC_VALUE_BOOLEAN, .boolean = json->boolean};
  case CC_JSON_INTEGER:
    return (cc_value){.kind = CC_VALUE_INTEGER, .integer = json->integer};
  case CC_JSON_REAL:
    return (cc_value){.kind = CC_VALUE_NUMBER, .number = json->real};
  case CC_JSON_STRING:
    return string_value(json->string);
  default:
    break;
  }
  for (size_t i = 0; i < json->count; i++) {
    *top -= json->items[i].type != CC_JSON_NULL;
  }
  cc_entry *entries = *top;
  size_t length = 0;
  for (size_t i = 0; i < json->count; i++) {
    const cc_json *item = &json->items[i];
    if (item->type != CC_JSON_NULL) {
      cc_value place = {.kind = CC_VALUE_INTEGER, .integer = (int64_t)i + 1};
      entries[length++] = (cc_entry){item->key ? string_value(item->key) : place, view_as_value(item, top)};
    }
  }
  return (cc_value){.kind = CC_VALUE_TABLE, .entries = entries, .length = length};
}
/* NOLINTEND(misc-no-recursion) */

static bool parse_surveyed(const char *text, const survey *found, cc_json_document *document, cc_error *error) {
  const char *stop = text;
  errno = 0;
  document->parsed = cJSON_ParseWithOpts(text, &stop, true);
  if (!document->parsed) {
    return errno == ENOMEM ? cc_fail(error, "out of memory") : refuse_text(text, stop, error);
  }
  document->root = calloc(found->value_count + 1, sizeof *document->root);
  cc_json *spare = document->root ? document->root + 1 : NULL;
  const cc_json *numbers = found->numbers;
  return (spare && index_value(document->parsed, document->root, &spare, &numbers)) || cc_fail(error, "out of memory");
}

bool cc_json_parse(char *text, cc_json_document *document, cc_error *error) {
  survey found = {0};
  *document = (cc_json_document){0};
  bool ok = survey_text(text, &found, error) && parse_surveyed(text, &found, document, error);
  free(found.numbers);
  return ok;
}

void cc_json_free(cc_json_document *document) {
  cJSON_Delete(document->parsed);
  free(document->root);
}

const cc_json *cc_json_get(const cc_json *object, const char *key) {
  if (!object || object->type != CC_JSON_OBJECT) {
    return NULL;
  }
  cc_json wanted = {.key = key};
  const cc_json *member = bsearch(&wanted, object->items, object->count, sizeof wanted, compare_keys);
  return member && member->type != CC_JSON_NULL ? member : NULL;
}

size_t cc_json_length(const cc_json *array) {
  return array && array->type == CC_JSON_ARRAY ? array->count : 0;
}

const cc_json *cc_json_at(const cc_json *array, size_t index) {
  return index < cc_json_length(array) ? &array->items[index] : NULL;
}

const char *cc_json_text(const cc_json *value) {
  return value && value->type == CC_JSON_STRING ? value->string : "";
}

double cc_json_number(const cc_json *value) {
  if (value && value->type == CC_JSON_INTEGER) {
    return (double)value->integer;
  }
  return value && value->type == CC_JSON_REAL ? value->real : NAN;
}

cc_value *cc_json_to_value(const cc_json *object, cc_error *error) {
  size_t count = count_entries(object);
  if (count > CC_MAX_USER_ENTRIES) {
    cc_fail(error, "more than the limit of %d entries", CC_MAX_USER_ENTRIES);
    return NULL;
  }
  cc_entry *entries = calloc(count + 1, sizeof *entries);
  if (!entries) {
    cc_fail(error, "out of memory");
    return NULL;
  }
  cc_entry *top = entries + count;
  cc_value view = view_as_value(object, &top);
  cc_value *copy = cc_value_copy(&view, error);
  free(entries);
  return copy;
}
