#include "bounds.h"

/* Metres. Reporting too much only costs time, so rounding must never lose a candidate. */
#define SLACK 1e-6

static double least(double a, double b) {
  return a < b ? a : b;
}

static double most(double a, double b) {
  return a > b ? a : b;
}

bool bounds_reached(const cc_bounds *bounds, const cc_reach *reach, const double *limit) {
  double enter = 0, leave = limit ? *limit : 1;
  for (int axis = 0; axis < AXES && enter <= leave; axis++) {
    double half = along(reach->half, axis) + SLACK, travel = along(reach->travel, axis);
    double low = along(bounds->low, axis) - half - along(reach->centre, axis);
    double high = along(bounds->high, axis) + half - along(reach->centre, axis);
    if (travel != 0) {
      enter = most(enter, least(low / travel, high / travel));
      leave = least(leave, most(low / travel, high / travel));
    } else if (low > 0 || high < 0) {
      return false;
    }
  }
  return enter <= leave;
}
