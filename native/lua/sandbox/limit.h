/* Runs a coroutine with a limit on its processor time and on the memory that it adds. */
#ifndef CCL_LIMIT_H
#define CCL_LIMIT_H

#include "lua/compat.h"

/** `resumeLimited(seconds, bytes, resume, thread, ...)`: returns whether time ran out, then what `resume` returned. */
int ccl_resume_limited(lua_State *L);

#endif
