/* A spawned character and the dynamic bodies. These are private; each takes the world and an id first. */
#include "lua/character/pushing.h"

#include "lua/api/hit.h"
#include "lua/api/mover.h"
#include "lua/lists.h"
#include "resolver/passes.h"
#include "world/push.h"
#include "world/store.h"

#include <string.h>

static cc_vec3 optional_vec3(lua_State *L, int index, const char *name) {
  return lua_isnoneornil(L, index) ? cc_vec(0, 0, 0) : ccl_check_vec3(L, index, name);
}

static cc_body *check_character(lua_State *L, const ccl_world *handle) {
  cc_body *body = ccl_check_body(L, handle);
  cc_error error;
  ccl_check_call(L, cc_check_character(body, &error), &error);
  return body;
}

/* (world, id, normal, up, velocity, groundVelocity, mass, force, dt, pusherId): the push's direction and the body's
 * speed along it; nothing if there was no push. */
static int push_body(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_push push = {ccl_check_vec3(L, 3, "normal"),     optional_vec3(L, 4, "up"),
                  ccl_check_vec3(L, 5, "velocity"),   optional_vec3(L, 6, "groundVelocity"),
                  ccl_check_number(L, 7, "pushMass"), ccl_check_number(L, 8, "pushForce"),
                  ccl_check_number(L, 9, "dt"),       NULL};
  const char *pusher = ccl_check_text(L, 10, "pusherId");
  cc_body *body = ccl_check_body(L, handle);
  push.pusher = cc_world_find(handle->world, pusher, strlen(pusher));
  cc_push_result result;
  cc_error error;
  ccl_check_call(L, cc_world_push(handle->world, body, &push, &result, &error), &error);
  if (cc_is_zero(result.direction)) {
    return 0;
  }
  ccl_push_components(L, result.direction);
  lua_pushnumber(L, result.speed);
  return 4;
}

/* (world, id, up, groundVelocity, speed, lifted, mass, force, dt): the speed that the character keeps. */
static int lift_body(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_lift lift = {optional_vec3(L, 3, "up"),          optional_vec3(L, 4, "groundVelocity"),
                  ccl_check_number(L, 5, "speed"),    ccl_check_number(L, 6, "lifted"),
                  ccl_check_number(L, 7, "pushMass"), ccl_check_number(L, 8, "pushForce"),
                  ccl_check_number(L, 9, "dt")};
  cc_body *body = ccl_check_body(L, handle);
  double speed = 0;
  cc_error error;
  ccl_check_call(L, cc_world_lift(handle->world, body, &lift, &speed, &error), &error);
  lua_pushnumber(L, speed);
  return 1;
}

/* (world, id, reach, into): how many it wrote, each as its id and the normal's components. */
static int find_touched(lua_State *L) {
  enum { VALUES_EACH = 4 };
  const ccl_world *handle = ccl_check_self(L);
  double reach = ccl_check_number(L, 3, "reach");
  ccl_check_table(L, 4, "into");
  const cc_body *body = ccl_check_body(L, handle);
  cc_hit hits[CC_MOST_TOUCHED];
  size_t count = 0;
  cc_error error;
  ccl_check_call(L, cc_world_find_touched(handle->world, body, reach, hits, &count, &error), &error);
  ccl_hit copies[CC_MOST_TOUCHED];
  ccl_copy_hits(copies, hits, count);
  for (int i = 0; i < (int)count; i++) {
    lua_pushlstring(L, copies[i].names, copies[i].id_length);
    ccl_push_components(L, copies[i].normal);
    for (int value = VALUES_EACH; value > 0; value--) {
      lua_rawseti(L, 4, i * VALUES_EACH + value);
    }
  }
  lua_pushinteger(L, (lua_Integer)count);
  return 1;
}

/* (world, id, push): a list of hits, or nothing when there are none. */
static int find_shoved(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_vec3 push = ccl_check_vec3(L, 3, "push");
  cc_error error;
  ccl_check_call(L, cc_check_vector("push", push, CC_ANY_SIZE, &error), &error);
  const cc_body *body = check_character(L, handle);
  cc_hit hits[CC_MOST_TOUCHED];
  ccl_hit copies[CC_MOST_TOUCHED];
  size_t count = cc_world_find_shoved(handle->world, body, push, hits);
  if (count > 0) {
    ccl_copy_hits(copies, hits, count);
    ccl_push_hit_list(L, copies, count);
  }
  return count > 0;
}

