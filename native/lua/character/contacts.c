/* What a spawned character touches. These are private. */
#include "resolver/contacts.h"

#include "lua/api/config.h"
#include "lua/api/hit.h"
#include "lua/api/mover.h"
#include "world/keys.h"
#include "world/visit.h"

#include <string.h>

/* More contacts than this take a second search, with room for them all. */
enum { USUAL_CONTACTS = 32 };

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
  ccl_copy_hits(copies, contacts.hits, contacts.count);
  ccl_push_hit_list(L, copies, contacts.count);
  return 1;
}

/* (id, point, normal, distance, sliding, blocked, triangle, material). A triangle that no mesh has counts as none. */
static int new_hit(lua_State *L) {
  ccl_hit hit = {.point = ccl_check_vec3(L, 2, "point")};
  hit.normal = ccl_check_vec3(L, 3, "normal");
  hit.distance = ccl_check_number(L, 4, "distance");
  hit.sliding = lua_toboolean(L, 5);
  hit.blocked = lua_toboolean(L, 6);
  hit.triangle = ccl_is_integer(L, 7, 1, CC_MAX_TRIANGLES) ? (uint32_t)lua_tonumber(L, 7) : 0;
  ccl_name_hit(&hit, ccl_check_text(L, 1, "id"), lua_type(L, 8) == LUA_TSTRING ? lua_tostring(L, 8) : NULL);
  ccl_push_hit(L, &hit);
  return 1;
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

const luaL_Reg ccl_contact_functions[] = {{"isOneWay", is_one_way},
                                          {"isLoose", is_loose},
                                          {"measureBody", measure_body},
                                          {"collidesWith", collides_with},
                                          {"findContacts", find_contacts},
                                          {"newHit", new_hit},
                                          {NULL, NULL}};
