#include "lua/api/level_file.h"

#include "lua/arguments.h"

void ccl_check_mesh_file(lua_State *L, int index, cc_body_def *def) {
  (void)index;
  (void)def;
  ccl_raise(L, "file: this build reads no level files");
}

cc_shared_shape *ccl_start_file_shape(lua_State *L, int index, const cc_body_def *def) {
  (void)index;
  (void)def;
  ccl_raise(L, "file: this build reads no level files");
}