/* (pos, move, config, state, selfId): how far the capsule goes. */
static int shove(lua_State *L) {
  cc_vec3 position = ccl_check_vec3(L, 1, "pos");
  cc_vec3 move = ccl_check_vec3(L, 2, "move");
  ccl_mover m;
  ccl_check_mover(L, 3, 5, &m);
  cc_vec3 delta;
  cc_error error;
  ccl_check_call(L, cc_resolve_shove(m.world, &m.config, &m.filter.bound, position, move, &delta, &error), &error);
  ccl_push_components(L, delta);
  return 3;
}

/* (world, id, point, gravity, dt): the weight and its arm; nothing if none acts. */
static int weigh_character(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_stand stand = {ccl_check_vec3(L, 3, "point"), ccl_check_vec3(L, 4, "gravity"), ccl_check_number(L, 5, "dt")};
  cc_body *body = ccl_check_body(L, handle);
  cc_error error;
  ccl_check_call(L, cc_world_weigh_character(handle->world, body, &stand, &error), &error);
  ccl_push_components(L, body->burden->weight);
  ccl_push_components(L, body->burden->arm);
  return body->burden->bearer_key ? 6 : 0;
}

static cc_vec3 vec3_field(lua_State *L, int table, const char *key) {
  lua_getfield(L, table, key);
  cc_vec3 v = ccl_check_vec3(L, lua_gettop(L), key);
  lua_settop(L, table);
  return v;
}

/* The key of the `id` in the table on top of the stack. Its body need not be in the world. */
static uint64_t key_field(lua_State *L) {
  lua_getfield(L, -1, "id");
  const char *id = ccl_check_text(L, lua_gettop(L), "id");
  uint64_t key = cc_hash_id(id, strlen(id));
  lua_pop(L, 1);
  return key;
}

static void read_weight(lua_State *L, int index, cc_burden *burden) {
  ccl_check_table(L, index, "weight");
  lua_pushvalue(L, index);
  burden->bearer_key = key_field(L);
  burden->weight = vec3_field(L, lua_gettop(L), "force");
  burden->arm = vec3_field(L, lua_gettop(L), "arm");
}

static void read_squeezes(lua_State *L, int index, cc_burden *burden) {
  ccl_check_table(L, index, "squeezes");
  for (int i = 0; i < CC_MOST_SQUEEZES; i++) {
    lua_rawgeti(L, index, i + 1);
    int item = lua_gettop(L);
    if (lua_isnil(L, item)) {
      return;
    }
    ccl_check_table(L, item, "squeeze");
    burden->squeezer_keys[i] = key_field(L);
    burden->squeezes[i].point = vec3_field(L, item, "point");
    burden->squeezes[i].normal = cc_unit_or(vec3_field(L, item, "normal"), cc_vec(0, 1, 0));
    lua_getfield(L, item, "depth");
    burden->squeezes[i].depth = ccl_check_number(L, -1, "depth");
    burden->squeeze_count++;
  }
}

/* (world, id, groundVelocity, velocity, knockback, push, grounded, dt, squeezes): the velocity that the character
 * gains. */
static int take_blows(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_squeezes squeezes = {0};
  cc_struck struck = {ccl_check_vec3(L, 3, "groundVelocity"),
                      ccl_check_vec3(L, 4, "velocity"),
                      ccl_check_vec3(L, 5, "knockback"),
                      optional_vec3(L, 6, "push"),
                      lua_toboolean(L, 7),
                      ccl_check_number(L, 8, "dt"),
                      &squeezes};
  cc_burden pressed = {0};
  if (lua_toboolean(L, 9)) {
    read_squeezes(L, 9, &pressed);
  }
  cc_body *body = ccl_check_body(L, handle);
  for (; squeezes.count < pressed.squeeze_count; squeezes.count++) {
    squeezes.items[squeezes.count] = pressed.squeezes[squeezes.count];
    squeezes.items[squeezes.count].body = cc_world_find_key(handle->world, pressed.squeezer_keys[squeezes.count]);
  }
  cc_vec3 knock;
  cc_error error;
  ccl_check_call(L, cc_world_take_blows(handle->world, body, &struck, &knock, &error), &error);
  ccl_push_components(L, knock);
  return 3;
}

