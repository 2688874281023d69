/* The library inside a host's Lua state that can read no file. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "character_controller/bullet.h"
#include "character_controller/embed.h"

#include <cmocka.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <string.h>

/* What a chunk returns, or the error that it raises. */
static const char *run(lua_State *L, const char *chunk) {
  lua_settop(L, 0);
  assert_int_equal(luaL_loadbuffer(L, chunk, strlen(chunk), "@game.lua"), 0);
  (void)lua_pcall(L, 0, 1, 0);
  return lua_isstring(L, -1) ? lua_tostring(L, -1) : "";
}

static int open_state(void **state) {
  lua_State *L = *state = luaL_newstate();
  luaL_openlibs(L);
  run(L, "package.path, package.cpath, io, os, loadfile, dofile = '', ''");
  assert_true(cc_embed(L, NULL, NULL));
  assert_int_equal(lua_gettop(L), 1);
  assert_string_equal(run(L, "cc = require('characterController')"), "");
  return 0;
}

static int close_state(void **state) {
  lua_close(*state);
  return 0;
}

static void every_preset_walks(void **state) {
  assert_string_equal(run(*state, "local world, walked = cc.World.new(), 0\n"
                                  "world:add({ shape = 'box', size = { x = 99, y = 2, z = 99 } })\n"
                                  "for _, name in ipairs(cc.Tuning.getPresetNames()) do\n"
                                  "  local sim = cc.Simulation.new({ world = world })\n"
                                  "  local hero = sim:spawn({ id = name, position = { x = walked, y = 1, z = 0 },\n"
                                  "    tuning = { preset = name } })\n"
                                  "  hero.input:setMove(0, 1)\n"
                                  "  for _ = 1, 60 do sim:tick() end\n"
                                  "  assert(hero.grounded and hero.position.z < -1, name)\n"
                                  "  walked = walked + 1\n"
                                  "end\n"
                                  "return walked >= 4 and 'walked'"),
                      "walked");
}

static void errors_point_at_the_script(void **state) {
  assert_string_equal(run(*state, "local sim = cc.Simulation.new({ world = cc.World.new() })\n"
                                  "sim:spawn({ position = { x = 0, z = 0 } })"),
                      "game.lua:2: position.y: expected a finite number, got nil");
  assert_string_equal(run(*state, "\n\ncc.World.new():step()"), "game.lua:3: dt: expected a finite number, got nil");
}

static void the_sandbox_works(void **state) {
  assert_string_equal(run(*state, "return ('%d'):format(cc.Tuning.parse('return { walkSpeed = 2 + 5 }').walkSpeed)"),
                      "7");
  assert_non_null(
      strstr(run(*state, "return select(2, cc.Tuning.parse('\\nwhile true do end', 'feel.lua'))"), "feel.lua:2: "));
}

static cc_world *make_world(void *host, cc_error *error) {
  return *(cc_world **)host = cc_bullet_world_new(error);
}

static cc_world *refuse_world(void *host, cc_error *error) {
  if (host) {
    (void)snprintf(error->message, sizeof error->message, "%s", (const char *)host);
  }
  return NULL;
}

static void the_host_makes_and_reaches_worlds(void **state) {
  cc_world *made = NULL;
  assert_true(cc_embed(*state, &(cc_embed_options){make_world, &made}, NULL));
  run(*state, "world = cc.World.new() return world");
  assert_non_null(made);
  assert_ptr_equal(cc_embed_to_world(*state, -1), made);
  run(*state, "world:close() return world");
  assert_null(cc_embed_to_world(*state, -1));
  run(*state, "return {}");
  assert_null(cc_embed_to_world(*state, -1));
}

static void a_factory_that_fails_is_an_error(void **state) {
  assert_true(cc_embed(*state, &(cc_embed_options){refuse_world, "no room"}, NULL));
  assert_string_equal(run(*state, "cc.World.new()"), "game.lua:1: no room");
  assert_true(cc_embed(*state, &(cc_embed_options){refuse_world, NULL}, NULL));
  assert_string_equal(run(*state, "cc.World.new()"), "game.lua:1: the host made no world");
}

