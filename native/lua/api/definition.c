#include "lua/api/definition.h"

#include <string.h>

#include "lua/api/body_def.h"
#include "lua/api/mesh.h"
#include "lua/api/traits.h"
#include "lua/api/world.h"
#include "world/store.h"

enum { SELF = 1, ID, TRIANGLES, KEPT, RESULT };

/* The pointers in `def` are stale. A mesh or heightfield is read back from the world, which holds it unchanged. */
typedef struct definition {
  cc_body_def def;
  cc_quat normalised; /* What `def.rotation` became. Normalising that again might change its last bits. */
  double hull_points[];
} definition;

/* The body's own address is the key of its traits. */
static void *key_of(cc_body *body) {
  return (char *)body + 1;
}

static definition *push_kept(lua_State *L, int world, cc_body *body) {
  lua_getiuservalue(L, world, 1);
  lua_pushlightuserdata(L, key_of(body));
  lua_rawget(L, -2);
  lua_remove(L, -2);
  return lua_touserdata(L, -1);
}

void ccl_push_definition(lua_State *L, const cc_body_def *def) {
  size_t bytes = def->shape == CC_SHAPE_HULL ? 3 * def->vertex_count * sizeof(double) : 0;
  definition *kept = lua_newuserdatauv(L, sizeof *kept + bytes, 0);
  kept->def = *def;
  if (bytes > 0) {
    memcpy(kept->hull_points, def->vertices, bytes);
  }
}

void ccl_keep_definition(lua_State *L, int world, cc_body *body) {
  definition *kept = lua_touserdata(L, -1);
  if (kept) {
    kept->normalised = cc_body_rotation(body);
  }
  ccl_keep(L, world, key_of(body));
}

void ccl_keep_rotation(lua_State *L, int world, cc_body *body, cc_quat given) {
  definition *kept = push_kept(L, world, body);
  if (kept) {
    kept->def.rotation = given;
    kept->normalised = cc_body_rotation(body);
  }
  lua_pop(L, 1);
}

bool ccl_find_origin(lua_State *L, int world, cc_body *body, ccl_origin *origin) {
  const definition *kept = push_kept(L, world, body);
  lua_pop(L, 1);
  if (!kept || kept->def.id) {
    return false;
  }
  const cc_shape *shape = &body->shape;
  /* In floats, so that the last bits of a size, which may differ between machines, mostly do not show. */
  const float outline[] = {(float)shape->kind, (float)(shape->high.x - shape->low.x),
                           (float)(shape->high.y - shape->low.y), (float)(shape->high.z - shape->low.z)};
  origin->shape = (uint32_t)cc_hash_id((const char *)outline, sizeof outline);
  origin->place = (uint32_t)cc_hash_id((const char *)&kept->def.position, sizeof kept->def.position);
  return true;
}

static void set_number(lua_State *L, const char *key, double value) {
  lua_pushnumber(L, value);
  lua_setfield(L, RESULT, key);
}

static void set_integer(lua_State *L, const char *key, lua_Integer value) {
  lua_pushinteger(L, value);
  lua_setfield(L, RESULT, key);
}

static void set_text(lua_State *L, const char *key, const char *value) {
  lua_pushstring(L, value);
  lua_setfield(L, RESULT, key);
}

static void set_list(lua_State *L, const char *key, const double *values, size_t count, size_t spacing) {
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    lua_pushnumber(L, values[i * spacing]);
    lua_rawseti(L, -2, (int)i + 1);
  }
  lua_setfield(L, RESULT, key);
}

static void set_geometry(lua_State *L, const definition *kept, cc_triangles *triangles) {
  const cc_body_def *def = &kept->def;
  if (def->shape == CC_SHAPE_BOX) {
    ccl_push_vec3(L, def->size);
    lua_setfield(L, RESULT, "size");
  } else if (def->shape == CC_SHAPE_HULL) {
    set_list(L, "vertices", kept->hull_points, 3 * def->vertex_count, 1);
  } else if (def->shape == CC_SHAPE_MESH) {
    ccl_push_triangles(L, triangles);
    lua_setfield(L, RESULT, "indices");
    lua_setfield(L, RESULT, "vertices");
  } else if (def->shape == CC_SHAPE_HEIGHTFIELD) {
    set_list(L, "heights", triangles->vertices + 1, triangles->vertex_count, 3);
    set_integer(L, "columns", (lua_Integer)def->columns);
    set_number(L, "cellSize", def->cell_size);
  } else {
    set_number(L, "radius", def->radius);
    if (def->shape != CC_SHAPE_SPHERE) {
      set_number(L, "height", def->height);
    }
  }
}

static void set_behaviour(lua_State *L, const cc_body_def *def) {
  set_text(L, "shape", ccl_shape_names[def->shape]);
  set_text(L, "motion", ccl_motion_names[def->motion]);
  set_integer(L, "group", def->group);
  set_integer(L, "mask", def->mask);
  set_number(L, "mass", def->mass);
  set_number(L, "friction", def->friction);
  set_number(L, "rollingFriction", def->rolling_friction);
  set_number(L, "linearDamping", def->linear_damping);
  set_number(L, "angularDamping", def->angular_damping);
  lua_pushboolean(L, def->sensor);
  lua_setfield(L, RESULT, "sensor");
  if (def->one_way) {
    lua_pushboolean(L, true);
    lua_setfield(L, RESULT, "oneWay");
  }
}

static bool same_rotation(cc_quat a, cc_quat b) {
  return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

int ccl_get_definition(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  lua_settop(L, ID);
  cc_triangles *triangles = ccl_new_triangles(L);
  cc_body *body = ccl_check_body(L, handle);
  const definition *kept = push_kept(L, SELF, body);
  if (!kept) {
    return 1;
  }
  cc_vec3 position = cc_body_position(body);
  cc_quat rotation = cc_body_rotation(body);
  if (kept->def.shape == CC_SHAPE_MESH || kept->def.shape == CC_SHAPE_HEIGHTFIELD) {
    cc_error error;
    ccl_check_call(L, cc_body_local_triangles(body, triangles, &error), &error);
  }
  ccl_push_traits(L, SELF, body);
  lua_pushvalue(L, ID);
  lua_setfield(L, RESULT, "id");
  ccl_push_vec3(L, position);
  lua_setfield(L, RESULT, "position");
  ccl_push_quat(L, same_rotation(rotation, kept->normalised) ? kept->def.rotation : rotation);
  lua_setfield(L, RESULT, "rotation");
  set_behaviour(L, &kept->def);
  set_geometry(L, kept, triangles);
  return 1;
}
