/* A crowd as bytes. Numbers are little-endian, and doubles are their 64 bits.
 *
 *   "ccCrowd", the version (1 byte), the count (4)
 *   for each character: its flags (1), its position, velocity and move input (24 each),
 *     and if it is carried: the support's key (8), position (24) and rotation (32), the velocity (24), the belt (24)
 *     and the triangle (4)
 *   a checksum of all that (8)
 *
 * The counts of placements and steps in a ride are its world's own, so a save holds only what follows from them. */
#include "crowd/riding.h"
#include "world/bytes.h"
#include "world/error.h"
#include "world/store.h"

#include <string.h>

static const char MAGIC[] = "ccCrowd";

enum { VERSION = 1, MAGIC_SIZE = sizeof MAGIC - 1, HEADER_SIZE = MAGIC_SIZE + 5, CHECKSUM_SIZE = 8 };

/* Beside the flags: the world has taken a step that has yet to push the character. */
enum { UNSEEN_STEP = 2 * CC_CROWD_PUT, ALL_FLAGS = UNSEEN_STEP - 1 };

/* m/s. What a resolve takes. */
static const double TOP_SPEED = 1e12;

typedef struct character {
  uint8_t flags;
  cc_vec3 position, velocity, move_input;
  cc_crowd_ride ride;
} character;

/* Reads, writes, or with neither only measures. So one function gives the layout for all three. */
typedef struct stream {
  const uint8_t *from;
  uint8_t *to;
  size_t at, size; /* A read past the size gives zeros. */
} stream;

static uint64_t pass_integer(stream *s, uint64_t value, size_t width) {
  if (s->from) {
    value = s->at + width <= s->size ? cc_read_fixed(s->from + s->at, width) : 0;
  } else if (s->to) {
    cc_write_fixed(s->to + s->at, value, width);
  }
  s->at += width;
  return value;
}

static void pass_number(stream *s, double *number) {
  *number = cc_double_of(pass_integer(s, cc_bits_of(*number), sizeof *number));
}

static void pass_vector(stream *s, cc_vec3 *v) {
  pass_number(s, &v->x);
  pass_number(s, &v->y);
  pass_number(s, &v->z);
}

static void pass_character(stream *s, character *c) {
  cc_crowd_ride *ride = &c->ride;
  c->flags = (uint8_t)pass_integer(s, c->flags, 1);
  pass_vector(s, &c->position);
  pass_vector(s, &c->velocity);
  pass_vector(s, &c->move_input);
  if (c->flags & CC_CROWD_CARRIED) {
    ride->support = pass_integer(s, ride->support, 8);
    pass_vector(s, &ride->position);
    pass_number(s, &ride->rotation.x);
    pass_number(s, &ride->rotation.y);
    pass_number(s, &ride->rotation.z);
    pass_number(s, &ride->rotation.w);
    pass_vector(s, &ride->velocity);
    pass_vector(s, &ride->belt);
    ride->triangle = (uint32_t)pass_integer(s, ride->triangle, 4);
  }
}

/* Saving. */

static character character_at(const cc_world *world, const cc_crowd_arrays *arrays, size_t index) {
  character c = {arrays->flags[index] & (ALL_FLAGS & ~(arrays->rides ? 0 : CC_CROWD_CARRIED)), arrays->positions[index],
                 arrays->velocities[index], arrays->move_inputs[index],
                 arrays->rides ? arrays->rides[index] : (cc_crowd_ride){.steps = world->counts.steps}};
  const cc_body *support = cc_world_find_key(world, cc_crowd_support_key(arrays, index));
  c.ride.support = support && cc_ride_is_outdated(world, &c.ride, support) ? 0 : c.ride.support;
  c.flags |= c.ride.steps != world->counts.steps ? UNSEEN_STEP : 0;
  return c;
}

static void write_characters(stream *s, const cc_world *world, const cc_crowd_arrays *arrays) {
  for (size_t i = 0; i < MAGIC_SIZE; i++) {
    pass_integer(s, (uint8_t)MAGIC[i], 1);
  }
  pass_integer(s, VERSION, 1);
  pass_integer(s, arrays->count, 4);
  for (size_t i = 0; i < arrays->count; i++) {
    character c = character_at(world, arrays, i);
    pass_character(s, &c);
  }
}

size_t cc_crowd_save(const cc_world *world, const cc_crowd_arrays *arrays, void *bytes, size_t capacity) {
  stream measure = {0};
  write_characters(&measure, world, arrays);
  if (measure.at + CHECKSUM_SIZE <= capacity) {
    stream s = {.to = bytes};
    write_characters(&s, world, arrays);
    pass_integer(&s, cc_hash_id(bytes, s.at), CHECKSUM_SIZE);
  }
  return measure.at + CHECKSUM_SIZE;
}