static void an_unfit_state_is_refused(void **state) {
  (void)state;
  cc_error error;
  assert_false(cc_embed(NULL, NULL, &error));
  assert_string_equal(error.message, "L: expected a Lua state, got NULL");
  lua_State *L = luaL_newstate();
  assert_false(cc_embed(L, NULL, &error));
  assert_string_equal(error.message, "L: expected a state with Lua's package library open, got one without");
  assert_int_equal(lua_gettop(L), 0);
  lua_close(L);
}

typedef struct budget {
  lua_Alloc allocate;
  void *context;
  int left;
} budget;

static void *allocate_within(void *context, void *block, size_t old_size, size_t size) {
  budget *self = context;
  bool grows = size > (block ? old_size : 0);
  return grows && self->left-- <= 0 ? NULL : self->allocate(self->context, block, old_size, size);
}

static void running_out_of_memory_is_an_error(void **state) {
  (void)state;
  bool embedded = false;
  for (int allowed = 0; !embedded; allowed++) {
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    budget limit = {.left = allowed};
    limit.allocate = lua_getallocf(L, &limit.context);
    lua_setallocf(L, allocate_within, &limit);
    cc_error error;
    embedded = cc_embed(L, NULL, &error);
    lua_setallocf(L, limit.allocate, limit.context);
    assert_true(embedded ? allowed > 0 : strstr(error.message, "not enough memory") != NULL);
    assert_int_equal(lua_gettop(L), 0);
    assert_true(cc_embed(L, NULL, NULL));
    lua_close(L);
  }
}

/* Each attempt may allocate once more than the last. No script has loaded the library yet. */
static void a_loan_that_runs_out_of_memory_lends_nothing(void **state) {
  (void)state;
  cc_world *world = cc_bullet_world_new(NULL);
  lua_State *other = luaL_newstate();
  luaL_openlibs(other);
  assert_true(cc_embed(other, NULL, NULL));
  bool lent = false;
  for (int allowed = 0; !lent; allowed++) {
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    assert_true(cc_embed(L, NULL, NULL));
    budget limit = {.left = allowed};
    limit.allocate = lua_getallocf(L, &limit.context);
    lua_setallocf(L, allocate_within, &limit);
    cc_error error;
    lent = cc_embed_lend_world(L, world, &error);
    lua_setallocf(L, limit.allocate, limit.context);
    assert_true(lent ? allowed > 0 : strstr(error.message, "not enough memory") != NULL);
    assert_int_equal(lua_gettop(L), lent);
    assert_int_equal(cc_embed_lend_world(other, world, NULL), !lent);
    lua_settop(other, 0);
    cc_embed_reclaim_world(world);
    assert_true(cc_embed_lend_world(L, world, NULL));
    lua_setglobal(L, "world");
    assert_string_equal(run(L, "return ('%d'):format(world:getGravity().y)"), "-20");
    lua_close(L);
  }
  lua_close(other);
  cc_world_free(world);
}

static void expect_no_loan(lua_State *L, cc_world *world, const char *message) {
  cc_error error;
  int top = L ? lua_gettop(L) : 0;
  assert_false(cc_embed_lend_world(L, world, &error));
  assert_string_equal(error.message, message);
  assert_int_equal(L ? lua_gettop(L) : 0, top);
}

static void only_a_world_of_the_host_can_be_lent(void **state) {
  cc_world *world = cc_bullet_world_new(NULL);
  lua_State *bare = luaL_newstate();
  expect_no_loan(NULL, world, "L: expected a Lua state, got NULL");
  expect_no_loan(bare, world, "L: expected an open state that cc_embed has prepared, got one without the library");
  expect_no_loan(*state, NULL, "world: expected a world, got NULL");
  lua_close(bare);
  cc_embed_reclaim_world(NULL);
  cc_embed_reclaim_world(world);
  cc_world_free(world);

  run(*state, "world = cc.World.new() return world");
  world = cc_embed_to_world(*state, -1);
  expect_no_loan(*state, world, "world: expected one that the host owns, got one that a script made");
  cc_embed_reclaim_world(world);
  assert_ptr_equal(cc_embed_to_world(*state, -1), world);
}

