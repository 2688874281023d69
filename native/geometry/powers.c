/* Exponentials, logarithms and powers. Each takes the powers of two out of its argument, and sums a Taylor series for
 * the rest. The leading terms are wide, so a result that a double can hold comes out exactly. */
#include "character_controller/maths.h"
#include "geometry/vector.h"
#include "geometry/wide.h"

/* The logarithm of 2, as 42 bits and the rest, so that any exponent multiplies the first exactly. */
static const double LOG_OF_TWO_PARTS[] = {0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45};

/* Past this, either way, e^x is infinite or zero as a double. */
static const double MOST_EXPONENT = 750;

static cc_wide log_of_power_of_two(int exponent) {
  return cc_exact_ordered_sum(exponent * LOG_OF_TWO_PARTS[0], exponent * LOG_OF_TWO_PARTS[1]);
}

static double exponential(cc_wide x) {
  /* 1 / n!, from the third power. */
  static const double SERIES[] = {1 / 6.0,        1 / 24.0,        1 / 120.0,        1 / 720.0,
                                  1 / 5040.0,     1 / 40320.0,     1 / 362880.0,     1 / 3628800.0,
                                  1 / 39916800.0, 1 / 479001600.0, 1 / 6227020800.0, 1 / 87178291200.0};
  if (fabs(x.high) > MOST_EXPONENT) {
    return x.high > 0 ? INFINITY : 0;
  }
  int doublings = cc_nearest_int(x.high * (1 / LOG_OF_TWO_PARTS[0]));
  cc_wide rest = cc_wide_sub(x, log_of_power_of_two(doublings));
  double r = rest.high;
  cc_wide square = cc_exact_product(r, r);
  cc_wide line = cc_exact_ordered_sum(1, r);
  cc_wide parabola = cc_exact_ordered_sum(line.high, square.high / 2);
  double lost = line.low + parabola.low + square.low / 2 + rest.low * parabola.high;
  return cc_shifted(parabola.high + (r * square.high * CC_POLYNOMIAL(SERIES, r) + lost), doublings);
}

double cc_exp(double x) {
  return isnan(x) ? NAN : exponential(cc_widen(x));
}

static bool has_finite_log(double x) {
  return x > 0 && isfinite(x);
}

/* With s = (x - 1) / (x + 1), log(x) = 2 (s + s^3 / 3 + s^5 / 5 + ...). It is good to 68 bits, because a power
 * multiplies its error by up to MOST_EXPONENT. */
static cc_wide logarithm(double x) {
  static const cc_wide THIRD = {1 / 3.0, 0x1p-54 / 3};
  static const cc_wide FIFTH = {1 / 5.0, -0x1p-54 / 5};
  static const double SERIES[] = {1 / 7.0,  1 / 9.0,  1 / 11.0, 1 / 13.0, 1 / 15.0,
                                  1 / 17.0, 1 / 19.0, 1 / 21.0, 1 / 23.0, 1 / 25.0};
  int doublings = cc_exponent_of(x);
  double rest = cc_shifted(x, -doublings);
  if (rest * rest > 2) {
    rest /= 2;
    doublings++;
  }
  cc_wide s = cc_wide_div(cc_widen(rest - 1), cc_exact_sum(rest, 1));
  cc_wide z = cc_wide_mul(s, s);
  cc_wide sum = cc_wide_add(FIFTH, cc_widen(z.high * CC_POLYNOMIAL(SERIES, z.high)));
  sum = cc_wide_add(THIRD, cc_wide_mul(z, sum));
  sum = cc_wide_add(cc_widen(1), cc_wide_mul(z, sum));
  return cc_wide_add(log_of_power_of_two(doublings), cc_wide_mul((cc_wide){2 * s.high, 2 * s.low}, sum));
}

double cc_log(double x) {
  if (has_finite_log(x)) {
    return logarithm(x).high;
  }
  return x == 0 ? -INFINITY : x > 0 ? INFINITY : NAN;
}

double cc_log_base(double x, double base) {
  if (has_finite_log(x) && has_finite_log(base) && base != 1) {
    return cc_wide_div(logarithm(x), logarithm(base)).high;
  }
  double ratio = cc_log(x) / cc_log(base);
  return isnan(ratio) ? NAN : ratio; /* The sign of a NaN that arithmetic makes depends on the processor. */
}

/* For an x that is not negative, and a power that is not zero. Neither is a NaN. */
static double power_of_size(double x, double power) {
  if (x == 1) {
    return 1;
  }
  if (!has_finite_log(x)) {
    return (x > 1) == (power > 0) ? INFINITY : 0;
  }
  /* These three have one rounding as plain arithmetic, which no series can better. */
  if (power == 2) {
    return x * x;
  }
  if (power == 0.5) {
    return sqrt(x);
  }
  if (power == -1) {
    return 1 / x;
  }
  cc_wide log_of_x = logarithm(x);
  double estimate = log_of_x.high * power; /* A wide product cannot take a huge power. */
  return exponential(fabs(estimate) > MOST_EXPONENT ? cc_widen(estimate) : cc_wide_mul(log_of_x, cc_widen(power)));
}

double cc_pow(double x, double power) {
  if (power == 0 || x == 1) {
    return 1;
  }
  bool is_whole = floor(power) == power;
  if (isnan(x) || isnan(power) || (x < 0 && isfinite(x) && !is_whole)) {
    return NAN;
  }
  bool is_odd = is_whole && floor(power / 2) != power / 2;
  return copysign(power_of_size(fabs(x), power), is_odd ? x : 1);
}

double cc_hypot(double x, double y) {
  if (isinf(x) || isinf(y)) {
    return INFINITY;
  }
  if (isnan(x) || isnan(y)) {
    return NAN;
  }
  if (x == 0 && y == 0) {
    return 0;
  }
  int exponent = cc_exponent_of(cc_max(fabs(x), fabs(y)));
  double a = cc_shifted(x, -exponent);
  double b = cc_shifted(y, -exponent);
  return cc_shifted(cc_wide_sqrt(cc_wide_add(cc_exact_product(a, a), cc_exact_product(b, b))).high, exponent);
}
