/* characterController.levelReader, the native half of characterController.levels. */
#include "levels/contents.h"

#include <lauxlib.h>
#include <lua.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT CC_API
#endif

static const char MESH_TYPE[] = "characterController.levelReader.mesh";

static bool read_level(const char *path, double scale, bool z_up, cc_level_mesh *mesh, cc_error *error) {
  cc_placement placement = cc_file_placement(scale, z_up);
  cc_contents contents = {0};
  bool ok =
      cc_contents_read(path, NULL, 0, &contents, error) && cc_contents_flatten(&contents, &placement, mesh, error);
  cc_contents_free(&contents);
  return ok;
}

static void push_vertices(lua_State *lua, const cc_level_mesh *mesh) {
  lua_createtable(lua, 3 * (int)mesh->vertex_count, 0);
  for (int i = 0; i < (int)mesh->vertex_count; i++) {
    double xyz[3] = {mesh->vertices[i].x, mesh->vertices[i].y, mesh->vertices[i].z};
    for (int k = 0; k < 3; k++) {
      int slot = 3 * i + k + 1;
      lua_pushnumber(lua, xyz[k]);
      lua_rawseti(lua, -2, slot);
    }
  }
}

static void push_indices(lua_State *lua, const cc_level_mesh *mesh) {
  int count = 3 * (int)mesh->triangle_count;
  lua_createtable(lua, count, 0);
  for (int i = 0; i < count; i++) {
    lua_pushinteger(lua, (lua_Integer)mesh->triangles[i / 3][i % 3] + 1);
    lua_rawseti(lua, -2, i + 1);
  }
}

static int collect_mesh(lua_State *lua) {
  cc_level_free(luaL_checkudata(lua, 1, MESH_TYPE));
  return 0;
}

/** Lua owns the mesh, so that running out of memory while the results are pushed leaks nothing. */
static cc_level_mesh *push_empty_mesh(lua_State *lua) {
  cc_level_mesh *mesh = lua_newuserdata(lua, sizeof *mesh);
  *mesh = (cc_level_mesh){0};
  luaL_getmetatable(lua, MESH_TYPE);
  lua_setmetatable(lua, -2);
  return mesh;
}

/** read(path, scale, zUp) returns vertices and indices, or nil and the cause. */
static int read_from_lua(lua_State *lua) {
  const char *path = luaL_checkstring(lua, 1);
  double scale = luaL_checknumber(lua, 2);
  bool z_up = lua_toboolean(lua, 3);
  cc_level_mesh *mesh = push_empty_mesh(lua);
  cc_error error = {{0}};
  if (read_level(path, scale, z_up, mesh, &error)) {
    push_vertices(lua, mesh);
    push_indices(lua, mesh);
  } else {
    lua_pushnil(lua);
    lua_pushstring(lua, error.message);
  }
  cc_level_free(mesh);
  return 2;
}

EXPORT int luaopen_characterController_levelReader(lua_State *lua) {
  luaL_newmetatable(lua, MESH_TYPE);
  lua_pushcfunction(lua, collect_mesh);
  lua_setfield(lua, -2, "__gc");
  lua_createtable(lua, 0, 1);
  lua_pushcfunction(lua, read_from_lua);
  lua_setfield(lua, -2, "read");
  return 1;
}
