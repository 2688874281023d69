/* Reading a level for a script, whose functions `body` and `onFile` are called on the way. */
#ifndef CCL_LEVEL_READ_H
#define CCL_LEVEL_READ_H

#include "character_controller/levels.h"
#include "lua/api/held.h"

/** The places of the script's functions in a table of callbacks. Either may be nil. */
enum { CCL_LEVEL_BODY = 1, CCL_LEVEL_ON_FILE };

/** Pushes the holder of the cc_level that it reads. `callbacks` is an absolute index. Whatever one raises passes on. */
ccl_held *ccl_read_level(lua_State *L, int callbacks, const cc_level_file *file, cc_level_options options);

/** Pushes an empty holder of a cc_level. */
ccl_held *ccl_new_level(lua_State *L);

/** These set fields of the table on top of the stack. A NULL value sets none. */
void ccl_set_pose(lua_State *L, cc_vec3 position, cc_quat rotation);
void ccl_set_value(lua_State *L, const char *key, const cc_value *value);

/** Replaces the value on top of the stack with a function that has the module's upvalues, and that one after them. */
void ccl_close_over(lua_State *L, lua_CFunction function);

#endif
