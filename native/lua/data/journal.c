/* What a recording reads of a world: its journal, and the shapes of its bodies. These are private. */
#include "world/journal.h"

#include "lua/api/definition.h"
#include "lua/api/held.h"
#include "lua/api/shape.h"
#include "lua/api/traits.h"
#include "lua/api/world.h"
#include "world/definition.h"

#include <stdio.h>

static const char JOURNAL_TYPE[] = "characterController.Journal";

static const char *const CALL_NAMES[CC_CALL_COUNT] = {
    [CC_CALL_ADD] = "add",
    [CC_CALL_ADD_CHARACTER] = "addCharacter",
    [CC_CALL_REMOVE] = "remove",
    [CC_CALL_SET_TRANSFORM] = "setTransform",
    [CC_CALL_MOVE_TO] = "moveTo",
    [CC_CALL_SET_VELOCITY] = "setVelocity",
    [CC_CALL_SET_SURFACE] = "setSurface",
    [CC_CALL_SET_VOLUME] = "setVolume",
    [CC_CALL_SET_FILTER] = "setFilter",
    [CC_CALL_SET_ENABLED] = "setEnabled",
    [CC_CALL_SET_GRAVITY] = "setGravity",
    [CC_CALL_STEP] = "step",
};

enum { SPARE = 2 }; /* The argument of `takeNote`. */

typedef struct reader {
  cc_journal journal;
  uint64_t taken; /* How many notes it has given. */
} reader;

static reader *check_reader(lua_State *L) {
  reader *self = luaL_testudata(L, 1, JOURNAL_TYPE);
  if (!self) {
    ccl_refuse(L, 1, "journal", "", "a journal");
  }
  return self;
}

static int close_journal(lua_State *L) {
  cc_journal_close(&check_reader(L)->journal);
  return 0;
}

static int open_journal(lua_State *L) {
  const ccl_world *handle = ccl_check_self(L);
  reader *self = lua_newuserdatauv(L, sizeof *self, 0);
  *self = (reader){.taken = 0};
  luaL_newmetatable(L, JOURNAL_TYPE);
  lua_pushcfunction(L, close_journal);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  cc_journal_open(&self->journal, ccl_open_world(L, handle));
  return 1;
}

/* Pops a value into the list under it, after `*count` others. */
static void append(lua_State *L, int *count) {
  lua_rawseti(L, -2, ++*count);
}

static bool is_change(cc_call call) {
  return call == CC_CALL_SET_SURFACE || call == CC_CALL_SET_VOLUME || call == CC_CALL_SET_FILTER ||
         call == CC_CALL_SET_ENABLED;
}

/* The keys of a body that a change in place has set. */
static void push_changed_keys(lua_State *L, const cc_note *note) {
  lua_newtable(L);
  if (note->call == CC_CALL_SET_SURFACE) {
    ccl_push_surface(L, note->has_trait ? &note->trait.surface : NULL);
    lua_setfield(L, -2, "surface");
  } else if (note->call == CC_CALL_SET_VOLUME) {
    ccl_push_volume(L, note->has_trait ? &note->trait.volume : NULL);
    lua_setfield(L, -2, "volume");
  } else if (note->call == CC_CALL_SET_FILTER) {
    lua_pushinteger(L, (lua_Integer)note->numbers[0]);
    lua_setfield(L, -2, "group");
    lua_pushinteger(L, (lua_Integer)note->numbers[1]);
    lua_setfield(L, -2, "mask");
  } else {
    lua_pushboolean(L, note->numbers[0] != 0);
    lua_setfield(L, -2, "enabled");
  }
}

/* In the form of internal/recording/entries.lua. */
static void push_entry(lua_State *L, const cc_note *note, const char *id) {
  int count = 0;
  if (note->count > 0 && !is_change(note->call) && lua_istable(L, SPARE)) {
    lua_pushvalue(L, SPARE);
  } else {
    lua_createtable(L, 2 + (int)note->count, 0);
  }
  lua_pushstring(L, is_change(note->call) ? "change" : CALL_NAMES[note->call]);
  append(L, &count);
  if (*id) {
    lua_pushstring(L, id);
    append(L, &count);
  }
  if (is_change(note->call)) {
    lua_pushstring(L, CALL_NAMES[note->call]);
    append(L, &count);
    push_changed_keys(L, note);
    append(L, &count);
  } else if (note->added) {
    ccl_push_definition(L, note->added);
    append(L, &count);
  } else {
    for (size_t i = 0; i < note->count; i++) {
      lua_pushnumber(L, note->numbers[i]);
      append(L, &count);
    }
  }
}

static void free_def(void *def) {
  cc_def_free(def);
}

/* Pushes the oldest note from a copy, as a finalizer may take or drop it meanwhile. False if one did. */
static bool push_oldest(lua_State *L, const reader *self) {
  uint64_t taken = self->taken;
  ccl_held *held = self->journal.first->added ? ccl_new_held(L, free_def) : NULL;
  if (self->taken != taken || !self->journal.first) {
    return false;
  }
  cc_note note = *self->journal.first;
  char id[CC_MAX_ID_LENGTH + 1];
  (void)snprintf(id, sizeof id, "%s", self->journal.first->id);
  if (held) {
    cc_error error;
    held->pointer = note.added = cc_def_copy(note.added, &error);
    ccl_check_call(L, note.added != NULL, &error);
  }
  push_entry(L, &note, id);
  if (held) {
    ccl_let_go(held);
  }
  return self->taken == taken && self->journal.first;
}

/* (journal, spare): the oldest entry; or nil, and whether notes have been lost. An entry with numbers, as a host may
 * make on every tick, is written over the start of `spare`. A note stays until its entry has been made, so running out
 * of memory here loses none. */
static int take_note(lua_State *L) {
  reader *self = check_reader(L);
  while (self->journal.first) {
    lua_settop(L, SPARE);
    if (push_oldest(L, self)) {
      self->taken++;
      cc_note_free(cc_journal_take(&self->journal));
      return 1;
    }
  }
  lua_pushnil(L);
  lua_pushboolean(L, self->journal.incomplete);
  return 2;
}

static void check_shape(lua_State *L, const cc_shared_shape *shape) {
  if (!shape) {
    ccl_refuse(L, 1, "shape", "", "a shape");
  }
}

/* (shape) */
static int keep_shape(lua_State *L) {
  cc_shared_shape *shape = ccl_hold_shape(L, 1);
  check_shape(L, shape);
  ccl_held *held = lua_touserdata(L, -1);
  ccl_push_kept_shape(L, shape);
  ccl_let_go(held);
  return 1;
}

/* (shape): how many coordinates, whole numbers, materials and surfaces its definition has. */
static int count_shape(lua_State *L) {
  cc_shared_shape *shape = ccl_to_shape(L, 1);
  check_shape(L, shape);
  cc_error error;
  ccl_check_call(L, cc_shape_wait(shape, &error), &error);
  const cc_body_def *def = cc_shape_definition(shape);
  lua_pushnumber(L, (double)(3 * def->vertex_count + def->height_count));
  lua_pushnumber(L, (double)((def->materials ? 4 : 3) * def->triangle_count));
  lua_pushnumber(L, (double)def->material_count);
  lua_pushnumber(L, (double)def->surface_count);
  return 4;
}

const luaL_Reg ccl_journal_functions[] = {{"openJournal", open_journal}, {"closeJournal", close_journal},
                                          {"takeNote", take_note},       {"keepShape", keep_shape},
                                          {"countShape", count_shape},   {NULL, NULL}};
