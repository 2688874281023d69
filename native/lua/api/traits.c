#include "lua/api/traits.h"

#include <stdio.h>

#include "lua/api/world.h"
#include "lua/arguments.h"
#include "lua/keys.h"

typedef enum field_kind { NUMBER, NOT_NEGATIVE, SPEED, BOOLEAN, VECTOR, CHOICE } field_kind;

typedef struct trait_field {
  const char *key; /* NULL after the last. */
  field_kind kind;
  const char *const *choices;
} trait_field;

enum { MOST_FIELDS = 16, NAME_SIZE = 64 };

/* m/s, as for a tuning's speeds. */
static const double TOP_SPEED = 1000;

typedef struct trait {
  const char *name;
  trait_field fields[MOST_FIELDS];
} trait;

static const char *const INHERITED_VELOCITIES[] = {"horizontal", "full", "none", NULL};
static const char *const INHERITED_ROTATIONS[] = {"yaw", "none", NULL};

static const trait SURFACE = {"surface",
                              {
                                  {"traction", NOT_NEGATIVE, NULL},
                                  {"speedMultiplier", NOT_NEGATIVE, NULL},
                                  {"accelerationMultiplier", NOT_NEGATIVE, NULL},
                                  {"jumpMultiplier", NOT_NEGATIVE, NULL},
                                  {"bounce", SPEED, NULL},
                                  {"slideOnly", BOOLEAN, NULL},
                                  {"conveyor", VECTOR, NULL},
                                  {"inheritVelocity", CHOICE, INHERITED_VELOCITIES},
                                  {"inheritRotation", CHOICE, INHERITED_ROTATIONS},
                              }};

static const trait VOLUME = {"volume",
                             {
                                 {"speedMultiplier", NOT_NEGATIVE, NULL},
                                 {"accelerationMultiplier", NOT_NEGATIVE, NULL},
                                 {"gravityMultiplier", NUMBER, NULL},
                                 {"swim", BOOLEAN, NULL},
                                 {"climb", BOOLEAN, NULL},
                             }};

/* Checks the value on top of the stack, and replaces a vector with a copy. */
static void check_field(lua_State *L, const trait *kind, const trait_field *field) {
  char name[NAME_SIZE];
  (void)snprintf(name, sizeof name, "%s.%s", kind->name, field->key);
  switch (field->kind) {
  case NUMBER:
  case NOT_NEGATIVE:
    if (ccl_check_number(L, -1, name) < 0 && field->kind == NOT_NEGATIVE) {
      ccl_refuse(L, -1, name, "", "0 or more");
    }
    break;
  case SPEED:
    if (ccl_check_number(L, -1, name) < 0 || lua_tonumber(L, -1) > TOP_SPEED) {
      ccl_refuse(L, -1, name, "", "a number from 0 to 1000");
    }
    break;
  case BOOLEAN:
    ccl_check_boolean(L, -1, name);
    break;
  case VECTOR:
    ccl_push_vec3(L, ccl_check_vec3(L, -1, name));
    lua_replace(L, -2);
    break;
  case CHOICE:
    ccl_check_choice(L, -1, name, field->choices);
    break;
  }
}

/* Replaces the table on top of the stack with a checked copy. */
static void copy_trait(lua_State *L, const trait *kind) {
  const char *keys[MOST_FIELDS] = {NULL};
  for (int i = 0; kind->fields[i].key; i++) {
    keys[i] = kind->fields[i].key;
  }
  ccl_check_keys(L, -1, kind->name, keys);
  lua_newtable(L);
  for (const trait_field *field = kind->fields; field->key; field++) {
    if (ccl_push_optional(L, -2, field->key)) {
      check_field(L, kind, field);
      lua_setfield(L, -2, field->key);
    }
  }
  lua_replace(L, -2);
}

/* Copies a trait of the body table into the table on top of the stack, if it has one. */
static bool add_trait(lua_State *L, int body, const trait *kind) {
  if (!ccl_push_optional(L, body, kind->name)) {
    return false;
  }
  copy_trait(L, kind);
  lua_setfield(L, -2, kind->name);
  return true;
}

void ccl_check_traits(lua_State *L, int index, bool sensor) {
  lua_newtable(L);
  bool has_surface = add_trait(L, index, &SURFACE);
  bool has_volume = add_trait(L, index, &VOLUME);
  if (has_volume && !sensor) {
    ccl_raise(L, "volume: expected a body with sensor = true, got a solid one");
  }
  if (!has_surface && !has_volume) {
    lua_pop(L, 1);
    lua_pushnil(L);
  }
}

void ccl_set_traits(lua_State *L, int world, cc_body *body) {
  ccl_keep(L, world, body);
}

static void push_trait(lua_State *L, int world, cc_body *body, const trait *kind) {
  lua_getiuservalue(L, world, 1);
  lua_pushlightuserdata(L, body);
  lua_rawget(L, -2);
  if (lua_istable(L, -1) && lua_getfield(L, -1, kind->name) != LUA_TNIL) {
    copy_trait(L, kind);
  }
}

void ccl_push_surface(lua_State *L, int world, cc_body *body) {
  push_trait(L, world, body, &SURFACE);
}

void ccl_push_volume(lua_State *L, int world, cc_body *body) {
  push_trait(L, world, body, &VOLUME);
}

void ccl_push_traits(lua_State *L, int world, cc_body *body) {
  int result = lua_gettop(L) + 1;
  lua_getiuservalue(L, world, 1);
  lua_pushlightuserdata(L, body);
  lua_rawget(L, -2);
  lua_newtable(L);
  if (lua_istable(L, result + 1)) {
    add_trait(L, result + 1, &SURFACE);
    add_trait(L, result + 1, &VOLUME);
  }
  lua_replace(L, result);
  lua_settop(L, result);
}

void ccl_push_stored_volume(lua_State *L, int world, const cc_body *body) {
  int result = lua_gettop(L) + 1;
  lua_getiuservalue(L, world, 1);
  lua_pushlightuserdata(L, (void *)body);
  lua_rawget(L, -2);
  if (lua_istable(L, -1)) {
    lua_getfield(L, -1, VOLUME.name);
  }
  lua_replace(L, result);
  lua_settop(L, result);
}
