#include "world/error.h"

#include "geometry/vector.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

bool cc_fail(cc_error *error, const char *format, ...) {
  if (error) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
  }
  return false;
}

bool cc_blame(cc_error *error, const char *format, ...) {
  if (!error) {
    return false;
  }
  cc_error place;
  cc_error cause = *error;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(place.message, sizeof place.message, format, arguments);
  va_end(arguments);
  return cc_fail(error, "%s%s", place.message, cause.message);
}

bool cc_refuse_number(const char *name, const char *field, double value, double low, double high, cc_error *error) {
  if (!isfinite(value)) {
    return cc_fail(error, "%s%s: expected a finite number, got %s", name, field,
                   isnan(value) ? "nan" : (value > 0 ? "inf" : "-inf"));
  }
  if (high == DBL_MAX) {
    return cc_fail(error, "%s%s: expected %.10g or more, got %.10g", name, field, low, value);
  }
  return cc_fail(error, "%s%s: expected a number from %.10g to %.10g, got %.10g", name, field, low, high, value);
}

bool cc_check_components(const char *name, double x, double y, double z, double limit, cc_error *error) {
  return (fabs(x) <= limit || cc_refuse_number(name, ".x", x, -limit, limit, error)) &&
         (fabs(y) <= limit || cc_refuse_number(name, ".y", y, -limit, limit, error)) &&
         (fabs(z) <= limit || cc_refuse_number(name, ".z", z, -limit, limit, error));
}

static bool normalise(const char *name, cc_vec3 v, cc_vec3 *unit, cc_error *error) {
  if (!cc_check_vector(name, v, DBL_MAX, error)) {
    return false;
  }
  /* Dividing by this first keeps the length from overflowing or vanishing. */
  double largest = cc_max(fabs(v.x), cc_max(fabs(v.y), fabs(v.z)));
  if (largest == 0) {
    return cc_fail(error, "%s: expected a vector with a length, got all zeros", name);
  }
  *unit = cc_unit_or(cc_vec(v.x / largest, v.y / largest, v.z / largest), v);
  CC_ASSERT(cc_is_unit(*unit));
  return true;
}

inline bool cc_check_direction(const char *name, cc_vec3 v, cc_vec3 *unit, cc_error *error) {
  /* An `up` is mostly an axis, which the divisions and the root would leave as it is. */
  if (cc_dot(v, v) == 1 && cc_max(fabs(v.x), cc_max(fabs(v.y), fabs(v.z))) == 1) {
    *unit = cc_vec(v.x, v.y, v.z);
    return true;
  }
  return normalise(name, v, unit, error);
}

inline bool cc_check_capsule(const char *radius_name, double radius, const char *height_name, double height,
                             cc_error *error) {
  return cc_check_range(radius_name, radius, CC_MIN_CAPSULE_RADIUS, CC_MAX_CAPSULE_HEIGHT / 2, error) &&
         cc_check_range(height_name, height, 0, CC_MAX_CAPSULE_HEIGHT, error) &&
         (height >= 2 * radius ||
          cc_fail(error, "%s: expected at least twice the radius, %.10g, got %.10g", height_name, 2 * radius, height));
}
