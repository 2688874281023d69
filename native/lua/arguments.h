/* Checking Lua values, and pushing vectors. `name` is what an error calls the value. */
#ifndef CCL_ARGUMENTS_H
#define CCL_ARGUMENTS_H

#include <math.h>

#include "lua/binding.h"
#include "world/error.h"

#if defined(__GNUC__)
#define CCL_RAISES __attribute__((noreturn, cold))
#else
#define CCL_RAISES __declspec(noreturn)
#endif

/** Raises an error at the line that called the running function. */
CCL_RAISES void ccl_raise(lua_State *L, const char *format, ...) CC_PRINTF(2);

/** Raises "<name><suffix>: expected <wanted>, got <the value at index>". */
CCL_RAISES void ccl_refuse(lua_State *L, int index, const char *name, const char *suffix, const char *wanted);

/** Raises the C API's error unless its call succeeded. */
static inline void ccl_check_call(lua_State *L, bool succeeded, const cc_error *error) {
  if (!succeeded) {
    ccl_raise(L, "%s", error->message);
  }
}

/** The number at `index`, which has this `type`, or else NaN. A numeric string is no number. */
static inline double ccl_to_number(lua_State *L, int index, int type) {
  return type == LUA_TNUMBER ? lua_tonumber(L, index) : NAN;
}

/** For a caller that already has the value's `type`. */
static inline double ccl_check_typed_number(lua_State *L, int index, int type, const char *name, const char *suffix) {
  double value = ccl_to_number(L, index, type);
  if (!isfinite(value)) {
    ccl_refuse(L, index, name, suffix, "a finite number");
  }
  return value;
}

static inline double ccl_check_number(lua_State *L, int index, const char *name) {
  return ccl_check_typed_number(L, index, lua_type(L, index), name, "");
}

static inline void ccl_check_table(lua_State *L, int index, const char *name) {
  if (lua_type(L, index) != LUA_TTABLE) {
    ccl_refuse(L, index, name, "", "a table");
  }
}

/** A table of which many optional fields are read. */
typedef struct ccl_record {
  int index;     /* An absolute one. */
  bool is_plain; /* It has no metatable, so a key that it lacks need not be looked for elsewhere. */
} ccl_record;

/** For a value that is a table. Leaves any metatable on the stack. */
static inline ccl_record ccl_record_at(lua_State *L, int index) {
  return (ccl_record){index, !lua_getmetatable(L, index)};
}

/** `ccl_get` for a record. */
static inline int ccl_get_field(lua_State *L, ccl_record record, int key) {
  if (!record.is_plain) {
    return ccl_get(L, record.index, key);
  }
  lua_pushvalue(L, lua_upvalueindex(key));
  return lua_rawget(L, record.index);
}

/** Whether the value is a whole number from `low` to `high`. */
bool ccl_is_integer(lua_State *L, int index, double low, double high);

static inline bool ccl_check_typed_boolean(lua_State *L, int index, int type, const char *name) {
  if (type != LUA_TBOOLEAN) {
    ccl_refuse(L, index, name, "", "true or false");
  }
  return lua_toboolean(L, index);
}

static inline bool ccl_check_boolean(lua_State *L, int index, const char *name) {
  return ccl_check_typed_boolean(L, index, lua_type(L, index), name);
}

/** 32 bits. A negative number counts as its two's complement, so that `~2` is every bit but one. */
uint32_t ccl_check_typed_bits(lua_State *L, int index, int type, const char *name, const char *suffix);

static inline uint32_t ccl_check_bits(lua_State *L, int index, const char *name, const char *suffix) {
  return ccl_check_typed_bits(L, index, lua_type(L, index), name, suffix);
}

/** A string that is not empty and holds no zero byte. */
const char *ccl_check_text(lua_State *L, int index, const char *name);

/** The number of the string among `choices`, which end with NULL. */
int ccl_check_choice(lua_State *L, int index, const char *name, const char *const *choices);

/** For a value that is no table: raises an error unless it is of a host's own vector type. */
void ccl_check_indexable(lua_State *L, int index, const char *name, const char *wanted);

/** A vector's component, which is left on the stack. `vector` is an absolute index. */
static inline double ccl_read_component(lua_State *L, int vector, int key, const char *name, const char *suffix) {
  return ccl_check_typed_number(L, -1, ccl_get(L, vector, key), name, suffix);
}

/** `ccl_check_vec3` for a busy caller, which has the value's `type` and its absolute index, and room for the three
 * components to stay on the stack. */
static inline cc_vec3 ccl_read_vec3(lua_State *L, int index, int type, const char *name) {
  if (type != LUA_TTABLE) {
    ccl_check_indexable(L, index, name, "a vector with x, y and z");
  }
  cc_vec3 v;
  v.x = ccl_read_component(L, index, CCL_KEY_X, name, ".x");
  v.y = ccl_read_component(L, index, CCL_KEY_Y, name, ".y");
  v.z = ccl_read_component(L, index, CCL_KEY_Z, name, ".z");
  return v;
}

cc_vec3 ccl_check_vec3(lua_State *L, int index, const char *name);
cc_quat ccl_check_quat(lua_State *L, int index, const char *name);

/** A vector with a length, brought to unit length. */
cc_vec3 ccl_check_direction(lua_State *L, int index, const char *name);

/** The same for a vector that has been read. */
static inline cc_vec3 ccl_unit_of(lua_State *L, cc_vec3 v, const char *name) {
  cc_vec3 unit = {0, 0, 0};
  cc_error error;
  ccl_check_call(L, cc_check_direction(name, v, &unit, &error), &error);
  return (cc_vec3){unit.x, unit.y, unit.z};
}

/** Whether `table[key]` is not nil. */
bool ccl_gives(lua_State *L, int table, const char *key);

/** Pushes `table[key]` and returns true, or pushes nothing when that is nil. */
bool ccl_push_optional(lua_State *L, int table, const char *key);

/** Pushes the registry's table of this name. It is made on first use, with `mode` as its `__mode`.
 */
void ccl_push_registered(lua_State *L, const char *name, const char *mode);

static inline void ccl_push_components(lua_State *L, cc_vec3 v) {
  lua_pushnumber(L, v.x);
  lua_pushnumber(L, v.y);
  lua_pushnumber(L, v.z);
}

/** Writes a vector into the value at `table`, an absolute index. */
void ccl_set_vec3(lua_State *L, int table, cc_vec3 v);

/** Returns a vector from a function: in the table that it was given at `into`, or else in a new one. */
int ccl_return_vec3(lua_State *L, int into, cc_vec3 v);

void ccl_push_vec3(lua_State *L, cc_vec3 v);
void ccl_push_quat(lua_State *L, cc_quat q);

#endif
