/* A crowd as Lua holds it. */
#ifndef CCL_CROWD_H
#define CCL_CROWD_H

#include "character_controller/crowd.h"
#include "lua/api/world.h"

typedef enum ccl_column { CCL_POSITIONS, CCL_VELOCITIES, CCL_MOVE_INPUTS, CCL_COLUMNS } ccl_column;

/** Each has room for `capacity` characters. */
typedef struct ccl_characters {
  size_t count, capacity;
  cc_vec3 *columns[CCL_COLUMNS];
  uint8_t *flags;
  cc_crowd_ride *rides;
} ccl_characters;

/** A userdata. Its user value is a list of its world and its config. */
typedef struct ccl_crowd {
  cc_crowd *crowd; /* NULL once closed. */
  const ccl_world *handle;
  cc_body *body; /* With an id. It is gone once the world is closed. */
  bool blocking;
  cc_config config; /* As it was last read, */
  cc_filter filter; /* and its group and mask. */
  uint32_t group;   /* Of its members. */
  ccl_characters all;
} ccl_crowd;

/** The open crowd that a method was called on. Its arrays are good until Lua next runs or allocates. */
ccl_crowd *ccl_check_crowd(lua_State *L);

/** `ccl_may_change` for a crowd, which outlives its world. */
static inline bool ccl_may_change_crowd(lua_State *L, const ccl_crowd *self) {
  return !self->handle->world || ccl_may_change(L, self->handle);
}

static inline cc_crowd_arrays ccl_arrays_of(const ccl_characters *all) {
  return (cc_crowd_arrays){
      all->count, all->columns[CCL_POSITIONS], all->columns[CCL_VELOCITIES], all->columns[CCL_MOVE_INPUTS], all->flags,
      all->rides};
}

/** Shows the world all its characters, if it has an id. */
bool ccl_show_crowd(const ccl_crowd *self, cc_error *error);

void ccl_free_characters(ccl_characters *all);

#endif
