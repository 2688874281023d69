/* A node's `extras` as the game's plain data. */
#include "levels/gltf_document.h"
#include "levels/load.h"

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

static bool add_object(const cc_json *object, cc_contents *contents, cc_error *error) {
  size_t count = count_items(object);
  if (count > CC_MAX_USER_ENTRIES) {
    return cc_fail(error, "more than the limit of %d entries", CC_MAX_USER_ENTRIES);
  }
  cc_entry *entries = calloc(count + 1, sizeof *entries);
  if (!entries) {
    return cc_fail(error, "out of memory");
  }
  cc_entry *spare = entries;
  cc_value view = view_as_value(object, &spare);
  bool ok = cc_contents_add_extras(contents, &view, error);
  free(entries);
  return ok;
}

bool cc_gltf_add_extras(cc_gltf *gltf, const cc_json *node) {
  const cc_json *extras = cc_json_get(node, "extras");
  const char *name = cc_json_text(cc_json_get(node, "name"));
  if (!gltf->contents->wants_extras || !extras || extras->type != CC_JSON_OBJECT ||
      add_object(extras, gltf->contents, gltf->error)) {
    return true;
  }
  cc_blame(gltf->error, "extras: ");
  return *name && cc_blame_node(name, gltf->error);
}
