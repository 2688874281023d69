/* What a C host does to a world, as its Lua characters and recordings see it. */
#include "character_controller/embed.h"
#include "character_controller/resolver.h"
#include "world/journal.h"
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

static void a_character_of_the_host_gives_a_warning(void **state) {
  run(*state, "start(true) sim:on('warning', function(event) said = event.message end)");
  cc_body_def capsule = round_shape(CC_SHAPE_CAPSULE, 0.3, 1.8);
  capsule.character = true;
  capsule.motion = CC_MOTION_KINEMATIC;
  add_named(world_of(*state), "guard", capsule);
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

#define GAME_TEST(test) cmocka_unit_test_setup_teardown(test, open_game, close_game)

int main(void) {
  const struct CMUnitTest tests[] = {
      GAME_TEST(the_setters_are_obeyed_and_recorded),
      GAME_TEST(bodies_that_come_move_and_go_are_recorded),
      GAME_TEST(a_change_inside_a_tick_is_recorded),
      GAME_TEST(a_character_of_the_host_gives_a_warning),
      cmocka_unit_test(journals_keep_what_was_given_and_close_in_any_order),
      WORLD_TEST(a_resolve_names_the_triangle_and_its_material),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
