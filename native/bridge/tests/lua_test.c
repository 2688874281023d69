/* A host that hands its client to a script. Each SCRIPT is a function of scripted.lua. */
#include "character_controller/embed.h"
#include "fixture.h"

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

static int load(lua_State *L) {
  cc_vec3 at = {luaL_checknumber(L, 2), luaL_checknumber(L, 3), luaL_checknumber(L, 4)};
  lua_pushinteger(L, host_load(client, ROOT, luaL_checkstring(L, 1), at));
  return 1;
}

static int drive(lua_State *L) {
  host_drive(client, (int)luaL_checkinteger(L, 1), (int)luaL_checkinteger(L, 2), luaL_checknumber(L, 3));
  return 0;
}

static int step(lua_State *L) {
  (void)L;
  host_step(client);
  return 0;
}

static int position(lua_State *L) {
  cc_vec3 at = host_position(client, (int)luaL_checkinteger(L, 1));
  lua_pushnumber(L, at.x);
  lua_pushnumber(L, at.y);
  lua_pushnumber(L, at.z);
  return 3;
}

static lua_State *new_state(void) {
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  assert_false(luaL_dostring(L, "package.path = [[" ROOT "/lua/?.lua;" ROOT "/lua/?/init.lua]]"
                                "package.cpath = [[" BUILD "/lib/?.so]]"));
  return L;
}

static void run_script(void **state) {
  static const luaL_Reg HOST[] = {
      {"load", load}, {"drive", drive}, {"step", step}, {"position", position}, {NULL, NULL}};
  client = host_connect();
  lua_State *L = new_state();
  assert_false(luaL_loadfile(L, HERE "/scripted.lua"));
  luaL_newlib(L, HOST);
  lua_pushlightuserdata(L, client);
  lua_pushstring(L, *state);
  if (lua_pcall(L, 3, 0, 0)) {
    fail_msg("%s", lua_tostring(L, -1));
  }
  /* In this order, a bridge that is still open must not touch its client. */
  b3DisconnectSharedMemory(client);
  lua_close(L);
}

static void mirrors_leave_a_lent_world_with_the_script(void **state) {
  (void)state;
  client = host_connect();
  host_load(client, ROOT, "examples/bullet_client/crate.urdf", (cc_vec3){0, 0, 0});
  cc_world *lent = cc_bullet_world_new(NULL);
  lua_State *L = new_state();
  assert_true(cc_embed(L, NULL, NULL));
  assert_false(luaL_loadstring(L, "bridge = require('characterController.bulletClient').new(...)"));
  lua_pushlightuserdata(L, client);
  assert_true(cc_embed_lend_world(L, lent, NULL));
  assert_false(lua_pcall(L, 2, 0, 0));
  host_load(client, ROOT, "examples/bullet_client/crate.urdf", (cc_vec3){5, 0, 0});
  assert_false(luaL_dostring(L, "bridge:follow(1 / 60)"));
  assert_int_equal(cc_world_body_count(lent), 2);
  cc_embed_reclaim_world(lent);
  assert_int_equal(cc_world_body_count(lent), 0);
  cc_world_free(lent);
  lua_close(L);
  b3DisconnectSharedMemory(client);
}

#define SCRIPT(name)                                                                                                   \
  { name, run_script, NULL, NULL, name }

int main(void) {
  const struct CMUnitTest tests[] = {SCRIPT("walksRidesAndPushes"), SCRIPT("walksOnAPlane"), SCRIPT("reportsProblems"),
                                     SCRIPT("refusesMisuse"),
                                     cmocka_unit_test(mirrors_leave_a_lent_world_with_the_script)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
