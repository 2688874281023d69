/* The system's files for the library's Lua, and the host's reader for its C. */
#include "lua/data/files.h"

#include "files/files.h"
#include "lua/api/held.h"
#include "lua/arguments.h"

#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char READER_KEY[] = "characterController.fileReader";

static int push_failure(lua_State *L, const cc_error *error) {
  lua_pushnil(L);
  lua_pushstring(L, error->message);
  return 2;
}

/* (path, limit, mayWait): the bytes; or nil, the cause, and whether that is another program's lock. */
static int read_file(lua_State *L) {
  const char *path = ccl_check_text(L, 1, "path");
  if (!ccl_is_integer(L, 2, 0, INT32_MAX)) {
    ccl_refuse(L, 2, "limit", "", "a number of bytes");
  }
  size_t limit = (size_t)lua_tonumber(L, 2);
  bool may_wait = lua_toboolean(L, 3);
  ccl_held *held = ccl_new_held(L, free);
  cc_bytes bytes;
  cc_error error;
  cc_file_outcome outcome = cc_file_read(path, limit, may_wait, &bytes, &error);
  held->pointer = bytes.data;
  if (outcome == CC_FILE_DONE) {
    lua_pushlstring(L, bytes.data, bytes.size);
    ccl_let_go(held);
    return 1;
  }
  ccl_let_go(held);
  push_failure(L, &error);
  lua_pushboolean(L, outcome == CC_FILE_LOCKED);
  return 3;
}

/* (path, bytes): whether a regular file has just these. It makes no garbage, as a watch asks on every frame. */
static int file_holds(lua_State *L) {
  const char *path = ccl_check_text(L, 1, "path");
  size_t size = 0;
  const char *known = luaL_checklstring(L, 2, &size);
  cc_bytes bytes;
  cc_error error;
  bool is_read = cc_file_read(path, size, false, &bytes, &error) == CC_FILE_DONE;
  lua_pushboolean(L, is_read && bytes.size == size && (size == 0 || memcmp(bytes.data, known, size) == 0));
  free(bytes.data);
  return 1;
}

/* (path): a string that stands for a regular file's identity, size and times; its size; and whether those times are
 * whole seconds. Nothing for any other path. */
static int describe_file(lua_State *L) {
  cc_file_status status;
  if (!cc_file_describe(ccl_check_text(L, 1, "path"), &status, NULL) || status.kind != CC_FILE_REGULAR) {
    return 0;
  }
  const cc_file_version *version = &status.version;
  lua_pushlstring(L, (const char *)version, sizeof *version);
  lua_pushnumber(L, (lua_Number)version->size);
  lua_pushboolean(L, version->written[1] == 0 && version->changed[1] == 0);
  return 3;
}

static int has_writer(lua_State *L) {
  lua_pushboolean(L, cc_file_has_writer(ccl_check_text(L, 1, "path")));
  return 1;
}

static int find_target(lua_State *L) {
  char target[CC_LONGEST_PATH];
  cc_error error;
  if (!cc_file_find_target(ccl_check_text(L, 1, "path"), target, &error)) {
    return push_failure(L, &error);
  }
  lua_pushstring(L, target);
  return 1;
}

static int replace_file(lua_State *L) {
  const char *path = ccl_check_text(L, 1, "path");
  size_t size = 0;
  const char *bytes = luaL_checklstring(L, 2, &size);
  cc_error error;
  if (!cc_file_replace(path, bytes, size, &error)) {
    return push_failure(L, &error);
  }
  lua_pushboolean(L, true);
  return 1;
}

/* NULL unless the value is an open file of the `io` library. */
static FILE *to_open_file(lua_State *L, int index) {
#if LUA_VERSION_NUM > 501
  const luaL_Stream *stream = luaL_testudata(L, index, LUA_FILEHANDLE);
  return stream && stream->closef ? stream->f : NULL;
#else
  FILE **stream = luaL_testudata(L, index, LUA_FILEHANDLE);
  return stream ? *stream : NULL;
#endif
}

/* Whether the value is the null device, which the script has opened itself; it is then closed. A host may leave the
 * standard streams to a script that it allows no other files, and those refuse to close. */
