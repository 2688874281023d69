/* What a spawned character touches. These are private. */
#include "resolver/contacts.h"

#include "character_controller/crowd.h"
#include "lua/api/config.h"
#include "lua/api/hit.h"
#include "lua/api/mover.h"
#include "world/keys.h"
#include "world/members.h"
#include "world/store.h"
#include "world/visit.h"

#include <stdlib.h>
#include <string.h>

/* More contacts than this take a second search, with room for them all. */
enum { USUAL_CONTACTS = 32 };

static int compare_keys(const void *a, const void *b) {
  uint64_t first = ((const cc_hit *)a)->body->key;
  uint64_t second = ((const cc_hit *)b)->body->key;
  return (first > second) - (first < second);
}

/* (pos, reach, from, stepped, config, state, selfId): a list of hits. `state.grounded` counts sliding too. */
static int find_contacts(lua_State *L) {
  cc_contact_query query = {.position = ccl_check_vec3(L, 1, "pos")};
  query.reach = ccl_check_number(L, 2, "reach");
  query.stepped = lua_toboolean(L, 4);
  cc_vec3 from;
  if (lua_toboolean(L, 3)) {
    from = ccl_check_vec3(L, 3, "from");
    query.from = &from;
  }
  cc_hit usual_hits[USUAL_CONTACTS];
  ccl_hit usual_copies[USUAL_CONTACTS];
  cc_contacts contacts = {usual_hits, USUAL_CONTACTS, 0};
  ccl_hit *copies = usual_copies;
  ccl_mover m;
  ccl_check_mover_config(L, 5, 7, &m);
  for (;;) {
    ccl_bind_mover(L, 5, &m); /* Each time, as allocating may run a script that changes the world. */
    query.stands = m.grounded;
    cc_error error;
    ccl_check_call(L, cc_find_contacts(m.world, &m.config, &m.filter.bound, &query, &contacts, &error), &error);
    if (contacts.count <= contacts.capacity) {
      break;
    }
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    contacts.capacity = contacts.count;
    contacts.hits = lua_newuserdatauv(L, contacts.capacity * sizeof *contacts.hits, 0);
    copies = lua_newuserdatauv(L, contacts.capacity * sizeof *copies, 0);
  }
  qsort(contacts.hits, contacts.count, sizeof *contacts.hits, compare_keys); /* So a crowd's members are in order. */
  ccl_copy_hits(copies, contacts.hits, contacts.count);
  ccl_push_hit_list(L, copies, contacts.count);
  return 1;
}

/* (id, point, normal, distance, sliding, blocked, triangle, material, index). A triangle that no mesh has counts as
 * none, as does such an index. */
static int new_hit(lua_State *L) {
  ccl_hit hit = {.point = ccl_check_vec3(L, 2, "point")};
  hit.normal = ccl_check_vec3(L, 3, "normal");
  hit.distance = ccl_check_number(L, 4, "distance");
  hit.sliding = lua_toboolean(L, 5);
  hit.blocked = lua_toboolean(L, 6);
  hit.triangle = ccl_is_integer(L, 7, 1, CC_MAX_TRIANGLES) ? (uint32_t)lua_tonumber(L, 7) : 0;
  hit.index = ccl_is_integer(L, 9, 1, CC_MAX_CROWD) ? (uint32_t)lua_tonumber(L, 9) : 0;
  ccl_name_hit(&hit, ccl_check_text(L, 1, "id"), lua_type(L, 8) == LUA_TSTRING ? lua_tostring(L, 8) : NULL);
  ccl_push_hit(L, &hit);
  return 1;
}

/* From a copy, as LuaJIT may run a finalizer that removes the body before it reads the text. Nil for no body. */
static void push_id(lua_State *L, const cc_body *body) {
  char id[CC_MAX_ID_LENGTH + 1];
  lua_pushstring(L, body ? memcpy(id, body->id, body->id_length + 1) : NULL);
}

/* (world, id, point): if the id is a crowd's, the index of its member at the point, and the id of any body that carries
 * that one. Nothing in a closed world. */
static int find_member(lua_State *L) {
  const ccl_world *handle = ccl_check_handle(L);
  cc_vec3 point = ccl_check_vec3(L, 3, "point");
  const cc_body *crowd = handle->world ? ccl_find_body(L, handle) : NULL;
  const cc_body *member = crowd && crowd->members ? cc_member_near(handle->world, crowd, point) : NULL;
  if (!member) {
    return 0;
  }
  const cc_body *carrier = cc_world_find_key(handle->world, member->support_key);
  lua_pushinteger(L, (lua_Integer)member->index);
  push_id(L, carrier);
  return 2;
}

/* (world): the ids of its crowds. */
static int list_crowds(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  lua_newtable(L);
  for (int count = 0;; count++) {
    /* From the start each time, as pushing an id may run a finalizer that closes a crowd. */
    const cc_body *crowd = ccl_open_world(L, handle)->store.crowds;
    for (int i = 0; crowd && i < count; i++) {
      crowd = crowd->next_in_bucket;
    }
    if (!crowd) {
      return 1;
    }
    push_id(L, crowd);
    lua_rawseti(L, -2, count + 1);
  }
}

/* (world, id): false too when there is no such body. */
static int is_one_way(lua_State *L) {
  const cc_body *body = ccl_find_body(L, ccl_check_self(L));
  lua_pushboolean(L, body && cc_body_is_one_way(body));
  return 1;
}

/* (world, id): whether it is a dynamic body or a character. */
static int is_loose(lua_State *L) {
  const cc_body *body = ccl_find_body(L, ccl_check_self(L));
  lua_pushboolean(L, body && (cc_body_motion(body) == CC_MOTION_DYNAMIC || cc_body_is_character(body)));
  return 1;
}

/* (world, id): its shape's name, its radius and its mass, with no geometry copied. Nothing for a character. */
static int measure_body(lua_State *L) {
  const cc_body *body = ccl_check_body(L, ccl_check_self(L));
  if (body->character) {
    return 0;
  }
  double radius = body->shape.radius;
  double mass = body->mass;
  lua_pushstring(L, cc_shape_names[body->shape.kind]);
  lua_pushnumber(L, radius);
  lua_pushnumber(L, mass);
  return 3;
}

/* (world, selfId, config, id): whether there is such a body, and the character's filter passes it. */
static int collides_with(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  const char *id = ccl_check_text(L, 4, "id");
  ccl_filter filter;
  ccl_check_object_filter(L, 3, ccl_check_config_object(L, 3), 2, &filter);
  const cc_body *body = cc_world_find(ccl_bind_filter(L, handle, &filter), id, strlen(id));
  lua_pushboolean(L, body && cc_filter_passes(&filter.bound, body));
  return 1;
}

const luaL_Reg ccl_contact_functions[] = {
    {"isOneWay", is_one_way},        {"isLoose", is_loose},           {"measureBody", measure_body},
    {"collidesWith", collides_with}, {"findContacts", find_contacts}, {"newHit", new_hit},
    {"findMember", find_member},     {"listCrowds", list_crowds},     {NULL, NULL}};
