/* What a body carries for the game: its surface, its volume and the game's own data. The world checks and keeps them.
 * The Lua characters obey surfaces and volumes; the resolver does not read them. */
#ifndef CHARACTER_CONTROLLER_TRAITS_H
#define CHARACTER_CONTROLLER_TRAITS_H

#include "character_controller/types.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CC_MAX_BOUNCE 1000.0       /**< m/s */
#define CC_MAX_MATERIALS 65535     /**< in one mesh. A name has from 1 to CC_MAX_ID_LENGTH bytes. */
#define CC_MAX_USER_DEPTH 32       /**< tables inside one another in a body's `user` */
#define CC_MAX_USER_ENTRIES 100000 /**< in all of its tables */
#define CC_MAX_USER_BYTES 16777216 /**< in all of its strings */

/** What a field of a surface or a volume holds until it is given: a number or a vector's `x`, and a flag or a choice.
 */
#define CC_NO_NUMBER (-1.7976931348623157e308)
#define CC_NO_CHOICE (-1)

enum { CC_INHERIT_HORIZONTAL_VELOCITY, CC_INHERIT_FULL_VELOCITY, CC_INHERIT_NO_VELOCITY };
enum { CC_INHERIT_YAW, CC_INHERIT_NO_ROTATION };

/** How a body feels underfoot. Start from `cc_surface_defaults`, in which nothing is given. */
typedef struct cc_surface {
  double traction, speed_multiplier, acceleration_multiplier, jump_multiplier; /**< 0 or more. */
  double bounce;
  cc_vec3 conveyor;
  int slide_only; /**< A flag. */
  int inherit_velocity, inherit_rotation;
} cc_surface;

/** What a sensor does to those inside it. Start from `cc_volume_defaults`, in which nothing is given. */
typedef struct cc_volume {
  double speed_multiplier, acceleration_multiplier; /**< 0 or more. */
  double gravity_multiplier;
  int swim, climb; /**< Flags. */
} cc_volume;

/** The surface of a mesh's triangles that have this material. */
typedef struct cc_material_surface {
  const char *material;
  cc_surface surface;
} cc_material_surface;

typedef enum cc_value_kind {
  CC_VALUE_BOOLEAN,
  CC_VALUE_INTEGER,
  CC_VALUE_NUMBER,
  CC_VALUE_STRING,
  CC_VALUE_TABLE
} cc_value_kind;

/** Plain data, which C, Lua and level files share. A list is a table whose keys are the integers from 1. */
typedef struct cc_value {
  cc_value_kind kind;
  bool boolean;
  int64_t integer;
  double number;                  /**< In the world's copy of an integer, this holds it too. */
  const char *text;               /**< `length` bytes. The world's copy has a zero after them. */
  const struct cc_entry *entries; /**< `length` of them. */
  size_t length;
} cc_value;

typedef struct cc_entry {
  cc_value key; /**< No table. */
  cc_value value;
} cc_entry;

CC_API cc_surface cc_surface_defaults(void);
CC_API cc_volume cc_volume_defaults(void);

/** A table's value for this key. NULL when it has none, or when `table` is NULL or no table. */
CC_API const cc_value *cc_value_field(const cc_value *table, const char *key);

#ifdef __cplusplus
}
#endif

#endif
