/* What a spawned character touches. These are private. */
#include "resolver/contacts.h"

#include "lua/api/hit.h"
#include "lua/api/mover.h"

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

/* (id, point, normal, distance, sliding, blocked) */
static int new_hit(lua_State *L) {
  ccl_hit hit = {.point = ccl_check_vec3(L, 2, "point")};
  hit.normal = ccl_check_vec3(L, 3, "normal");
  hit.distance = ccl_check_number(L, 4, "distance");
  hit.sliding = lua_toboolean(L, 5);
  hit.blocked = lua_toboolean(L, 6);
  const char *id = ccl_check_text(L, 1, "id");
  size_t length = strlen(id);
  hit.id_length = length <= CC_MAX_ID_LENGTH ? (uint16_t)length : 0;
  memcpy(hit.id, id, hit.id_length);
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

const luaL_Reg ccl_contact_functions[] = {{"isOneWay", is_one_way},
                                          {"isLoose", is_loose},
                                          {"findContacts", find_contacts},
                                          {"newHit", new_hit},
                                          {NULL, NULL}};
