/* `world:addLevel`, and the level that it returns. */
#include "lua/api/level_file.h"
#include "lua/api/level_read.h"
#include "lua/api/rescuer.h"
#include "lua/api/traits.h"
#include "lua/api/world.h"
#include "lua/data/files.h"
#include "lua/keys.h"
#include "world/body.h"

/* Every function here keeps these first on its stack. */
enum { WORLD = 1, LEVEL, HOLDER, DATA };

/* What a holder's table keeps alive beside its callbacks. After these come the values that its options point to. */
enum { KEPT_WORLD = CCL_LEVEL_ON_FILE + 1, KEPT_LEVEL, KEPT_IDS, KEPT_HELD, KEPT_PATH };

/* A userdata: a C level, and how to read it again. */
typedef struct holder {
  ccl_held *level;    /* Of a cc_level. Empty until it is added, and once it is removed. */
  cc_level_file file; /* Without its data. */
  cc_level_options options;
  unsigned reads; /* How many have gone into the world. */
} holder;

static void push_kept(lua_State *L, int holder_index, int key) {
  lua_getiuservalue(L, holder_index, 1);
  lua_rawgeti(L, -1, key);
  lua_remove(L, -2);
}

/* Pops a value into the holder's table. */
static void keep(lua_State *L, int key) {
  lua_getiuservalue(L, HOLDER, 1);
  lua_insert(L, -2);
  lua_rawseti(L, -2, key);
  lua_pop(L, 1);
}

/* Pushes the holder of a new cc_level, among other things. */
static ccl_held *read_newer(lua_State *L, const holder *held, cc_level_file *file) {
  ccl_push_file_reader(L, file);
  luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
  lua_getiuservalue(L, HOLDER, 1);
  return ccl_read_level(L, lua_gettop(L), file, held->options);
}

static void push_ids(lua_State *L, const cc_level *level) {
  int count = (int)cc_level_body_count(level);
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    lua_pushstring(L, cc_level_body_at(level, (size_t)i)->id);
    lua_rawseti(L, -2, i + 1);
  }
}

static void push_markers(lua_State *L, const cc_level *level) {
  lua_createtable(L, 0, (int)cc_level_marker_count(level));
  for (size_t i = 0; i < cc_level_marker_count(level); i++) {
    const cc_marker *marker = cc_level_marker_at(level, i);
    lua_createtable(L, 0, 4);
    ccl_set_pose(L, marker->position, marker->rotation);
    lua_pushnumber(L, marker->yaw);
    lua_setfield(L, -2, "yaw");
    ccl_set_value(L, "user", marker->user);
    lua_setfield(L, -2, marker->name);
  }
}

/* Pops markers and ids into the level's table, and then the holder's own list of ids, which the game cannot change. */
static void show(lua_State *L) {
  lua_setfield(L, LEVEL, "markers");
  lua_setfield(L, LEVEL, "ids");
  keep(L, KEPT_IDS);
}

/* Pushes what `show` pops. */
static void push_view(lua_State *L, const cc_level *level) {
  push_ids(L, level);
  push_ids(L, level);
  push_markers(L, level);
}

/* Sets up the stack of one of a level's functions, with its argument at DATA. It may be called with a colon. */
static holder *open_level(lua_State *L) {
  push_kept(L, lua_upvalueindex(CCL_OWN_UPVALUE), KEPT_LEVEL);
  bool has_self = lua_gettop(L) > 1 && lua_rawequal(L, 1, -1);
  lua_pop(L, 1);
  if (has_self) {
    lua_remove(L, 1);
  }
  lua_settop(L, 1);
  push_kept(L, lua_upvalueindex(CCL_OWN_UPVALUE), KEPT_WORLD);
  lua_insert(L, WORLD);
  push_kept(L, lua_upvalueindex(CCL_OWN_UPVALUE), KEPT_LEVEL);
  lua_insert(L, LEVEL);
  lua_pushvalue(L, lua_upvalueindex(CCL_OWN_UPVALUE));
  lua_insert(L, HOLDER);
  return lua_touserdata(L, HOLDER);
}

