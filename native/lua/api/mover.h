/* The arguments `config`, `state` and `selfId`, which every call that moves a capsule takes. */
#ifndef CCL_MOVER_H
#define CCL_MOVER_H

#include "lua/api/filter.h"

/** Its pointers are good until Lua next runs or allocates. */
typedef struct ccl_mover {
  cc_config config;
  bool grounded;
  ccl_filter filter;
  const cc_world *world;
} ccl_mover;

/** Makes `selfId` the call's last argument, and room for all that the functions below leave on the stack. */
void ccl_end_arguments(lua_State *L, int self_id);

/** After that, reads `config` and `selfId`. */
void ccl_read_mover_config(lua_State *L, int config, int self_id, ccl_mover *mover);

static inline void ccl_check_mover_config(lua_State *L, int config, int self_id, ccl_mover *mover) {
  ccl_end_arguments(L, self_id);
  ccl_read_mover_config(L, config, self_id, mover);
}

/** Reads a direction across `up`. Its `y` counts only when the config has an `up`, and may be left out. */
cc_vec3 ccl_check_heading(lua_State *L, int index, const char *name, const ccl_mover *mover);

/** Reads `state`, which follows `config`, and finds the world. Call it after reading every other argument. */
void ccl_bind_mover(lua_State *L, int config, ccl_mover *mover);

/** All the steps at once. */
static inline void ccl_check_mover(lua_State *L, int config, int self_id, ccl_mover *mover) {
  ccl_check_mover_config(L, config, self_id, mover);
  ccl_bind_mover(L, config, mover);
}

#endif
