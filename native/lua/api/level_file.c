#include "lua/api/level_file.h"

#include <stdlib.h>

#include "levels/load.h"
#include "lua/api/held.h"
#include "lua/api/mesh.h"
#include "lua/data/files.h"
#include "lua/lists.h"
#include "world/definition.h"

void ccl_check_file_data(lua_State *L, int index, cc_level_file *file) {
  if (lua_type(L, index) == LUA_TSTRING) {
    file->data = lua_tolstring(L, index, &file->size);
  } else if (!lua_isnoneornil(L, index)) {
    ccl_refuse(L, index, "data", "", "a string with the bytes of the file");
  }
}

void ccl_check_file_keys(lua_State *L, int index, cc_level_file *file) {
  file->z_up = ccl_check_z_up(L, index);
  (void)lua_getfield(L, index, "data");
  ccl_check_file_data(L, -1, file);
}

static cc_level_file check_body_file(lua_State *L, int index) {
  (void)lua_getfield(L, index, "file");
  cc_level_file file = {.path = ccl_check_text(L, -1, "file")};
  ccl_check_file_keys(L, index, &file);
  ccl_push_file_reader(L, &file);
  return file;
}

static void release_file_mesh(void *loaded) {
  cc_file_mesh_free(loaded);
  free(loaded);
}

/* Pushes the holder of an empty cc_file_mesh. */
static ccl_held *push_file_mesh(lua_State *L) {
  ccl_held *held = ccl_new_held(L, release_file_mesh);
  held->pointer = calloc(1, sizeof(cc_file_mesh));
  if (!held->pointer) {
    ccl_raise(L, "out of memory for a level file");
  }
  return held;
}

void ccl_check_mesh_file(lua_State *L, int index, cc_body_def *def) {
  cc_level_file file = check_body_file(L, index);
  cc_body_def scaled = cc_body_defaults(CC_SHAPE_MESH);
  scaled.scale = def->scale;
  cc_error error;
  ccl_check_call(L, cc_check_def(&scaled, &error), &error);
  ccl_held *held = push_file_mesh(L);
  cc_file_mesh *loaded = held->pointer;
  if (!cc_file_mesh_read(&file, def->scale, loaded, &error) || !cc_def_use_file(def, loaded, &error)) {
    ccl_let_go(held);
    ccl_raise(L, "file: %s: %s", file.path, error.message);
  }
  /* The collector cannot see this memory. Without the debt, the meshes of earlier calls would pile up. */
  ccl_charge_collector(L, (int)(2 * def->vertex_count * sizeof(cc_vec3) / 1024));
}

cc_shared_shape *ccl_start_file_shape(lua_State *L, int index, const cc_body_def *def) {
  int top = lua_gettop(L);
  cc_level_file file = check_body_file(L, index);
  cc_error error;
  cc_shared_shape *shape = cc_shape_start_loading(&file, def, &error);
  ccl_check_call(L, shape != NULL, &error);
  lua_settop(L, top);
  return shape;
}

/* (path, scale, zUp, data) gives vertices and indices, or nil and the cause. */
static int load_level(lua_State *L) {
  cc_level_file file = {.path = ccl_check_text(L, 1, "path"), .z_up = lua_toboolean(L, 3)};
  double scale = ccl_check_number(L, 2, "scale");
  ccl_check_file_data(L, 4, &file);
  ccl_push_file_reader(L, &file);
  ccl_held *held = push_file_mesh(L);
  cc_file_mesh *loaded = held->pointer;
  const cc_level_mesh *mesh = &loaded->mesh;
  cc_error error;
  if (cc_file_mesh_read(&file, cc_vec(scale, scale, scale), loaded, &error)) {
    ccl_push_numbers(L, (const double *)mesh->vertices, 3 * mesh->vertex_count);
    ccl_push_indices(L, (const uint32_t *)mesh->triangles, 3 * mesh->triangle_count);
  } else {
    lua_pushnil(L);
    lua_pushstring(L, error.message);
  }
  ccl_let_go(held);
  return 2;
}

const luaL_Reg ccl_level_file_functions[] = {{"loadLevel", load_level}, {NULL, NULL}};
