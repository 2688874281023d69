/* The entry point of characterController.native. It keeps nothing outside the Lua state. */
#include "lua/api/maths.h"
#include "lua/api/shape.h"
#include "lua/api/world.h"
#include "lua/binding.h"
#include "world/push.h"

#if defined(_WIN32)
#define CCL_EXPORT __declspec(dllexport)
#else
#define CCL_EXPORT __attribute__((visibility("default")))
#endif

CCL_EXPORT int luaopen_characterController_native(lua_State *L);

/* Fills the empty stack. The tables are the registry's, so worlds survive the module being loaded again. */
static int push_upvalues(lua_State *L) {
  static const char *const KEYS[] = {"x",
                                     "y",
                                     "z",
                                     "w",
                                     "grounded",
                                     "world",
                                     "group",
                                     "mask",
                                     "ignore",
                                     "_sliding",
                                     "position",
                                     "motion",
                                     "radius",
                                     "height",
                                     "axes",
                                     "skinWidth",
                                     "maxSlopeAngle",
                                     "stepHeight",
                                     "groundSnapDistance",
                                     "gravity",
                                     "airControlFactor",
                                     "up",
                                     "flatBase",
                                     "slopeSpeed",
                                     "cornerCorrection",
                                     "edgeGuard",
                                     "plane"};
  _Static_assert(CCL_COUNT(KEYS) == CCL_OWN_UPVALUE - CCL_KEY_X, "one key for each CCL_KEY_ upvalue");
  luaL_checkstack(L, CCL_OWN_UPVALUE + LUA_MINSTACK, NULL);
  luaL_newmetatable(L, CCL_WORLD_TYPE);
  luaL_newmetatable(L, "characterController.Hit");
  luaL_newmetatable(L, "characterController.Config");
  luaL_newmetatable(L, "characterController.Crowd");
  luaL_newmetatable(L, "characterController.Past");
  luaL_newmetatable(L, "characterController.active");
  for (size_t i = 0; i < CCL_COUNT(KEYS); i++) {
    lua_pushstring(L, KEYS[i]);
  }
  return lua_gettop(L);
}

/* Adds functions to `table`, each closed over the first `upvalues` values on the stack. */
static void add_functions(lua_State *L, int table, const luaL_Reg *functions, int upvalues) {
  luaL_checkstack(L, upvalues + LUA_MINSTACK, NULL);
  for (; functions->name; functions++) {
    for (int i = 1; i <= upvalues; i++) {
      lua_pushvalue(L, i);
    }
    lua_pushcclosure(L, functions->func, upvalues);
    lua_setfield(L, table, functions->name);
  }
}

int luaopen_characterController_native(lua_State *L) {
  ccl_check_interpreter(L);
  lua_settop(L, 0);
  int upvalues = push_upvalues(L);
  add_functions(L, CCL_WORLD_METATABLE, ccl_world_metamethods, upvalues);
  add_functions(L, CCL_PAST_METATABLE, ccl_past_metamethods, upvalues);
  add_functions(L, CCL_HIT_METATABLE, ccl_hit_metamethods, upvalues);
  add_functions(L, CCL_CONFIG_METATABLE, ccl_config_metamethods, upvalues);

  lua_newtable(L);
  int module = lua_gettop(L);
  add_functions(L, module, ccl_movement_functions, upvalues);
  add_functions(L, module, ccl_key_functions, upvalues);
  add_functions(L, module, ccl_journal_functions, upvalues);
  add_functions(L, module, ccl_reload_functions, 0);
  add_functions(L, module, ccl_file_functions, upvalues);
  add_functions(L, module, ccl_level_file_functions, upvalues);
  add_functions(L, module, ccl_level_replay_functions, upvalues);
  add_functions(L, module, ccl_rescuer_functions, upvalues);
  add_functions(L, module, ccl_config_functions, upvalues);
  add_functions(L, module, ccl_move_functions, upvalues);
  add_functions(L, module, ccl_model_functions, upvalues);
  add_functions(L, module, ccl_character_functions, upvalues);
  add_functions(L, module, ccl_probe_functions, upvalues);
  add_functions(L, module, ccl_riding_functions, upvalues);
  add_functions(L, module, ccl_vicinity_functions, upvalues);
  add_functions(L, module, ccl_past_functions, upvalues);
  add_functions(L, module, ccl_pushing_functions, upvalues);
  add_functions(L, module, ccl_sensor_functions, upvalues);
  add_functions(L, module, ccl_upturn_functions, upvalues);
  add_functions(L, module, ccl_winding_functions, upvalues);
  add_functions(L, module, ccl_contact_functions, upvalues);
  add_functions(L, module, ccl_codec_functions, upvalues);
  add_functions(L, module, ccl_state_functions, upvalues);
  add_functions(L, module, ccl_command_functions, 0);
  add_functions(L, module, ccl_blob_functions, 0);
  add_functions(L, module, ccl_digest_functions, upvalues);
  add_functions(L, module, ccl_mismatch_functions, upvalues);
  add_functions(L, module, ccl_saving_functions, upvalues);
  add_functions(L, module, ccl_hit_functions, upvalues);
  lua_pushnumber(L, CC_LIGHT_SHARE);
  lua_setfield(L, module, "LIGHT_SHARE");

  lua_newtable(L);
  ccl_set_maths(L);
  lua_setfield(L, module, "Math");

  lua_newtable(L);
  int world = lua_gettop(L);
  add_functions(L, world, ccl_world_functions, upvalues);
  add_functions(L, world, ccl_body_functions, upvalues);
  add_functions(L, world, ccl_changing_functions, upvalues);
  add_functions(L, world, ccl_level_functions, upvalues);
  add_functions(L, world, ccl_query_functions, upvalues);
  lua_pushvalue(L, world);
  lua_setfield(L, CCL_WORLD_METATABLE, "__index");
  lua_setfield(L, module, "World");

  luaL_newmetatable(L, CCL_SHAPE_TYPE);
  int shape_metatable = lua_gettop(L);
  add_functions(L, shape_metatable, ccl_shape_metamethods, upvalues);
  lua_newtable(L);
  add_functions(L, lua_gettop(L), ccl_shape_functions, upvalues);
  lua_pushvalue(L, -1);
  lua_setfield(L, shape_metatable, "__index");
  lua_setfield(L, module, "Shape");
  lua_pop(L, 1);

  add_functions(L, CCL_CROWD_METATABLE, ccl_crowd_metamethods, upvalues);
  lua_newtable(L);
  int crowd = lua_gettop(L);
  add_functions(L, crowd, ccl_crowd_functions, upvalues);
  add_functions(L, crowd, ccl_crowd_member_functions, upvalues);
  lua_pushvalue(L, crowd);
  lua_setfield(L, CCL_CROWD_METATABLE, "__index");
  lua_setfield(L, module, "Crowd");
  return 1;
}
