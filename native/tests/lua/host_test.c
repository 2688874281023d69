/* What a C host does to a world, a script's or one that it lends, as Lua's characters and recordings see it. */
#include "character_controller/crowd.h"
#include "character_controller/embed.h"
#include "character_controller/resolver.h"
#include "world/journal.h"
#include "world/store.h"
#include "world_fixture.h"

#include <lauxlib.h>
#include <lualib.h>

static void run(lua_State *L, const char *chunk) {
  if (luaL_dostring(L, chunk)) {
    fail_msg("%s", lua_tostring(L, -1));
  }
}

static cc_world *world_of(lua_State *L) {
  lua_getglobal(L, "world");
  cc_world *world = cc_embed_to_world(L, -1);
  lua_pop(L, 1);
  return world;
}

static cc_body *add_named(cc_world *world, const char *id, cc_body_def def) {
  def.id = id;
  return add(world, def);
}

static cc_body_def slab(double top, cc_motion motion) {
  return box(cc_vec(0, top - 0.5, 0), cc_vec(90, 1, 90), motion);
}

static cc_surface belt(double speed) {
  cc_surface surface = cc_surface_defaults();
  surface.conveyor = cc_vec(speed, 0, 0);
  return surface;
}

static int open_game(void **state) {
  lua_State *L = *state = luaL_newstate();
  luaL_openlibs(L);
  assert_true(cc_embed(L, NULL, NULL));
  run(L, "cc = require('characterController')\n"
         "world = cc.World.new()\n"
         "function start(stepWorld)\n"
         "  sim = cc.Simulation.new({ world = world, stepWorld = stepWorld })\n"
         "  hero = sim:spawn({ id = 'hero' })\n"
         "  recorder = cc.Recording.record(sim)\n"
         "end\n"
         "function wait(ticks) for _ = 1, ticks do sim:tick() end end\n"
         "function replay()\n"
         "  local result = assert(cc.Recording.decode(recorder:stop():encode())):replay()\n"
         "  assert(not result.difference, result.difference and result.difference.message)\n"
         "  assert(result.sim:hash() == sim:hash(), 'another state')\n"
         "end");
  return 0;
}

static int close_game(void **state) {
  lua_close(*state);
  return 0;
}

static void the_setters_are_obeyed_and_recorded(void **state) {
  cc_world *world = world_of(*state);
  cc_body *top = add_named(world, "top", slab(0, CC_MOTION_STATIC));
  cc_body *middle = add_named(world, "middle", slab(-1, CC_MOTION_STATIC));
  cc_body_def sensor = box(zero, cc_vec(90, 90, 90), CC_MOTION_STATIC);
  sensor.sensor = true;
  cc_body *air = add_named(world, "air", sensor);
  run(*state, "start(true) wait(5)");
  cc_surface surface = belt(3);
  assert_true(cc_world_set_surface(world, top, &surface, NULL));
  run(*state, "wait(1) assert(hero.velocity.x == 3)");
  assert_true(cc_world_set_enabled(world, top, false, NULL));
  run(*state, "wait(40) assert(hero.support == 'middle')");
  cc_volume volume = cc_volume_defaults();
  volume.gravity_multiplier = 0.5;
  assert_true(cc_world_set_volume(world, air, &volume, NULL));
  assert_true(cc_world_set_filter(world, middle, 1, 0, NULL));
  run(*state, "wait(6) assert(math.abs(hero.velocity.y + 1) < 1e-6) replay()");
}

