/* A node's `extras` as the game's plain data. */
#include "levels/gltf_document.h"
#include "world/value.h"

#include <stdlib.h>
#include <string.h>

/** Leaves out a null, and a member whose key comes again. */
static bool is_kept(const cc_json *container, const cc_json *item) {
  return item->key ? cc_json_get(container, item->key) == item : item->type != CC_JSON_NULL;
}

static cc_value string_value(const char *text) {
  return (cc_value){.kind = CC_VALUE_STRING, .text = text, .length = strlen(text)};
}

/* NOLINTBEGIN(misc-no-recursion): the depth of the JSON is limited. */
static size_t count_items(const cc_json *json) {
  size_t count = json->count;
  for (size_t i = 0; i < json->count; i++) {
    count += count_items(&json->items[i]);
  }
  return count;
}

/** Takes the entries of its tables from `spare`. */
static cc_value view_as_value(const cc_json *json, cc_entry **spare) {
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
  cc_entry *entries = *spare;
  size_t length = 0;
  *spare += json->count;
  for (size_t i = 0; i < json->count; i++) {
    const cc_json *item = &json->items[i];
    cc_value place = {.kind = CC_VALUE_INTEGER, .integer = (int64_t)i + 1};
    if (is_kept(json, item)) {
      entries[length++] = (cc_entry){item->key ? string_value(item->key) : place, view_as_value(item, spare)};
    }
  }
  return (cc_value){.kind = CC_VALUE_TABLE, .entries = entries, .length = length};
}
/* NOLINTEND(misc-no-recursion) */

static cc_value *copy_as_value(const cc_json *object, cc_error *error) {
  size_t count = count_items(object);
  if (count > CC_MAX_USER_ENTRIES) {
    cc_fail(error, "more than the limit of %d entries", CC_MAX_USER_ENTRIES);
    return NULL;
  }
  cc_entry *entries = calloc(count + 1, sizeof *entries);
  if (!entries) {
    cc_fail(error, "out of memory");
    return NULL;
  }
  cc_entry *spare = entries;
  cc_value view = view_as_value(object, &spare);
  cc_value *copy = cc_value_copy(&view, error);
  free(entries);
  return copy;
}

bool cc_gltf_keep_extras(const cc_json *extras, cc_file_node *node, cc_error *error) {
  if (!extras || extras->type != CC_JSON_OBJECT) {
    return true;
  }
  cc_error cause;
  node->extras = copy_as_value(extras, &cause);
  if (node->extras) {
    return true;
  }
  cc_error fault;
  cc_fail(&fault, "extras: %s", cause.message);
  size_t size = strlen(fault.message) + 1;
  node->extras_fault = malloc(size);
  if (!node->extras_fault) {
    return cc_fail(error, "out of memory");
  }
  memcpy(node->extras_fault, fault.message, size);
  return true;
}
