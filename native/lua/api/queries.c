/* The methods of a world that cast rays and shapes. */
#include "character_controller/queries.h"

#include "lua/api/body_def.h"
#include "lua/api/filter.h"
#include "lua/api/hit.h"
#include "lua/api/shape.h"
#include "world/keys.h"
#include "world/query.h"

/* A list of up to this many hits needs no memory of its own, and so only one run of its query. */
enum { FEW_HITS = 16 };

/* The first three arguments of both capsule queries. Its `up` is the filter's. */
static cc_capsule check_capsule(lua_State *L) {
  cc_capsule capsule = {.up = {0, 0, 0}};
  capsule.feet = ccl_check_vec3(L, 2, "pos");
  capsule.radius = ccl_check_number(L, 3, "radius");
  capsule.height = ccl_check_number(L, 4, "height");
  return capsule;
}

/* A query's arguments. */
typedef struct question {
  const ccl_world *handle;
  cc_body_def shape;
  cc_vec3 position, direction;
  cc_quat rotation;
  double distance;
  ccl_filter filter;
} question;

typedef bool list_query(const cc_world *world, const question *asked, cc_hit *hits, size_t capacity, size_t *count,
                        cc_error *error);

/* Making room may run a script that changes the world, so the query runs afresh after it. */
static int return_hit_list(lua_State *L, question *asked, list_query *query) {
  cc_hit few_hits[FEW_HITS];
  ccl_hit few_copies[FEW_HITS];
  cc_hit *hits = few_hits;
  ccl_hit *copies = few_copies;
  int top = lua_gettop(L);
  for (size_t capacity = FEW_HITS;;) {
    const cc_world *world = ccl_bind_filter(L, asked->handle, &asked->filter);
    size_t count = 0;
    cc_error error;
    ccl_check_call(L, query(world, asked, hits, capacity, &count, &error), &error);
    if (count <= capacity) {
      ccl_copy_hits(copies, hits, count);
      ccl_push_hit_list(L, copies, count);
      return 1;
    }
    capacity = count;
    lua_settop(L, top);
    hits = lua_newuserdatauv(L, capacity * sizeof *hits, 0);
    copies = lua_newuserdatauv(L, capacity * sizeof *copies, 0);
  }
}

/* The last three arguments of a ray or a sweep, which must all be on the stack. It leaves values above them. */
static void check_course(lua_State *L, int first, question *asked) {
  asked->direction = ccl_read_vec3(L, first, lua_type(L, first), "direction");
  asked->distance = ccl_check_number(L, first + 1, "distance");
  ccl_check_query_filter(L, first + 2, &asked->filter);
}

static void check_ray(lua_State *L, question *asked) {
  asked->handle = ccl_check_self(L);
  lua_settop(L, 5);
  asked->position = ccl_read_vec3(L, 2, lua_type(L, 2), "origin");
  check_course(L, 3, asked);
}

static int world_raycast(lua_State *L) {
  question asked;
  check_ray(L, &asked);
  const cc_world *world = ccl_bind_filter(L, asked.handle, &asked.filter);
  cc_hit hit;
  cc_error error;
  ccl_check_call(
      L, cc_world_raycast(world, asked.position, asked.direction, asked.distance, &asked.filter.bound, &hit, &error),
      &error);
  return ccl_return_hit(L, &hit, false);
}

static bool list_ray_hits(const cc_world *world, const question *asked, cc_hit *hits, size_t capacity, size_t *count,
                          cc_error *error) {
  return cc_world_raycast_all(world, asked->position, asked->direction, asked->distance, &asked->filter.bound, hits,
                              capacity, count, error);
}

static int world_raycast_all(lua_State *L) {
  question asked;
  check_ray(L, &asked);
  return return_hit_list(L, &asked, list_ray_hits);
}