static void bodies_that_come_move_and_go_are_recorded(void **state) {
  cc_world *world = world_of(*state);
  cc_body *ground = add_named(world, "ground", slab(0, CC_MOTION_STATIC));
  run(*state, "start(false) wait(2)");
  cc_body *lift = add(world, slab(-2, CC_MOTION_KINEMATIC));
  assert_true(cc_world_set_transform(world, lift, cc_vec(0, -0.6, 0), (cc_quat){0, 1, 0, 3}, NULL));
  assert_true(cc_world_set_velocity(world, lift, cc_vec(1, 0, 0), cc_vec(0, 9, 0), NULL));
  assert_true(cc_world_set_gravity(world, cc_vec(0, -30, 0), NULL));
  cc_world_remove(world, add(world, slab(5, CC_MOTION_STATIC)));
  cc_world_remove(world, ground);
  for (int tick = 0; tick < 60; tick++) {
    assert_true(tick < 30 || cc_world_move_to(world, lift, cc_vec(1, 0.01 * tick - 0.9, 0), unturned, NULL));
    assert_true(cc_world_step(world, 1.0 / 60, NULL));
    run(*state, "wait(1)");
  }
  run(*state, "assert(hero.support == '#1' and hero.position.y > 0.1) replay()");
}

static int speed_up_belt(lua_State *L) {
  cc_world *world = world_of(L);
  cc_surface surface = belt(luaL_checknumber(L, 1));
  assert_true(cc_world_set_surface(world, cc_world_body_at(world, 0), &surface, NULL));
  return 0;
}

static void a_change_inside_a_tick_is_recorded(void **state) {
  add_named(world_of(*state), "ground", slab(0, CC_MOTION_STATIC));
  lua_register(*state, "speedUpBelt", speed_up_belt);
  run(*state, "start(true)\n"
              "hero:before('movement', function() speedUpBelt(sim.ticks) end)\n"
              "wait(10) assert(hero.velocity.x == 9) replay()");
}

static cc_body *add_character(cc_world *world, const char *id) {
  cc_body_def capsule = round_shape(CC_SHAPE_CAPSULE, 0.3, 1.8);
  capsule.character = true;
  capsule.motion = CC_MOTION_KINEMATIC;
  capsule.position = cc_vec(0, 0.9, -3);
  return add_named(world, id, capsule);
}

static void a_character_of_the_host_gives_a_warning(void **state) {
  run(*state, "start(true) sim:on('warning', function(event) said = event.message end)");
  add_character(world_of(*state), "guard");
  run(*state, "wait(1) assert(said:find('leaves out \"guard\"'))");
}

static void journals_keep_what_was_given_and_close_in_any_order(void **state) {
  (void)state;
  cc_world *world = cc_bullet_world_new(NULL);
  cc_journal journals[3];
  for (size_t i = 0; i < COUNT(journals); i++) {
    cc_journal_open(&journals[i], world);
  }
  cc_body *body = add_named(world, "crate", cube(zero, CC_MOTION_STATIC));
  cc_journal_close(&journals[1]);
  assert_false(cc_world_set_velocity(world, body, down, zero, NULL));
  assert_true(cc_world_set_transform(world, body, down, unturned, NULL));
  cc_world_remove(world, body);
  const cc_call calls[] = {CC_CALL_ADD, CC_CALL_SET_TRANSFORM, CC_CALL_REMOVE};
  for (size_t i = 0; i < COUNT(calls); i++) {
    cc_note *note = cc_journal_take(&journals[0]);
    assert_int_equal(note->call, calls[i]);
    assert_string_equal(note->id, "crate");
    assert_true(i > 0 || note->added->position.y == 0);
    cc_note_free(note);
  }
  assert_null(cc_journal_take(&journals[0]));
  assert_null(cc_journal_take(&journals[1]));
  cc_world_free(world);
  assert_null(cc_journal_take(&journals[2]));
  cc_journal_close(&journals[2]);
}

