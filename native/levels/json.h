/* A JSON tree of bounded depth and size. Every look-up is quick, and takes NULL for a value that is absent. */
#ifndef CC_LEVELS_JSON_H
#define CC_LEVELS_JSON_H

#include "character_controller/traits.h"
#include "world/error.h"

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

typedef struct cc_json_document {
  cc_json *root;        /**< The first of one block of values. */
  struct cJSON *parsed; /**< Owns the strings. */
} cc_json_document;

/** Overwrites `text`. Of members with the same key, the last counts. Free the document, also on failure. */
bool cc_json_parse(char *text, cc_json_document *document, cc_error *error);

void cc_json_free(cc_json_document *document);

/** An object's member. One that is null counts as absent. */
const cc_json *cc_json_get(const cc_json *object, const char *key);

/** An array's length; 0 for anything else. */
size_t cc_json_length(const cc_json *array);

const cc_json *cc_json_at(const cc_json *array, size_t index);

/** A string's text; "" for anything else. */
const char *cc_json_text(const cc_json *value);

/** A number's value; NaN for anything else. */
double cc_json_number(const cc_json *value);

/** An object as the game's plain data, without its nulls, for `free`. NULL with an error if it passes their limits. */
cc_value *cc_json_to_value(const cc_json *object, cc_error *error);

#endif