static int level_remove(lua_State *L) {
  holder *held = open_level(L);
  const ccl_world *handle = lua_touserdata(L, WORLD);
  if (handle->world && !ccl_may_change(L, handle)) {
    return 0;
  }
  lua_pushboolean(L, true);
  lua_setfield(L, LEVEL, "removed");
  if (handle->world) {
    cc_world_remove_level(handle->world, held->level->pointer);
  }
  ccl_let_go(held->level);
  return 0;
}

static void check_present(lua_State *L, const holder *held) {
  ccl_open_world(L, lua_touserdata(L, WORLD));
  if (!held->level->pointer) {
    ccl_raise(L, "level: expected a level that is in its world, got a removed one");
  }
}

/* Adds a list with room for `size` ids to the table at `changes`, and pushes it. */
static int push_list(lua_State *L, int changes, const char *name, size_t size) {
  lua_createtable(L, (int)size, 0);
  lua_pushvalue(L, -1);
  lua_setfield(L, changes, name);
  return lua_gettop(L);
}

/* Allocates nothing, so nothing can fail once the world has changed. */
static void fill_list(lua_State *L, int list, int ids, const cc_level *level, cc_level_change change) {
  int count = 0;
  for (int i = 0; i < (int)cc_level_body_count(level); i++) {
    if (cc_level_change_at(level, (size_t)i) == change) {
      lua_rawgeti(L, ids, i + 1);
      lua_rawseti(L, list, ++count);
    }
  }
}

static int level_reload(lua_State *L) {
  holder *held = open_level(L);
  cc_level_file file = held->file;
  ccl_check_file_data(L, DATA, &file);
  check_present(L, held);
  unsigned reads = held->reads;
  size_t old_count = cc_level_body_count(held->level->pointer);
  ccl_held *newer = read_newer(L, held, &file);
  check_present(L, held);
  ccl_prepare_rescue(L, WORLD, NULL);
  int rescue = lua_gettop(L);

  push_kept(L, HOLDER, KEPT_IDS);
  int old_ids = lua_gettop(L);
  lua_createtable(L, 0, 3);
  int changes = lua_gettop(L);
  int added = push_list(L, changes, "added", cc_level_body_count(newer->pointer));
  int changed = push_list(L, changes, "changed", old_count);
  int removed = push_list(L, changes, "removed", old_count);
  int ids = lua_gettop(L) + 1;
  push_view(L, newer->pointer);

  check_present(L, held);
  if (held->reads != reads) {
    ccl_raise(L, "level: it was reloaded during its own reload");
  }
  const ccl_world *handle = lua_touserdata(L, WORLD);
  cc_error error;
  ccl_check_call(L, cc_world_replace_level(handle->world, held->level->pointer, newer->pointer, &error), &error);
  fill_list(L, added, ids, newer->pointer, CC_LEVEL_ADDED);
  fill_list(L, changed, ids, newer->pointer, CC_LEVEL_CHANGED);
  fill_list(L, removed, old_ids, held->level->pointer, CC_LEVEL_REMOVED);
  ccl_let_go(held->level);
  held->level->pointer = newer->pointer;
  held->reads++;
  newer->pointer = NULL;
  show(L);
  ccl_finish_rescue(L, rescue);
  lua_settop(L, changes);
  return 1;
}

static void keep_function(lua_State *L, int options, const char *name, int key) {
  if (!ccl_push_optional(L, options, name)) {
    return;
  }
  if (!lua_isfunction(L, -1)) {
    ccl_refuse(L, -1, name, "", "a function");
  }
  keep(L, key);
}

static const char *check_prefix(lua_State *L) {
  return lua_type(L, -1) == LUA_TSTRING && lua_rawlen(L, -1) == 0 ? "" : ccl_check_text(L, -1, "prefix");
}

