/* For each place in a simulation's roster, the cache lines that a tick reads there. They are never read through, so
 * an outdated or wrong footprint costs only time. It is private: simulation/footprints.lua is its only caller. */
#include <stdint.h>

#include "table_memory.h"
#include "world.h"
#include "world/body.h"
#include "world/prefetch.h"

enum {
  SPANS = 23,         /* Three for the body, and two for each of ten tables. */
  MOST_LINES = 31,    /* In a span. */
  REACH = 1 << 26,    /* Lines either side of the origin: 4 GiB. */
  ENGINE_BYTES = 224, /* About what an engine keeps of a body. */
  MOST_PLACES = 1 << 24
};

/* Four bytes, because a footprint counts toward the memory of every character. */
typedef struct span {
  signed int first : 27;
  unsigned int lines : 5;
} span;

typedef struct footprint {
  span spans[SPANS];
} footprint;

/* A userdata. */
typedef struct footprints {
  intptr_t origin; /* The line that spans count from: that of the first table noted. */
  lua_Integer count;
  footprint places[];
} footprints;

static intptr_t line_of(uintptr_t address) {
  return (intptr_t)(address / CC_CACHE_LINE);
}

/* An empty one for a block that is out of reach. */
static span span_of(const footprints *all, ccl_block block) {
  uintptr_t start = (uintptr_t)block.start;
  intptr_t first = line_of(start) - all->origin;
  if (block.size == 0 || first < -REACH || first >= REACH) {
    return (span){0, 0};
  }
  intptr_t lines = line_of(start + block.size - 1) - line_of(start) + 1;
  return (span){(int)first, lines < MOST_LINES ? (unsigned)lines : MOST_LINES};
}

static footprints *check_footprints(lua_State *L, int index) {
  footprints *all = ccl_to_object(L, index, CCL_FOOTPRINTS_METATABLE);
  if (!all) {
    ccl_refuse(L, index, "footprints", "", "footprints");
  }
  return all;
}

/* NULL for a place that it does not have. */
static footprint *footprint_at(lua_State *L, footprints *all, int index) {
  lua_Integer place = lua_tointeger(L, index);
  return place >= 1 && place <= all->count ? &all->places[place - 1] : NULL;
}

static int new_footprints(lua_State *L) {
  if (!ccl_is_integer(L, 1, 0, MOST_PLACES)) {
    ccl_refuse(L, 1, "places", "", "a whole number from 0 to 2^24");
  }
  lua_Integer count = lua_tointeger(L, 1);
  size_t size = sizeof(footprints) + (size_t)count * sizeof(footprint);
  footprints *all = memset(lua_newuserdatauv(L, size, 0), 0, size);
  all->count = count;
  lua_pushvalue(L, lua_upvalueindex(CCL_FOOTPRINTS_METATABLE));
  lua_setmetatable(L, -2);
  return 1;
}

static int note_footprint(lua_State *L) {
  enum { ID = 2, FOOTPRINTS, PLACE, FIRST_TABLE };
  const cc_body *body = ccl_check_body(L, ccl_check_self(L));
  footprints *all = check_footprints(L, FOOTPRINTS);
  footprint *noted = footprint_at(L, all, PLACE);
  if (!noted) {
    ccl_refuse(L, PLACE, "place", "", "one that the footprints have");
  }
  all->origin = all->origin ? all->origin : line_of((uintptr_t)lua_topointer(L, FIRST_TABLE));
  *noted = (footprint){{span_of(all, (ccl_block){lua_tostring(L, ID), body->id_length}),
                        span_of(all, (ccl_block){body, sizeof *body + body->id_length}),
                        span_of(all, (ccl_block){body->handle, ENGINE_BYTES})}};
  for (int table = FIRST_TABLE, next = 3; next < SPANS && lua_istable(L, table); table++) {
    noted->spans[next++] = span_of(all, ccl_table_head_block(L, table));
    noted->spans[next++] = span_of(all, ccl_table_slots_block(L, table));
  }
  return 0;
}

static int prefetch_footprint(lua_State *L) {
  footprints *all = check_footprints(L, 1);
  const footprint *noted = footprint_at(L, all, 2);
  for (int i = 0; noted && i < SPANS; i++) {
    uintptr_t first = (uintptr_t)(all->origin + noted->spans[i].first);
    for (unsigned line = 0; line < noted->spans[i].lines; line++) {
      cc_prefetch((const void *)((first + line) * CC_CACHE_LINE)); /* NOLINT(performance-no-int-to-ptr) */
    }
  }
  return 0;
}

const luaL_Reg ccl_footprint_functions[] = {
    {"newFootprints", new_footprints},
    {"noteFootprint", note_footprint},
    {"prefetchFootprint", prefetch_footprint},
    {NULL, NULL},
};
