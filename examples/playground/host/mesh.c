// Triangle meshes, from the lists that world:getTriangles gives. One call draws any number of instances.
#include "gl.h"
#include "host.h"

#include <cglm/vec3.h>

#define MESH "host.Mesh"
#define CREASE_COSINE 0.85f // Faces that meet at more than 32 degrees keep a sharp edge.
enum { MAX_NUMBERS = 1 << 26 };
enum { INSTANCE_NUMBERS = 13 }; // Its place, rotation, scale, and the shift of its grid.

typedef struct {
  GLuint array, buffer, instances;
  int corner_count;
} Mesh;

typedef struct {
  vec3 position, normal, tint;
} Corner;

// Lua frees it, so an error on the way leaks nothing.
static void *scratch(lua_State *L, int count, size_t size) {
  return lua_newuserdatauv(L, count * size, 0);
}

static int count_triples(lua_State *L, int list) {
  luaL_checktype(L, list, LUA_TTABLE);
  lua_Unsigned length = lua_rawlen(L, list);
  luaL_argcheck(L, length % 3 == 0, list, "expected a length that is a multiple of 3");
  luaL_argcheck(L, length <= MAX_NUMBERS, list, "too long");
  return (int)(length / 3);
}

// Returns the corner's vertex, counted from 0.
static int read_corner(lua_State *L, int number, int vertex_count, Corner *corner) {
  lua_rawgeti(L, 2, number);
  lua_Integer vertex = lua_tointeger(L, -1);
  if (vertex < 1 || vertex > vertex_count)
    luaL_error(L, "indices[%d]: expected a whole number from 1 to %d", number, vertex_count);
  for (int axis = 0; axis < 3; axis++) {
    if (lua_rawgeti(L, 1, 3 * vertex - 2 + axis) != LUA_TNUMBER)
      luaL_error(L, "vertices[%d]: expected a number", (int)(3 * vertex - 2 + axis));
    corner->position[axis] = (float)lua_tonumber(L, -1);
  }
  lua_pop(L, 4);
  return (int)vertex - 1;
}

// The optional fourth argument has a colour for each triangle.
static void read_tint(lua_State *L, int triangle, Corner *face) {
  vec3 tint = {1, 1, 1};
  if (lua_istable(L, 4)) {
    if (lua_rawgeti(L, 4, triangle + 1) != LUA_TTABLE)
      luaL_error(L, "tints[%d]: expected a colour", triangle + 1);
    for (int part = 0; part < 3; part++) {
      lua_rawgeti(L, -1, part + 1);
      tint[part] = (float)lua_tonumber(L, -1);
      lua_pop(L, 1);
    }
    lua_pop(L, 1);
  }
  for (int i = 0; i < 3; i++)
    glm_vec3_copy(tint, face[i].tint);
}

static void set_face_normal(Corner *face) {
  vec3 first, second;
  glm_vec3_sub(face[1].position, face[0].position, first);
  glm_vec3_sub(face[2].position, face[0].position, second);
  glm_vec3_crossn(first, second, face[0].normal);
  glm_vec3_copy(face[0].normal, face[1].normal);
  glm_vec3_copy(face[0].normal, face[2].normal);
}

// Averages each corner's normal with those at its vertex that are not across a crease.
static void smooth_normals(lua_State *L, Corner *corners, const int *vertex_of, int count, int vertex_count) {
  int *first = scratch(L, vertex_count, sizeof(int)), *next = scratch(L, count, sizeof(int));
  vec3 *flat = scratch(L, count, sizeof(vec3));
  for (int vertex = 0; vertex < vertex_count; vertex++)
    first[vertex] = -1;
  for (int i = 0; i < count; i++) {
    next[i] = first[vertex_of[i]];
    first[vertex_of[i]] = i;
    glm_vec3_copy(corners[i].normal, flat[i]);
  }
  for (int i = 0; i < count; i++) {
    vec3 sum = {0, 0, 0};
    for (int other = first[vertex_of[i]]; other >= 0; other = next[other])
      if (glm_vec3_dot(flat[i], flat[other]) > CREASE_COSINE)
        glm_vec3_add(sum, flat[other], sum);
    glm_vec3_normalize_to(sum, corners[i].normal);
  }
}

static int draw_mesh(lua_State *L) {
  const Mesh *mesh = luaL_checkudata(L, 1, MESH);
  luaL_checktype(L, 2, LUA_TTABLE);
  lua_Integer count = luaL_checkinteger(L, 3);
  luaL_argcheck(L, count >= 0 && count <= MAX_NUMBERS / INSTANCE_NUMBERS, 3, "out of range");
  bool fronts_only = lua_toboolean(L, 4);
  int length = (int)count * INSTANCE_NUMBERS;
  float *numbers = scratch(L, length, sizeof(float));
  for (int i = 0; i < length; i++) {
    if (lua_rawgeti(L, 2, i + 1) != LUA_TNUMBER)
      luaL_error(L, "instances[%d]: expected a number", i + 1);
    numbers[i] = (float)lua_tonumber(L, -1);
    lua_pop(L, 1);
  }
  if (fronts_only)
    glEnable(GL_CULL_FACE);
  gl.BindVertexArray(mesh->array);
  gl.BindBuffer(GL_ARRAY_BUFFER, mesh->instances);
  gl.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(length * sizeof(float)), numbers, GL_STREAM_DRAW);
  gl.DrawArraysInstanced(GL_TRIANGLES, 0, mesh->corner_count, (GLsizei)count);
  glDisable(GL_CULL_FACE);
  return 0;
}

static int free_mesh(lua_State *L) {
  Mesh *mesh = luaL_checkudata(L, 1, MESH);
  gl.DeleteVertexArrays(1, &mesh->array);
  gl.DeleteBuffers(1, &mesh->buffer);
  gl.DeleteBuffers(1, &mesh->instances);
  *mesh = (Mesh){0};
  return 0;
}

static int new_mesh(lua_State *L) {
  static const luaL_Reg methods[] = {{"draw", draw_mesh}, {"__gc", free_mesh}, {NULL, NULL}};
  int vertex_count = count_triples(L, 1), count = 3 * count_triples(L, 2);
  bool smooth = lua_toboolean(L, 3);
  lua_settop(L, 4);
  Corner *corners = scratch(L, count, sizeof(Corner));
  int *vertex_of = scratch(L, count, sizeof(int));
  for (int i = 0; i < count; i++)
    vertex_of[i] = read_corner(L, i + 1, vertex_count, &corners[i]);
  for (int i = 0; i < count; i += 3) {
    set_face_normal(&corners[i]);
    read_tint(L, i / 3, &corners[i]);
  }
  if (smooth)
    smooth_normals(L, corners, vertex_of, count, vertex_count);

  Mesh *mesh = host_new_object(L, sizeof *mesh, MESH, methods);
  host_new_vertex_array(&mesh->array, &mesh->buffer, (const int[]){3, 3, 3}, 3);
  gl.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(Corner)), corners, GL_STATIC_DRAW);
  host_new_buffer(&mesh->instances, 3, (const int[]){3, 4, 3, 3}, 4, 1);
  mesh->corner_count = count;
  return 1;
}

const luaL_Reg host_mesh_functions[] = {{"newMesh", new_mesh}, {NULL, NULL}};