/* A Shape, or a body's definition, whose `shape` may be one. Leaves values on the stack. */
static cc_body_def check_shape(lua_State *L, int index) {
  cc_body_def def = cc_body_defaults(CC_SHAPE_BOX);
  if (ccl_to_shape(L, index)) {
    def.shared = ccl_hold_shape(L, index);
    return def;
  }
  if (!lua_istable(L, index)) {
    ccl_refuse(L, index, "shape", "", "a definition or a Shape");
  }
  (void)lua_getfield(L, index, "shape");
  int kind = lua_gettop(L);
  if (!ccl_to_shape(L, kind)) { /* Before a mesh's keys are asked for, or its file is read. */
    cc_error error;
    ccl_check_call(L, cc_check_query_kind((cc_shape_kind)ccl_check_choice(L, kind, "shape", cc_shape_names), &error),
                   &error);
  }
  def = ccl_check_body_def(L, index);
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  def.shared = ccl_to_shape(L, kind) ? ccl_hold_shape(L, kind) : NULL;
  return def;
}

/* The first three arguments of an overlap or a sweep. It leaves values on the stack, above all `argument_count`. */
static void check_placed_shape(lua_State *L, int argument_count, question *asked) {
  asked->handle = ccl_check_self(L);
  lua_settop(L, argument_count);
  asked->shape = check_shape(L, 2);
  asked->position = ccl_check_vec3(L, 3, "position");
  asked->rotation = lua_isnil(L, 4) ? asked->shape.rotation : ccl_check_quat(L, 4, "rotation");
}

static bool list_overlaps(const cc_world *world, const question *asked, cc_hit *hits, size_t capacity, size_t *count,
                          cc_error *error) {
  return cc_world_overlap(world, &asked->shape, asked->position, asked->rotation, &asked->filter.bound, hits, capacity,
                          count, error);
}

static int world_overlap(lua_State *L) {
  question asked;
  check_placed_shape(L, 5, &asked);
  ccl_check_query_filter(L, 5, &asked.filter);
  return return_hit_list(L, &asked, list_overlaps);
}

static int world_sweep(lua_State *L) {
  question asked;
  check_placed_shape(L, 7, &asked);
  check_course(L, 5, &asked);
  const cc_world *world = ccl_bind_filter(L, asked.handle, &asked.filter);
  cc_hit hit;
  cc_error error;
  ccl_check_call(L,
                 cc_world_sweep(world, &asked.shape, asked.position, asked.rotation, asked.direction, asked.distance,
                                &asked.filter.bound, &hit, &error),
                 &error);
  return ccl_return_hit(L, &hit, false);
}

static int world_sweep_capsule(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_capsule capsule = check_capsule(L);
  cc_vec3 direction = ccl_check_vec3(L, 5, "direction");
  double distance = ccl_check_number(L, 6, "distance");
  ccl_filter filter;
  ccl_check_query_filter(L, 7, &filter);
  capsule.up = filter.bound.up;
  const cc_world *world = ccl_bind_filter(L, handle, &filter);
  cc_hit hit;
  cc_error error;
  ccl_check_call(L, cc_world_sweep_capsule(world, &capsule, direction, distance, &filter.bound, &hit, &error), &error);
  return ccl_return_hit(L, &hit, false);
}

static int world_overlap_capsule(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  cc_capsule capsule = check_capsule(L);
  ccl_filter filter;
  ccl_check_query_filter(L, 5, &filter);
  capsule.up = filter.bound.up;
  const cc_world *world = ccl_bind_filter(L, handle, &filter);
  cc_hit hit;
  cc_error error;
  ccl_check_call(L, cc_world_overlap_capsule(world, &capsule, &filter.bound, &hit, &error), &error);
  return ccl_return_hit(L, &hit, false);
}

const luaL_Reg ccl_query_functions[] = {
    {"raycast", world_raycast},
    {"raycastAll", world_raycast_all},
    {"overlap", world_overlap},
    {"sweep", world_sweep},
    {"sweepCapsule", world_sweep_capsule},
    {"overlapCapsule", world_overlap_capsule},
    {NULL, NULL},
};
