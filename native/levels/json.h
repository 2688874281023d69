/* A JSON tree of bounded depth and size. Every look-up is quick, and takes NULL for a value that is absent. */
#ifndef CC_LEVELS_JSON_H
#define CC_LEVELS_JSON_H

#include "character_controller/types.h"

#include <math.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum cc_json_type {
  CC_JSON_NULL,
  CC_JSON_BOOLEAN,
  CC_JSON_INTEGER, /**< Written in digits alone, and within 64 bits. */
  CC_JSON_REAL,
  CC_JSON_STRING,
  CC_JSON_ARRAY,
  CC_JSON_OBJECT
} cc_json_type;

typedef struct cc_json {
  cc_json_type type;
  uint32_t count; /**< of `items` */
  const char *key;
  union {
    bool boolean;
    int64_t integer;
    double real;
    char *string;
    struct cc_json *items; /**< An object's are sorted by key. */
  };
} cc_json;

/** Parses `text` in place: the tree's strings point into it. Free the tree, also on failure. */
bool cc_json_parse(char *text, cc_json *root, cc_error *error);

void cc_json_free(cc_json *value);

/** An object's last member with this key. One that is null counts as absent. */
const cc_json *cc_json_get(const cc_json *object, const char *key);

/** An array's length; 0 for anything else. */
static inline size_t cc_json_length(const cc_json *array) {
  return array && array->type == CC_JSON_ARRAY ? array->count : 0;
}

static inline const cc_json *cc_json_at(const cc_json *array, size_t index) {
  return index < cc_json_length(array) ? &array->items[index] : NULL;
}

/** A string's text; "" for anything else. */
static inline const char *cc_json_text(const cc_json *value) {
  return value && value->type == CC_JSON_STRING ? value->string : "";
}

/** A number's value; NaN for anything else. */
static inline double cc_json_number(const cc_json *value) {
  if (value && value->type == CC_JSON_INTEGER) {
    return (double)value->integer;
  }
  return value && value->type == CC_JSON_REAL ? value->real : NAN;
}

#ifdef __cplusplus
}
#endif

#endif
