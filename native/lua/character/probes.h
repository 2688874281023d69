/* What the queries of a spawned character share. */
#ifndef CCL_PROBES_H
#define CCL_PROBES_H

#include "lua/api/config.h"

/** Gives `config` the object's values, with the capsule and the axes of the argument `state`, and the slope limit in
 * the argument after that unless it is false. Returns the state's position, and leaves values on the stack. */
cc_vec3 ccl_check_own_capsule(lua_State *L, const ccl_config_object *object, int state, cc_config *config);

#endif
