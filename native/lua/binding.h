/* What every function of the binding shares.
 *
 * Reading a table may run a metamethod and allocating may run a finalizer, and either may close the world or remove a
 * body. So a function reads its arguments first, fetches C pointers last, and copies its results out before it pushes
 * them. Errors unwind the C stack, so scratch memory is userdata. */
#ifndef CCL_BINDING_H
#define CCL_BINDING_H

#include "character_controller/resolver.h"
#include "character_controller/world.h"
#include "lua/compat.h"

#define CCL_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/** The upvalues of every function. Keys are here because pushing one is quicker than looking up a C string. */
enum {
  CCL_WORLD_METATABLE = 1,
  CCL_HIT_METATABLE,
  CCL_CONFIG_METATABLE,
  CCL_CROWD_METATABLE,
  CCL_PAST_METATABLE,
  CCL_ACTIVE, /* A table whose first element is the active world. */
  CCL_KEY_X,
  CCL_KEY_Y,
  CCL_KEY_Z,
  CCL_KEY_W,
  CCL_KEY_GROUNDED,
  CCL_KEY_WORLD,
  CCL_KEY_GROUP,
  CCL_KEY_MASK,
  CCL_KEY_IGNORE,
  CCL_KEY_SLIDING,
  CCL_KEY_POSITION,
  CCL_KEY_MOTION,
  CCL_KEY_RADIUS,
  CCL_KEY_HEIGHT,
  CCL_KEY_AXES,
  CCL_KEY_SKIN_WIDTH,
  CCL_KEY_MAX_SLOPE_ANGLE,
  CCL_KEY_STEP_HEIGHT,
  CCL_KEY_GROUND_SNAP_DISTANCE,
  CCL_KEY_GRAVITY,
  CCL_KEY_AIR_CONTROL_FACTOR,
  CCL_KEY_UP,
  CCL_KEY_FLAT_BASE,
  CCL_KEY_SLOPE_SPEED,
  CCL_KEY_CORNER_CORRECTION,
  CCL_KEY_EDGE_GUARD,
  CCL_KEY_PLANE,
  CCL_OWN_UPVALUE /* The first that a function may have for itself. */
};

/** Pushes the field of `table`, an absolute index, whose key is the upvalue `key`. Returns its type. */
static inline int ccl_get(lua_State *L, int table, int key) {
  lua_pushvalue(L, lua_upvalueindex(key));
  return lua_gettable(L, table);
}

/** The userdata at `index` if its metatable is the upvalue `metatable`, or NULL. */
static inline void *ccl_to_object(lua_State *L, int index, int metatable) {
  void *object = lua_touserdata(L, index);
  if (!object || !lua_getmetatable(L, index)) {
    return NULL;
  }
  bool matches = lua_rawequal(L, -1, lua_upvalueindex(metatable));
  lua_pop(L, 1);
  return matches ? object : NULL;
}

extern const luaL_Reg ccl_world_functions[], ccl_journal_functions[], ccl_world_metamethods[], ccl_body_functions[],
    ccl_query_functions[], ccl_hit_metamethods[], ccl_movement_functions[], ccl_key_functions[], ccl_reload_functions[],
    ccl_config_functions[], ccl_config_metamethods[], ccl_model_functions[], ccl_move_functions[],
    ccl_character_functions[], ccl_riding_functions[], ccl_pushing_functions[], ccl_sensor_functions[],
    ccl_hit_functions[], ccl_codec_functions[], ccl_mismatch_functions[], ccl_saving_functions[];
extern const luaL_Reg ccl_vicinity_functions[], ccl_probe_functions[];
extern const luaL_Reg ccl_crowd_functions[], ccl_crowd_member_functions[], ccl_crowd_metamethods[];
extern const luaL_Reg ccl_winding_functions[], ccl_past_functions[], ccl_past_metamethods[], ccl_rescuer_functions[];
extern const luaL_Reg ccl_state_functions[], ccl_command_functions[], ccl_blob_functions[], ccl_digest_functions[];
extern const luaL_Reg ccl_file_functions[], ccl_upturn_functions[], ccl_contact_functions[];
extern const luaL_Reg ccl_changing_functions[], ccl_shape_functions[], ccl_shape_metamethods[];
extern const luaL_Reg ccl_level_file_functions[], ccl_level_functions[], ccl_level_replay_functions[];

#endif
