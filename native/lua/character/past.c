/* A simulation's hold on its world's past. These are private. */
#include "world/past.h"

#include "lua/api/world.h"
#include "world/store.h"

/* A minute at the highest tick rate, and the last tick that a double can count to. */
static const double MOST_TICKS = 600001, LAST_TICK = 9007199254740992.0;

enum { WORLD = 1, PAST, TICK, PHASE, REPLAYER = PHASE, FUNCTION };

typedef struct holder {
  cc_past *past;
} holder;

static holder *check_holder(lua_State *L) {
  holder *self = ccl_to_object(L, PAST, CCL_PAST_METATABLE);
  if (!self || !self->past) {
    ccl_refuse(L, PAST, "past", "", "a world's past");
  }
  return self;
}

static double check_tick(lua_State *L) {
  double tick = ccl_check_number(L, TICK, "tick");
  cc_error error;
  ccl_check_call(L, cc_check_range("tick", tick, 0, LAST_TICK, &error), &error);
  return tick;
}

static int free_past(lua_State *L) {
  holder *self = ccl_to_object(L, 1, CCL_PAST_METATABLE);
  if (self && self->past && !cc_past_moment(self->past)) {
    cc_past_free(self->past);
    self->past = NULL;
  }
  return 0;
}

/* (ticks) */
static int new_past(lua_State *L) {
  if (!ccl_is_integer(L, 1, 1, MOST_TICKS)) {
    ccl_refuse(L, 1, "ticks", "", "a count of ticks");
  }
  holder *self = lua_newuserdatauv(L, sizeof *self, 0);
  *self = (holder){.past = NULL};
  lua_pushvalue(L, lua_upvalueindex(CCL_PAST_METATABLE));
  lua_setmetatable(L, -2);
  self->past = cc_past_new((size_t)lua_tonumber(L, 1));
  if (!self->past) {
    ccl_raise(L, "out of memory for the world's past");
  }
  return 1;
}

/* (world, past, tick, phase): keeps the world as it is in this phase of a tick, or inside `inPast` shows what was kept.
 * Neither a closed world nor a lack of memory holds up the tick: the past then only starts afresh. */
static int reach_phase(lua_State *L) {
  cc_world *world = ccl_check_handle(L)->world;
  cc_past *past = check_holder(L)->past;
  if (!ccl_is_integer(L, PHASE, 1, CC_PHASES)) {
    ccl_refuse(L, PHASE, "phase", "", "1, 2 or 3");
  }
  cc_moment next = {.tick = (int64_t)check_tick(L), .phase = (cc_phase)(lua_tonumber(L, PHASE) - 1)};
  const cc_moment *shown = cc_past_moment(past);
  if (world && shown) {
    next.replayer = shown->replayer;
    cc_error error;
    ccl_check_call(L, cc_world_show(world, past, next, &error), &error);
  } else if (world && !world->past) {
    cc_past_keep(past, world, next.tick, next.phase);
  }
  return 0;
}

/* (world, past): forgets every tick. */
static int forget_past(lua_State *L) {
  cc_past *past = check_holder(L)->past;
  if (cc_past_moment(past)) {
    ccl_raise(L, "past: it cannot change while it is shown");
  }
  cc_past_forget_after(past, -1);
  return 0;
}

/* (world, past): the first and the last tick that are kept; nothing if none is. */
static int span_of_past(lua_State *L) {
  int64_t first = 0;
  int64_t last = 0;
  cc_past_span(check_holder(L)->past, &first, &last);
  lua_pushinteger(L, (lua_Integer)first);
  lua_pushinteger(L, (lua_Integer)last);
  return first <= last ? 2 : 0;
}

/* A fraction too small to show in the difference is the whole tick before. */
static cc_moment check_moment(lua_State *L) {
  double tick = check_tick(L);
  tick = ceil(tick) - tick < 1 ? tick : floor(tick);
  return (cc_moment){(int64_t)ceil(tick), CC_PHASE_DONE, ceil(tick) - tick,
                     lua_isnil(L, REPLAYER) ? NULL : ccl_check_text(L, REPLAYER, "id")};
}

/* (world, past, tick, replayerId, fn, ...): calls `fn` with the world as it was after that tick, and returns what it
 * does. With no tick it stays as it is, and with false it shows the present. As the call is made from C, `fn` cannot
 * yield and leave the world so.
 */
static int in_past(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  const holder *self = check_holder(L);
  int arguments = lua_gettop(L) - FUNCTION;
  if (!lua_isfunction(L, FUNCTION)) {
    ccl_refuse(L, FUNCTION, "fn", "", "a function");
  }
  if (lua_isnil(L, TICK)) {
    lua_call(L, arguments, LUA_MULTRET);
    return lua_gettop(L) - REPLAYER;
  }
  bool is_nested = cc_past_moment(self->past) != NULL;
  cc_moment outer = is_nested ? *cc_past_moment(self->past) : (cc_moment){0};
  if (!lua_toboolean(L, TICK) && handle->world->past == self->past) {
    cc_world_show_present(handle->world);
  } else {
    cc_error error;
    ccl_check_call(L, cc_world_show(handle->world, self->past, check_moment(L), &error), &error);
  }
  int status = lua_pcall(L, arguments, LUA_MULTRET, 0);
  if (handle->world && is_nested) {
    cc_world_show(handle->world, self->past, outer, NULL);
  } else if (handle->world) {
    cc_world_show_present(handle->world);
  }
  return status == 0 ? lua_gettop(L) - REPLAYER : lua_error(L);
}

/* (world): why it cannot run a tick, or nothing. */
static int world_problem(lua_State *L) {
  const ccl_world *handle = ccl_check_handle(L);
  if (!handle->world) {
    lua_pushstring(L, ccl_closed_problem(handle));
  } else if (handle->world->past) {
    lua_pushliteral(L, "the world is showing its past, inside sim:rewind or a character's resimulate");
  }
  return !handle->world || handle->world->past;
}

/* (world, id): the character has been put somewhere, and so was nowhere between. */
static int note_leap(lua_State *L) {
  cc_body *body = ccl_find_body(L, ccl_check_self(L));
  if (body && !body->pinned) {
    body->leaps++;
  }
  return 0;
}

const luaL_Reg ccl_past_functions[] = {
    {"newPast", new_past}, {"reachPhase", reach_phase}, {"forgetPast", forget_past},     {"spanOfPast", span_of_past},
    {"inPast", in_past},   {"noteLeap", note_leap},     {"worldProblem", world_problem}, {NULL, NULL},
};

const luaL_Reg ccl_past_metamethods[] = {{"__gc", free_past}, {NULL, NULL}};