static void a_resolve_names_the_triangle_and_its_material(void **state) {
  const cc_vec3 corners[] = {{-9, 0, -9}, {9, 0, -9}, {-9, 0, 9}, {9, 0, 9}};
  cc_body_def def = mesh(corners, COUNT(corners), (const uint32_t[]){0, 0, 1, 0, 1, 2, 1, 3, 2}, 3);
  def.materials = (const uint16_t[]){0, CC_NO_MATERIAL, 0};
  def.material_names = (const char *const[]){"ice"};
  def.material_count = 1;
  add(*state, def);
  cc_config config = cc_config_defaults();
  cc_move move = {.position = {-1, 0, 0}, .grounded = true, .dt = 0.5};
  cc_result result;
  assert_true(cc_resolve(*state, &config, NULL, &move, &result, NULL));
  assert_int_equal(result.ground.triangle, 2);
  assert_null(cc_hit_material(&result.ground));
  move.move_input.x = 4;
  assert_true(cc_resolve(*state, &config, NULL, &move, &result, NULL));
  assert_int_equal(result.ground.triangle, 3);
  assert_string_equal(cc_hit_material(&result.ground), "ice");
}

static cc_body *find(const cc_world *world, const char *id) {
  return cc_world_find(world, id, strlen(id));
}

/* A world with a floor, a character and a crowd of the host's. */
static cc_world *new_host_world(void) {
  cc_world *world = cc_bullet_world_new(NULL);
  add_named(world, "ground", slab(0, CC_MOTION_STATIC));
  add_character(world, "guard");
  assert_non_null(cc_world_add_crowd(world, "patrol", NULL));
  return world;
}

static void lend(lua_State *L, cc_world *world) {
  assert_true(cc_embed_lend_world(L, world, NULL));
  lua_setglobal(L, "world");
}

/* Makes one of each thing that holds on to a world. */
static const char FILL[] =
    "sim = cc.Simulation.new({ world = world, rewind = 1 })\n"
    "sim:on('warning', function() end)\n"
    "hero = sim:spawn({ id = 'hero' })\n"
    "sim:spawn({ id = 'ghost', proxy = true, position = { x = 9, y = 0, z = 0 } })\n"
    "horde = cc.Crowd.new({ id = 'horde', world = world, threads = 1 })\n"
    "horde:add(5, 0, 0)\n"
    "world:add({ id = 'crate', shape = 'sphere', radius = 1, motion = 'dynamic', position = { x = -5, y = 3, z = 0 } "
    "})\n"
    "level = world:addLevel('ramp.obj', { data = 'o ramp\\nv 20 1 0\\nv 20 1 2\\nv 22 2 0\\nf 1 2 3' })\n"
    "world:activate()\n"
    "recorder = cc.Recording.record(sim)\n"
    "wait(3)\n"
    "snapshot = sim:snapshot()";

static void expect_closed(lua_State *L, const char *reason) {
  lua_pushstring(L, reason);
  lua_setglobal(L, "reason");
  run(L, "assert(world:isClosed() and not cc.World.active())\n"
         "for name, use in pairs({\n"
         "  tick = function() sim:tick() end,\n"
         "  spawn = function() sim:spawn() end,\n"
         "  restore = function() sim:restore(snapshot) end,\n"
         "  query = function() world:raycast(hero.position, { x = 1, y = 0, z = 0 }, 1) end,\n"
         "  crowd = function() horde:step(1 / 60) end,\n"
         "  level = function() level:reload() end,\n"
         "}) do\n"
         "  local done, problem = pcall(use)\n"
         "  assert(not done and problem:find(reason, 1, true), name .. ': ' .. tostring(problem))\n"
         "end\n"
         "horde:close() level:remove() recorder:stop() sim:despawn('hero')");
}

/* What FILL added stays but for its characters, and all that the host had is there and works. */
static void expect_returned(cc_world *world) {
  assert_true(!find(world, "hero") && !find(world, "ghost") && !find(world, "horde"));
  assert_true(find(world, "guard") && find(world, "patrol") && find(world, "crate") && find(world, "ramp"));
  assert_true(!world->holder.self && !world->journals && !world->past);
  assert_true(cc_world_step(world, 1.0 / 60, NULL));
  assert_ptr_equal(cast(world, cc_vec(5, 9, 0), down, 20).body, find(world, "ground"));
}

