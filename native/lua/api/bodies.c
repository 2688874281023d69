/* The methods of a world that add, list, read and move bodies. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lua/api/body_def.h"
#include "lua/api/definition.h"
#include "lua/api/held.h"
#include "lua/api/world.h"
#include "lua/lists.h"
#include "world/body.h"
#include "world/definition.h"

enum { SELF = 1, ID };

typedef bool pose_setter(cc_world *world, cc_body *body, cc_vec3 position, cc_quat rotation, cc_error *error);

static int push_id(lua_State *L) {
  lua_pushstring(L, lua_touserdata(L, 1));
  return 1;
}

/* Returning the id needs memory, so that is protected, and a failure takes the body out again. */
static int world_add(lua_State *L) {
  enum { BODY = 2, PUSH_ID, ID_TEXT };
  const ccl_world *handle = ccl_check_self(L);
  char id[CC_MAX_ID_LENGTH + 1];
  lua_settop(L, BODY);
  lua_pushcfunction(L, push_id);
  lua_pushlightuserdata(L, id);
  cc_body_def def = ccl_check_body_def(L, BODY);
  if (!ccl_may_change(L, handle)) {
    lua_pushstring(L, def.id ? def.id : "#0");
    return 1;
  }
  cc_error error;
  const cc_body *body = cc_world_add(ccl_open_world(L, handle), &def, &error);
  ccl_check_call(L, body != NULL, &error);
  (void)snprintf(id, sizeof id, "%s", cc_body_id(body));
  lua_settop(L, ID_TEXT);
  if (lua_pcall(L, 1, 1, 0) != 0) {
    if (handle->world) {
      cc_world_remove(handle->world, cc_world_find(handle->world, id, strlen(id)));
    }
    return lua_error(L);
  }
  return 1;
}

static int world_remove(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  if (!ccl_may_change(L, handle)) {
    return 0;
  }
  cc_body *body = ccl_check_body(L, handle);
  if (body->members) {
    ccl_raise(L, "id: \"%s\" is a crowd: remove it with crowd:close", cc_body_id(body));
  }
  if (cc_body_is_character(body)) {
    ccl_raise(L, "id: \"%s\" is a character: remove it with sim:despawn", cc_body_id(body));
  }
  cc_world_remove(handle->world, body);
  return 0;
}

static int world_has(lua_State *L) {
  lua_pushboolean(L, ccl_find_body(L, ccl_check_self(L)) != NULL);
  return 1;
}

/* The bytes for a pointer to each id, followed by the ids. */
static size_t id_list_size(const cc_world *world) {
  size_t size = 0;
  for (size_t i = 0; i < cc_world_body_count(world); i++) {
    size += sizeof(char *) + strlen(cc_body_id(cc_world_body_at(world, i))) + 1;
  }
  return size;
}

/* Copies the ids into a userdata. Making it may run a finalizer that adds bodies, hence the loop. */
static char **copy_ids(lua_State *L, const ccl_world *handle, size_t *count) {
  char **ids = NULL;
  size_t size = 0;
  do {
    lua_settop(L, SELF);
    size = id_list_size(ccl_open_world(L, handle));
    ids = (char **)lua_newuserdatauv(L, size, 0);
  } while (id_list_size(ccl_open_world(L, handle)) > size);

  *count = cc_world_body_count(handle->world);
  char *text = (char *)(ids + *count);
  for (size_t i = 0; i < *count; i++) {
    const char *id = cc_body_id(cc_world_body_at(handle->world, i));
    size_t bytes = strlen(id) + 1;
    ids[i] = memcpy(text, id, bytes);
    text += bytes;
  }
  return ids;
}

