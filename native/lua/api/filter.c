#include "lua/api/filter.h"

#include "lua/arguments.h"
#include "lua/keys.h"

static void start(ccl_filter *filter, const char *name) {
  filter->bound = cc_filter_defaults();
  filter->name = name;
  filter->has_group = filter->has_mask = false;
  filter->ignore_index = 0;
  filter->self_id = NULL;
}

static void read_fields(lua_State *L, ccl_record table, ccl_filter *filter) {
  int type = ccl_get_field(L, table, CCL_KEY_GROUP);
  filter->has_group = type != LUA_TNIL;
  if (filter->has_group) {
    filter->bound.group = ccl_check_typed_bits(L, -1, type, filter->name, ".group");
  }
  type = ccl_get_field(L, table, CCL_KEY_MASK);
  filter->has_mask = type != LUA_TNIL;
  if (filter->has_mask) {
    filter->bound.mask = ccl_check_typed_bits(L, -1, type, filter->name, ".mask");
  }
  type = ccl_get_field(L, table, CCL_KEY_IGNORE);
  if (type == LUA_TTABLE) {
    filter->ignore_index = lua_gettop(L);
  } else if (type != LUA_TNIL) {
    ccl_refuse(L, -1, filter->name, ".ignore", "a set of ids such as { crate = true }");
  }
}

void ccl_check_config_filter(lua_State *L, const ccl_record *config, int self_id, ccl_filter *filter) {
  start(filter, "config");
  int type = self_id ? lua_type(L, self_id) : LUA_TNIL;
  if (type == LUA_TSTRING) {
    filter->self_id = lua_tolstring(L, self_id, &filter->self_id_length);
  } else if (type > LUA_TNIL) {
    ccl_refuse(L, self_id, "selfId", "", "a string or nil");
  }
  if (config) {
    read_fields(L, *config, filter);
  }
}

void ccl_check_query_filter(lua_State *L, int index, ccl_filter *filter) {
  static const char *const KEYS[] = {"group", "mask", "ignore", "sensors", "oneWay", "up", NULL};
  static const char *const ONE_WAY[] = {"solid", "top", "none", NULL};
  start(filter, "filter");
  if (lua_isnoneornil(L, index)) {
    return;
  }
  luaL_checkstack(L, LUA_MINSTACK, NULL); /* The caller may have left its vectors' components there. */
  ccl_check_keys(L, index, "filter", KEYS);
  read_fields(L, ccl_record_at(L, index), filter);
  filter->bound.sensors = ccl_push_optional(L, index, "sensors") && ccl_check_boolean(L, -1, "filter.sensors");
  if (ccl_push_optional(L, index, "oneWay")) {
    filter->bound.one_way = (cc_one_way)ccl_check_choice(L, -1, "filter.oneWay", ONE_WAY);
  }
  if (ccl_push_optional(L, index, "up")) {
    filter->bound.up = ccl_check_direction(L, -1, "filter.up");
  }
}

/* Counts the bodies that the set names, and stores as many as fit. */
static size_t find_ignored(lua_State *L, const cc_world *world, const ccl_filter *filter, const cc_body **bodies,
                           size_t capacity) {
  size_t count = 0;
  for (lua_pushnil(L); lua_next(L, filter->ignore_index); lua_pop(L, 1)) {
    if (lua_type(L, -2) != LUA_TSTRING) {
      ccl_refuse(L, -2, filter->name, ".ignore", "ids as keys, as in { crate = true }");
    }
    size_t length = 0;
    const char *id = lua_tolstring(L, -2, &length);
    const cc_body *body = lua_toboolean(L, -1) ? cc_world_find(world, id, length) : NULL;
    if (body && count++ < capacity) {
      bodies[count - 1] = body;
    }
  }
  return count;
}

static void bind_ignored(lua_State *L, const ccl_world *handle, ccl_filter *filter) {
  const cc_body **bodies = filter->few_ignored;
  size_t capacity = CCL_COUNT(filter->few_ignored);
  size_t count = find_ignored(L, ccl_open_world(L, handle), filter, bodies, capacity);
  /* Allocating may change the set or the world, so each new array is filled afresh. */
  while (count > capacity) {
    capacity = 2 * count;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    bodies = (const cc_body **)lua_newuserdatauv(L, capacity * sizeof(const cc_body *), 0);
    count = find_ignored(L, ccl_open_world(L, handle), filter, bodies, capacity);
  }
  filter->bound.ignore = bodies;
  filter->bound.ignore_count = count;
}

const cc_world *ccl_bind_filter(lua_State *L, const ccl_world *handle, ccl_filter *filter) {
  if (filter->ignore_index) {
    bind_ignored(L, handle, filter);
  }
  const cc_world *world = ccl_open_world(L, handle);
  const cc_body *self = filter->self_id ? cc_world_find(world, filter->self_id, filter->self_id_length) : NULL;
  if (self) {
    filter->bound.self = self;
    filter->bound.group = filter->has_group ? filter->bound.group : cc_body_group(self);
    filter->bound.mask = filter->has_mask ? filter->bound.mask : cc_body_mask(self);
  }
  return world;
}
