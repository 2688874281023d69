#include "lua/api/mesh.h"

#include "lua/lists.h"

#define LEVELS_MODULE "characterController.levels"

/* The longest lists that a body within the triangle limit can need. */
#define MOST_INDICES ((size_t)3 * CC_MAX_TRIANGLES)
#define MOST_COORDINATES (3 * MOST_INDICES)

/* How a model's coordinates become the body's. */
typedef struct model_frame {
  double scale;
  bool z_up;
} model_frame;

static model_frame check_frame(lua_State *L, int body) {
  static const char *const AXES[] = {"y", "z", NULL};
  model_frame frame = {1, false};
  if (ccl_push_optional(L, body, "scale")) {
    frame.scale = ccl_check_number(L, -1, "scale");
    if (frame.scale <= 0) {
      ccl_refuse(L, -1, "scale", "", "a number above 0");
    }
  }
  frame.z_up = ccl_push_optional(L, body, "up") && ccl_check_choice(L, -1, "up", AXES) == 1;
  return frame;
}

static void check_vertices(lua_State *L, int list, model_frame frame, cc_body_def *def) {
  size_t length = ccl_check_length(L, list, "vertices", 3, MOST_COORDINATES);
  double *vertices = ccl_check_numbers(L, list, "vertices", length);
  for (size_t i = 0; i < length; i += 3) {
    double y = vertices[i + 1];
    double z = vertices[i + 2];
    vertices[i] *= frame.scale;
    vertices[i + 1] = frame.scale * (frame.z_up ? z : y);
    vertices[i + 2] = frame.scale * (frame.z_up ? -y : z);
  }
  def->vertices = vertices;
  def->vertex_count = length / 3;
}

void ccl_check_hull(lua_State *L, int index, cc_body_def *def) {
  model_frame frame = check_frame(L, index);
  (void)lua_getfield(L, index, "vertices");
  check_vertices(L, -1, frame, def);
}

static const char *error_text(lua_State *L) {
  return lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "an error with no message";
}

/* Hosts without `require` can put the module in package.loaded. */
static void push_level_loader(lua_State *L) {
  (void)lua_getfield(L, LUA_REGISTRYINDEX, "_LOADED");
  if (!lua_istable(L, -1) || lua_getfield(L, -1, LEVELS_MODULE) != LUA_TTABLE) {
    lua_getglobal(L, "require");
    lua_pushliteral(L, LEVELS_MODULE);
    if (lua_pcall(L, 1, 1, 0) != 0) {
      ccl_raise(L,
                "file: level files need the optional module " LEVELS_MODULE
                " (built with Assimp); without it, pass vertices and indices. Loading it gave: %s",
                error_text(L));
    }
  }
  ccl_check_table(L, -1, LEVELS_MODULE);
  (void)lua_getfield(L, -1, "load");
}

/* Pushes the vertices and indices of the file whose path is on top of the stack. */
static void load_file(lua_State *L, model_frame frame) {
  const char *path = ccl_check_text(L, -1, "file");
  push_level_loader(L);
  lua_pushstring(L, path);
  lua_createtable(L, 0, 2);
  lua_pushnumber(L, frame.scale);
  lua_setfield(L, -2, "scale");
  lua_pushstring(L, frame.z_up ? "z" : "y");
  lua_setfield(L, -2, "up");
  if (lua_pcall(L, 2, 2, 0) != 0) {
    ccl_raise(L, "file: %s", error_text(L));
  }
}

void ccl_check_mesh(lua_State *L, int index, cc_body_def *def) {
  model_frame frame = check_frame(L, index);
  bool has_vertices = lua_getfield(L, index, "vertices") != LUA_TNIL;
  bool has_indices = lua_getfield(L, index, "indices") != LUA_TNIL;
  if (ccl_push_optional(L, index, "file")) {
    if (has_vertices || has_indices) {
      ccl_raise(L, "file: expected either a file or vertices and indices, got both");
    }
    load_file(L, frame);
    frame = (model_frame){1, false};
  } else if (!has_vertices) {
    ccl_refuse(L, -2, "vertices", "", "a list (or a file)");
  }
  int indices = lua_gettop(L);
  size_t length = ccl_check_length(L, indices, "indices", 3, MOST_INDICES);
  check_vertices(L, indices - 1, frame, def);
  def->indices = ccl_check_indices(L, indices, "indices", length, def->vertex_count);
  def->triangle_count = length / 3;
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

static void release(cc_triangles *triangles) {
  cc_triangles_free(triangles);
  *triangles = (cc_triangles){NULL, 0, NULL, 0};
}

static int collect_triangles(lua_State *L) {
  release(lua_touserdata(L, 1));
  return 0;
}

cc_triangles *ccl_new_triangles(lua_State *L) {
  cc_triangles *triangles = lua_newuserdatauv(L, sizeof *triangles, 0);
  *triangles = (cc_triangles){NULL, 0, NULL, 0};
  lua_createtable(L, 0, 1);
  lua_pushcfunction(L, collect_triangles);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  return triangles;
}

void ccl_push_triangles(lua_State *L, cc_triangles *triangles) {
  int coordinates = (int)(3 * triangles->vertex_count);
  lua_createtable(L, coordinates, 0);
  for (int i = 0; i < coordinates; i++) {
    lua_pushnumber(L, triangles->vertices[i]);
    lua_rawseti(L, -2, i + 1);
  }
  int indices = (int)(3 * triangles->triangle_count);
  lua_createtable(L, indices, 0);
  for (int i = 0; i < indices; i++) {
    lua_pushinteger(L, (lua_Integer)triangles->indices[i] + 1);
    lua_rawseti(L, -2, i + 1);
  }
  release(triangles);
}
