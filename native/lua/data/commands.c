/* The bytes of a command, which is one tick's input. A number of several bytes has its highest first.
 *
 *   0       the version (3 bits), a serial number (3), whether the move is a world move (1), the pitch's sign (1)
 *   1, 2    the move's two parts
 *   3, 4    the yaw
 *   5 to 9  the pitch's size (14 bits), and a digit for each built-in action (26)
 *   ...     only with other actions: a fingerprint of their names (2 bytes), and a byte for every two digits
 *   last 2  the check
 *
 * What a digit means is up to tick/buffer.lua. */
#include <limits.h>
#include <stdlib.h>

#include "lua/arguments.h"
#include "resolver/own_move.h"

enum { VERSION = 1, SERIALS = 8, BUILT_IN = 7, DIGITS = 12, DIGIT_BITS = 26, MOST_ACTIONS = 1 << 20 };
enum { MOVE_AT = 1, YAW_AT = 3, PITCH_AT = 5, FINGERPRINT_AT = 10, OTHERS_AT = 12, SHORTEST = 12 };

/* Steps in a degree, and in a full move. Halves, thirds, quarters, fifths and tenths of both are whole steps. */
enum { ANGLE_STEPS = 180, MOVE_STEPS = 120, TURN = 360 * ANGLE_STEPS, STEEPEST = 90 * ANGLE_STEPS };

/* The largest prime of two bytes. No change of one byte is a multiple of it, so the check finds them all. */
enum { PRIME = 65521 };

/* Steps. Rounding leaves a move of length 1 within 0.71 of a full one, and all of those count as full. */
static const double FULL_MOVE = MOVE_STEPS - 0.75;

/* Steps. What rounding leaves of an angle stays under a half, so that it alone never changes the next rounding. */
static const double MOST_LEFT = 0.499999;

/* Every function here takes these first. */
enum { ARG_NAMES = 1, ARG_COUNT, ARG_DIGITS, ARG_OWN };

typedef struct layout {
  int actions;
  size_t size;
  uint32_t fingerprint;
} layout;

/* The count of the bytes and then the bytes themselves, as one number, modulo the prime. */
static uint32_t check_of(const uint8_t *bytes, size_t count) {
  uint32_t rest = (uint32_t)(count % PRIME);
  for (size_t i = 0; i < count; i++) {
    rest = (rest * 256 + bytes[i]) % PRIME;
  }
  return rest;
}

static uint64_t get_number(const uint8_t *bytes, int count) {
  uint64_t number = 0;
  for (int i = 0; i < count; i++) {
    number = number << 8 | bytes[i];
  }
  return number;
}

static void put_number(uint8_t *bytes, int count, uint64_t number) {
  for (int i = count - 1; i >= 0; i--, number >>= 8) {
    bytes[i] = (uint8_t)number;
  }
}

static int check_whole(lua_State *L, int index, const char *name, int low, int high) {
  if (!ccl_is_integer(L, index, low, high)) {
    ccl_refuse(L, index, name, "", "a whole number within its range");
  }
  return (int)lua_tonumber(L, index);
}

static layout check_layout(lua_State *L) {
  if (lua_type(L, ARG_NAMES) != LUA_TSTRING) {
    ccl_refuse(L, ARG_NAMES, "names", "", "a string");
  }
  size_t length = 0;
  const uint8_t *names = (const uint8_t *)lua_tolstring(L, ARG_NAMES, &length);
  int actions = check_whole(L, ARG_COUNT, "count", BUILT_IN, MOST_ACTIONS);
  ccl_check_table(L, ARG_DIGITS, "digits");
  size_t others = (size_t)(actions - BUILT_IN);
  return (layout){actions, SHORTEST + (others > 0 ? 2 + (others + 1) / 2 : 0), check_of(names, length)};
}

/* The move of these steps. Returns whether it rounds to them again. */
static bool move_of(int i, int j, cc_vec3 *move) {
  double length = sqrt(i * i + j * j);
  double full = length < FULL_MOVE ? MOVE_STEPS : length;
  *move = cc_vec(i / full, 0, j / full);
  return fabs(move->x * MOVE_STEPS - i) <= 0.5 && fabs(move->z * MOVE_STEPS - j) <= 0.5;
}

