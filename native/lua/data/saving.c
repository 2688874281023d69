/* The world's part of a snapshot. */
#include "character_controller/saving.h"

#include "lua/api/held.h"
#include "lua/api/world.h"
#include "lua/data/blob.h"
#include "world/restore.h"
#include "world/snapshot.h"

#include <stdlib.h>
#include <string.h>

static const char PLAN_TYPE[] = "characterController.RestorePlan";

enum { LINEAGE_BYTES = 2 * sizeof(uint64_t) };

/* Pushing may run a finalizer that removes the body, so its id is copied first. */
static void push_id(lua_State *L, const cc_body *body) {
  char id[CC_MAX_ID_LENGTH + 1];
  memcpy(id, cc_body_id(body), strlen(cc_body_id(body)) + 1);
  lua_pushstring(L, id);
}

static void release_writer(void *writer) {
  cc_snapshot_writer_free(writer);
  free(writer);
}

/* Pushes the holder of a new writer. */
static ccl_held *push_writer(lua_State *L, cc_snapshot_use use) {
  ccl_held *held = ccl_new_held(L, release_writer);
  cc_snapshot_writer *writer = held->pointer = malloc(sizeof *writer);
  if (!writer) {
    ccl_raise(L, "out of memory for a snapshot");
  }
  *writer = (cc_snapshot_writer){.use = use};
  return held;
}

static void push_written(lua_State *L, ccl_held *held) {
  const cc_snapshot_writer *writer = held->pointer;
  if (writer->out.failed) {
    ccl_raise(L, "out of memory for a snapshot");
  }
  lua_pushlstring(L, (const char *)writer->out.bytes, writer->out.size);
  ccl_let_go(held);
}

/* (world, use, blob): the packed bodies, and the furthest step. With a blob, that gets them and is returned. */
static int save_bodies(lua_State *L) {
  static const char *const USES[] = {"hash", "restore", "recording", NULL};
  const ccl_world *handle = ccl_check_self(L);
  cc_snapshot_writer writer = {.use = (cc_snapshot_use)ccl_check_choice(L, 2, "use", USES)};
  bool wants_string = lua_isnoneornil(L, 3);
  lua_settop(L, 3);
  ccl_blob *blob = wants_string ? ccl_new_blob(L) : ccl_check_blob(L, 3);
  cc_snapshot_write_world(&writer, ccl_open_world(L, handle));
  double furthest_step = cc_world_furthest_step(handle->world);
  bool failed = writer.out.failed;
  ccl_fill_blob(blob, writer.out.bytes, failed ? 0 : writer.out.size);
  writer.out.bytes = NULL;
  cc_snapshot_writer_free(&writer);
  if (failed) {
    ccl_raise(L, "out of memory for a snapshot");
  }
  if (wants_string) {
    lua_pushlstring(L, (const char *)blob->bytes, blob->size);
    ccl_fill_blob(blob, NULL, 0);
  }
  lua_pushnumber(L, furthest_step);
  return 2;
}

/* (world) */
static int get_lineage(lua_State *L) {
  cc_lineage lineage = cc_world_lineage(ccl_check_self(L)->world);
  unsigned char bytes[LINEAGE_BYTES];
  cc_packer to = {.bytes = bytes, .capacity = sizeof bytes};
  cc_pack_hash(&to, lineage.world, sizeof lineage.world);
  cc_pack_hash(&to, lineage.edits, sizeof lineage.edits);
  lua_pushlstring(L, (const char *)bytes, sizeof bytes);
  return 1;
}

/* Whatever is no lineage is that of no world. */
static cc_lineage to_lineage(lua_State *L, int index) {
  cc_lineage lineage = {0, 0};
  if (lua_type(L, index) == LUA_TSTRING && lua_rawlen(L, index) == LINEAGE_BYTES) {
    const unsigned char *bytes = (const unsigned char *)lua_tostring(L, index);
    cc_unpacker from = {bytes, bytes + LINEAGE_BYTES, false};
    lineage.world = cc_unpack_hash(&from, sizeof lineage.world);
    lineage.edits = cc_unpack_hash(&from, sizeof lineage.edits);
  }
  return lineage;
}

static void release_plan(void *plan) {
  cc_restore_free(plan);
}

static ccl_held *check_plan(lua_State *L, int index) {
  ccl_held *held = luaL_testudata(L, index, PLAN_TYPE);
  if (!held) {
    ccl_refuse(L, index, "plan", "", "a plan");
  }
  return held;
}

static int collect_plan(lua_State *L) {
  ccl_let_go(check_plan(L, 1));
  return 0;
}