typedef enum ending { SCRIPT_CLOSES, HOST_RECLAIMS, HOST_FREES, STATE_CLOSES, ENDINGS } ending;

static void end_in_order(const ending *order) {
  void *L = NULL;
  open_game(&L);
  cc_world *world = new_host_world();
  lend(L, world);
  run(L, FILL);
  for (int i = 0; i < ENDINGS; i++) {
    if (order[i] == SCRIPT_CLOSES && L) {
      run(L, "world:close()");
    } else if (order[i] == HOST_RECLAIMS) {
      cc_embed_reclaim_world(world);
    } else if (order[i] == HOST_FREES) {
      cc_world_free(world);
      world = NULL;
    } else if (order[i] == STATE_CLOSES) {
      lua_close(L);
      L = NULL;
    }
    if (L && i == 0) {
      expect_closed(L, order[0] == SCRIPT_CLOSES ? "got a closed one" : "got one that its host has taken back");
    }
    if (world) {
      expect_returned(world);
    }
  }
}

static void a_loan_ends_in_any_order(void **state) {
  (void)state;
  for (unsigned code = 0; code < 256; code++) {
    const ending order[] = {code & 3, code >> 2 & 3, code >> 4 & 3, code >> 6};
    if ((1 << order[0] | 1 << order[1] | 1 << order[2] | 1 << order[3]) == 15) {
      end_in_order(order);
    }
  }
}

static int reclaim(lua_State *L) {
  cc_embed_reclaim_world(world_of(L));
  return 0;
}

static int destroy(lua_State *L) {
  cc_world_free(world_of(L));
  return 0;
}

static void a_loan_ends_inside_a_script(void **state) {
  static const char *const MOMENTS[] = {
      "hero:before('movement', finish) pcall(sim.tick, sim)",
      "sim:afterTick(finish) pcall(sim.tick, sim)",
      "pcall(hero.predict, hero, 1, finish)",
      "pcall(sim.rewind, sim, 2, finish)",
      "pcall(sim.resimulate, sim, 2, finish)",
      "pcall(world.setTransform, world, 'crate', setmetatable({}, { __index = function() finish() return 1 end }))",
      "pcall(world.addLevel, world, 'a.obj', { data = 'v 0 0 0\\nv 1 0 0\\nv 0 0 1\\nf 1 2 3', body = finish })",
  };
  for (size_t i = 0; i < 2 * COUNT(MOMENTS); i++) {
    bool frees = i % 2;
    cc_world *world = new_host_world();
    lend(*state, world);
    lua_register(*state, "finish", frees ? destroy : reclaim);
    run(*state, FILL);
    run(*state, MOMENTS[i / 2]);
    expect_closed(*state, "its host has taken back");
    if (!frees) {
      expect_returned(world);
      cc_world_free(world);
    }
  }
}

static void neither_collection_nor_a_changed_metatable_upsets_a_loan(void **state) {
  (void)state;
  void *L = NULL;
  open_game(&L);
  cc_world *world = new_host_world();
  lend(L, world);
  run(L, FILL);
  run(L, "cc.World.new():activate()\n"
         "local metatable = getmetatable(world)\n"
         "world, sim, hero, horde, level, recorder = nil\n"
         "collectgarbage() collectgarbage()\n"
         "cc.World.active():close()\n"
         "metatable.__gc = nil");
  assert_true(find(world, "hero") && find(world, "horde"));
  lua_close(L);
  expect_returned(world);
  cc_world_free(world);
}