/* Each pass comes nearer to the length of a full move, so there are only a few. */
static void put_move(uint8_t *bytes, cc_vec3 move) {
  int i = 0;
  int j = 0;
  do {
    i = (int)round(move.x * MOVE_STEPS);
    j = (int)round(move.z * MOVE_STEPS);
  } while (!move_of(i, j, &move));
  bytes[0] = (uint8_t)(i + MOVE_STEPS);
  bytes[1] = (uint8_t)(j + MOVE_STEPS);
}

/* The nearest step to an angle, and the degrees that this leaves over. */
static int round_angle(double degrees, double *left) {
  double steps = fmod(degrees, 360) * ANGLE_STEPS;
  *left = cc_max(-MOST_LEFT, cc_min(steps - round(steps), MOST_LEFT)) / ANGLE_STEPS;
  return (int)round(steps);
}

/* The digits of the actions from `first` to `last`, as one number. */
static uint32_t join_digits(lua_State *L, int first, int last) {
  uint32_t number = 0;
  for (int i = last; i >= first; i--) {
    lua_rawgeti(L, ARG_DIGITS, i);
    number = number * DIGITS + (uint32_t)check_whole(L, lua_gettop(L), "a digit", 0, DIGITS - 1);
    lua_pop(L, 1);
  }
  return number;
}

/* The reverse. Returns whether the number had no more in it. */
static bool split_digits(lua_State *L, int first, int last, uint32_t number) {
  for (int i = first; i <= last; i++, number /= DIGITS) {
    lua_pushinteger(L, number % DIGITS);
    lua_rawseti(L, ARG_DIGITS, i);
  }
  return number == 0;
}

static int pack_command(lua_State *L) {
  layout form = check_layout(L);
  int serial = check_whole(L, ARG_OWN, "serial", 0, SERIALS - 1);
  bool world = ccl_check_boolean(L, ARG_OWN + 1, "world");
  double x = ccl_check_number(L, ARG_OWN + 2, "x");
  cc_vec3 move = cc_limit_input(cc_vec(x, 0, ccl_check_number(L, ARG_OWN + 3, "z")));
  double yaw_left = 0;
  double pitch_left = 0;
  int yaw = round_angle(ccl_check_number(L, ARG_OWN + 4, "yaw"), &yaw_left);
  int pitch = round_angle(cc_max(-90, cc_min(ccl_check_number(L, ARG_OWN + 5, "pitch"), 90)), &pitch_left);

  uint8_t *bytes = lua_newuserdatauv(L, form.size, 0);
  bytes[0] = (uint8_t)(VERSION << 5 | serial << 2 | (world ? 2 : 0) | (pitch < 0 ? 1 : 0));
  put_move(bytes + MOVE_AT, move);
  put_number(bytes + YAW_AT, 2, (uint64_t)((yaw + TURN) % TURN));
  put_number(bytes + PITCH_AT, 5, (uint64_t)abs(pitch) << DIGIT_BITS | join_digits(L, 1, BUILT_IN));
  if (form.actions > BUILT_IN) {
    put_number(bytes + FINGERPRINT_AT, 2, form.fingerprint);
  }
  for (int i = BUILT_IN + 1; i <= form.actions; i += 2) {
    bytes[OTHERS_AT + (i - BUILT_IN) / 2] = (uint8_t)join_digits(L, i, i < form.actions ? i + 1 : i);
  }
  put_number(bytes + form.size - 2, 2, check_of(bytes, form.size - 2));
  lua_pushlstring(L, (const char *)bytes, form.size);
  lua_pushnumber(L, yaw_left);
  lua_pushnumber(L, pitch_left);
  return 3;
}