/* Reads all but `data` and `up`. The holder keeps what they point to, so later changes to the table do not count. */
static void check_options(lua_State *L, int table, cc_level_options *options) {
  int first = lua_gettop(L) + 1;
  if (ccl_push_optional(L, table, "scale")) {
    options->scale = ccl_check_number(L, -1, "scale");
  }
  if (ccl_push_optional(L, table, "position")) {
    options->position = ccl_check_vec3(L, -1, "position");
  }
  if (ccl_push_optional(L, table, "rotation")) {
    options->rotation = ccl_check_quat(L, -1, "rotation");
  }
  if (ccl_push_optional(L, table, "prefix")) {
    options->prefix = check_prefix(L);
  }
  if (ccl_push_optional(L, table, "surfaces")) {
    cc_body_def def = {0};
    ccl_check_surfaces(L, lua_gettop(L), &def);
    options->surfaces = def.surfaces;
    options->surface_count = def.surface_count;
  }
  keep_function(L, table, "body", CCL_LEVEL_BODY);
  keep_function(L, table, "onFile", CCL_LEVEL_ON_FILE);
  for (int key = KEPT_PATH + 1; lua_gettop(L) >= first; key++) {
    keep(L, key);
  }
}

static void add_function(lua_State *L, const char *name, lua_CFunction function) {
  lua_pushvalue(L, HOLDER);
  ccl_close_over(L, function);
  lua_setfield(L, LEVEL, name);
}

/* Puts a level without bodies at LEVEL, and its holder at HOLDER. */
static holder *insert_level(lua_State *L) {
  lua_newtable(L);
  lua_insert(L, LEVEL);
  holder *held = lua_newuserdatauv(L, sizeof *held, 1);
  *held = (holder){.options = cc_level_defaults()};
  lua_createtable(L, KEPT_PATH, 0);
  lua_setiuservalue(L, -2, 1);
  lua_insert(L, HOLDER);
  lua_pushvalue(L, WORLD);
  keep(L, KEPT_WORLD);
  lua_pushvalue(L, LEVEL);
  keep(L, KEPT_LEVEL);
  held->level = ccl_new_level(L);
  keep(L, KEPT_HELD);
  add_function(L, "remove", level_remove);
  add_function(L, "reload", level_reload);
  lua_pushboolean(L, false);
  lua_setfield(L, LEVEL, "removed");
  return held;
}

static int world_add_level(lua_State *L) {
  static const char *const KEYS[] = {"scale",    "up",   "position", "rotation", "prefix",
                                     "surfaces", "data", "body",     "onFile",   NULL};
  enum { PATH = HOLDER + 1, OPTIONS };
  const ccl_world *handle = ccl_check_self(L);
  cc_level_file file = {.path = ccl_check_text(L, 2, "path")};
  lua_settop(L, 3);
  holder *held = insert_level(L);
  lua_pushvalue(L, PATH);
  keep(L, KEPT_PATH);
  if (!lua_isnil(L, OPTIONS)) {
    ccl_check_keys(L, OPTIONS, "options", KEYS);
    check_options(L, OPTIONS, &held->options);
    ccl_check_file_keys(L, OPTIONS, &file);
  }
  lua_replace(L, DATA);
  lua_settop(L, DATA);
  held->file = (cc_level_file){.path = file.path, .z_up = file.z_up};
  ccl_held *newer = read_newer(L, held, &file);
  push_view(L, newer->pointer);
  show(L);

  cc_error error;
  ccl_check_call(L, cc_world_add_level(ccl_open_world(L, handle), newer->pointer, &error), &error);
  held->level->pointer = newer->pointer;
  newer->pointer = NULL;
  lua_settop(L, LEVEL);
  return 1;
}

/* (world, id): lets the level that had a body with this id take the one that a replay has added for it. */
static int mark_replayed(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_world_mark_replayed(handle->world, ccl_check_body(L, handle));
  return 0;
}

const luaL_Reg ccl_level_replay_functions[] = {{"markReplayed", mark_replayed}, {NULL, NULL}};
const luaL_Reg ccl_level_functions[] = {{"addLevel", world_add_level}, {NULL, NULL}};