static int compare_ids(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

static int world_get_ids(lua_State *L) {
  size_t count = 0;
  char **ids = copy_ids(L, ccl_check_self(L), &count);
  qsort((void *)ids, count, sizeof *ids, compare_ids);
  lua_createtable(L, (int)count, 0);
  for (int i = 0; i < (int)count; i++) {
    lua_pushstring(L, ids[i]);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

static int world_get_transform(lua_State *L) {
  const cc_body *body = ccl_check_body(L, ccl_check_self(L));
  cc_quat rotation = cc_body_rotation(body);
  ccl_push_vec3(L, cc_body_position(body));
  ccl_push_quat(L, rotation);
  return 2;
}

static int set_pose(lua_State *L, pose_setter *set) {
  const ccl_world *handle = ccl_check_self(L);
  if (!ccl_may_change(L, handle)) {
    return 0;
  }
  cc_vec3 position = ccl_check_vec3(L, 3, "position");
  cc_quat rotation =
      lua_isnoneornil(L, 4) ? cc_body_rotation(ccl_check_body(L, handle)) : ccl_check_quat(L, 4, "rotation");
  cc_body *body = ccl_check_body(L, handle);
  cc_error error;
  ccl_check_call(L, set(handle->world, body, position, rotation, &error), &error);
  return 0;
}

static int world_set_transform(lua_State *L) {
  return set_pose(L, cc_world_set_transform);
}

static int world_move_to(lua_State *L) {
  return set_pose(L, cc_world_move_to);
}

static int world_get_velocity(lua_State *L) {
  cc_vec3 linear;
  cc_vec3 angular;
  cc_body_velocity(ccl_check_body(L, ccl_check_self(L)), &linear, &angular);
  ccl_push_vec3(L, linear);
  ccl_push_vec3(L, angular);
  return 2;
}

static int world_set_velocity(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  if (!ccl_may_change(L, handle)) {
    return 0;
  }
  cc_vec3 linear = ccl_check_vec3(L, 3, "linear");
  cc_vec3 angular = lua_isnoneornil(L, 4) ? (cc_vec3){0, 0, 0} : ccl_check_vec3(L, 4, "angular");
  cc_body *body = ccl_check_body(L, handle);
  cc_error error;
  ccl_check_call(L, cc_world_set_velocity(handle->world, body, linear, angular, &error), &error);
  return 0;
}

static int world_get_revision(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  uint64_t revision =
      lua_isnoneornil(L, ID) ? cc_world_census(handle->world).revision : cc_body_stamp(ccl_check_body(L, handle));
  lua_pushinteger(L, (lua_Integer)revision);
  return 1;
}

static void release_definition(void *def) {
  cc_def_free(def);
}

static int world_get_definition(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  lua_settop(L, ID);
  ccl_held *held = ccl_new_held(L, release_definition);
  cc_body_def def = cc_body_definition(ccl_check_body(L, handle));
  if (def.character) {
    lua_pushnil(L);
    return 1;
  }
  cc_error error;
  held->pointer = cc_def_copy(&def, &error);
  ccl_check_call(L, held->pointer != NULL, &error);
  ccl_push_definition(L, held->pointer);
  ccl_let_go(held);
  return 1;
}

static void release_triangles(void *triangles) {
  cc_triangles_free(triangles);
  free(triangles);
}

static int world_get_triangles(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  lua_settop(L, ID);
  ccl_held *held = ccl_new_held(L, release_triangles);
  cc_triangles *triangles = held->pointer = calloc(1, sizeof *triangles);
  if (!triangles) {
    ccl_raise(L, "out of memory for a body's triangles");
  }
  cc_error error;
  ccl_check_call(L, cc_body_triangles(ccl_check_body(L, handle), triangles, &error), &error);
  ccl_push_numbers(L, triangles->vertices, 3 * triangles->vertex_count);
  ccl_push_indices(L, triangles->indices, 3 * triangles->triangle_count);
  ccl_let_go(held);
  return 2;
}

const luaL_Reg ccl_body_functions[] = {
    {"add", world_add},
    {"remove", world_remove},
    {"has", world_has},
    {"getIds", world_get_ids},
    {"getTransform", world_get_transform},
    {"setTransform", world_set_transform},
    {"moveTo", world_move_to},
    {"getVelocity", world_get_velocity},
    {"setVelocity", world_set_velocity},
    {"getRevision", world_get_revision},
    {"getDefinition", world_get_definition},
    {"getTriangles", world_get_triangles},
    {NULL, NULL},
};
