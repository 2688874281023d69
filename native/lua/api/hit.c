#include "lua/api/hit.h"

#include <stdio.h>
#include <string.h>

#include "lua/arguments.h"
#include "world/body.h"

typedef enum hit_field {
  ID,
  POINT,
  NORMAL,
  DISTANCE,
  TRIANGLE,
  MATERIAL,
  INDEX,
  SLIDING,
  BLOCKED,
  FIELD_COUNT
} hit_field;

static const char *const FIELD_NAMES[FIELD_COUNT] = {"id",       "point", "normal",   "distance", "triangle",
                                                     "material", "index", "_sliding", "_blocked"};

_Static_assert(CC_MAX_ID_LENGTH <= UINT8_MAX, "a hit keeps the length of a name in a byte");

static inline uint8_t copy_name(char *into, const char *name) {
  size_t length = strlen(name);
  length = length <= CC_MAX_ID_LENGTH ? length : 0;
  memcpy(into, name, length); /* NOLINT(bugprone-not-null-terminated-result): the length is kept instead. */
  return (uint8_t)length;
}

static inline void name_material(ccl_hit *hit, const char *material) {
  hit->material_length = material ? copy_name(hit->names + hit->id_length, material) : 0;
}

void ccl_name_hit(ccl_hit *hit, const char *id, const char *material) {
  hit->id_length = copy_name(hit->names, id);
  name_material(hit, material);
}

inline void ccl_copy_hit(ccl_hit *copy, const cc_hit *hit, bool sliding, bool blocked) {
  copy->id_length = 0;
  if (hit->body) {
    copy->point = hit->point;
    copy->normal = hit->normal;
    copy->distance = hit->distance;
    copy->sliding = sliding;
    copy->blocked = blocked;
    copy->triangle = hit->triangle;
    copy->index = hit->body->index;
    CC_ASSERT(hit->body->id_length == strlen(hit->body->id) && hit->body->id_length <= CC_MAX_ID_LENGTH);
    copy->id_length = (uint8_t)hit->body->id_length;
    memcpy(copy->names, hit->body->id, hit->body->id_length);
    name_material(copy, hit->triangle ? cc_hit_material(hit) : NULL);
  }
}

void ccl_push_hit(lua_State *L, const ccl_hit *hit) {
  if (hit->id_length == 0) {
    lua_pushnil(L);
    return;
  }
  size_t size = offsetof(ccl_hit, names) + hit->id_length + hit->material_length;
  memcpy(lua_newuserdatauv(L, size, 0), hit, size);
  lua_pushvalue(L, lua_upvalueindex(CCL_HIT_METATABLE));
  lua_setmetatable(L, -2);
}

int ccl_push_hits(lua_State *L, const cc_result *result) {
  ccl_hit ground;
  ccl_hit wall;
  ccl_hit ceiling;
  ccl_copy_hit(&ground, &result->ground, result->sliding, false);
  ccl_copy_hit(&wall, &result->wall, false, result->blocked);
  ccl_copy_hit(&ceiling, &result->ceiling, false, false);
  ccl_push_hit(L, &ground);
  ccl_push_hit(L, &wall);
  ccl_push_hit(L, &ceiling);
  return 3;
}

void ccl_copy_hits(ccl_hit *copies, const cc_hit *hits, size_t count) {
  for (size_t i = 0; i < count; i++) {
    ccl_copy_hit(&copies[i], &hits[i], false, false);
  }
}

void ccl_push_hit_list(lua_State *L, const ccl_hit *copies, size_t count) {
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    ccl_push_hit(L, &copies[i]);
    lua_rawseti(L, -2, (int)i + 1);
  }
}

int ccl_return_hit(lua_State *L, const cc_hit *hit, bool sliding) {
  ccl_hit copy;
  ccl_copy_hit(&copy, hit, sliding, false);
  ccl_push_hit(L, &copy);
  return 1;
}

static const ccl_hit *check_hit(lua_State *L) {
  const ccl_hit *hit = ccl_to_object(L, 1, CCL_HIT_METATABLE);
  if (!hit) {
    ccl_refuse(L, 1, "self", "", "a hit (call its methods with a colon)");
  }
  return hit;
}

/* A flag that is not set reads as nil, as it would in a table. */
static void push_flag(lua_State *L, bool set) {
  if (set) {
    lua_pushboolean(L, true);
  } else {
    lua_pushnil(L);
  }
}

static void push_unless_zero(lua_State *L, uint32_t number) {
  if (number > 0) {
    lua_pushinteger(L, (lua_Integer)number);
  } else {
    lua_pushnil(L);
  }
}

static void push_material(lua_State *L, const ccl_hit *hit) {
  if (hit->material_length > 0) {
    lua_pushlstring(L, hit->names + hit->id_length, hit->material_length);
  } else {
    lua_pushnil(L);
  }
}