static cc_opening read_drop(lua_State *L, int index) {
  ccl_check_table(L, index, "drop");
  lua_pushvalue(L, index);
  cc_opening opening = {.key = key_field(L)};
  opening.point = vec3_field(L, lua_gettop(L), "point");
  opening.normal = cc_unit_or(vec3_field(L, lua_gettop(L), "normal"), cc_vec(0, 1, 0));
  return opening;
}

/* (world, id, kicks, weight, squeezes, drop). A pinned body takes the drop too, which only its own moves see. */
static int burden_character(lua_State *L) {
  lua_settop(L, 6);
  const ccl_world *handle = ccl_check_self(L);
  cc_burden burden = {.kicks = lua_toboolean(L, 3)};
  if (lua_toboolean(L, 4)) {
    read_weight(L, 4, &burden);
  }
  if (lua_toboolean(L, 5)) {
    read_squeezes(L, 5, &burden);
  }
  cc_opening opening = lua_toboolean(L, 6) ? read_drop(L, 6) : (cc_opening){0};
  cc_body *body = ccl_check_body(L, handle);
  cc_error error;
  ccl_check_call(L, cc_character_set_burden(body, &burden, &error), &error);
  body->opening = opening;
  return 0;
}

static void push_squeezes(lua_State *L, const ccl_hit *squeezes, int count) {
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    lua_createtable(L, 0, 4);
    lua_pushlstring(L, squeezes[i].names, squeezes[i].id_length);
    lua_setfield(L, -2, "id");
    ccl_push_vec3(L, squeezes[i].point);
    lua_setfield(L, -2, "point");
    ccl_push_vec3(L, squeezes[i].normal);
    lua_setfield(L, -2, "normal");
    lua_pushnumber(L, squeezes[i].distance);
    lua_setfield(L, -2, "depth");
    lua_rawseti(L, -2, i + 1);
  }
}

/* The ids are copied first, as an allocation may run a script that removes a body. */
int ccl_return_pushes(lua_State *L, const cc_ride_result *result, int last_push) {
  ccl_hit squeezes[CC_MOST_SQUEEZES];
  int count = result->squeezes.count;
  for (int i = 0; i < count; i++) {
    const cc_squeeze *squeeze = &result->squeezes.items[i];
    ccl_copy_hit(&squeezes[i], &(cc_hit){squeeze->body, squeeze->point, squeeze->normal, squeeze->depth, 0}, false,
                 false);
  }
  ccl_return_hit(L, &result->crusher, false);
  if (count > 0) {
    push_squeezes(L, squeezes, count);
  } else {
    lua_pushnil(L);
  }
  if (cc_length(result->push) <= CC_TOUCH) {
    lua_pushnil(L);
  } else if (lua_istable(L, last_push)) {
    ccl_set_vec3(L, last_push, result->push);
    lua_pushvalue(L, last_push);
  } else {
    ccl_push_vec3(L, result->push);
  }
  return 3;
}

/* (world, id, mass, ignoredIds) */
static int brace_character(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  double mass = ccl_check_number(L, 3, "pushMass");
  size_t count = ccl_check_length(L, 4, "ignore", 1, CC_MAX_BODIES);
  const char **ids = (const char **)lua_newuserdatauv(L, count * sizeof *ids, 0);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, 4, (int)i + 1);
    ids[i] = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "";
    lua_pop(L, 1);
  }
  cc_body *body = ccl_check_body(L, handle);
  cc_error error;
  ccl_check_call(L, cc_world_brace_character(handle->world, body, mass, ids, count, &error), &error);
  return 0;
}

/* (world, id, supportId) */
static int support_character(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  const char *support = lua_type(L, 3) == LUA_TSTRING ? lua_tostring(L, 3) : NULL;
  cc_body *body = ccl_find_body(L, handle);
  if (body) {
    cc_world_support_character(handle->world, body, support, NULL);
  }
  return 0;
}

const luaL_Reg ccl_pushing_functions[] = {
    {"pushBody", push_body},
    {"liftBody", lift_body},
    {"findTouched", find_touched},
    {"findShoved", find_shoved},
    {"shove", shove},
    {"takeBlows", take_blows},
    {"weighCharacter", weigh_character},
    {"burdenCharacter", burden_character},
    {"braceCharacter", brace_character},
    {"supportCharacter", support_character},
    {NULL, NULL},
};
