/* A body table as a cc_body_def. */
#ifndef CCL_BODY_DEF_H
#define CCL_BODY_DEF_H

#include "lua/binding.h"

/** Reads the table at `index`, an absolute one. What the result points to is left on the stack. */
cc_body_def ccl_check_body_def(lua_State *L, int index);

/** In the order of cc_shape_kind and of cc_motion, with a NULL after the last. */
extern const char *const ccl_shape_names[], *const ccl_motion_names[];

#endif