/* Why the bytes are no whole command of this version for these actions, or NULL. */
static const char *frame_problem(lua_State *L, layout form, const uint8_t *bytes, size_t size) {
  bool sealed = size >= SHORTEST && check_of(bytes, size - 2) == get_number(bytes + size - 2, 2);
  if (size != form.size && !sealed) {
    return lua_pushfstring(L, "it is too %s: expected %d bytes from input:capture, got %d",
                           size < form.size ? "short" : "long", (int)form.size, size < INT_MAX ? (int)size : INT_MAX);
  }
  if (bytes[0] >> 5 != VERSION) {
    return lua_pushfstring(L, "it %s version %d of the format, and this release reads version %d",
                           sealed ? "has" : "is damaged, or has", bytes[0] >> 5, VERSION);
  }
  if (!sealed) {
    return "it is damaged: the check does not match";
  }
  if (size != form.size || (size > SHORTEST && get_number(bytes + FINGERPRINT_AT, 2) != form.fingerprint)) {
    return "it was captured in a simulation with other actions than this one has";
  }
  return NULL;
}

/* Returns whether every digit is one that a player's input can have. */
static uint32_t built_in_digits(const uint8_t *bytes) {
  return (uint32_t)(get_number(bytes + PITCH_AT, 5) % (1U << DIGIT_BITS));
}

static bool is_idle(layout form, const uint8_t *bytes) {
  bool idle = built_in_digits(bytes) == 0;
  for (int i = BUILT_IN + 1; idle && i <= form.actions; i += 2) {
    idle = bytes[OTHERS_AT + (i - BUILT_IN) / 2] == 0;
  }
  return idle;
}

static bool read_digits(lua_State *L, layout form, const uint8_t *bytes) {
  bool fits = split_digits(L, 1, BUILT_IN, built_in_digits(bytes));
  for (int i = BUILT_IN + 1; fits && i <= form.actions; i += 2) {
    fits = split_digits(L, i, i < form.actions ? i + 1 : i, bytes[OTHERS_AT + (i - BUILT_IN) / 2]);
  }
  return fits;
}

static int refuse(lua_State *L, const char *problem) {
  lua_pushstring(L, problem);
  return 1;
}

/* A problem is returned, as only the caller knows whose line the error belongs to. */
static int unpack_command(lua_State *L) {
  layout form = check_layout(L);
  if (lua_type(L, ARG_OWN) != LUA_TSTRING) {
    return refuse(L, "it is no string");
  }
  size_t size = 0;
  const uint8_t *bytes = (const uint8_t *)lua_tolstring(L, ARG_OWN, &size);
  const char *problem = frame_problem(L, form, bytes, size);
  if (problem) {
    return refuse(L, problem);
  }
  cc_vec3 move;
  int yaw = (int)get_number(bytes + YAW_AT, 2);
  int pitch = (int)(get_number(bytes + PITCH_AT, 5) >> DIGIT_BITS);
  if (!move_of(bytes[MOVE_AT] - MOVE_STEPS, bytes[MOVE_AT + 1] - MOVE_STEPS, &move)) {
    return refuse(L, "it asks for a move that is longer than 1");
  }
  if (yaw >= TURN) {
    return refuse(L, "it asks for a yaw of 360 degrees or more");
  }
  if (pitch > STEEPEST) {
    return refuse(L, "it asks for a pitch past 90 degrees");
  }
  if (!read_digits(L, form, bytes)) {
    return refuse(L, "it asks for more presses than a player can make");
  }
  lua_pushnil(L);
  lua_pushboolean(L, bytes[0] & 2);
  lua_pushnumber(L, move.x);
  lua_pushnumber(L, move.z);
  lua_pushnumber(L, (double)yaw / ANGLE_STEPS);
  lua_pushnumber(L, (double)(bytes[0] & 1 ? -pitch : pitch) / ANGLE_STEPS);
  lua_pushinteger(L, (bytes[0] >> 2) % SERIALS);
  lua_pushboolean(L, is_idle(form, bytes));
  return 8;
}

const luaL_Reg ccl_command_functions[] = {
    {"packCommand", pack_command}, {"unpackCommand", unpack_command}, {NULL, NULL}};