/* Pushes a plan's holder, which keeps the value at `bytes` alive. */
static ccl_held *push_plan(lua_State *L, int bytes) {
  ccl_held *held = lua_newuserdatauv(L, sizeof *held, 1);
  *held = (ccl_held){NULL, release_plan};
  luaL_newmetatable(L, PLAN_TYPE);
  lua_pushcfunction(L, collect_plan);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  lua_createtable(L, 1, 0);
  lua_pushvalue(L, bytes);
  lua_rawseti(L, -2, 1);
  lua_setiuservalue(L, -2, 1);
  return held;
}

static void push_fates(lua_State *L, const cc_restore *plan) {
  static const char *const NAMES[] = {
      [CC_FATE_ADDED] = "added", [CC_FATE_REMOVED] = "removed", [CC_FATE_LOST] = "lost", [CC_FATE_LEFT] = "left"};
  lua_newtable(L);
  cc_fate fate;
  const char *id;
  for (size_t i = 0; (id = cc_restore_fate(plan, i, &fate)) != NULL; i++) {
    if (fate != CC_FATE_PUT_BACK) {
      lua_pushstring(L, NAMES[fate]);
      lua_setfield(L, -2, id);
    }
  }
}

/* (world, bodies, lineage, mode): a plan, the fate by id of each body that is not simply put back, and whether the
 * snapshot is the world's own. Or nil and why not. */
static int plan_bodies(lua_State *L) {
  static const char *const MODES[] = {"usual", "exact", "replay", NULL};
  enum { BODIES = 2, LINEAGE, MODE };
  const ccl_world *handle = ccl_check_self(L);
  if (lua_type(L, BODIES) != LUA_TSTRING) {
    ccl_refuse(L, BODIES, "snapshot.bodies", "", "a string");
  }
  cc_lineage lineage = to_lineage(L, LINEAGE);
  cc_restore_mode mode = (cc_restore_mode)ccl_check_choice(L, MODE, "mode", MODES);
  ccl_held *held = push_plan(L, BODIES);
  const cc_world *world = ccl_open_world(L, handle);
  bool own = lineage.world == cc_world_lineage(world).world;
  cc_error error;
  held->pointer = cc_restore_plan(world, lua_tostring(L, BODIES), lua_rawlen(L, BODIES), lineage, mode, &error);
  if (!held->pointer) {
    lua_pushnil(L);
    lua_pushstring(L, error.message);
    return 2;
  }
  push_fates(L, held->pointer);
  lua_pushboolean(L, own);
  return 3;
}

/* (world, plan, furthestStep) */
static int load_bodies(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  ccl_held *held = check_plan(L, 2);
  double furthest_step = ccl_check_number(L, 3, "furthestStep");
  if (!held->pointer) {
    ccl_raise(L, "plan: expected a plan that has not been carried out");
  }
  cc_error error;
  bool loaded = cc_restore_run(held->pointer, ccl_open_world(L, handle), furthest_step, &error);
  ccl_let_go(held);
  ccl_check_call(L, loaded, &error);
  return 0;
}

/* In format 1 a body is a list: three states, the drive, whether it is dynamic, and then the engine's memory. */
enum { STATE_NUMBERS = 13, DRIVE = 3 * STATE_NUMBERS + 1, DYNAMIC };

/* Of the list on top of the stack. Whatever is no number becomes one that the world refuses. */
static double number_at(lua_State *L, int place) {
  lua_rawgeti(L, -1, place);
  double number = lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) : NAN;
  lua_pop(L, 1);
  return number;
}

static cc_body_state state_at(lua_State *L, int first) {
  double n[STATE_NUMBERS];
  for (int i = 0; i < STATE_NUMBERS; i++) {
    n[i] = number_at(L, first + i);
  }
  return (cc_body_state){{n[0], n[1], n[2]}, {n[3], n[4], n[5], n[6]}, {n[7], n[8], n[9]}, {n[10], n[11], n[12]}};
}

/* Reads the list on top of the stack. */
static bool read_first_format(lua_State *L, cc_saved_body *saved, cc_engine_memory *memory, cc_motion *motion,
                              cc_error *error) {
  *saved = (cc_saved_body){state_at(L, 1), state_at(L, 1 + STATE_NUMBERS), state_at(L, 1 + 2 * STATE_NUMBERS), -1};
  size_t length = lua_rawlen(L, -1);
  memory->count = length > DYNAMIC ? length - DYNAMIC : 0;
  for (size_t i = 0; i < memory->count && i < CC_MAX_ENGINE_MEMORY; i++) {
    memory->numbers[i] = number_at(L, DYNAMIC + 1 + (int)i);
  }
  lua_rawgeti(L, -1, DRIVE);
  saved->drive = ccl_is_integer(L, -1, 0, INT16_MAX) ? (int)lua_tonumber(L, -1) : -1;
  lua_rawgeti(L, -2, DYNAMIC);
  *motion = lua_toboolean(L, -1) ? CC_MOTION_DYNAMIC : CC_MOTION_KINEMATIC;
  lua_pop(L, 2);
  return cc_check_saved(saved, *motion == CC_MOTION_KINEMATIC, error) && cc_check_memory(memory, error);
}