static void a_lent_world_plays_rolls_back_and_is_lent_again(void **state) {
  cc_world *world = new_host_world();
  static int entity;
  const void *pointer = &entity;
  cc_body_def def = cube(cc_vec(4, 0.5, 0), CC_MOTION_KINEMATIC);
  def.user = &(cc_value){.kind = CC_VALUE_STRING, .text = (const char *)&pointer, .length = sizeof pointer};
  add_named(world, "door", def);
  for (int loan = 0; loan < 2; loan++) {
    lend(*state, world);
    run(*state, "sim = cc.Simulation.new({ world = world })\n"
                "hero = sim:spawn({ id = 'hero' })\n"
                "snapshot = sim:snapshot()\n"
                "function play() hero.input:setMove(0, 1) wait(60) return sim:hash() end\n"
                "hash = play()\n"
                "assert(hero.support == 'ground' and hero.position.z > -2.5, 'the guard is in the way')");
    assert_ptr_equal(cast(world, cc_vec(0, 9, -2.3), down, 20).body, find(world, "hero"));
    cc_world_remove(world, find(world, "door"));
    run(*state, "assert(not world:has('door')) sim:restore(snapshot) assert(play() == hash)");
    assert_memory_equal(cc_body_user(find(world, "door"))->text, &pointer, sizeof pointer);
    cc_embed_reclaim_world(world);
  }
  cc_world_free(world);
}

static void a_lent_world_is_stepped_by_one_side_and_recorded(void **state) {
  for (int host_steps = 0; host_steps < 2; host_steps++) {
    cc_world *world = cc_bullet_world_new(NULL);
    cc_body *lift = add_named(world, "lift", slab(0, CC_MOTION_KINEMATIC));
    assert_true(cc_world_set_velocity(world, lift, cc_vec(0, 1, 0), zero, NULL));
    lend(*state, world);
    run(*state, host_steps ? "start(false)" : "start()");
    for (int tick = 0; tick < 30; tick++) {
      assert_true(!host_steps || cc_world_step(world, 1.0 / 60, NULL));
      run(*state, "wait(1)");
    }
    assert_within(cc_body_position(lift).y, 0, 1e-9);
    run(*state, "assert(hero.support == 'lift' and math.abs(hero.position.y - 0.5) < 0.03) replay()");
    cc_world_free(world);
  }
}

static void neither_side_breaks_the_characters_of_the_other(void **state) {
  cc_world *world = new_host_world();
  lend(*state, world);
  run(*state, FILL);
  cc_world_remove_crowd(world, find(world, "horde"));
  run(*state, "horde:step(1 / 60) assert(world:has('horde'))\n"
              "assert(not pcall(world.remove, world, 'guard') and not pcall(world.remove, world, 'patrol'))\n"
              "assert(not pcall(sim.spawn, sim, { id = 'guard' }))");
  cc_world_remove(world, find(world, "hero"));
  run(*state, "local _, problem = pcall(sim.tick, sim) assert(problem:find('hero'), problem)");
  const cc_body *namesake = add_character(world, "hero");
  run(*state, "sim:despawn('hero') wait(1)");
  cc_embed_reclaim_world(world);
  assert_ptr_equal(find(world, "hero"), namesake);
  assert_non_null(find(world, "guard"));
  cc_world_free(world);
}

#define GAME_TEST(test) cmocka_unit_test_setup_teardown(test, open_game, close_game)

int main(void) {
  const struct CMUnitTest tests[] = {
      GAME_TEST(the_setters_are_obeyed_and_recorded),
      GAME_TEST(bodies_that_come_move_and_go_are_recorded),
      GAME_TEST(a_change_inside_a_tick_is_recorded),
      GAME_TEST(a_character_of_the_host_gives_a_warning),
      cmocka_unit_test(a_loan_ends_in_any_order),
      GAME_TEST(a_loan_ends_inside_a_script),
      cmocka_unit_test(neither_collection_nor_a_changed_metatable_upsets_a_loan),
      GAME_TEST(a_lent_world_plays_rolls_back_and_is_lent_again),
      GAME_TEST(a_lent_world_is_stepped_by_one_side_and_recorded),
      GAME_TEST(neither_side_breaks_the_characters_of_the_other),
      cmocka_unit_test(journals_keep_what_was_given_and_close_in_any_order),
      WORLD_TEST(a_resolve_names_the_triangle_and_its_material),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