static bool take_proof(lua_State *L, int index) {
  FILE *file = to_open_file(L, index);
  if (!file || !cc_may_be_null_device(file)) {
    return false;
  }
  (void)lua_getfield(L, index, "close");
  lua_pushvalue(L, index);
  lua_call(L, 1, 0);
  return !to_open_file(L, index);
}

/* (the null device, open): the functions above. Any script can call this, so it must show that its host lets it open
 * files outside the game. */
static int get_system_files(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"read", read_file},         {"holds", file_holds},
                                       {"describe", describe_file}, {"hasWriter", has_writer},
                                       {"findTarget", find_target}, {"replace", replace_file}};
  if (!take_proof(L, 1)) {
    return 0;
  }
  lua_createtable(L, 0, CCL_COUNT(FUNCTIONS));
  for (size_t i = 0; i < CCL_COUNT(FUNCTIONS); i++) {
    lua_pushcfunction(L, FUNCTIONS[i].func);
    lua_setfield(L, -2, FUNCTIONS[i].name);
  }
  return 1;
}

static int get_null_device(lua_State *L) {
  lua_pushliteral(L, CC_NULL_DEVICE);
  return 1;
}

static int get_steady_seconds(lua_State *L) {
  lua_pushnumber(L, cc_steady_seconds());
  return 1;
}

/* (a table or nil). It is the registry's, so that it is one for the state however often the modules are loaded. */
static int set_file_reader(lua_State *L) {
  lua_settop(L, 1);
  if (!lua_isnil(L, 1)) {
    ccl_check_table(L, 1, "reader");
  }
  lua_setfield(L, LUA_REGISTRYINDEX, READER_KEY);
  return 0;
}

static int get_file_reader(lua_State *L) {
  (void)lua_getfield(L, LUA_REGISTRYINDEX, READER_KEY);
  return 1;
}

/* What the level code wants of the reader. It asks through `lua_pcall`, since no error may unwind it. */
typedef struct request {
  lua_State *L;
  int server; /* Where on the stack `serve_request` is. */
  const char *path;
} request;

/* The upvalues of `serve_request`. The last keeps the bytes alive until the level code has copied them. */
enum { READER = 1, REQUEST, BYTES };

static int serve_request(lua_State *L) {
  const request *wanted = lua_touserdata(L, lua_upvalueindex(REQUEST));
  (void)lua_getfield(L, lua_upvalueindex(READER), "read");
  lua_pushstring(L, wanted->path);
  lua_call(L, 1, 2);
  if (lua_type(L, 1) != LUA_TSTRING) {
    return lua_error(L);
  }
  lua_settop(L, 1);
  lua_pushvalue(L, 1);
  lua_replace(L, lua_upvalueindex(BYTES));
  return 1;
}

static bool send_request(void *context, const char *path, const void **data, size_t *size, cc_error *error) {
  request *wanted = context;
  lua_State *L = wanted->L;
  wanted->path = path;
  lua_pushvalue(L, wanted->server);
  bool ok = lua_pcall(L, 0, 1, 0) == 0;
  if (ok) {
    *data = lua_tolstring(L, -1, size);
  } else if (lua_type(L, -1) == LUA_TSTRING) {
    cc_fail(error, "%s", lua_tostring(L, -1));
  }
  lua_pop(L, 1);
  return ok;
}

void ccl_push_file_reader(lua_State *L, cc_level_file *file) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  if (lua_getfield(L, LUA_REGISTRYINDEX, READER_KEY) == LUA_TNIL) {
    return;
  }
  request *wanted = lua_newuserdatauv(L, sizeof *wanted, 0);
  lua_pushnil(L);
  lua_pushcclosure(L, serve_request, BYTES);
  *wanted = (request){.L = L, .server = lua_gettop(L)};
  file->reader = (cc_file_reader){.read = send_request, .context = wanted};
}

const luaL_Reg ccl_file_functions[] = {
    {"getSystemFiles", get_system_files}, {"getNullDevice", get_null_device}, {"getSteadySeconds", get_steady_seconds},
    {"setFileReader", set_file_reader},   {"getFileReader", get_file_reader}, {NULL, NULL},
};
