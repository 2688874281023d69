#include "lua/api/level_read.h"

#include "lua/api/body_def.h"
#include "lua/api/shape.h"
#include "lua/api/user.h"
#include "lua/arguments.h"
#include "world/keys.h"

/* What a read keeps on the stack, counted from its `base`. */
enum { RESULT = 1, CALLBACKS, SERVER, FAILURE, SLOTS = FAILURE };

/* What the reader wants of Lua. It calls back through `lua_pcall`, since no error may unwind it. */
typedef struct request {
  lua_State *L;
  int base;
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

ccl_held *ccl_new_level(lua_State *L) {
  return ccl_new_held(L, release_level);
}

void ccl_close_over(lua_State *L, lua_CFunction function) {
  luaL_checkstack(L, CCL_OWN_UPVALUE + LUA_MINSTACK, NULL);
  for (int i = 1; i < CCL_OWN_UPVALUE; i++) {
    lua_pushvalue(L, lua_upvalueindex(i));
    lua_insert(L, -2);
  }
  lua_pushcclosure(L, function, CCL_OWN_UPVALUE);
}

void ccl_set_pose(lua_State *L, cc_vec3 position, cc_quat rotation) {
  ccl_push_vec3(L, position);
  lua_setfield(L, -2, "position");
  ccl_push_quat(L, rotation);
  lua_setfield(L, -2, "rotation");
}

void ccl_set_value(lua_State *L, const char *key, const cc_value *value) {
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
  ccl_set_pose(L, def->position, def->rotation);
  ccl_push_vec3(L, def->scale);
  lua_setfield(L, -2, "scale");
  ccl_set_value(L, "user", def->user);
  ccl_set_value(L, "extras", node->extras ? node->extras : &NO_EXTRAS);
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

/* (callbacks): calls the game's function. It returns its whole stack, which holds what the definition points to. */
static int serve_request(lua_State *L) {
  request *wanted = lua_touserdata(L, lua_upvalueindex(CCL_OWN_UPVALUE));
  lua_rawgeti(L, 1, wanted->path ? CCL_LEVEL_ON_FILE : CCL_LEVEL_BODY);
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
  lua_settop(L, wanted->base + SLOTS);
  lua_pushvalue(L, wanted->base + SERVER);
  lua_pushvalue(L, wanted->base + CALLBACKS);
  if (lua_pcall(L, 1, LUA_MULTRET, 0) == 0) {
    return;
  }
  wanted->verdict = CC_NODE_FAIL;
  if (wanted->checking && lua_type(L, -1) == LUA_TSTRING) {
    cc_fail(error, "%s", lua_tostring(L, -1));
  } else {
    wanted->raised = true;
    lua_replace(L, wanted->base + FAILURE);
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

static bool has_callback(lua_State *L, int callbacks, int key) {
  lua_rawgeti(L, callbacks, key);
  bool given = !lua_isnil(L, -1);
  lua_pop(L, 1);
  return given;
}

ccl_held *ccl_read_level(lua_State *L, int callbacks, const cc_level_file *file, cc_level_options options) {
  int top = lua_gettop(L);
  luaL_checkstack(L, SLOTS + LUA_MINSTACK, NULL);
  ccl_held *level = ccl_new_level(L);
  lua_pushvalue(L, callbacks);
  request *wanted = lua_newuserdatauv(L, sizeof *wanted, 0);
  *wanted = (request){.L = L, .base = top};
  ccl_close_over(L, serve_request);
  lua_pushnil(L);
  options.body = has_callback(L, top + CALLBACKS, CCL_LEVEL_BODY) ? ask_body : NULL;
  options.on_file = has_callback(L, top + CALLBACKS, CCL_LEVEL_ON_FILE) ? tell_file : NULL;
  options.context = wanted;
  cc_error error;
  level->pointer = cc_level_read(file, &options, &error);
  if (wanted->raised) {
    ccl_let_go(level);
    lua_settop(L, top + FAILURE);
    lua_error(L);
  }
  lua_settop(L, top + RESULT);
  ccl_check_call(L, level->pointer != NULL, &error);
  return level;
}
