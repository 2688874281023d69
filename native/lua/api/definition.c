#include "lua/api/definition.h"

#include "lua/api/shape.h"
#include "lua/api/traits.h"
#include "lua/api/user.h"
#include "lua/lists.h"
#include "world/definition.h"
#include "world/shape.h"

/* Each of these sets a key of the table on top of the stack. */

static void set_number(lua_State *L, const char *key, double value) {
  lua_pushnumber(L, value);
  lua_setfield(L, -2, key);
}

static void set_vector(lua_State *L, const char *key, cc_vec3 value) {
  ccl_push_vec3(L, value);
  lua_setfield(L, -2, key);
}

static void set_numbers(lua_State *L, const char *key, const double *values, size_t count) {
  ccl_push_numbers(L, values, count);
  lua_setfield(L, -2, key);
}

static void set_vertices(lua_State *L, const cc_body_def *def) {
  lua_createtable(L, 3 * (int)def->vertex_count, 0);
  for (int i = 0; i < (int)def->vertex_count; i++) {
    ccl_push_components(L, cc_def_vertex(def, (size_t)i));
    for (int left = 3; left > 0; left--) {
      lua_rawseti(L, -1 - left, 3 * i + left);
    }
  }
  lua_setfield(L, -2, "vertices");
}

static void set_indices(lua_State *L, const cc_body_def *def) {
  lua_createtable(L, 3 * (int)def->triangle_count, 0);
  for (int i = 0; i < 3 * (int)def->triangle_count; i++) {
    lua_pushinteger(L, (lua_Integer)cc_def_index(def, (size_t)i) + 1);
    lua_rawseti(L, -2, i + 1);
  }
  lua_setfield(L, -2, "indices");
}

static void set_materials(lua_State *L, const cc_body_def *def) {
  lua_createtable(L, (int)def->triangle_count, 0);
  for (size_t i = 0; i < def->triangle_count; i++) {
    const char *material = cc_def_material(def, i);
    if (material) {
      lua_pushstring(L, material);
    } else {
      lua_pushboolean(L, false);
    }
    lua_rawseti(L, -2, (int)i + 1);
  }
  lua_setfield(L, -2, "materials");
}

static void set_surfaces(lua_State *L, const cc_body_def *def) {
  lua_createtable(L, 0, (int)def->surface_count);
  for (size_t i = 0; i < def->surface_count; i++) {
    ccl_push_surface(L, &def->surfaces[i].surface);
    lua_setfield(L, -2, def->surfaces[i].material);
  }
  lua_setfield(L, -2, "surfaces");
}

static void set_own_geometry(lua_State *L, const cc_body_def *def) {
  if (def->shape == CC_SHAPE_BOX) {
    set_vector(L, "size", def->size);
  } else if (def->shape == CC_SHAPE_HULL || def->shape == CC_SHAPE_MESH) {
    set_vertices(L, def);
  } else if (def->shape == CC_SHAPE_HEIGHTFIELD) {
    set_numbers(L, "heights", def->heights, def->height_count);
    lua_pushinteger(L, (lua_Integer)def->columns);
    lua_setfield(L, -2, "columns");
    set_number(L, "cellSize", def->cell_size);
  } else {
    set_number(L, "radius", def->radius);
    if (def->shape != CC_SHAPE_SPHERE) {
      set_number(L, "height", def->height);
    }
  }
  if (def->shape == CC_SHAPE_MESH) {
    set_indices(L, def);
    if (def->materials) {
      set_materials(L, def);
    }
  }
}

void ccl_set_geometry(lua_State *L, const cc_body_def *def) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  if (def->shared) {
    ccl_push_shape(L, def->shared);
  } else {
    set_own_geometry(L, def);
    lua_pushstring(L, cc_shape_names[def->shape]);
  }
  lua_setfield(L, -2, "shape");
  if (cc_is_scaled(def->scale)) {
    set_vector(L, "scale", def->scale);
  }
  if (def->surface_count > 0) {
    set_surfaces(L, def);
  }
}

static void clear(lua_State *L, const char *key) {
  lua_pushnil(L);
  lua_setfield(L, -2, key);
}

void ccl_push_definition(lua_State *L, const cc_body_def *def) {
  lua_newtable(L);
  ccl_set_geometry(L, def);
  lua_pushstring(L, def->id);
  lua_setfield(L, -2, "id");
  set_vector(L, "position", def->position);
  ccl_push_quat(L, def->rotation);
  lua_setfield(L, -2, "rotation");
  ccl_set_fields(L, cc_behaviour_keys, def);
  /* Few bodies need these two. */
  if (!def->one_way) {
    clear(L, "oneWay");
  }
  if (def->enabled) {
    clear(L, "enabled");
  }
  ccl_push_surface(L, def->surface);
  lua_setfield(L, -2, "surface");
  ccl_push_volume(L, def->volume);
  lua_setfield(L, -2, "volume");
  ccl_push_value(L, def->user);
  lua_setfield(L, -2, "user");
}
