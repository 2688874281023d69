#include "levels/extras.h"

#include "world/error.h"
#include "world/keys.h"
#include "world/value.h"

#include <stdlib.h>
#include <string.h>

enum { PHRASE_SIZE = 160 };

/* Writes "<prefix><key>: expected <wanted>, got <value>". */
static bool refuse(const char *prefix, const char *key, const char *wanted, const cc_value *value, cc_error *error) {
  char got[PHRASE_SIZE] = "a table";
  if (value->kind == CC_VALUE_BOOLEAN) {
    (void)snprintf(got, sizeof got, "%s", value->boolean ? "true" : "false");
  } else if (value->kind == CC_VALUE_STRING) {
    (void)snprintf(got, sizeof got, "\"%.60s\"", value->text);
  } else if (value->kind != CC_VALUE_TABLE) {
    (void)snprintf(got, sizeof got, "%.14g", value->number);
  }
  return cc_fail(error, "%s%s: expected %s, got %s", prefix, key, wanted, got);
}

static bool is_number(const cc_value *value) {
  return value && (value->kind == CC_VALUE_NUMBER || value->kind == CC_VALUE_INTEGER);
}

static bool is_text(const cc_value *value, const char *text) {
  return value->kind == CC_VALUE_STRING && value->length == strlen(text) && strcmp(value->text, text) == 0;
}

static bool to_flag(const cc_value *value, bool *flag) {
  *flag = value->kind == CC_VALUE_BOOLEAN ? value->boolean : value->number == 1;
  return value->kind == CC_VALUE_BOOLEAN || (is_number(value) && (value->number == 0 || value->number == 1));
}

/* A negative number counts as its two's complement: Blender's integers have a sign. */
static bool to_bits(const cc_value *value, uint32_t *bits) {
  if (!is_number(value) || value->number < -(double)UINT32_MAX - 1 || value->number > UINT32_MAX ||
      value->number != floor(value->number)) {
    return false;
  }
  *bits = (uint32_t)(int64_t)value->number;
  return true;
}

/* A list of three, or a table of x, y and z. In either, the order of the keys is that of the axes. */
static bool to_vector(const cc_value *value, cc_vec3 *vector) {
  static const char *const AXES[] = {"x", "y", "z"};
  if (value->kind != CC_VALUE_TABLE || value->length != 3) {
    return false;
  }
  const cc_entry *parts = value->entries;
  for (int i = 0; i < 3; i++) {
    if (!is_number(&parts[i].value) || !(is_number(&parts[i].key) || is_text(&parts[i].key, AXES[i]))) {
      return false;
    }
  }
  *vector = (cc_vec3){parts[0].value.number, parts[1].value.number, parts[2].value.number};
  return true;
}

static bool read_choice(const cc_key *key, const cc_value *value, int *choice, const char *prefix, cc_error *error) {
  for (int i = 0; key->choices[i]; i++) {
    if (is_text(value, key->choices[i])) {
      *choice = i;
      return true;
    }
  }
  char wanted[PHRASE_SIZE];
  return refuse(prefix, key->name, cc_list_choices(key->choices, wanted, sizeof wanted), value, error);
}

static bool read_flag(const char *prefix, const char *key, const cc_value *value, bool *flag, cc_error *error) {
  return to_flag(value, flag) || refuse(prefix, key, "true, false, 1 or 0", value, error);
}

static bool read_key(const cc_key *key, const cc_value *value, void *owner, const char *prefix, cc_error *error) {
  void *field = (char *)owner + key->offset;
  bool flag = false;
  switch (key->kind) {
  case CC_KEY_NUMBER:
    *(double *)field = value->number;
    return (is_number(value) && value->number != CC_NO_NUMBER) || refuse(prefix, key->name, "a number", value, error);
  case CC_KEY_VECTOR:
    return to_vector(value, field) || refuse(prefix, key->name, "a list of three numbers", value, error);
  case CC_KEY_BITS:
    return to_bits(value, field) || refuse(prefix, key->name, "an integer of 32 bits", value, error);
  case CC_KEY_BOOLEAN:
    return read_flag(prefix, key->name, value, field, error);
  case CC_KEY_FLAG:
    if (!read_flag(prefix, key->name, value, &flag, error)) {
      return false;
    }
    *(int *)field = flag;
    return true;
  default:
    return read_choice(key, value, field, prefix, error);
  }
}

static const cc_key *find_key(const cc_key *keys, const cc_value *name) {
  while (keys->name && !is_text(name, keys->name)) {
    keys++;
  }
  return keys->name ? keys : NULL;
}