/* Loading. */

static bool check_ride(const cc_crowd_ride *ride, cc_error *error) {
  return cc_check_vector("the support's position", ride->position, CC_MAX_COORDINATE, error) &&
         (cc_quat_is_unit(ride->rotation) || cc_fail(error, "the support's rotation: expected a length of 1")) &&
         cc_check_vector("the carried velocity", ride->velocity, 2 * CC_MAX_SPEED, error) &&
         cc_check_vector("the belt's velocity", ride->belt, 2 * CC_MAX_SPEED, error) &&
         cc_check_range("the triangle", ride->triangle, 0, CC_MAX_TRIANGLES, error);
}

static bool check_character(const character *c, cc_error *error) {
  const int both_footings = CC_CROWD_GROUNDED | CC_CROWD_SLIDING;
  return ((c->flags <= (ALL_FLAGS | UNSEEN_STEP) && (c->flags & both_footings) != both_footings) ||
          cc_fail(error, "flags: no step gives %d", c->flags)) &&
         cc_check_vector("position", c->position, CC_MAX_COORDINATE, error) &&
         cc_check_vector("velocity", c->velocity, TOP_SPEED, error) &&
         cc_check_vector("moveInput", c->move_input, TOP_SPEED, error) &&
         (!(c->flags & CC_CROWD_CARRIED) || check_ride(&c->ride, error));
}

static bool check_envelope(const uint8_t *bytes, size_t size, cc_error *error) {
  if (size > 0 && memcmp(bytes, MAGIC, size < MAGIC_SIZE ? size : MAGIC_SIZE) != 0) {
    return cc_fail(error, "bytes: expected a saved crowd, got something else");
  }
  if (size < HEADER_SIZE + CHECKSUM_SIZE) {
    return cc_fail(error, "bytes: the saved crowd is truncated");
  }
  if (bytes[MAGIC_SIZE] != VERSION) {
    return cc_fail(error, "bytes: the saved crowd has format %d, and this release reads %d", bytes[MAGIC_SIZE],
                   VERSION);
  }
  stream end = {.from = bytes, .at = size - CHECKSUM_SIZE, .size = size};
  return pass_integer(&end, 0, CHECKSUM_SIZE) == cc_hash_id((const char *)bytes, size - CHECKSUM_SIZE) ||
         cc_fail(error, "bytes: the saved crowd is truncated or corrupt: its checksum does not match");
}

bool cc_crowd_check_save(const void *bytes, size_t size, size_t *count, cc_error *error) {
  if (!check_envelope(bytes, size, error)) {
    return false;
  }
  stream s = {.from = bytes, .at = MAGIC_SIZE + 1, .size = size - CHECKSUM_SIZE};
  size_t stated = (size_t)pass_integer(&s, 0, 4);
  if (!cc_check_range("bytes: the saved crowd's count", (double)stated, 0, CC_MAX_CROWD, error)) {
    return false;
  }
  for (size_t i = 0; i < stated && s.at <= s.size; i++) {
    character c = {0};
    pass_character(&s, &c);
    if (s.at <= s.size && !check_character(&c, error)) {
      return cc_blame(error, "bytes: saved character %zu: ", i + 1);
    }
  }
  if (s.at != s.size) {
    return cc_fail(error, "bytes: the saved crowd is corrupt: its length does not match its count, %zu", stated);
  }
  *count = stated;
  return true;
}

bool cc_crowd_load(const cc_world *world, const cc_crowd_arrays *arrays, cc_vec3 *move_inputs, const void *bytes,
                   size_t size, cc_error *error) {
  size_t count = 0;
  if (!cc_check_crowd_arrays(arrays, error) || !cc_crowd_check_save(bytes, size, &count, error)) {
    return false;
  }
  if (count != arrays->count || (count > 0 && !(arrays->rides && move_inputs))) {
    return cc_fail(error, "arrays: expected rides, move inputs and a count of %zu, which is the save's", count);
  }
  stream s = {.from = bytes, .at = HEADER_SIZE, .size = size};
  for (size_t i = 0; i < count; i++) {
    character c = {.ride.steps = world->counts.steps};
    pass_character(&s, &c);
    c.ride.placement = world->last_placement;
    c.ride.steps -= (c.flags & UNSEEN_STEP) != 0;
    arrays->flags[i] = c.flags & ALL_FLAGS;
    arrays->positions[i] = c.position;
    arrays->velocities[i] = c.velocity;
    move_inputs[i] = c.move_input;
    arrays->rides[i] = c.ride;
  }
  return true;
}