/* Of the table on top of the stack; 0 for what is none. */
static uint32_t hash_at(lua_State *L, const char *key) {
  lua_getfield(L, -1, key);
  uint32_t hash = ccl_is_integer(L, -1, 0, UINT32_MAX) ? (uint32_t)lua_tonumber(L, -1) : 0;
  lua_pop(L, 1);
  return hash;
}

/* (ids, bodies, origins): the bodies of format 1, packed; or nil and why not. `ids` are theirs, in order. */
static int upgrade_bodies(lua_State *L) {
  enum { IDS = 1, BODIES, ORIGINS, WRITER, ID };
  ccl_check_table(L, IDS, "ids");
  ccl_check_table(L, BODIES, "bodies");
  ccl_check_table(L, ORIGINS, "origins");
  lua_settop(L, ORIGINS);
  ccl_held *held = push_writer(L, CC_FOR_RESTORE);
  int count = (int)lua_rawlen(L, IDS);
  cc_snapshot_begin(held->pointer, (size_t)count, NULL);
  for (int i = 1; i <= count; i++, lua_settop(L, WRITER)) {
    lua_rawgeti(L, IDS, i);
    cc_design design = {.def = cc_body_defaults(CC_SHAPE_BOX), .only_motion = true};
    cc_body_record record = {.id = ccl_check_text(L, ID, "an id of snapshot.bodies"), .design = &design};
    if (lua_rawlen(L, ID) > CC_MAX_ID_LENGTH) {
      ccl_refuse(L, ID, "snapshot.bodies", "", "shorter ids");
    }
    lua_getfield(L, ORIGINS, record.id);
    design.made_up_id = lua_istable(L, -1);
    design.outline = design.made_up_id ? hash_at(L, "shape") : 0;
    record.first_place = design.made_up_id ? hash_at(L, "place") : 0;
    lua_getfield(L, BODIES, record.id);
    ccl_check_table(L, -1, "a body of snapshot.bodies");
    cc_engine_memory memory;
    cc_error error;
    if (!read_first_format(L, &record.saved, &memory, &design.def.motion, &error)) {
      ccl_let_go(held);
      lua_pushnil(L);
      lua_pushfstring(L, ".%s: %s", record.id, error.message);
      return 2;
    }
    record.given_rotation = record.saved.now.rotation;
    cc_snapshot_write(held->pointer, &record, &memory);
  }
  push_written(L, held);
  return 1;
}

/* (world, id): whether a character or a crowd has the id. */
static int is_character(lua_State *L) {
  const cc_body *body = ccl_find_body(L, ccl_check_self(L));
  lua_pushboolean(L, body && cc_body_is_character(body));
  return 1;
}

/* (world, id): the id of what the character has pushed since the last step. */
static int get_pushed(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  const cc_body *character = ccl_check_body(L, handle);
  const cc_body *pushed = cc_world_pushed_by(handle->world, character);
  if (pushed) {
    push_id(L, pushed);
  }
  return pushed != NULL;
}

/* (world, id, pushedId) */
static int set_pushed(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  size_t length = 0;
  const char *id = lua_type(L, 3) == LUA_TSTRING ? lua_tolstring(L, 3, &length) : NULL;
  cc_body *character = ccl_check_body(L, handle);
  cc_character_set_pushed(character, id ? cc_world_find(handle->world, id, length) : NULL);
  return 0;
}

/* (world, id, pinned): whether it was. */
static int pin_character(lua_State *L) {
  lua_pushboolean(L, cc_character_pin(ccl_check_body(L, ccl_check_self(L)), lua_toboolean(L, 3)));
  return 1;
}

const luaL_Reg ccl_saving_functions[] = {
    {"pinCharacter", pin_character}, {"saveBodies", save_bodies},
    {"getLineage", get_lineage},     {"planBodies", plan_bodies},
    {"loadBodies", load_bodies},     {"upgradeBodies", upgrade_bodies},
    {"isCharacter", is_character},   {"getPushed", get_pushed},
    {"setPushed", set_pushed},       {NULL, NULL},
};
