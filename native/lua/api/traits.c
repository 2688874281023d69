#include "lua/api/traits.h"

#include <stdio.h>

#include "lua/arguments.h"
#include "lua/keys.h"

enum { MOST_KEYS = 16, NAME_SIZE = 128 };

static void check_field(lua_State *L, const char *name, const cc_key *key, void *field) {
  cc_error error;
  switch (key->kind) {
  case CC_KEY_NUMBER:
    *(double *)field = ccl_check_number(L, -1, name);
    /* The world would take this one for a key that was left out. */
    if (key->optional && *(double *)field == CC_NO_NUMBER) {
      ccl_check_call(L, cc_check_range(name, CC_NO_NUMBER, key->least, key->most, &error), &error);
    }
    break;
  case CC_KEY_VECTOR:
    *(cc_vec3 *)field = ccl_check_vec3(L, -1, name);
    break;
  case CC_KEY_BITS:
    *(uint32_t *)field = ccl_check_bits(L, -1, name, "");
    break;
  case CC_KEY_BOOLEAN:
    *(bool *)field = ccl_check_boolean(L, -1, name);
    break;
  case CC_KEY_FLAG:
    *(int *)field = ccl_check_boolean(L, -1, name);
    break;
  case CC_KEY_CHOICE:
    *(int *)field = ccl_check_choice(L, -1, name, key->choices);
    break;
  }
}

void ccl_check_fields(lua_State *L, int index, const char *name, const cc_key *keys, void *owner) {
  for (const cc_key *key = keys; key->name; key++) {
    if (ccl_push_optional(L, index, key->name)) {
      char path[NAME_SIZE];
      (void)snprintf(path, sizeof path, "%s%s%s", name ? name : "", name ? "." : "", key->name);
      check_field(L, path, key, (char *)owner + key->offset);
      lua_pop(L, 1);
    }
  }
}

static void push_field(lua_State *L, const cc_key *key, const void *field) {
  switch (key->kind) {
  case CC_KEY_NUMBER:
    lua_pushnumber(L, *(const double *)field);
    break;
  case CC_KEY_VECTOR:
    ccl_push_vec3(L, *(const cc_vec3 *)field);
    break;
  case CC_KEY_BITS:
    lua_pushinteger(L, *(const uint32_t *)field);
    break;
  case CC_KEY_BOOLEAN:
    lua_pushboolean(L, *(const bool *)field);
    break;
  case CC_KEY_FLAG:
    lua_pushboolean(L, *(const int *)field);
    break;
  case CC_KEY_CHOICE:
    lua_pushstring(L, key->choices[*(const int *)field]);
    break;
  }
}

void ccl_set_fields(lua_State *L, const cc_key *keys, const void *owner) {
  for (const cc_key *key = keys; key->name; key++) {
    if (cc_key_is_given(key, owner)) {
      push_field(L, key, (const char *)owner + key->offset);
      lua_setfield(L, -2, key->name);
    }
  }
}

static void check_trait(lua_State *L, int index, const char *name, const cc_key *keys, void *owner) {
  const char *known[MOST_KEYS] = {NULL};
  for (int i = 0; keys[i].name; i++) {
    known[i] = keys[i].name;
  }
  ccl_check_keys(L, index, name, known);
  ccl_check_fields(L, lua_absindex(L, index), name, keys, owner);
}

cc_surface ccl_check_surface(lua_State *L, int index, const char *name) {
  cc_surface surface = cc_surface_defaults();
  check_trait(L, index, name, cc_surface_keys, &surface);
  return surface;
}

cc_volume ccl_check_volume(lua_State *L, int index) {
  cc_volume volume = cc_volume_defaults();
  check_trait(L, index, "volume", cc_volume_keys, &volume);
  return volume;
}

void ccl_check_surfaces(lua_State *L, int index, cc_body_def *def) {
  ccl_check_table(L, index, "surfaces");
  index = lua_absindex(L, index);
  /* Each name and then its surface. Reading a surface may run a script that changes the table. */
  lua_newtable(L);
  int owner = lua_gettop(L);
  int count = 0;
  for (lua_pushnil(L); lua_next(L, index); count++) {
    ccl_check_text(L, -2, "surfaces: a material");
    lua_rawseti(L, owner, 2 * count + 2);
    lua_pushvalue(L, -1);
    lua_rawseti(L, owner, 2 * count + 1);
  }
  cc_material_surface *surfaces = lua_newuserdatauv(L, (size_t)count * sizeof *surfaces, 0);
  lua_rawseti(L, owner, 0);
  for (int i = 0; i < count; i++) {
    lua_rawgeti(L, owner, 2 * i + 1);
    lua_rawgeti(L, owner, 2 * i + 2);
    char name[NAME_SIZE];
    (void)snprintf(name, sizeof name, "surfaces.%.60s", lua_tostring(L, -2));
    surfaces[i].material = lua_tostring(L, -2);
    surfaces[i].surface = ccl_check_surface(L, -1, name);
    lua_pop(L, 2);
  }
  def->surfaces = surfaces;
  def->surface_count = (size_t)count;
}

static void push_trait(lua_State *L, const cc_key *keys, const void *owner) {
  lua_newtable(L);
  ccl_set_fields(L, keys, owner);
}

void ccl_push_surface(lua_State *L, const cc_surface *surface) {
  if (surface) {
    cc_surface copy = *surface;
    push_trait(L, cc_surface_keys, &copy);
  } else {
    lua_pushnil(L);
  }
}

void ccl_push_volume(lua_State *L, const cc_volume *volume) {
  if (volume) {
    cc_volume copy = *volume;
    push_trait(L, cc_volume_keys, &copy);
  } else {
    lua_pushnil(L);
  }
}

void ccl_push_shared_volume(lua_State *L, const cc_volume *volume) {
  _Static_assert(sizeof *volume == 3 * sizeof(double) + 2 * sizeof(int), "its bytes are its key, so it has no padding");
  ccl_push_registered(L, "characterController.volumes", "v");
  lua_pushlstring(L, (const char *)volume, sizeof *volume);
  lua_pushvalue(L, -1);
  if (lua_gettable(L, -3) == LUA_TNIL) {
    lua_pop(L, 1);
    ccl_push_volume(L, volume);
    lua_pushvalue(L, -2);
    lua_pushvalue(L, -2);
    lua_rawset(L, -5);
  }
  lua_replace(L, -3);
  lua_pop(L, 1);
}