/* Reads a surface or a volume, which errors call `name`. */
static bool read_table(const cc_key *keys, const cc_value *table, void *owner, const char *name, cc_error *error) {
  if (table->kind != CC_VALUE_TABLE) {
    return refuse("", name, "a table", table, error);
  }
  char prefix[PHRASE_SIZE];
  (void)snprintf(prefix, sizeof prefix, "%.100s.", name);
  for (size_t i = 0; i < table->length; i++) {
    const cc_entry *entry = &table->entries[i];
    const cc_key *key = find_key(keys, &entry->key);
    if (!key) {
      return entry->key.kind == CC_VALUE_STRING ? cc_fail(error, "%s: unknown key \"%.60s\"", name, entry->key.text)
                                                : cc_fail(error, "%s: expected named keys, got a list", name);
    }
    if (!read_key(key, &entry->value, owner, prefix, error)) {
      return false;
    }
  }
  return cc_check_keys(keys, owner, prefix, error);
}

static bool read_surfaces(const cc_value *table, cc_body_def *def, cc_extras *extras, cc_error *error) {
  if (table->kind != CC_VALUE_TABLE) {
    return refuse("", "surfaces", "a table", table, error);
  }
  extras->surfaces = calloc(table->length + 1, sizeof *extras->surfaces);
  if (!extras->surfaces) {
    return cc_fail(error, "out of memory");
  }
  def->surfaces = extras->surfaces;
  def->surface_count = table->length;
  for (size_t i = 0; i < table->length; i++) {
    const cc_entry *entry = &table->entries[i];
    if (entry->key.kind != CC_VALUE_STRING) {
      return refuse("", "surfaces", "the names of materials as keys", &entry->key, error);
    }
    char name[PHRASE_SIZE];
    (void)snprintf(name, sizeof name, "surfaces.%.80s", entry->key.text);
    extras->surfaces[i] = (cc_material_surface){entry->key.text, cc_surface_defaults()};
    if (!read_table(cc_surface_keys, &entry->value, &extras->surfaces[i].surface, name, error)) {
      return false;
    }
  }
  return true;
}

static bool read_entry(const cc_entry *entry, cc_body_def *def, cc_extras *extras, cc_error *error) {
  const cc_key *key = find_key(cc_behaviour_keys, &entry->key);
  if (key) {
    return read_key(key, &entry->value, def, "", error);
  }
  if (is_text(&entry->key, "surface")) {
    extras->surface = cc_surface_defaults();
    def->surface = &extras->surface;
    return read_table(cc_surface_keys, &entry->value, &extras->surface, "surface", error);
  }
  if (is_text(&entry->key, "volume")) {
    extras->volume = cc_volume_defaults();
    def->volume = &extras->volume;
    return read_table(cc_volume_keys, &entry->value, &extras->volume, "volume", error);
  }
  if (is_text(&entry->key, "surfaces")) {
    return read_surfaces(&entry->value, def, extras, error);
  }
  if (is_text(&entry->key, "collide")) {
    bool collides = true;
    bool ok = read_flag("", "collide", &entry->value, &collides, error);
    extras->left_out = !collides;
    return ok;
  }
  extras->entries[extras->user.length++] = *entry;
  return true;
}

/* `user` is a key of a body too. The other extras join a table that it holds; beside them, any other value is one more
 * of them. */
static const cc_value *join_user(const cc_value *own, cc_extras *extras) {
  cc_value *rest = &extras->user;
  if (own && rest->length == 1) {
    return own;
  }
  if (own && own->kind == CC_VALUE_TABLE) {
    size_t count = 0;
    for (size_t i = 0; i < rest->length; i++) {
      const cc_entry *entry = &extras->entries[i];
      if (!is_text(&entry->key, "user") && !cc_value_has_key(own, &entry->key)) {
        extras->entries[count++] = *entry;
      }
    }
    for (size_t i = 0; i < own->length; i++) {
      extras->entries[count++] = own->entries[i];
    }
    rest->length = count;
  }
  return rest->length > 0 ? rest : NULL;
}

bool cc_extras_apply(const cc_value *given, cc_body_def *def, cc_extras *extras, cc_error *error) {
  if (!given) {
    return true;
  }
  const cc_value *own = cc_value_field(given, "user");
  size_t most = given->length + (own && own->kind == CC_VALUE_TABLE ? own->length : 0);
  extras->entries = calloc(most + 1, sizeof *extras->entries);
  if (!extras->entries) {
    return cc_fail(error, "out of memory");
  }
  extras->user = (cc_value){.kind = CC_VALUE_TABLE, .entries = extras->entries};
  for (size_t i = 0; i < given->length; i++) {
    if (!read_entry(&given->entries[i], def, extras, error)) {
      return false;
    }
  }
  def->user = join_user(own, extras);
  return cc_check_keys(cc_behaviour_keys, def, "", error);
}

void cc_extras_free(cc_extras *extras) {
  free(extras->surfaces);
  free(extras->entries);
}
