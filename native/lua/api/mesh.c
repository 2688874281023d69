#include "lua/api/mesh.h"

#include "lua/api/level_file.h"
#include "lua/lists.h"

/* The longest lists that a body within the triangle limit can need. */
#define MOST_INDICES ((size_t)3 * CC_MAX_TRIANGLES)
#define MOST_COORDINATES (3 * MOST_INDICES)

bool ccl_check_z_up(lua_State *L, int index) {
  static const char *const AXES[] = {"y", "z", NULL};
  return ccl_push_optional(L, index, "up") && ccl_check_choice(L, -1, "up", AXES) == 1;
}

static void check_vertices(lua_State *L, int body, cc_body_def *def) {
  bool z_up = ccl_check_z_up(L, body);
  (void)lua_getfield(L, body, "vertices");
  size_t length = ccl_check_length(L, -1, "vertices", 3, MOST_COORDINATES);
  double *vertices = ccl_check_numbers(L, -1, "vertices", length);
  for (size_t i = 0; z_up && i < length; i += 3) {
    double y = vertices[i + 1];
    vertices[i + 1] = vertices[i + 2];
    vertices[i + 2] = -y;
  }
  def->vertices = vertices;
  def->vertex_count = length / 3;
}

void ccl_check_hull(lua_State *L, int index, cc_body_def *def) {
  check_vertices(L, index, def);
}

bool ccl_has_file(lua_State *L, int index) {
  bool has_file = ccl_gives(L, index, "file");
  if (has_file && (ccl_gives(L, index, "vertices") || ccl_gives(L, index, "indices"))) {
    ccl_raise(L, "file: expected either a file or vertices and indices, got both");
  }
  if (has_file && ccl_gives(L, index, "materials")) {
    ccl_raise(L, "materials: expected none beside a file, which has its own");
  }
  if (!has_file && ccl_gives(L, index, "data")) {
    ccl_raise(L, "data: expected a file beside it, whose name tells the format");
  }
  return has_file;
}

/* Pops a name, and returns its place in the table at `places`, which maps each name to its place and back. */
static uint16_t place_of_material(lua_State *L, int places, size_t *count) {
  lua_pushvalue(L, -1);
  if (lua_gettable(L, places) == LUA_TNUMBER) {
    uint16_t place = (uint16_t)lua_tointeger(L, -1);
    lua_pop(L, 2);
    return place;
  }
  lua_pop(L, 1);
  ccl_check_text(L, -1, "materials");
  if (*count == CC_MAX_MATERIALS) {
    ccl_raise(L, "materials: expected at most %d different names", CC_MAX_MATERIALS);
  }
  lua_pushvalue(L, -1);
  lua_pushinteger(L, (lua_Integer)*count);
  lua_rawset(L, places);
  lua_rawseti(L, places, (int)*count + 1);
  return (uint16_t)(*count)++;
}

void ccl_check_materials(lua_State *L, int index, cc_body_def *def) {
  if (!ccl_push_optional(L, index, "materials")) {
    return;
  }
  int list = lua_gettop(L);
  size_t length = ccl_check_length(L, list, "materials", 1, CC_MAX_TRIANGLES);
  if (length != def->triangle_count) {
    ccl_raise(L, "materials: expected one for each of the %zu triangles, got %zu", def->triangle_count, length);
  }
  uint16_t *materials = lua_newuserdatauv(L, length * sizeof *materials, 0);
  lua_newtable(L);
  int places = lua_gettop(L);
  size_t count = 0;
  for (size_t i = 0; i < length; i++) {
    int type = lua_geti(L, list, (lua_Integer)i + 1);
    if (type == LUA_TSTRING) {
      materials[i] = place_of_material(L, places, &count);
    } else if (type == LUA_TBOOLEAN && !lua_toboolean(L, -1)) {
      materials[i] = CC_NO_MATERIAL;
      lua_pop(L, 1);
    } else {
      ccl_refuse_element(L, "materials", i + 1, "a name, or false for none");
    }
  }
  const char **names = (const char **)lua_newuserdatauv(L, count * sizeof *names, 0);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, places, (int)i + 1);
    names[i] = lua_tostring(L, -1);
    lua_pop(L, 1);
  }
  def->materials = materials;
  def->material_names = names;
  def->material_count = count;
}

void ccl_check_mesh(lua_State *L, int index, cc_body_def *def) {
  if (ccl_has_file(L, index)) {
    ccl_check_mesh_file(L, index, def);
    return;
  }
  if (lua_getfield(L, index, "vertices") == LUA_TNIL) {
    ccl_refuse(L, -1, "vertices", "", "a list (or a file)");
  }
  (void)lua_getfield(L, index, "indices");
  int indices = lua_gettop(L);
  size_t length = ccl_check_length(L, indices, "indices", 3, MOST_INDICES);
  check_vertices(L, index, def);
  def->indices = ccl_check_indices(L, indices, "indices", length, def->vertex_count);
  def->triangle_count = length / 3;
  ccl_check_materials(L, index, def);
}

void ccl_check_heightfield(lua_State *L, int index, cc_body_def *def) {
  (void)lua_getfield(L, index, "columns");
  if (!ccl_is_integer(L, -1, 2, CC_MAX_TRIANGLES)) {
    ccl_refuse(L, -1, "columns", "", "an integer from 2 to the number of heights");
  }
  def->columns = (size_t)lua_tonumber(L, -1);
  def->cell_size = ccl_check_typed_number(L, -1, lua_getfield(L, index, "cellSize"), "cellSize", "");
  (void)lua_getfield(L, index, "heights");
  /* A strip two samples wide has the most samples to a triangle. */
  def->height_count = ccl_check_length(L, -1, "heights", def->columns, CC_MAX_TRIANGLES + 2);
  def->heights = ccl_check_numbers(L, -1, "heights", def->height_count);
}