static void push_field(lua_State *L, const ccl_hit *hit, hit_field field) {
  switch (field) {
  case ID:
    lua_pushlstring(L, hit->names, hit->id_length);
    break;
  case POINT:
    ccl_push_vec3(L, hit->point);
    break;
  case NORMAL:
    ccl_push_vec3(L, hit->normal);
    break;
  case DISTANCE:
    lua_pushnumber(L, hit->distance);
    break;
  case TRIANGLE:
    push_unless_zero(L, hit->triangle);
    break;
  case MATERIAL:
    push_material(L, hit);
    break;
  case INDEX:
    push_unless_zero(L, hit->index);
    break;
  default:
    push_flag(L, field == SLIDING ? hit->sliding : hit->blocked);
  }
}

static int hit_to_table(lua_State *L) {
  const ccl_hit *hit = check_hit(L);
  lua_createtable(L, 0, FIELD_COUNT);
  for (int field = 0; field < FIELD_COUNT; field++) {
    push_field(L, hit, (hit_field)field);
    lua_setfield(L, -2, FIELD_NAMES[field]);
  }
  return 1;
}

static inline int push_unpacked(lua_State *L, const ccl_hit *hit) {
  lua_pushlstring(L, hit->names, hit->id_length);
  ccl_push_components(L, hit->point);
  ccl_push_components(L, hit->normal);
  lua_pushboolean(L, hit->sliding || hit->blocked);
  return 8;
}

static int hit_unpack(lua_State *L) {
  return push_unpacked(L, check_hit(L));
}

/* (hit): what `hit:unpack()` gives, and then the triangle and its material if there is one. */
static int unpack_with_triangle(lua_State *L) {
  const ccl_hit *hit = check_hit(L);
  int count = push_unpacked(L, hit);
  if (hit->triangle == 0) {
    return count;
  }
  push_unless_zero(L, hit->triangle);
  push_material(L, hit);
  return count + 2;
}

static int hit_index(lua_State *L) {
  const ccl_hit *hit = check_hit(L);
  if (lua_rawequal(L, 2, lua_upvalueindex(CCL_KEY_SLIDING))) { /* Read after every resolve. */
    push_flag(L, hit->sliding);
    return 1;
  }
  size_t length = 0;
  const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tolstring(L, 2, &length) : "";
  if (strlen(key) != length) {
    return 0;
  }
  for (int field = 0; field < FIELD_COUNT; field++) {
    if (key[0] == FIELD_NAMES[field][0] && strcmp(key, FIELD_NAMES[field]) == 0) {
      push_field(L, hit, (hit_field)field);
      return 1;
    }
  }
  if (strcmp(key, "toTable") != 0 && strcmp(key, "unpack") != 0) {
    return 0;
  }
  (void)lua_getfield(L, lua_upvalueindex(CCL_HIT_METATABLE), key);
  return 1;
}

static int hit_newindex(lua_State *L) {
  ccl_raise(L, "hit: it is read-only; hit:toTable() gives a copy that can be changed");
}

static int table_next(lua_State *L) {
  ccl_check_table(L, 1, "state");
  lua_settop(L, 2);
  return lua_next(L, 1) ? 2 : 0;
}

static int hit_pairs(lua_State *L) {
  hit_to_table(L);
  lua_pushcfunction(L, table_next);
  lua_insert(L, -2);
  return 2;
}

static int hit_tostring(lua_State *L) {
  const ccl_hit *hit = check_hit(L);
  char part[2 * CC_MAX_ID_LENGTH] = "";
  if (hit->material_length > 0) {
    (void)snprintf(part, sizeof part, ", triangle %lu, material \"%.*s\"", (unsigned long)hit->triangle,
                   (int)hit->material_length, hit->names + hit->id_length);
  } else if (hit->triangle > 0) {
    (void)snprintf(part, sizeof part, ", triangle %lu", (unsigned long)hit->triangle);
  } else if (hit->index > 0) {
    (void)snprintf(part, sizeof part, ", index %lu", (unsigned long)hit->index);
  }
  char text[4 * CC_MAX_ID_LENGTH];
  (void)snprintf(text, sizeof text, "hit \"%.*s\" at (%g, %g, %g), normal (%g, %g, %g), distance %g%s%s%s",
                 (int)hit->id_length, hit->names, hit->point.x, hit->point.y, hit->point.z, hit->normal.x,
                 hit->normal.y, hit->normal.z, hit->distance, part, hit->sliding ? ", sliding" : "",
                 hit->blocked ? ", blocked" : "");
  lua_pushstring(L, text);
  return 1;
}

const luaL_Reg ccl_hit_metamethods[] = {
    {"__index", hit_index},    {"__newindex", hit_newindex}, {"__pairs", hit_pairs}, {"__tostring", hit_tostring},
    {"toTable", hit_to_table}, {"unpack", hit_unpack},       {NULL, NULL},
};

const luaL_Reg ccl_hit_functions[] = {{"unpackHit", unpack_with_triangle}, {NULL, NULL}};
