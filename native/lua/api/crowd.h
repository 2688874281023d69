/* A crowd as Lua holds it. */
#ifndef CCL_CROWD_H
#define CCL_CROWD_H

#include "character_controller/crowd.h"
#include "lua/arguments.h"

typedef enum ccl_column { CCL_POSITIONS, CCL_VELOCITIES, CCL_MOVE_INPUTS, CCL_COLUMNS } ccl_column;

/** A userdata. Its user value is a list of its world and its config. */
typedef struct ccl_crowd {
  cc_crowd *crowd; /* NULL once closed. */
  bool blocking;
  cc_vec3 up; /* Of unit length: the config's, when that was last read. */
  size_t count, capacity;
  cc_vec3 *columns[CCL_COLUMNS];
  uint8_t *flags;
} ccl_crowd;

/** The open crowd that a method was called on. Its arrays are good until Lua next runs or allocates. */
ccl_crowd *ccl_check_crowd(lua_State *L);

#endif
