/* The methods of a world that read and change a body's traits, its filter and whether it is enabled. */
#include <stdlib.h>

#include "lua/api/held.h"
#include "lua/api/rescuer.h"
#include "lua/api/traits.h"
#include "lua/api/user.h"
#include "lua/api/world.h"
#include "world/pose.h"
#include "world/value.h"

enum { SELF = 1, ID, VALUE, MASK };

static int world_get_surface(lua_State *L) {
  const cc_body *body = ccl_check_body(L, ccl_check_self(L));
  bool has_material = lua_type(L, VALUE) == LUA_TSTRING;
  if (!has_material && lua_toboolean(L, VALUE)) {
    ccl_refuse(L, VALUE, "material", "", "a string");
  }
  ccl_push_surface(L, cc_body_surface(body, has_material ? lua_tostring(L, VALUE) : NULL));
  return 1;
}

static int world_set_surface(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  if (!ccl_may_change(L, handle)) {
    return 0;
  }
  bool given = !lua_isnoneornil(L, VALUE);
  cc_surface surface = given ? ccl_check_surface(L, VALUE, "surface") : cc_surface_defaults();
  cc_body *body = ccl_check_body(L, handle);
  cc_error error;
  ccl_check_call(L, cc_world_set_surface(handle->world, body, given ? &surface : NULL, &error), &error);
  return 0;
}

static int world_get_volume(lua_State *L) {
  ccl_push_volume(L, cc_body_volume(ccl_check_body(L, ccl_check_self(L))));
  return 1;
}

static int world_set_volume(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  if (!ccl_may_change(L, handle)) {
    return 0;
  }
  bool given = !lua_isnoneornil(L, VALUE);
  cc_volume volume = given ? ccl_check_volume(L, VALUE) : cc_volume_defaults();
  cc_body *body = ccl_check_body(L, handle);
  cc_error error;
  ccl_check_call(L, cc_world_set_volume(handle->world, body, given ? &volume : NULL, &error), &error);
  return 0;
}

static int world_get_filter(lua_State *L) {
  const cc_body *body = ccl_check_body(L, ccl_check_self(L));
  lua_pushinteger(L, cc_body_group(body));
  lua_pushinteger(L, cc_body_mask(body));
  return 2;
}

/* Returns the place on the stack of what `ccl_finish_rescue` takes. The resolver itself sees to all but meshes. */
static int prepare_rescue(lua_State *L, const cc_body *body, bool may_appear) {
  if (may_appear && body->shape.kind == CC_SHAPE_MESH) {
    cc_bounds bounds = cc_body_bounds(body);
    ccl_prepare_rescue(L, SELF, &bounds);
  } else {
    lua_pushnil(L);
  }
  return lua_gettop(L);
}

static int world_set_filter(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  if (!ccl_may_change(L, handle)) {
    return 0;
  }
  cc_body *body = ccl_check_body(L, handle);
  uint32_t group = lua_isnoneornil(L, VALUE) ? cc_body_group(body) : ccl_check_bits(L, VALUE, "group", "");
  uint32_t mask = lua_isnoneornil(L, MASK) ? cc_body_mask(body) : ccl_check_bits(L, MASK, "mask", "");
  bool gains_bits = (group & ~cc_body_group(body)) != 0 || (mask & ~cc_body_mask(body)) != 0;
  int rescue = prepare_rescue(L, body, gains_bits && cc_body_is_enabled(body));
  body = ccl_check_body(L, handle);
  cc_error error;
  ccl_check_call(L, cc_world_set_filter(handle->world, body, group, mask, &error), &error);
  ccl_finish_rescue(L, rescue);
  return 0;
}

static int world_is_enabled(lua_State *L) {
  lua_pushboolean(L, cc_body_is_enabled(ccl_check_body(L, ccl_check_self(L))));
  return 1;
}

static int world_set_enabled(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  if (!ccl_may_change(L, handle)) {
    return 0;
  }
  cc_body *body = ccl_check_body(L, handle);
  bool on = ccl_check_boolean(L, VALUE, "on");
  int rescue = prepare_rescue(L, body, on && !cc_body_is_enabled(body));
  body = ccl_check_body(L, handle);
  cc_error error;
  ccl_check_call(L, cc_world_set_enabled(handle->world, body, on, &error), &error);
  ccl_finish_rescue(L, rescue);
  return 0;
}

static int world_get_user(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  lua_settop(L, ID);
  ccl_held *held = ccl_new_held(L, free);
  const cc_value *user = cc_body_user(ccl_check_body(L, handle));
  if (user) {
    cc_error error;
    held->pointer = cc_value_copy(user, &error);
    ccl_check_call(L, held->pointer != NULL, &error);
  }
  ccl_push_value(L, held->pointer);
  ccl_let_go(held);
  return 1;
}

const luaL_Reg ccl_changing_functions[] = {
    {"getSurface", world_get_surface}, {"setSurface", world_set_surface},
    {"getVolume", world_get_volume},   {"setVolume", world_set_volume},
    {"getFilter", world_get_filter},   {"setFilter", world_set_filter},
    {"isEnabled", world_is_enabled},   {"setEnabled", world_set_enabled},
    {"getUser", world_get_user},       {NULL, NULL},
};
