/* Filling in a cc_error. */
#ifndef CC_WORLD_ERROR_H
#define CC_WORLD_ERROR_H

#include "character_controller/types.h"
#include "geometry/hints.h"

#include <math.h>
#include <stdio.h>

/* To MinGW, `printf` means Microsoft's old dialect, without %zu. Its stdio.h names the one that is linked. */
#ifdef __MINGW_PRINTF_FORMAT
#define CC_PRINTF_DIALECT __MINGW_PRINTF_FORMAT
#else
#define CC_PRINTF_DIALECT printf
#endif

#if defined(__GNUC__)
#define CC_PRINTF(format_index) __attribute__((format(CC_PRINTF_DIALECT, format_index, (format_index) + 1)))
#else
#define CC_PRINTF(format_index)
#endif

/** Writes the message and returns false. */
bool cc_fail(cc_error *error, const char *format, ...) CC_PRINTF(2);

/** Puts the place of a failure before the message that gives its cause, and returns false. */
bool cc_blame(cc_error *error, const char *format, ...) CC_PRINTF(2);

/** Says that a value is not finite or out of its range, and returns false. */
bool cc_refuse_number(const char *name, const char *field, double value, double low, double high, cc_error *error);

/** Whether `value` is from `low` to `high`; if not, the error names it. */
static inline bool cc_check_range(const char *name, double value, double low, double high, cc_error *error) {
  return CC_USUALLY(value >= low && value <= high) || cc_refuse_number(name, "", value, low, high, error);
}

/** Whether no component is further than `limit` from 0; if one is, the error names it. */
bool cc_check_components(const char *name, double x, double y, double z, double limit, cc_error *error);

/** The same for a vector. One test passes nearly all. */
static inline bool cc_check_vector(const char *name, cc_vec3 v, double limit, cc_error *error) {
  return CC_USUALLY(fabs(v.x) + fabs(v.y) + fabs(v.z) <= limit) ||
         cc_check_components(name, v.x, v.y, v.z, limit, error);
}

/** Whether `v` is finite and has a length. If so, `unit` gets its direction. */
bool cc_check_direction(const char *name, cc_vec3 v, cc_vec3 *unit, cc_error *error);

/** Whether a character's capsule of this size is possible and within the limits. */
bool cc_check_capsule(const char *radius_name, double radius, const char *height_name, double height, cc_error *error);

#endif
