/* `world:addLevel`, and the level that it returns. */
#include "geometry/invariants.h"
#include "lua/api/body_def.h"
#include "lua/api/held.h"
#include "lua/api/level_file.h"
#include "lua/api/shape.h"
#include "lua/api/traits.h"
#include "lua/api/user.h"
#include "lua/api/world.h"
#include "lua/keys.h"
#include "world/body.h"

/* Every function here keeps these first on its stack. The last three are there while a file is read. */
enum { WORLD = 1, LEVEL, HOLDER, DATA, CALLBACK, FAILURE, NEWER };

/* What a holder's table keeps alive. After these come the values that its options point to. */
enum { KEPT_WORLD = 1, KEPT_LEVEL, KEPT_BODY, KEPT_ON_FILE, KEPT_IDS, KEPT_HELD, KEPT_PATH };

/* The upvalue that the functions made here have beyond those of the module. */
enum { OWN_UPVALUE = CCL_CONFIG_READER + 1 };

/* A userdata: a C level, and how to read it again. */
typedef struct holder {
  ccl_held *level;    /* Of a cc_level. Empty until it is added, and once it is removed. */
  cc_level_file file; /* Without its data. */
  cc_level_options options;
  unsigned reads; /* How many have gone into the world. */
} holder;

/* What the reader wants of Lua. It calls back through `lua_pcall`, since no error may unwind it. */
typedef struct request {
  lua_State *L;
  const char *path; /* For `onFile`. NULL for `body`. */
  const cc_level_node *node;
  cc_body_def *def;
  cc_node_verdict verdict;
  bool checking; /* The game's function has returned, so an error is about what it gave. */
  bool raised;   /* The game's function has raised what is at FAILURE. */
} request;

static void release_level(void *level) {
  cc_level_release(level);
}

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

/* Replaces the value on top of the stack with a function that has it as OWN_UPVALUE. */
static void close_over(lua_State *L, lua_CFunction function) {
  luaL_checkstack(L, OWN_UPVALUE + LUA_MINSTACK, NULL);
  for (int i = 1; i < OWN_UPVALUE; i++) {
    lua_pushvalue(L, lua_upvalueindex(i));
    lua_insert(L, -2);
  }
  lua_pushcclosure(L, function, OWN_UPVALUE);
}

static void set_pose(lua_State *L, cc_vec3 position, cc_quat rotation) {
  ccl_push_vec3(L, position);
  lua_setfield(L, -2, "position");
  ccl_push_quat(L, rotation);
  lua_setfield(L, -2, "rotation");
}

static void set_value(lua_State *L, const char *key, const cc_value *value) {
  if (value) {
    ccl_push_value(L, value);
    lua_setfield(L, -2, key);
  }
}

static void push_node(lua_State *L, const cc_level_node *node, const cc_body_def *def) {
  static const cc_value NO_EXTRAS = {.kind = CC_VALUE_TABLE};
  lua_newtable(L);
  lua_pushstring(L, node->name ? node->name : "");
  lua_setfield(L, -2, "name");
  lua_pushstring(L, def->id);
  lua_setfield(L, -2, "id");
  set_pose(L, def->position, def->rotation);
  ccl_push_vec3(L, def->scale);
  lua_setfield(L, -2, "scale");
  set_value(L, "user", def->user);
  set_value(L, "extras", node->extras ? node->extras : &NO_EXTRAS);
  lua_pushinteger(L, (lua_Integer)node->triangle_count);
  lua_setfield(L, -2, "triangleCount");
  lua_createtable(L, (int)node->material_count, 0);
  for (int i = 0; i < (int)node->material_count; i++) {
    lua_pushstring(L, node->materials[i]);
    lua_rawseti(L, -2, i + 1);
  }
  lua_setfield(L, -2, "materials");
}

/* Pushes a table that reads as the one at `keys` does, but has a `shape` in any case. */
static int push_as_mesh(lua_State *L, int keys) {
  lua_createtable(L, 0, 1);
  if (!ccl_gives(L, keys, "shape")) {
    lua_pushliteral(L, "mesh");
    lua_setfield(L, -2, "shape");
  }
  lua_createtable(L, 0, 1);
  lua_pushvalue(L, keys);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);
  return lua_gettop(L);
}

/* A mesh or a hull that is given no geometry has the node's. Any other shape has nothing of the node's mesh, so neither
 * its scale nor its surfaces by material. */
static void override(lua_State *L, int keys, const cc_level_node *node, cc_body_def *def) {
  int whole = push_as_mesh(L, keys);
  (void)lua_getfield(L, whole, "shape");
  int shape = lua_gettop(L);
  int kind = ccl_hold_shape(L, shape) ? -1 : ccl_check_choice(L, shape, "shape", cc_shape_names);
  if ((kind == CC_SHAPE_MESH || kind == CC_SHAPE_HULL) && !ccl_gives(L, keys, "vertices") &&
      !ccl_gives(L, keys, "file")) {
    ccl_check_body_keys(L, keys, def);
    def->shape = (cc_shape_kind)kind;
    def->triangle_count = node->triangle_count;
    ccl_check_node_geometry(L, keys, def);
    return;
  }
  def->scale = (cc_vec3){1, 1, 1};
  def->surface_count = 0;
  ccl_check_body_keys(L, keys, def);
  lua_pushvalue(L, shape);
  lua_setfield(L, whole, "shape");
  ccl_check_geometry(L, whole, def);
}