static void a_world_is_lent_to_one_state_at_a_time(void **state) {
  cc_world *world = cc_bullet_world_new(NULL);
  void *other = NULL;
  open_state(&other);
  assert_true(cc_embed_lend_world(*state, world, NULL));
  const void *first = lua_topointer(*state, -1);
  run(*state, "collectgarbage() collectgarbage()");
  expect_no_loan(other, world, "world: it is lent to another Lua state: call cc_embed_reclaim_world first");

  assert_true(cc_embed(*state, NULL, NULL));
  lua_State *thread = lua_newthread(*state);
  assert_true(cc_embed_lend_world(thread, world, NULL));
  assert_ptr_equal(lua_topointer(thread, -1), first);
  cc_embed_reclaim_world(world);
  assert_true(cc_embed_lend_world(other, world, NULL));
  assert_null(cc_embed_to_world(thread, -1));
  lua_close(*state);
  *state = other;
  assert_ptr_equal(cc_embed_to_world(other, -1), world);
  cc_world_free(world);
}

static void ended_loans_do_not_pile_up(void **state) {
  cc_world *world = cc_bullet_world_new(NULL);
  run(*state, "seen = setmetatable({}, { __mode = 'k' })");
  for (int i = 0; i < 20; i++) {
    assert_true(cc_embed_lend_world(*state, world, NULL));
    lua_setglobal(*state, "world");
    run(*state, "seen[world] = true");
    cc_embed_reclaim_world(world);
  }
  assert_string_equal(run(*state, "collectgarbage() collectgarbage()\n"
                                  "return next(seen) == world and next(seen, world) == nil and 'one'"),
                      "one");
  cc_world_free(world);
}

static cc_world *give_again(void *host, cc_error *error) {
  (void)error;
  return host;
}

static void a_factory_cannot_give_away_a_lent_world(void **state) {
  cc_world *world = cc_bullet_world_new(NULL);
  assert_true(cc_embed(*state, &(cc_embed_options){give_again, world}, NULL));
  assert_true(cc_embed_lend_world(*state, world, NULL));
  assert_string_equal(run(*state, "cc.World.new()"),
                      "game.lua:1: new_world: expected a new world from the host, got one that Lua already has");
  run(*state, "collectgarbage()");
  cc_world_free(world);
}

typedef struct late_loan {
  cc_world *world;
  bool lent;
  cc_error error;
} late_loan;

static int lend_late(lua_State *L) {
  late_loan *self = *(late_loan **)lua_touserdata(L, 1);
  self->lent = cc_embed_lend_world(L, self->world, &self->error);
  return 0;
}

static void lend_when_closing(lua_State *L, late_loan *loan) {
  *(late_loan **)lua_newuserdata(L, sizeof(late_loan *)) = loan;
  lua_newtable(L);
  lua_pushcfunction(L, lend_late);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
}

/* Finalizers run from the newest to the oldest. */
static void no_loan_outlives_a_closing_state(void **state) {
  cc_world *world = cc_bullet_world_new(NULL);
  late_loan older = {.world = world};
  late_loan newer = {.world = world};
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  lend_when_closing(L, &older);
  assert_true(cc_embed(L, NULL, NULL));
  lend_when_closing(L, &newer);
  lua_close(L);
  assert_true(newer.lent && !older.lent);
  assert_string_equal(older.error.message,
                      "L: expected an open state that cc_embed has prepared, got one that is closing");
  assert_true(cc_embed_lend_world(*state, world, NULL));
  cc_world_free(world);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup_teardown(every_preset_walks, open_state, close_state),
      cmocka_unit_test_setup_teardown(errors_point_at_the_script, open_state, close_state),
      cmocka_unit_test_setup_teardown(the_sandbox_works, open_state, close_state),
      cmocka_unit_test_setup_teardown(the_host_makes_and_reaches_worlds, open_state, close_state),
      cmocka_unit_test_setup_teardown(a_factory_that_fails_is_an_error, open_state, close_state),
      cmocka_unit_test(an_unfit_state_is_refused),
      cmocka_unit_test(running_out_of_memory_is_an_error),
      cmocka_unit_test(a_loan_that_runs_out_of_memory_lends_nothing),
      cmocka_unit_test_setup_teardown(only_a_world_of_the_host_can_be_lent, open_state, close_state),
      cmocka_unit_test_setup_teardown(a_world_is_lent_to_one_state_at_a_time, open_state, close_state),
      cmocka_unit_test_setup_teardown(ended_loans_do_not_pile_up, open_state, close_state),
      cmocka_unit_test_setup_teardown(a_factory_cannot_give_away_a_lent_world, open_state, close_state),
      cmocka_unit_test_setup_teardown(no_loan_outlives_a_closing_state, open_state, close_state),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
