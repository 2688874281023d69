/* The sensors that a spawned character is in or has passed. It is private: body/volumes.lua is its only caller. */
#include "character_controller/sensors.h"

#include <string.h>

#include "geometry/hash.h"
#include "lua/api/config.h"
#include "lua/api/filter.h"
#include "lua/api/traits.h"
#include "world/body.h"

enum { WORLD = 1, ID, CONFIG, POSITION, RADIUS, HEIGHT, EYE_HEIGHT, UP, INTO, FROM, STEPS, CARRIER };
enum { FEW = 16, VALUES_EACH = 6 };

/* What is read from a sensor is copied, as pushing it may remove the body of the next. */
typedef struct sensor_copy {
  char id[CC_MAX_ID_LENGTH + 1];
  bool has_volume;
  cc_volume volume;
} sensor_copy;

typedef struct findings {
  cc_immersion *immersions;
  sensor_copy *sensors;
  size_t capacity, count;
} findings;

/* Of the sensors, their volumes and the depths in them. */
static double digest_of(const cc_immersion *immersions, size_t count) {
  uint64_t hash = 1;
  for (size_t i = 0; i < count; i++) {
    const cc_volume *volume = cc_body_volume(immersions[i].sensor);
    hash = cc_hash_mix(cc_hash_mix(hash ^ immersions[i].sensor->key, immersions[i].depth), volume != NULL);
    if (volume) {
      hash = cc_hash_mix(cc_hash_mix(hash, volume->speed_multiplier), volume->acceleration_multiplier);
      hash = cc_hash_mix_vector(hash, cc_vec(volume->gravity_multiplier, volume->swim, volume->climb));
    }
  }
  return (double)(int64_t)(hash >> 11);
}

static void find(lua_State *L, const ccl_world *handle, findings *found) {
  cc_capsule capsule = {.feet = ccl_check_vec3(L, POSITION, "state.position")};
  capsule.radius = ccl_check_number(L, RADIUS, "state.radius");
  capsule.height = ccl_check_number(L, HEIGHT, "state.height");
  capsule.up = lua_isnil(L, UP) ? capsule.up : ccl_check_vec3(L, UP, "up");
  double eye_height = ccl_check_number(L, EYE_HEIGHT, "eyeHeight");
  bool traces = !lua_isnil(L, FROM);
  cc_way way = {.only_passed = lua_isnil(L, INTO)};
  if (traces) {
    way.from = ccl_check_vec3(L, FROM, "from");
    way.steps = ccl_check_number(L, STEPS, "steps");
  }
  size_t length = 0;
  const char *carrier = lua_type(L, CARRIER) == LUA_TSTRING ? lua_tolstring(L, CARRIER, &length) : NULL;
  ccl_filter filter;
  ccl_check_object_filter(L, CONFIG, ccl_check_config_object(L, CONFIG), ID, &filter);
  const cc_world *world = ccl_bind_filter(L, handle, &filter);
  way.carrier = carrier ? cc_world_find(world, carrier, length) : NULL;
  cc_error error;
  ccl_check_call(L,
                 cc_world_trace_sensors(world, &capsule, eye_height, traces ? &way : NULL, &filter.bound,
                                        found->immersions, found->capacity, &found->count, &error),
                 &error);
}

static void copy_sensors(findings *found) {
  for (size_t i = 0; i < found->count; i++) {
    const char *id = cc_body_id(found->immersions[i].sensor);
    const cc_volume *volume = cc_body_volume(found->immersions[i].sensor);
    sensor_copy *copy = &found->sensors[i];
    memcpy(copy->id, id, strlen(id) + 1);
    copy->has_volume = volume != NULL;
    if (volume) {
      copy->volume = *volume;
    }
  }
}

static void store(lua_State *L, int offset, const cc_immersion *immersion, const sensor_copy *sensor) {
  if (sensor->has_volume) {
    ccl_push_shared_volume(L, &sensor->volume);
  } else {
    lua_pushnil(L);
  }
  lua_rawseti(L, INTO, offset + 3);
  lua_pushstring(L, sensor->id);
  lua_rawseti(L, INTO, offset + 1);
  lua_pushinteger(L, immersion->depth);
  lua_rawseti(L, INTO, offset + 2);
  lua_pushnumber(L, immersion->top);
  lua_rawseti(L, INTO, offset + 4);
  lua_pushnumber(L, immersion->bottom);
  lua_rawseti(L, INTO, offset + 5);
  lua_pushnumber(L, immersion->met);
  lua_rawseti(L, INTO, offset + 6);
}

static int find_sensors(lua_State *L) {
  lua_settop(L, CARRIER);
  const ccl_world *handle = ccl_check_self(L);
  if (!lua_isnil(L, INTO)) {
    ccl_check_table(L, INTO, "into");
  }
  cc_immersion immersions[FEW];
  sensor_copy sensors[FEW];
  findings found = {immersions, sensors, FEW, 0};
  find(L, handle, &found);
  while (found.count > found.capacity) {
    lua_settop(L, CARRIER);
    found.capacity = found.count;
    found.immersions = lua_newuserdata(L, found.capacity * sizeof(cc_immersion));
    found.sensors = lua_newuserdata(L, found.capacity * sizeof(sensor_copy));
    find(L, handle, &found);
  }
  double digest = digest_of(found.immersions, found.count);
  if (!lua_isnil(L, INTO)) {
    copy_sensors(&found);
    for (size_t i = 0; i < found.count; i++) {
      store(L, (int)i * VALUES_EACH, &found.immersions[i], &found.sensors[i]);
    }
  }
  lua_pushnumber(L, digest);
  lua_pushinteger(L, (lua_Integer)found.count);
  return 2;
}

const luaL_Reg ccl_sensor_functions[] = {{"findSensors", find_sensors}, {NULL, NULL}};