/* (holder): calls the game's function. It returns its whole stack, which holds what the definition points to. */
static int serve_request(lua_State *L) {
  request *wanted = lua_touserdata(L, lua_upvalueindex(OWN_UPVALUE));
  push_kept(L, 1, wanted->path ? KEPT_ON_FILE : KEPT_BODY);
  if (wanted->path) {
    lua_pushstring(L, wanted->path);
    lua_call(L, 1, 0);
    return 0;
  }
  push_node(L, wanted->node, wanted->def);
  lua_call(L, 1, 1);
  wanted->checking = true;
  if (lua_istable(L, -1)) {
    override(L, lua_gettop(L), wanted->node, wanted->def);
  } else if (!lua_isnil(L, -1) && !lua_isboolean(L, -1)) {
    ccl_refuse(L, -1, "body", "", "it to return a table, false or nil");
  }
  wanted->verdict = lua_isboolean(L, 2) && !lua_toboolean(L, 2) ? CC_NODE_LEAVE_OUT : CC_NODE_KEEP;
  return lua_gettop(L);
}

static void send_request(request *wanted, cc_error *error) {
  lua_State *L = wanted->L;
  wanted->verdict = CC_NODE_FAIL;
  wanted->checking = false;
  if (wanted->raised) {
    return;
  }
  lua_settop(L, NEWER);
  lua_pushvalue(L, CALLBACK);
  lua_pushvalue(L, HOLDER);
  if (lua_pcall(L, 1, LUA_MULTRET, 0) == 0) {
    return;
  }
  wanted->verdict = CC_NODE_FAIL;
  if (wanted->checking && lua_type(L, -1) == LUA_TSTRING) {
    cc_fail(error, "%s", lua_tostring(L, -1));
  } else {
    wanted->raised = true;
    lua_replace(L, FAILURE);
  }
}

static cc_node_verdict ask_body(void *context, const cc_level_node *node, cc_body_def *def, cc_error *error) {
  request *wanted = context;
  wanted->path = NULL;
  wanted->node = node;
  wanted->def = def;
  send_request(wanted, error);
  return wanted->verdict;
}

static void tell_file(void *context, const char *path) {
  request *wanted = context;
  wanted->path = path;
  send_request(wanted, NULL);
}

/* Reads the file into a cc_level that is held at NEWER. The stack ends with DATA. */
static ccl_held *read_newer(lua_State *L, const holder *held, const cc_level_file *file) {
  request *wanted = lua_newuserdatauv(L, sizeof *wanted, 0);
  *wanted = (request){.L = L};
  close_over(L, serve_request);
  lua_pushnil(L);
  ccl_held *newer = ccl_new_held(L, release_level);
  CC_ASSERT(lua_gettop(L) == NEWER);
  cc_level_options options = held->options;
  options.context = wanted;
  cc_error error;
  newer->pointer = cc_level_read(file, &options, &error);
  lua_settop(L, NEWER);
  if (wanted->raised) {
    lua_pushvalue(L, FAILURE);
    lua_error(L);
  }
  ccl_check_call(L, newer->pointer != NULL, &error);
  return newer;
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
    set_pose(L, marker->position, marker->rotation);
    lua_pushnumber(L, marker->yaw);
    lua_setfield(L, -2, "yaw");
    set_value(L, "user", marker->user);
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
  push_kept(L, lua_upvalueindex(OWN_UPVALUE), KEPT_LEVEL);
  bool has_self = lua_gettop(L) > 1 && lua_rawequal(L, 1, -1);
  lua_pop(L, 1);
  if (has_self) {
    lua_remove(L, 1);
  }
  lua_settop(L, 1);
  push_kept(L, lua_upvalueindex(OWN_UPVALUE), KEPT_WORLD);
  lua_insert(L, WORLD);
  push_kept(L, lua_upvalueindex(OWN_UPVALUE), KEPT_LEVEL);
  lua_insert(L, LEVEL);
  lua_pushvalue(L, lua_upvalueindex(OWN_UPVALUE));
  lua_insert(L, HOLDER);
  return lua_touserdata(L, HOLDER);
}

static int level_remove(lua_State *L) {
  holder *held = open_level(L);
  lua_pushboolean(L, true);
  lua_setfield(L, LEVEL, "removed");
  const ccl_world *handle = lua_touserdata(L, WORLD);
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
  lua_settop(L, changes);
  return 1;
}

static bool keep_function(lua_State *L, int options, const char *name, int key) {
  if (!ccl_push_optional(L, options, name)) {
    return false;
  }
  if (!lua_isfunction(L, -1)) {
    ccl_refuse(L, -1, name, "", "a function");
  }
  keep(L, key);
  return true;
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
  options->body = keep_function(L, table, "body", KEPT_BODY) ? ask_body : NULL;
  options->on_file = keep_function(L, table, "onFile", KEPT_ON_FILE) ? tell_file : NULL;
  for (int key = KEPT_PATH + 1; lua_gettop(L) >= first; key++) {
    keep(L, key);
  }
}

static void add_function(lua_State *L, const char *name, lua_CFunction function) {
  lua_pushvalue(L, HOLDER);
  close_over(L, function);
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
  held->level = ccl_new_held(L, release_level);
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
  ccl_check_body(L, ccl_check_self(L))->replayed = true;
  return 0;
}

const luaL_Reg ccl_level_replay_functions[] = {{"markReplayed", mark_replayed}, {NULL, NULL}};
const luaL_Reg ccl_level_functions[] = {{"addLevel", world_add_level}, {NULL, NULL}};
